//! Results for a person at a terminal. The styles are stripped wherever colour is unwanted.

use std::fmt::Write;

use anstyle::{AnsiColor, Style};

use super::{Results, Scoreboard, chart, mib};
use crate::assessment::{Failure, Report, TestResult};
use crate::cluedo::excerpt::{self, Row};
use crate::cluedo::verify::{Outcome, Verification};
use crate::text::count;
use crate::trial::Verdict;

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const WARN: Style = AnsiColor::Yellow.on_default().bold();
pub const BAD: Style = AnsiColor::Red.on_default().bold();

/// Longer names push their own row out of line, and no other.
const MAX_NAME_COLUMN: usize = 48;

pub fn paint(style: Style, text: impl std::fmt::Display) -> String {
    format!("{style}{text}{style:#}")
}

pub fn column_width<'a>(names: impl Iterator<Item = &'a String>) -> usize {
    names.map(|name| name.chars().count()).max().unwrap_or_default().clamp(10, MAX_NAME_COLUMN)
}

pub fn test_heading(width: usize) -> String {
    paint(DIM, format!("{:width$}  verdict  cases  worst       cpu     memory", "test"))
}

pub fn test_line(test: &TestResult, width: usize) -> String {
    let TestResult { name, cases, max_queries, cpu_ms, .. } = test;
    let (verdict, memory) = (verdict(test.verdict), mib(test.memory_kib));
    format!("{name:width$}  {verdict}    {cases:7}  {max_queries:5}  {cpu_ms:5} ms  {memory:>9}")
}

/// All that follows the lines of the tests.
pub fn summary(report: &Report) -> String {
    let mut text = String::new();
    if report.skipped_tests > 0 && !report.tests.is_empty() {
        let _ = writeln!(
            text,
            "{DIM}{} skipped; --keep-going plays them all{DIM:#}",
            count(report.skipped_tests, "test")
        );
    }
    if report.verdict != Verdict::Ac {
        let _ = write!(text, "\n{}", explanation(report));
    }
    let _ = write!(text, "\n{}", histogram(report));
    for subtask in &report.subtasks {
        let limit = format!("at most {}", count(subtask.limit, "theory"));
        let _ = writeln!(
            text,
            "{}  {limit:20}  {}  {:2}/{}",
            subtask.title(),
            verdict(subtask.verdict),
            subtask.score,
            subtask.points
        );
    }
    text + &score_line(report)
}

pub fn score_line(report: &Report) -> String {
    let score = paint(standing(report), format!("Score {}/{}", report.score, report.max_score));
    let line = match report.max_queries {
        0 => format!("{score}  {}", report.verdict),
        worst => format!("{score}  {}, worst case {}", report.verdict, count(worst, "theory")),
    };
    line + &partial(report)
}

fn partial(report: &Report) -> String {
    report
        .partial
        .as_ref()
        .map(|note| format!("  {}", paint(WARN, format!("({note})"))))
        .unwrap_or_default()
}

/// Why a program lost points. Ends with a newline.
pub fn explanation(report: &Report) -> String {
    let title =
        paint(standing(report), format!("{} ({})", report.verdict, report.verdict.meaning()));
    // The wasted theory is the news, so it gets a line of its own.
    let message = match report.failure.as_ref().and_then(|failure| failure.waste) {
        Some(waste) => {
            report.message.replace(&format!("; {waste}"), &format!("\n{}", paint(BOLD, waste)))
        }
        None => report.message.clone(),
    };
    let mut text = format!("{title}\n{}", indent(&message));
    if let Some(diagnostics) = &report.diagnostics {
        let _ = write!(text, "\n{}\n", indent(diagnostics));
    }
    if let Some(failure) = &report.failure {
        text += &indent(&case(failure));
        if let Some(stderr) = &failure.stderr {
            let _ = write!(text, "  {DIM}stderr:{DIM:#}\n{}\n", indent(&indent(stderr)));
        }
    }
    if let Some(hint) = &report.hint {
        let _ = writeln!(text, "  {WARN}hint:{WARN:#} {hint}");
    }
    if let Some(command) = &report.reproduce {
        let _ = writeln!(text, "  {DIM}repeat:{DIM:#} {command}");
    }
    text
}

pub fn verification(found: &Verification) -> String {
    match (&found.report, found.outcome) {
        (Some(report), _) => {
            format!("{}\n{}  {}", explanation(report), paint(BAD, "Refuted"), report.verdict)
        }
        (None, Outcome::Proved) => format!("{}: {}", paint(GOOD, "Proved"), found.message),
        (None, _) => format!("{}: {}", paint(WARN, "Undecided"), found.message),
    }
}

pub fn scoreboard(board: &Scoreboard) -> String {
    let width = column_width(board.submissions.iter().map(|report| &report.path));
    let mut text =
        paint(DIM, format!("rank  {:width$}    score  verdict  worst  why", "submission")) + "\n";
    for (rank, report) in Results::Grade(board).ranked() {
        let score = paint(
            standing(report),
            format!(
                "{:>7}  {:7}",
                format!("{}/{}", report.score, report.max_score),
                report.verdict
            ),
        );
        let why = if report.verdict == Verdict::Ac {
            String::new()
        } else {
            format!("  {}", report.message)
        };
        let _ = writeln!(
            text,
            "{rank:4}  {:width$}  {score}  {:5}{why}",
            report.path, report.max_queries
        );
        for (label, line) in [("hint:", &report.hint), ("repeat:", &report.reproduce)] {
            text.extend(line.iter().map(|line| format!("        {DIM}{label} {line}{DIM:#}\n")));
        }
    }
    for (label, files) in
        [(paint(DIM, "skipped"), &board.skipped), (paint(BAD, "not judged"), &board.unjudged)]
    {
        text.extend(files.iter().map(|file| format!("{label} {}: {}\n", file.path, file.reason)));
    }
    text
}

pub fn totals(board: &Scoreboard) -> String {
    let full = board.submissions.iter().filter(|report| report.verdict == Verdict::Ac).count();
    let mut text =
        format!("{} judged, {full} with full marks", count(board.submissions.len(), "submission"));
    for (label, files) in [("skipped", &board.skipped), ("not judged", &board.unjudged)] {
        if !files.is_empty() {
            let _ = write!(text, "; {} {label}", files.len());
        }
    }
    paint(BOLD, text) + &board.submissions.first().map(partial).unwrap_or_default()
}

/// The dialogue, with the notepad beside it.
fn case(failure: &Failure) -> String {
    let rows = excerpt::dialogue(failure, 0, if failure.waste.is_some() { 3 } else { 6 });
    if rows.is_empty() {
        return String::new();
    }
    let mut left = vec![(DIM, "  #  theory    reply".to_owned())];
    left.extend(rows.into_iter().map(|row| match row {
        Row::Gap => (DIM, "  :".to_owned()),
        Row::Theory { number, line, reply, note, is_fault } => (
            if is_fault { BAD } else { Style::new() },
            format!("{number:3}  {line:8}  {reply:>2}  {note}"),
        ),
    }));
    let mut right = vec![paint(DIM, excerpt::notepad_title(failure) + " (x: ruled out)")];
    right.extend(excerpt::notepad(failure).map(|column| {
        let cells = column.cells.iter().map(|cell| match cell.ruled_out_by {
            Some(_) if cell.is_fault => paint(BAD, "[x]"),
            Some(_) => paint(DIM, " x "),
            None => format!(" {:<2}", cell.value),
        });
        format!("{:9}{}", column.part, cells.collect::<String>())
    }));
    let mut text = String::from("\n");
    for index in 0..left.len().max(right.len()) {
        let (style, row) = left.get(index).cloned().unwrap_or_default();
        let padding = 36usize.saturating_sub(row.chars().count());
        let line = format!(
            "{}{:padding$} {}",
            paint(style, row),
            "",
            right.get(index).map_or("", String::as_str)
        );
        let _ = writeln!(text, "{}", line.trim_end());
    }
    text + &format!("\n{DIM}secret:{DIM:#} {}\n", failure.named_secret())
}

fn histogram(report: &Report) -> String {
    const BLOCKS: [char; 9] = [' ', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
    let bars = chart::bars(&report.histogram, report.target());
    let Some(last) = bars.last() else { return String::new() };
    let side = |is_over| -> String {
        bars.iter()
            .filter(|bar| bar.is_over == is_over)
            .map(|bar| BLOCKS[(bar.percent * 8).div_ceil(100) as usize])
            .collect()
    };
    let over = if last.is_over {
        format!(" | {} {}", paint(BAD, side(true)), last.to)
    } else {
        String::new()
    };
    format!(
        "theories per case  1 {} {}{over}\n",
        paint(GOOD, side(false)),
        last.to.min(report.target())
    )
}

fn verdict(verdict: Verdict) -> String {
    paint(if verdict == Verdict::Ac { GOOD } else { BAD }, format!("{verdict:3}"))
}

fn standing(report: &Report) -> Style {
    match report.score {
        0 => BAD,
        _ if report.verdict == Verdict::Ac => GOOD,
        _ => WARN,
    }
}

fn indent(text: &str) -> String {
    text.lines()
        .map(|line| if line.is_empty() { "\n".to_owned() } else { format!("  {line}\n") })
        .collect()
}
