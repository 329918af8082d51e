//! Results in, bytes out: one file for each format.

mod chart;
mod csv;
pub mod html;
pub mod json;
mod junit;
pub mod terminal;

use std::io::{self, Write};

use crate::class::Scoreboard;
use crate::engine::Report;
use crate::output::{self, Kind};
use crate::units::Bytes;

#[derive(Debug, Clone, Copy)]
pub enum Format {
    Json,
    Junit,
    Html,
    Csv,
}

impl Format {
    pub fn kind(self) -> Kind<'static> {
        match self {
            Self::Json => json::KIND,
            Self::Junit => junit::KIND,
            Self::Html => html::KIND,
            Self::Csv => csv::KIND,
        }
    }
}

/// A class's marks are another kind of output than one solution's report in the same format.
pub const OF_ONE_SOLUTION: Kind = Kind {
    name: "report of one solution",
    recognises: &|file| {
        let head = output::head(file)?;
        Ok(!head.contains("\n  \"submissions\": ") && !csv::is_of_class(&head))
    },
};

#[derive(Clone, Copy)]
pub enum Results<'a> {
    Run(&'a Report),
    Grade(&'a Scoreboard),
}

impl<'a> Results<'a> {
    pub fn write(self, format: Format, out: &mut dyn Write) -> io::Result<()> {
        match format {
            Format::Json => json::write(self, out),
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
        let points = |report: &Report| report.score.points.rounded();
        reports.sort_by(|a, b| points(b).total_cmp(&points(a)));
        let rank =
            |report: &Report| reports.partition_point(|other| points(other) > points(report)) + 1;
        reports.iter().map(|&report| (rank(report), report)).collect()
    }
}

fn mib(size: &Bytes) -> String {
    format!("{:.1} MiB", size.as_mib())
}
