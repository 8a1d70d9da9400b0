//! Which primitive types convert to which integers only with `TryFrom`.

/// `Self` may not hold a value of `T`, on some host.
pub trait MayLack<T> {}

impl MayLack<u16> for u8 {}
impl MayLack<u32> for u8 {}
impl MayLack<u64> for u8 {}
impl MayLack<u128> for u8 {}
impl MayLack<usize> for u8 {}
impl MayLack<i8> for u8 {}
impl MayLack<i16> for u8 {}
impl MayLack<i32> for u8 {}
impl MayLack<i64> for u8 {}
impl MayLack<i128> for u8 {}
impl MayLack<isize> for u8 {}
impl MayLack<char> for u8 {}

impl MayLack<u32> for u16 {}
impl MayLack<u64> for u16 {}
impl MayLack<u128> for u16 {}
impl MayLack<usize> for u16 {}
impl MayLack<i8> for u16 {}
impl MayLack<i16> for u16 {}
impl MayLack<i32> for u16 {}
impl MayLack<i64> for u16 {}
impl MayLack<i128> for u16 {}
impl MayLack<isize> for u16 {}
impl MayLack<char> for u16 {}

impl MayLack<u64> for u32 {}
impl MayLack<u128> for u32 {}
impl MayLack<usize> for u32 {}
impl MayLack<i8> for u32 {}
impl MayLack<i16> for u32 {}
impl MayLack<i32> for u32 {}
impl MayLack<i64> for u32 {}
impl MayLack<i128> for u32 {}
impl MayLack<isize> for u32 {}

impl MayLack<u128> for u64 {}
impl MayLack<usize> for u64 {}
impl MayLack<i8> for u64 {}
impl MayLack<i16> for u64 {}
impl MayLack<i32> for u64 {}
impl MayLack<i64> for u64 {}
impl MayLack<i128> for u64 {}
impl MayLack<isize> for u64 {}

impl MayLack<usize> for u128 {}
impl MayLack<i8> for u128 {}
impl MayLack<i16> for u128 {}
impl MayLack<i32> for u128 {}
impl MayLack<i64> for u128 {}
impl MayLack<i128> for u128 {}
impl MayLack<isize> for u128 {}

impl MayLack<u32> for usize {}
impl MayLack<u64> for usize {}
impl MayLack<u128> for usize {}
impl MayLack<i8> for usize {}
impl MayLack<i16> for usize {}
impl MayLack<i32> for usize {}
impl MayLack<i64> for usize {}
impl MayLack<i128> for usize {}
impl MayLack<isize> for usize {}
impl MayLack<char> for usize {}

impl MayLack<u8> for i8 {}
impl MayLack<u16> for i8 {}
impl MayLack<u32> for i8 {}
impl MayLack<u64> for i8 {}
impl MayLack<u128> for i8 {}
impl MayLack<usize> for i8 {}
impl MayLack<i16> for i8 {}
impl MayLack<i32> for i8 {}
impl MayLack<i64> for i8 {}
impl MayLack<i128> for i8 {}
impl MayLack<isize> for i8 {}

impl MayLack<u16> for i16 {}
impl MayLack<u32> for i16 {}
impl MayLack<u64> for i16 {}
impl MayLack<u128> for i16 {}
impl MayLack<usize> for i16 {}
impl MayLack<i32> for i16 {}
impl MayLack<i64> for i16 {}
impl MayLack<i128> for i16 {}
impl MayLack<isize> for i16 {}

impl MayLack<u32> for i32 {}
impl MayLack<u64> for i32 {}
impl MayLack<u128> for i32 {}
impl MayLack<usize> for i32 {}
impl MayLack<i64> for i32 {}
impl MayLack<i128> for i32 {}
impl MayLack<isize> for i32 {}

impl MayLack<u64> for i64 {}
impl MayLack<u128> for i64 {}
impl MayLack<usize> for i64 {}
impl MayLack<i128> for i64 {}
impl MayLack<isize> for i64 {}

impl MayLack<u128> for i128 {}
impl MayLack<usize> for i128 {}
impl MayLack<isize> for i128 {}

impl MayLack<u16> for isize {}
impl MayLack<u32> for isize {}
impl MayLack<u64> for isize {}
impl MayLack<u128> for isize {}
impl MayLack<usize> for isize {}
impl MayLack<i32> for isize {}
impl MayLack<i64> for isize {}
impl MayLack<i128> for isize {}
