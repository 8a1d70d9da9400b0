//! Probes of the crate `fixed`.

use crate::probe::{Digest, Family, Operand, hashed};
use fixed::prelude::*;
use fixed::traits::{Fixed, FixedSigned};
use fixed::types::extra::{LeEqU32, U3, Unsigned};
use fixed::types::*;
use fixed::{FixedI16, FixedI32, Saturating, Strict, Wrapping};

macro_rules! numbers {
    ($($t:ty: $bits:ty),*) => {$(
        impl Operand for $t {
            const WIDTH: u32 = <$bits>::BITS;
            fn from_raw(bits: u128) -> Self {
                Self::from_bits(bits as $bits)
            }
        }
        digests!([] $t, it => it.to_bits() as u128;);
    )*};
}

numbers!(I4F4: i8, I8F0: i8, I1F7: i8, I0F8: i8, U0F8: u8, U8F0: u8, U3F5: u8, I16F16: i32, U4F12: u16, I64F64: i128, I32F32: i64);

macro_rules! fixed_point {
    ($module:ident, $t:ty, $bits:ty, $sign:ident) => {
        pub mod $module {
            use super::*;

            type T = $t;

            pub const ALL: &[Family] = &[unary::FAMILY, conversions::FAMILY, products::FAMILY, quotients::FAMILY, integers::FAMILY, by_sign::FAMILY];

            family!(unary(a => T, _ => (), _ => (), data) {
                ((T::MIN, T::MAX, T::DELTA), (T::INT_NBITS, T::FRAC_NBITS), T::IS_SIGNED);
                (a.int(), a.frac(), a.round_to_zero()); a.floor(); a.ceil(); a.round(); a.round_ties_even();
                (a.overflowing_floor(), a.overflowing_ceil()); (a.overflowing_round(), a.overflowing_round_ties_even());
                (a.saturating_floor(), a.saturating_ceil()); (a.saturating_round(), a.checked_round_ties_even());
                a.overflowing_recip(); a.saturating_recip(); a.checked_recip(); a.recip();
                a.overflowing_sqrt(); a.saturating_sqrt(); a.checked_sqrt();
                (a.overflowing_neg(), a.saturating_neg(), a.checked_neg());
                (a.checked_int_log2(), a.checked_int_log10()); a.int_log(3);
                ((a.count_ones(), a.leading_zeros()), (a.reverse_bits(), a.rotate_left(3)), T::from_be_bytes(a.to_le_bytes()));
            });
            family!(conversions(a => T, n => i8, wide => I16F16, data) {
                a.to_num::<i32>(); (a.overflowing_to_num::<u8>(), a.saturating_to_num::<I1F7>(), a.checked_to_num::<U4F12>());
                T::from_num(n); (T::overflowing_from_num(n), T::saturating_from_num(n as u128), T::checked_from_num(n == 1));
                (T::overflowing_from_num(wide), T::saturating_from_num(wide)); T::strict_from_num(wide);
                (n.wrapping_to_fixed::<T>(), i64::from_fixed(a));
                (T::overflowing_from_num(0.40625), T::saturating_from_num(-1e30f32), T::checked_from_num(f64::NAN));
                (T::saturating_from_num(f32::INFINITY), T::wrapping_from_num(-77.3), T::MAX.to_num::<f32>());
                (a.partial_cmp(&n), a == n, n <= a); (a.partial_cmp(&wide), a > wide, a != wide);
                ((a < 0.3, a >= -0.25f32), (a == 0.5, 1e9 > a), a.partial_cmp(&f64::NAN));
            });
            family!(products(a => T, b => T, c => T, data) {
                a + b; a - &b; a * b; (a & b | !c, a.cmp(&b), a.max(b));
                (a.overflowing_add(b), a.overflowing_sub(b), a.overflowing_mul(b));
                (a.saturating_add(b), a.saturating_sub(b), a.saturating_mul(b));
                (a.checked_mul(b), a.wrapping_mul(b)); a.strict_mul(b); a.unwrapped_add(b);
                (a.overflowing_mul_add(b, c), a.saturating_mul_add(b, c)); c.mul_add(a, b);
                { let mut x = c; (x.overflowing_mul_acc(a, b), x.checked_mul_acc(a, b), x) };
                a.dist(b); (a.overflowing_dist(b), a.abs_diff(b).to_bits(), a.mean(b));
                (a.overflowing_hypot(b), a.saturating_hypot(b));
                (c.overflowing_lerp(a, b), c.saturating_lerp(a, b)); a.wide_mul(b).to_bits();
                ([a, b].iter().sum::<T>(), [a, c].into_iter().product::<T>());
                (Wrapping(a) * Wrapping(b) + Wrapping(c)).0; (Saturating(a) * Saturating(b) - Saturating(c)).0; (Strict(a) + Strict(b)).0;
            });
            family!(quotients(a => T, b => T, c => T, data) {
                a / b; a % b; a.overflowing_div(b); a.saturating_div(b); (a.checked_div(b), a.checked_rem(b));
                a.overflowing_div_euclid(b); a.saturating_div_euclid(b); a.checked_div_euclid(b);
                a.rem_euclid(b); a.checked_rem_euclid(b); a.wide_div(b).to_bits();
                a.overflowing_next_multiple_of(b); a.saturating_next_multiple_of(b); a.checked_next_multiple_of(b);
                { let share: (T, bool) = c.overflowing_inv_lerp(a, b); share };
                { let share: T = c.saturating_inv_lerp(a, b); share };
            });
            family!(integers(a => T, n => $bits, amount => u8, data) {
                a * n; n * a; a / n; a % n; { let mut x = a; x *= 2; x /= &n; x }; a << amount; a >> amount;
                (a.overflowing_mul_int(n), a.saturating_mul_int(n)); a.overflowing_div_int(n); a.saturating_div_int(n);
                a.overflowing_div_euclid_int(n); a.saturating_div_euclid_int(n); (a.checked_div_euclid_int(n), a.checked_rem_int(n));
                a.overflowing_rem_euclid_int(n); a.saturating_rem_euclid_int(n); a.checked_rem_euclid_int(n);
                (a.overflowing_shl(amount.into()), a.checked_shr(amount.into()));
            });
            $sign!();
        }
    };
}

macro_rules! signed {
    () => {
        family!(by_sign(a => T, b => T, _ => (), data) {
            -a; a.abs(); (a.overflowing_abs(), a.saturating_abs(), a.unsigned_abs().to_bits());
            (a.overflowing_signum(), a.saturating_signum()); (a.is_negative(), a.is_positive(), a.signed_bits());
            (a.overflowing_add_unsigned(b.cast_unsigned()), a.saturating_sub_unsigned(b.cast_unsigned()));
            a.wide_mul_unsigned(b.cast_unsigned()).to_bits();
        });
    };
}

macro_rules! unsigned {
    () => {
        family!(by_sign(a => T, b => T, _ => (), data) {
            (a.is_power_of_two(), a.highest_one(), a.significant_bits()); a.next_power_of_two(); a.checked_next_power_of_two();
            (a.saturating_add_signed(b.cast_signed()), a.overflowing_sub_signed(b.cast_signed()));
            a.wide_mul_signed(b.cast_signed()).to_bits();
        });
    };
}

fixed_point!(of_i4f4, I4F4, i8, signed);
fixed_point!(of_i8f0, I8F0, i8, signed);
fixed_point!(of_i1f7, I1F7, i8, signed);
fixed_point!(of_i0f8, I0F8, i8, signed);
fixed_point!(of_u0f8, U0F8, u8, unsigned);
fixed_point!(of_u8f0, U8F0, u8, unsigned);
fixed_point!(of_u3f5, U3F5, u8, unsigned);
fixed_point!(of_i16f16, I16F16, i32, signed);
fixed_point!(of_u4f12, U4F12, u16, unsigned);

pub const OTHERS: &[Family] = &[others::FAMILY];

const GAIN: I16F16 = I16F16::lit("-1_2.062_5e-1");

fn square_plus<F: Fixed>(x: F, y: F) -> F {
    x.saturating_mul(x).wrapping_add(y) >> 1u32
}

/// The value of a variable after a closure has read it and assigned to it.
macro_rules! updated {
    ($first:expr, $next:expr) => {{
        let mut value = $first;
        (0..2).for_each(|_| value = $next(value));
        value
    }};
}

#[derive(Clone, Copy)]
struct Tap<Frac>(FixedI32<Frac>);

fn with_any_point<Frac>(x: FixedI32<Frac>) -> FixedI32<Frac> {
    updated!(x, |sum| x.wrapping_add(sum))
}

fn in_a_struct<Frac: LeEqU32>(x: FixedI32<Frac>) -> FixedI32<Frac> {
    updated!(Tap(x), |Tap(sum)| Tap(x.wrapping_add(sum))).0
}

fn of_any_type<F: Fixed>(x: F) -> F::Bits {
    updated!(x.to_bits(), |bits: F::Bits| (bits >> 1) ^ x.to_bits())
}

fn beside_plain_numbers<F: FixedSigned>(x: F, divisor: F::Bits) -> F::Unsigned {
    let part = if x > 0 && x != 1.5 { x / divisor } else { x };
    part.unsigned_abs() >> 1
}

fn units<F: FixedSigned>() -> (Option<F>, Option<F>, u32) {
    (F::TRY_ONE, F::TRY_NEG_ONE, <F::Frac as Unsigned>::U32)
}

family!(others(a => I64F64, b => I32F32, c => I16F16, data) {
    (GAIN, I4F4::lit("0.09375"), U3F5::lit("0x1.8p1")); (I32F32::lit("0.1"), U0F8::lit("0b.011"), I16F16::const_from_int(3));
    (I16F16::PI, I64F64::SQRT_2, U4F12::ONE); (fixed::consts::GAMMA.to_bits(), fixed::consts::CATALAN.to_bits(), fixed::consts::LOG10_E.to_bits());
    (a.overflowing_mul(a >> 40), a.saturating_mul(-I64F64::E), a.saturating_round());
    (b.overflowing_mul(b), b.checked_div(I32F32::from(c)), I64F64::from(b).checked_add(b.wide_mul(b)));
    (c.overflowing_mul_add(I32F32::lossy_from(c).wrapping_to_num::<I2F30>(), c), c.overflowing_add_prod(I32F0::from_bits(3), I31F1::from_bits(c.to_bits())));
    (square_plus(c, GAIN), I16F16::from(7u8), FixedI16::<U3>::saturating_from_num(c).to_bits());
    with_any_point(c); in_a_struct(c); of_any_type(c); beside_plain_numbers(c, 3).to_bits();
    (units::<I0F8>(), units::<I1F7>(), units::<I16F16>());
    { let all = !0; (U8F8::from(all).to_bits(), all as u32) }; { let top = 1 << 7; (I8F8::lossy_from(top).to_bits(), top < 0) };
    { let taps = [3, -2]; taps.iter().map(|tap| tap * c).next_back() };
    (I16F16::lossless_try_from(b.to_bits() as u8), i32::lossy_from(c), c.wide_mul(c).to_num::<I32F32>());
    (Wrapping::<I16F16>::from_num(b).abs().0, Saturating(c).round().to_bits(), I16F16::default()); hashed((c, Wrapping(b)));
});
