// expect: constant_time|cycles

use hls_runtime::hls;

#[hls(constant_time)]
pub fn top(mut x: u64) -> u64 {
    while x % 2 == 1 { // here
        x = x / 2 * 3;
    }
    x
}
