//! Draws a block's schedule: a row for the operations of one kind on one line, a column a cycle.

use super::html::{escape, link};
use super::tables::noun;
use super::{Subject, counted};
use crate::diagnostic::Pos;
use crate::ir::{Block, Def, Target};
use std::collections::BTreeMap;
use std::fmt::Write;

/// Of cycles with a number above them.
const MAX_TICKS: u32 = 32;

/// A row: its line, its style and its label.
type Key = (Pos, &'static str, String);

/// What a block is called.
fn step(subject: &Subject, block: Block) -> String {
    format!("step {}", subject.cfg().rank[block] + 1)
}

/// For each row, how many operations start in each cycle.
fn rows(subject: &Subject, block: Block) -> Vec<(Key, BTreeMap<u32, u32>)> {
    let (function, schedule) = (subject.function(), subject.schedule());
    let mut rows: Vec<(Key, BTreeMap<u32, u32>)> = Vec::new();
    let mut positions: BTreeMap<Key, usize> = BTreeMap::new();
    let mut add = |pos: Pos, style, label, cycle| {
        let position = *positions
            .entry((pos.line_start(), style, label))
            .or_insert_with_key(|key| {
                rows.push((key.clone(), BTreeMap::new()));
                rows.len() - 1
            });
        *rows[position].1.entry(cycle).or_default() += 1;
    };
    for &value in &function.blocks[block].body {
        let (style, label) = match (function.def(value), noun(function, value)) {
            (&Def::Load { mem, .. }, _) => {
                ("read", format!("read {}", function.memories[mem].name))
            }
            (Def::Store { data, .. }, _) if data.is_empty() => continue,
            (&Def::Store { mem, .. }, _) => {
                ("write", format!("write {}", function.memories[mem].name))
            }
            (_, Some(noun @ ("multiply" | "add" | "subtract" | "shift"))) => ("sum", noun.into()),
            (_, Some(_)) => ("logic", "compare, select".into()),
            (_, None) => continue,
        };
        add(
            function.values[value].pos,
            style,
            label,
            schedule.slots[value].cycle,
        );
    }
    for (exit, &cycle) in function.blocks[block]
        .exits
        .iter()
        .zip(&schedule.blocks[block].exits)
    {
        let label = match exit.target {
            Target::Block(next) if next == block => "repeat".into(),
            Target::Block(next) => format!("go to {}", step(subject, next)),
            Target::Return => "return".into(),
            Target::Panic => "panic".into(),
        };
        add(exit.pos, "exit", label, cycle);
    }
    rows.sort_by_key(|(key, cycles)| (cycles.keys().next().copied(), key.1 == "exit"));
    rows
}

/// The chart of `block`, with the rows of the lines in `blamed` marked.
pub fn chart(subject: &Subject, block: Block, blamed: &[Pos]) -> String {
    let timing = &subject.schedule().blocks[block];
    let length = timing.length.max(1);
    let mut html = format!(
        "<div class=chart style=--n:{length}><div class=axis><span><strong>{}</strong>, by cycle</span><div>",
        step(subject, block)
    );
    for cycle in (0..length).step_by(length.div_ceil(MAX_TICKS) as usize) {
        let _ = write!(html, "<i style=--c:{cycle}>{cycle}</i>");
    }
    html += "</div></div>\n";
    for ((pos, style, label), cycles) in rows(subject, block) {
        let class = if blamed.contains(&pos) {
            " class=blamed"
        } else {
            ""
        };
        let _ = write!(
            html,
            "<div{class}><span>{} {}</span><div>",
            link(subject, pos),
            escape(&label)
        );
        for (cycle, count) in cycles {
            let count = if count > 1 {
                count.to_string()
            } else {
                String::new()
            };
            let _ = write!(html, "<i class={style} style=--c:{cycle}>{count}</i>");
        }
        html += "</div></div>\n";
    }
    if let Some(interval) = timing.interval {
        let _ = write!(
            html,
            "<div><span>next trip</span><div><i class=wait style=--c:0;--w:{interval}>{}</i></div></div>",
            format_args!("after {}", counted(interval, "cycle"))
        );
    }
    html + "</div>\n"
}
