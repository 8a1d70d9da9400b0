//! Hashing.

use crate::intrinsics::refuse;
use crate::marker::PhantomData;
use crate::num::kinds::Int;

pub trait Hash {
    fn hash<H: Hasher>(&self, state: &mut H);
    fn hash_slice<H: Hasher>(items: &[Self], state: &mut H) {
        for item in items {
            Hash::hash(item, state);
        }
    }
    fn __hash_array<H: Hasher, const N: usize>(items: &[Self; N], state: &mut H) {
        <Self as Hash>::hash_slice(items, state);
    }
}

/// An integer, which has a method of `Hasher` to itself.
trait Word {
    fn __write<H: Hasher>(self, state: &mut H);
    fn __bytes(_words: &[Self]) -> &[u8] {
        refuse(
            "Rust hashes a slice of integers as one run of bytes, which hardware does not have",
            "hash an array, or each element in turn",
        )
    }
}

impl Word for u8 {
    fn __write<H: Hasher>(self, state: &mut H) {
        H::write_u8(state, self);
    }
    fn __bytes(words: &[u8]) -> &[u8] {
        words
    }
}

impl Word for u16 {
    fn __write<H: Hasher>(self, state: &mut H) {
        H::write_u16(state, self);
    }
}

impl Word for u32 {
    fn __write<H: Hasher>(self, state: &mut H) {
        H::write_u32(state, self);
    }
}

impl Word for u64 {
    fn __write<H: Hasher>(self, state: &mut H) {
        H::write_u64(state, self);
    }
}

impl Word for u128 {
    fn __write<H: Hasher>(self, state: &mut H) {
        H::write_u128(state, self);
    }
}

impl Word for usize {
    fn __write<H: Hasher>(self, state: &mut H) {
        H::write_usize(state, self);
    }
}

impl Word for i8 {
    fn __write<H: Hasher>(self, state: &mut H) {
        H::write_i8(state, self);
    }
}

impl Word for i16 {
    fn __write<H: Hasher>(self, state: &mut H) {
        H::write_i16(state, self);
    }
}

impl Word for i32 {
    fn __write<H: Hasher>(self, state: &mut H) {
        H::write_i32(state, self);
    }
}

impl Word for i64 {
    fn __write<H: Hasher>(self, state: &mut H) {
        H::write_i64(state, self);
    }
}

impl Word for i128 {
    fn __write<H: Hasher>(self, state: &mut H) {
        H::write_i128(state, self);
    }
}

impl Word for isize {
    fn __write<H: Hasher>(self, state: &mut H) {
        H::write_isize(state, self);
    }
}

impl<T: Int> Hash for T {
    fn hash<H: Hasher>(&self, state: &mut H) {
        Word::__write(*self, state);
    }
    fn hash_slice<H: Hasher>(items: &[T], state: &mut H) {
        H::write(state, <T as Word>::__bytes(items));
    }
    fn __hash_array<H: Hasher, const N: usize>(items: &[T; N], state: &mut H) {
        let bytes = crate::array::from_fn::<_, N, _>(|i| items[i].to_ne_bytes());
        H::write(state, bytes.as_flattened());
    }
}

impl Hash for bool {
    fn hash<H: Hasher>(&self, state: &mut H) {
        H::write_u8(state, *self as u8);
    }
}

impl Hash for char {
    fn hash<H: Hasher>(&self, state: &mut H) {
        H::write_u32(state, *self as u32);
    }
}

impl Hash for str {
    fn hash<H: Hasher>(&self, state: &mut H) {
        H::write(state, self.as_bytes());
        H::write_u8(state, 0xff);
    }
}

impl<T: Hash> Hash for [T] {
    fn hash<H: Hasher>(&self, state: &mut H) {
        H::write_usize(state, self.len());
        <T as Hash>::hash_slice(self, state);
    }
}

impl<T: Hash, const N: usize> Hash for [T; N] {
    fn hash<H: Hasher>(&self, state: &mut H) {
        H::write_usize(state, N);
        <T as Hash>::__hash_array::<H, N>(self, state);
    }
}

impl<T: ?Sized + Hash> Hash for &T {
    fn hash<H: Hasher>(&self, state: &mut H) {
        <T as Hash>::hash(*self, state);
    }
}

impl<T: ?Sized + Hash> Hash for &mut T {
    fn hash<H: Hasher>(&self, state: &mut H) {
        <T as Hash>::hash(&**self, state);
    }
}

impl<T: ?Sized> Hash for PhantomData<T> {
    fn hash<H: Hasher>(&self, _state: &mut H) {}
}

pub trait BuildHasher {
    type Hasher: Hasher;
    fn build_hasher(&self) -> Self::Hasher;
    fn hash_one<T: Hash>(&self, value: T) -> u64 {
        let mut state = BuildHasher::build_hasher(self);
        <T as Hash>::hash(&value, &mut state);
        Hasher::finish(&state)
    }
}

pub struct BuildHasherDefault<H>(PhantomData<H>);

impl<H> BuildHasherDefault<H> {
    pub fn new() -> Self {
        BuildHasherDefault(PhantomData)
    }
}

impl<H> Default for BuildHasherDefault<H> {
    fn default() -> Self {
        Self::new()
    }
}

impl<H> Clone for BuildHasherDefault<H> {
    fn clone(&self) -> Self {
        Self::new()
    }
}

impl<H: Default + Hasher> BuildHasher for BuildHasherDefault<H> {
    type Hasher = H;
    fn build_hasher(&self) -> H {
        <H as Default>::default()
    }
}

pub trait Hasher {
    fn finish(&self) -> u64;
    fn write(&mut self, bytes: &[u8]);
    fn write_u8(&mut self, value: u8) {
        Hasher::write(self, &value.to_ne_bytes());
    }
    fn write_u16(&mut self, value: u16) {
        Hasher::write(self, &value.to_ne_bytes());
    }
    fn write_u32(&mut self, value: u32) {
        Hasher::write(self, &value.to_ne_bytes());
    }
    fn write_u64(&mut self, value: u64) {
        Hasher::write(self, &value.to_ne_bytes());
    }
    fn write_u128(&mut self, value: u128) {
        Hasher::write(self, &value.to_ne_bytes());
    }
    fn write_usize(&mut self, value: usize) {
        Hasher::write(self, &value.to_ne_bytes());
    }
    fn write_i8(&mut self, value: i8) {
        Hasher::write_u8(self, value as u8);
    }
    fn write_i16(&mut self, value: i16) {
        Hasher::write_u16(self, value as u16);
    }
    fn write_i32(&mut self, value: i32) {
        Hasher::write_u32(self, value as u32);
    }
    fn write_i64(&mut self, value: i64) {
        Hasher::write_u64(self, value as u64);
    }
    fn write_i128(&mut self, value: i128) {
        Hasher::write_u128(self, value as u128);
    }
    fn write_isize(&mut self, value: isize) {
        Hasher::write_usize(self, value as usize);
    }
}
