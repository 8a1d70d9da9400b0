//! Makes a failing program small.

use super::program::{Part, Program};

/// How many smaller programs are built at once.
const BATCH: usize = 24;

/// A program with nothing left to simplify. `still_fail` judges a batch.
pub fn shrink(
    mut program: Program,
    mut still_fail: impl FnMut(&[Program]) -> Vec<bool>,
) -> Program {
    loop {
        let before = program.text.len();
        let mut edits = edits(&program);
        while !edits.is_empty() {
            let batch: Vec<Part> = edits.drain(..BATCH.min(edits.len())).collect();
            let alone: Vec<Program> = batch.iter().map(|edit| edited(&program, &[edit])).collect();
            let mut good: Vec<&Part> = Vec::new();
            for (edit, fails) in batch.iter().zip(still_fail(&alone)) {
                if fails && good.iter().all(|other| apart(edit, other)) {
                    good.push(edit);
                }
            }
            if good.is_empty() {
                continue;
            }
            let together: Vec<Program> = (2..=good.len())
                .map(|count| edited(&program, &good[..count]))
                .collect();
            let count = still_fail(&together)
                .iter()
                .rposition(|&fails| fails)
                .map_or(1, |last| last + 2);
            program = edited(&program, &good[..count]);
            edits.retain(|edit| good[..count].iter().all(|done| apart(edit, done)));
            edits = moved(&edits, &good[..count]);
        }
        if program.text.len() == before {
            return program;
        }
    }
}

fn apart(a: &Part, b: &Part) -> bool {
    a.span.end <= b.span.start || b.span.end <= a.span.start
}

fn holds(outer: &Part, inner: &Part) -> bool {
    outer.span.start <= inner.span.start
        && inner.span.end <= outer.span.end
        && outer.span != inner.span
}

/// Each part made simplest, or replaced by one of its kind inside it; the greatest saving first.
fn edits(program: &Program) -> Vec<Part> {
    let mut edits = program.parts.clone();
    for outer in &program.parts {
        let inside = program
            .parts
            .iter()
            .filter(|inner| holds(outer, inner) && inner.simplest == outer.simplest);
        edits.extend(inside.rev().take(3).map(|inner| Part {
            span: outer.span.clone(),
            simplest: program.text[inner.span.clone()].into(),
        }));
    }
    edits.retain(|edit| edit.simplest.len() < edit.span.len());
    edits.sort_by_key(|edit| std::cmp::Reverse(edit.span.len() - edit.simplest.len()));
    edits
}

/// Where `parts` are after `edits`, without those that were inside one.
fn moved(parts: &[Part], edits: &[&Part]) -> Vec<Part> {
    let place = |at: usize| {
        let before = edits.iter().filter(|edit| edit.span.end <= at);
        at - before
            .map(|edit| edit.span.len() - edit.simplest.len())
            .sum::<usize>()
    };
    let kept = parts
        .iter()
        .filter(|part| !edits.iter().any(|edit| holds(edit, part)));
    kept.map(|part| Part {
        span: place(part.span.start)..place(part.span.end),
        simplest: part.simplest.clone(),
    })
    .collect()
}

/// After `edits`, which are apart.
fn edited(program: &Program, edits: &[&Part]) -> Program {
    let mut result = Program {
        parts: moved(&program.parts, edits),
        ..program.clone()
    };
    let mut edits = edits.to_vec();
    edits.sort_by_key(|edit| std::cmp::Reverse(edit.span.start));
    for edit in edits {
        result.text.replace_range(edit.span.clone(), &edit.simplest);
    }
    result
}
