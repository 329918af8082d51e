//! Results in, bytes out: one file for each format.

mod chart;
pub mod csv;
pub mod html;
pub mod json;
pub mod junit;
mod results;
pub mod terminal;

pub use results::{Format, Results};

use crate::output::{self, Kind};

pub const FORMATS: [Format; 4] = [json::FORMAT, junit::FORMAT, html::FORMAT, csv::FORMAT];

/// A class's marks are another kind of output than one solution's report in the same format.
pub const OF_ONE_SOLUTION: Kind = Kind {
    name: "report of one solution",
    recognises: &|file| {
        let head = output::head(file)?;
        Ok(!head.contains("\n  \"submissions\": ") && !csv::is_of_class(&head))
    },
};
