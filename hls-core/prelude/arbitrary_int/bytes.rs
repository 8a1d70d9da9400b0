//! The array of bytes for each width that has one.

pub type Bytes<const BITS: usize> = <() as Whole<BITS>>::Bytes;

pub trait Whole<const BITS: usize> {
    type Bytes;
}

impl Whole<24> for () {
    type Bytes = [u8; 3];
}

impl Whole<40> for () {
    type Bytes = [u8; 5];
}

impl Whole<48> for () {
    type Bytes = [u8; 6];
}

impl Whole<56> for () {
    type Bytes = [u8; 7];
}

impl Whole<72> for () {
    type Bytes = [u8; 9];
}

impl Whole<80> for () {
    type Bytes = [u8; 10];
}

impl Whole<88> for () {
    type Bytes = [u8; 11];
}

impl Whole<96> for () {
    type Bytes = [u8; 12];
}

impl Whole<104> for () {
    type Bytes = [u8; 13];
}

impl Whole<112> for () {
    type Bytes = [u8; 14];
}

impl Whole<120> for () {
    type Bytes = [u8; 15];
}
