//! Counting and reordering the bits of an integer, as trees of logarithmic depth.

use crate::intrinsics::{select, shl, shr, uninit, wrapping_add, wrapping_sub};
use crate::num::kinds::{Int, Unsigned};

impl<T: Int> T {
    pub fn count_ones(self) -> u32 {
        ones(self, 0, T::BITS)
    }
    pub fn count_zeros(self) -> u32 {
        (!self).count_ones()
    }
    pub fn leading_zeros(self) -> u32 {
        select(
            self == 0,
            T::BITS,
            zeros(self as T::Unsigned, 0, T::BITS, true),
        )
    }
    pub fn trailing_zeros(self) -> u32 {
        select(
            self == 0,
            T::BITS,
            zeros(self as T::Unsigned, 0, T::BITS, false),
        )
    }
    pub fn leading_ones(self) -> u32 {
        (!self).leading_zeros()
    }
    pub fn trailing_ones(self) -> u32 {
        (!self).trailing_zeros()
    }
    pub fn reverse_bits(self) -> T {
        mirror(self as T::Unsigned, 1) as T
    }
    pub fn swap_bytes(self) -> T {
        mirror(self as T::Unsigned, 8) as T
    }
    pub fn to_le(self) -> T {
        self
    }
    pub fn to_be(self) -> T {
        self.swap_bytes()
    }
    pub fn from_le(value: T) -> T {
        value
    }
    pub fn from_be(value: T) -> T {
        value.swap_bytes()
    }
    pub fn to_le_bytes(self) -> T::Bytes {
        split(self, false)
    }
    pub fn to_be_bytes(self) -> T::Bytes {
        split(self, true)
    }
    pub fn to_ne_bytes(self) -> T::Bytes {
        split(self, false)
    }
    pub fn from_le_bytes(bytes: T::Bytes) -> T {
        join(&bytes, 0, false)
    }
    pub fn from_be_bytes(bytes: T::Bytes) -> T {
        join(&bytes, 0, true)
    }
    pub fn from_ne_bytes(bytes: T::Bytes) -> T {
        join(&bytes, 0, false)
    }
}

impl<T: Unsigned> T {
    pub fn is_power_of_two(self) -> bool {
        (self != 0) & (self & wrapping_sub(self, 1) == 0)
    }
    pub fn next_power_of_two(self) -> T {
        below_next_power(self) + 1
    }
    pub fn checked_next_power_of_two(self) -> Option<T> {
        below_next_power(self).checked_add(1)
    }
}

fn ones<T>(x: T, low: u32, width: u32) -> u32 {
    if width == 1 {
        return shr(x, low) as u32 & 1;
    }
    wrapping_add(ones(x, low, width / 2), ones(x, low + width / 2, width / 2))
}

/// The zeros at one end of a field of `x` that is not all zeros.
fn zeros<T>(x: T, low: u32, width: u32, leading: bool) -> u32 {
    let half = width / 2;
    let (near, far) = if leading {
        (low + half, low)
    } else {
        (low, low + half)
    };
    let empty = shr(x, near) & shr(T::MAX, T::BITS - half) == 0;
    if half == 1 {
        return empty as u32;
    }
    select(
        empty,
        zeros(x, far, half, leading) | half,
        zeros(x, near, half, leading),
    )
}

/// Reverses the order of the groups of `group` bits.
fn mirror<T>(x: T, group: u32) -> T {
    if group == T::BITS {
        return x;
    }
    let even = T::MAX / (shl(1 as T, group) + 1);
    mirror(shl(x & even, group) | shr(x, group) & even, group * 2)
}

fn byte_position(index: usize, bytes: usize, big_endian: bool) -> u32 {
    8 * (if big_endian { bytes - 1 - index } else { index }) as u32
}

fn split<T, const N: usize>(x: T, big_endian: bool) -> [u8; N] {
    let mut bytes = uninit::<u8, N>();
    spread(x, &mut bytes, 0, big_endian);
    bytes
}

fn spread<T, const N: usize>(x: T, bytes: &mut [u8; N], index: usize, big_endian: bool) {
    if index < N {
        bytes[index] = shr(x, byte_position(index, N, big_endian)) as u8;
        spread(x, bytes, index + 1, big_endian);
    }
}

fn join<T, const N: usize>(bytes: &[u8; N], index: usize, big_endian: bool) -> T {
    if index == N {
        return 0;
    }
    shl(bytes[index] as T, byte_position(index, N, big_endian))
        | join::<T, N>(bytes, index + 1, big_endian)
}

fn below_next_power<T>(x: T) -> T {
    smear(wrapping_sub(x, (x != 0) as T), 1)
}

/// Sets every bit below the highest one.
fn smear<T>(x: T, step: u32) -> T {
    if step == T::BITS {
        x
    } else {
        smear(x | shr(x, step), step * 2)
    }
}
