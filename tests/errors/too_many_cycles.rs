// expect: max_cycles|cycles

use hls_runtime::hls;

#[hls(max_cycles = 10)]
pub fn top(a: &[u8; 200]) -> u8 {
    let mut all = 0;
    for x in a { // here
        all ^= x;
    }
    all
}
