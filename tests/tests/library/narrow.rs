//! Probes of the crate `arbitrary-int`.

use crate::probe::{Digest, Family, Operand, hashed};
use arbitrary_int::prelude::*;

macro_rules! narrow {
    ($module:ident, $t:ty, $bits:literal, $sign:ident) => {
        impl Operand for $t {
            const WIDTH: u32 = $bits;
            fn from_raw(bits: u128) -> Self {
                Self::masked_new(bits)
            }
        }
        digests!([] $t, it => it.value() as u128;);

        pub mod $module {
            use super::*;

            type T = $t;

            pub const ALL: &[Family] = &[binary::FAMILY, conversions::FAMILY, by_sign::FAMILY];

            family!(binary(a => T, b => T, n => u8, data) {
                a + b; a - b; a * b; a / b; a << n; a >> n; (a & b, a | b, !a ^ b);
                { let mut x = a; x += b; x >>= 1 - (T::BITS == 1) as u32; x }; (a.cmp(&b), a <= b, a.min(b)); [a, b].iter().sum::<T>();
                (a.wrapping_add(b), a.wrapping_sub(b), a.wrapping_mul(b)); a.wrapping_div(b);
                (a.overflowing_add(b), a.overflowing_sub(b), a.overflowing_mul(b)); a.overflowing_div(b);
                (a.saturating_add(b), a.saturating_sub(b), a.saturating_mul(b)); a.saturating_div(b);
                (a.checked_add(b), a.checked_sub(b), a.checked_mul(b)); a.checked_div(b); a.saturating_pow(n.into());
                (a.wrapping_shl(n.into()), a.wrapping_shr(n.into()), a.overflowing_shr(n.into()));
                (a.checked_shl(n.into()), a.checked_shr(n.into()));
            });
            family!(conversions(a => T, n => i8, word => u128, data) {
                ((T::MIN, T::MAX, T::ZERO), (T::BITS, T::MASK), T::default());
                T::new(n as _); T::try_new(word as _).ok(); T::from_(n); T::from_(word); T::masked_new(n);
                T::extract_u128(word, n as u8 as usize); T::extract_i128(word as i128, 3);
                (a.as_u8(), a.as_i64(), a.as_::<i3>().value()); (a.to_unsigned().value(), u16::masked_new(a)); u8::from_(a);
                (a.count_ones(), a.count_zeros(), a.reverse_bits());
                (a.leading_ones(), (a.trailing_zeros(), a.trailing_ones()));
                (a.rotate_left(n as u32 | (T::BITS == 8) as u32), a.rotate_right(3));
            });
            $sign!();
        }
    };
}

macro_rules! signed {
    () => {
        family!(by_sign(a => T, n => i8, _ => (), data) {
            -a; (a.wrapping_neg(), a.checked_neg(), a.saturating_neg()); a.overflowing_neg(); a.overflowing_shl(n as u32);
            (a.is_negative(), a.is_positive(), a.to_bits()); T::from_bits(n as u8 as _); T::from_i16(n.into()); i128::from(a);
        });
    };
}

macro_rules! unsigned {
    () => {
        family!(by_sign(a => T, n => u8, _ => (), data) {
            T::from_u8(n); T::from_u64(n.into()); (u64::from(a), u40::from(a).value());
        });
    };
}

narrow!(of_u1, u1, 1, unsigned);
narrow!(of_u5, u5, 5, unsigned);
narrow!(of_u7, u7, 7, unsigned);
narrow!(of_whole_u8, UInt<u8, 8>, 8, unsigned);
narrow!(of_u12, u12, 12, unsigned);
narrow!(of_i2, i2, 2, signed);
narrow!(of_i7, i7, 7, signed);
narrow!(of_whole_i8, Int<i8, 8>, 8, signed);
narrow!(of_i18, i18, 18, signed);
narrow!(of_i100, i100, 100, signed);

pub const OTHERS: &[Family] = &[others::FAMILY];

family!(others(a => u12, word => u32, bit => u1, data) {
    (a.widen::<14>().value(), bool::from(bit), u1::from(word > 9)); u12::from(word as u8); hashed((a, i18::masked_new(word))); (a.leading_zeros(), i18::masked_new(word).leading_zeros());
    { let x = u24::masked_new(word); (x.to_le_bytes(), x.to_be_bytes(), x.swap_bytes().value()) };
    { let [bytes @ .., _] = word.to_le_bytes(); (i24::from_le_bytes(bytes).value(), i24::from_be_bytes(bytes).value()) };
});
