//! What `core` and `std` mean inside the compiler.
//!
//! rustc never compiles this. A generic body is a template: it is inferred at concrete types, and
//! only when it is called, so bounds serve only to choose impls and to type closures. Nothing
//! checks borrows or moves, and a closure that outlives its function must be `move`. A module is
//! parsed when a path first goes through it, so an impl stands in the file of its trait or of a
//! type that it names. Names that start with `__` are not Rust's. Privacy is not checked either, but
//! a user's glob import takes what is `pub`: in a module that Rust has, nothing of our own may be.

pub mod array;
pub mod borrow;
pub mod cell;
pub mod char;
pub mod clone;
pub mod cmp;
pub mod convert;
pub mod default;
pub mod f32;
pub mod f64;
pub mod hash;
mod intrinsics;
pub mod iter;
pub mod mem;
pub mod num;
pub mod ops;
pub mod option;
pub mod result;
pub mod slice;
pub mod str;
pub mod time;

pub use crate::num::modules::{i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize};

pub mod prelude {
    pub use crate::clone::Clone;
    pub use crate::cmp::{Eq, Ord, PartialEq, PartialOrd};
    pub use crate::convert::{AsMut, AsRef, From, Into, TryFrom, TryInto};
    pub use crate::default::Default;
    pub use crate::iter::{
        DoubleEndedIterator, ExactSizeIterator, Extend, FromIterator, IntoIterator, Iterator,
    };
    pub use crate::marker::{Copy, Send, Sized, Sync, Unpin};
    pub use crate::mem::{align_of, align_of_val, drop, size_of, size_of_val};
    pub use crate::ops::{Drop, Fn, FnMut, FnOnce};
    pub use crate::option::Option;
    pub use crate::option::Option::{None, Some};
    pub use crate::result::Result;
    pub use crate::result::Result::{Err, Ok};
}

pub mod primitive {
    pub use {bool, char, f32, f64, str};
    pub use {i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize};
}

pub mod marker {
    pub trait Copy: Clone {}
    pub trait Send {}
    pub trait Sized {}
    pub trait Sync {}
    pub trait Unpin {}

    pub struct PhantomData<T: ?Sized>;

    impl<T: ?Sized> Copy for PhantomData<T> {}
}

pub mod fmt {
    pub trait Debug {}
    pub trait Display {}

    #[derive(Clone, Copy, Default, PartialEq, Eq)]
    pub struct Error;

    pub type Result = crate::result::Result<(), Error>;

    pub trait Write {
        fn write_str(&mut self, text: &str) -> Result;
        fn write_char(&mut self, character: char) -> Result {
            Write::write_str(self, character.encode_utf8(&mut [0; 4]))
        }
    }
}

pub mod error {
    pub trait Error {}
}

pub mod hint {
    pub fn black_box<T>(value: T) -> T {
        value
    }
    pub fn spin_loop() {}
    pub fn cold_path() {}
    pub fn select_unpredictable<T>(condition: bool, a: T, b: T) -> T {
        if condition { a } else { b }
    }
}
