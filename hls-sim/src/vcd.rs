//! Writes the built-in simulator's ports and registers as a value change dump.

use crate::layout::{Handshake, Layout, Role, pin};
use std::fmt::Write as _;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

/// In nanoseconds.
const PERIOD: u64 = 10;

/// The index and the width of each part of a signal, lowest first.
type Parts = Vec<(usize, u8)>;

struct Trace {
    is_register: bool,
    parts: Parts,
    shown: Vec<u128>,
}

pub struct Vcd<'a> {
    path: &'a Path,
    file: BufWriter<File>,
    traces: Vec<Trace>,
    clocked: bool,
    time: u64,
    status: io::Result<()>,
}

pub fn unwritable(path: &Path, error: io::Error) -> String {
    format!(
        "cannot write the waveform {}: {error}; set HLS_VCD to the path of a file",
        path.display()
    )
}

impl<'a> Vcd<'a> {
    pub fn create(path: &'a Path, layout: &Layout) -> Result<Self, String> {
        let mut file = BufWriter::new(File::create(path).map_err(|error| unwritable(path, error))?);
        let mut named: Vec<(&str, bool, Parts)> = Vec::new();
        for port in layout
            .ports
            .iter()
            .filter(|port| port.role != Role::Control(pin::CLOCK))
        {
            named.push((
                &port.name,
                false,
                (port.pin..).zip(port.lanes.clone()).collect(),
            ));
        }
        for (index, name) in layout.register_names.split_whitespace().enumerate() {
            let part = (index, layout.registers[index]);
            match (name, named.last_mut()) {
                ("-", _) => {}
                ("+", Some(last)) => last.2.push(part),
                _ => named.push((name, true, vec![part])),
            }
        }
        let clocked = layout.handshake != Handshake::Combinational;
        let mut header = format!("$timescale 1ns $end\n$scope module {} $end\n", layout.name);
        if clocked {
            header += "$var wire 1 c ap_clk $end\n";
        }
        let mut traces = Vec::new();
        for (code, (name, is_register, parts)) in named.into_iter().enumerate() {
            let width: u32 = parts.iter().map(|part| u32::from(part.1)).sum();
            let kind = if is_register { "reg" } else { "wire" };
            let _ = writeln!(header, "$var {kind} {width} s{code} {name} $end");
            traces.push(Trace {
                is_register,
                parts,
                shown: Vec::new(),
            });
        }
        header += "$upscope $end\n$enddefinitions $end\n";
        let status = file.write_all(header.as_bytes());
        Ok(Self {
            path,
            file,
            traces,
            clocked,
            time: 0,
            status,
        })
    }

    /// Adds a cycle in which the pins and registers had these values.
    pub fn cycle(&mut self, pins: &[u128], registers: &[u64]) {
        let mut text = format!("#{}\n", self.time);
        for (code, trace) in self.traces.iter_mut().enumerate() {
            let value = |&(index, _): &(usize, u8)| match trace.is_register {
                true => registers[index].into(),
                false => pins[index],
            };
            if trace
                .parts
                .iter()
                .map(value)
                .eq(trace.shown.iter().copied())
            {
                continue;
            }
            trace.shown = trace.parts.iter().map(value).collect();
            text.push('b');
            for (bits, &(_, width)) in trace.shown.iter().zip(&trace.parts).rev() {
                let _ = write!(text, "{bits:0width$b}", width = width.into());
            }
            let _ = writeln!(text, " s{code}");
        }
        if self.clocked {
            let _ = writeln!(text, "1c\n#{}\n0c", self.time + PERIOD / 2);
        }
        self.time += PERIOD;
        if self.status.is_ok() {
            self.status = self.file.write_all(text.as_bytes());
        }
    }

    pub fn finish(mut self) -> Result<(), String> {
        let ended = self
            .status
            .and_then(|()| writeln!(self.file, "#{}", self.time));
        let flushed = ended.and_then(|()| self.file.flush());
        flushed.map_err(|error| unwritable(self.path, error))
    }
}
