//! Keeps paths short of the period where that costs little, since routing is only estimated.

use super::modulo::Pipeliner;
use super::place::{Placement, Placer};
use super::random::Dice;
use super::{Setting, estimate, tidy};
use crate::check::schedule::Questions;
use crate::options::Calls;

/// The parts of the budget that are tried, in percent.
const SHARES: [u32; 3] = [72, 82, 91];

/// Replaces `placement` by one for a faster clock that takes no longer, and gives its placer.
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
    for budget in budgets.into_iter().filter(|&budget| budget < time) {
        let tighter = Placer { budget, ..placer };
        let attempt = match placement.interval {
            Some(interval) => Pipeliner::new(tighter, questions).attempt(interval).ok(),
            None => setting.straight(tighter).ok(),
        };
        let Some(mut other) = attempt else { continue };
        tidy::close_exits(setting, graph, &mut other, questions);
        // Calls that overlap can afford latency.
        let allowed = |cycle: u32| match calls {
            Calls::Every(_) => cycle + cycle / 4,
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
