//! The report as one page, which has no script and loads nothing.

use super::chart::chart;
use super::listing::listing;
use super::loops::{LoopReport, loops, slowest};
use super::tables::{Row, summary, tables};
use super::{Subject, grouped};
use crate::Design;
use crate::diagnostic::Pos;
use crate::ir::Block;
use std::collections::BTreeSet;
use std::fmt::Write;

/// Of the lines that limit a loop, no more are quoted; the rest are links.
const MAX_QUOTES: usize = 6;

/// The text of `<name>.html`.
pub fn html(design: &Design) -> String {
    let subject = &Subject::new(design);
    let name = escape(&subject.function().interface.name);
    let loops = loops(subject);
    let slowest = slowest(&loops);
    let mut html = format!(
        "<!doctype html>\n<html lang=en>\n<meta charset=utf-8>
<meta name=viewport content=\"width=device-width, initial-scale=1\">
<meta http-equiv=Content-Security-Policy content=\"default-src 'none'; style-src 'unsafe-inline'\">
<title>{name}: hardware report</title>\n<style>\n{}</style>\n<main>\n<h1>{name}</h1>\n{}",
        include_str!("report.css"),
        table(subject, &summary(subject))
    );
    if let Some(slowest) = slowest {
        html += &verdict(subject, slowest, &loops);
        html += &overview(subject, &loops);
    }
    html += &schedules(subject, &loops, slowest.map(|report| report.number));
    for found in tables(subject)
        .iter()
        .filter(|found| !found.rows.is_empty())
    {
        let _ = write!(
            html,
            "<h2>{}</h2>\n{}",
            found.title,
            table(subject, &found.rows)
        );
    }
    if let Some(map) = design.registers() {
        let _ = writeln!(
            html,
            "<h2>AXI4-Lite registers</h2>\n<pre>{}</pre>",
            escape(&map.to_string())
        );
    }
    let blamed = slowest.map_or(&[][..], |report| &report.reason.places);
    let _ = writeln!(
        html,
        "</main>\n<aside>\n<h2>Source</h2>\n<p class=hint>A call's cycles are the sum of the filled labels that it passes; an outlined one adds \
         them up for a trip. An <code>if</code> without a label costs nothing, because both arms are built.</p>\n{}</aside>\n</html>",
        listing(subject, &loops, blamed)
    );
    html
}

pub fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '&' => escaped += "&amp;",
            '<' => escaped += "&lt;",
            '>' => escaped += "&gt;",
            '"' => escaped += "&quot;",
            '\n' | '\t' | ' '..='~' | '\u{a0}'.. => escaped.push(c),
            _ => escaped.push(char::REPLACEMENT_CHARACTER),
        }
    }
    escaped
}

/// Text in which pairs of backticks mark code.
fn prose(text: &str) -> String {
    let escaped = escape(text);
    if escaped.matches('`').count() % 2 == 1 {
        return escaped;
    }
    let parts = escaped.split('`').enumerate();
    parts
        .map(|(index, part)| {
            if index % 2 == 1 {
                format!("<code>{part}</code>")
            } else {
                part.into()
            }
        })
        .collect()
}

pub fn anchor(pos: Pos) -> String {
    format!("f{}-{}", pos.file.index(), pos.line)
}

/// A link to a line. It names the file, unless that is the function's own.
///
/// When code has only moved, the macro renumbers each anchor and the `<b>` number that follows it.
pub(super) fn link(subject: &Subject, pos: Pos) -> String {
    let Some(file) = subject
        .program
        .sources
        .files
        .get(pos.file)
        .filter(|_| pos.line > 0)
    else {
        return String::new();
    };
    let name = file
        .name
        .rsplit('/')
        .next()
        .filter(|_| pos.file != subject.function().pos.file);
    let label = name.map_or("line ".into(), |name| escape(name) + ":");
    format!(
        "<a class=place href=#{}>{label}<b>{}</b></a>",
        anchor(pos),
        pos.line
    )
}

fn table(subject: &Subject, rows: &[Row]) -> String {
    let mut html = "<table class=facts>\n".to_string();
    for Row { name, fact, pos } in rows {
        let place = pos.map_or(String::new(), |pos| link(subject, pos));
        let _ = match name.is_empty() {
            true => writeln!(html, "<tr><td colspan=2>{} {place}", prose(fact)),
            false => writeln!(html, "<tr><th>{}<td>{} {place}", prose(name), prose(fact)),
        };
    }
    html + "</table>\n"
}

/// A loop's first line, with a link to it.
fn title(subject: &Subject, report: &LoopReport) -> String {
    let line = subject.quote(report.pos).trim_end_matches(['{', ' ']);
    format!(
        "<code>{}</code> {}",
        escape(line),
        link(subject, report.pos)
    )
}

fn explanation(subject: &Subject, report: &LoopReport) -> String {
    let reason = &report.reason;
    let mut html = format!("<p><strong>Why:</strong> {}</p>\n", prose(&reason.cause));
    let (quoted, rest) = reason.places.split_at(reason.places.len().min(MAX_QUOTES));
    for &pos in quoted {
        let _ = writeln!(
            html,
            "<div class=quote>{}<code>{}</code></div>",
            link(subject, pos),
            escape(subject.quote(pos))
        );
    }
    if !rest.is_empty() {
        let links: Vec<String> = rest.iter().map(|&pos| link(subject, pos)).collect();
        let _ = writeln!(html, "<p>Also {}.</p>", links.join(", "));
    }
    let notes = subject.notes.get(&report.pos.line_start()).into_iter();
    let notes: BTreeSet<String> = notes.flatten().map(|note| prose(note)).collect();
    if !notes.is_empty() {
        let _ = writeln!(
            html,
            "<p><strong>Already done:</strong> {}.</p>",
            Vec::from_iter(notes).join("; ")
        );
    }
    html + &format!("<p><strong>Try:</strong> {}</p>\n", prose(&reason.advice))
}

fn verdict(subject: &Subject, slowest: &LoopReport, loops: &[LoopReport]) -> String {
    let others = loops
        .iter()
        .filter(|report| report.trips.is_none() && report.number != slowest.number);
    let places: BTreeSet<Pos> = others.map(|report| report.pos.line_start()).collect();
    let links: Vec<String> = places.into_iter().map(|pos| link(subject, pos)).collect();
    let mut caveat = match links.is_empty() {
        true => String::new(),
        false => format!(
            "<p>A loop whose trips have no proved bound may take longer still: {}.</p>\n",
            links.join(", ")
        ),
    };
    let outer = loops[..slowest.number]
        .iter()
        .rfind(|report| report.nesting < slowest.nesting);
    if let Some(outer) = outer.filter(|outer| outer.pipeline.is_some()) {
        let (title, figures) = (title(subject, outer), outer.figures());
        let explanation = explanation(subject, outer);
        caveat +=
            &format!("<h2>It runs inside {title}</h2>\n<p class=hint>{figures}</p>\n{explanation}");
    }
    format!(
        "<section class=verdict>\n<h2>Slowest loop: {}</h2>\n<p class=hint>{} · <a href=#loop{}>schedule</a></p>\n{}{caveat}</section>\n",
        title(subject, slowest),
        slowest.figures(),
        slowest.number,
        explanation(subject, slowest)
    )
}

/// A number that fits a column.
fn short(number: u64) -> String {
    match number {
        ..100_000_000 => grouped(number),
        _ => format!("{:.1e}", number as f64),
    }
}

fn overview(subject: &Subject, loops: &[LoopReport]) -> String {
    let mut html = "<h2>Loops</h2>\n<table class=loops>\n<tr><th>Loop<th>Interval<th>Depth<th>Trips<th>Cycles<th>Limited by\n".to_string();
    let most = loops
        .iter()
        .filter_map(|report| report.cycles)
        .max()
        .unwrap_or(0)
        .max(1);
    for report in loops {
        let (interval, depth) = match report.pipeline {
            Some((interval, depth)) => (interval.to_string(), depth.to_string()),
            None => ("–".into(), "–".into()),
        };
        let [trips, cycles] =
            [report.trips, report.cycles].map(|figure| figure.map_or("?".into(), short));
        let share = u128::from(report.cycles.unwrap_or(0)) * 100 / u128::from(most);
        let _ = writeln!(
            html,
            "<tr><td style=--in:{}><div>{}</div><td>{interval}<td>{depth}<td>{trips}<td class=share style=--share:{share}%>{cycles}<td><a href=#loop{}>{}</a>",
            report.nesting,
            title(subject, report),
            report.number,
            prose(&report.reason.label)
        );
    }
    html + "</table>\n<p class=hint>A pipelined loop starts a trip every <i>interval</i> cycles, and a trip takes \
        <i>depth</i> cycles. <i>Trips</i> is the most each time that the loop is entered, and <i>cycles</i> the most \
        in a call, without inner loops; ? means that no bound was proved.</p>\n"
}

fn charts(subject: &Subject, blocks: &[Block], blamed: &[Pos]) -> String {
    let figure = |&block: &Block| {
        format!(
            "<figure id={block}>{}</figure>\n",
            chart(subject, block, blamed)
        )
    };
    blocks.iter().map(figure).collect()
}

fn schedules(subject: &Subject, loops: &[LoopReport], slowest: Option<usize>) -> String {
    let mut html = "<h2>Schedules</h2>\n".to_string();
    for report in loops {
        let open = if slowest == Some(report.number) {
            " open"
        } else {
            ""
        };
        let _ = writeln!(
            html,
            "<details{open}><summary>{} <span class=hint>{}</span></summary><div id=loop{}>\n<p class=hint>{}</p>\n{}{}</div></details>",
            title(subject, report),
            report.pace(),
            report.number,
            report.figures(),
            charts(subject, &report.blocks, &report.reason.places),
            explanation(subject, report),
        );
    }
    let in_loops: BTreeSet<Block> = loops
        .iter()
        .flat_map(|report| report.blocks.iter().copied())
        .collect();
    let order = subject.cfg().order.iter().copied();
    let rest: Vec<Block> = order.filter(|block| !in_loops.contains(block)).collect();
    let (open, name) = if loops.is_empty() {
        (" open", "The whole call")
    } else {
        ("", "Outside the loops")
    };
    html + &format!(
        "<details{open}><summary>{name}</summary>\n{}</details>\n",
        charts(subject, &rest, &[])
    )
}
