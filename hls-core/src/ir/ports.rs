//! The ports of a module, which follow from its interface alone, and the names that are free.

use super::{Function, Mem, MemoryKind, PANIC_WIDTH, Passing};
use crate::options::Calls;
use rustc_hash::FxHashSet;

/// What a port carries. A `usize` is an index into [`super::Interface::arguments`], and a `u32`
/// one of a RAM's two ports.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    Clock,
    Reset,
    Start,
    Done,
    Idle,
    Ready,
    Return,
    Panic,
    /// `x` or `x_i`.
    In(usize),
    /// `x_o`.
    Out(usize),
    Address(Mem, u32),
    Enable(Mem, u32),
    WriteEnable(Mem, u32),
    WriteData(Mem, u32),
    ReadData(Mem, u32),
    /// Every lane but the last, padded with zeros to whole bytes.
    StreamData(Mem),
    StreamValid(Mem),
    StreamReady(Mem),
    StreamLast(Mem),
}

/// One port of the top module.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Port {
    pub name: String,
    /// At least 1; it may exceed [`super::MAX_WIDTH`].
    pub width: u32,
    pub input: bool,
    pub role: Role,
}

/// The keywords of Verilog and SystemVerilog, and the names that Icarus and Verilator reserve.
const KEYWORDS: &str = "accept_on alias always always_comb always_ff always_latch and assert \
    assign assume automatic before begin bind bins binsof bit bool break buf bufif0 bufif1 byte \
    case casex casez cell chandle checker class clocking cmos config const constraint context \
    continue cover covergroup coverpoint cross deassign default defparam design disable dist do \
    edge else end endcase endchecker endclass endclocking endconfig endfunction endgenerate \
    endgroup endinterface endmodule endpackage endprimitive endprogram endproperty endsequence \
    endspecify endtable endtask enum event eventually expect export extends extern final \
    first_match for force foreach forever fork forkjoin function generate genvar global highz0 \
    highz1 if iff ifnone ignore_bins illegal_bins implements implies import incdir include \
    initial inout input inside instance int integer interconnect interface intersect join \
    join_any join_none large let liblist library local localparam logic longint macromodule \
    mailbox matches medium modport module nand negedge nettype new nexttime nmos nor \
    noshowcancelled not notif0 notif1 null or output package packed parameter pmos posedge \
    primitive priority process program property protected pull0 pull1 pulldown pullup \
    pulsestyle_ondetect pulsestyle_onevent pure rand randc randcase randsequence rcmos real \
    realtime ref reg reject_on release repeat restrict return rnmos rpmos rtran rtranif0 \
    rtranif1 s_always s_eventually s_nexttime s_until s_until_with scalared semaphore sequence \
    shortint shortreal showcancelled signed small soft solve specify specparam static string \
    strong strong0 strong1 struct super supply0 supply1 sync_accept_on sync_reject_on table \
    tagged task this throughout time timeprecision timeunit tran tranif0 tranif1 tri tri0 tri1 \
    triand trior trireg type typedef union unique unique0 unsigned until until_with untyped use \
    uwire var vectored virtual void wait wait_order wand weak weak0 weak1 while wildcard wire \
    with within wone wor wreal xnor xor";

/// The identifiers of one module. Keywords are taken from the start.
#[derive(Clone, Debug)]
pub struct Names(FxHashSet<String>);

impl Default for Names {
    fn default() -> Self {
        Self(KEYWORDS.split(' ').map(String::from).collect())
    }
}

impl Names {
    pub fn is_free(&self, name: &str) -> bool {
        !self.0.contains(name)
    }

    /// Takes `name` as an identifier, with underscores appended until it is free.
    pub fn claim(&mut self, name: &str) -> String {
        let mut name = identifier(name);
        while !self.0.insert(name.clone()) {
            name.push('_');
        }
        name
    }
}

/// `name` in ASCII: any other character becomes `u` and its code point.
pub fn identifier(name: &str) -> String {
    let mut text = String::new();
    if !name.starts_with(|c: char| !c.is_ascii_digit()) {
        text.push('_');
    }
    for c in name.chars() {
        match c {
            '_' | '0'..='9' | 'a'..='z' | 'A'..='Z' => text.push(c),
            _ => text += &format!("u{:04x}", u32::from(c)),
        }
    }
    text
}

/// The name of the top module.
pub fn module_name(function: &Function) -> String {
    Names::default().claim(&function.interface.name)
}

/// The ports, in the order in which the module lists them.
pub fn ports(function: &Function) -> Vec<Port> {
    let interface = &function.interface;
    let mut wanted: Vec<(String, u32, bool, Role)> = Vec::new();
    if interface.calls != Calls::Combinational {
        wanted.extend([
            ("ap_clk".into(), 1, true, Role::Clock),
            ("ap_rst".into(), 1, true, Role::Reset),
            ("ap_start".into(), 1, true, Role::Start),
            ("ap_done".into(), 1, false, Role::Done),
            ("ap_idle".into(), 1, false, Role::Idle),
            ("ap_ready".into(), 1, false, Role::Ready),
        ]);
    }
    let result = interface.result.iter().sum();
    wanted.push(("ap_return".into(), result, false, Role::Return));
    wanted.push(("ap_panic".into(), PANIC_WIDTH, false, Role::Panic));
    for (index, argument) in interface.arguments.iter().enumerate() {
        for (suffix, width, input, role) in argument_ports(function, index) {
            wanted.push((format!("{}{suffix}", argument.name), width, input, role));
        }
    }
    let mut names = Names::default();
    let present = wanted.into_iter().filter(|port| port.1 > 0);
    let named = present.map(|(name, width, input, role)| Port {
        name: names.claim(&name),
        width,
        input,
        role,
    });
    named.collect()
}

fn argument_ports(function: &Function, index: usize) -> Vec<(String, u32, bool, Role)> {
    match function.interface.arguments[index].passing {
        Passing::Value { ref fields } => {
            vec![(String::new(), fields.iter().sum(), true, Role::In(index))]
        }
        Passing::InOut { ref fields } => vec![
            ("_i".into(), fields.iter().sum(), true, Role::In(index)),
            ("_o".into(), fields.iter().sum(), false, Role::Out(index)),
        ],
        Passing::Ram { mem, writable } => {
            let memory = &function.memories[mem];
            let (address, word) = (memory.address_width(), memory.word_width());
            let mut all = Vec::new();
            for n in 0..2 {
                all.push((
                    format!("_address{n}"),
                    address,
                    false,
                    Role::Address(mem, n),
                ));
                all.push((format!("_ce{n}"), 1, false, Role::Enable(mem, n)));
                if writable {
                    all.push((format!("_we{n}"), 1, false, Role::WriteEnable(mem, n)));
                    all.push((format!("_d{n}"), word, false, Role::WriteData(mem, n)));
                }
                all.push((format!("_q{n}"), word, true, Role::ReadData(mem, n)));
            }
            all
        }
        Passing::Stream { mem } => {
            let memory = &function.memories[mem];
            let incoming = memory.kind == MemoryKind::Input;
            let data = (memory.word_width() - 1).next_multiple_of(8);
            vec![
                ("_TDATA".into(), data, incoming, Role::StreamData(mem)),
                ("_TVALID".into(), 1, incoming, Role::StreamValid(mem)),
                ("_TREADY".into(), 1, !incoming, Role::StreamReady(mem)),
                ("_TLAST".into(), 1, incoming, Role::StreamLast(mem)),
            ]
        }
    }
}

/// Where each of [`super::Interface::argument_fields`] (`incoming`) or of its `result_fields`
/// lies: the port, the lowest bit and the width.
pub fn field_places(function: &Function, incoming: bool) -> Vec<(Role, u32, u32)> {
    let mut packed = Vec::new();
    if !incoming {
        packed.push((Role::Return, &function.interface.result));
    }
    for (index, argument) in function.interface.arguments.iter().enumerate() {
        match (&argument.passing, incoming) {
            (Passing::Value { fields } | Passing::InOut { fields }, true) => {
                packed.push((Role::In(index), fields));
            }
            (Passing::InOut { fields }, false) => packed.push((Role::Out(index), fields)),
            _ => {}
        }
    }
    let mut places = Vec::new();
    for (role, fields) in packed {
        let mut low = 0;
        for &width in fields {
            places.push((role, low, width));
            low += width;
        }
    }
    places
}

/// Where each lane of a stream lies: the port, the lowest bit and the width.
pub fn lane_places(function: &Function, mem: Mem) -> Vec<(Role, u32, u32)> {
    let lanes = &function.memories[mem].lanes;
    let (mut places, mut low) = (Vec::new(), 0);
    for &width in &lanes[..lanes.len() - 1] {
        places.push((Role::StreamData(mem), low, width));
        low += width;
    }
    places.push((Role::StreamLast(mem), 0, 1));
    places
}
