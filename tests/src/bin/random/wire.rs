//! Calls and outcomes as lines of text. The programs that rustc builds have this file too.

use super::sim::{Call, Ending, Outcome};

fn write(lists: &[&[u128]], more: &[Vec<u128>]) -> String {
    let lists = lists.iter().copied().chain(more.iter().map(Vec::as_slice));
    let words = |list: &[u128]| {
        list.iter()
            .map(|word| format!("{word} "))
            .collect::<String>()
    };
    lists.map(words).collect::<Vec<_>>().join(";")
}

fn read(line: &str) -> Vec<Vec<u128>> {
    let words = |list: &str| list.split_whitespace().flat_map(str::parse).collect();
    line.split(';').map(words).collect()
}

/// A call of the function with this number.
pub fn write_call(function: usize, call: &Call) -> String {
    write(&[&[function as u128], &call.values], &call.memories)
}

#[allow(dead_code, reason = "for the other end")]
pub fn read_call(line: &str) -> (usize, Call) {
    let mut head = read(line);
    let memories = head.split_off(2);
    (
        head[0][0] as usize,
        Call {
            values: head.remove(1),
            memories,
        },
    )
}

#[allow(dead_code, reason = "for the other end")]
pub fn write_outcome(outcome: &Outcome) -> String {
    let (kind, results) = match &outcome.ending {
        Ending::Returned(results) => (0, results.clone()),
        Ending::Panicked(number) => (1, vec![(*number).into()]),
        Ending::Limit => (2, Vec::new()),
        Ending::Starved => (3, Vec::new()),
    };
    write(
        &[&[kind, outcome.cycles.into()], &results],
        &outcome.memories,
    )
}

pub fn read_outcome(line: &str) -> Outcome {
    let mut head = read(line);
    let memories = head.split_off(2);
    let ending = match head[0][0] {
        0 => Ending::Returned(head[1].clone()),
        1 => Ending::Panicked(head[1][0] as u16),
        2 => Ending::Limit,
        _ => Ending::Starved,
    };
    Outcome {
        ending,
        cycles: head[0][1] as u64,
        memories,
    }
}
