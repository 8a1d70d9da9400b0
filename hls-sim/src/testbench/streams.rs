//! The testbench's side of a stream.

use super::{Writer, noise, selects};
use crate::fault;
use crate::layout::{Kind, Memory, PATIENCE, Role};

impl Writer<'_> {
    /// The lanes of a stream's beat.
    fn beat(&self, index: usize) -> Vec<(String, u32)> {
        let lanes = &self.layout.memories[index].lanes;
        let mut beat = selects(self.port(Role::Data(index)), &lanes[..lanes.len() - 1]);
        beat.push((self.port(Role::Last(index)).into(), 1));
        beat
    }

    pub(super) fn take_input(&mut self, index: usize, memory: &Memory) {
        let (valid, ready) = (self.port(Role::Valid(index)), self.port(Role::Ready(index)));
        let stray = format!("{ready} !== 1'b0 && tb$started == tb$finished");
        self.blame_if(&stray, memory, fault::STRAY_BEAT);
        self.line(&format!(
            "      tb$waiting{index} = {valid} && !{ready};
      if ({valid} && {ready}) tb$moved{index} = tb$moved{index} + {};
      else if ({ready} && tb$moved{index} == tb$length{index}) tb$hungry{index} = tb$hungry{index} + 1;
      if (tb$hungry{index} > {}) tb$give_up(1'b1);",
            memory.lanes.len(),
            PATIENCE
        ));
    }

    pub(super) fn take_output(&mut self, index: usize, memory: &Memory) {
        let (valid, ready) = (self.port(Role::Valid(index)), self.port(Role::Ready(index)));
        let lanes: Vec<String> = self.beat(index).into_iter().map(|lane| lane.0).collect();
        let whole = format!("{{{}}}", lanes.join(", "));
        let stray = format!("{valid} !== 1'b0 && tb$started == tb$finished");
        self.blame_if(&stray, memory, fault::STRAY_BEAT);
        let changed = format!("tb$waiting{index} && (!{valid} || {whole} !== tb$beat{index})");
        self.blame_if(&changed, memory, fault::BEAT_CHANGED);
        self.line(&format!(
            "      tb$waiting{index} = {valid} && !{ready};\n      tb$beat{index} = {whole};"
        ));
        self.line(&format!("      if ({valid} && {ready}) begin"));
        for lane in lanes {
            self.line(&format!("        tb$sent({index}, tb$first{index}, tb$length{index}, tb$moved{index}, {lane});"));
            self.line(&format!("        tb$moved{index} = tb$moved{index} + 1;"));
        }
        self.line("      end");
    }

    pub(super) fn drive_stream(&mut self, index: usize, memory: &Memory) {
        let willing = format!("!(tb$stalls && tb$noise[{}])", 55 - index % 24);
        let (valid, ready) = (self.port(Role::Valid(index)), self.port(Role::Ready(index)));
        match memory.kind {
            Kind::Ram { .. } => return,
            Kind::Output => return self.line(&format!("    {ready} <= {willing};")),
            Kind::Input => {}
        }
        self.line(&format!(
            "    if (!tb$waiting{index} || tb$started == tb$finished) begin\n      {valid} <= 1'b0;"
        ));
        for port in self
            .ports(Role::Data(index))
            .chain(self.ports(Role::Last(index)))
        {
            self.line(&format!("      {} <= {};", port.name, noise(port)));
        }
        self.line(&format!(
            "      if (tb$started != tb$finished && tb$moved{index} < tb$length{index} && {willing}) begin\n        {valid} <= 1'b1;"
        ));
        for (offset, (lane, _)) in self.beat(index).into_iter().enumerate() {
            self.line(&format!(
                "        {lane} <= tb$data[tb$first{index} + tb$moved{index} + {offset}];"
            ));
        }
        self.line("      end\n    end");
    }

    pub(super) fn load_stream(&mut self, index: usize, memory: &Memory) {
        if memory.kind == Kind::Input {
            self.line(&format!("          tb$waiting{index} = 1'b0;"));
        }
        self.line(&format!(
            "          tb$length{index} = tb$data[tb$at];
          tb$first{index} = tb$at + 1;
          tb$at = tb$first{index} + (tb$length{index} < 0 ? 0 : tb$length{index});
          tb$moved{index} = 0;
          tb$hungry{index} = 0;"
        ));
    }
}
