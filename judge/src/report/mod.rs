//! Results in, bytes out: one file for each format.

mod chart;
mod csv;
mod html;
mod junit;
pub mod terminal;

use std::cmp::Reverse;
use std::io::{self, Write};

use serde::Serialize;

use crate::assessment::Report;

#[derive(Debug, Clone, Copy)]
pub enum Format {
    Json,
    Junit,
    Html,
    Csv,
}

/// The result of `grade`, schema 1.
#[derive(Serialize)]
pub struct Scoreboard {
    pub schema: u32,
    pub submissions: Vec<Report>,
    /// Files that are no submissions.
    pub skipped: Vec<LeftOut>,
    /// Submissions that this machine could not judge, or that an interruption came before.
    pub unjudged: Vec<LeftOut>,
}

impl Scoreboard {
    fn left_out(&self) -> [(&str, &[LeftOut]); 2] {
        [("Not judged", &self.unjudged), ("Skipped", &self.skipped)]
    }
}

#[derive(Serialize)]
pub struct LeftOut {
    pub path: String,
    pub reason: String,
}

#[derive(Clone, Copy, Serialize)]
#[serde(untagged)]
pub enum Results<'a> {
    Run(&'a Report),
    Grade(&'a Scoreboard),
}

impl<'a> Results<'a> {
    pub fn write(self, format: Format, out: &mut dyn Write) -> io::Result<()> {
        match format {
            Format::Json => json(&self, out),
            Format::Junit => junit::write(self, out),
            Format::Html => html::write(self, out),
            Format::Csv => csv::write(self, out),
        }
    }

    fn reports(self) -> &'a [Report] {
        match self {
            Self::Run(report) => std::slice::from_ref(report),
            Self::Grade(board) => &board.submissions,
        }
    }

    /// Best first. Equal scores share a rank and keep their order.
    fn ranked(self) -> Vec<(usize, &'a Report)> {
        let mut reports: Vec<_> = self.reports().iter().collect();
        reports.sort_by_key(|report| Reverse(report.score));
        let rank =
            |report: &Report| reports.partition_point(|other| other.score > report.score) + 1;
        reports.iter().map(|&report| (rank(report), report)).collect()
    }
}

pub fn json(value: &impl Serialize, out: &mut dyn Write) -> io::Result<()> {
    serde_json::to_writer_pretty(&mut *out, value)?;
    writeln!(out)
}

fn mib(kib: u64) -> String {
    format!("{:.1} MiB", kib as f64 / 1024.0)
}
