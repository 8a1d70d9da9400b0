//! What the evaluator provides itself. Every function here is known by its name.

/// Arithmetic modulo the width, whatever the option `overflow` says.
pub fn wrapping_add<T>(a: T, b: T) -> T {}
pub fn wrapping_sub<T>(a: T, b: T) -> T {}
pub fn wrapping_mul<T>(a: T, b: T) -> T {}

/// Unsigned division with no check; the divisor is not zero.
pub fn unchecked_div<T>(a: T, b: T) -> T {}
pub fn unchecked_rem<T>(a: T, b: T) -> T {}

/// Shifts with no mask and no check: from the width on, every bit is shifted out.
pub fn shl<T>(a: T, amount: u32) -> T {}
/// Arithmetic for a signed type.
pub fn shr<T>(a: T, amount: u32) -> T {}

/// `if condition { a } else { b }` for two scalars, with no branch.
pub fn select<T>(condition: bool, a: T, b: T) -> T {}

/// Whether `condition` is already known to hold. The answer is a compile-time value.
pub fn is_known(condition: bool) -> bool {}

/// Whether an integer is a compile-time value.
pub fn is_static<T>(value: T) -> bool {}

/// Whether the option `overflow = "panic"` is set.
pub fn overflow_checks() -> bool {}

/// The same bits as another scalar of the same width: `u32` and `char`, `u64` and `f64`.
pub fn transmute<T, U>(value: T) -> U {}

/// Fails a check at the user's call. The message is a compile-time value.
pub fn panic(message: &str) -> ! {}

/// A compile error at the user's call, if the evaluator gets here.
pub fn refuse(cause: &str, remedy: &str) -> ! {}

/// A copy of any value, `Copy` or not.
pub fn read<T>(place: &T) -> T {}

/// The same reference. Nothing checks borrows here.
pub fn as_mut<T: ?Sized>(place: &T) -> &mut T {}

/// An array whose elements are all written before any is read.
pub fn uninit<T, const N: usize>() -> [T; N] {}

/// The position of an enum's variant.
pub fn variant_index<T>(value: &T) -> usize {}

/// `size_of::<T>()`; a compile error where Rust does not fix the layout.
pub fn size_of<T>() -> usize {}
pub fn size_of_val<T: ?Sized>(value: &T) -> usize {}
pub fn align_of<T: ?Sized>() -> usize {}
/// The least and the most that `size_of` may be.
pub fn size_bounds<T>() -> (usize, usize) {}

pub fn is_copy<T>() -> bool {}
/// Whether another crate's macro may implement traits for a part of `T`.
pub fn has_unseen_impls<T>() -> bool {}
/// Whether `T` implements `FusedIterator`.
pub fn is_fused<T>() -> bool {}

/// Whether no part of `T` has the trait of this name by an impl that the user wrote.
pub fn is_derived<T>(name: &str) -> bool {}

/// Whether `T` is an iterator of the user's whose impl has the method of this name.
pub fn overrides<T>(method: &str) -> bool {}
/// Whether such an iterator is in `T`, with nothing but the library's types around it.
pub fn wraps_override<T>(method: &str) -> bool {}
/// Whether `T` holds a `Cell`.
pub fn is_shared_mutable<T>() -> bool {}
/// The same, also behind references and in closures.
pub fn reaches_cell<T>() -> bool {}

/// Whether `T` reaches a `Cell` or a `&mut`, by which equal values can be told apart.
pub fn has_identity<T>() -> bool {}

/// A compile-time value that the length does not exceed.
pub fn capacity<T>(slice: &[T]) -> usize {}

/// Whether `f`, a closure with captures, is proved to hold only of two values with the same bits.
pub fn implies_equality<T, F: FnMut(&T, &T) -> bool>(f: &mut F) -> bool {}

/// Until the calling function returns, a change to anything that exists now is a compile error.
pub fn seal(cause: &str, remedy: &str) {}

pub fn len<T>(slice: &[T]) -> usize {}

/// `&slice[index]` with no check.
pub fn element<T>(slice: &[T], index: usize) -> &T {}

/// `&slice[start..start + len]` with no check.
pub fn subslice<T>(slice: &[T], start: usize, len: usize) -> &[T] {}

/// The first `N` elements, which exist.
pub fn as_array<T, const N: usize>(slice: &[T]) -> &[T; N] {}

/// The rows, end to end.
pub fn flatten<T, const N: usize>(rows: &[[T; N]]) -> &[T] {}

/// The first `rows * N` elements, which exist, as rows.
pub fn unflatten<T, const N: usize>(slice: &[T], rows: usize) -> &[[T; N]] {}

/// A slice of this one value.
pub fn alone<T>(value: &T) -> &[T] {}

pub fn str_bytes(text: &str) -> &[u8] {}
/// The bytes are UTF-8.
pub fn as_str(bytes: &[u8]) -> &str {}

/// The `libm` function of this `f64` name (`sin`, `log2`, `fabs`), on compile-time floats.
pub fn libm1<T>(name: &str, x: T) -> T {}
/// `pow`, `atan2`, `hypot` or `copysign`.
pub fn libm2<T>(name: &str, x: T, y: T) -> T {}
pub fn fma<T>(x: T, y: T, z: T) -> T {}

/// Hints for the innermost loop that is being evaluated, in whichever function it is.
pub fn unroll(factor: u32) {}
pub fn unroll_fully() {}
pub fn ii(cycles: u32) {}
pub fn partition<T: ?Sized>(array: &T, banks: u32) {}

/// One end of a stream of `T`; its value is the stream's memory.
pub struct Port<T>;

/// Takes the next beat: its data and its `TLAST`.
pub fn stream_read<T>(port: &Port<T>) -> (T, bool) {}
pub fn stream_write<T>(port: &Port<T>, value: T, last: bool) {}
