// expect: twice

use hls_runtime::hls;

#[hls]
#[hls(comb)] // here
pub fn top(x: u8) -> u8 {
    !x
}
