// expect: visible|private

use hls_runtime::hls;

mod sealed {
    pub struct Secret(u8); // here

    impl Secret {
        pub fn get(&self) -> u8 {
            self.0
        }
    }
}

#[hls] // here
pub fn top(secret: sealed::Secret) -> u8 { // here
    secret.get()
}
