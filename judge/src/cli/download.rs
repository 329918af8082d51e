//! The flags that say who is a student in a download.

use std::fs::File;
use std::path::{Path, PathBuf};

use clap::Args;
use clap::builder::RangedU64ValueParser;

use super::outputs::REPORTS;
use super::spelling::{Choice, one_of};
use crate::class::{self, Entrant, Layout, Scoreboard, Search};
use crate::fault::Result;
use crate::flow::Transcript;
use crate::program::Languages;
use crate::report::html;

const fn choice(layout: Layout, help: &'static str) -> Choice<Layout> {
    (layout.name(), help, layout)
}

const LAYOUTS: &[Choice<Layout>] = &[
    choice(Layout::Moodle, ""),
    choice(Layout::Canvas, ""),
    choice(Layout::Blackboard, ""),
    choice(Layout::Brightspace, ""),
    choice(Layout::Plain, "Each folder or file is a student"),
];

#[derive(Args)]
pub struct Download {
    /// With --by student, the system that made the download [default: the one that fits]
    #[arg(long, value_parser = one_of(LAYOUTS), ignore_case = true)]
    layout: Option<Layout>,
    /// With --by student, how many folders down the students are; 1 is directly under PATH
    #[arg(long, value_name = "N", value_parser = RangedU64ValueParser::<usize>::new().range(1..=32))]
    depth: Option<usize>,
}

impl Download {
    pub fn is_described(&self) -> bool {
        self.layout.is_some() || self.depth.is_some()
    }

    pub fn list(
        &self,
        paths: &[PathBuf],
        excluded: &[PathBuf],
        languages: &Languages,
        board: &mut Scoreboard,
    ) -> Result<Vec<Entrant>> {
        let Self { layout, depth } = *self;
        let search = Search { layout, depth, languages, excluded, is_output: &is_output };
        class::list_students(paths, &search, board)
    }
}

fn is_output(path: &Path) -> bool {
    let reports = REPORTS.iter().map(|(.., format)| format.kind);
    let mut kinds = reports.chain([html::FEEDBACK, Transcript::KIND]);
    path.symlink_metadata().is_ok_and(|file| file.is_file() && file.len() > 0)
        && kinds.any(|kind| File::open(path).and_then(kind.recognises).unwrap_or(false))
}
