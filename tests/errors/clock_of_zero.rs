// expect: clock_mhz

use hls_runtime::hls;

#[hls(clock_mhz = 0)] // here
pub fn top(x: u8) -> u8 {
    !x
}
