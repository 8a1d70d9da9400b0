//! Makes calls to the built-in simulator, and checks the handshake.

use crate::layout::{COUNTDOWN, Handshake, Kind, Layout, Local, PATIENCE, Role, State, pin};
use crate::stream::Stream;
use crate::vcd::Vcd;
use crate::{Bench, Call, Calls, Ending, Outcome, Words, fault, garbage};
use fastrand::Rng;
use std::iter::Peekable;

/// A [`crate::Step`] in any form.
type AnyStep<'a> = &'a mut dyn FnMut(&mut [u128], &mut [u64], &mut [Words]);

/// Like [`crate::run`] with the built-in simulator.
pub fn drive(
    layout: &Layout,
    step: AnyStep,
    calls: &[Call],
    bench: &Bench,
) -> Result<Vec<Outcome>, String> {
    let limited = |call: &Call| (call.clone(), bench.cycle_limit);
    drive_each(layout, step, &mut calls.iter().map(limited), bench)
}

/// Like [`drive`], for calls that each come with their cycle limit.
pub(crate) fn drive_each(
    layout: &Layout,
    step: AnyStep,
    calls: Calls,
    bench: &Bench,
) -> Result<Vec<Outcome>, String> {
    let mut rng = Rng::with_seed(bench.seed);
    let vcd = bench.vcd.as_ref().map(|path| Vcd::create(path, layout));
    let mut driver = Driver {
        layout,
        step,
        calls: Calls::peekable(calls),
        given: Vec::new(),
        bench,
        state: power_up(layout, &mut rng),
        rng,
        vcd: vcd.transpose()?,
        arguments: layout.lanes(Role::Argument),
        results: layout.lanes(Role::Result),
        streams: Stream::all(layout),
        cycle: 0,
        starts: Vec::new(),
        deadlines: Vec::new(),
        accepted: 0,
        outcomes: Vec::new(),
    };
    driver.state.pins[pin::TRACE] = driver.vcd.is_some().into();
    let ran = driver.run();
    driver.vcd.map_or(Ok(()), Vcd::finish)?;
    ran.map_err(|fault| fault::describe(&layout.name, driver.cycle, &fault))?;
    Ok(driver.outcomes)
}

fn power_up(layout: &Layout, rng: &mut Rng) -> State {
    let mut memories = Vec::new();
    for memory in &layout.memories {
        memories.push(match memory.kind {
            Kind::Ram { words, .. } => vec![0; words * memory.lanes.len()],
            Kind::Input | Kind::Output => Vec::new(),
        });
    }
    for &Local { words, width, .. } in &layout.locals {
        memories.push((0..words).map(|_| garbage(rng, width)).collect());
    }
    let registers = layout.registers.iter();
    State {
        pins: vec![0; layout.pins],
        registers: registers.map(|&width| garbage(rng, width) as u64).collect(),
        memories,
    }
}

struct Driver<'a> {
    layout: &'a Layout,
    step: AnyStep<'a>,
    /// Those that are yet to start.
    calls: Peekable<Calls<'a>>,
    /// The memories of the last call that was started, as it gave them.
    given: Vec<Words>,
    bench: &'a Bench,
    state: State,
    rng: Rng,
    vcd: Option<Vcd<'a>>,
    arguments: Vec<(usize, u8)>,
    results: Vec<(usize, u8)>,
    streams: Vec<Stream>,
    /// The cycles that have run.
    cycle: u64,
    /// For each call that was started, the cycles before its first.
    starts: Vec<u64>,
    /// For each of those, the cycle in which it is given up.
    deadlines: Vec<u64>,
    /// How many calls have had their `ap_ready`.
    accepted: usize,
    outcomes: Vec<Outcome>,
}

impl Driver<'_> {
    fn run(&mut self) -> Result<(), String> {
        if self.layout.handshake != Handshake::Combinational {
            self.reset()?;
        }
        while self.outcomes.len() < self.starts.len() || self.calls.peek().is_some() {
            if self.accepted == self.starts.len() {
                self.offer();
            }
            if let Some(ending) = self.advance()? {
                self.finish(ending)?;
                return Ok(());
            }
        }
        // A late write or a second `ap_done` shows in the idle cycles after the last call.
        for _ in 0..2 {
            self.offer();
            self.advance()?;
        }
        Ok(())
    }

    fn reset(&mut self) -> Result<(), String> {
        self.scramble();
        self.state.pins[pin::RESET] = 1;
        self.state.pins[pin::START] = self.rng.bool().into();
        self.begin_streams();
        self.clock(1);
        for stream in &self.streams {
            stream.end(&mut self.state);
        }
        let pins = &mut self.state.pins;
        pins[pin::RESET] = 0;
        match pins[pin::DONE] | pins[pin::READY] | pins[pin::ACCESS] {
            0 => Ok(()),
            _ => Err(fault::ACTIVE_IN_RESET.into()),
        }
    }

    fn scramble(&mut self) {
        for &(pin, width) in &self.arguments {
            self.state.pins[pin] = garbage(&mut self.rng, width);
        }
    }

    /// Starts the next call in the coming cycle, or leaves a gap.
    fn offer(&mut self) {
        let quiet = self.starts.len() == self.outcomes.len();
        let next = self.calls.next_if(|(call, _)| {
            (quiet || call.memories == self.given) && !(self.bench.stalls && self.rng.u8(..3) == 0)
        });
        self.state.pins[pin::START] = next.is_some().into();
        let Some((call, limit)) = next else {
            return self.scramble();
        };
        for (&(pin, _), &bits) in self.arguments.iter().zip(&call.values) {
            self.state.pins[pin] = bits;
        }
        if quiet {
            self.state.memories[..call.memories.len()].clone_from_slice(&call.memories);
            self.begin_streams();
        }
        self.given = call.memories;
        self.starts.push(self.cycle);
        self.deadlines.push(self.cycle.saturating_add(limit));
    }

    fn begin_streams(&mut self) {
        for stream in &self.streams {
            let choices: &[u64] = if self.bench.stalls {
                &[0, 32, 128, 200]
            } else {
                &[0]
            };
            stream.begin(&mut self.state, choices[self.rng.usize(..choices.len())]);
        }
    }

    fn clock(&mut self, most: u64) {
        let state = &mut self.state;
        state.registers[COUNTDOWN] = most;
        let before = self.vcd.as_ref().map(|_| state.registers.clone());
        (self.step)(&mut state.pins, &mut state.registers, &mut state.memories);
        self.cycle += most - state.registers[COUNTDOWN];
        if let (Some(vcd), Some(registers)) = (&mut self.vcd, before) {
            vcd.cycle(&state.pins, &registers);
        }
    }

    /// Runs until something must be looked at. Gives an ending if the oldest call is given up.
    fn advance(&mut self) -> Result<Option<Ending>, String> {
        let holding = self.accepted < self.starts.len();
        let oldest = self.deadlines.get(self.outcomes.len()).copied();
        let (running, deadline) = (oldest.is_some(), oldest.unwrap_or(u64::MAX));
        let until = match self.layout.handshake {
            _ if !holding || self.vcd.is_some() => self.cycle + 1,
            Handshake::Every(n) => deadline.min(self.starts[self.accepted] + u64::from(n)),
            _ => deadline,
        };
        self.clock(until - self.cycle);
        let mut starved = false;
        for stream in &self.streams {
            stream.make_room(&mut self.state);
            starved |= stream.hungry(&self.state) > PATIENCE;
        }
        self.check(holding, running)?;
        let pins = &self.state.pins;
        self.accepted += pins[pin::READY] as usize;
        if pins[pin::DONE] == 0 {
            let ending = if starved {
                Ending::Starved
            } else {
                Ending::Limit
            };
            return Ok((starved || self.cycle >= deadline).then_some(ending));
        }
        if self.accepted == self.outcomes.len() {
            return Err(fault::STRAY_DONE.into());
        }
        let ending = match pins[pin::PANIC] {
            0 => Ending::Returned(self.results.iter().map(|&(pin, _)| pins[pin]).collect()),
            check => Ending::Panicked(check as u16),
        };
        self.finish(ending).map(|()| None)
    }

    fn check(&self, holding: bool, running: bool) -> Result<(), String> {
        let pins = &self.state.pins;
        if let Some(code) = (pins[pin::FAULT] as usize).checked_sub(1) {
            let what = [
                fault::BEYOND_THE_END,
                fault::WRITES_COLLIDE,
                fault::STRAY_BEAT,
                fault::BEAT_CHANGED,
            ][code % 4];
            return Err(format!("`{}` {what}", self.layout.memories[code / 4].name));
        }
        let ready = match self.layout.handshake {
            Handshake::Every(n) => {
                holding && self.cycle == self.starts[self.accepted] + u64::from(n)
            }
            _ => holding && pins[pin::DONE] == 1,
        };
        if (pins[pin::IDLE] == 1) == running {
            Err(fault::WRONG_IDLE.into())
        } else if (pins[pin::READY] == 1) != ready {
            Err(fault::WRONG_READY.into())
        } else if pins[pin::WRITE] == 1 && !running {
            Err(fault::STRAY_WRITE.into())
        } else {
            Ok(())
        }
    }

    fn finish(&mut self, ending: Ending) -> Result<(), String> {
        let mut streams = self.streams.iter().peekable();
        let mut memories = Vec::new();
        for (index, memory) in self.layout.memories.iter().enumerate() {
            let Some(stream) = streams.next_if(|stream| stream.memory == index) else {
                memories.push(self.state.memories[index].clone());
                continue;
            };
            if stream.hungry(&self.state) > 0 && matches!(ending, Ending::Returned(_)) {
                return Err(format!("`{}` {}", memory.name, fault::OVERREAD));
            }
            memories.push(stream.end(&mut self.state));
        }
        let cycles = match self.layout.handshake {
            Handshake::Combinational => 0,
            _ => self.cycle - self.starts[self.outcomes.len()],
        };
        self.outcomes.push(Outcome {
            ending,
            cycles,
            memories,
        });
        Ok(())
    }
}
