//! Families of expressions, each reduced to one number.

use core::cmp::Ordering;
use core::hash::{Hash, Hasher};

/// The length of the array that probes may read and change.
pub const DATA: usize = 9;

pub struct Family {
    pub path: &'static str,
    pub probes: &'static [&'static str],
    /// The width of each operand; 0 for a position in or just beyond the array.
    pub bits: [u32; 3],
    pub run: fn(usize, u128, u128, u128, &mut [u8; DATA]) -> u128,
}

/// An operand, from its bits.
pub trait Operand {
    const WIDTH: u32;
    fn from_raw(bits: u128) -> Self;
}

/// A position; see [`Family::bits`].
pub struct At(pub usize);

impl Operand for At {
    const WIDTH: u32 = 0;
    fn from_raw(bits: u128) -> Self {
        At(bits as usize)
    }
}

impl Operand for () {
    const WIDTH: u32 = 1;
    fn from_raw(_: u128) {}
}

pub trait Digest {
    fn digest(&self) -> u128;
}

pub fn mix(hash: u128, next: u128) -> u128 {
    hash.wrapping_mul(0x1_0000_01b3) ^ next
}

/// The digest of all the items.
pub fn all<I: Iterator<Item: Digest>>(items: I) -> u128 {
    let mut hash = 1;
    for item in items {
        hash = mix(hash, item.digest());
    }
    hash
}

pub struct Mixer(pub u64);

impl Hasher for Mixer {
    fn finish(&self) -> u64 {
        self.0
    }
    fn write(&mut self, bytes: &[u8]) {
        self.0 = bytes
            .iter()
            .fold(self.0, |sum, &byte| sum.rotate_left(5) ^ u64::from(byte));
    }
}

pub fn hashed(value: impl Hash) -> u64 {
    let mut mixer = Mixer(1);
    value.hash(&mut mixer);
    mixer.finish()
}

macro_rules! digests {
    ($([$($generics:tt)*] $ty:ty, $it:ident => $digest:expr;)*) => {$(
        impl<$($generics)*> Digest for $ty {
            fn digest(&self) -> u128 {
                let $it = self;
                $digest
            }
        }
    )*};
}

macro_rules! primitives {
    ($($ty:ty),*) => {$(
        digests!([] $ty, it => *it as u128;);
        impl Operand for $ty {
            const WIDTH: u32 = <$ty>::BITS;
            fn from_raw(bits: u128) -> Self {
                bits as $ty
            }
        }
    )*};
}

primitives!(
    u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize
);

digests! {
    [] (), it => 0;
    [] bool, it => *it as u128;
    [] char, it => *it as u128;
    [] f32, it => it.to_bits().into();
    [] f64, it => it.to_bits().into();
    [] Ordering, it => *it as i8 as u128;
    [T: Digest + ?Sized] &T, it => T::digest(it);
    [T: Digest + ?Sized] &mut T, it => T::digest(it);
    [T: Digest] [T], it => all(it.iter());
    [T: Digest, const N: usize] [T; N], it => all(it.iter());
    [T: Digest] Option<T>, it => match it { Some(value) => mix(1, value.digest()), None => 77 };
    [T: Digest, E: Digest] Result<T, E>, it => match it { Ok(value) => mix(1, value.digest()), Err(error) => mix(2, error.digest()) };
    [A: Digest, B: Digest] (A, B), it => mix(it.0.digest(), it.1.digest());
    [A: Digest, B: Digest, C: Digest] (A, B, C), it => mix(mix(it.0.digest(), it.1.digest()), it.2.digest());
}

/// A module whose `run` gives the digest of one of the expressions, and whose `FAMILY` describes it.
macro_rules! family {
    ($name:ident($a:pat => $A:ty, $b:pat => $B:ty, $c:pat => $C:ty, $data:ident) { $($probe:expr;)* }) => {
        pub mod $name {
            use super::*;
            use crate::probe::{DATA, Digest, Family, Operand};

            pub const FAMILY: Family = Family {
                path: module_path!(),
                probes: &[$(stringify!($probe)),*],
                bits: [<$A>::WIDTH, <$B>::WIDTH, <$C>::WIDTH],
                run,
            };

            pub fn run(probe: usize, a: u128, b: u128, c: u128, $data: &mut [u8; DATA]) -> u128 {
                let ($a, $b, $c) = (<$A>::from_raw(a), <$B>::from_raw(b), <$C>::from_raw(c));
                let mut number = 0;
                $(
                    if probe == number {
                        return Digest::digest(&$probe);
                    }
                    number += 1;
                )*
                0
            }
        }
    };
}
