use hls_runtime::hls;

#[hls(max_cycles = 10)]
fn sum(a: &[u8; 100]) -> u32 {
    a.iter().map(|&x| u32::from(x)).sum()
}

fn main() {}
