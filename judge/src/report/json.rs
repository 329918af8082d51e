//! JSON, schema 1. Fields may be added, but never renamed or removed. One that has no meaning for
//! a problem is left out.

use std::io::{self, Write};

use serde::Serialize;

use super::results::{Format, Results};
use crate::class::LeftOut;
use crate::engine::{self, CheckedSolution, GroupResult, Histogram, Report, TestResult};
use crate::output::{self, Kind};
use crate::program::Style;
use crate::units::Points;

const SCHEMA: u32 = 1;

pub const FORMAT: Format = Format { kind: KIND, write };

/// Other programs have a `schema` too, so the fields that follow it must be ours as well.
pub const KIND: Kind = Kind {
    name: "JSON report",
    recognises: &|file| {
        let head = output::head(file)?;
        let keys = head.lines().filter_map(|line| line.strip_prefix("  \"")?.split('"').next());
        Ok(head.starts_with(&format!("{{\n  \"schema\": {SCHEMA},\n"))
            && match keys.skip(1).collect::<Vec<_>>()[..] {
                ["problem", "path", "language", "style", ..]
                | ["path", "language", "style", ..]
                | ["problem", "solutions", ..]
                | ["submissions", "skipped", ..]
                | ["outcome", "games", ..] => true,
                // The head of a large class ends within its list.
                ["submissions"] => head.contains("\n      \"skipped_tests\": "),
                _ => false,
            })
    },
};

#[derive(Serialize)]
struct Run<'a> {
    schema: u32,
    problem: &'a str,
    #[serde(flatten)]
    student: Option<Student<'a>>,
    path: &'a str,
    language: Option<&'a str>,
    style: Option<&'static str>,
    verdict: String,
    score: Number,
    max_score: Number,
    #[serde(skip_serializing_if = "Option::is_none")]
    max_queries: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    seed: Option<u64>,
    message: String,
    hint: Option<&'a str>,
    diagnostics: Option<&'a str>,
    warnings: Option<&'a str>,
    reproduce: Option<&'a str>,
    failure: Option<Failure<'a>>,
    subtasks: Vec<Subtask<'a>>,
    tests: Vec<Test<'a>>,
    skipped_tests: usize,
    partial: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    histogram: Option<&'a Histogram>,
    sandbox: &'a [&'a str],
}

/// Stderr is left out, since it can depend on the moment of the kill.
#[derive(Serialize)]
struct Failure<'a> {
    test: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    case: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    secret: Option<&'a [u8]>,
}

#[derive(Serialize)]
struct Subtask<'a> {
    id: usize,
    name: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    limit: Option<u32>,
    points: Number,
    score: Number,
    verdict: String,
}

#[derive(Serialize)]
struct Test<'a> {
    name: &'a str,
    verdict: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    cases: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    max_queries: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<Number>,
    cpu_ms: u128,
    wall_ms: u128,
    memory_kib: u64,
    message: Option<&'a str>,
}

#[derive(Serialize)]
struct Grade<'a> {
    schema: u32,
    submissions: Vec<Run<'a>>,
    skipped: Vec<NotJudged<'a>>,
    unjudged: Vec<NotJudged<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    layout: Option<String>,
}

#[derive(Serialize)]
struct Student<'a> {
    student: &'a str,
    id: &'a str,
    late: bool,
}

#[derive(Serialize)]
struct NotJudged<'a> {
    #[serde(flatten)]
    student: Option<Student<'a>>,
    path: &'a str,
    reason: &'a str,
}

/// What `verify` found.
#[derive(Serialize)]
pub struct Verification<'a> {
    pub outcome: &'a str,
    pub games: u64,
    pub total_games: u64,
    pub message: &'a str,
}

/// A whole score has no fraction, so that it can be read as an integer.
#[derive(Serialize)]
#[serde(untagged)]
enum Number {
    Whole(i64),
    Fractional(f64),
}

fn write(results: Results, out: &mut dyn Write) -> io::Result<()> {
    match results {
        Results::Run(report) => print(&run(report), out),
        Results::Grade(board) => {
            let grade = Grade {
                schema: SCHEMA,
                submissions: board.submissions.iter().map(run).collect(),
                skipped: board.skipped.iter().map(not_judged).collect(),
                unjudged: board.unjudged.iter().map(not_judged).collect(),
                layout: board.layout(),
            };
            print(&grade, out)
        }
    }
}

pub fn write_verification(
    found: Verification,
    report: Option<&Report>,
    out: &mut dyn Write,
) -> io::Result<()> {
    #[derive(Serialize)]
    struct Verify<'a> {
        schema: u32,
        #[serde(flatten)]
        found: Verification<'a>,
        report: Option<Run<'a>>,
    }
    print(&Verify { schema: SCHEMA, found, report: report.map(run) }, out)
}

pub fn write_check(
    problem: &str,
    solutions: &[CheckedSolution],
    out: &mut dyn Write,
) -> io::Result<()> {
    #[derive(Serialize)]
    struct Check<'a> {
        schema: u32,
        problem: &'a str,
        solutions: Vec<Solution<'a>>,
    }
    #[derive(Serialize)]
    struct Solution<'a> {
        path: &'a str,
        expected: Option<&'a str>,
        verdict: Option<String>,
        score: Option<Number>,
        agrees: Option<bool>,
        message: String,
    }
    let solutions = solutions.iter().map(|CheckedSolution { path, expected, judged }| {
        let report = judged.as_ref().ok().map(|(report, _)| report);
        Solution {
            path,
            expected: expected.as_deref(),
            verdict: report.map(|report| report.verdict().to_string()),
            score: report.map(|report| number(report.score.points)),
            agrees: judged.as_ref().ok().map(|&(_, agrees)| agrees),
            message: judged
                .as_ref()
                .map_or_else(Clone::clone, |(report, _)| report.explanation.message()),
        }
    });
    print(&Check { schema: SCHEMA, problem, solutions: solutions.collect() }, out)
}

fn print(value: &impl Serialize, out: &mut dyn Write) -> io::Result<()> {
    serde_json::to_writer_pretty(&mut *out, value)?;
    writeln!(out)
}

fn run(report: &Report) -> Run<'_> {
    let Report { score, explanation, .. } = report;
    Run {
        schema: SCHEMA,
        problem: &report.problem,
        student: report.student.as_ref().map(student),
        path: &report.path,
        language: report.language.as_deref(),
        style: report.style.map(|style| match style {
            Style::Stdio => "stdio",
            Style::Function => "function",
        }),
        verdict: score.verdict.to_string(),
        score: number(score.points),
        max_score: number(score.out_of),
        max_queries: score.queries.as_ref().map(|queries| queries.worst),
        seed: report.seed,
        message: explanation.message(),
        hint: explanation.hint.as_deref(),
        diagnostics: explanation.diagnostics.as_deref(),
        warnings: explanation.warnings.as_deref(),
        reproduce: report.reproduce.as_deref(),
        failure: explanation.failure.as_ref().map(failure),
        subtasks: score.groups.iter().map(subtask).collect(),
        tests: report.tests.iter().map(test).collect(),
        skipped_tests: report.skipped_tests,
        partial: report.coverage.map(|coverage| coverage.to_string()),
        histogram: score.queries.as_ref().map(|queries| &queries.histogram),
        sandbox: &report.sandbox,
    }
}

fn failure(failure: &crate::flow::Failure) -> Failure<'_> {
    let case = failure.case.as_ref();
    Failure {
        test: &failure.test,
        case: case.map(|case| case.number),
        secret: case.map(|case| &*case.secret),
    }
}

fn subtask(group: &GroupResult) -> Subtask<'_> {
    Subtask {
        id: group.id,
        name: &group.name,
        limit: group.query_limit,
        points: number(group.out_of),
        score: number(group.points),
        verdict: group.verdict.to_string(),
    }
}

fn test(test: &TestResult) -> Test<'_> {
    Test {
        name: &test.name,
        verdict: test.verdict.to_string(),
        cases: test.cases,
        score: test.points.map(number),
        max_queries: test.max_queries,
        cpu_ms: test.usage.cpu.as_millis(),
        wall_ms: test.usage.wall.as_millis(),
        memory_kib: test.usage.memory.as_kib(),
        message: test.message.as_deref(),
    }
}

fn not_judged(file: &LeftOut) -> NotJudged<'_> {
    NotJudged {
        student: file.student.as_ref().map(student),
        path: &file.path,
        reason: &file.reason,
    }
}

fn student(student: &engine::Student) -> Student<'_> {
    Student { student: &student.name, id: &student.id, late: student.is_late }
}

fn number(points: Points) -> Number {
    let value = points.rounded();
    if value == value as i64 as f64 {
        Number::Whole(value as i64)
    } else {
        Number::Fractional(value)
    }
}
