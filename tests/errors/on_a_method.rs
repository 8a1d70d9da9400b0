// expect: free function

use hls_runtime::hls;

pub struct Counter(u8);

impl Counter {
    #[hls]
    pub fn next(&self) -> u8 { // here
        self.0 + 1
    }
}
