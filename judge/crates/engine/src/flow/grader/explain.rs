//! Puts a failed test of a task with a grader into words, and shows the output beside its answer.

use std::io::{BufRead, BufReader, Read};

use cluedo_base::hint::Hint;
use cluedo_base::text::{self, regex};
use cluedo_problem::{Test, Verdict};
use cluedo_process::Exit;
use cluedo_program::Program;
use cluedo_program::hints::{self, Evidence};
use itertools::Itertools;

use super::GradedRun;
use super::compare::Difference;
use crate::flow::{Cause, Dialogue, Explanation, Failure, Log, Play, Public, Row};

const LINES_BEFORE: u64 = 3;
const LINES_SHOWN: usize = 7;
/// No more is read of either file to show it.
const MAX_READ: u64 = 64 << 20;

/// The lines around the difference, or else the first lines of the output alone.
pub fn side_by_side(
    output: impl Read,
    answer: Option<impl Read>,
    difference: Option<Difference>,
) -> Dialogue {
    let place = difference.map_or(1, |found| found.output_line.min(found.answer_line));
    let first = place.saturating_sub(LINES_BEFORE).max(1);
    let written = excerpt(output, first);
    let expected = answer.map(|file| excerpt(file, first)).unwrap_or_default();

    let mut rows = Vec::new();
    for (index, number) in (0..written.len().max(expected.len())).zip(first..) {
        let cells =
            [&written, &expected].map(|lines| lines.get(index).cloned().unwrap_or_default());
        let mut row = Row::new(number, cells, "");
        row.is_fault = difference.is_some() && number == place;
        rows.push(row);
    }
    Dialogue {
        headings: ["output", if expected.is_empty() { "" } else { "answer" }],
        rows,
    }
}

fn excerpt(file: impl Read, first_line: u64) -> Vec<String> {
    let lines = BufReader::new(file.take(MAX_READ))
        .split(b'\n')
        .map_while(Result::ok);
    let shown = lines.skip(first_line as usize - 1).take(LINES_SHOWN);
    shown
        .map(|line| text::shorten(line.trim_ascii_end()))
        .collect()
}

pub fn explain(play: Play, run: &GradedRun, message: &str, public_message: &str) -> Explanation {
    let Play { solution, test, .. } = play;
    let stderr = &run.solution.stderr.tail[..];

    let mut logs = Vec::new();
    logs.extend(run.checker_log.clone());
    logs.extend(Log::of_stderr("stderr", solution, stderr));
    let failure = Failure {
        dialogue: run.shown.clone(),
        tape: run.tape.clone(),
        logs,
        ..Failure::of(&test.name, &test.origin)
    };

    let explanation = Explanation {
        headline: format!("test {}: {message}", test.name),
        detail: hints::exception(solution, stderr),
        failure: Some(failure),
        public: Public {
            headline: format!("test {}: {public_message}", test.name),
            detail: solution.crash_site(stderr),
            ..Public::default()
        },
        ..Explanation::default()
    };
    explanation.with_hint(hint(solution, test, run))
}

fn hint(solution: &Program, test: &Test, run: &GradedRun) -> Option<Hint> {
    let cause = run.cause.as_ref()?;
    let evidence = Evidence {
        crash: match cause {
            Cause::Crash(exit) => Some(*exit),
            _ => None,
        },
        stderr: &run.solution.stderr.tail,
        is_silent: false,
    };

    match cause {
        Cause::Ruling(ruling) if ruling.verdict == Verdict::Je => None,
        Cause::Ruling(ruling) => match (printing(solution), ruling.verdict) {
            (Some(hint), Verdict::Un) => {
                let ways = how_to_decide(test, &run.shown);
                Some(Hint::private(format!("{hint}. Otherwise, {ways}")))
            }
            (None, Verdict::Un) => Some(Hint::private(how_to_decide(test, &run.shown))),
            (hint, _) => hint.map(Hint::public),
        },
        Cause::Exceeded(limit) => hints::for_limit(solution, *limit, run.solution.contention),
        Cause::Crash(Exit::Signal(_)) => {
            hints::for_run(solution, &evidence).or_else(|| hints::as_last_resort(solution))
        }
        _ => hints::for_run(solution, &evidence),
    }
}

/// The options that could decide a test which is UN.
fn how_to_decide(test: &Test, shown: &Dialogue) -> String {
    let pattern = match words_of_success(shown) {
        Some(words) => {
            format!("if `{words}` is how the grader shows a right answer, add --accept '^{words}'")
        }
        None => "if the grader has words for a right answer, add them as in --accept '^Accepted'"
            .to_owned(),
    };
    let comparison = match test.answer {
        Some(_) => "the answer, add --checker tokens",
        None => "that of a solution which you trust, add --checker tokens --model FILE",
    };
    format!(
        "{pattern}. If the output must equal {comparison}. \
        If neither holds, write a checker that judges the output by the test, and add --checker FILE"
    )
}

/// Only an output of one line counts, since some graders print `OK` before any result.
fn words_of_success(shown: &Dialogue) -> Option<&str> {
    let lines = shown.rows.iter().map(|row| &row.cells[0]);
    let line = lines.filter(|line| !line.is_empty()).exactly_one().ok()?;
    let words = regex!(r"(?i)^((the |your )?answer is )?(accepted|correct|ok|success)\b");
    Some(words.find(line)?.as_str())
}

/// Names a call in the solution's own source that writes to stdout.
fn printing(solution: &Program) -> Option<String> {
    let code = solution.source.as_ref()?.text();
    let comments = regex!(r"(?s)/\*.*?\*/|(//|# )[^\n]*");
    let code = comments.replace_all(&code, "");

    let calls = regex!(r"\b(cout)\s*<<|\b(printf|puts|putchar|print)\s*\(|\b(System\.out)\b");
    let mut lines = code
        .lines()
        .filter(|line| !regex!(r"stderr|System\.err|#define").is_match(line));
    let found = lines.find_map(|line| calls.captures(line))?;
    let call = found.iter().skip(1).flatten().next()?.as_str();
    Some(format!(
        "the solution's source uses `{call}`; if that runs, what it prints is mixed with the grader's output, so print to stderr instead"
    ))
}
