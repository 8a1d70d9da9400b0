//! The testbench's side of a RAM argument, and the garbage in the module's own RAMs.

use super::{Writer, noise};
use crate::fault;
use crate::layout::{Local, Memory, Role};

impl Writer<'_> {
    /// A read that proves needless may take its address from a word that was never written. That
    /// address must be within the array whatever the word holds, which `x` would not put to the test.
    pub(super) fn fill_locals(&mut self) {
        self.line("`ifndef VERILATOR\n`ifndef HLS_NETLIST");
        for (index, Local { name, words, .. }) in self.layout.locals.iter().enumerate() {
            self.line(&format!(
                "  integer tb$word{index};
  initial for (tb$word{index} = 0; tb$word{index} < {words}; tb$word{index} = tb$word{index} + 1)
    tb$dut.{name}[tb$word{index}] = {{$random, $random, $random, $random}};"
            ));
        }
        self.line("`endif\n`endif\n");
    }

    pub(super) fn ram(&mut self, index: usize, memory: &Memory, words: usize, writable: bool) {
        let signals = |n| {
            [Role::Enable, Role::WriteEnable, Role::Address].map(|role| self.port(role(index, n)))
        };
        let both = [signals(0), signals(1)];
        for (n, [ce, we, address]) in both.into_iter().enumerate() {
            let [other_ce, other_we, other_address] = both[1 - n];
            let clash = format!("{other_ce} && {other_we} && {other_address} == {address}");
            let beyond = format!("{ce} && ({{1'b0, {address}}} < {words}) !== 1'b1");
            self.blame_if(&beyond, memory, fault::BEYOND_THE_END);
            let mut reads = ce.to_string();
            if writable {
                reads += &format!(" && !{we} && !({clash})");
            }
            if writable && n == 1 {
                self.blame_if(
                    &format!("{ce} && {we} && {clash}"),
                    memory,
                    fault::WRITES_COLLIDE,
                );
            }
            for q in self.ports(Role::ReadData(index, n as u32)) {
                self.line(&format!(
                    "      {} <= {reads} ? tb$ram{index}[{address}] : {};",
                    q.name,
                    noise(q)
                ));
            }
        }
        for (n, [ce, we, address]) in both.into_iter().enumerate().filter(|_| writable) {
            let data = self.port(Role::WriteData(index, n as u32));
            self.line(&format!(
                "      if ({ce} && {we}) begin\n        tb$ram{index}[{address}] = {data};"
            ));
            self.fail_if("        ", "tb$started == tb$finished", fault::STRAY_WRITE);
            self.line("      end");
        }
    }

    pub(super) fn load_ram(&mut self, index: usize, memory: &Memory, words: usize) {
        let lanes = memory.lanes.iter().enumerate().rev();
        let lanes: Vec<String> = lanes
            .map(|(lane, width)| format!("tb$data[tb$at + {lane}][{}:0]", width - 1))
            .collect();
        self.line(&format!(
            "          for (tb$i = 0; tb$i < {words}; tb$i = tb$i + 1) begin
            tb$ram{index}[tb$i] = {{{}}};
            tb$at = tb$at + {};
          end",
            lanes.join(", "),
            lanes.len()
        ));
    }
}
