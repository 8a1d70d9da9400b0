//! A module's ports and storage, and where the built-in simulator keeps them.

/// The places in [`State::pins`] that every module has.
pub mod pin {
    pub const CLOCK: usize = 0;
    pub const RESET: usize = 1;
    pub const START: usize = 2;
    pub const DONE: usize = 3;
    pub const IDLE: usize = 4;
    pub const READY: usize = 5;
    pub const PANIC: usize = 6;
    /// Some RAM argument is enabled.
    pub const ACCESS: usize = 7;
    /// Some RAM argument is written.
    pub const WRITE: usize = 8;
    /// 0, or `4m + n` for argument `m`: 1 if an address is beyond it, 2 if two writes collide, 3 if
    /// it is a stream that is active between calls, and 4 if a beat changed while on offer.
    pub const FAULT: usize = 9;
    /// Asks for every port and register to be kept up to date, whether it matters or not.
    pub const TRACE: usize = 10;
    pub const COUNT: usize = 11;
}

/// The register that counts the cycles that a [`Step`] may still run.
pub const COUNTDOWN: usize = 0;

/// The register that garbage and stalls come from.
pub const NOISE: usize = 1;

/// The registers of each stream's far end, from [`Layout::stream_registers`] on.
pub mod stream {
    /// The beats that have moved in this call.
    pub const MOVED: usize = 0;
    /// The beats of an input, whose memory has one more; the room for those of an output.
    pub const LENGTH: usize = 1;
    /// In how many of 256 cycles this end stalls.
    pub const RELUCTANCE: usize = 2;
    /// The cycles in which the module has asked for a beat beyond the last.
    pub const HUNGRY: usize = 3;
    /// 1 if a beat was on offer in the last cycle, and was not accepted.
    pub const WAITING: usize = 4;
    pub const COUNT: usize = 5;
}

/// A call is starved once it has asked an empty stream for a beat for longer than this many cycles.
pub const PATIENCE: u64 = 1000;

/// The changing part of a simulation.
#[derive(Clone, Debug, Default)]
pub struct State {
    /// Each lane of each port: an input as it is driven, an output as it was in the last cycle.
    pub pins: Vec<u128>,
    pub registers: Vec<u64>,
    /// Those of [`Layout::memories`], as in a [`crate::Call`], then those of [`Layout::locals`].
    pub memories: Vec<Vec<u128>>,
}

/// Runs the module with its caller's RAMs and streams on the parts of a [`State`]. It stops after a
/// cycle with `DONE`, `READY`, `IDLE` or a `FAULT`, when [`COUNTDOWN`] has run out, and when a stream
/// starves or is nearly out of room.
pub type Step = fn(&mut [u128], &mut [u64], &mut [Vec<u128>]);

/// A compiled function, as the macro emits it.
#[derive(Clone, Copy, Debug)]
pub struct Hardware {
    pub verilog: &'static str,
    pub layout: fn() -> Layout,
    pub step: Step,
}

/// When a call may start.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Handshake {
    AfterDone,
    /// There is no clock.
    Combinational,
    Every(u32),
}

/// What a port carries. A `usize` is an index into [`Layout::memories`], and a `u32` a RAM's port.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// One of [`pin`], up to `PANIC`.
    Control(usize),
    /// The next fields of [`crate::Call::values`].
    Argument,
    /// The next fields of [`crate::Ending::Returned`].
    Result,
    Address(usize, u32),
    Enable(usize, u32),
    WriteEnable(usize, u32),
    WriteData(usize, u32),
    ReadData(usize, u32),
    /// Every lane of a beat but the last, then any padding.
    Data(usize),
    Valid(usize),
    Ready(usize),
    Last(usize),
}

#[derive(Clone, Debug)]
pub struct Port {
    pub name: String,
    pub input: bool,
    pub role: Role,
    /// The widths of its parts, lowest first.
    pub lanes: Vec<u8>,
    /// Of its first lane.
    pub pin: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Ram { words: usize, writable: bool },
    Input,
    Output,
}

/// A RAM or stream argument.
#[derive(Clone, Debug)]
pub struct Memory {
    pub name: String,
    pub kind: Kind,
    pub lanes: Vec<u8>,
}

/// A RAM inside the module.
#[derive(Clone, Debug)]
pub struct Local {
    pub name: String,
    pub words: usize,
    pub width: u8,
}

/// What a driver must know of a module.
#[derive(Clone, Debug)]
pub struct Layout {
    pub name: String,
    pub handshake: Handshake,
    pub ports: Vec<Port>,
    pub memories: Vec<Memory>,
    pub locals: Vec<Local>,
    /// The width of each of [`State::registers`].
    pub registers: Vec<u8>,
    /// A word for each register: its name, `+` if it is the upper part of the one before, or `-`
    /// if it is not the module's.
    pub register_names: String,
    pub pins: usize,
}

impl Layout {
    /// A layout without ports or memories.
    pub fn new(name: &str, handshake: Handshake, registers: &[u8], register_names: &str) -> Self {
        Self {
            name: name.into(),
            handshake,
            ports: Vec::new(),
            memories: Vec::new(),
            locals: Vec::new(),
            registers: registers.into(),
            register_names: register_names.into(),
            pins: pin::COUNT,
        }
    }

    pub fn add_port(&mut self, name: &str, input: bool, role: Role, lanes: &[u8]) {
        let pin = match role {
            Role::Control(pin) => pin,
            _ => self.pins,
        };
        self.pins = self.pins.max(pin + lanes.len());
        let (name, lanes) = (name.into(), lanes.into());
        self.ports.push(Port {
            name,
            input,
            role,
            lanes,
            pin,
        });
    }

    pub fn add_memory(&mut self, name: &str, kind: Kind, lanes: &[u8]) {
        let (name, lanes) = (name.into(), lanes.into());
        self.memories.push(Memory { name, kind, lanes });
    }

    pub fn add_local(&mut self, name: &str, words: usize, width: u8) {
        let name = name.into();
        self.locals.push(Local { name, words, width });
    }

    /// The first register after those of the streams before this entry of [`Layout::memories`].
    pub fn stream_registers(&self, memory: usize) -> usize {
        let streams = self.memories[..memory]
            .iter()
            .filter(|memory| !matches!(memory.kind, Kind::Ram { .. }));
        NOISE + 1 + streams.count() * stream::COUNT
    }

    pub fn port(&self, role: Role) -> Option<&Port> {
        self.ports.iter().find(|port| port.role == role)
    }

    /// The pin and the width of each lane of each port that has this role.
    pub fn lanes(&self, role: Role) -> Vec<(usize, u8)> {
        let ports = self.ports.iter().filter(|port| port.role == role);
        ports
            .flat_map(|port| (port.pin..).zip(port.lanes.iter().copied()))
            .collect()
    }
}

impl Port {
    pub fn width(&self) -> u32 {
        width(&self.lanes)
    }
}

/// The bits of all these lanes.
pub fn width(lanes: &[u8]) -> u32 {
    lanes.iter().map(|&width| u32::from(width)).sum()
}
