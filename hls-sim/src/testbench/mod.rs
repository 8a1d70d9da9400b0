//! Writes a Verilog testbench that makes calls and checks the rules of the ports.
//!
//! It takes its calls from the [`words`] in `tb$data`. What comes out goes through the task `tb$put`,
//! which prints it, or compares it with the words that follow the calls. No port has a `$` in its
//! name.

mod rams;
mod streams;
pub mod words;

use crate::layout::{Handshake, Kind, Layout, Memory, Port, Role, pin, width};
use crate::{Call, Outcome, fault};

/// What a testbench is for.
pub enum Purpose<'a> {
    /// To compare the outcomes of calls with these, by itself.
    Check(&'a [Call], &'a [Outcome]),
    /// To print the outcomes of the calls in `calls.hex`, which has at most `capacity` words. With
    /// `own_clock` false, the clock is its one port.
    Report { capacity: usize, own_clock: bool },
}

/// The text of the module `<name>_tb`.
pub fn write(layout: &Layout, purpose: &Purpose) -> String {
    let mut writer = Writer {
        layout,
        text: String::new(),
    };
    writer.heading(purpose);
    writer.instance();
    writer.variables(purpose);
    writer.fill_locals();
    writer.tasks(purpose);
    writer.clock_edge();
    writer.inputs(purpose);
    writer.line("endmodule");
    writer.text
}

struct Writer<'a> {
    layout: &'a Layout,
    text: String,
}

/// Each lane of a word, as a select of `signal`.
fn selects(signal: &str, lanes: &[u8]) -> Vec<(String, u32)> {
    let mut low = 0;
    let select = |&width: &u8| {
        let high = low + u32::from(width) - 1;
        let text = format!("{signal}[{high}:{low}]");
        low = high + 1;
        (text, u32::from(width))
    };
    lanes.iter().map(select).collect()
}

fn noise(port: &Port) -> String {
    format!("{{{}{{tb$noise}}}}", port.width().div_ceil(64))
}

impl<'a> Writer<'a> {
    fn line(&mut self, lines: &str) {
        self.text += lines;
        self.text.push('\n');
    }

    fn fail_if(&mut self, indent: &str, condition: &str, fault: &str) {
        self.line(&format!(
            "{indent}if ({condition})\n{indent}  tb$fail(\"{fault}\");"
        ));
    }

    /// In the clock's block, for a fault of an argument.
    fn blame_if(&mut self, condition: &str, memory: &Memory, fault: &str) {
        self.fail_if("      ", condition, &format!("`{}` {fault}", memory.name));
    }

    fn port(&self, role: Role) -> &'a str {
        self.layout.port(role).map_or("1'b0", |port| &port.name)
    }

    fn ports(&self, role: Role) -> impl Iterator<Item = &'a Port> + use<'a> {
        self.layout
            .ports
            .iter()
            .filter(move |port| port.role == role)
    }

    fn memories(&self) -> impl Iterator<Item = (usize, &'a Memory)> + use<'a> {
        self.layout.memories.iter().enumerate()
    }

    fn heading(&mut self, purpose: &Purpose) {
        let name = &self.layout.name;
        if let Purpose::Check(calls, _) = purpose {
            self.line(&format!(
                "// Makes {} calls to `{name}`, and prints PASS or FAIL. For example:",
                calls.len()
            ));
            self.line(&format!(
                "//   iverilog -o {name}_tb {name}_tb.v {name}.v && vvp {name}_tb"
            ));
        }
        for warning in ["WIDTH", "WIDTHCONCAT"] {
            self.line(&format!("/* verilator lint_off {warning} */"));
        }
        if let Purpose::Report {
            own_clock: false, ..
        } = purpose
        {
            self.line(&format!("module {name}_tb (input wire tb$clock);"));
        } else {
            self.line(&format!(
                "module {name}_tb;\n  reg tb$clock = 1'b0;\n  always #5 tb$clock = !tb$clock;"
            ));
        }
    }

    fn instance(&mut self) {
        let (name, mut connections) = (&self.layout.name, Vec::new());
        for port in &self.layout.ports {
            let (name, high) = (&port.name, port.width() - 1);
            self.line(&match port.role {
                Role::Control(pin::CLOCK) => format!("  wire {name} = tb$clock;"),
                Role::Control(pin::RESET) => format!("  reg {name} = 1'b1;"),
                _ if port.input => format!("  reg [{high}:0] {name} = 0;"),
                _ => format!("  wire [{high}:0] {name};"),
            });
            connections.push(format!("    .{name}({name})"));
        }
        if self.layout.handshake == Handshake::Combinational {
            self.line("  reg tb$reset = 1'b1, tb$start = 1'b0;");
            self.line("  wire tb$done = tb$start, tb$ready = tb$start, tb$idle = !tb$start;");
        }
        self.line(&format!(
            "  {name} tb$dut (\n{}\n  );\n",
            connections.join(",\n")
        ));
    }

    fn variables(&mut self, purpose: &Purpose) {
        self.line("  reg [63:0] tb$cycle = 0, tb$noise = 64'h9e3779b97f4a7c15, tb$limit = 0;");
        self.line("  reg tb$stalls = 1'b0, tb$over = 1'b0;");
        self.line("  integer tb$started = 0, tb$accepted = 0, tb$finished = 0, tb$rest = 0;");
        self.line("  integer tb$at = 1, tb$i;");
        for (index, memory) in self.memories() {
            let high = width(&memory.lanes) - 1;
            self.line(&match memory.kind {
                Kind::Ram { words, .. } => format!("  reg [{high}:0] tb$ram{index} [0:{}];", words - 1),
                _ => format!(
                    "  integer tb$first{index} = 0, tb$length{index} = 0, tb$moved{index} = 0, tb$hungry{index} = 0;\n  \
                     reg tb$waiting{index} = 1'b0;\n  reg [{high}:0] tb$beat{index};"
                ),
            });
        }
        let capacity = match *purpose {
            Purpose::Check(calls, expected) => {
                let first = words::calls(self.layout, calls, expected).len();
                self.line(&format!("  integer tb$expected = {first};"));
                words::with_outcomes(self.layout, calls, expected).len()
            }
            Purpose::Report { capacity, .. } => capacity,
        };
        self.line(&format!("  reg [127:0] tb$data [0:{}];", capacity - 1));
        self.line(&format!("  reg [63:0] tb$began [0:{}];\n", capacity - 1));
    }

    fn tasks(&mut self, purpose: &Purpose) {
        self.line(match purpose {
            Purpose::Check(..) => include_str!("../verilog/check.vh"),
            Purpose::Report { .. } => include_str!("../verilog/report.vh"),
        });
    }

    /// The name of a handshake signal, which a module without a clock does not have itself.
    fn control(&self, pin: usize) -> &'a str {
        let stand_ins = [
            "tb$clock", "tb$reset", "tb$start", "tb$done", "tb$idle", "tb$ready",
        ];
        self.layout
            .port(Role::Control(pin))
            .map_or_else(|| stand_ins[pin], |port| &port.name)
    }

    fn clock_edge(&mut self) {
        self.line("  always @(posedge tb$clock) if (!tb$over) begin\n    tb$cycle = tb$cycle + 1;");
        self.line("    tb$noise = tb$noise * 64'd6364136223846793005 + 64'd1442695040888963407;");
        let [reset, done, ready] = [pin::RESET, pin::DONE, pin::READY].map(|pin| self.control(pin));
        let mut quiet = vec![done, ready];
        let enables = self
            .layout
            .ports
            .iter()
            .filter(|port| matches!(port.role, Role::Enable(..)));
        quiet.extend(enables.map(|port| &*port.name));
        let quiet = quiet.join(", ");
        self.line(&format!("    if ({reset}) begin"));
        self.fail_if(
            "      ",
            &format!("{{{quiet}}} !== 0"),
            fault::ACTIVE_IN_RESET,
        );
        self.line(&format!("      {reset} <= 1'b0;\n    end else begin"));
        self.fail_if(
            "      ",
            &format!("^{{{quiet}}} === 1'bx"),
            "ap_done, ap_ready or a RAM enable is unknown",
        );
        for (index, memory) in self.memories() {
            match memory.kind {
                Kind::Ram { words, writable } => self.ram(index, memory, words, writable),
                Kind::Input => self.take_input(index, memory),
                Kind::Output => self.take_output(index, memory),
            }
        }
        self.handshake();
        self.line("    end");
        self.offer();
        for (index, memory) in self.memories() {
            self.drive_stream(index, memory);
        }
        self.line("  end\n");
    }

    fn handshake(&mut self) {
        let [start, done, idle, ready] =
            [pin::START, pin::DONE, pin::IDLE, pin::READY].map(|pin| self.control(pin));
        let due = match self.layout.handshake {
            Handshake::Every(n) => format!("tb$cycle == tb$began[tb$accepted] + {n}"),
            _ => done.into(),
        };
        self.fail_if(
            "      ",
            &format!("{idle} !== (tb$started == tb$finished)"),
            fault::WRONG_IDLE,
        );
        self.fail_if(
            "      ",
            &format!("{ready} !== ({start} && {due})"),
            fault::WRONG_READY,
        );
        self.line(&format!(
            "      if ({ready}) tb$accepted = tb$accepted + 1;\n      if ({done}) begin"
        ));
        self.fail_if("        ", "tb$accepted == tb$finished", fault::STRAY_DONE);
        self.outcome();
        self.line(
            "        tb$finished = tb$finished + 1;
      end else if (tb$started != tb$finished && tb$cycle - tb$began[tb$finished] >= tb$limit)
        tb$give_up(1'b0);",
        );
    }

    fn outcome(&mut self) {
        let panic = self.control(pin::PANIC);
        let cycles = match self.layout.handshake {
            Handshake::Combinational => "0",
            _ => "tb$cycle - tb$began[tb$finished]",
        };
        self.line(&format!(
            "        tb$put(\"{panic}\", {panic});\n        tb$put(\"cycles\", {cycles});"
        ));
        self.line(&format!("        if ({panic} == 0) begin"));
        for port in self.ports(Role::Result) {
            for (field, _) in selects(&port.name, &port.lanes) {
                self.line(&format!("          tb$put(\"{field}\", {field});"));
            }
        }
        for (index, Memory { name, kind, lanes }) in self.memories() {
            match *kind {
                Kind::Ram {
                    writable: false, ..
                } => {}
                Kind::Ram { words, .. } => {
                    self.line(&format!(
                        "          for (tb$i = 0; tb$i < {words}; tb$i = tb$i + 1) begin"
                    ));
                    for (lane, _) in selects(&format!("tb$ram{index}[tb$i]"), lanes) {
                        self.line(&format!(
                            "            tb$put(\"a word of {name}\", {lane});"
                        ));
                    }
                    self.line("          end");
                }
                Kind::Input | Kind::Output => {
                    let fault = format!("`{name}` {}", fault::OVERREAD);
                    self.fail_if("          ", &format!("tb$hungry{index} != 0"), &fault);
                    self.line(&format!(
                        "          tb$put(\"the lanes moved on {name}\", tb$moved{index});"
                    ));
                }
            }
        }
        self.line("        end");
    }

    /// Starts the next call, or leaves a gap.
    fn offer(&mut self) {
        let start = self.control(pin::START);
        self.line(&format!(
            "    if (tb$accepted == tb$started) begin
      if (tb$started < tb$data[0] && (tb$started == tb$finished || tb$data[tb$at][0])
          && !(tb$stalls && tb$noise[63:56] < 85)) begin
        {start} <= 1'b1;
        tb$began[tb$started] = tb$cycle;
        tb$started = tb$started + 1;
        tb$i = tb$data[tb$at];"
        ));
        let mut offset = 1;
        for port in self.ports(Role::Argument) {
            for (field, _) in selects(&port.name, &port.lanes) {
                self.line(&format!("        {field} <= tb$data[tb$at + {offset}];"));
                offset += 1;
            }
        }
        self.line(&format!(
            "        tb$at = tb$at + {offset};\n        if (tb$i == 0) begin"
        ));
        for (index, memory) in self.memories() {
            match memory.kind {
                Kind::Ram { words, .. } => self.load_ram(index, memory, words),
                Kind::Input | Kind::Output => self.load_stream(index, memory),
            }
        }
        self.line(&format!(
            "        end\n      end else begin\n        {start} <= 1'b0;"
        ));
        for port in self.ports(Role::Argument) {
            self.line(&format!("        {} <= {};", port.name, noise(port)));
        }
        self.line(
            "        if (tb$finished == tb$data[0]) tb$rest = tb$rest + 1;
        if (tb$rest > 2) tb$end;
      end
    end",
        );
    }

    fn inputs(&mut self, purpose: &Purpose) {
        let Purpose::Check(calls, expected) = purpose else {
            return;
        };
        let longest = expected.iter().map(|outcome| outcome.cycles).max();
        self.line(&format!(
            "  initial begin\n    tb$limit = 64'd{};",
            2 * longest.unwrap_or(0) + 100
        ));
        for (index, word) in words::with_outcomes(self.layout, calls, expected)
            .into_iter()
            .enumerate()
        {
            self.line(&format!("    tb$data[{index}] = 128'h{word:x};"));
        }
        self.line("  end");
    }
}
