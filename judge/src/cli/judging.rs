//! What `run` and `grade` share: their options, and the steps before any solution is judged.

use std::path::{Path, PathBuf};

use clap::{ArgMatches, Args};
use tokio_util::sync::CancellationToken;

use super::console::Verbosity;
use super::options::ProgramOptions;
use super::outputs::{self, Reports};
use super::problem::{AnyProblem, ProblemOptions};
use super::selection::Selection;
use crate::fault::Result;
use crate::program::Builder;

#[derive(Args)]
pub struct Judging {
    #[command(flatten)]
    pub selection: Selection,
    #[command(flatten)]
    pub options: ProgramOptions,
    #[command(flatten)]
    problem: ProblemOptions,
    #[command(flatten)]
    pub reports: Reports,
    #[command(flatten)]
    pub verbosity: Verbosity,
}

impl Judging {
    /// The problem's files that were named, and the outputs.
    pub fn others(&self) -> impl Iterator<Item = &Path> {
        self.problem.inputs().chain(self.reports.paths()).chain(self.reports.transcript.as_deref())
    }

    /// `inputs` and `more_outputs` are the subcommand's own.
    pub fn prepare<'a>(
        &'a self,
        confine_by_default: bool,
        inputs: impl Iterator<Item = &'a Path>,
        more_outputs: Option<&'a Path>,
        matches: &ArgMatches,
        cancel: &CancellationToken,
    ) -> Result<(AnyProblem, Builder)> {
        let Self { selection, options, problem, reports, verbosity } = self;
        let mut settings = options.settings(confine_by_default, *verbosity)?;
        let loaded =
            problem.load(selection, options, &mut settings, *verbosity, matches, cancel)?;
        let read =
            loaded.outline().own_files.iter().chain(&options.languages).chain(&settings.extras);
        let inputs: Vec<_> = inputs.chain(problem.inputs()).collect();
        outputs::check(
            reports.paths().chain(more_outputs),
            read.map(PathBuf::as_path).chain(inputs),
            &settings,
        )?;
        reports.make_transcript_folder()?;
        Ok((loaded, Builder::new(settings)))
    }
}
