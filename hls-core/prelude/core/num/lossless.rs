//! Which primitive types convert to which with `From`.

/// `Self` holds every value of `T`.
pub trait Holds<T> {
    fn __hold(value: T) -> Self {
        value as Self
    }
}

impl Holds<bool> for u8 {}

impl Holds<bool> for u16 {}
impl Holds<u8> for u16 {}

impl Holds<bool> for u32 {}
impl Holds<u8> for u32 {}
impl Holds<u16> for u32 {}
impl Holds<char> for u32 {}

impl Holds<bool> for u64 {}
impl Holds<u8> for u64 {}
impl Holds<u16> for u64 {}
impl Holds<u32> for u64 {}
impl Holds<char> for u64 {}

impl Holds<bool> for u128 {}
impl Holds<u8> for u128 {}
impl Holds<u16> for u128 {}
impl Holds<u32> for u128 {}
impl Holds<u64> for u128 {}
impl Holds<char> for u128 {}

impl Holds<bool> for usize {}
impl Holds<u8> for usize {}
impl Holds<u16> for usize {}

impl Holds<bool> for i8 {}

impl Holds<bool> for i16 {}
impl Holds<u8> for i16 {}
impl Holds<i8> for i16 {}

impl Holds<bool> for i32 {}
impl Holds<u8> for i32 {}
impl Holds<u16> for i32 {}
impl Holds<i8> for i32 {}
impl Holds<i16> for i32 {}

impl Holds<bool> for i64 {}
impl Holds<u8> for i64 {}
impl Holds<u16> for i64 {}
impl Holds<u32> for i64 {}
impl Holds<i8> for i64 {}
impl Holds<i16> for i64 {}
impl Holds<i32> for i64 {}

impl Holds<bool> for i128 {}
impl Holds<u8> for i128 {}
impl Holds<u16> for i128 {}
impl Holds<u32> for i128 {}
impl Holds<u64> for i128 {}
impl Holds<i8> for i128 {}
impl Holds<i16> for i128 {}
impl Holds<i32> for i128 {}
impl Holds<i64> for i128 {}

impl Holds<bool> for isize {}
impl Holds<u8> for isize {}
impl Holds<i8> for isize {}
impl Holds<i16> for isize {}

impl Holds<bool> for f32 {
    fn __hold(value: bool) -> f32 {
        value as u8 as f32
    }
}
impl Holds<u8> for f32 {}
impl Holds<u16> for f32 {}
impl Holds<i8> for f32 {}
impl Holds<i16> for f32 {}

impl Holds<bool> for f64 {
    fn __hold(value: bool) -> f64 {
        value as u8 as f64
    }
}
impl Holds<u8> for f64 {}
impl Holds<u16> for f64 {}
impl Holds<u32> for f64 {}
impl Holds<i8> for f64 {}
impl Holds<i16> for f64 {}
impl Holds<i32> for f64 {}
impl Holds<f32> for f64 {}

impl Holds<u8> for char {}
