//! The AXI4-Lite wrapper, under an outside client and under our own driver.

use hls_runtime::axi_lite::{Bus, Driver, Region};
use hls_runtime::hls;
use hls_runtime::stream::{Input, Output};
use hls_tests::{cocotb, tools};
use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

/// Its RAMs have words narrower than the bus, wider than it, and of no whole number of bytes.
#[hls(axi_lite)]
fn weigh(
    samples: &[i8; 99],
    scaled: &mut [i64; 99],
    marks: &mut [(u16, bool); 99],
    length: usize,
    gain: i32,
    calls: &mut u8,
) -> i64 {
    let mut total = 0i64;
    for i in 0..length {
        scaled[i] = i64::from(samples[i]) * i64::from(gain);
        marks[i] = (!marks[i].0, samples[i] < 0);
        total += scaled[i];
    }
    *calls = calls.wrapping_add(1);
    total
}

#[hls(axi_lite, ii = 1)]
fn cube(x: u32) -> u32 {
    x.wrapping_mul(x).wrapping_mul(x)
}

#[hls(axi_lite)]
fn offset(rx: &mut Input<u8>, tx: &mut Output<u8>, by: u8) {
    let mut sum = 0u8;
    for byte in rx {
        sum = sum.wrapping_add(byte);
        tx.push(byte.wrapping_add(by));
    }
    tx.push_last(sum);
}

#[test]
fn the_map_is_in_the_constants_and_the_report() {
    let regions = [
        ("length", weigh_hw::REG_LENGTH, 0x10, 64, 1),
        ("gain", weigh_hw::REG_GAIN, 0x1c, 32, 1),
        ("calls_i", weigh_hw::REG_CALLS_I, 0x24, 8, 1),
        ("calls_o", weigh_hw::REG_CALLS_O, 0x2c, 8, 1),
        ("ap_return", weigh_hw::REG_AP_RETURN, 0x34, 64, 1),
        ("ap_panic", weigh_hw::REG_AP_PANIC, 0x40, 16, 1),
        ("samples", weigh_hw::REG_SAMPLES, 0x80, 8, 99),
        ("scaled", weigh_hw::REG_SCALED, 0x400, 64, 99),
        ("marks", weigh_hw::REG_MARKS, 0x800, 17, 99),
    ];
    for (name, region, offset, bits, words) in regions {
        assert_eq!(
            region,
            Region {
                offset,
                bits,
                words
            },
            "{name}"
        );
        assert!(weigh_hw::REPORT.contains(&format!("{offset:#06x}  {name}:")));
    }
    assert!(weigh_hw::REPORT.contains("tested, not proved"));
}

#[test]
#[ignore = "needs iverilog, cocotb and cocotbext-axi"]
fn an_outside_client_drives_it_with_random_stalls() {
    let common = include_str!("client.py");
    cocotb::run(
        weigh_hw::VERILOG,
        "weigh_axi_lite",
        &[common, include_str!("weigh.py")].concat(),
    );
    cocotb::run(
        offset_hw::VERILOG,
        "offset_axi_lite",
        &[common, include_str!("offset.py")].concat(),
    );
}

#[test]
#[ignore = "needs verilator and yosys"]
fn it_passes_lint_and_synthesis() {
    let all = [
        ("weigh", weigh_hw::VERILOG),
        ("cube", cube_hw::VERILOG),
        ("offset", offset_hw::VERILOG),
    ];
    for (name, verilog) in all {
        tools::lint(name, verilog);
        tools::synthesise(name, verilog);
    }
}

/// A wrapper that runs in Icarus, and takes one access a line.
struct Icarus {
    child: Child,
    answers: BufReader<ChildStdout>,
    _folder: tempfile::TempDir,
}

impl Icarus {
    fn new(verilog: &str, top: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let bench = include_str!("master.v").replace("WRAPPER", top);
        fs::write(folder.path().join("all.v"), [verilog, &bench].concat()).unwrap();
        tools::run(
            Command::new("iverilog")
                .current_dir(&folder)
                .args(["-g2005", "all.v"]),
        );
        let mut vvp = Command::new("vvp");
        vvp.current_dir(&folder)
            .arg("a.out")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped());
        let mut child = vvp.spawn().unwrap();
        Self {
            answers: BufReader::new(child.stdout.take().unwrap()),
            child,
            _folder: folder,
        }
    }

    /// Bits that were never written read as zero.
    fn access(&mut self, write: u8, offset: u32, word: u32) -> u32 {
        let mut answer = String::new();
        writeln!(
            self.child.stdin.as_ref().unwrap(),
            "{write} {offset:x} {word:x}"
        )
        .unwrap();
        self.answers.read_line(&mut answer).unwrap();
        u32::from_str_radix(&answer.trim().replace('x', "0"), 2).unwrap()
    }
}

impl Bus for Icarus {
    fn read(&mut self, offset: u32) -> u32 {
        self.access(0, offset, 0)
    }

    fn write(&mut self, offset: u32, word: u32) {
        self.access(1, offset, word);
    }
}

impl Drop for Icarus {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).ok();
    }
}

#[test]
#[ignore = "needs iverilog"]
fn the_driver_makes_calls() {
    let bus = Icarus::new(weigh_hw::VERILOG, "weigh_axi_lite");
    let mut driver = Driver::new(bus, weigh_hw::REG_AP_PANIC);
    let samples: [i8; 99] = std::array::from_fn(|i| (i * 37) as i8);
    let (mut scaled, mut marks, mut calls) = ([0; 99], [(7, false); 99], 41);
    let total = weigh(
        &samples,
        &mut scaled,
        &mut marks,
        99,
        -70_000_000,
        &mut calls,
    );
    driver.write_slice(weigh_hw::REG_SAMPLES, &samples);
    driver.write_slice(weigh_hw::REG_SAMPLES, &samples[..5]);
    driver.write_slice(weigh_hw::REG_MARKS, &[7u32; 99]);
    driver.write(weigh_hw::REG_LENGTH, 99usize);
    driver.write(weigh_hw::REG_GAIN, -70_000_000);
    driver.write(weigh_hw::REG_CALLS_I, 41u8);
    assert_eq!(driver.run(), Ok(()));
    assert_eq!(driver.read::<i64>(weigh_hw::REG_AP_RETURN), total);
    assert_eq!(driver.read::<u8>(weigh_hw::REG_CALLS_O), calls);
    let (mut wide, mut odd) = ([0i64; 99], [0u32; 99]);
    driver.read_slice(weigh_hw::REG_SCALED, &mut wide);
    driver.read_slice(weigh_hw::REG_MARKS, &mut odd);
    assert_eq!(wide, scaled);
    assert_eq!(
        odd,
        marks.map(|(low, high)| u32::from(low) | u32::from(high) << 16)
    );

    driver.write(weigh_hw::REG_LENGTH, 100usize);
    assert!(driver.run().is_err());
    assert!(driver.is_idle());
}

#[test]
#[ignore = "needs iverilog"]
fn a_repeating_pipeline_sees_new_arguments() {
    let bus = Icarus::new(cube_hw::VERILOG, "cube_axi_lite");
    let mut driver = Driver::new(bus, cube_hw::REG_AP_PANIC);
    driver.start_repeating();
    for x in [3, 100_001u32] {
        driver.write(cube_hw::REG_X, x);
        assert!(!driver.is_idle() && !driver.is_idle());
        assert_eq!(driver.read::<u32>(cube_hw::REG_AP_RETURN), cube(x));
    }
    driver.stop_repeating();
    assert!(driver.is_idle());
}
