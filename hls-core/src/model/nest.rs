//! Puts neighbouring groups of tasks under one more test, so that a cycle skips many at once.

use super::needs::{ALWAYS, Needs};
use super::parts::groups;
use super::plan::Task;

/// A nest has this many times fewer flags than the one around it.
const NARROWING: usize = 3;
/// A nest of fewer groups costs more tests than it saves.
const LEAST_GROUPS: usize = 3;

pub enum Nest<'a> {
    /// Tasks that have one guard.
    Group(&'a [Task]),
    /// Nothing within needs to run unless one of these flags is 1. They are sorted.
    Within(Vec<usize>, Vec<Nest<'a>>),
}

/// The tasks in their order, for a machine that has so many `flags`.
pub fn nest<'a>(needs: &Needs, tasks: &'a [Task], flags: usize) -> Vec<Nest<'a>> {
    let groups: Vec<&[Task]> = groups(tasks).collect();
    gather(needs, &groups, flags.min(groups.len()))
}

fn gather<'a>(needs: &Needs, mut groups: &[&'a [Task]], around: usize) -> Vec<Nest<'a>> {
    let mut nests = Vec::new();
    while let [first, ..] = groups {
        let (count, flags) = longest_run(needs, groups, around / NARROWING);
        let taken = if count < LEAST_GROUPS { 1 } else { count };
        nests.push(match taken {
            1 => Nest::Group(first),
            _ => {
                let within = gather(needs, &groups[..taken], flags.len());
                Nest::Within(flags, within)
            }
        });
        groups = &groups[taken..];
    }
    nests
}

/// How many of the first groups have at most `most` flags among them, and those flags.
fn longest_run(needs: &Needs, groups: &[&[Task]], most: usize) -> (usize, Vec<usize>) {
    let mut flags: Vec<usize> = Vec::new();
    let fits = |group: &&&[Task]| {
        let guard = group[0].guard;
        if guard == ALWAYS || most == 0 {
            return false;
        }
        let before = flags.len();
        for &flag in &needs.guards.sets[guard] {
            if !flags.contains(&flag) {
                flags.push(flag);
            }
        }
        let fits = flags.len() <= most;
        if !fits {
            flags.truncate(before);
        }
        fits
    };
    let count = groups.iter().take_while(fits).count();
    flags.sort_unstable();
    (count, flags)
}
