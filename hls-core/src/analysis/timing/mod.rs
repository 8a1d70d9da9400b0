//! Finds the ranks and the route with which the checker can bound a call's cycles.

mod control;
mod limits;
mod ranks;
mod route;

pub use limits::enforce;

use super::Loops;
use crate::check::{Bound, Ranks, Route, Scheduled};
use control::Control;

/// How many loops are given up on, one at a time, before all are.
const RETRIES: usize = 2;

/// The ranks that could be proved, and the route that is likeliest to give a tight bound.
pub fn propose(scheduled: &Scheduled) -> (Ranks<'_>, Route) {
    let loops = Loops::new(scheduled.function(), scheduled.chain().cfg());
    let control = Control::new(scheduled, &loops);
    let mut ranks = Ranks::new(scheduled);
    loops
        .all()
        .for_each(|around| ranks::find(&control, &mut ranks, around));
    let route = route::plan(&control, &ranks, route::worth_stepping(&control, &ranks));
    (ranks, route)
}

/// The best bound that was found. `None` only if the control flow is too tangled to walk.
pub fn bound(scheduled: &Scheduled) -> Option<Bound> {
    let (ranks, mut route) = propose(scheduled);
    for attempt in 0.. {
        let stuck = match ranks.bound(&route) {
            Ok(bound) => return Some(bound),
            Err(_) if route.stepped.is_empty() => break,
            Err(stuck) => stuck,
        };
        let loops = Loops::new(scheduled.function(), scheduled.chain().cfg());
        let mut outwards = std::iter::successors(loops.around(stuck), |inner| loops.parent(inner));
        if attempt >= RETRIES || !outwards.any(|around| route.stepped.remove(&around.header)) {
            route.stepped.clear();
        }
        route = route::plan(&Control::new(scheduled, &loops), &ranks, route.stepped);
    }
    ranks.bound(&Route::default()).ok()
}
