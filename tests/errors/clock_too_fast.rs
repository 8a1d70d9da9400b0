// expect: mhz

use hls_runtime::hls;

#[hls(clock_mhz = 900)] // here
pub fn top(x: u32, y: u32) -> u32 {
    x.wrapping_mul(y) // here
}
