//! Makes a failing input simpler while it still fails.

use crate::design::{Argument, Passing};
use crate::value::Value;

/// Shortens streams, clears runs of numbers and then lowers each, in at most `attempts` tries.
pub(super) fn shrink(
    arguments: &[Argument],
    input: Value,
    attempts: usize,
    fails: &mut dyn FnMut(&Value) -> bool,
) -> Value {
    let mut search = Search {
        best: input,
        attempts,
        fails,
    };
    loop {
        let before = search.best.clone();
        for (index, argument) in arguments.iter().enumerate() {
            if argument.passing == Passing::Input {
                search.shorten(index);
            }
        }
        search.clear();
        search.lower();
        if search.best == before {
            return before;
        }
    }
}

struct Search<'a> {
    best: Value,
    attempts: usize,
    fails: &'a mut dyn FnMut(&Value) -> bool,
}

impl Search<'_> {
    /// Keeps the change if it is one, and the input still fails.
    fn attempt(&mut self, change: impl FnOnce(&mut Value)) -> bool {
        if self.attempts == 0 {
            return false;
        }
        let mut candidate = self.best.clone();
        change(&mut candidate);
        if candidate == self.best {
            return false;
        }
        self.attempts -= 1;
        let keep = (self.fails)(&candidate);
        if keep {
            self.best = candidate;
        }
        keep
    }

    fn shorten(&mut self, index: usize) {
        let length = |search: &Self| search.best.at(index).members().len();
        for run in halves(length(self)) {
            let mut start = 0;
            while start + run <= length(self) && run < length(self) {
                let cut = |input: &mut Value| {
                    if let Value::List(arguments) = input
                        && let Value::List(beats) = &mut arguments[index]
                    {
                        beats.drain(start..start + run);
                    }
                };
                if !self.attempt(cut) {
                    start += run;
                }
            }
        }
    }

    fn clear(&mut self) {
        let count = numbers(&mut self.best).len();
        for run in halves(count) {
            let zero: Vec<bool> = numbers(&mut self.best).iter().map(|n| **n == 0).collect();
            for (chunk, zero) in zero.chunks(run).enumerate() {
                if zero.contains(&false) {
                    self.attempt(|input| {
                        let chosen = numbers(input).into_iter().skip(chunk * run).take(run);
                        chosen.for_each(|number| *number = 0);
                    });
                }
            }
        }
    }

    /// Bisects each number towards zero.
    fn lower(&mut self) {
        let start: Vec<u128> = numbers(&mut self.best).iter().map(|n| **n).collect();
        for (index, number) in start.into_iter().enumerate() {
            let (mut passes, mut fails) = (0, number as i128);
            while fails.abs_diff(passes) > 1 && self.attempts > 0 {
                let middle = match passes {
                    0 => fails.signum(),
                    _ => passes.midpoint(fails),
                };
                if self.attempt(|input| *numbers(input)[index] = middle as u128) {
                    fails = middle;
                } else {
                    passes = middle;
                }
            }
        }
    }
}

/// `length`, its half and so on down to 1.
fn halves(length: usize) -> impl Iterator<Item = usize> {
    let next = |&run: &usize| (run > 1).then(|| run.div_ceil(2));
    core::iter::successors((length > 0).then_some(length), next)
}

fn numbers(value: &mut Value) -> Vec<&mut u128> {
    let (mut found, mut pending) = (Vec::new(), vec![value]);
    while let Some(value) = pending.pop() {
        match value {
            Value::Int(number) => found.push(number),
            Value::List(members) | Value::Variant(_, members) => {
                pending.extend(members.iter_mut().rev());
            }
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_least_failing_numbers() {
        let input = Value::List(
            (1..=64)
                .map(|n| Value::Int((n * -999i128) as u128))
                .collect(),
        );
        let mut fails =
            |input: &Value| (input.at(20).int() as i128) < -70 && input.at(3).int() != 0;
        let mut want = vec![Value::Int(0); 64];
        (want[3], want[20]) = (Value::Int(-1i128 as u128), Value::Int(-71i128 as u128));
        assert_eq!(shrink(&[], input, 200, &mut fails), Value::List(want));
    }
}
