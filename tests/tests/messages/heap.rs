use hls_runtime::hls;

#[hls]
fn count(x: u8) -> usize {
    vec![x; 3].len()
}

fn main() {}
