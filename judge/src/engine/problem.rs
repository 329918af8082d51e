//! All that the engine knows of a problem. The seam is one whole test, so a referee may run in the
//! judge's own process, and one play may decide several groups.

use std::path::PathBuf;

use tokio_util::sync::CancellationToken;

use super::{Score, TestResult};
use crate::fault::Result;
use crate::flow::{Explanation, Transcript};
use crate::problem::Coverage;
use crate::problem::Verdict;
use crate::program::{Program, Reader, Settings, Source, Stubs};

pub trait Problem: Sync {
    /// What one test came to.
    type Trial: Send;
    /// What the tests so far have come to.
    type Tally: Send;

    fn outline(&self) -> &Outline;

    /// The files that the problem adds to a solution.
    fn stubs(&self, source: &Source) -> Result<Stubs>;

    /// Plays the test with this index in the outline.
    async fn play(
        &self,
        program: &Program,
        test: usize,
        transcript: &mut Transcript,
        cancel: &CancellationToken,
    ) -> Result<Self::Trial>;

    fn tally(&self) -> Self::Tally;

    /// Whether the test can still change the score. Once it cannot, it never can again.
    fn needs(&self, tally: &Self::Tally, test: usize) -> bool;

    /// Tests are recorded in the outline's order.
    fn record(&self, tally: &mut Self::Tally, test: usize, trial: Self::Trial) -> TestResult;

    async fn conclude(
        &self,
        tally: &Self::Tally,
        program: &Program,
        cancel: &CancellationToken,
    ) -> Result<(Score, Explanation)>;

    /// The score of a solution that got this verdict before any test.
    fn unplayed(&self, verdict: Verdict) -> Score;
}

#[derive(Clone)]
pub struct Outline {
    pub name: String,
    /// The tests' names, which are also those of their transcripts.
    pub tests: Vec<String>,
    pub seed: Option<u64>,
    /// Set unless the tests are the problem's whole suite.
    pub coverage: Option<Coverage>,
    /// The real paths of its files and folders, which are never part of a solution.
    pub own_files: Vec<PathBuf>,
    /// The real path of its package: a folder or a zip. It is among `own_files` too.
    pub package: Option<PathBuf>,
}

impl Outline {
    pub fn reader<'a>(&'a self, settings: &'a Settings) -> Reader<'a> {
        Reader { settings, is_solution: true, excluded: &self.own_files }
    }
}
