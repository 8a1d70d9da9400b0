//! Guesses what falls each time that a loop goes round.

use super::control::Control;
use crate::analysis::Loop;
use crate::check::{Expr, Fall, Rank, Ranks, Stride};
use crate::ir::{Def, Op, Value, mask, signed};

/// The most operations between a guard and a counter that are looked through.
const DEPTH: u32 = 6;

/// The most comparisons, and the most parameters, that one loop's guesses come from.
const MAX_SOURCES: usize = 6;

/// Wide enough for the trips of any nest whose cycles fit in a `u64`.
const NEST_WIDTH: u32 = 96;

/// What the back edges may do to a parameter.
#[derive(Clone, Copy, Default)]
struct Counter {
    /// The smallest step that is not 0.
    step: i128,
    stays: bool,
    restarts: bool,
    /// It takes steps up and steps down.
    wanders: bool,
}

struct Guesser<'a> {
    control: &'a Control<'a>,
    around: &'a Loop,
    /// The parameters that the loop's end depends on.
    params: Vec<(Value, Counter)>,
    comparisons: Vec<Value>,
}

/// Leaves in `ranks` the best rank that was proved for the loop.
pub fn find(control: &Control, ranks: &mut Ranks, around: &Loop) {
    let guesser = Guesser::new(control, around);
    let mut guesses = guesser.by_counters();
    guesses.extend(guesser.by_nest());
    let distances = [guesser.by_comparisons(ranks), guesser.by_pairs()].concat();
    guesses.extend(distances.into_iter().filter(|it| guesser.is_steady(&it[0])));
    let knowable = |expr: &Expr| {
        expr.all(&mut |part| !matches!(*part, Expr::Value(value) if !control.knowable[value]))
    };
    let mut prove = |value: &Expr, fall: Fall| {
        let rank = Rank {
            value: value.clone(),
            fall,
        };
        let most = ranks.prove(around.header, &rank).ok()?;
        Some((fall.rounds(most), rank))
    };
    let mut proved = Vec::new();
    for alternatives in &guesses {
        let Some((value, (rounds, rank))) = alternatives
            .iter()
            .find_map(|value| Some((value, prove(value, Fall::ByAny)?)))
        else {
            continue;
        };
        if knowable(value) && prove(value, Fall::ByOne).is_some() {
            return;
        }
        proved.push(prove(value, Fall::ByHalf).unwrap_or((rounds, rank)));
    }
    // A rank that can be worked out follows an outer counter, where the other is a constant.
    let worth = |(rounds, rank): &(u64, Rank)| {
        rounds.saturating_add(if knowable(&rank.value) {
            0
        } else {
            1 + rounds / 16
        })
    };
    if let Some((_, best)) = proved.into_iter().min_by_key(worth) {
        prove(&best.value, best.fall);
    }
}

/// Looks for the rows of a flattened nest, along which only its innermost counters move.
pub fn find_stride(control: &Control, ranks: &mut Ranks, around: &Loop) {
    let guesser = Guesser::new(control, around);
    let mut steps = Vec::new();
    for &(param, counter) in guesser.params.iter().filter(|it| control.knowable[it.0]) {
        steps.push((
            param,
            if counter.stays {
                0
            } else {
                counter.step as u128
            },
        ));
    }
    for race in guesser.races() {
        let length = race.until_passed(race.steps_left(0));
        let steps = steps.clone();
        if ranks.prove_stride(around.header, &Stride { length, steps }) {
            return;
        }
    }
}

/// A comparison of something that moves with a counter, and the end that it moves towards.
#[derive(Clone)]
struct Race {
    counter: Expr,
    end: Expr,
    width: u32,
    step: i128,
}

impl Race {
    fn low_and_high(&self) -> (Expr, Expr) {
        match self.step > 0 {
            true => (self.counter.clone(), self.end.clone()),
            false => (self.end.clone(), self.counter.clone()),
        }
    }

    /// The whole steps in the distance to the end, with `slack` added to that.
    fn steps_left(&self, slack: u128) -> Expr {
        let ((low, high), width) = (self.low_and_high(), self.width);
        let distance = high
            .minus(low, width)
            .plus(Expr::constant(slack, width), width);
        divided(distance, width, self.step)
    }

    /// `steps` while the counter is short of its end, and then 0.
    fn until_passed(&self, steps: Expr) -> Expr {
        let (low, high) = self.low_and_high();
        Expr::mux(
            self.width,
            low.less_than(high),
            steps,
            Expr::constant(0, self.width),
        )
    }
}

fn divided(expr: Expr, width: u32, step: i128) -> Expr {
    match step.unsigned_abs() {
        0 | 1 => expr,
        step => Expr::binary(Op::Div, width, expr, Expr::constant(step, width)),
    }
}

impl<'a> Guesser<'a> {
    fn new(control: &'a Control<'a>, around: &'a Loop) -> Self {
        let function = control.function;

        let follow =
            |value| control.is_inside(around, value) && function.def(value).access().is_none();
        let slice = control.slice(control.guards(around).ending, follow);
        let mut guesser = Self {
            control,
            around,
            params: Vec::new(),
            comparisons: Vec::new(),
        };
        let params = function.blocks[around.header]
            .params
            .iter()
            .filter(|param| slice.contains(param));
        let mut params: Vec<_> = params
            .map(|&param| (param, guesser.counter(param)))
            .collect();
        params.sort_by_key(|&(param, counter)| (counter.step == 0, function.width(param) == 1));
        guesser.params = params.into_iter().take(MAX_SOURCES).collect();
        let compares =
            |value: &Value| matches!(function.def(*value), Def::Op(Op::Eq | Op::LtU | Op::LtS, _));
        guesser.comparisons = slice
            .into_iter()
            .filter(|&value| compares(&value) && control.is_inside(around, value))
            .collect();
        guesser.comparisons.sort();
        guesser
    }

    fn counter(&self, param: Value) -> Counter {
        let (control, mut counter) = (self.control, Counter::default());
        for (from, arg) in control.arguments(self.around.header, param) {
            if control.loops.contains(self.around, from) {
                let offsets = self.offsets(arg, param, 2 * DEPTH);
                counter.restarts |= offsets.contains(&None);
                counter.stays |= offsets.contains(&Some(0));
                let steps = offsets
                    .into_iter()
                    .flatten()
                    .chain([counter.step])
                    .filter(|&step| step != 0);
                counter.wanders |= steps.clone().any(|it| it < 0) && steps.clone().any(|it| it > 0);
                counter.step = steps.min_by_key(|step| step.unsigned_abs()).unwrap_or(0);
            }
        }
        counter
    }

    /// What `value` may exceed `param` by; `None` for anything that is not a constant.
    fn offsets(&self, value: Value, param: Value, depth: u32) -> Vec<Option<i128>> {
        let (control, function) = (self.control, self.control.function);
        let of = |value: Value| self.offsets(value, param, depth - 1);
        let amounts = |value: Value| match (function.def(value), function.as_const(value)) {
            (_, Some(bits)) => Some(vec![signed(bits, function.width(value))]),
            (Def::Op(op @ (Op::Zext | Op::Sext), bit), _) if function.width(bit[0]) == 1 => {
                Some(vec![0, if *op == Op::Zext { 1 } else { -1 }])
            }
            _ => None,
        };
        let moved = |base: Value, amounts: Vec<i128>, sign: i128| {
            let each = |offset: Option<i128>| {
                amounts
                    .iter()
                    .map(move |amount| offset?.checked_add(amount.checked_mul(sign)?))
            };
            of(base).into_iter().flat_map(each).collect()
        };
        let mut offsets: Vec<_> = match function.def(value) {
            _ if value == param => vec![Some(0)],
            _ if depth == 0 || !control.is_inside(self.around, value) => vec![None],
            Def::Op(Op::Mux, operands) => [of(operands[1]), of(operands[2])].concat(),
            Def::Op(Op::Zext | Op::Sext | Op::Slice(0), operands) => of(operands[0]),
            Def::Op(op @ (Op::Add | Op::Sub), operands) => {
                match (amounts(operands[0]), amounts(operands[1])) {
                    (_, Some(amounts)) => {
                        moved(operands[0], amounts, if *op == Op::Add { 1 } else { -1 })
                    }
                    (Some(amounts), _) if *op == Op::Add => moved(operands[1], amounts, 1),
                    _ => vec![None],
                }
            }
            _ => vec![None],
        };
        offsets.sort();
        offsets.dedup();
        offsets
    }

    /// Whether no parameter in `expr` wanders.
    fn is_steady(&self, expr: &Expr) -> bool {
        let mut wanderers = self.params.iter().filter(|it| it.1.wanders);
        wanderers.all(|it| expr.all(&mut |part| *part != Expr::Value(it.0)))
    }

    /// The steps that a parameter has left in its range, and the most that this can be.
    fn room(&self, param: Value, step: i128) -> (Expr, u128) {
        let width = self.control.function.width(param);
        let range = self.control.facts.ranges.get(&param);
        let (first, span) = range.copied().unwrap_or((0, mask(width)));
        let room = match step > 0 {
            true => {
                Expr::constant(first.wrapping_add(span), width).minus(Expr::Value(param), width)
            }
            false => Expr::Value(param).minus(Expr::constant(first, width), width),
        };
        let most = span / step.unsigned_abs().max(1);
        (divided(room, width, step), most)
    }

    /// Each guess is a list of alternatives, the tightest first.
    fn by_counters(&self) -> Vec<Vec<Expr>> {
        let guess = |&(param, counter): &(Value, Counter)| match counter.step {
            0 => vec![self.room(param, -1).0, self.room(param, 1).0],
            step => vec![self.room(param, step).0],
        };
        self.params
            .iter()
            .filter(|(_, counter)| !counter.stays || counter.step == 0)
            .map(guess)
            .collect()
    }

    /// The counters of a flattened nest, as the digits of one number.
    fn by_nest(&self) -> Option<Vec<Expr>> {
        let mut digits: Vec<_> = self
            .params
            .iter()
            .filter(|(_, counter)| counter.step != 0)
            .copied()
            .collect();
        digits.sort_by_key(|(_, counter)| (counter.restarts, !counter.stays));
        let number = |digits: &[(Value, Counter)]| {
            let (mut total, mut weight) = (Expr::constant(0, NEST_WIDTH), 1u128);
            for &(param, counter) in digits.iter().rev() {
                let (room, most) = self.room(param, counter.step);
                let room = Expr::Op(Op::Zext, NEST_WIDTH, vec![room]);
                total = total.plus(room.times(weight, NEST_WIDTH), NEST_WIDTH);
                weight = weight.saturating_mul(most.saturating_add(1));
            }
            total
        };
        if digits.len() < 2 {
            return None;
        }
        let mut orders = vec![number(&digits)];
        let middle = digits.len() - 1;
        if middle > 2 {
            digits[1..middle].reverse();
            orders.push(number(&digits));
        }
        Some(orders)
    }

    /// The distance from a counter to what it is compared with, or to the most that this can be.
    fn by_comparisons(&self, ranks: &mut Ranks) -> Vec<Vec<Expr>> {
        let mut guesses = Vec::new();
        for race in self.races() {
            let ceiling = ranks.ceiling(self.around.header, &race.end);
            let ceiling = ceiling
                .filter(|&most| race.step > 0 && most < mask(race.width))
                .map(|most| Expr::constant(most, race.width))
                .filter(|most| *most != race.end);
            let capped = ceiling.map(|end| Race {
                end,
                ..race.clone()
            });
            for race in capped.into_iter().chain([race]) {
                let step = race.step.unsigned_abs();
                let (tight, loose) = (race.steps_left(step - 1), race.steps_left(step));
                // The first form needs no fact that the counter has not yet passed its end.
                guesses.push(vec![race.until_passed(tight.clone()), tight, loose]);
            }
        }
        guesses
    }

    fn races(&self) -> impl Iterator<Item = Race> {
        let races = self.comparisons.iter().filter_map(|&it| self.race(it));
        races.take(MAX_SOURCES)
    }

    fn race(&self, comparison: Value) -> Option<Race> {
        let function = self.control.function;
        let Def::Op(_, operands) = function.def(comparison) else {
            return None;
        };
        let moving = (0..2).filter_map(|side| {
            let moves = |(param, counter): &&(Value, Counter)| {
                counter.step != 0 && self.offsets(operands[side], *param, DEPTH) != [None]
            };
            Some((side, self.params.iter().find(moves)?.1))
        });
        let (side, Counter { step, .. }) = moving.min_by_key(|(_, counter)| counter.stays)?;
        Some(Race {
            counter: self.inline(operands[side], DEPTH)?,
            end: self.inline(operands[1 - side], DEPTH)?,
            width: function.width(operands[0]),
            step,
        })
    }

    /// The distance between two parameters that close in on one another.
    fn by_pairs(&self) -> Vec<Vec<Expr>> {
        let function = self.control.function;
        let params = self
            .params
            .iter()
            .map(|&(param, _)| param)
            .filter(|&param| function.width(param) > 1)
            .take(3);
        let pairs = params
            .clone()
            .flat_map(|a| params.clone().filter(move |&b| a != b).map(move |b| (a, b)));
        let guess = |(a, b): (Value, Value)| {
            let width = function.width(a).max(function.width(b));
            let [a, b] = [a, b].map(|param| Expr::resized(function, param, width));
            let distance = a.minus(b, width);
            vec![
                distance.clone(),
                distance.plus(Expr::constant(1, width), width),
            ]
        };
        pairs.map(guess).collect()
    }

    /// `value` in terms of what is available at the header.
    fn inline(&self, value: Value, depth: u32) -> Option<Expr> {
        let (function, cfg) = (self.control.function, self.control.cfg);
        match function.def(value) {
            _ if cfg.available(function, value, self.around.header) => Some(Expr::Value(value)),
            Def::Op(op, operands) if depth > 0 => {
                let operands = operands
                    .iter()
                    .map(|&operand| self.inline(operand, depth - 1));
                Some(Expr::Op(
                    *op,
                    function.width(value),
                    operands.collect::<Option<_>>()?,
                ))
            }
            _ => None,
        }
    }
}
