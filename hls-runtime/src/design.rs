//! One compiled function as the macro describes it, and its calls between values and bits.

use crate::layout::{Bits, Layout, Shown};
use crate::run::{Error, Run};
use crate::value::Value;
use hls_sim::{Bench, Call, Ending, Hardware, Model, Outcome};
use std::slice;

/// How an argument reaches the module.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Passing {
    Value,
    InOut,
    Ram,
    Input,
    Output,
}

/// An argument, or the result.
#[derive(Debug)]
pub struct Argument {
    pub name: &'static str,
    pub passing: Passing,
    /// The caller sees changes to it.
    pub mutable: bool,
    /// Of a stream, that of one beat's data.
    pub layout: Layout,
    /// The widths of its fields, or of the lanes of a word or beat.
    pub fields: &'static [u32],
}

/// A place where the hardware may report a panic.
#[derive(Debug)]
pub struct Check {
    pub message: &'static str,
    /// `file:line`.
    pub place: &'static str,
    /// An overflow or a `debug_assert!`.
    pub debug_only: bool,
}

/// What answers a call.
#[derive(Clone, Copy, Debug)]
pub enum Engine {
    Simulator,
    Model,
    /// The model, with the cycle model's count.
    Timed,
}

/// All that the runtime knows of one function.
pub struct Design {
    pub name: &'static str,
    pub arguments: &'static [Argument],
    pub result: Argument,
    pub checks: &'static [Check],
    pub model: Model,
    pub cycles: Model,
    pub hardware: fn() -> Hardware,
}

impl Argument {
    fn pack(&self, value: &Value, padding: &mut dyn FnMut() -> u128) -> Vec<u128> {
        let mut bits = Bits::default();
        match self.passing {
            Passing::Output => {}
            Passing::Input => {
                for (index, beat) in value.members().iter().enumerate() {
                    self.layout.pack(beat, &mut bits, padding);
                    bits.put((index + 1 == value.members().len()).into(), 1);
                }
            }
            _ => self.layout.pack(value, &mut bits, padding),
        }
        bits.into_fields(self.fields)
    }

    fn unpack(&self, fields: &[u128]) -> Value {
        let mut bits = Bits::from_fields(fields, self.fields);
        if !self.is_stream() {
            return self.layout.unpack(&mut bits);
        }
        let beat = |_| {
            let (data, last) = (self.layout.unpack(&mut bits), bits.take(1));
            match self.passing {
                Passing::Input => data,
                _ => Value::list([data, Value::Int(last)]),
            }
        };
        Value::List((0..fields.len() / self.fields.len()).map(beat).collect())
    }

    pub(crate) fn is_stream(&self) -> bool {
        matches!(self.passing, Passing::Input | Passing::Output)
    }

    pub(crate) fn show(&self, value: &Value) -> String {
        let beat = |beat: &Value| match self.passing {
            Passing::Output if beat.at(1).int() == 1 => {
                format!("{:?} (last)", Shown(&self.layout, beat.at(0)))
            }
            Passing::Output => format!("{:?}", Shown(&self.layout, beat.at(0))),
            _ => format!("{:?}", Shown(&self.layout, beat)),
        };
        if self.is_stream() {
            let beats: Vec<String> = value.members().iter().map(beat).collect();
            format!("[{}]", beats.join(", "))
        } else {
            beat(value)
        }
    }
}

impl Design {
    /// Makes one call. `arguments` is a list; the result is the list of [`Self::outputs`].
    pub fn call(&self, engine: Engine, arguments: &Value) -> Result<Run<Value>, Error> {
        let call = self.pack(arguments, &mut || 0);
        let outcome = match engine {
            Engine::Model => (self.model)(&call, u64::MAX),
            Engine::Timed => Outcome {
                cycles: (self.cycles)(&call, u64::MAX).cycles,
                ..(self.model)(&call, u64::MAX)
            },
            Engine::Simulator => {
                let bench = Bench::from_env(0).map_err(Error::Simulator)?;
                let outcomes = hls_sim::run(&(self.hardware)(), slice::from_ref(&call), &bench);
                let outcome = outcomes.map_err(Error::Simulator)?.swap_remove(0);
                if outcome.ending == Ending::Limit {
                    return Err(Error::CycleLimit(bench.cycle_limit));
                }
                outcome
            }
        };
        let (result, cycles) = (self.unpack(&outcome)?, outcome.cycles);
        Ok(Run { result, cycles })
    }

    /// What a call gives back: the result, then each mutable argument.
    pub(crate) fn outputs(&self) -> impl Iterator<Item = &Argument> {
        let changed = self.arguments.iter().filter(|argument| argument.mutable);
        [&self.result].into_iter().chain(changed)
    }

    pub(crate) fn pack(&self, arguments: &Value, padding: &mut dyn FnMut() -> u128) -> Call {
        let mut call = Call::default();
        for (argument, value) in self.arguments.iter().zip(arguments.members()) {
            let fields = argument.pack(value, padding);
            match argument.passing {
                Passing::Value | Passing::InOut => call.values.extend(fields),
                _ => call.memories.push(fields),
            }
        }
        call
    }

    /// The fields of `ap_return` and every `x_o` that these outputs make.
    pub(crate) fn pack_returned(&self, outputs: &Value) -> Vec<u128> {
        let all = self.outputs().zip(outputs.members());
        let ports = all.filter(|(output, _)| output.passing == Passing::InOut);
        let fields = ports.flat_map(|(output, value)| output.pack(value, &mut || 0));
        fields.collect()
    }

    pub(crate) fn unpack(&self, outcome: &Outcome) -> Result<Value, Error> {
        let mut returned = match &outcome.ending {
            Ending::Returned(fields) => fields.as_slice(),
            Ending::Panicked(number) => return Err(self.panic(*number, outcome.cycles)),
            Ending::Limit => return Err(Error::CycleLimit(outcome.cycles)),
            Ending::Starved => return Err(Error::Starved),
        };
        let mut memories = outcome.memories.iter();
        let mut outputs = Vec::new();
        for argument in [&self.result].into_iter().chain(self.arguments) {
            let fields = match argument.passing {
                Passing::Value => None,
                Passing::InOut => returned.split_off(..argument.fields.len()),
                _ => memories.next().map(Vec::as_slice),
            };
            if argument.mutable {
                outputs.push(argument.unpack(fields.unwrap_or_default()));
            }
        }
        Ok(Value::List(outputs))
    }

    pub(crate) fn check(&self, number: u16) -> Option<&Check> {
        self.checks.get(usize::from(number).checked_sub(1)?)
    }

    fn panic(&self, number: u16, cycles: u64) -> Error {
        match self.check(number) {
            Some(check) => Error::Panicked {
                check: number,
                message: check.message,
                place: check.place,
                cycles,
            },
            None => Error::Simulator(format!("ap_panic is {number}, which is no check")),
        }
    }
}

/// The run, or the panic that stands for its error.
#[track_caller]
pub fn finished<T>(run: Result<Run<T>, Error>) -> Run<T> {
    match run {
        Ok(run) => run,
        Err(error) => panic!("{error}"),
    }
}

/// The cycles of a call that returned or panicked.
#[track_caller]
pub fn cycles<T>(run: Result<Run<T>, Error>) -> u64 {
    match run {
        Err(Error::Panicked { cycles, .. }) => cycles,
        other => finished(other).cycles,
    }
}
