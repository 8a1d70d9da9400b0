// expect: belongs on a function

use hls_runtime::hls;

#[hls] // here
pub struct Top;
