//! The user's source, with the cost of each loop and branch beside it.

use super::Subject;
use super::html::{anchor, escape};
use super::loops::LoopReport;
use crate::diagnostic::{FileId, Pos};
use crate::ir::{Block, Exit, Function, Target};
use crate::options::Calls;
use rustc_hash::FxHashMap;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

/// Lines that made no hardware are shown if they are this near to one that did, in its paragraph.
const CONTEXT: usize = 4;

/// The labels beside each line: the text of each, and its HTML.
type Labels = BTreeMap<(FileId, u32), Vec<(String, String)>>;

fn places(function: &Function) -> impl Iterator<Item = Pos> + '_ {
    let exits = function
        .blocks
        .iter()
        .flat_map(|block| &block.exits)
        .map(|exit| exit.pos);
    let loops = function
        .blocks
        .iter()
        .filter_map(|block| Some(block.header?.pos));
    let values = function.values.iter().map(|value| value.pos);
    let memories = function.memories.iter().map(|memory| memory.pos);
    let checks = function.checks.iter().map(|check| check.pos);
    values
        .chain(exits)
        .chain(loops)
        .chain(memories)
        .chain(checks)
        .chain([function.pos])
}

/// What an exit is called, and the line that it is shown on.
fn way(
    subject: &Subject,
    loops: &FxHashMap<Block, &LoopReport>,
    block: Block,
    exit: &Exit,
) -> (&'static str, Pos) {
    let rank = &subject.cfg().rank;
    let pipelined = loops.get(&block).filter(|report| report.pipeline.is_some());
    let pos = if exit.pos.line > 0 {
        exit.pos
    } else {
        subject.function().pos
    };
    match (exit.target, pipelined) {
        (Target::Panic, _) => ("panic", pos),
        (Target::Block(next), Some(report)) if next == block => ("restart", report.pos),
        (_, Some(report)) if !report.has_detours => ("last trip", report.pos),
        (Target::Return, _) => ("return", pos),
        (Target::Block(next), _) => match loops.get(&next) {
            Some(report) if rank[next] <= rank[block] => ("repeat", report.pos),
            Some(report) => ("enter", report.pos),
            None => ("branch", pos),
        },
    }
}

fn labels(subject: &Subject, loops: &[LoopReport]) -> Labels {
    let mut labels = Labels::new();
    let mut add = |pos: Pos, text: String, attributes: String| {
        let beside = labels.entry((pos.file, pos.line)).or_default();
        if beside.iter().all(|label| label.0 != text) {
            let html = format!("<a {attributes}>{text}</a>");
            let position = if text.starts_with("enter") {
                0
            } else {
                beside.len()
            };
            beside.insert(position, (text, html));
        }
    };
    for report in loops {
        let class = match report.pipeline {
            Some((1, _)) => "loop",
            Some(_) => "slow",
            None => "total",
        };
        add(
            report.pos,
            report.pace(),
            format!("class={class} href=#loop{}", report.number),
        );
    }
    if subject.function().interface.calls == Calls::Combinational {
        return labels;
    }
    let by_header = loops.iter().map(|report| (report.header, report)).collect();
    for &block in &subject.cfg().order {
        let exits = subject.function().blocks[block].exits.iter().enumerate();
        let pipelined = subject.schedule().blocks[block].interval.is_some();
        for (index, exit) in exits.skip(usize::from(pipelined)) {
            let (name, pos) = way(subject, &by_header, block, exit);
            add(
                pos,
                format!("{name} +{}", subject.schedule().cost(block, index)),
                format!("href=#{block}"),
            );
        }
    }
    labels
}

pub fn listing(subject: &Subject, loops: &[LoopReport], blamed: &[Pos]) -> String {
    let notes = subject.design.log().notes.iter().map(|note| note.0);
    let dropped = subject.design.log().dropped.iter().map(|pass| pass.1.pos);
    let all = places(&subject.program.function)
        .chain(places(subject.function()))
        .chain(notes)
        .chain(dropped);
    let mut used: BTreeMap<FileId, BTreeSet<u32>> = BTreeMap::new();
    for pos in all.filter(|pos| pos.line > 0) {
        used.entry(pos.file).or_default().insert(pos.line);
    }
    let labels = labels(subject, loops);
    let mut files: Vec<_> = used.into_iter().collect();
    files.sort_by_key(|file| file.0 != subject.function().pos.file);
    let known = files.iter().filter(|file| file.0 < subject.lines.len());
    known
        .map(|(id, used)| one_file(subject, *id, used, &labels, blamed))
        .collect()
}

/// The indices of the lines to show. None is blank, so the page never depends on a neighbouring item.
fn shown(lines: &[&str], used: &BTreeSet<u32>) -> BTreeSet<usize> {
    let filled = |&index: &usize| lines.get(index).is_some_and(|line| !line.trim().is_empty());
    let mut shown = BTreeSet::new();
    for index in used.iter().map(|&line| line as usize - 1) {
        shown.extend((index..).take(CONTEXT + 1).take_while(filled));
        shown.extend((0..index).rev().take(CONTEXT).take_while(filled));
    }
    shown
}

fn one_file(
    subject: &Subject,
    id: FileId,
    used: &BTreeSet<u32>,
    labels: &Labels,
    blamed: &[Pos],
) -> String {
    let (file, lines) = (&subject.program.sources.files[id], &subject.lines[id]);
    let mut html = format!("<h3>{}</h3>\n<div class=listing>\n", escape(&file.name));
    let mut previous = None;
    for index in shown(lines, used) {
        let (line, text) = (index as u32 + 1, lines[index]);
        if previous
            .replace(line)
            .is_some_and(|previous| previous + 1 < line)
        {
            html += "<hr>\n";
        }
        let pos = Pos {
            file: id,
            line,
            column: 0,
        };
        let class = match (blamed.contains(&pos), text.trim_start().starts_with("//")) {
            (true, _) => " class=blamed",
            (_, true) => " class=comment",
            _ => "",
        };
        let beside = labels.get(&(id, line)).into_iter().flatten();
        let beside: String = beside.map(|label| &*label.1).collect();
        let _ = writeln!(
            html,
            "<div id={}{class}><b>{line}</b><code>{}</code><span>{beside}</span></div>",
            anchor(pos),
            escape(text)
        );
    }
    html + "</div>\n"
}
