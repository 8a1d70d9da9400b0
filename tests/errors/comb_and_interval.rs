// expect: comb.*\bii\b|\bii\b.*comb

use hls_runtime::hls;

#[hls(comb, ii = 1)] // here
pub fn top(x: u8) -> u8 {
    !x
}
