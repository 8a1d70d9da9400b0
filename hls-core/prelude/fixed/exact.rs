//! Each operation that can overflow, once, with what every way to meet the overflow needs.

use crate::number::Scaled;
use crate::outcome::{Outcome, flagged, rescaled, with_sign};
use core::intrinsics::{
    refuse, select, shl, shr, unchecked_div, wrapping_add, wrapping_mul, wrapping_sub,
};
use core::num::kinds::Int;

type Wide<S> = <<S as Scaled>::Bits as Int>::Wide;
type Magnitude<S> = <Wide<S> as Int>::Unsigned;

const BY_ZERO: &str = "attempt to divide by zero";

fn need_width<S: Scaled>(most: u32) {
    if <S::Bits>::BITS > most {
        refuse(
            "this operation would need an intermediate value of more than 128 bits",
            "use a narrower fixed-point type",
        );
    }
}

fn wide<S: Scaled>(x: S) -> Wide<S> {
    need_width::<S>(64);
    x.to_bits() as Wide<S>
}

fn magnitude<S: Scaled>(x: S) -> Magnitude<S> {
    need_width::<S>(64);
    x.to_bits().__magnitude() as Magnitude<S>
}

fn negative<S: Scaled>(x: S) -> bool {
    x.to_bits() < 0
}

fn frac<S: Scaled>() -> i32 {
    S::FRAC_NBITS as i32
}

fn number<S: Scaled>(result: (S::Bits, bool), downward: bool) -> Outcome<S> {
    flagged(result, downward).number::<S>()
}

fn scaled<A, S: Scaled>(bits: A, shift: i32) -> Outcome<S> {
    rescaled::<A, S::Bits>(bits, shift).number::<S>()
}

fn signed<M, S: Scaled>(magnitude: M, negative: bool) -> Outcome<S> {
    with_sign::<M, S::Bits>(magnitude, negative).number::<S>()
}

/// A divisor that is never zero; `unless` deals with the one that was.
fn divisor<T>(x: T) -> T {
    x | (x == 0) as T
}

pub fn convert<A: Scaled, S: Scaled>(x: A) -> Outcome<S> {
    scaled(x.to_bits(), frac::<S>() - frac::<A>())
}

pub fn neg<S: Scaled>(x: S) -> Outcome<S> {
    number(x.to_bits().overflowing_neg(), !negative(x))
}

pub fn abs<S: Scaled>(x: S) -> Outcome<S> {
    number(x.to_bits().overflowing_abs(), false)
}

pub fn add<S: Scaled>(a: S, b: S) -> Outcome<S> {
    number(a.to_bits().overflowing_add(b.to_bits()), negative(b))
}

pub fn sub<S: Scaled>(a: S, b: S) -> Outcome<S> {
    number(a.to_bits().overflowing_sub(b.to_bits()), !negative(b))
}

pub fn add_unsigned<S: Scaled>(a: S, b: S::Unsigned) -> Outcome<S> {
    number(a.to_bits().overflowing_add_unsigned(b.to_bits()), false)
}

pub fn sub_unsigned<S: Scaled>(a: S, b: S::Unsigned) -> Outcome<S> {
    number(a.to_bits().overflowing_sub_unsigned(b.to_bits()), true)
}

pub fn add_signed<S: Scaled>(a: S, b: S::Signed) -> Outcome<S> {
    number(a.to_bits().overflowing_add_signed(b.to_bits()), negative(b))
}

pub fn sub_signed<S: Scaled>(a: S, b: S::Signed) -> Outcome<S> {
    number(
        a.to_bits().overflowing_sub_signed(b.to_bits()),
        !negative(b),
    )
}

pub fn dist<S: Scaled>(a: S, b: S) -> Outcome<S> {
    signed(a.to_bits().abs_diff(b.to_bits()), false)
}

pub fn shl_by<S: Scaled>(x: S, amount: u32) -> Outcome<S> {
    number(x.to_bits().overflowing_shl(amount), false)
}

pub fn shr_by<S: Scaled>(x: S, amount: u32) -> Outcome<S> {
    number(x.to_bits().overflowing_shr(amount), false)
}

pub fn signum<S: Scaled>(x: S) -> Outcome<S> {
    scaled(x.to_bits().signum(), frac::<S>())
}

pub fn mul_int<S: Scaled>(a: S, b: S::Bits) -> Outcome<S> {
    number(a.to_bits().overflowing_mul(b), negative(a) != (b < 0))
}

pub fn mul<S: Scaled, R: Scaled>(a: S, b: R) -> Outcome<S> {
    if <S::Bits>::BITS < 128 {
        return scaled(wrapping_mul(wide(a), wide(b)), -frac::<R>());
    }
    let (low, high) = a.to_bits().__product(b.to_bits());
    let value = shr(low as u128, R::FRAC_NBITS) as S::Bits | shl(high, 128 - R::FRAC_NBITS);
    number(
        (value, shr(high, R::FRAC_NBITS) != select(value < 0, !0, 0)),
        high < 0,
    )
}

pub fn add_prod<S: Scaled, A: Scaled, B: Scaled>(sum: S, a: A, b: B) -> Outcome<S> {
    let product = wrapping_mul(wide(a), wide(b));
    let aligned = rescaled::<Wide<S>, Wide<S>>(product, frac::<S>() - frac::<A>() - frac::<B>());
    let (total, overflowed) = aligned.value.overflowing_add(wide(sum));
    let fitted = scaled::<Wide<S>, S>(total, 0).or_overflowed(aligned.overflowed | overflowed);
    number((fitted.value.to_bits(), fitted.overflowed), product < 0)
}

pub fn mul_add<S: Scaled, M: Scaled>(x: S, factor: M, addend: S) -> Outcome<S> {
    add_prod(addend, x, factor)
}

pub fn div<S: Scaled>(a: S, b: S) -> Outcome<S> {
    let quotient = unchecked_div(shl(magnitude(a), S::FRAC_NBITS), magnitude(b));
    signed::<Magnitude<S>, S>(quotient, negative(a) != negative(b))
        .unless(b.to_bits() == 0, BY_ZERO)
}

pub fn div_int<S: Scaled>(a: S, b: S::Bits) -> Outcome<S> {
    let quotient = unchecked_div(a.to_bits().__magnitude(), b.__magnitude());
    signed::<_, S>(quotient, negative(a) != (b < 0)).unless(b == 0, BY_ZERO)
}

pub fn recip<S: Scaled>(x: S) -> Outcome<S> {
    // With no integer bits the dividend is one bit too wide, but only the low half of the quotient
    // is kept, so the divisor times the weight of the high half can be taken off.
    let all_fraction = S::FRAC_NBITS == <S::Bits>::BITS;
    let dividend = if all_fraction {
        wrapping_sub(0, shl(magnitude(x), S::FRAC_NBITS))
    } else {
        shl(1, 2 * S::FRAC_NBITS)
    };
    let outcome = signed::<Magnitude<S>, S>(unchecked_div(dividend, magnitude(x)), negative(x));
    outcome
        .or_overflowed(all_fraction)
        .unless(x.to_bits() == 0, BY_ZERO)
}

fn remainder<A, S: Scaled>(a: A, b: A, euclid: bool) -> Outcome<S> {
    let rest = if euclid {
        a.wrapping_rem_euclid(divisor(b))
    } else {
        a.wrapping_rem(divisor(b))
    };
    scaled::<A, S>(rest, 0).unless(
        b == 0,
        "attempt to calculate the remainder with a divisor of zero",
    )
}

pub fn rem<S: Scaled>(a: S, b: S) -> Outcome<S> {
    remainder(a.to_bits(), b.to_bits(), false)
}

pub fn rem_euclid<S: Scaled>(a: S, b: S) -> Outcome<S> {
    remainder(a.to_bits(), b.to_bits(), true)
}

pub fn rem_int<S: Scaled>(a: S, b: S::Bits) -> Outcome<S> {
    remainder(wide(a), shl(b as Wide<S>, S::FRAC_NBITS), false)
}

pub fn rem_euclid_int<S: Scaled>(a: S, b: S::Bits) -> Outcome<S> {
    remainder(wide(a), shl(b as Wide<S>, S::FRAC_NBITS), true)
}

/// Takes a quotient to a whole number, one further if its remainder is negative.
fn euclid<S: Scaled>(quotient: Outcome<S>, rest: Outcome<S>, downward: bool) -> Outcome<S> {
    let whole = round_to_zero(quotient.value).to_bits();
    let minus_one = scaled::<i8, S>(-1, frac::<S>());
    let step = select(negative(rest.value), minus_one.value.to_bits(), 0);
    let (value, overflowed) = if downward {
        whole.overflowing_add(step)
    } else {
        whole.overflowing_sub(step)
    };
    Outcome {
        value: S::from_bits(value),
        ..quotient
    }
    .or_overflowed(overflowed | (negative(rest.value) & minus_one.overflowed))
}

pub fn div_euclid<S: Scaled>(a: S, b: S) -> Outcome<S> {
    euclid(div(a, b), rem(a, b), !negative(b))
}

pub fn div_euclid_int<S: Scaled>(a: S, b: S::Bits) -> Outcome<S> {
    Outcome {
        limit: S::from_bits(<S::Bits>::MAX),
        ..euclid(div_int(a, b), rem_int(a, b), b > 0)
    }
}

pub fn next_multiple_of<S: Scaled>(x: S, step: S) -> Outcome<S> {
    let (rest, size) = (rem(x, step), step.to_bits());
    let past = rest.value.to_bits();
    let gap = wrapping_sub(
        select((past != 0) & ((past < 0) == (size < 0)), size, 0),
        past,
    );
    number::<S>(x.to_bits().overflowing_add(gap), size < 0).unless(rest.undefined, rest.message)
}

pub fn next_power_of_two<S: Scaled>(x: S) -> Outcome<S> {
    let power = x.to_bits().checked_next_power_of_two();
    number((power.unwrap_or(0), power.is_none()), false)
}

pub fn sqrt<S: Scaled>(x: S) -> Outcome<S> {
    let root = shl(magnitude(x), S::FRAC_NBITS).isqrt();
    signed::<Magnitude<S>, S>(root, false).unless(negative(x), "square root of negative number")
}

pub fn hypot<S: Scaled>(a: S, b: S) -> Outcome<S> {
    need_width::<S>(32);
    let square = |x: S| wrapping_mul(magnitude(x), magnitude(x)) as <Magnitude<S> as Int>::Wide;
    let sum = wrapping_add(square(a), square(b));
    if <S::Bits>::__SIGNED {
        signed((sum as Magnitude<S>).isqrt(), false)
    } else {
        signed(sum.isqrt(), false)
    }
}

/// A signed type that holds the product of a number and a difference of two.
type Roomy<S> = <<Wide<S> as Int>::Wide as Int>::Signed;

fn roomy<S: Scaled>(x: S) -> Roomy<S> {
    need_width::<S>(32);
    x.to_bits() as Roomy<S>
}

pub fn lerp<S: Scaled, R: Scaled>(t: S, start: R, end: R) -> Outcome<R> {
    let way = shr(
        wrapping_mul(roomy(t), wrapping_sub(roomy(end), roomy(start))),
        S::FRAC_NBITS,
    );
    scaled(wrapping_add(roomy(start), way), 0)
}

pub fn inv_lerp<S: Scaled, R: Scaled>(x: S, start: S, end: S) -> Outcome<R> {
    let (way, range) = (
        wrapping_sub(roomy(x), roomy(start)),
        wrapping_sub(roomy(end), roomy(start)),
    );
    let share = shl(way.__negated_if(range < 0), R::FRAC_NBITS)
        .wrapping_div_euclid(divisor(range).wrapping_abs());
    let fitted = scaled::<Roomy<S>, R>(share, 0);
    // For unsigned types the crate takes the side from the range's direction alone.
    let downward = if <S::Bits>::__SIGNED {
        share < 0
    } else {
        range < 0
    };
    number::<R>((fitted.value.to_bits(), fitted.overflowed), downward)
        .unless(range == 0, "empty range")
}

/// The whole number below `x`, or the next if `up` says so of its parity, the half and the rest.
fn rounded<S: Scaled, F: FnOnce(bool, bool, bool) -> bool>(x: S, up: F) -> Outcome<S> {
    if S::FRAC_NBITS == 0 {
        return Outcome::exact(x);
    }
    let (bits, half) = (x.to_bits(), S::FRAC_NBITS - 1);
    let whole = shr(bits, S::FRAC_NBITS);
    let up = up(
        whole & 1 != 0,
        shr(bits, half) & 1 != 0,
        bits & !shl(!0, half) != 0,
    );
    let outcome = scaled::<S::Bits, S>(wrapping_add(whole, up as S::Bits), frac::<S>());
    number((outcome.value.to_bits(), outcome.overflowed), bits < 0)
}

pub fn floor<S: Scaled>(x: S) -> Outcome<S> {
    rounded(x, |_, _, _| false)
}

pub fn ceil<S: Scaled>(x: S) -> Outcome<S> {
    rounded(x, |_, half, rest| half | rest)
}

pub fn round<S: Scaled>(x: S) -> Outcome<S> {
    rounded(x, |_, half, rest| half & (rest | !negative(x)))
}

pub fn round_ties_even<S: Scaled>(x: S) -> Outcome<S> {
    rounded(x, |odd, half, rest| half & (rest | odd))
}

pub fn round_to_zero<S: Scaled>(x: S) -> S {
    rounded(x, |_, half, rest| negative(x) & (half | rest)).value
}
