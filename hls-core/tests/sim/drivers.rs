//! Every simulator makes the same calls, and reports the same broken rules.

use hls_core::ir::parse;
use hls_core::model::run_verilog;
use hls_core::model::sim::{Bench, Call, Ending, Outcome, Simulator};

/// Adds `a[i]` to each beat of a packet, then stores `i` there and returns the old word.
const FUNCTION: &str = "
function m
value i 2
mut a m0
stream rx m1
stream tx m2
result 6
ram a 3 x 6
input rx 1 x 6 1
output tx 1 x 6 1
block b0
  return 0:6
";

const MODULE: &str = "
module m (input wire ap_clk, input wire ap_rst, input wire ap_start, output wire ap_done,
  output wire ap_idle, output wire ap_ready, output wire [5:0] ap_return,
  output wire [15:0] ap_panic, input wire [1:0] i,
  output wire [1:0] a_address0, output wire a_ce0, output wire a_we0, output wire [5:0] a_d0,
  input wire [5:0] a_q0,
  output wire [1:0] a_address1, output wire a_ce1, output wire a_we1, output wire [5:0] a_d1,
  input wire [5:0] a_q1,
  input wire [7:0] rx_TDATA, input wire rx_TVALID, output wire rx_TREADY, input wire rx_TLAST,
  output wire [7:0] tx_TDATA, output wire tx_TVALID, input wire tx_TREADY, output wire tx_TLAST);
  reg [2:0] state;
  reg [5:0] word;
  reg [6:0] beat;
  wire first = state == 3'd0 && ap_start && !ap_rst;
  wire bad = i == 2'd3;
  wire last = state == 3'd4 && !ap_rst;
  assign ap_done = last || (first && bad);
  assign ap_ready = ap_done;
  assign ap_idle = state == 3'd0 && !ap_start;
  assign ap_return = word;
  assign ap_panic = {15'd0, bad};
  assign a_address0 = i;
  assign a_ce0 = first && !bad;
  assign a_we0 = 1'b0;
  assign a_d0 = 6'd0;
  assign a_address1 = i;
  assign a_ce1 = last;
  assign a_we1 = 1'b1;
  assign a_d1 = {4'd0, i};
  assign rx_TREADY = state == 3'd2;
  assign tx_TVALID = state == 3'd3;
  assign tx_TDATA = {2'd0, beat[5:0]};
  assign tx_TLAST = beat[6];
  always @(posedge ap_clk) begin
    if (state == 3'd1) word <= a_q0;
    if (state == 3'd2) beat <= {rx_TLAST, rx_TDATA[5:0] + word};
    if (ap_rst || last) state <= 3'd0;
    else if (first && !bad) state <= 3'd1;
    else if (state == 3'd1) state <= 3'd2;
    else if (state == 3'd2 && rx_TVALID) state <= 3'd3;
    else if (state == 3'd3 && tx_TREADY) state <= beat[6] ? 3'd4 : 3'd2;
  end
endmodule
";

fn call(i: u128, beats: &[u128]) -> Call {
    Call {
        values: vec![i],
        memories: vec![vec![10, 20, 30], beats.into(), Vec::new()],
    }
}

fn run(text: &str, calls: &[Call], bench: &Bench) -> Result<Vec<Outcome>, String> {
    run_verilog(text, &parse(FUNCTION).unwrap(), calls, bench)
}

fn makes_calls(simulator: Simulator) {
    let calls = [
        call(1, &[1, 0, 2, 1, 9, 1]),
        call(3, &[]),
        call(2, &[5, 1]),
        call(0, &[5, 0]),
        call(0, &[]),
    ];
    for stalls in [false, true] {
        let bench = Bench {
            simulator,
            stalls,
            seed: 3,
            ..Bench::default()
        };
        let outcomes = run(MODULE, &calls, &bench).unwrap();
        let endings: Vec<Ending> = outcomes
            .iter()
            .map(|outcome| outcome.ending.clone())
            .collect();
        let returned = |word| Ending::Returned(vec![word]);
        assert_eq!(
            endings,
            [
                returned(20),
                Ending::Panicked(1),
                returned(30),
                Ending::Starved
            ]
        );
        assert_eq!(
            outcomes[0].memories,
            [vec![10, 1, 30], vec![9, 1], vec![21, 0, 22, 1]]
        );
        assert_eq!(outcomes[2].memories, [vec![10, 20, 2], vec![], vec![35, 1]]);
        let cycles = [0, 1, 2].map(|index| outcomes[index].cycles);
        assert_eq!(cycles == [7, 1, 5], !stalls, "{cycles:?}");
    }
    for (cycle_limit, ending) in [(6, Ending::Limit), (7, Ending::Returned(vec![20]))] {
        let outcomes = run(
            MODULE,
            &calls[..1],
            &Bench {
                simulator,
                cycle_limit,
                ..Bench::default()
            },
        )
        .unwrap();
        assert_eq!(
            (&outcomes[0].ending, outcomes[0].cycles),
            (&ending, cycle_limit)
        );
    }
}

fn reports_broken_rules(simulator: Simulator) {
    let calls: Vec<Call> = (0..24).map(|i| call(i % 4, &[1, 0, 2, 1])).collect();
    let bench = Bench {
        simulator,
        stalls: true,
        ..Bench::default()
    };
    for (old, new, fault) in [
        ("a_ce1 = last", "a_ce1 = last || ap_rst", "during reset"),
        ("3'd0 && !ap_start", "3'd0", "ap_idle is wrong"),
        (
            "ap_ready = ap_done",
            "ap_ready = first",
            "ap_ready is wrong",
        ),
        (
            "(first && bad);\n  assign ap_ready = ap_done",
            "(first && bad) || (ap_idle && !ap_rst);\n  assign ap_ready = ap_done && ap_start",
            "no call has had",
        ),
        (
            "a_ce0 = first && !bad",
            "a_ce0 = first",
            "`a` is addressed beyond",
        ),
        (
            "first && !bad;\n  assign a_we0 = 1'b0",
            "last;\n  assign a_we0 = 1'b1",
            "both ports",
        ),
        (
            "a_ce1 = last",
            "a_ce1 = last || (ap_idle && !bad && !ap_rst)",
            "no call is running",
        ),
        (
            "rx_TREADY = state == 3'd2",
            "rx_TREADY = state == 3'd2 || ap_idle",
            "`rx` is active",
        ),
        (
            "rx_TREADY = state == 3'd2",
            "rx_TREADY = state == 3'd2 || last",
            "does not use",
        ),
        ("if (state == 3'd2) beat", "beat", "`tx` has a beat changed"),
    ] {
        assert!(MODULE.contains(old), "{old}");
        let error = run(&MODULE.replace(old, new), &calls, &bench).expect_err(new);
        assert!(error.contains(fault), "{new}: {error}");
    }
}

fn supplies_garbage(simulator: Simulator) {
    let calls: Vec<Call> = (0..3).map(|i| call(i, &[1, 0, 2, 1])).collect();
    let returned = |text: &str, seed| {
        let bench = Bench {
            simulator,
            seed,
            cycle_limit: 100,
            ..Bench::default()
        };
        run(text, &calls, &bench)
    };
    let right = returned(MODULE, 0);
    assert!(right.is_ok());
    for (old, new) in [
        ("if (state == 3'd1) word", "if (state != 3'd0) word"),
        ("a_ce1 = last", "a_ce1 = last || a_ce0"),
        (
            "rx_TDATA[5:0] + word}",
            "rx_TDATA[5:0] + word + rx_TDATA[7]}",
        ),
        ("ap_rst || last", "last"),
    ] {
        assert!(
            (0..8).any(|seed| returned(&MODULE.replace(old, new), seed) != right),
            "{new}"
        );
    }
}

fn writes_a_waveform(simulator: Simulator) {
    let path = format!("{}/{simulator:?}.vcd", env!("CARGO_TARGET_TMPDIR"));
    let _ = std::fs::remove_file(&path);
    let mut bench = Bench {
        simulator,
        vcd: Some(path.clone().into()),
        ..Bench::default()
    };
    let calls = [call(1, &[1, 1])];
    assert_eq!(run(MODULE, &calls, &bench).unwrap()[0].cycles, 5);
    let text = std::fs::read_to_string(&path).unwrap();
    for part in [" ap_clk ", " a_address0 ", " state ", "10100 "] {
        assert!(text.contains(part), "{part}");
    }
    bench.vcd = Some(format!("{path}/below").into());
    assert!(run(MODULE, &calls, &bench).unwrap_err().contains("HLS_VCD"));
}

#[test]
fn the_builtin_simulator_keeps_the_contract() {
    makes_calls(Simulator::Builtin);
    reports_broken_rules(Simulator::Builtin);
    supplies_garbage(Simulator::Builtin);
    writes_a_waveform(Simulator::Builtin);
}

#[test]
#[ignore = "needs iverilog"]
fn icarus_keeps_the_contract() {
    makes_calls(Simulator::Icarus);
    reports_broken_rules(Simulator::Icarus);
    supplies_garbage(Simulator::Icarus);
    writes_a_waveform(Simulator::Icarus);
}

#[test]
#[ignore = "needs verilator"]
fn verilator_keeps_the_contract() {
    makes_calls(Simulator::Verilator);
    writes_a_waveform(Simulator::Verilator);
}

#[test]
fn a_missing_simulator_is_named_with_its_package() {
    let mut this = std::process::Command::new(std::env::current_exe().unwrap());
    let output = this
        .args(["--ignored", "icarus_keeps"])
        .env("PATH", "")
        .output()
        .unwrap();
    let printed = String::from_utf8_lossy(&output.stdout);
    assert!(printed.contains("apt install iverilog"), "{printed}");
}
