//! The Verilog of the AXI4-Lite wrapper.
//!
//! It serves a bus word one byte at a time, so that one small circuit suits registers and RAM
//! words of every width and any pattern of strobes.

use super::{Region, RegisterMap};
use crate::ir::{Function, Mem, Port, Role, identifier, module_name, ports};

/// The part that is the same for all kernels. `@name@` marks what [`wrapper`] fills in.
const TEMPLATE: &str = include_str!("wrapper.v");

/// The pieces of the template.
#[derive(Default)]
struct Parts {
    ports: String,
    declarations: String,
    logic: String,
    read_cases: String,
    ram_reads: String,
    ram_hits: String,
}

/// The text of the module `<name>_axi_lite`, which instantiates that of `function`.
pub fn wrapper(function: &Function, map: &RegisterMap) -> String {
    let (ports, mut parts) = (ports(function), Parts::default());
    let mut connections = Vec::new();
    for port in &ports {
        connections.push(format!("        .{}({})", port.name, parts.connect(port)));
    }
    for region in &map.regions {
        match region.role {
            Role::Address(mem, _) => parts.ram(region, mem, &ports, map.address_width),
            _ => parts.register(region, map.address_width),
        }
    }
    let comment = |line| format!("//   {}\n", str::escape_default(line));
    let filled = [
        ("map", map.to_string().lines().map(comment).collect()),
        (
            "wrapper",
            format!("{}_axi_lite", identifier(&function.interface.name)),
        ),
        ("kernel", module_name(function)),
        ("width", map.address_width.to_string()),
        ("top", (map.address_width - 1).to_string()),
        ("connections", connections.join(",\n")),
        ("ports", parts.ports),
        ("declarations", parts.declarations),
        ("logic", parts.logic),
        ("read_cases", parts.read_cases),
        ("ram_reads", parts.ram_reads),
        ("ram_hits", parts.ram_hits),
    ];
    let fill =
        |text: String, (name, part): &(&str, String)| text.replace(&format!("@{name}@"), part);
    filled.iter().fold(TEMPLATE.replace("\r\n", "\n"), fill)
}

impl Parts {
    /// Declares what a port of the kernel is connected to, and gives its name.
    fn connect(&mut self, port: &Port) -> String {
        let (name, top) = (&port.name, port.width - 1);
        match port.role {
            Role::Clock | Role::Reset => name.clone(),
            Role::Start => "start".into(),
            Role::Done => "done".into(),
            Role::Ready => "ready".into(),
            Role::Idle => "unused_idle".into(),
            Role::StreamData(_)
            | Role::StreamValid(_)
            | Role::StreamReady(_)
            | Role::StreamLast(_) => {
                let direction = if port.input { "input" } else { "output" };
                let range = if top == 0 {
                    String::new()
                } else {
                    format!("[{top}:0] ")
                };
                self.ports += &format!("    {direction} wire {range}{name},\n");
                name.clone()
            }
            _ => {
                let kind = if port.input { "reg" } else { "wire" };
                self.declarations += &format!("    {kind} [{top}:0] kernel_{name};\n");
                format!("kernel_{name}")
            }
        }
    }

    fn register(&mut self, region: &Region, address_width: u32) {
        let (name, bits) = (&region.name, region.bits);
        self.declarations += &format!("    reg [{}:0] bus_{name};\n", bits - 1);
        let mut writes = String::new();
        for (index, (low, width)) in bytes(bits).enumerate() {
            let at = format!("{address_width}'h{:x}", region.offset + index as u64);
            let part = slice(&format!("bus_{name}"), low, width);
            self.read_cases += &format!("            {at}: byte_out = {};\n", padded(&part, width));
            let data = slice("word", 0, width);
            writes += &format!("        if (store && address == {at}) {part} <= {data};\n");
        }
        // The kernel gets a copy of each argument, which stays steady whatever the bus writes.
        let update = match region.role {
            Role::In(_) => format!("{writes}        if (launch) kernel_{name} <= bus_{name};\n"),
            _ => format!("        if (done) bus_{name} <= kernel_{name};\n"),
        };
        self.logic += &format!(
            "    always @(posedge ap_clk) begin\n{update}        \
             if (ap_rst) bus_{name} <= {bits}'d0;\n    end\n\n"
        );
    }

    /// The bus borrows the RAM's first port while no call runs.
    fn ram(&mut self, region: &Region, mem: Mem, ports: &[Port], address_width: u32) {
        let wire = |role| {
            let port = ports.iter().find(|port| port.role == role)?;
            Some(format!("kernel_{}", port.name))
        };
        let ram = format!("ram{}_{}", mem.index(), identifier(&region.name));
        let (bits, words) = (region.bits, region.words.unwrap_or(1));
        let (low, index_width) = (
            region.stride().ilog2(),
            words.max(2).next_power_of_two().ilog2(),
        );
        let (top, last) = (region.offset + words * region.stride(), words.max(2) - 1);
        let wide = address_width + 1;
        self.declarations += &format!(
            "    (* no_rw_check *) reg [{}:0] {ram} [0:{last}];\n    \
             wire {ram}_hit = {{1'b0, address}} >= {wide}'h{:x} && {{1'b0, address}} < {wide}'h{top:x};\n",
            bits - 1,
            region.offset,
        );
        self.ram_hits += &format!(" || {ram}_hit");
        let q = wire(Role::ReadData(mem, 0)).unwrap_or_default();
        let mut merged = Vec::new();
        for (index, (start, width)) in bytes(bits).enumerate() {
            let chosen = match low {
                0 => "1'b1".into(),
                _ => format!("{} == {low}'d{index}", slice("address", 0, low)),
            };
            let part = slice(&q, start, width);
            let byte = padded(&part, width);
            self.ram_reads += &format!("        if ({ram}_hit && {chosen}) byte_out = {byte};\n");
            merged.insert(
                0,
                format!("{chosen} ? {} : {part}", slice("word", 0, width)),
            );
        }
        for n in 0..2 {
            let mut signals = [
                wire(Role::Enable(mem, n)),
                wire(Role::WriteEnable(mem, n)),
                wire(Role::Address(mem, n)),
                wire(Role::WriteData(mem, n)),
            ];
            if n == 0 {
                let from_bus = [
                    ("ce", 1, format!("{ram}_hit")),
                    ("we", 1, "store".into()),
                    ("address", index_width, slice("address", low, index_width)),
                    ("d", bits, format!("{{{}}}", merged.join(", "))),
                ];
                for (signal, (name, width, bus)) in signals.iter_mut().zip(from_bus) {
                    let value = match (signal.take(), name) {
                        (Some(kernel), _) => format!("running ? {kernel} : {bus}"),
                        (None, "we") => format!("!running && {bus}"),
                        (None, _) => bus,
                    };
                    self.logic += &format!("    wire [{}:0] {ram}_{name} = {value};\n", width - 1);
                    *signal = Some(format!("{ram}_{name}"));
                }
            }
            let [ce, we, address, d] = signals.map(Option::unwrap_or_default);
            let q = wire(Role::ReadData(mem, n)).unwrap_or_default();
            let write = match we.as_str() {
                "" => String::new(),
                _ => format!("if ({we}) {ram}[{address}] <= {d};\n            else "),
            };
            self.logic += &format!(
                "    always @(posedge ap_clk)\n        if ({ce}) begin\n            \
                 {write}{q} <= {ram}[{address}];\n        end\n\n"
            );
        }
    }
}

/// The lowest bit and the width of each byte of a value.
fn bytes(bits: u32) -> impl Iterator<Item = (u32, u32)> {
    (0..bits)
        .step_by(8)
        .map(move |low| (low, (bits - low).min(8)))
}

fn slice(name: &str, low: u32, width: u32) -> String {
    format!("{name}[{}:{low}]", low + width - 1)
}

fn padded(part: &str, width: u32) -> String {
    match width {
        8 => part.into(),
        _ => format!("{{{}'d0, {part}}}", 8 - width),
    }
}
