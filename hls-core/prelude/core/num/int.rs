//! The limits of the integers, their wrapping arithmetic, shifts, rotations and signs.

use crate::intrinsics::{
    is_static, select, shl, shr, size_of, wrapping_add, wrapping_mul, wrapping_sub,
};
use crate::num::kinds::{Int, Signed, Unsigned};

impl<T: Int> T {
    pub const BITS: u32 = size_of::<T>() as u32 * 8;
    pub const __SIGNED: bool = (-1i8 as T) < 0;
    pub const MIN: T = shl(T::__SIGNED as T, T::BITS - 1);
    pub const MAX: T = !T::MIN;

    pub fn min_value() -> T {
        T::MIN
    }
    pub fn max_value() -> T {
        T::MAX
    }
    pub fn wrapping_add(self, other: T) -> T {
        wrapping_add(self, other)
    }
    pub fn wrapping_sub(self, other: T) -> T {
        wrapping_sub(self, other)
    }
    pub fn wrapping_mul(self, other: T) -> T {
        wrapping_mul(self, other)
    }
    pub fn wrapping_neg(self) -> T {
        wrapping_sub(0, self)
    }
    pub fn wrapping_shl(self, amount: u32) -> T {
        shl(self, amount & (T::BITS - 1))
    }
    pub fn wrapping_shr(self, amount: u32) -> T {
        shr(self, amount & (T::BITS - 1))
    }
    pub fn unbounded_shl(self, amount: u32) -> T {
        shl(self, amount)
    }
    pub fn unbounded_shr(self, amount: u32) -> T {
        shr(self, amount)
    }
    pub fn rotate_left(self, amount: u32) -> T {
        rotate(self as T::Unsigned, amount, true) as T
    }
    pub fn rotate_right(self, amount: u32) -> T {
        rotate(self as T::Unsigned, amount, false) as T
    }
    pub fn abs_diff(self, other: T) -> T::Unsigned {
        select(
            self < other,
            wrapping_sub(other, self),
            wrapping_sub(self, other),
        ) as T::Unsigned
    }
    pub fn midpoint(self, other: T) -> T {
        let floor = wrapping_add(self & other, shr(self ^ other, 1));
        wrapping_add(floor, (floor < 0) as T & (self ^ other))
    }
    /// See `iter::collect::Snapshot`.
    pub fn __snapshot(&self) -> T {
        *self
    }
    pub fn __magnitude(self) -> T::Unsigned {
        self.__negated_if(self < 0) as T::Unsigned
    }
    pub fn __negated_if(self, negate: bool) -> T {
        select(negate, wrapping_sub(0, self), self)
    }
    pub fn from_str_radix(text: &str, radix: u32) -> Result<T, crate::num::ParseIntError> {
        crate::str::parse::integer::<T>(text.as_bytes(), radix)
    }
}

impl<T: Signed> T {
    pub fn abs(self) -> T {
        select(self < 0, -self, self)
    }
    pub fn wrapping_abs(self) -> T {
        self.__magnitude() as T
    }
    pub fn unsigned_abs(self) -> T::Unsigned {
        self.__magnitude()
    }
    pub fn signum(self) -> T {
        shr(self, T::BITS - 1) | (self != 0) as T
    }
    pub fn is_positive(self) -> bool {
        self > 0
    }
    pub fn is_negative(self) -> bool {
        self < 0
    }
    pub fn cast_unsigned(self) -> T::Unsigned {
        self as T::Unsigned
    }
    pub fn wrapping_add_unsigned(self, other: T::Unsigned) -> T {
        wrapping_add(self, other as T)
    }
    pub fn wrapping_sub_unsigned(self, other: T::Unsigned) -> T {
        wrapping_sub(self, other as T)
    }
}

impl<T: Unsigned> T {
    pub fn cast_signed(self) -> T::Signed {
        self as T::Signed
    }
    pub fn wrapping_add_signed(self, other: T::Signed) -> T {
        wrapping_add(self, other as T)
    }
    pub fn wrapping_sub_signed(self, other: T::Signed) -> T {
        wrapping_sub(self, other as T)
    }
}

fn rotate<T>(x: T, amount: u32, left: bool) -> T {
    if !is_static(amount) {
        return barrel(x, amount, left, T::BITS / 2);
    }
    let up = if left {
        amount
    } else {
        wrapping_sub(0, amount)
    } & (T::BITS - 1);
    shl(x, up) | shr(x, T::BITS - up)
}

/// One multiplexer for each bit of the amount, where two shifts would take two.
fn barrel<T>(x: T, amount: u32, left: bool, step: u32) -> T {
    if step == 0 {
        return x;
    }
    barrel(
        select(amount & step != 0, rotate(x, step, left), x),
        amount,
        left,
        step / 2,
    )
}
