//! The followed part of a block, as steps over numbers that may be unknown.

use super::{Ranks, Route};
use crate::check::Expr;
use crate::ir::{Block, Def, Exit, MemoryKind, Op, Schedule, Target, Value, mask};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// A number, if it is known.
pub type Known = Option<u128>;

/// A place in [`Program::slots`]. Nothing is ever written to the first.
pub type Slot = usize;

/// A parameter's first value, how far it may be beyond that, and its width.
type Span = (u128, u128, u32);

const UNKNOWN: Slot = 0;

enum Work {
    Op(Op),
    /// With the guard and the address as operands.
    Rom(Arc<[u128]>),
}

pub struct Instruction {
    work: Work,
    operands: Vec<(Slot, u32)>,
    width: u32,
    pub result: Slot,
    pub guessed: bool,
}

pub struct Way {
    pub guard: Slot,
    pub target: Target,
    pub cost: u64,
    pub is_back: bool,
    /// What the target remembers, each with a range that it is proved to be in.
    pub state: Vec<(Slot, Option<Span>)>,
    /// The target's rank as it stands, and after this exit.
    pub rank: [Slot; 2],
}

#[derive(Default)]
pub struct Program {
    /// After the first come the block's remembered values.
    pub slots: Vec<Known>,
    pub body: Vec<Instruction>,
    pub ways: Vec<Way>,
    /// The length of the block's stride.
    pub length: Slot,
    /// What a pass of it adds to each remembered value, if that is proved, and the value's width.
    pub steps: Vec<(Known, u32)>,
}

impl Instruction {
    pub fn run(&self, slots: &[Known]) -> Known {
        let (operands, mut values) = (self.operands.as_slice(), [(0, 0); 3]);
        let (first, last) = (slots[operands[0].0], slots[operands[operands.len() - 1].0]);
        let op = match &self.work {
            Work::Op(op) => *op,
            Work::Rom(_) if first? == 0 => return Some(0),
            Work::Rom(words) => {
                return words
                    .get(usize::try_from(last?).ok()?)
                    .map(|word| word & mask(self.width));
            }
        };
        match (op, first, last) {
            (Op::Mux, Some(1), _) => return slots[operands[1].0],
            (Op::Mux, Some(_), _) => return last,
            (Op::Mux, None, _) => return last.filter(|_| last == slots[operands[1].0]),
            (Op::And, Some(0), _) | (Op::And, _, Some(0)) => return Some(0),
            (Op::Or, Some(1), _) | (Op::Or, _, Some(1)) if self.width == 1 => return Some(1),
            (_, Some(first), Some(last)) => {
                (values[0], values[1]) = (
                    (first, operands[0].1),
                    (last, operands[operands.len() - 1].1),
                )
            }
            _ => return None,
        }
        Some(op.eval(self.width, &values[..operands.len()]))
    }
}

struct Builder<'a> {
    ranks: &'a Ranks<'a>,
    schedule: &'a Schedule,
    route: &'a Route,
    program: Program,
    places: FxHashMap<Value, Slot>,
}

/// The values that `block` remembers. Only those that are available there can be right.
pub fn remembered<'a>(
    ranks: &'a Ranks,
    route: &'a Route,
    block: Block,
) -> impl Iterator<Item = Value> + 'a {
    let (function, cfg) = (ranks.chain.function(), ranks.chain.cfg());
    let listed = route.remembered.get(&block).into_iter().flatten().copied();
    listed.filter(move |&value| cfg.available(function, value, block))
}

impl Program {
    pub fn new(ranks: &Ranks, schedule: &Schedule, route: &Route, block: Block) -> Self {
        let function = ranks.chain.function();
        let mut builder = Builder {
            ranks,
            schedule,
            route,
            program: Self::default(),
            places: FxHashMap::default(),
        };
        builder.slot(None);
        for value in remembered(ranks, route, block) {
            let slot = builder.slot(None);
            builder.places.insert(value, slot);
        }
        for &value in function.blocks[block]
            .body
            .iter()
            .filter(|value| route.followed.contains(value))
        {
            builder.instruction(value);
        }
        for (index, exit) in function.blocks[block].exits.iter().enumerate() {
            let way = builder.way(block, index, exit);
            builder.program.ways.push(way);
        }
        if let Some(stride) = ranks.stride(block) {
            builder.program.length = builder.expr(&stride.length, &|value| value).0;
            let step = |value: Value| match function.blocks[block].params.contains(&value) {
                true => stride
                    .steps
                    .iter()
                    .find(|step| step.0 == value)
                    .map(|step| step.1),
                false => Some(0),
            };
            let steps =
                remembered(ranks, route, block).map(|value| (step(value), function.width(value)));
            builder.program.steps = steps.collect();
        }
        builder.program
    }
}

impl Builder<'_> {
    fn slot(&mut self, known: Known) -> Slot {
        self.program.slots.push(known);
        self.program.slots.len() - 1
    }

    fn value(&mut self, value: Value) -> (Slot, u32) {
        let function = self.ranks.chain.function();
        let slot = match function.as_const(value) {
            None => self.places.get(&value).map_or(UNKNOWN, |&slot| slot),
            known => self.slot(known),
        };
        (slot, function.width(value))
    }

    fn push(&mut self, work: Work, operands: Vec<(Slot, u32)>, width: u32, guessed: bool) -> Slot {
        let result = self.slot(None);
        self.program.body.push(Instruction {
            work,
            operands,
            width,
            result,
            guessed,
        });
        result
    }

    fn instruction(&mut self, value: Value) {
        let function = self.ranks.chain.function();
        let (work, operands) = match *function.def(value) {
            Def::Op(op, ref operands) => (Work::Op(op), operands.clone()),
            Def::Load {
                mem,
                address,
                guard,
                ..
            } => match &function.memories[mem].kind {
                MemoryKind::Rom(words) => (Work::Rom(words.clone()), vec![guard, address]),
                // Its result is unknown, but it may still be a bit to guess.
                _ => (Work::Rom(Arc::new([])), vec![guard, address]),
            },
            _ => return,
        };
        let (operands, width) = (
            operands.into_iter().map(|part| self.value(part)).collect(),
            function.width(value),
        );
        let slot = self.push(
            work,
            operands,
            width,
            width == 1 && self.route.guessed.contains(&value),
        );
        self.places.insert(value, slot);
    }

    /// A proved rank or length, with each of its values replaced by what `now` says.
    fn expr(&mut self, expr: &Expr, now: &dyn Fn(Value) -> Value) -> (Slot, u32) {
        match *expr {
            Expr::Value(value) => self.value(now(value)),
            Expr::Const(bits, width) => (self.slot(Some(bits & mask(width))), width),
            Expr::Op(op, width, ref operands) => {
                let operands = operands.iter().map(|part| self.expr(part, now)).collect();
                (self.push(Work::Op(op), operands, width, false), width)
            }
            _ => unreachable!("a proved expression has no other parts"),
        }
    }

    fn way(&mut self, block: Block, index: usize, exit: &Exit) -> Way {
        let (ranks, route, chain) = (self.ranks, self.route, self.ranks.chain);
        let mut way = Way {
            guard: self.value(exit.guard).0,
            target: exit.target,
            cost: self.schedule.cost(block, index).into(),
            is_back: false,
            state: Vec::new(),
            rank: [UNKNOWN; 2],
        };
        let Target::Block(next) = exit.target else {
            return way;
        };
        let (function, cfg) = (chain.function(), chain.cfg());
        let params = &function.blocks[next].params;
        let after = |value: Value| {
            params
                .iter()
                .position(|&param| param == value)
                .map_or(value, |at| exit.args[at])
        };
        let is_summed = cfg.is_header(next) && !route.stepped.contains(&next);
        way.is_back = cfg.dominates(next, block);
        for value in remembered(ranks, route, next) {
            // One pass through a loop that is summed must stand for all of them.
            let slot = if is_summed && params.contains(&value) {
                UNKNOWN
            } else {
                self.value(after(value)).0
            };
            let range = chain
                .facts()
                .ranges
                .get(&value)
                .filter(|_| params.contains(&value));
            way.state.push((
                slot,
                range.map(|&(first, span)| (first, span, function.width(value))),
            ));
        }
        if let Some((rank, _)) = ranks.get(next) {
            way.rank[1] = self.expr(&rank.value, &after).0;
            if way.is_back {
                way.rank[0] = self.expr(&rank.value, &|value| value).0;
            }
        }
        way
    }
}
