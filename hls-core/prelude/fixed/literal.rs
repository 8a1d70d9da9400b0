//! `lit`, by recursion, so that all of it happens at compile time.

use crate::number::Scaled;
use crate::outcome::with_sign;
use core::intrinsics::{refuse, shl};

/// Digits, and how many of them stand before the point.
#[derive(Clone, Copy)]
struct Digits {
    digits: [u8; 160],
    count: i32,
    point: Option<i32>,
}

impl Digits {
    fn at(&self, index: i32) -> u128 {
        if index < 0 || index >= self.count {
            0
        } else {
            self.digits[index as usize] as u128
        }
    }
}

fn invalid() -> ! {
    panic!("invalid literal")
}

/// Reads the digits and the point, and gives the rest of the text.
fn scan<'a>(text: &'a [u8], radix: u32, found: &mut Digits) -> &'a [u8] {
    let [first, rest @ ..] = text else {
        return text;
    };
    if let Some(digit) = (*first as char).to_digit(radix) {
        if found.count == 160 {
            refuse(
                "this literal has more than 160 digits",
                "shorten it, or use `from_bits`",
            );
        }
        found.digits[found.count as usize] = digit as u8;
        found.count += 1;
    } else if *first == b'.' && found.point.is_none() {
        found.point = Some(found.count);
    } else if *first != b'_' {
        return text;
    }
    scan(rest, radix, found)
}

fn exponent(text: &[u8], so_far: i32) -> i32 {
    match text {
        [] => so_far,
        [b'-', rest @ ..] => -exponent(rest, so_far),
        [b'+' | b'_', rest @ ..] => exponent(rest, so_far),
        [digit @ b'0'..=b'9', rest @ ..] if so_far < 100 => {
            exponent(rest, so_far * 10 + (*digit - b'0') as i32)
        }
        _ => invalid(),
    }
}

/// The value of the digits before `end`.
fn whole(digits: &Digits, radix: u128, end: i32) -> u128 {
    if end <= 0 {
        return 0;
    }
    whole(digits, radix, end - 1)
        .checked_mul(radix)
        .and_then(|high| high.checked_add(digits.at(end - 1)))
        .expect("overflow")
}

/// The value of the digits from `start` on, as a fraction of `bits` bits, and whether that is exact.
fn fraction(digits: &Digits, radix: u128, start: i32, bits: u32) -> (u128, bool) {
    if start >= digits.count {
        return (0, true);
    }
    let (lower, exact) = fraction(digits, radix, start + 1, bits);
    let sum = shl(digits.at(start), bits) + lower;
    (sum / radix, exact && sum % radix == 0)
}

pub fn parse<S: Scaled>(text: &str) -> S {
    let (negative, text) = match text.as_bytes() {
        [b'-', rest @ ..] => (true, rest),
        all => (false, all),
    };
    let (radix, text) = match text {
        [b'0', b'b', rest @ ..] => (2u32, rest),
        [b'0', b'o', rest @ ..] => (8, rest),
        [b'0', b'x', rest @ ..] => (16, rest),
        all => (10, all),
    };
    let mut digits = Digits {
        digits: [0; 160],
        count: 0,
        point: None,
    };
    let (places, doublings) = match scan(text, radix, &mut digits) {
        [] => (0, 0),
        [b'e' | b'E' | b'@', rest @ ..] => (exponent(rest, 0), 0),
        [b'p' | b'P', rest @ ..] if radix != 10 => (0, exponent(rest, 0)),
        _ => invalid(),
    };
    if digits.count == 0 {
        invalid();
    }
    let (point, bits) = (
        digits.point.unwrap_or(digits.count) + places,
        S::FRAC_NBITS as i32 + doublings,
    );
    if bits < 0 || bits > 122 {
        refuse(
            "`lit` needs from 0 to 122 fractional bits in hardware",
            "use `from_bits`",
        );
    }
    let (halves, exact) = fraction(&digits, radix as u128, point, bits as u32 + 1);
    let floor = whole(&digits, radix as u128, point)
        .checked_mul(1 << bits)
        .expect("overflow")
        + halves / 2;
    let up = halves & 1 == 1 && (!exact || floor & 1 == 1);
    S::from_bits(
        with_sign::<u128, S::Bits>(floor.checked_add(up as u128).expect("overflow"), negative)
            .strict(),
    )
}
