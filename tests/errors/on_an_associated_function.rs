// expect: free function

use hls_runtime::hls;

pub struct Maths;

impl Maths {
    #[hls] // here
    pub fn twice(x: u8) -> u8 { // here
        x + x
    }
}
