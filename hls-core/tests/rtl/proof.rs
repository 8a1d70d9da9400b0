//! The proof is about meaning: it accepts what is right however it is written, and says where
//! anything else is wrong.

use crate::cases::{self, CHASE, DOT, ECHO, PARITY, PREFIX, STENCIL, SWAP};
use crate::trial::Hardware;
use hls_core::check::Refusal;

fn edited(source: &str, old: &str, new: &str) -> Result<(), Refusal> {
    let Hardware {
        scheduled,
        module,
        text,
    } = Hardware::from_text(source, None).unwrap();
    assert!(text.contains(old), "no `{old}` in\n{text}");
    scheduled
        .verilog(text.replace(old, new), &module.witness)
        .map(drop)
}

#[test]
fn other_ways_to_say_the_same_pass() {
    for (old, new) in [
        ("i + 4'd1", "4'd1 + i"),
        ("= sum + ", "= 32'd0 - (~sum + 32'd1) + "),
        ("i < 4'd15", "i != 4'hf"),
        ("i < 4'd15", "!(&i)"),
        ("~ap_rst & loop1_stage0", "ap_rst ? 1'b0 : loop1_stage0"),
        ("assign a_address1 = 4'd0", "assign a_address1 = i"),
        ("more_s1 <= more", "if (loop1_stage0) more_s1 <= more"),
        (";", " /* note */ ;\r\n\t"),
    ] {
        assert_eq!(edited(DOT, old, new), Ok(()), "{new}");
    }
}

#[test]
fn a_refusal_names_the_register_the_line_and_values() {
    let refusal = edited(DOT, "i + 4'd1", "i ^ 4'd1").unwrap_err();
    assert!(refusal.message.contains("register `i`"), "{refusal}");
    assert_eq!(refusal.pos.line, cases::line(DOT, "next:4"));
    assert!(
        refusal
            .values
            .iter()
            .any(|(name, bits)| name == "i" && bits % 2 == 1),
        "{refusal}"
    );
}

/// Few simulations would show any of these.
#[test]
fn rare_faults_are_refused() {
    for (source, old, new, part) in [
        (
            DOT,
            "= sum + ",
            "= sum == 32'hdeadbeef ? sum : sum + ",
            "is wrong",
        ),
        (
            DOT,
            "if (ap_rst) loop1_stage1 <= 1'b0",
            "if (1'b0) loop1_stage1 <= 1'b0",
            "during reset",
        ),
        (DOT, "a_ce0 = ~ap_rst & ", "a_ce0 = ", "during reset"),
        (
            DOT,
            "a_ce1 = 1'b0",
            "a_ce1 = ~ap_rst & loop1_stage1",
            "`a_ce1`",
        ),
        (DOT, "waiting & ~ap_start", "waiting", "`ap_idle`"),
        (DOT, "module dot", "module top", "should be `dot`"),
        (
            PREFIX,
            "input  wire [31:0] a_q1",
            "input  wire [32:0] a_q1",
            "`a_q1`",
        ),
        (
            CHASE,
            "? links_q0 : 4'd0",
            "? links_q1 : 4'd0",
            "`links_address0`",
        ),
        (STENCIL, "grid [0:255]", "grid [0:254]", "256 words"),
        (SWAP, "16'd1", "16'd257", "`ap_panic`"),
        (PARITY, "ap_start & ~call_stage1", "ap_start", "is wrong"),
        (
            ECHO,
            "if (~tx_blocked) tx_last_r",
            "tx_last_r",
            "`tx_last_r`",
        ),
        (
            ECHO,
            "tx_TVALID = ~ap_rst & tx_full",
            "tx_TVALID = ~ap_rst & tx_full & tx_TREADY",
            "`tx_TVALID`",
        ),
        (
            ECHO,
            "tx_TLAST = tx_last_r",
            "tx_TLAST = tx_full ? tx_last_r : rx_TLAST",
            "combinational path",
        ),
    ] {
        let refusal = edited(source, old, new).expect_err(new);
        assert!(refusal.message.contains(part), "{new}: {refusal}");
    }
}

#[test]
fn a_register_may_not_be_overwritten_at_any_point_of_its_life() {
    let source = "function f\nref a m0\nresult 4\nram a 16 x 4\nblock b0\n v1:4 = load m0 0:4\n\
                  v2:4 = load m0 v1\n v3:4 = load m0 v2\n v4:4 = load m0 v3\n v5:4 = load m0 v4\n\
                  v6:4 = xor v1 v5\n return v6";
    let also_in = |cycle: u32| {
        let new = format!("if (call_cycle1 | call_cycle{cycle}) t1_r <=");
        edited(source, "if (call_cycle1) t1_r <=", &new)
    };
    for cycle in 2..5 {
        let refusal = also_in(cycle).unwrap_err();
        assert!(refusal.message.contains("`t1_r`"), "{refusal}");
    }
    assert_eq!(also_in(5), Ok(()));
}

#[test]
fn a_load_keeps_its_mask_only_where_its_zero_can_be_seen() {
    let unmasked = |source| {
        Hardware::from_text(source, None)
            .unwrap()
            .module
            .witness
            .unmasked
            .len()
    };
    assert_eq!(unmasked(SWAP), 2);
    let seen = SWAP.replace("panic 1:16 if bad\n  return 0:8", "return x");
    let Hardware {
        scheduled,
        mut module,
        text,
    } = Hardware::from_text(&seen, None).unwrap();
    assert_eq!(module.witness.unmasked.len(), 1);
    module
        .witness
        .unmasked
        .insert(cases::value(scheduled.function(), &seen, "x:8"));
    let refusal = scheduled.verilog(text, &module.witness).unwrap_err();
    assert!(refusal.message.contains("garbage"), "{refusal}");
}

#[test]
fn a_register_that_nothing_sets_is_refused_even_where_it_cancels() {
    let hardware = Hardware::from_text(DOT, None).unwrap();
    let verdict = |updates: &str| {
        let text = (hardware
            .text
            .replacen(");", "); reg [3:0] p; reg [3:0] q;", 1))
        .replace("i + 4'd1", "i + p + 4'd1 - p")
        .replace(
            "endmodule",
            &format!("always @(posedge ap_clk) begin {updates} end endmodule"),
        );
        hardware
            .scheduled
            .verilog(text, &hardware.module.witness)
            .map(drop)
    };
    for updates in ["", "if (ap_start) p <= p;", "p <= q + i; q <= p;"] {
        let refusal = verdict(updates).expect_err(updates);
        assert!(refusal.message.contains("sets `p`"), "{refusal}");
    }
    assert_eq!(verdict("p <= q; q <= ap_rst ? 4'd0 : p;"), Ok(()));
}

#[test]
fn a_sign_extension_within_a_concatenation_is_read_as_one() {
    let source = "function f\ncomb\nvalue x 16\nvalue y 1\nvalue z 16\nresult 16\nblock b0\n\
                  v1:11 = slice.5 arg0\n v2:15 = sext v1\n v3:16 = concat v2 arg1\n\
                  v4:32 = sext v3\n v5:32 = sext arg2\n v6:32 = mul v4 v5\n\
                  v7:16 = slice.16 v6\n return v7";
    assert_eq!(edited(source, "{4{x[15]}}", "{4{x[15]}}"), Ok(()));
    let refusal = edited(source, "{4{x[15]}}", "{4{x[14]}}").unwrap_err();
    assert!(
        refusal.message.contains("`ap_return` is wrong"),
        "{refusal}"
    );
}
