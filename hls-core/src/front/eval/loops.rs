//! Loops: run at compile time, unrolled, or kept as loops in the hardware.
//!
//! The first trip is evaluated with what is known on entry. If it makes no hardware, so are the
//! next. Otherwise the attempt is abandoned, and what it changed becomes the parameters of a loop
//! header; trips are evaluated from there until nothing more changes. The outcome is remembered,
//! so that a nest costs the square of its depth, not a power.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::call::{mix, site};
use super::flow::{Edge, Join, reached};
use super::memory::stores;
use super::slots::Slots;
use super::template::{Widen, fill};
use super::{Cause, Evaluator, Pos, Res, Stop, Val, Wire, limits};
use crate::front::emit::{Reach, Work};
use crate::front::tree::Expr;
use crate::ir::{Block, LoopInfo, Target};
use crate::options::Calls;

/// The steps that may go to running long loops at compile time, where hardware could do it.
const VOLUNTARY_STEPS: u64 = 2_000_000;
/// A loop of so many trips may be unrolled to keep an array in registers.
const FEW_TRIPS: u64 = 64;
/// After so many trips, the loop is to blame if evaluation exceeds a limit.
const MANY_TRIPS: u64 = 1000;
/// A loop over an array of so many values may be unrolled to spare the multiplexer.
pub const FEW_ITEMS: usize = 8;
/// The weight of the code that unrolling may cost where it is a choice.
const FEW_OPERATORS: u64 = 400;

/// After so many trips that may each be the last, and twice as many, and so on, the prover is asked
/// whether another can follow. Loops over 16, 32 or 64 bits have just ended then.
const FIRST_QUESTION: u64 = 18;

#[derive(Default)]
pub struct Loops {
    plans: FxHashMap<u64, Plan>,
    /// The hints of the loops in progress.
    hints: Vec<Hints>,
    volunteered: u64,
    /// How many of the loops in progress are being tried at compile time.
    free: u32,
    /// How often a run-time value was put in an array.
    pub shuffles: u64,
    /// How often a small array was moved to a RAM.
    pub spills: u64,
    /// How often one of a few values was picked by a run-time index.
    pub picks: u64,
}

#[derive(Clone, Copy, Default)]
struct Hints {
    info: LoopInfo,
    fully: bool,
}

/// The slots that a loop changes, each with its template.
type Changes = Vec<(usize, Val)>;

#[derive(Clone)]
enum Plan {
    Keep(Rc<Changes>),
    Unroll(Reason),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Reason {
    /// It makes no hardware.
    Free,
    /// It keeps a small array in registers.
    Registers,
    /// It visits the few items of an array that is in no RAM.
    Items,
    /// Its body needs to know what changes from trip to trip.
    Staging,
    /// A const, an option or a hint demands it.
    Demanded,
}

/// All that it takes to abandon an attempt.
pub struct Start {
    block: Block,
    slots: Slots,
    pending: usize,
    work: Work,
    spills: u64,
    context: u64,
    pos: Pos,
    /// It is a `for` over a constant range.
    is_counted: bool,
}

/// Evaluates one trip, whose paths to the next trip end at the join.
type Trip<'t, 'a> = &'t mut dyn FnMut(&mut Evaluator<'a>, Join) -> Res<()>;

/// Finds out whether the trips of a loop that must be unrolled have come to an end.
struct Doubts {
    /// The trips so far that may each have been the last.
    uncertain: u64,
    /// How many of them there will be when the prover is next asked.
    question: Option<u64>,
    /// The block at the end of each trip, with the work done by then.
    marks: Vec<(Block, Work)>,
}

/// How an attempt at unrolling went.
enum Unrolled {
    Done,
    /// With the slots after the first trip, and whether that trip moved a small array to a RAM.
    GaveUp(Slots, bool),
}

impl<'a> Evaluator<'a> {
    pub(super) fn hint(&mut self, name: &str, number: u32) -> Res<Val> {
        match (self.loops.hints.last_mut(), name) {
            (Some(hints), "unroll") => hints.info.unroll = Some(number),
            (Some(hints), "ii") => hints.info.interval = Some(number),
            (Some(hints), _) => hints.fully = true,
            (None, _) => {
                return Err(self.refuse(
                    format!("`hint::{name}` is in no loop"),
                    "make it the first statement of a loop's body",
                ));
            }
        }
        Ok(Val::Unit)
    }

    fn hints(&self) -> Hints {
        self.loops.hints.last().copied().unwrap_or_default()
    }

    /// Evaluates a loop. Its exits are left pending.
    pub(super) fn run_loop(
        &mut self,
        expr: &Expr,
        is_counted: bool,
        trip: Trip<'_, 'a>,
    ) -> Res<()> {
        let demanded = self.in_const || self.is_flat();
        let mut start = self.checkpoint();
        start.context = mix(self.context, site(expr) as u64);
        start.is_counted = is_counted;
        if demanded {
            // Without a way back, a table that the loop fills in need not be copied.
            start.slots = Slots::default();
        }
        let outer = self.context;
        self.loops.hints.push(Hints::default());
        let result = match demanded {
            true => self.unroll(&start, Reason::Demanded, trip).map(drop),
            false => self.choose_plan(&start, trip),
        };
        self.loops.hints.pop();
        (self.context, self.build.pos) = (outer, start.pos);
        result
    }

    pub(super) fn checkpoint(&self) -> Start {
        Start {
            block: self.build.block,
            slots: self.slots.clone(),
            pending: self.pending.len(),
            work: self.build.work,
            spills: self.loops.spills,
            context: self.context,
            pos: self.build.pos,
            is_counted: false,
        }
    }

    /// Abandons all since `start`.
    pub(super) fn restart(&mut self, start: &Start) {
        self.build.pos = start.pos;
        self.build.resume(start.block);
        self.build.work = start.work;
        self.slots = start.slots.clone();
        self.pending.truncate(start.pending);
        self.loops.spills = start.spills;
    }

    fn attempt(&mut self, start: &Start, reason: Reason, trip: Trip<'_, 'a>) -> Res<Unrolled> {
        self.restart(start);
        let outer = self.loops.free;
        self.loops.free = if reason == Reason::Free { outer + 1 } else { 0 };
        let outcome = self.unroll(start, reason, trip);
        self.loops.free = outer;
        let outcome = outcome?;
        if matches!(outcome, Unrolled::Done) && !matches!(reason, Reason::Free | Reason::Demanded) {
            self.loops.plans.insert(start.context, Plan::Unroll(reason));
        }
        Ok(outcome)
    }

    fn choose_plan(&mut self, start: &Start, trip: Trip<'_, 'a>) -> Res<()> {
        let mut changes = Changes::new();
        let mut untried = vec![Reason::Staging];
        match self.loops.plans.get(&start.context).cloned() {
            Some(Plan::Keep(earlier)) => {
                for (slot, like) in earlier.iter().filter(|(slot, _)| *slot < start.slots.len()) {
                    changes.push((
                        *slot,
                        self.widen(start.slots.get(*slot), like, Widen::Like)?,
                    ));
                }
            }
            plan => {
                let reason = match plan {
                    Some(Plan::Unroll(reason)) => reason,
                    _ => Reason::Free,
                };
                let Unrolled::GaveUp(after, spilled) = self.attempt(start, reason, trip)? else {
                    return Ok(());
                };
                self.widen_changes(start, &mut changes, &start.slots, &after, Widen::Exactly)?;
                if reason == Reason::Free {
                    untried.extend((!spilled).then_some(Reason::Registers));
                    untried.push(Reason::Items);
                }
            }
        }
        let mut failure = match self.keep(start, changes, untried, trip) {
            Err(Stop::Failed(failure)) if failure.cause == Cause::NotKnown => failure,
            other => return other,
        };
        match self.attempt(start, Reason::Staging, trip) {
            Ok(Unrolled::Done) => return Ok(()),
            Err(Stop::Failed(later)) if later.cause != Cause::TooMuch => failure = later,
            Err(Stop::Failed(later)) if later.error.pos == start.pos => {
                failure.error.remedy = format!(
                    "if it only follows from the loop on line {}, which has too many trips to \
                     unroll, compute a table before that loop; otherwise {}",
                    start.pos.line, failure.error.remedy
                );
                failure.cause = Cause::TooMuch;
            }
            _ => {}
        }
        Err(Stop::Failed(failure))
    }

    /// Evaluates one trip, and says whether another may follow.
    fn one_trip(&mut self, start: &Start, context: u64, trip: Trip<'_, 'a>) -> Res<bool> {
        self.build.pos = start.pos;
        self.spend(4)?;
        self.context = mix(start.context, context);
        let next = self.join();
        reached(trip(self, next))?;
        Ok(reached(self.land(next))?.is_some())
    }

    fn unroll(&mut self, start: &Start, mut reason: Reason, trip: Trip<'_, 'a>) -> Res<Unrolled> {
        let shuffles = self.loops.shuffles;
        let mut doubts = Doubts {
            uncertain: 0,
            question: (!start.is_counted).then_some(FIRST_QUESTION),
            marks: Vec::new(),
        };
        let mut first = None;
        for trips in 0.. {
            let (steps, volunteered) = (self.steps, self.loops.volunteered);
            let exits = self.pending.len();
            // Only the first free trip shares the plans of its inner loops with `keep`.
            let context = if reason == Reason::Free {
                trips
            } else {
                !trips
            };
            let is_long =
                trips > MANY_TRIPS || (reason == Reason::Demanded && doubts.uncertain > FEW_TRIPS);
            match self.one_trip(start, context, trip) {
                Ok(true) => {}
                Ok(false) if self.regrets(start, reason, self.loops.shuffles - shuffles) => {
                    first.get_or_insert_with(|| (start.slots.clone(), true));
                    break;
                }
                Ok(false) => return Ok(Unrolled::Done),
                Err(Stop::Failed(failure)) if failure.cause == Cause::TooMuch && is_long => {
                    return Err(self.too_many_trips(start));
                }
                Err(stop) => return Err(stop),
            }
            doubts.uncertain += u64::from(self.pending.len() > exits);
            if reason == Reason::Demanded || self.hints().fully {
                reason = Reason::Demanded;
                if self.has_ended(start, &mut doubts)? {
                    return Ok(Unrolled::Done);
                }
                continue;
            }
            if trips == 0 {
                first = Some((self.slots.clone(), self.loops.spills > start.spills));
            } else if reason == Reason::Free {
                self.loops.volunteered = volunteered + (self.steps - steps);
            }
            if !self.is_worthwhile(start, reason, trips, doubts.uncertain) {
                break;
            }
        }
        let (after, spilled) = first.unwrap_or_default();
        Ok(Unrolled::GaveUp(after, spilled))
    }

    /// Whether to go on unrolling after the trip numbered `trips`.
    fn is_worthwhile(&self, start: &Start, reason: Reason, trips: u64, uncertain: u64) -> bool {
        let work = self.build.work;
        let is_within =
            |weight| work.weight - start.work.weight <= weight && work.loops == start.work.loops;
        match reason {
            Reason::Free => {
                let allowance = VOLUNTARY_STEPS << u32::from(trips < FEW_TRIPS);
                // If the first trip changed nothing, no other will.
                let is_idle = trips == 0 && self.changed_since(start).is_empty();
                work == start.work && self.loops.volunteered < allowance && !is_idle
            }
            Reason::Registers => {
                trips < FEW_TRIPS && is_within(FEW_OPERATORS) && self.loops.spills == start.spills
            }
            Reason::Items => trips < FEW_ITEMS as u64 && is_within(FEW_OPERATORS / 2),
            Reason::Staging => uncertain <= limits::UNCERTAIN_TRIPS,
            Reason::Demanded => true,
        }
    }

    /// Whether no run is left for another trip. If so, the trips that none makes are abandoned.
    fn has_ended(&mut self, start: &Start, doubts: &mut Doubts) -> Res<bool> {
        let uncertain = doubts.uncertain;
        if uncertain > 0 {
            doubts.marks.push((self.build.block, self.build.work));
        }
        if doubts.question == Some(uncertain) {
            doubts.question = match self.build.reach(start.block) {
                Reach::Never(dead) => {
                    self.cut_off(start, dead, &doubts.marks);
                    return Ok(true);
                }
                Reach::Sometimes => Some((uncertain * 2).min(limits::UNCERTAIN_TRIPS + 1)),
                Reach::Unknown => None,
            };
        }
        match uncertain > limits::UNCERTAIN_TRIPS {
            true => Err(self.unbounded(start)),
            false => Ok(false),
        }
    }

    /// Abandons the code from `dead` on.
    fn cut_off(&mut self, start: &Start, dead: Block, marks: &[(Block, Work)]) {
        let build = &mut self.build;
        let lost = |edge: &mut Edge| build.dominates(dead, edge.block);
        self.pending.extract_if(start.pending.., lost).count();
        if let Some(&(_, work)) = marks.iter().find(|mark| build.dominates(dead, mark.0)) {
            build.work = work;
        }
        build.function.blocks[dead].exits.clear();
    }

    /// Whether a loop that was unrolled to its end is better kept after all.
    fn regrets(&self, start: &Start, reason: Reason, shuffles: u64) -> bool {
        match reason {
            Reason::Registers => self.loops.spills > start.spills,
            // Within another such loop, the arrays may be only partly filled so far.
            Reason::Free if shuffles > FEW_TRIPS && self.loops.free == 1 => {
                let costly = |&slot: &usize| stores(self.slots.get(slot)) > FEW_TRIPS as usize;
                self.changed_since(start).iter().any(costly)
            }
            _ => false,
        }
    }

    fn changed_since(&self, start: &Start) -> Vec<usize> {
        let mut changed = Vec::new();
        start.slots.differences(&self.slots, &mut changed);
        changed
    }

    /// Makes `changes` cover a trip from `before` to `after`, and says whether it already did.
    fn widen_changes(
        &mut self,
        start: &Start,
        changes: &mut Changes,
        before: &Slots,
        after: &Slots,
        how: Widen,
    ) -> Res<bool> {
        let mut changed = Vec::new();
        before.differences(after, &mut changed);
        let mut covered = true;
        for slot in changed {
            let found = changes.binary_search_by_key(&slot, |(slot, _)| *slot);
            let index = found.unwrap_or_else(|index| {
                changes.insert(index, (slot, start.slots.get(slot).clone()));
                index
            });
            let wider = self.widen(&changes[index].1, after.get(slot), how)?;
            covered &= wider == changes[index].1;
            changes[index].1 = wider;
        }
        Ok(covered)
    }

    /// Makes a loop in the hardware, unless a reason to unroll it turns up.
    fn keep(
        &mut self,
        start: &Start,
        mut changes: Changes,
        mut untried: Vec<Reason>,
        trip: Trip<'_, 'a>,
    ) -> Res<()> {
        for round in 0.. {
            self.restart(start);
            let (header, params) = self.open_header(&changes)?;
            let (before, picks) = (self.slots.clone(), self.loops.picks);
            let again = self.one_trip(start, 0, trip)?;
            let (after, hints) = (self.slots.clone(), self.hints());
            if hints.fully {
                return self.attempt(start, Reason::Demanded, trip).map(drop);
            }
            let how = if round < 2 {
                Widen::Exactly
            } else {
                Widen::Eagerly
            };
            let covered =
                !again || self.widen_changes(start, &mut changes, &before, &after, how)?;
            let unhinted = hints.info.unroll.or(hints.info.interval).is_none();
            let varies = |(_, template): &(usize, Val)| template.any(&mut |v| *v == Val::Varying);
            let promising = untried.iter().position(|reason| match reason {
                Reason::Registers => unhinted && self.loops.spills > start.spills,
                Reason::Items => unhinted && self.loops.picks > picks,
                // A float that changes may be wanted after the loop, if not in it.
                _ => changes.iter().any(varies),
            });
            if let Some(reason) = promising.map(|position| untried.remove(position)) {
                if let Unrolled::Done = self.attempt(start, reason, trip)? {
                    return Ok(());
                }
            } else if covered {
                self.build.pos = start.pos;
                if again {
                    let args = self.header_arguments(&changes)?;
                    assert_eq!(args.len(), params.len());
                    let args = args.iter().zip(params).map(|(arg, own)| arg.unwrap_or(own));
                    let args: Vec<Wire> = args.collect();
                    self.build
                        .leave(self.build.block, Target::Block(header), &args);
                }
                let pos = start.pos;
                self.build.function.blocks[header].header = Some(LoopInfo { pos, ..hints.info });
                break;
            }
        }
        (self.loops.plans).insert(start.context, Plan::Keep(Rc::new(changes)));
        Ok(())
    }

    /// Also moves arrays to their templates' RAMs. So `changes` must be the latest: a slot whose
    /// array is replaced joins it without a wider template.
    fn header_arguments(&mut self, changes: &Changes) -> Res<Vec<Option<Wire>>> {
        let mut args = Vec::new();
        for (slot, template) in changes {
            self.conform(template, &self.slots.get(*slot).clone(), &mut args)?;
        }
        Ok(args)
    }

    /// Goes on in a new header, and gives it with its parameters.
    fn open_header(&mut self, changes: &Changes) -> Res<(Block, Vec<Wire>)> {
        let args = self.header_arguments(changes)?;
        let template = Val::record(changes.iter().map(|(_, value)| value.clone()).collect());
        let (header, mut params) = (self.build.new_header(), Vec::new());
        let values = fill(&template, &mut |width| {
            params.push(self.build.param(header, width));
            params[params.len() - 1]
        });
        let zero = |param: &Wire| Wire::Const(0, param.width());
        let args = args.iter().zip(&params);
        let args: Vec<Wire> = args.map(|(arg, own)| arg.unwrap_or(zero(own))).collect();
        (self.build).leave(self.build.block, Target::Block(header), &args);
        self.build.block = header;
        for (index, (slot, _)) in changes.iter().enumerate() {
            self.name_slot(*slot, values.part(index));
            self.slots.set(*slot, values.part(index).clone());
        }
        Ok((header, params))
    }

    fn demand(&self) -> &'static str {
        match self.options.calls {
            _ if self.in_const => "a const",
            Calls::Combinational => "`comb`",
            Calls::Every(_) => "`ii`",
            Calls::Sequential => "`hint::unroll_fully`",
        }
    }

    fn too_many_trips(&mut self, start: &Start) -> Stop {
        self.build.pos = start.pos;
        let (size, steps) = (limits::SIZE, limits::STEPS);
        if self.in_const {
            return self.stop(
                Cause::TooMuch,
                format!("this loop in a const exceeds the limit of {steps} steps"),
                "compute the value ahead of time, and write it out",
            );
        }
        self.stop(
            Cause::TooMuch,
            format!(
                "this loop has too many trips to unroll: it exceeds the limit of {size} \
                 operations, or of {steps} steps at compile time"
            ),
            format!(
                "give it fewer trips, or let it stay a loop by removing {}",
                self.demand()
            ),
        )
    }

    fn unbounded(&mut self, start: &Start) -> Stop {
        self.build.pos = start.pos;
        let (demand, limit) = (self.demand(), limits::UNCERTAIN_TRIPS);
        self.stop(
            Cause::NotKnown,
            format!(
                "{demand} needs this loop unrolled, but its trips depend on run-time values and \
                 have no known bound within the limit of {limit}"
            ),
            format!("write it as a `for` over a constant range with a `break`, or remove {demand}"),
        )
    }
}
