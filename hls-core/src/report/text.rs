//! The report as short text.

use super::Subject;
use super::loops::{LoopReport, loops, slowest};
use super::tables::{Row, summary, tables};
use crate::Design;
use std::fmt::Write;

/// The text of `REPORT`.
pub fn text(design: &Design) -> String {
    let subject = &Subject::new(design);
    let function = subject.function();
    let mut text = format!(
        "{} ({})\n",
        function.interface.name,
        subject.program.sources.place(function.pos)
    );
    rows(subject, &summary(subject), &mut text);
    let loops = loops(subject);
    let slowest = slowest(&loops).map(|report| report.number);
    if !loops.is_empty() {
        text += "\nLoops\n";
    }
    for report in &loops {
        one_loop(subject, report, slowest == Some(report.number), &mut text);
    }
    for table in tables(subject)
        .iter()
        .filter(|table| !table.rows.is_empty())
    {
        let _ = writeln!(text, "\n{}", table.title);
        rows(subject, &table.rows, &mut text);
    }
    if let Some(map) = design.registers() {
        text += "\nAXI4-Lite registers\n";
        text.extend(map.to_string().lines().map(|line| format!("  {line}\n")));
    }
    text
}

fn rows(subject: &Subject, rows: &[Row], text: &mut String) {
    for Row { name, fact, pos } in rows {
        let separator = if name.is_empty() { "" } else { ": " };
        let place = match pos.map(|pos| subject.program.sources.place(pos)) {
            Some(place) if fact.ends_with(" at") => format!(" {place}"),
            Some(place) => format!(" ({place})"),
            None => String::new(),
        };
        let _ = writeln!(
            text,
            "  {name}{separator}{}{place}",
            fact.replace(char::is_control, " ")
        );
    }
}

fn one_loop(subject: &Subject, report: &LoopReport, slowest: bool, text: &mut String) {
    let indent = "  ".repeat(report.nesting as usize + 1);
    let (place, reason) = (subject.program.sources.place(report.pos), &report.reason);
    let _ = writeln!(
        text,
        "{indent}{place}: {}; limited by {}",
        report.figures(),
        reason.label
    );
    if !slowest && report.pipeline.is_none_or(|(interval, _)| interval == 1) {
        return;
    }
    let _ = writeln!(text, "{indent}  | {}", reason.cause);
    if !reason.places.is_empty() {
        let places: Vec<String> = reason
            .places
            .iter()
            .map(|&pos| subject.program.sources.place(pos))
            .collect();
        let _ = writeln!(text, "{indent}  | See {}.", places.join(", "));
    }
    let _ = writeln!(text, "{indent}  | Try: {}", reason.advice);
}
