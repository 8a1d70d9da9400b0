// expect: fixed

use hls_runtime::hls;

#[hls]
pub fn top(x: u8) -> u8 {
    (x as f32 * 0.7) as u8 // here
}
