//! One HTML page, with no script and nothing to fetch.

use std::io::{self, Write};

use askama::Template;

use super::{Results, chart, mib};
use crate::assessment::{Queries, Report};
use crate::class::{LeftOut, Scoreboard};
use crate::text;
use crate::trial::Verdict;

#[derive(Template)]
#[template(path = "report.html")]
struct Page<'a> {
    title: String,
    ranked: Vec<(usize, &'a Report)>,
    board: Option<&'a Scoreboard>,
}

pub fn write(results: Results, out: &mut dyn Write) -> io::Result<()> {
    let board = if let Results::Grade(board) = results { Some(board) } else { None };
    let problem = results.reports().first().map(|report| format!("{} results", report.problem));
    Page { title: problem.unwrap_or("Results".into()), ranked: results.ranked(), board }
        .write_into(out)
}

fn left_out(board: &Scoreboard) -> [(&str, &[LeftOut]); 2] {
    [("Not judged", &board.unjudged), ("Skipped", &board.skipped)]
}

fn bars(queries: &Queries) -> Vec<chart::Bar> {
    chart::bars(&queries.histogram, queries.limit)
}

/// The CSS class of a score.
fn standing(report: &Report) -> &'static str {
    match report.verdict() {
        Verdict::Ac => "good",
        _ if report.score.points.0 > 0.0 => "partial",
        _ => "bad",
    }
}

fn class(verdict: &Verdict) -> &'static str {
    if *verdict == Verdict::Ac { "good" } else { "bad" }
}
