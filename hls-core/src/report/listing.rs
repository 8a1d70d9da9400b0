//! The user's source, with the cost of each loop and branch beside it.

use super::html::{anchor, escape};
use super::loops::LoopReport;
use super::{Subject, counted};
use crate::diagnostic::{FileId, Pos, SourceFile};
use crate::ir::{Function, Target};
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

/// Lines that made no hardware are shown if they are this near to one that did, in its paragraph.
const CONTEXT: usize = 4;

/// The labels beside each line, as HTML.
type Labels = BTreeMap<(FileId, u32), Vec<String>>;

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

fn labels(subject: &Subject, loops: &[LoopReport]) -> Labels {
    let mut labels = Labels::new();
    let mut add = |pos: Pos, label: String| {
        let beside: &mut Vec<String> = labels.entry((pos.file, pos.line)).or_default();
        if !beside.contains(&label) {
            beside.push(label);
        }
    };
    for report in loops {
        let class = if report.pipeline.is_some_and(|(interval, _)| interval > 1) {
            "slow"
        } else {
            "loop"
        };
        add(
            report.pos,
            format!(
                "<a class={class} href=#loop{}>{}</a>",
                report.number,
                report.pace()
            ),
        );
    }
    if subject.max_cycles() == Some(0) {
        return labels;
    }
    for &block in &subject.scheduled.chain().cfg().order {
        for (index, exit) in subject.function().blocks[block].exits.iter().enumerate() {
            let way = match exit.target {
                Target::Block(next) if next == block && index == 0 => continue,
                Target::Block(next) if next == block => "restart",
                Target::Block(_) if subject.schedule().blocks[block].interval.is_some() => {
                    "last trip"
                }
                Target::Block(_) => "branch",
                Target::Return => "return",
                Target::Panic => "panic",
            };
            let cost = subject.schedule().cost(block, index);
            let title = format!(
                "Taking this way adds {} to the call",
                counted(cost, "cycle")
            );
            let pos = if exit.pos.line > 0 {
                exit.pos
            } else {
                subject.function().pos
            };
            add(
                pos,
                format!("<a href=#{block} title=\"{title}\">{way} +{cost}</a>"),
            );
        }
    }
    labels
}

pub fn listing(subject: &Subject, loops: &[LoopReport], blamed: &[Pos]) -> String {
    let notes = subject.log.notes.iter().map(|note| note.0);
    let dropped = subject.log.dropped.iter().map(|pass| pass.1.pos);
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
    let mut html = String::new();
    for (id, lines) in files {
        if let Some(file) = subject.program.sources.files.get(id) {
            html += &one_file(id, file, &lines, &labels, blamed);
        }
    }
    html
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
    id: FileId,
    file: &SourceFile,
    used: &BTreeSet<u32>,
    labels: &Labels,
    blamed: &[Pos],
) -> String {
    let mut html = format!("<h3>{}</h3>\n<div class=listing>\n", escape(&file.name));
    let lines: Vec<&str> = file.text.lines().collect();
    let mut previous = None;
    for index in shown(&lines, used) {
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
        let beside = labels
            .get(&(id, line))
            .map_or(String::new(), |labels| labels.concat());
        let _ = writeln!(
            html,
            "<div id={}{class}><b>{line}</b><code>{}</code><span>{beside}</span></div>",
            anchor(pos),
            escape(text)
        );
    }
    html + "</div>\n"
}
