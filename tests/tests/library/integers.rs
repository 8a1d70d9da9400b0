//! Probes of the integer methods.

macro_rules! integer {
    ($module:ident, $t:ty, $other:ty, $sign:ident) => {
        pub mod $module {
            use crate::probe::Family;
            use core::num::{NonZero, Saturating, Wrapping};

            type T = $t;
            /// As wide, with the other signedness.
            type Other = $other;

            pub const ALL: &[Family] = &[bits::FAMILY, sums::FAMILY, quotients::FAMILY, amounts::FAMILY, wrappers::FAMILY, by_sign::FAMILY];

            family!(bits(a => T, _ => (), _ => (), data) {
                (T::MIN, T::MAX, T::BITS); (T::min_value(), T::max_value(), T::default());
                a.count_ones(); a.count_zeros(); a.leading_zeros(); a.trailing_zeros();
                a.leading_ones(); a.trailing_ones(); a.reverse_bits(); a.swap_bytes();
                (a.to_be(), a.to_le()); (T::from_be(a), T::from_le(a));
                a.to_le_bytes(); a.to_be_bytes(); T::from_be_bytes(a.to_ne_bytes());
                (T::from_le_bytes(a.to_be_bytes()), T::from_ne_bytes(a.to_be_bytes()));
                (a.wrapping_neg(), a.checked_neg(), a.overflowing_neg()); a.strict_neg();
                a.isqrt(); a.ilog2(); a.ilog10(); (a.checked_ilog2(), a.checked_ilog10());
                (a.rotate_left(3), a.rotate_right(201), a.rotate_left(0)); a.pow(3);
                (a.checked_pow(5), a.saturating_pow(3), a.wrapping_pow(0));
                (a.div_euclid(4), a.rem_euclid(4)); (a.div_euclid(7), a.rem_euclid(7));
                (u8::try_from(a).ok(), i8::try_from(a).ok(), Other::try_from(a).ok());
                (u128::try_from(a).ok(), i32::try_from(a).ok(), bool::try_from(a as i8).ok());
                { let narrow: Result<usize, _> = a.try_into(); (narrow.ok(), T::from(a == 1)) };
            });
            family!(sums(a => T, b => T, c => T, data) {
                (a.wrapping_add(b), a.wrapping_sub(b), a.wrapping_mul(b));
                (a.overflowing_add(b), a.overflowing_sub(b), a.overflowing_mul(b));
                (a.checked_add(b), a.checked_sub(b), a.checked_mul(b));
                (a.saturating_add(b), a.saturating_sub(b), a.saturating_mul(b));
                a.strict_add(b); a.strict_sub(b); a.strict_mul(b);
                (a.min(b), a.max(b)); a.clamp(b, c); (a.abs_diff(b), a.midpoint(b));
                (a.cmp(&b), a.partial_cmp(&b)); (&a + b, a ^ &b, &a & &b);
                { let mut x = a; x -= &b; x |= &c; x }; [a, b, c].iter().sum::<T>();
                [a, b].into_iter().product::<T>(); (a..b).size_hint(); (a..=b).size_hint();
            });
            family!(quotients(a => T, b => T, _ => (), data) {
                (a / b, a % b); a.wrapping_div(b); a.wrapping_rem(b); a.saturating_div(b);
                a.div_euclid(b); a.rem_euclid(b); (a.wrapping_div_euclid(b), a.wrapping_rem_euclid(b));
                (a.overflowing_div(b), a.overflowing_rem(b)); (a.checked_div(b), a.checked_rem(b));
                (a.overflowing_div_euclid(b), a.overflowing_rem_euclid(b));
                (a.checked_div_euclid(b), a.checked_rem_euclid(b));
                (a.strict_div(b), a.strict_rem(b)); (a.strict_div_euclid(b), a.strict_rem_euclid(b));
                a.ilog(b); a.checked_ilog(b);
            });
            family!(amounts(a => T, n => u8, high => u32, data) {
                a << n; &a >> &n; (a.wrapping_shl(n.into()), a.wrapping_shr(high));
                (a.checked_shl(n.into()), a.checked_shr(high));
                (a.overflowing_shl(high), a.overflowing_shr(n.into()));
                (a.unbounded_shl(n.into()), a.unbounded_shr(n.into()));
                a.strict_shl(n.into()); a.strict_shr(n.into());
                (a.rotate_left(n.into()), a.rotate_right(high));
                a.pow(n.into()); a.wrapping_pow(high); a.overflowing_pow(n.into());
                (a.checked_pow(high), a.saturating_pow(n.into())); a.strict_pow(n.into());
                (T::wrapping_pow(2, high), T::wrapping_pow(8, n.into())); T::pow(2, n.into());
            });
            family!(wrappers(a => T, b => T, n => u8, data) {
                (Wrapping(a) + Wrapping(b) * Wrapping(a) - &Wrapping(b)).0;
                ((Wrapping(a) / Wrapping(b)).0, (Wrapping(a) % Wrapping(b)).0);
                (-Wrapping(a) ^ !Wrapping(b) & Wrapping(a) << n as usize | Wrapping(b) >> 9).0;
                { let mut x = Wrapping(a); x += b; x *= Wrapping(b); (x.0, x < Wrapping(b)) };
                [a, b].into_iter().map(Wrapping).sum::<Wrapping<T>>().0;
                (Saturating(a) + Saturating(b) * Saturating(a) - Saturating(b)).0;
                (Saturating(a) / Saturating(b)).0; (Saturating(a) % Saturating(b)).0;
                { let mut x = Saturating(a); x -= b; x.pow(2).0 };
                (NonZero::new(a).map(|x| (x.get(), x.leading_zeros())), NonZero::<T>::MIN.get());
                NonZero::<T>::try_from(a).ok().zip(NonZero::new(b)).map(|(x, y)| (x.checked_mul(y).map(T::from), x.saturating_pow(n as u32 % 4).get(), (x | y | 4).count_ones().get()));
                (Saturating(a).rotate_left(n as u32).0, Saturating::<T>::from_be(Saturating(a)).0);
            });
            $sign!();
        }
    };
}

macro_rules! signed {
    () => {
        family!(by_sign(a => T, b => Other, _ => (), data) {
            NonZero::new(a).map(|x| ((-x).get(), x.unsigned_abs().get(), (x.checked_abs().map(T::from), x.is_negative())));
            a.abs(); a.strict_abs(); (a.wrapping_abs(), a.unsigned_abs(), a.saturating_abs());
            (a.checked_abs(), a.overflowing_abs(), a.saturating_neg()); a.checked_isqrt();
            (a.signum(), a.is_positive(), a.is_negative()); a.cast_unsigned();
            (a.wrapping_add_unsigned(b), a.checked_add_unsigned(b), a.saturating_add_unsigned(b));
            (a.wrapping_sub_unsigned(b), a.checked_sub_unsigned(b), a.saturating_sub_unsigned(b));
            (a.overflowing_add_unsigned(b), a.overflowing_sub_unsigned(b));
            a.strict_add_unsigned(b); a.strict_sub_unsigned(b);
        });
    };
}

macro_rules! unsigned {
    () => {
        family!(by_sign(a => T, b => Other, c => T, data) {
            (a.is_power_of_two(), a.checked_next_power_of_two()); a.next_power_of_two(); a.cast_signed();
            (a.wrapping_add_signed(b), a.checked_add_signed(b), a.saturating_add_signed(b));
            (a.wrapping_sub_signed(b), a.checked_sub_signed(b), a.saturating_sub_signed(b));
            (a.overflowing_add_signed(b), a.overflowing_sub_signed(b));
            a.strict_add_signed(b); a.strict_sub_signed(b); a.checked_signed_diff(b as T);
            a.div_ceil(b as T); a.next_multiple_of(b as T);
            (a.checked_next_multiple_of(b as T), a.is_multiple_of(b as T));
            (a.carrying_add(b as T, c & 1 == 1), a.borrowing_sub(b as T, c & 1 == 1));
            (a.carrying_mul(b as T, c), a.carrying_mul_add(b as T, c, a));
            NonZero::new(c).map(|divisor| (a / divisor, a % divisor));
            NonZero::new(c).map(|x| { let mut y = a; y %= x; (y, x.checked_add(a).map(T::from), (x.isqrt().get(), x.ilog10(), x.cast_signed().get())) });
        });
    };
}

integer!(of_u8, u8, i8, unsigned);
integer!(of_u16, u16, i16, unsigned);
integer!(of_u32, u32, i32, unsigned);
integer!(of_u64, u64, i64, unsigned);
integer!(of_u128, u128, i128, unsigned);
integer!(of_usize, usize, isize, unsigned);
integer!(of_i8, i8, u8, signed);
integer!(of_i16, i16, u16, signed);
integer!(of_i32, i32, u32, signed);
integer!(of_i64, i64, u64, signed);
integer!(of_i128, i128, u128, signed);
integer!(of_isize, isize, usize, signed);
