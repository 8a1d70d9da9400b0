use hls_runtime::hls;

#[hls]
fn widen(x: u8) -> u32 {
    x
}

fn main() {}
