//! What the reader accepts and what it refuses.

use hls_core::ir::Op;
use hls_core::ir::netlist::Driver;
use hls_core::verilog::read;

const MODULE: &str = "`default_nettype none
module m (input wire ap_clk, input wire [7:0] a, input wire c, output wire [7:0] y);
  reg [7:0] r;
  reg [7:0] q;
  reg [7:0] k;
  (* no_rw_check *) reg [7:0] ram [0:3];
  reg [7:0] rom [0:1];
  initial begin rom[0] = 8'd1; rom[1] = 8'hff; end
  wire [7:0] w;
  assign y[7:4] = w[3:0];
  assign y[3:0] = q[3:0] ^ k[7:4];
  assign w = r + a; // the sum
  always @(posedge ap_clk) if (c) r <= w;
  always @(posedge ap_clk) if (c) ram[a[1:0]] <= r; else q <= ram[a[3:2]];
  always @(posedge ap_clk) k <= rom[c];
endmodule
";

#[test]
fn storage_is_counted_as_declared() {
    assert_eq!(read(MODULE).unwrap().storage_bits(), 3 * 8 + 4 * 8 + 2 * 8);
}

#[test]
fn spacing_and_comments_change_nothing() {
    let plain = read(MODULE).unwrap();
    for (old, new) in [
        ("\n", "\r\n"),
        (" ", " /* a `comment` // é */\t"),
        ("r + a", "(r)+(a)"),
        ("8'hff", "8 'b 1111_1111"),
        (
            "// the sum",
            "// src/synthesis.rs:3: translate_off is no order here",
        ),
        ("// the sum", "/* verilator lint_off UNUSED */"),
    ] {
        let text = MODULE.replace("// the sum", if old == " " { "" } else { "// the sum" });
        assert_eq!(read(&text.replace(old, new)).as_ref(), Ok(&plain), "{new}");
    }
}

#[test]
fn written_out_extensions_are_read_as_such() {
    for (text, op) in [
        ("{{4{a[5]}}, a[5:2]}", Op::Sext),
        ("{4'd0, r[5:2]}", Op::Zext),
    ] {
        let netlist = read(&MODULE.replace("r + a", text)).unwrap();
        let driver = &netlist.nodes[netlist.wires[0].parts[0]].driver;
        assert!(
            matches!(driver, Driver::Op(found, _) if *found == op),
            "{text}"
        );
    }
}

#[test]
fn long_chains_need_no_stack() {
    let sum = vec!["a"; 20_000].join(" + ");
    let choices = "c ? a : ".repeat(20_000) + "r";
    let arms = "if (c) r <= a; else ".repeat(20_000) + "r <= w;";
    for (old, new) in [("r + a", sum), ("r + a", choices), ("if (c) r <= w;", arms)] {
        assert!(read(&MODULE.replace(old, &new)).unwrap().nodes.len() > 20_000);
    }
}

#[test]
fn all_else_is_refused_at_its_line() {
    let deep = format!("{}a{}", "(".repeat(1000), ")".repeat(1000));
    for (old, new, line, reason) in [
        ("y[3:0] =", "y[4:0] =", 2, "two drivers"),
        ("y[3:0] =", "y[2:0] =", 2, "bit 3 of `y` has no driver"),
        (
            "k <= rom[c];",
            "begin k <= rom[c]; r <= a; end",
            15,
            "two drivers",
        ),
        (
            "k <= rom[c];",
            "if (c) k <= rom[c]; else k <= a;",
            15,
            "two drivers",
        ),
        ("k <= rom[c];", "q <= rom[c];", 15, "one read"),
        ("assign w", "assign a", 12, "not a wire"),
        ("r <= w", "w <= r", 13, "not a `reg`"),
        ("r + a", "w + a", 12, "loop"),
        ("r + a", "{y[7], a[6:0]}", 12, "loop"),
        (
            "@(posedge ap_clk) if (c) r <= w",
            "@* if (c) r = w",
            13,
            "expected `(`",
        ),
        ("(posedge ap_clk) k", "(negedge ap_clk) k", 15, "`posedge`"),
        ("(posedge ap_clk) k", "(posedge c) k", 15, "only clock"),
        (
            "(posedge ap_clk) k",
            "(posedge ap_clk or posedge c) k",
            15,
            "`)`",
        ),
        ("r <= w", "r = w", 13, "`<=`"),
        ("r <= w", "r <= #1 w", 13, "`#`"),
        ("r <= w", "r[0] <= c", 13, "`<=`"),
        ("reg [7:0] r;", "reg [7:0] r = 8'd0;", 3, "`;`"),
        ("reg [7:0] r;", "reg [8:1] r;", 3, "`0`"),
        ("reg [7:0] r;", "reg [128:0] r;", 3, "128 bits"),
        ("reg [7:0] r;", "reg [7:0] r; reg r;", 3, "twice"),
        ("reg [7:0] r;", "reg [7:0] r; reg logic;", 3, "a name"),
        ("reg [7:0] r;", "(* keep *) reg [7:0] r;", 3, "`keep`"),
        ("rom[1] = 8'hff;", "", 7, "each word"),
        ("rom[1] =", "rom[0] =", 7, "each word"),
        ("rom[1] =", "rom[2] =", 8, "in range"),
        ("rom[1] =", "r =", 8, "only a ROM"),
        ("ram[a[1:0]] <=", "rom[c] <=", 7, "and a write"),
        ("ram[a[1:0]]", "ram[a[2:0]]", 14, "over 2 bits"),
        ("ram[a[1:0]]", "ram[c + c]", 14, "an address"),
        ("r + a", "ram[a[1:0]]", 12, "operand"),
        ("r + a", "ap_clk", 12, "operand"),
        ("r + a", "8'hx0", 12, "known bits"),
        ("r + a", "8'bz", 12, "known bits"),
        ("r + a", "r == 8'h1? a : r", 12, "known bits"),
        ("r + a", "4'd16", 12, "fit"),
        ("r + a", "r + 1", 12, "sized literal"),
        ("r + a", "r << 1 + a", 12, "needs a size"),
        ("r + a", "a[8]", 12, "no bits"),
        ("r + a", "c[0]", 12, "no bits"),
        ("r + a", "a[r]", 12, "a constant"),
        ("r + a", "r / a", 12, "`/`"),
        ("r + a", "r ** a", 12, "`**`"),
        ("r + a", "r === a", 12, "`===`"),
        ("r + a", "r ++ a", 12, "`++`"),
        ("r + a", "{0{a}}", 12, "concatenation"),
        ("r + a", "{1000000{a}}", 12, "concatenation"),
        ("r + a", "{17{a}} + a", 12, "128 bits"),
        ("r + a", "$random", 12, "`$random`"),
        ("r + a", "other", 12, "declared"),
        ("r + a", "m.r", 12, "declared"),
        ("r + a", "\\r ", 12, "`\\`"),
        ("r + a", &deep, 12, "nested"),
        ("// the sum", "// synthesis translate_off", 12, "order"),
        ("// the sum", "/*Synopsys full_case*/", 12, "order"),
        ("// the sum", "/* synthesistranslate_off */", 12, "order"),
        (
            "// the sum",
            "/* verilator lint_off X public */",
            12,
            "order",
        ),
        ("// the sum", "// the\rassign w = a;", 12, "control"),
        ("// the sum", "/* the sum", 12, "never ends"),
        ("// the sum", "`ifdef SIMULATION", 12, "`ifdef"),
        ("// the sum", "other o (a);", 12, "`other`"),
        (
            "`default_nettype none",
            "`timescale 1ns/1ps",
            1,
            "`timescale",
        ),
        (
            "endmodule",
            "endmodule module n; endmodule",
            16,
            "end of the text",
        ),
    ] {
        assert!(MODULE.contains(old), "{old}");
        let error = read(&MODULE.replace(old, new)).expect_err(new);
        assert!(
            error.line == line && error.message.contains(reason),
            "{new}: {error}"
        );
    }
}

#[test]
fn damaged_text_never_panics() {
    let mut rng = fastrand::Rng::with_seed(0);
    let mut refused = 0;
    for _ in 0..2000 {
        let mut text = MODULE.to_string();
        let (at, from) = (rng.usize(..MODULE.len()), rng.usize(..MODULE.len() - 3));
        match rng.u8(..4) {
            0 => text.truncate(at),
            1 => text.insert(at, 'é'),
            _ => text.replace_range(at..=at, &MODULE[from..from + rng.usize(..4)]),
        }
        refused += usize::from(read(&text).is_err());
    }
    assert!((1000..2000).contains(&refused), "{refused}");
}
