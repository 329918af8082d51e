//! CSV: a row for each test of a run, or for each submission of a class.

use std::io::{self, Write};

use super::{Results, Scoreboard};
use crate::assessment::Report;

const TEST_COLUMNS: [&str; 9] = [
    "path",
    "test",
    "verdict",
    "cases",
    "max_queries",
    "cpu_ms",
    "wall_ms",
    "memory_kib",
    "message",
];
const SUBMISSION_COLUMNS: [&str; 10] = [
    "path",
    "language",
    "verdict",
    "score",
    "max_score",
    "max_queries",
    "cpu_ms",
    "memory_kib",
    "message",
    "hint",
];

pub fn write(results: Results, out: &mut dyn Write) -> io::Result<()> {
    let mut writer = csv::Writer::from_writer(out);
    match results {
        Results::Run(report) => tests(report, &mut writer)?,
        Results::Grade(board) => submissions(board, &mut writer)?,
    }
    writer.flush()
}

fn tests(report: &Report, writer: &mut csv::Writer<impl Write>) -> csv::Result<()> {
    writer.write_record(TEST_COLUMNS)?;
    let path = cell(&report.path);
    if report.tests.is_empty() {
        writer.serialize((
            &path,
            "build",
            report.verdict,
            "",
            "",
            "",
            "",
            "",
            cell(&report.message),
        ))?;
    }
    report.tests.iter().try_for_each(|test| {
        let message = test.message.as_deref().map(cell);
        writer.serialize((
            &path,
            cell(&test.name),
            test.verdict,
            test.cases,
            test.max_queries,
            test.cpu_ms,
            test.wall_ms,
            test.memory_kib,
            message,
        ))
    })
}

fn submissions(board: &Scoreboard, writer: &mut csv::Writer<impl Write>) -> csv::Result<()> {
    writer.write_record(SUBMISSION_COLUMNS)?;
    for report in &board.submissions {
        let names = (cell(&report.path), report.language.as_deref().map(cell));
        let figures = (
            report.score,
            report.max_score,
            report.max_queries,
            report.peak_cpu_ms(),
            report.peak_memory_kib(),
        );
        writer.serialize((
            names,
            report.verdict,
            figures,
            cell(&report.message),
            report.hint.as_deref().map(cell),
        ))?;
    }
    // A student whose work was not judged must not vanish from the sheet.
    board.unjudged.iter().try_for_each(|file| {
        writer.serialize((cell(&file.path), "", "unjudged", [""; 5], cell(&file.reason), ""))
    })
}

/// Keeps a spreadsheet from reading text as a formula, even one that splits cells at `;`.
fn cell(text: &str) -> String {
    let guard = |piece: &str| {
        let is_formula = piece.trim_start_matches([' ', '"']).starts_with(['=', '+', '-', '@']);
        format!("{}{piece}", if is_formula { "'" } else { "" })
    };
    text.split_inclusive(';').map(guard).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn formulas_are_defused() {
        assert_eq!(
            ["=1+1.py", " @x", "a;-1", "a-b; c"].map(super::cell),
            ["'=1+1.py", "' @x", "a;'-1", "a-b; c"]
        );
    }
}
