//! The test that the attribute generates.

use hls_tests::project::Project;
use hls_tests::tools;
use std::process::Command;

const SOURCE: &str = r#"
use hls_runtime::{Rng, hls};

#[hls]
pub fn plain(a: &mut [i16; 9], n: usize) -> Option<i16> {
    debug_assert!(n != 2);
    a[n] += 1;
    a.iter().copied().max()
}

#[hls]
pub fn picky(key: u64) -> u64 {
    assert!(key >> 8 == 0x1234_5678_9abc);
    !key
}

fn keys(rng: &mut Rng) -> (u64,) {
    (0x1234_5678_9abc << 8 | rng.u64(..256),)
}

#[hls(inputs = keys)]
pub fn guided(key: u64) -> u64 {
    picky(key)
}

#[cfg(test)]
fn bytes(rng: &mut Rng) -> (u8,) {
    (rng.u8(..),)
}

#[hls(inputs = bytes)]
pub fn endless(mut x: u8) -> u8 {
    while x != 0 {
        x = x.wrapping_sub(2);
    }
    x
}
"#;

#[test]
fn it_counts_its_inputs_and_fails_without_any() {
    let project = Project::new("generated");
    project.write("src/lib.rs", SOURCE);
    assert!(!project.run("build").contains("warning"));
    let text = project.fail("test --lib -- --show-output");
    for expected in [
        "cosim of `plain`: 16 inputs returned",
        "cosim of `guided`: 16 inputs returned",
        "test endless_hw_cosim ... ok",
        "test picky_hw_cosim ... FAILED",
        "#[hls(inputs = ..)]",
    ] {
        assert!(text.contains(expected), "{expected}:\n{text}");
    }
    assert!(!text.contains("warning"), "{text}");
    let skipped = text
        .lines()
        .find(|line| line.contains("`endless`"))
        .unwrap();
    assert!(!skipped.contains("; 0 were skipped"), "{skipped}");

    let mut cargo = project.cargo("test --lib plain -- --show-output");
    let text = tools::run(cargo.env("HLS_CASES", "40").env("HLS_SEED", "7"));
    assert!(
        text.contains("40 inputs returned") && text.contains("HLS_SEED=7"),
        "{text}"
    );
    let (passed, text) = tools::outcome(cargo.env("HLS_CASES", "many"));
    assert!(!passed && text.contains("HLS_CASES is \"many\""), "{text}");
}

/// The models and the simulator of so large a function are written in several parts.
#[test]
fn it_passes_on_a_function_with_many_loops() {
    let one = |n: u32| {
        format!(
            "for i in 0..x % 4 + {} {{
                x = x.rotate_left({n}) ^ a[(i + y) as usize % 32];
                a[i as usize] ^= x.min(y);
                (y, z) = (z, y ^ i);
            }}\n",
            n % 5
        )
    };
    let loops: String = (0..110).map(one).collect();
    let project = Project::new("large");
    let header =
        "#![deny(warnings)]\n#[hls_runtime::hls] pub fn top(a: &mut [u32; 32], mut x: u32) -> u32";
    let source = format!("{header} {{ let (mut y, mut z) = (1, 2);\n{loops}x ^ y ^ z }}");
    project.write("src/lib.rs", &source);
    assert!(project.run("test --lib").contains("1 passed"));
    let design = hls_core::compile_str(&source, "top").unwrap();
    assert!(design.hardware_source().contains("fn part1("));
}

/// The simulator of so many states is a table.
#[test]
fn it_passes_on_a_function_with_a_thousand_states() {
    let one = |n: u32| match n % 50 {
        0 => format!("wide = wide.rotate_left({n}) ^ x as u128; x ^= ODD[wide as usize % 99];\n"),
        1 => "a[x as usize % 32] = x.wrapping_mul(x);\n".into(),
        _ => format!("x = a[x as usize % 32] ^ {n};\n"),
    };
    let steps: String = (0..1100).map(one).collect();
    let odd = Vec::from_iter((0..99).map(|n| 2 * n * n + 1));
    let source = format!(
        "#![deny(warnings)] const ODD: [u32; 99] = {odd:?};
        #[hls_runtime::hls] pub fn top(a: &mut [u32; 32], mut x: u32, mut wide: u128) -> u128 {{
        {steps} wide ^ x as u128 }}"
    );
    let project = Project::new("long");
    project.write("src/lib.rs", &source);
    assert!(project.run("test --lib").contains("1 passed"));
    let design = hls_core::compile_str(&source, "top").unwrap();
    assert!(design.hardware_source().contains("TABLE.step("));
}

/// Both models of so many loops are tables. Between the loops is every kind of instruction.
#[test]
fn it_passes_on_a_function_with_over_five_hundred_loops() {
    let one = |n: u32| match n % 100 {
        0 => "if let Some(beat) = rx.next() { tx.send((beat ^ x, y as u8), x & 1 == 0); }".into(),
        1 => format!("t[x as usize % 50] = y; x ^= t[{n} % 50] ^ ODD[y as usize % 99];"),
        2 => "a[x as usize % 32] = (y, x > y); assert!(a[y as usize % 32].0 % 13 != 3);".into(),
        _ => String::new(),
    } + "while x & 3 != 0 { (x, y) = (x >> 1, y ^ x); } (x, y) = (y ^ 5, x.rotate_left(7));\n";
    let loops: String = (0..510).map(one).collect();
    let odd = Vec::from_iter((0..99).map(|n| 2 * n * n + 1));
    let source = format!(
        "#![deny(warnings)] use hls_runtime::stream::*; const ODD: [u32; 99] = {odd:?};
        #[hls_runtime::hls] pub fn top(
            a: &mut [(u32, bool); 32], rx: &mut Input<u32>, tx: &mut Output<(u32, u8)>, mut x: u32,
        ) -> u32 {{ let (mut y, mut t) = (1, [7; 50]);\n{loops}x.min(y) }}"
    );
    let project = Project::new("loops");
    project.write("src/lib.rs", &source);
    let text = project.run("test --lib -- --show-output");
    assert!(
        text.contains("16 inputs returned") && !text.contains(" 0 panicked"),
        "{text}"
    );
    let design = hls_core::compile_str(&source, "top").unwrap();
    for model in [design.model_source(), design.cycles_source()] {
        assert!(model.contains("PROGRAM.run("));
    }
}

/// The first call fills the short run, and has small values; so only the long run can tell.
#[test]
fn a_difference_is_shrunk_and_leaves_its_waveform() {
    let source = "
        use hls_runtime::hls;
        fn stir(x: u16, kink: u16) -> u16 {
            (0..21_000).fold(x.min(kink), |y, _| y.rotate_left(3) ^ 5)
        }
        #[hls] pub fn right(x: u16) -> u16 { stir(x, 60_000) }
        #[hls] pub fn wrong(x: u16) -> u16 { stir(x, 1000) }
        #[test] fn mixed_hardware() {
            let mut test = right_hw::__TEST;
            test.design.hardware = wrong_hw::__TEST.design.hardware;
            test.run();
        }
        #[test] fn mixed_function() {
            let mut test = right_hw::__TEST;
            test.function = wrong_hw::__TEST.function;
            test.run();
        }";
    let project = Project::new("differing");
    project.write("src/lib.rs", source);
    let wave = project.output("wave.vcd");
    for (test, culprit) in [("mixed_function", "model"), ("mixed_hardware", "hardware")] {
        let text = project.fail(&format!("test --lib {test}"));
        let shrunk = text.contains("shrunk input (HLS_SEED=0):\n  x = 1001\n");
        assert!(
            shrunk && text.contains(&format!("the {culprit} differs")),
            "{text}"
        );
    }
    let mut cargo = project.cargo("test --lib mixed_function");
    assert!(!tools::outcome(cargo.env("HLS_VCD", &wave)).0);
    assert!(!wave.exists(), "the hardware ran after the test had failed");
    let mut cargo = project.cargo("test --lib mixed_hardware");
    assert!(!tools::outcome(cargo.env("HLS_VCD", &wave)).0);
    let wave = std::fs::read_to_string(&wave).unwrap();
    assert!(wave.contains(&format!("b{:016b} ", 1001)));
}

/// One reads the table in an arm that is not taken, and one in a trip that is not made.
#[test]
#[ignore = "needs iverilog"]
fn it_passes_in_icarus_where_a_needless_read_follows_an_unwritten_word() {
    let source = "
        fn table(k: u8) -> [u8; 41] {
            let mut t = [0; 41];
            (0..41).for_each(|j| t[j] = k.wrapping_mul(j as u8));
            t
        }
        #[hls_runtime::hls]
        pub fn in_an_arm(a: &[u8; 256], k: u8, n: u8) -> u8 {
            let (t, mut sum) = (table(k), 0);
            for j in (0..n as usize).map(|i| i * 7 % 64) {
                if j < 41 { sum ^= a[t[j] as usize] }
            }
            sum
        }
        #[hls_runtime::hls]
        pub fn after_the_end(a: &[u8; 100], k: u8) -> u8 {
            let (t, mut sum) = (table(k), 0);
            for j in 0..41 {
                match a[t[j] as usize % 100] { 201 => break, word => sum ^= word }
            }
            sum
        }";
    let project = Project::new("unwritten");
    project.write("src/lib.rs", source);
    let text = tools::run(project.cargo("test --lib").env("HLS_SIM", "icarus"));
    assert!(text.contains("2 passed"), "{text}");
}

#[test]
#[ignore = "needs iverilog"]
fn its_testbench_runs_alone() {
    let project = Project::new("testbench");
    project.write("src/lib.rs", SOURCE);
    project.run("test --lib plain");
    let run = |program: &str, arguments: &[&str]| {
        tools::run(
            Command::new(program)
                .current_dir(project.output(""))
                .args(arguments),
        )
    };
    for flag in ["-g2005", "-DHLS_NETLIST"] {
        run("iverilog", &[flag, "-o", "plain", "plain_tb.v", "plain.v"]);
        let text = run("vvp", &["plain"]);
        assert!(text.contains("PASS"), "{text}");
    }

    let mut bench = std::fs::read_to_string(project.output("plain_tb.v")).unwrap();
    bench.insert(bench.rfind("128'h").unwrap(), '~');
    std::fs::write(project.output("wrong_tb.v"), bench).unwrap();
    run("iverilog", &["-o", "wrong", "wrong_tb.v", "plain.v"]);
    let (passed, text) = tools::outcome(Command::new("vvp").arg(project.output("wrong")));
    assert!(!passed && text.contains("FAIL in call"), "{text}");
}
