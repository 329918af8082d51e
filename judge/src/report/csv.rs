//! CSV: a row for each test of a run, or for each submission of a class.

use std::io::{self, Write};

use super::results::{Format, Results};
use crate::class::LeftOut;
use crate::engine::{GroupResult, Report, Student, TestResult};
use crate::output::{self, Kind};
use crate::problem::Verdict;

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

/// These come first for a class of students, and then one for each subtask, and `late`.
const STUDENT_COLUMNS: [&str; 5] = ["student", "id", "score", "max_score", "verdict"];

/// Without it, Excel reads names in the machine's old code page.
const BYTE_ORDER_MARK: &str = "\u{feff}";

pub const FORMAT: Format = Format { kind: KIND, write };

const KIND: Kind =
    Kind { name: "CSV report", recognises: &|file| Ok(has_our_columns(&output::head(file)?)) };

/// A sheet to which somebody has added a column is theirs.
fn has_our_columns(sheet: &str) -> bool {
    let header = sheet.trim_start_matches(BYTE_ORDER_MARK).split('\n').next().unwrap_or_default();
    let columns: Vec<_> = header.strip_suffix(",partial").unwrap_or(header).split(',').collect();
    let rest = SUBMISSION_COLUMNS.into_iter().filter(|name| !STUDENT_COLUMNS.contains(name));
    let after_subtasks: Vec<_> = ["late"].into_iter().chain(rest).collect();
    columns == TEST_COLUMNS
        || columns == SUBMISSION_COLUMNS
        || (columns.starts_with(&STUDENT_COLUMNS) && columns.ends_with(&after_subtasks))
}

pub fn is_of_class(sheet: &str) -> bool {
    has_our_columns(sheet) && !sheet.contains(&TEST_COLUMNS.join(","))
}

/// Cells by their columns' names. A column that is left out stays empty.
type Row<'a> = Vec<(&'a str, String)>;

fn write(results: Results, out: &mut dyn Write) -> io::Result<()> {
    let groups = results.reports().first().map_or(&[][..], |report| &report.score.groups);
    let subtasks = &subtask_columns(groups);
    let (mut columns, rows): (_, Box<dyn Iterator<Item = Row> + '_>) = match results {
        Results::Run(report) if report.tests.is_empty() => {
            (TEST_COLUMNS.to_vec(), Box::new([unplayed(report)].into_iter()))
        }
        Results::Run(report) => {
            (TEST_COLUMNS.to_vec(), Box::new(report.tests.iter().map(|each| test(report, each))))
        }
        Results::Grade(board) => {
            let mut columns = Vec::new();
            if board.is_by_student {
                out.write_all(BYTE_ORDER_MARK.as_bytes())?;
                columns.extend(
                    STUDENT_COLUMNS
                        .into_iter()
                        .chain(subtasks.iter().map(String::as_str))
                        .chain(["late"]),
                );
            }
            let is_new = |name: &&str| !(board.is_by_student && STUDENT_COLUMNS.contains(name));
            columns.extend(SUBMISSION_COLUMNS.into_iter().filter(is_new));
            // A student whose work was not judged must not vanish from the sheet.
            let judged = board.submissions.iter().map(|report| submission(report, subtasks));
            (columns, Box::new(judged.chain(board.unjudged.iter().map(unjudged))))
        }
    };
    columns.extend(
        results.reports().iter().any(|report| report.coverage.is_some()).then_some("partial"),
    );
    let mut writer = csv::Writer::from_writer(out);
    writer.write_record(columns.iter().map(|name| cell(name)))?;
    for row in rows {
        writer.write_record(columns.iter().map(|&column| {
            let value = row.iter().find(|(name, _)| *name == column).map_or("", |(_, value)| value);
            match column {
                "score" | "max_score" => value.to_owned(),
                "student" | "id" => name_cell(value),
                _ if subtasks.iter().any(|subtask| subtask == column) => value.to_owned(),
                _ => cell(value),
            }
        }))?;
    }
    writer.flush()
}

/// A package may call a group anything, so one that could be taken for another column is numbered.
fn subtask_columns(groups: &[GroupResult]) -> Vec<String> {
    let column = |GroupResult { id, name, .. }: &GroupResult| {
        let is_plain = name.contains([' ', '/'])
            && groups.iter().filter(|other| other.name == *name).count() == 1;
        if is_plain { name.clone() } else { format!("subtask {id}: {name}") }
    };
    groups.iter().map(column).collect()
}

fn student<'a>(student: Option<&Student>) -> Row<'a> {
    let cells = |student: &Student| {
        let late = if student.is_late { "yes" } else { "" };
        [("student", student.name.clone()), ("id", student.id.clone()), ("late", late.to_owned())]
    };
    student.into_iter().flat_map(cells).collect()
}

fn unplayed<'a>(report: &Report) -> Row<'a> {
    vec![
        ("path", report.path.clone()),
        ("test", "build".to_owned()),
        ("verdict", report.verdict().to_string()),
        ("message", report.explanation.message()),
    ]
}

fn test<'a>(report: &Report, test: &TestResult) -> Row<'a> {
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

fn submission<'a>(report: &Report, subtasks: &'a [String]) -> Row<'a> {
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
    row.extend(student(report.student.as_ref()));
    // A failure of the judge is no mark.
    if report.verdict() != Verdict::Je {
        row.push(("score", report.score.points.to_string()));
        let points = report.score.groups.iter().map(|group| group.points.to_string());
        row.extend(subtasks.iter().map(String::as_str).zip(points));
    }
    row
}

fn unjudged<'a>(file: &LeftOut) -> Row<'a> {
    let cells = [
        ("path", file.path.clone()),
        ("verdict", "unjudged".to_owned()),
        ("message", file.reason.clone()),
    ];
    [student(file.student.as_ref()), cells.into()].concat()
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

/// Also keeps it from becoming a number or a date that is spelled otherwise, as `007` and `3-1` would.
fn name_cell(name: &str) -> String {
    // A spreadsheet shows a longer number with an exponent.
    let stays =
        name.len() <= 11 && name.parse::<u64>().is_ok_and(|value| value.to_string() == name);
    let is_numeric = name.starts_with(|first: char| first.is_ascii_digit() || first == '.')
        && name.chars().all(|each| each.is_ascii_digit() || ".,-/:%eE ".contains(each));
    if is_numeric && !stays { format!("'{name}") } else { cell(name) }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_name_that_a_spreadsheet_would_change_is_marked_as_text() {
        for name in ["007", "3-1", "1e5", "2.10", "202600010001", "-12"] {
            assert_eq!(super::name_cell(name), format!("'{name}"));
        }
        for name in ["", "101", "Ada", "e", "3b"] {
            assert_eq!(super::name_cell(name), name);
        }
    }

    #[test]
    fn formulas_are_defused() {
        assert_eq!(
            ["=1+1.py", " @x", "a;-1", "a-b; c"].map(super::cell),
            ["'=1+1.py", "' @x", "a;'-1", "a-b; c"]
        );
    }
}
