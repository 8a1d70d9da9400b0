//! The families of primitive types, over which their methods are written once.

/// An integer, a float, `bool` or `char`.
pub trait Scalar {}

pub trait Int {
    type Unsigned;
    type Signed;
    /// Twice as wide, where there is such a type.
    type Wide;
    type Bytes;
}

pub trait Unsigned: Int {}
pub trait Signed: Int {}

pub trait Float {
    type Bits;
}

impl Scalar for u8 {}
impl Scalar for u16 {}
impl Scalar for u32 {}
impl Scalar for u64 {}
impl Scalar for u128 {}
impl Scalar for usize {}
impl Scalar for i8 {}
impl Scalar for i16 {}
impl Scalar for i32 {}
impl Scalar for i64 {}
impl Scalar for i128 {}
impl Scalar for isize {}
impl Scalar for f32 {}
impl Scalar for f64 {}
impl Scalar for bool {}
impl Scalar for char {}

impl Unsigned for u8 {}
impl Unsigned for u16 {}
impl Unsigned for u32 {}
impl Unsigned for u64 {}
impl Unsigned for u128 {}
impl Unsigned for usize {}
impl Signed for i8 {}
impl Signed for i16 {}
impl Signed for i32 {}
impl Signed for i64 {}
impl Signed for i128 {}
impl Signed for isize {}

impl Int for u8 {
    type Unsigned = u8;
    type Signed = i8;
    type Wide = u16;
    type Bytes = [u8; 1];
}

impl Int for u16 {
    type Unsigned = u16;
    type Signed = i16;
    type Wide = u32;
    type Bytes = [u8; 2];
}

impl Int for u32 {
    type Unsigned = u32;
    type Signed = i32;
    type Wide = u64;
    type Bytes = [u8; 4];
}

impl Int for u64 {
    type Unsigned = u64;
    type Signed = i64;
    type Wide = u128;
    type Bytes = [u8; 8];
}

impl Int for u128 {
    type Unsigned = u128;
    type Signed = i128;
    type Wide = u128;
    type Bytes = [u8; 16];
}

impl Int for usize {
    type Unsigned = usize;
    type Signed = isize;
    type Wide = u128;
    type Bytes = [u8; 8];
}

impl Int for i8 {
    type Unsigned = u8;
    type Signed = i8;
    type Wide = i16;
    type Bytes = [u8; 1];
}

impl Int for i16 {
    type Unsigned = u16;
    type Signed = i16;
    type Wide = i32;
    type Bytes = [u8; 2];
}

impl Int for i32 {
    type Unsigned = u32;
    type Signed = i32;
    type Wide = i64;
    type Bytes = [u8; 4];
}

impl Int for i64 {
    type Unsigned = u64;
    type Signed = i64;
    type Wide = i128;
    type Bytes = [u8; 8];
}

impl Int for i128 {
    type Unsigned = u128;
    type Signed = i128;
    type Wide = i128;
    type Bytes = [u8; 16];
}

impl Int for isize {
    type Unsigned = usize;
    type Signed = isize;
    type Wide = i128;
    type Bytes = [u8; 8];
}

impl Float for f32 {
    type Bits = u32;
}

impl Float for f64 {
    type Bits = u64;
}
