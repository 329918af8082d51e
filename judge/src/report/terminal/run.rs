//! One solution's results, for a terminal.

use std::fmt::Write;

use super::explanation::explanation;
use super::style::{BAD, DIM, GOOD, coverage, pad, paint, shown_if, standing, verdict, width};
use crate::engine::{GroupResult, Queries, Report, TestResult};
use crate::flag::Flag;
use crate::problem::Verdict;
use crate::report::{chart, results::mib};
use crate::text::{count, plural};

/// The heading for tests like this one.
pub fn test_heading(test: &TestResult, width: usize) -> String {
    let counts = shown_if(test.cases.is_some(), "  cases  worst");
    paint(DIM, format!("{:width$}  verdict{counts}       cpu     memory", "test"))
}

pub fn test_line(test: &TestResult, width: usize) -> String {
    let counts = match test.cases.zip(test.max_queries) {
        Some((cases, worst)) => format!("{cases:7}  {worst:5}"),
        None => String::new(),
    };
    let (name, verdict) = (pad(&test.name, width), verdict(test.verdict));
    let (cpu, memory) = (test.usage.cpu.as_millis(), mib(&test.usage.memory));
    let points = test.points.map(|points| format!("  scored {points}")).unwrap_or_default();
    format!("{name}  {verdict}    {counts}  {cpu:5} ms  {memory:>9}{points}")
}

/// All that follows the lines of the tests.
pub fn summary(report: &Report) -> String {
    let mut text = String::new();
    if report.skipped_tests > 0 && !report.tests.is_empty() {
        let skipped = count(report.skipped_tests, "test");
        let _ = writeln!(text, "{DIM}{skipped} skipped; {} plays them all{DIM:#}", Flag::KeepGoing);
    }
    if report.verdict() != Verdict::Ac {
        let _ = write!(text, "\n{}", explanation(report));
    }
    let _ = write!(text, "\n{}", report.score.queries.as_ref().map(histogram).unwrap_or_default());
    text + &groups(report) + &score_line(report)
}

fn groups(report: &Report) -> String {
    let groups = &report.score.groups;
    let width = groups.iter().map(|group| width(&group.name)).max().unwrap_or_default();
    let line = |group: &GroupResult| {
        let limit = group.query_limit.zip(report.score.queries.as_ref()).map(|(limit, queries)| {
            format!("{:20}  ", format!("at most {}", count(limit, queries.noun)))
        });
        let (name, verdict) = (pad(&group.name, width), verdict(group.verdict));
        let limit = limit.unwrap_or_default();
        let indent = shown_if(group.points.to_string().len() == 1, " ");
        format!("{name}  {limit}{verdict}  {indent}{}\n", group.points.of(group.out_of))
    };
    groups.iter().filter(|_| report.score_text().is_some()).map(line).collect()
}

fn score_line(report: &Report) -> String {
    let score = report.score_text().map_or("No score".to_owned(), |mark| format!("Score {mark}"));
    let score = paint(standing(report), score);
    let queries = report.score.queries.as_ref().filter(|queries| queries.worst > 0);
    let worst =
        queries.map(|queries| format!(", worst case {}", count(queries.worst, queries.noun)));
    format!("{score}  {}{}{}", report.verdict(), worst.unwrap_or_default(), coverage(report))
}

fn histogram(queries: &Queries) -> String {
    const BLOCKS: [char; 9] = [' ', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
    let bars = chart::bars(queries);
    let Some(last) = bars.last() else { return String::new() };
    let side = |is_over, style| {
        let own = bars.iter().filter(|bar| bar.is_over == is_over);
        let blocks = own.map(|bar| BLOCKS[(bar.percent * 8).div_ceil(100) as usize]);
        paint(style, blocks.collect::<String>())
    };
    let within = format!("1 {} {}", side(false, GOOD), last.to.min(queries.limit));
    let over = shown_if(last.is_over, format!(" | {} {}", side(true, BAD), last.to));
    format!("{} per case  {within}{over}\n", plural(queries.noun))
}
