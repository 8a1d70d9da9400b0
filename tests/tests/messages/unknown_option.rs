use hls_runtime::hls;

#[hls(clock = 200)]
fn twice(x: u8) -> u8 {
    x + x
}

fn main() {
    twice_hw::simulate(1);
}
