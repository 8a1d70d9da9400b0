//! Finds the ranks and the route with which the checker can bound a call's cycles.

mod control;
mod limits;
mod ranks;
mod route;

pub use limits::enforce;

use super::Loops;
use crate::check::{Bound, Fall, Rank, Ranks, Route, Scheduled};
use crate::options::Options;
use control::Control;

/// How many loops are given up on, one at a time, before all are.
const RETRIES: usize = 2;

/// A loop with fewer trips is stepped through faster than a stride is proved.
const LONG: u128 = 2_000;

/// The budgets of a walk: where it may give an exact or required bound, where it branches on data,
/// and where some loop has no bound anyway.
const BUDGETS: [u64; 3] = [24_000_000, 1_200_000, 200_000];

/// The ranks that could be proved, and the route that is likeliest to give a tight bound.
pub fn propose(scheduled: &Scheduled) -> (Ranks<'_>, Route) {
    let loops = Loops::new(scheduled.function(), scheduled.chain().cfg());
    first_route(scheduled, &mut Control::new(scheduled, &loops))
}

fn first_route<'a>(scheduled: &'a Scheduled, control: &mut Control) -> (Ranks<'a>, Route) {
    let mut ranks = Ranks::new(scheduled);
    control
        .loops
        .all()
        .for_each(|around| ranks::find(control, &mut ranks, around));
    let ranked = control
        .loops
        .all()
        .flat_map(|around| route::rank_values(&ranks, around.header));
    control.forget_choices_but(&ranked.collect());
    for around in control
        .loops
        .all()
        .filter(|around| around.children.is_empty())
    {
        let is_long = |(rank, most): &(Rank, u128)| rank.fall != Fall::ByOne && *most > LONG;
        if ranks.get(around.header).is_some_and(is_long) {
            ranks::find_stride(control, &mut ranks, around);
        }
    }
    let mut route = route::plan(control, &ranks, route::worth_stepping(control, &ranks));
    let branches = route.guessed.iter().any(|&bit| !control.knowable[bit]);
    route.budget = BUDGETS[if route::is_endless(control, &ranks) {
        2
    } else {
        branches.into()
    }];
    (ranks, route)
}

/// The best bound that was found. `None` only if the control flow is too tangled to walk.
pub fn bound(scheduled: &Scheduled, options: &Options) -> Option<Bound> {
    let loops = Loops::new(scheduled.function(), scheduled.chain().cfg());
    let mut control = Control::new(scheduled, &loops);
    let (ranks, mut route) = first_route(scheduled, &mut control);
    let required = options.max_cycles.is_some() || options.constant_time;
    let budget = if required { BUDGETS[0] } else { route.budget };
    for attempt in 0.. {
        route.budget = budget;
        let stuck = match ranks.bound(&route) {
            Ok(bound) => return Some(bound),
            Err(_) if route.stepped.is_empty() => break,
            Err(stuck) => stuck,
        };
        let mut outwards = std::iter::successors(loops.around(stuck), |inner| loops.parent(inner));
        if attempt >= RETRIES || !outwards.any(|around| route.stepped.remove(&around.header)) {
            route.stepped.clear();
        }
        route = route::plan(&control, &ranks, route.stepped);
    }
    ranks
        .bound(&Route {
            budget: BUDGETS[0],
            ..Route::default()
        })
        .ok()
}
