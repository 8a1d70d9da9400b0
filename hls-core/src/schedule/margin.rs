//! Keeps paths short of the period where that costs little, since routing is only estimated.

use super::modulo::Pipeliner;
use super::place::{Placement, Placer};
use super::random::Dice;
use super::trips::trips;
use super::{Setting, estimate, tidy};
use crate::check::schedule::Questions;
use crate::options::Calls;

/// The parts of the budget that are tried, in percent.
const SHARES: [u32; 3] = [72, 82, 91];

/// A loop may be one stage deeper for every so many cycles that it runs.
const CYCLES_PER_STAGE: u64 = 20;

/// Replaces `placement` by one for a faster clock that takes hardly longer, and gives its placer.
///
/// Calls that overlap can afford latency, so they always get the widest margin.
pub fn widen<'a>(
    setting: &Setting,
    placer: Placer<'a>,
    placement: &mut Placement,
    questions: &mut Questions,
) -> Placer<'a> {
    let graph = placer.graph;
    let slowest = |placement: &Placement| estimate::slowest(placer.resources, graph, placement).0;
    let calls = setting.function.interface.calls;
    if calls == Calls::Combinational || setting.dice != Dice::NONE {
        return placer;
    }
    let time = slowest(placement);
    let budgets = SHARES.map(|share| placer.budget / 100 * share);
    let work = u64::from(placement.interval.unwrap_or(0)) * trips(setting, graph).unwrap_or(0);
    let affordable = (work / CYCLES_PER_STAGE).min(2) as u32;
    for budget in budgets.into_iter().filter(|&budget| budget < time) {
        let tighter = Placer { budget, ..placer };
        let attempt = match placement.interval {
            Some(interval) => Pipeliner::new(tighter, questions).attempt(interval).ok(),
            None => setting.straight(tighter).ok(),
        };
        let Some(mut other) = attempt else { continue };
        tidy::close_exits(setting, graph, &mut other, questions);
        let allowed = |cycle: u32| match calls {
            Calls::Every(_) => 2 * cycle + 1,
            _ if time > budgets[1] && budget >= budgets[1] => cycle + affordable,
            _ => cycle,
        };
        let mut leaving = graph.exits.iter().skip(graph.carried.iter().len());
        if leaving.all(|&exit| other.cycles[exit] <= allowed(placement.cycles[exit]))
            && slowest(&other) < time
        {
            *placement = other;
            return tighter;
        }
    }
    placer
}
