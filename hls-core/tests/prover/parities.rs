//! Chains of XORs become shallow networks, and are proved to keep their value.

use hls_core::ir::{Ending, interpret};

fn crc(mut crc: u32, steps: u32) -> u32 {
    for _ in 0..steps {
        crc = (crc >> 1) ^ ((crc & 1) * 0xedb8_8320);
    }
    crc
}

/// Compiles `body` as a pipeline, which must be one cycle long and agree with `expected`.
fn is_shallow(body: &str, expected: impl Fn(u32) -> u32) {
    let source = format!("#[hls(ii = 1)] fn f(mut x: u32) -> u32 {{ {body} }}");
    let design = hls_core::compile_str(&source, "f").unwrap();
    assert_eq!(design.log().dropped, [], "{body}");
    assert_eq!(design.max_cycles(), Some(1), "{body}");
    for x in (0..20u32).map(|at| at.wrapping_mul(0x9e37_79b9)) {
        let ending = interpret(
            design.scheduled().function(),
            &[x.into()],
            &mut [],
            9,
            |_, _| {},
        );
        assert_eq!(ending, Ending::Return(vec![expected(x).into()]), "{body}");
    }
}

#[test]
fn every_way_to_write_a_crc() {
    for step in [
        "if x & 1 != 0 { (x >> 1) ^ 0xedb88320 } else { x >> 1 }",
        "(x >> 1) ^ (0xedb88320 & (x & 1).wrapping_neg())",
        "(x >> 1) ^ ((x & 1) * 0xedb88320)",
    ] {
        is_shallow(&format!("for _ in 0..32 {{ x = {step}; }} x"), |x| {
            crc(x, 32)
        });
    }
    let table: Vec<_> = (0..256).map(|byte| crc(byte, 8)).collect();
    let by_table = format!(
        "const T: [u32; 256] = {table:?}; for _ in 0..2 {{ x = T[x as u8 as usize] ^ (x >> 8); }} x"
    );
    is_shallow(&by_table, |x| crc(x, 16));
}

#[test]
fn a_hash_of_whole_words_is_left_alone() {
    let body =
        "let mut h = 7u64; for k in 0..12 { h = h.rotate_left(7) ^ (x >> k) as i8 as u64; } h";
    let source = format!("#[hls(ii = 1)] fn f(x: u32) -> u64 {{ {body} }}");
    let design = hls_core::compile_str(&source, "f").unwrap();
    assert_eq!(design.log().dropped, []);
    assert!(!design.scheduled().chain().steps().contains(&"flatten XORs"));
}

#[test]
fn feedback_and_parity() {
    let feedback = |x: u32| x << 1 | (x >> 31 ^ x >> 21 ^ x >> 1 ^ x) & 1;
    is_shallow(
        "for _ in 0..40 { x = x << 1 | (x >> 31 ^ x >> 21 ^ x >> 1 ^ x) & 1; } x",
        |x| (0..40).fold(x, |x, _| feedback(x)),
    );
    is_shallow(
        "let mut odd = 0; for at in 0..32 { odd ^= x >> at & 1; } odd",
        |x| x.count_ones() & 1,
    );
}
