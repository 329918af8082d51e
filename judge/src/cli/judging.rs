//! What `run` and `grade` share: their options, and the steps before any solution is judged.

use std::path::{Path, PathBuf};

use clap::{ArgMatches, Args};
use tokio_util::sync::CancellationToken;

use super::console::Verbosity;
use super::options::ProgramOptions;
use super::outputs::{self, Reports, Wanted};
use super::problem::{AnyProblem, ProblemOptions};
use super::selection::Selection;
use crate::fault::{Result, require};
use crate::format::test_files;
use crate::output::Claims;
use crate::program::{Builder, Settings};
use crate::text;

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
        more_outputs: Option<Wanted<'a>>,
        matches: &ArgMatches,
        cancel: &CancellationToken,
    ) -> Result<(AnyProblem, Builder, Claims)> {
        let Self { selection, options, problem, reports, verbosity } = self;
        let mut settings = options.settings(confine_by_default, *verbosity)?;
        refuse_sources(&selection.tests, &settings)?;
        let loaded =
            problem.load(selection, options, &mut settings, *verbosity, matches, cancel)?;
        let read =
            loaded.outline().own_files.iter().chain(&options.languages).chain(&settings.extras);
        let inputs: Vec<_> = inputs.chain(problem.inputs()).collect();
        let package = loaded.outline().package.as_deref();
        let mut claims = Claims::new(read.map(PathBuf::as_path).chain(inputs), package);
        outputs::claim(&mut claims, reports.files().chain(more_outputs))?;
        reports.transcript.iter().try_for_each(|folder| claims.folder(folder))?;
        Ok((loaded, Builder::new(settings), claims))
    }
}

/// A folder that holds programs, and no `.in` file, does not say which of its files are tests.
fn refuse_sources(named: &[PathBuf], settings: &Settings) -> Result<()> {
    for (_, path) in test_files::find(named)? {
        require!(
            named.contains(&path) || settings.languages.for_file(&path).is_none(),
            "{} is a source, so its folder holds more than tests; end the tests' names with .in, or name each with --tests",
            text::name(&path)
        );
    }
    Ok(())
}
