//! Schedules that are legal but arbitrary, and schedules with a fault, for testing what follows.

use super::Setting;
use crate::check::Facts;
use crate::ir::{Block, Cfg, Def, Function, Schedule, Unit};
use crate::options::{Calls, Options};

/// A seeded source of choices, which always gives 0 for the real scheduler.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Dice(Option<u64>);

impl Dice {
    pub const NONE: Self = Self(None);

    /// A number below `sides` that depends on the seed, `salt` and `sides` alone.
    pub fn roll(self, salt: usize, sides: u32) -> u32 {
        let Some(seed) = self.0 else { return 0 };
        let mut bits = seed;
        for part in [salt as u64, sides.into(), 1] {
            bits = (bits ^ part)
                .wrapping_add(1)
                .wrapping_mul(0x9e37_79b9_7f4a_7c15);
            bits ^= bits >> 29;
        }
        (bits % u64::from(sides.max(1))) as u32
    }

    fn pick<T: Copy>(self, salt: usize, among: &[T]) -> Option<T> {
        among
            .get(self.roll(salt, among.len() as u32) as usize)
            .copied()
    }
}

/// A legal schedule with random delays, intervals, bypasses, ports and sharing.
///
/// `None` if the function's `ii = n` can't be met.
pub fn random(function: &Function, facts: &Facts, seed: u64) -> Option<Schedule> {
    let dice = Dice(Some(seed));
    let calls = function.interface.calls;
    let options = Options {
        clock_mhz: dice.pick(0, &[10.0, 50.0, 100.0, 200.0, 1000.0])?,
        calls,
        multipliers: dice
            .pick(1, &[None, Some(1), Some(2)])?
            .filter(|_| calls == Calls::Sequential),
        dividers: dice.pick(2, &[None, Some(1)])?,
        ..Options::default()
    };
    let plan = |dice| {
        let setting = Setting::new(function, facts, &options, dice);
        setting.plan(setting.resources()).ok()
    };
    let jittered = (calls != Calls::Combinational)
        .then(|| plan(dice))
        .flatten();
    Some(jittered.or_else(|| plan(Dice::NONE))?.schedule)
}

/// `schedule` with one cycle, port, operator, interval or size changed. It may still be legal.
pub fn with_fault(function: &Function, schedule: &Schedule, seed: u64) -> Schedule {
    let mut faulty = schedule.clone();
    let order = Cfg::new(function).order;
    for attempt in 0..64 {
        let dice = Dice(Some(seed.wrapping_mul(64).wrapping_add(attempt)));
        damage(function, &order, &mut faulty, dice);
        if faulty != *schedule {
            break;
        }
    }
    faulty
}

fn damage(function: &Function, order: &[Block], schedule: &mut Schedule, dice: Dice) -> Option<()> {
    let step = dice.pick(0, &[-2, -1, -1, 1, 2])?;
    let nudge = |number: &mut u32| *number = number.saturating_add_signed(step);
    let block = dice.pick(1, order)?;
    let (data, timing) = (&function.blocks[block], &mut schedule.blocks[block]);
    let value = dice.pick(2, &[&data.params[..], &data.body].concat());
    let access = || function.def(value?).access();
    match dice.roll(3, 10) {
        0 => nudge(
            timing
                .exits
                .get_mut(dice.roll(4, data.exits.len() as u32) as usize)?,
        ),
        1 => nudge(timing.interval.as_mut()?),
        2 => nudge(&mut timing.length),
        3 => {
            access()?;
            schedule.slots[value?].port ^= 1;
        }
        4 => {
            let words = &mut schedule.memories[access()?.0].words;
            *words -= words.div_ceil(4);
        }
        5 => {
            let op = |value| match function.def(value) {
                Def::Op(op, _) => Some(*op),
                _ => None,
            };
            let wanted = op(value?)?;
            let mut like = data.body.clone();
            like.retain(|&other| op(other) == Some(wanted) && Some(other) != value);
            let other = dice.pick(5, &like)?;
            let fresh =
                Unit::from_usize(schedule.slots.iter().filter(|s| s.unit.is_some()).count());
            let unit = *schedule.slots[other].unit.get_or_insert(fresh);
            schedule.slots[value?].unit = Some(unit);
        }
        _ => nudge(&mut schedule.slots[value?].cycle),
    }
    Some(())
}
