//! The shape of the code: which loops, parameters, memories and checks there are.

use expect_test::expect;
use hls_core::ir::{Function, MemoryKind, Passing};

use crate::lower;

fn top(source: &str) -> Function {
    let source = format!("use hls_runtime::{{hint, hls}};\n{source}");
    lower(&source, "top", None).function
}

/// The number of parameters of each loop.
fn loops(function: &Function) -> Vec<usize> {
    let headers = function.blocks.iter().filter(|b| b.header.is_some());
    headers.map(|block| block.params.len()).collect()
}

fn memories(function: &Function) -> Vec<String> {
    let own = function.memories.iter().filter_map(|m| match m.kind {
        MemoryKind::Local => Some(format!("ram {} {}", m.name, m.words)),
        MemoryKind::Rom(_) => Some(format!("rom {} {}", m.name, m.words)),
        _ => None,
    });
    own.collect()
}

#[test]
fn an_iterator_chain_is_one_counted_loop() {
    let function = top("#[hls] fn top(a: &[u8; 100], b: &[u8; 100]) -> u8 {
        let mut total = 0;
        for (i, (x, y)) in a.iter().zip(b).enumerate() { total ^= x & y & i as u8; }
        total
    }");
    expect![[r#"
        function top
        ref a m0
        ref b m1
        result 8
        ram a 100 x 8
        ram b 100 x 8

        block b0
          goto b1 0:8 0:64

        loop b1 v3:8 v4:64  # line 4
          v6:1 = ltu v4 100:64
          goto b2 if v6
          return v3

        block b2
          v7:7 = slice.0 v4
          v8:8 = load.0 m0 v7
          v9:8 = load.0 m1 v7
          v10:8 = and v8 v9
          v11:8 = slice.0 v4
          v12:8 = and v10 v11
          v13:8 = xor v3 v12  # total
          v15:64 = add v4 1:64
          goto b1 v13 v15
    "#]]
    .assert_eq(&function.to_string());
}

#[test]
fn only_what_changes_is_a_parameter() {
    let function = top("#[hls] fn top(n: u32, k: u32) -> u32 {
        let mut state = (k, 0, [k; 4]);
        let mut unread = 0;
        while state.1 < n { state.1 += state.0 + state.2[1]; unread += 1; }
        state.1
    }");
    assert_eq!(loops(&function), [1]);
}

#[test]
fn moves_of_an_array_copy_nothing() {
    let function = top("struct Boxed([u32; 100]);
    fn make(k: usize) -> Boxed { let mut words = [0; 100]; words[k] = 1; Boxed(words) }
    fn bump(mut b: Boxed, k: usize) -> Boxed { b.0[k] += 2; b }
    #[hls] fn top(j: usize, k: usize) -> u32 { bump(make(j), k).0.into_iter().skip(1).sum() }");
    assert_eq!(memories(&function), ["ram words 100"]);
    assert_eq!(loops(&function), [1, 2]);
}

#[test]
fn a_copy_of_an_argument_is_read_in_place() {
    let function = top("#[hls] fn top(a: &[u8; 100], k: usize) -> u8 { let b = *a; b[k] }");
    assert!(memories(&function).is_empty() && loops(&function).is_empty());
}

#[test]
fn a_table_computed_in_the_function_is_a_rom() {
    let function = top("#[hls] fn top(k: u8) -> u8 {
        let mut wave = [0; 256];
        for i in 0..256 { wave[i] = ((i as f64 / 81.5).sin() * 255.0) as u8; }
        wave[k as usize]
    }");
    assert_eq!(memories(&function), ["rom wave 256"]);
    assert!(loops(&function).is_empty() && function.checks.is_empty());
}

#[test]
fn small_arrays_stay_in_registers() {
    let function = top("#[hls] fn top(a: &[u8; 100]) -> [u8; 8] {
        let mut last = [0; 8];
        for &x in a {
            for i in (1..8).rev() { last[i] = last[i - 1] ^ x; }
            last[0] = x;
        }
        last.map(|x| x + 1)
    }");
    assert!(memories(&function).is_empty());
    assert_eq!(loops(&function), [9]);
}

#[test]
fn a_loop_over_a_few_values_is_unrolled() {
    let function = top("#[hls] fn top(a: &[[u32; 3]; 50], mut x: u32) -> u32 {
        for row in a {
            for (left, right) in [(16, 12), (8, 7)] { x = x.rotate_left(left) + (x >> right); }
            x ^= row.map(|v| v & x).into_iter().min().unwrap();
        }
        x
    }");
    assert_eq!(loops(&function), [2]);
}

#[test]
fn each_field_of_a_local_array_has_a_memory() {
    let function = top("#[hls] fn top(j: usize, k: usize) -> (u8, bool) {
        let mut pairs = [[(0, false); 5]; 7];
        pairs[j][k] = (3, true);
        pairs[k][j]
    }");
    assert_eq!(memories(&function), ["ram pairs_0 35", "ram pairs_1 35"]);
    assert_eq!(loops(&function), [1]);
}

#[test]
fn hints_reach_their_loops_and_memories() {
    let function = top("#[hls] fn top(a: &[u8; 64], k: usize) -> u8 {
        let mut t = [0u8; 64];
        hint::partition(&t, 4);
        for (x, y) in t.iter_mut().zip(a) {
            hint::unroll(2);
            hint::ii(3);
            for s in 0..3 { hint::unroll_fully(); *x += y >> s; }
        }
        t[k]
    }");
    let headers = function.blocks.iter().filter_map(|block| block.header);
    let hints: Vec<_> = headers
        .map(|h| (h.pos.line, h.unroll, h.interval))
        .collect();
    assert_eq!(hints, [(3, None, None), (5, Some(2), Some(3))]);
    assert_eq!(function.memories.last().unwrap().partition, Some(4));
}

#[test]
fn values_are_packed_from_the_lowest_bit() {
    let function = top("pub enum E { A, B(u8, u16), C(u128, bool) }
    #[hls] fn top(e: E, x: &mut (bool, [i8; 2]), r: &[[Option<u8>; 3]; 2]) -> Option<char> { None }");
    let [e, x, r] = &function.interface.arguments[..] else {
        panic!()
    };
    assert_eq!(
        e.passing,
        Passing::Value {
            fields: vec![2, 128, 1]
        }
    );
    assert_eq!(
        x.passing,
        Passing::InOut {
            fields: vec![1, 8, 8]
        }
    );
    let Passing::Ram {
        mem,
        writable: false,
    } = r.passing
    else {
        panic!()
    };
    let memory = &function.memories[mem];
    assert_eq!((memory.words, &memory.lanes[..]), (6, &[1, 8][..]));
    assert_eq!(function.interface.result, [1, 32]);
}

#[test]
fn a_flat_function_has_no_loops_or_rams() {
    let function = top("#[hls(comb)] fn top(keys: [u8; 8], stop: u8) -> [u8; 32] {
        let mut counts = [0; 32];
        for key in keys { if key == stop { break; } counts[key as usize % 32] += 1; }
        counts
    }");
    assert!(memories(&function).is_empty() && loops(&function).is_empty());
}

#[test]
fn a_check_or_a_minimum_bounds_an_unrolled_loop() {
    let function = top(
        "#[hls(comb)] fn top(a: [u8; 8], from: usize, to: usize, n: u64) -> u8 {
        let mut total = a[from..to].iter().fold(0, |all, x| all ^ x);
        for i in 0..n.min(5) { total += i as u8; }
        assert!(n < 7);
        for _ in 0..n { total *= 3; }
        total
    }",
    );
    assert!(loops(&function).is_empty() && function.blocks.len() < 60);
}

#[test]
fn a_deep_nest_is_within_the_limits() {
    let heads: String = (0..24)
        .map(|d| format!("for i{d} in 0..n {{ t[i{d}] += s; "))
        .collect();
    let function = top(&format!(
        "#[hls] fn top(n: usize) -> usize {{
            let (mut s, mut t) = (0, [0; 50]); {heads} s += i0 ^ i23; {} t[n]
        }}",
        "}".repeat(24)
    ));
    assert_eq!(loops(&function).len(), 25);
}
