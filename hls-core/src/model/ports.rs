//! Describes a function's ports to the drivers.

use crate::ir::{self, Function, Mem, MemoryKind, Passing};
use crate::options::Calls;
use hls_sim::layout::{Handshake, Kind, Layout, Role, pin};
use index_vec::{IndexVec, index_vec};

fn narrow(widths: &[u32]) -> Vec<u8> {
    widths.iter().map(|&width| width as u8).collect()
}

/// The ports and arguments of a function's module, without its storage.
pub fn layout(function: &Function) -> Layout {
    let interface = &function.interface;
    let handshake = match interface.calls {
        Calls::Sequential => Handshake::AfterDone,
        Calls::Combinational => Handshake::Combinational,
        Calls::Every(n) => Handshake::Every(n),
    };
    let mut layout = Layout::new(&ir::module_name(function), handshake, &[], "");
    let mut position: IndexVec<Mem, usize> = index_vec![0; function.memories.len()];
    for argument in &interface.arguments {
        let (mem, kind) = match argument.passing {
            Passing::Ram { mem, writable } => (
                mem,
                Kind::Ram {
                    words: function.memories[mem].words as usize,
                    writable,
                },
            ),
            Passing::Stream { mem } if function.memories[mem].kind == MemoryKind::Input => {
                (mem, Kind::Input)
            }
            Passing::Stream { mem } => (mem, Kind::Output),
            Passing::Value { .. } | Passing::InOut { .. } => continue,
        };
        position[mem] = layout.memories.len();
        layout.add_memory(
            &ir::identifier(&argument.name),
            kind,
            &narrow(&function.memories[mem].lanes),
        );
    }
    for port in ir::ports(function) {
        let lanes = narrow(&lanes(function, &port));
        layout.add_port(&port.name, port.input, role(port.role, &position), &lanes);
    }
    layout
}

fn role(role: ir::Role, position: &IndexVec<Mem, usize>) -> Role {
    match role {
        ir::Role::Clock => Role::Control(pin::CLOCK),
        ir::Role::Reset => Role::Control(pin::RESET),
        ir::Role::Start => Role::Control(pin::START),
        ir::Role::Done => Role::Control(pin::DONE),
        ir::Role::Idle => Role::Control(pin::IDLE),
        ir::Role::Ready => Role::Control(pin::READY),
        ir::Role::Panic => Role::Control(pin::PANIC),
        ir::Role::In(_) => Role::Argument,
        ir::Role::Return | ir::Role::Out(_) => Role::Result,
        ir::Role::Address(mem, n) => Role::Address(position[mem], n),
        ir::Role::Enable(mem, n) => Role::Enable(position[mem], n),
        ir::Role::WriteEnable(mem, n) => Role::WriteEnable(position[mem], n),
        ir::Role::WriteData(mem, n) => Role::WriteData(position[mem], n),
        ir::Role::ReadData(mem, n) => Role::ReadData(position[mem], n),
        ir::Role::StreamData(mem) => Role::Data(position[mem]),
        ir::Role::StreamValid(mem) => Role::Valid(position[mem]),
        ir::Role::StreamReady(mem) => Role::Ready(position[mem]),
        ir::Role::StreamLast(mem) => Role::Last(position[mem]),
    }
}

fn lanes(function: &Function, port: &ir::Port) -> Vec<u32> {
    match port.role {
        ir::Role::Return => function.interface.result.clone(),
        ir::Role::In(index) | ir::Role::Out(index) => {
            match &function.interface.arguments[index].passing {
                Passing::Value { fields } | Passing::InOut { fields } => fields.clone(),
                _ => unreachable!("only values have such ports"),
            }
        }
        ir::Role::WriteData(mem, _) | ir::Role::ReadData(mem, _) => {
            function.memories[mem].lanes.clone()
        }
        ir::Role::StreamData(mem) => {
            let memory = &function.memories[mem];
            let padding = port.width - (memory.word_width() - 1);
            let data = memory.lanes[..memory.lanes.len() - 1].iter().copied();
            data.chain((padding > 0).then_some(padding)).collect()
        }
        _ => vec![port.width],
    }
}
