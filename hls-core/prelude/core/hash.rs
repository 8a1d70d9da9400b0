//! `Hasher`, for hash functions that are fed directly.

pub trait Hash {}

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
