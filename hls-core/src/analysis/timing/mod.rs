//! Finds the ranks and the route with which the checker can bound a call's cycles.

mod control;
mod limits;
mod ranks;
mod route;

pub use limits::enforce;

use super::Loops;
use crate::check::{Bound, Chain, Fall, Rank, Ranks, Route, Scheduled};
use crate::options::Options;
use control::Control;

/// How many loops are given up on, one at a time, before all are.
const RETRIES: usize = 2;

/// A loop with fewer trips is stepped through faster than a stride is proved.
const LONG: u128 = 2_000;

/// The budget of a walk that may give an exact bound, or must give one.
const FULL_BUDGET: u64 = 24_000_000;
/// Of one that branches on data.
const BRANCHING_BUDGET: u64 = 1_200_000;
/// Of one that only serves the report, since some loop has no bound anyway.
const REPORT_BUDGET: u64 = 200_000;

/// The ranks that could be proved, and the route that is likeliest to give a tight bound.
pub fn propose(chain: &Chain) -> (Ranks<'_>, Route) {
    let loops = Loops::new(chain.function(), chain.cfg());
    first_route(chain, &mut Control::new(chain, &loops))
}

fn first_route<'a>(chain: &'a Chain, control: &mut Control) -> (Ranks<'a>, Route) {
    let (loops, mut ranks) = (control.loops, Ranks::new(chain));
    for around in loops.all() {
        ranks::find(control, &mut ranks, around);
    }
    let ranked = loops
        .all()
        .flat_map(|it| route::rank_values(&ranks, it.header));
    control.forget_choices_but(&ranked.collect());
    for around in loops.all().filter(|it| it.children.is_empty()) {
        let is_long = |(rank, most): &(Rank, u128)| rank.fall != Fall::ByOne && *most > LONG;
        if ranks.get(around.header).is_some_and(is_long) {
            ranks::find_stride(control, &mut ranks, around);
        }
    }
    let mut route = route::plan(control, &ranks, route::worth_stepping(control, &ranks));
    route.budget = if route::is_endless(control, &ranks) {
        REPORT_BUDGET
    } else if route.guessed.iter().any(|&bit| !control.knowable[bit]) {
        BRANCHING_BUDGET
    } else {
        FULL_BUDGET
    };
    (ranks, route)
}

/// The best bound that was found. `None` only if the control flow is too tangled to walk, or if
/// there is no schedule, which is asked for as late as can be.
pub fn bound(
    chain: &Chain,
    options: &Options,
    scheduled: impl FnOnce() -> Option<Scheduled>,
) -> Option<Bound> {
    let loops = Loops::new(chain.function(), chain.cfg());
    let mut control = Control::new(chain, &loops);
    let (ranks, mut route) = first_route(chain, &mut control);
    let scheduled = scheduled()?;
    let required = options.max_cycles.is_some() || options.constant_time;
    let budget = if required { FULL_BUDGET } else { route.budget };
    for attempt in 0.. {
        route.budget = budget;
        let stuck = match ranks.bound(&scheduled, &route) {
            Ok(bound) => return Some(bound),
            Err(_) if route.stepped.is_empty() => break,
            Err(stuck) => stuck,
        };
        let mut outwards = loops.outwards(stuck);
        if attempt >= RETRIES || !outwards.any(|around| route.stepped.remove(&around.header)) {
            route.stepped.clear();
        }
        route = route::plan(&control, &ranks, route.stepped);
    }
    let plain = Route {
        budget: FULL_BUDGET,
        ..Route::default()
    };
    ranks.bound(&scheduled, &plain).ok()
}
