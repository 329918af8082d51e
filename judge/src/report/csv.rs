//! CSV: a row for each test of a run, or for each submission of a class.

use std::io::{self, Write};

use super::Results;
use crate::assessment::{Report, TestResult};
use crate::class::LeftOut;
use crate::trial::Verdict;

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

/// Cells by their columns' names. A column that is left out stays empty.
type Row = Vec<(&'static str, String)>;

pub fn write(results: Results, out: &mut dyn Write) -> io::Result<()> {
    let (mut columns, rows): (_, Vec<_>) = match results {
        Results::Run(report) if report.tests.is_empty() => {
            (TEST_COLUMNS.to_vec(), vec![unplayed(report)])
        }
        Results::Run(report) => {
            (TEST_COLUMNS.to_vec(), report.tests.iter().map(|each| test(report, each)).collect())
        }
        Results::Grade(board) => {
            // A student whose work was not judged must not vanish from the sheet.
            let rows =
                board.submissions.iter().map(submission).chain(board.unjudged.iter().map(unjudged));
            (SUBMISSION_COLUMNS.to_vec(), rows.collect())
        }
    };
    columns.extend(
        results.reports().iter().any(|report| report.coverage.is_some()).then_some("partial"),
    );
    let mut writer = csv::Writer::from_writer(out);
    writer.write_record(&columns)?;
    for row in rows {
        let value =
            |column| row.iter().find(|(name, _)| name == column).map(|(_, value)| cell(value));
        writer.write_record(columns.iter().map(|column| value(column).unwrap_or_default()))?;
    }
    writer.flush()
}

fn unplayed(report: &Report) -> Row {
    vec![
        ("path", report.path.clone()),
        ("test", "build".to_owned()),
        ("verdict", report.verdict().to_string()),
        ("message", report.explanation.message()),
    ]
}

fn test(report: &Report, test: &TestResult) -> Row {
    vec![
        ("path", report.path.clone()),
        ("test", test.name.clone()),
        ("verdict", test.verdict.to_string()),
        ("cases", optional(test.cases)),
        ("max_queries", optional(test.max_queries)),
        ("cpu_ms", test.usage.cpu.as_millis().to_string()),
        ("wall_ms", test.usage.wall.as_millis().to_string()),
        ("memory_kib", test.usage.memory.as_kib().to_string()),
        ("message", test.message.clone().unwrap_or_default()),
        ("partial", optional(report.coverage)),
    ]
}

fn submission(report: &Report) -> Row {
    let mut row = vec![
        ("path", report.path.clone()),
        ("language", report.language.clone().unwrap_or_default()),
        ("verdict", report.verdict().to_string()),
        ("max_score", report.score.out_of.to_string()),
        ("max_queries", optional(report.score.queries.as_ref().map(|queries| queries.worst))),
        ("cpu_ms", report.peak_usage().cpu.as_millis().to_string()),
        ("memory_kib", report.peak_usage().memory.as_kib().to_string()),
        ("message", report.explanation.message()),
        ("hint", optional(report.explanation.hint.as_ref())),
        ("partial", optional(report.coverage)),
    ];
    // A failure of the judge is no mark.
    row.extend(
        (report.verdict() != Verdict::Je).then(|| ("score", report.score.points.to_string())),
    );
    row
}

fn unjudged(file: &LeftOut) -> Row {
    vec![
        ("path", file.path.clone()),
        ("verdict", "unjudged".to_owned()),
        ("message", file.reason.clone()),
    ]
}

fn optional(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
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
