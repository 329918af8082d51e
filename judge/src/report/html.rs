//! One HTML page, with no script and nothing to fetch.

use std::io::{self, Write};

use askama::Template;

use super::{Results, Scoreboard, chart, mib};
use crate::assessment::{Failure, Report};
use crate::cluedo::excerpt::{self, Row};
use crate::text;
use crate::trial::Verdict;

#[derive(Template)]
#[template(path = "report.html")]
struct Page<'a> {
    ranked: Vec<(usize, &'a Report)>,
    board: Option<&'a Scoreboard>,
}

pub fn write(results: Results, out: &mut dyn Write) -> io::Result<()> {
    let board = if let Results::Grade(board) = results { Some(board) } else { None };
    Page { ranked: results.ranked(), board }.write_into(out)
}

fn dialogue(failure: &Failure) -> Vec<Row> {
    excerpt::dialogue(failure, 21, 5)
}

fn bars(report: &Report) -> Vec<chart::Bar> {
    chart::bars(&report.histogram, report.target())
}

/// The CSS class of a score.
fn standing(report: &Report) -> &'static str {
    match report.score {
        0 => "bad",
        _ if report.verdict == Verdict::Ac => "good",
        _ => "partial",
    }
}

fn class(verdict: &Verdict) -> &'static str {
    if *verdict == Verdict::Ac { "good" } else { "bad" }
}
