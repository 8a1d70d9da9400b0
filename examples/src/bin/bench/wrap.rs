//! Puts a design between registers and block RAMs, so that place-and-route times every path.

use hls_core::ir::netlist::Netlist;
use std::fmt::Write;

/// The name of the wrapper's module.
pub const TOP: &str = "timed";

/// The text of the wrapper around the module that `netlist` was read from.
pub fn wrapper(netlist: &Netlist) -> String {
    let width = |name: &str| Some(netlist.ports[netlist.port(name)?].signal.width);
    let names = netlist.ports.iter().map(|port| port.signal.name.as_str());
    let rams: Vec<&str> = names
        .filter_map(|name| name.strip_suffix("_address0"))
        .collect();
    let mut text = Text::default();
    for port in netlist
        .ports
        .iter()
        .filter(|port| port.signal.name != "ap_clk")
    {
        let (name, width) = (&port.signal.name, port.signal.width);
        let (stem, role) = name.rsplit_once('_').unwrap_or_default();
        match (rams.contains(&stem), port.is_output) {
            (true, _) if role.starts_with('q') => text.declare("reg", name, width),
            (true, _) => text.declare("wire", name, width),
            (false, true) => {
                text.declare("wire", name, width);
                text.observe(name, width);
            }
            (false, false) => text.drive(name, width),
        }
    }
    for ram in rams {
        let bits = |part: &str| width(&format!("{ram}_{part}0"));
        if let (Some(address), Some(word)) = (bits("address"), bits("q")) {
            text.ram(ram, address, word, bits("we").is_some());
        }
    }
    let names = netlist.ports.iter().map(|port| &port.signal.name);
    let connections: Vec<String> = names.map(|name| format!(".{name}({name})")).collect();
    format!(
        "module {TOP}(input ap_clk{});\n{}  {} timed_design({});\nendmodule\n",
        text.ports,
        text.body,
        netlist.name,
        connections.join(", "),
    )
}

#[derive(Default)]
struct Text {
    ports: String,
    body: String,
}

impl Text {
    fn line(&mut self, line: std::fmt::Arguments) {
        writeln!(self.body, "  {line}").expect("a string takes any text");
    }

    fn declare(&mut self, kind: &str, name: &str, width: u32) {
        self.line(format_args!("{kind} [{}:0] {name};", width - 1));
    }

    fn drive(&mut self, name: &str, width: u32) {
        self.ports += &format!(", input [{}:0] pin_{name}", width - 1);
        self.declare("reg", name, width);
        self.line(format_args!(
            "always @(posedge ap_clk) {name} <= pin_{name};"
        ));
    }

    fn observe(&mut self, name: &str, width: u32) {
        self.ports += &format!(", output reg [{}:0] pin_{name}", width - 1);
        self.line(format_args!(
            "always @(posedge ap_clk) pin_{name} <= {name};"
        ));
    }

    /// Synthesis drops a RAM that is never written or never read, so the pins do what the design
    /// may not.
    fn ram(&mut self, ram: &str, address: u32, word: u32, writable: bool) {
        let (top, last) = (word - 1, (1u64 << address) - 1);
        let attributes = "(* no_rw_check, ram_style = \"block\" *)";
        self.line(format_args!(
            "{attributes} reg [{top}:0] {ram}_words [0:{last}];"
        ));
        for port in 0..2 {
            let [ce, we, d, q, at] =
                ["ce", "we", "d", "q", "address"].map(|part| format!("{ram}_{part}{port}"));
            if writable {
                self.observe(&q, word);
            } else {
                self.drive(&we, 1);
                self.drive(&d, word);
            }
            self.line(format_args!(
                "always @(posedge ap_clk) if ({ce}) begin \
                 if ({we}) {ram}_words[{at}] <= {d}; {q} <= {ram}_words[{at}]; end"
            ));
        }
    }
}
