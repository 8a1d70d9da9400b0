// expect: generic

use hls_runtime::hls;

#[hls] // here
pub fn top<const N: usize>(a: [u8; N]) -> u8 { // here
    a[0]
}
