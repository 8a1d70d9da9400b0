//! Random Verilog of mixed widths and signs, and the reader's agreement with other tools on it.

use fastrand::Rng;
use hls_core::ir::{Function, mask, parse};
use hls_core::model::run_verilog;
use hls_core::model::sim::{Bench, Call, Ending, Simulator};
use std::fmt::Write;

pub const WIDTHS: [u32; 14] = [1, 1, 2, 3, 7, 8, 16, 31, 32, 33, 63, 64, 65, 128];
/// Those that bind more tightly than a shift come first.
const BINARY: &str = "+ - * & | ^ ~^ << <<< >> >>> >>> == != < <= > >= && ||";
const UNARY: &str = "+ - - ~ ~ ! & | ^ ~& ~| ~^";
const REGISTERS: usize = 12;
const STAGES: usize = 8;

/// A module with the function whose ports it has.
pub struct Sample {
    pub verilog: String,
    pub function: Function,
    pub calls: Vec<Call>,
    /// What drives each field of the result.
    pub fields: Vec<String>,
}

pub fn bits(rng: &mut Rng, width: u32) -> u128 {
    let corners = [0, 1, u128::MAX, 1 << (width - 1), rng.u128(..70)];
    *corners.get(rng.usize(..9)).unwrap_or(&rng.u128(..)) & mask(width)
}

struct Generator {
    rng: Rng,
    signals: Vec<(String, u32)>,
    /// How many of the inputs, from the narrowest on, may be a shift's amount.
    amounts: usize,
}

impl Generator {
    fn word(&mut self, words: &'static str) -> &'static str {
        self.rng
            .choice(words.split(' ').collect::<Vec<_>>())
            .unwrap()
    }

    fn width(&mut self) -> u32 {
        self.rng.choice(WIDTHS).unwrap()
    }

    fn leaf(&mut self, widest: u32) -> String {
        let (name, width) = self.rng.choice(&self.signals).unwrap().clone();
        match self.rng.u8(..6) {
            0 => {
                let (width, sign) = (self.width().min(widest), self.word(" s"));
                format!("{width}'{sign}h{:x}", bits(&mut self.rng, width))
            }
            2.. if width <= widest => name,
            _ => {
                let low = self.rng.u32(..width);
                format!(
                    "{name}[{}:{low}]",
                    self.rng.u32(low..width.min(low + widest))
                )
            }
        }
    }

    fn primary(&mut self, depth: u32, widest: u32) -> String {
        let Some(depth) = depth.checked_sub(1) else {
            return self.leaf(widest);
        };
        match self.rng.u8(..12) {
            0 | 1 => format!(
                "{}({})",
                self.word("$signed $signed $unsigned"),
                self.expression(depth, widest)
            ),
            2 if widest >= 2 => format!(
                "{{{}, {}}}",
                self.expression(depth, widest / 2),
                self.expression(depth, widest / 2)
            ),
            3 if widest >= 3 => format!("{{3{{{}}}}}", self.expression(depth, widest / 3)),
            4..=6 => self.leaf(widest),
            _ => format!("({})", self.expression(depth, widest)),
        }
    }

    /// Without brackets at its top, so that precedence matters.
    fn expression(&mut self, depth: u32, widest: u32) -> String {
        let (mut text, mut shifts) = (String::new(), false);
        for index in 0..self.rng.u8(1..4) {
            if index > 0 {
                let operator = self.word(if shifts { &BINARY[6..] } else { BINARY });
                shifts = operator.starts_with("<<") || operator.starts_with(">>");
                let _ = write!(text, " {operator} ");
            }
            if self.rng.u8(..5) == 0 {
                text += self.word(UNARY);
            }
            // Verilator refuses an amount that is a constant of over 32 bits.
            text += &match (shifts, self.rng.u8(..4)) {
                (true, 0) => format!("x{}", self.rng.usize(..self.amounts)),
                (true, _) => self.primary(depth, 7),
                (false, _) => self.primary(depth, widest),
            };
        }
        if self.rng.u8(..6) == 0 {
            let (then, otherwise) = (
                self.primary(depth, widest),
                self.expression(depth / 2, widest),
            );
            let _ = write!(text, " ? {then} : {otherwise}");
        }
        text
    }

    fn declare(&mut self, class: &str, name: String, width: u32) -> String {
        let text = format!("{class} {} [{}:0] {name}", self.word(" signed"), width - 1);
        self.signals.push((name, width));
        text
    }

    fn statement(&mut self, depth: u32) -> String {
        let condition = match self.rng.u8(..3) {
            0 => format!("x0 && {}", self.leaf(1)),
            1 => self.word("x0 x1 !x0 w0 w1").into(),
            _ => self.expression(0, 2),
        };
        let register = self.rng.usize(..REGISTERS);
        match self.rng.u8(..if depth == 0 { 2 } else { 6 }) {
            0 => format!("r{register} <= {};", self.expression(1, 128)),
            1 => format!(
                "r{register} <= {condition} ? {} : r{register};",
                self.leaf(128)
            ),
            2 => format!(
                "begin {} {} end",
                self.statement(depth - 1),
                self.statement(depth - 1)
            ),
            3 => format!("if ({condition}) {}", self.statement(depth - 1)),
            _ => format!(
                "if ({condition}) {} else {}",
                self.statement(depth - 1),
                self.statement(depth - 1)
            ),
        }
    }

    fn flags(&mut self) -> String {
        let (a, b) = (self.rng.usize(..STAGES), self.rng.usize(..STAGES));
        match self.rng.u8(..6) {
            0 => format!("(f{a} | f{b})"),
            1 => format!("(x1 & f{a})"),
            2 => format!("(f{a} & ~f{b})"),
            _ => format!("f{a}"),
        }
    }

    /// State bits, and registers that matter in few states. Gives the text and what shows of it.
    fn stages(&mut self) -> (String, Vec<String>) {
        let (mut text, mut body, mut shown) = (String::new(), String::new(), Vec::new());
        for index in 0..STAGES {
            let _ = writeln!(
                text,
                "reg f{index}; reg [7:0] p{index}; reg [7:0] h{index};"
            );
            let from = if index == 0 {
                "x0 & x2[0]".into()
            } else {
                format!("f{}", index - 1)
            };
            let _ = writeln!(
                body,
                "f{index} <= ap_rst ? 1'b{} : {from} | {} & x3[1] & x3[2];",
                u8::from(index == 1),
                self.flags()
            );
            let [a, b, c] = [(); 3].map(|()| self.rng.usize(..STAGES));
            let earlier = index
                .checked_sub(1)
                .map_or("x5".into(), |index| format!("p{index}"));
            let _ = writeln!(
                body,
                "p{index} <= ap_rst ? 8'd0 : {} ? h{a} : {earlier} + x5;",
                self.flags()
            );
            let _ = writeln!(
                body,
                "if (ap_rst) h{index} <= 8'd0; else if ({}) h{index} <= h{b} ^ p{c};",
                self.flags()
            );
            shown.push(format!(
                "{} ? ({} ? p{a} : p{b}) : 8'd0",
                self.flags(),
                self.flags()
            ));
        }
        shown.truncate(3);
        // A long sum, which is shown in some states, and goes through a register too.
        let mut terms: Vec<String> = (0..STAGES)
            .map(|index| format!("({} ? p{index} + h0 : 8'd0)", self.flags()))
            .collect();
        terms.insert(self.rng.usize(..STAGES), "(x5 & h1 & h2)".into());
        let _ = writeln!(
            text,
            "wire [7:0] sum = {}; reg [7:0] late;",
            terms.join(" | ")
        );
        body += "late <= ap_rst ? 8'd0 : sum;\n";
        shown.push(format!(
            "{} ? sum : {} ? late : 8'd0",
            self.flags(),
            self.flags()
        ));
        (
            format!("{text}always @(posedge ap_clk) begin\n{body}end\n"),
            shown,
        )
    }

    /// Registers that start at 0, wires that share them, and the logic between.
    fn state(&mut self) -> String {
        let (mut text, mut reset) = (String::new(), String::new());
        for index in 0..REGISTERS {
            let width = self.width();
            let _ = writeln!(text, "{};", self.declare("reg", format!("r{index}"), width));
            let _ = write!(reset, "r{index} <= 1'b0; ");
        }
        for index in 0..REGISTERS {
            let (value, width) = (
                self.expression(1, 128),
                if index < 2 { 1 } else { self.width() },
            );
            let _ = writeln!(
                text,
                "{} = {value};",
                self.declare("wire", format!("w{index}"), width)
            );
        }
        let body: Vec<String> = (0..REGISTERS).map(|_| self.statement(3)).collect();
        text + &format!(
            "always @(posedge ap_clk) if (ap_rst) begin {reset}end else if (ap_start) begin\n{}\nend
assign ap_done = ap_start && !ap_rst; assign ap_ready = ap_done; assign ap_idle = !ap_start;\n",
            body.join("\n")
        )
    }
}

/// A module whose result is `count` random expressions, and then its registers.
pub fn sample(seed: u64, count: usize, calls: usize) -> Sample {
    sample_for(Simulator::Builtin, seed, count, calls)
}

fn sample_for(simulator: Simulator, seed: u64, count: usize, calls: usize) -> Sample {
    // Verilator 5.006 does not clear a word that is shifted out by an amount of over 64 bits.
    let is_sound = |&width: &u32| width <= 64 || simulator != Simulator::Verilator;
    let mut generator = Generator {
        rng: Rng::with_seed(seed),
        signals: Vec::new(),
        amounts: WIDTHS.partition_point(is_sound),
    };
    let (mut body, mut low) = (String::new(), 0);
    for (index, width) in WIDTHS.into_iter().enumerate() {
        let wire = generator.declare("wire", format!("x{index}"), width);
        let _ = writeln!(body, "{wire} = x[{}:{low}];", low + width - 1);
        low += width;
    }
    let inputs = low;
    body += &generator.state();
    let mut fields: Vec<String> = (0..count)
        .map(|index| generator.expression(index as u32 % 3, 128))
        .collect();
    fields.extend((0..REGISTERS).map(|index| format!("r{index}")));
    let (stages, shown) = generator.stages();
    body += &stages;
    fields.extend(shown);
    let (mut widths, mut low) = (String::new(), 0);
    for field in &fields {
        let width = generator.width();
        let _ = writeln!(
            body,
            "assign ap_return[{}:{low}] = {field};",
            low + width - 1
        );
        let _ = write!(widths, " {width}");
        low += width;
    }
    let verilog = format!(
        "module m (input wire ap_clk, input wire ap_rst, input wire ap_start, output wire ap_done,
output wire ap_idle, output wire ap_ready, output wire [{}:0] ap_return, output wire [15:0] ap_panic,
input wire [{}:0] x);\nassign ap_panic = 16'd0;\n{body}endmodule\n",
        low - 1,
        inputs - 1
    );
    let (arguments, results) = (
        WIDTHS.map(|width| width.to_string()).join(" "),
        widths.replace(' ', " 0:"),
    );
    let function = parse(&format!(
        "function m\nvalue x {arguments}\nresult{widths}\nblock b0\nreturn{results}"
    ))
    .unwrap();
    let call = |_| Call {
        values: WIDTHS.map(|width| bits(&mut generator.rng, width)).into(),
        memories: Vec::new(),
    };
    Sample {
        verilog,
        function,
        calls: (0..calls).map(call).collect(),
        fields,
    }
}

fn agrees(simulator: Simulator, seed: u64, count: usize) {
    let sample = sample_for(simulator, seed, count, 40);
    let [ours, theirs] = [Simulator::Builtin, simulator].map(|simulator| {
        let bench = Bench {
            simulator,
            ..Bench::default()
        };
        run_verilog(&sample.verilog, &sample.function, &sample.calls, &bench).unwrap()
    });
    assert_eq!(ours.len(), theirs.len());
    for ((ours, theirs), call) in ours.iter().zip(&theirs).zip(&sample.calls) {
        let (Ending::Returned(ours), Ending::Returned(theirs)) = (&ours.ending, &theirs.ending)
        else {
            panic!("{ours:?} {theirs:?}");
        };
        for (index, field) in sample.fields.iter().enumerate().rev() {
            assert_eq!(
                ours[index], theirs[index],
                "seed {seed}: {field} for {:x?}",
                call.values
            );
        }
    }
}

#[test]
#[ignore = "needs iverilog"]
fn the_reader_agrees_with_icarus() {
    (0..10).for_each(|seed| agrees(Simulator::Icarus, seed, 300));
}

#[test]
#[ignore = "needs verilator"]
fn the_reader_agrees_with_verilator() {
    agrees(Simulator::Verilator, 0, 300);
}
