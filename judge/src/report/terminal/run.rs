//! What `run` prints. Each test gets a line as soon as it is judged. The summary follows: why points
//! were lost, the subtasks, and last the score.

use std::cmp::Reverse;
use std::fmt::Write;

use anstyle::Style;
use cluedo_base::flag::Flag;
use cluedo_base::text::{count, plural};
use cluedo_engine::{Queries, Report, TestResult, WithoutSubtasks};
use cluedo_problem::Verdict;
use itertools::Itertools;

use super::explanation::explanation;
use super::style::{BAD, DIM, GOOD, coverage, pad, paint, standing, verdict, width};
use crate::report::chart::{self, Bar};
use crate::report::results::mib;

/// The heading for tests like this one. `width` is that of the column of names.
pub fn test_heading(test: &TestResult, width: usize) -> String {
    let counts = if test.cases.is_some() {
        "  cases  worst"
    } else {
        ""
    };
    let heading = format!("{:width$}  verdict{counts}       cpu     memory", "test");
    paint(DIM, heading)
}

pub fn test_line(test: &TestResult, width: usize) -> String {
    let mut line = format!("{}  {}    ", pad(&test.name, width), verdict(test.verdict));
    if let Some(cases) = test.cases
        && let Some(worst) = test.max_queries
    {
        let _ = write!(line, "{cases:7}  {worst:5}");
    }

    let cpu = test.usage.cpu.as_millis();
    let memory = mib(&test.usage.memory);
    let _ = write!(line, "  {cpu:5} ms  {memory:>9}");

    if let Some(points) = test.points {
        let _ = write!(line, "  scored {points}");
    }
    if let Some(queries) = test.max_queries
        && queries > 0
        && test.cases.is_none()
    {
        let _ = write!(line, "  {}", count(queries, "query"));
    }
    // Many interactors remark only on the count or the points, which the line has already.
    if let Some(remark) = &test.remark
        && !line.ends_with(&format!(" {remark}"))
    {
        let _ = write!(line, "  {DIM}{remark}{DIM:#}");
    }
    line
}

/// All that follows the lines of the tests.
pub fn summary(report: &Report, counts_verdicts: bool) -> String {
    let mut text = String::new();

    if report.skipped_tests > 0 && !report.tests.is_empty() {
        let skipped = count(report.skipped_tests, "test");
        // JE ends a run under any option.
        let remedy = match report.verdict() {
            Verdict::Je => String::new(),
            _ => format!("; {} plays them all", Flag::KeepGoing),
        };
        let _ = writeln!(text, "{DIM}{skipped} skipped{remedy}{DIM:#}");
    }
    if report.verdict() != Verdict::Ac {
        let _ = write!(text, "\n{}", explanation(report));
    }
    text.push('\n');

    if let Some(queries) = &report.score.queries {
        text += &histogram(queries);
    }
    if let Some(counted) = report.score.counted
        && counted.unrecorded_tests > 0
    {
        let tests = count(counted.unrecorded_tests, "test");
        let flag = Flag::MaxQueries;
        let _ = writeln!(
            text,
            "{DIM}queries were not counted in {tests}, since a dialogue was long; {flag} counts them in all{DIM:#}"
        );
    }
    if let Some(standard) = &report.standard
        && standard.is_fallback
    {
        let name = &standard.name;
        let _ = writeln!(
            text,
            "built as {name}, since the usual standard does not take it"
        );
    }

    if report.score_text().is_some() {
        text += &subtasks(report);
    }
    if let Some(rule) = rule_of_score(report) {
        let _ = writeln!(text, "the score is {rule}, with no subtasks");
    }
    if counts_verdicts && !report.tests.is_empty() {
        text += &verdict_counts(&report.tests);
    }
    text + &score_line(report)
}

/// How the score was made, where a contest's subtasks might have made another.
fn rule_of_score(report: &Report) -> Option<&'static str> {
    let has_points = report.score.points.0 > 0.0;
    let has_lost_points = report.score_text().is_some() && report.verdict() != Verdict::Ac;
    if !has_lost_points || report.tests.is_empty() {
        return None;
    }
    match report.score.without_subtasks? {
        WithoutSubtasks::Average => has_points.then_some("the average of the tests"),
        WithoutSubtasks::AllOrNothing => Some("all or nothing"),
    }
}

/// How many tests got each verdict, the commonest first.
fn verdict_counts(tests: &[TestResult]) -> String {
    let verdicts = tests.iter().map(|test| test.verdict);
    let counts = verdicts.clone().counts();

    let list = verdicts
        .unique()
        .sorted_by_key(|verdict| Reverse(counts[verdict]))
        .map(|verdict| format!("{} {verdict}", counts[&verdict]))
        .join(", ");
    format!("{}: {list}\n", count(tests.len(), "test"))
}

fn subtasks(report: &Report) -> String {
    let groups = &report.score.groups;
    let name_widths = groups.iter().map(|group| width(&group.name));
    let column = name_widths.max().unwrap_or_default();

    let mut text = String::new();
    for group in groups {
        let _ = write!(text, "{}  ", pad(&group.name, column));
        if let Some(limit) = group.query_limit
            && let Some(queries) = &report.score.queries
        {
            let limit = format!("at most {}", count(limit, queries.noun));
            let _ = write!(text, "{limit:20}  ");
        }

        // `0/50` lines up with `50/50`.
        let has_one_digit = group.points.to_string().len() == 1;
        let padding = if has_one_digit { " " } else { "" };
        let points = report.group_text(group);
        let _ = writeln!(text, "{}  {padding}{points}", verdict(group.verdict));
    }
    text
}

fn score_line(report: &Report) -> String {
    let score = match report.score_text() {
        Some(points) => format!("Score {points}"),
        None => "No score".to_owned(),
    };
    let mut line = format!("{}  {}", paint(standing(report), score), report.verdict());

    if let Some(worst) = report.worst_queries()
        && worst > 0
    {
        let queries = report.score.queries.as_ref();
        let noun = queries.map_or("query", |queries| queries.noun);
        let _ = write!(line, ", worst case {}", count(worst, noun));
    }
    line + &coverage(report)
}

/// One line of bars. Those over the limit are set apart, in red.
fn histogram(queries: &Queries) -> String {
    let bars = chart::bars(queries);
    let Some(last) = bars.last() else {
        return String::new();
    };
    let (over, within): (Vec<_>, Vec<_>) = bars.iter().partition(|bar| bar.is_over);

    let mut line = format!(
        "{} per case  1 {} {}",
        plural(queries.noun),
        blocks(&within, GOOD),
        last.to.min(queries.limit)
    );
    if last.is_over {
        let _ = write!(line, " | {} {}", blocks(&over, BAD), last.to);
    }
    line + "\n"
}

fn blocks(bars: &[&Bar], style: Style) -> String {
    const BY_EIGHTHS: [char; 9] = [' ', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];

    let eighths = bars.iter().map(|bar| (bar.percent * 8).div_ceil(100));
    let blocks: String = eighths.map(|height| BY_EIGHTHS[height as usize]).collect();
    paint(style, blocks)
}
