//! Judges one program on a list of tests, and explains the result.

pub mod pool;
mod report;

use std::ffi::OsString;
use std::fs;
use std::ops::ControlFlow;
use std::path::PathBuf;

use tokio_util::sync::CancellationToken;

pub use crate::cluedo::shrink::smallest_failing_test;
pub use report::{Failure, Report, TestResult};

use crate::cluedo::game::{Dialect, Rules, Scheme, Test};
use crate::cluedo::tally::Tally;
use crate::cluedo::trial::{self, Trial};
use crate::fault::{Blame, Result};
use crate::process::{self, sandbox::Layers};
use crate::program::{Builder, Program, Style};
use crate::trial::Transcript;
use crate::{files, text};
use pool::Pool;

pub struct NamedTest {
    pub name: String,
    pub test: Test,
    /// The options of `run` that select this test alone.
    pub selector: Vec<OsString>,
}

#[derive(Debug, Clone, Copy)]
pub enum Coverage {
    /// So many of the problem's tests.
    Part {
        played: usize,
        of: usize,
    },
    OwnTests,
}

impl std::fmt::Display for Coverage {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Part { played, of } => {
                write!(f, "only part of the suite: {played} of its {of} tests")
            }
            Self::OwnTests => write!(f, "only your own cases, not the whole suite"),
        }
    }
}

/// What every program is put through.
pub struct Plan {
    pub tests: Vec<NamedTest>,
    pub scheme: Scheme,
    pub dialect: Dialect,
    pub seed: u64,
    pub keep_going: bool,
    /// What was played, unless it is the whole of the built-in suite.
    pub coverage: Option<Coverage>,
    pub sandbox: Option<Layers>,
}

/// A program as its user knows it.
pub struct Entry {
    pub name: String,
    /// The `run` command that judges it as now: the words before a test's selector, and after.
    pub command: [Vec<OsString>; 2],
    pub transcripts: Option<PathBuf>,
}

#[derive(Clone, Copy)]
pub struct Assessment<'a> {
    pub plan: &'a Plan,
    pub entry: &'a Entry,
    pub program: &'a Program,
    pub builder: &'a Builder,
}

impl Assessment<'_> {
    /// Calls `announce` with each result, in the plan's order.
    pub fn in_parallel(
        self,
        pool: Pool,
        cancel: &CancellationToken,
        mut announce: impl FnMut(&TestResult),
    ) -> Result<Report> {
        let mut tally = Tally::new(self);
        let mut error = None;
        let take = |test, played: Result<_, _>| {
            let flow = played.and_then(|played| self.record(&mut tally, test, played));
            flow.inspect(|_| announce(tally.latest())).unwrap_or_else(|cause| {
                error = Some(cause);
                ControlFlow::Break(())
            })
        };
        pool.for_each(
            self.plan.tests.iter(),
            cancel,
            async |test, cancel| self.play(test, cancel).await,
            take,
        )?;
        error.map_or(Ok(()), Err)?;
        pool::runtime()?.block_on(tally.report(cancel))
    }

    pub async fn in_sequence(self, cancel: &CancellationToken) -> Result<Report> {
        let mut tally = Tally::new(self);
        for test in &self.plan.tests {
            let played = self.play(test, cancel).await?;
            if self.record(&mut tally, test, played)?.is_break() {
                break;
            }
        }
        tally.report(cancel).await
    }

    pub fn rules(self) -> Rules {
        // Our graders speak the standard dialect, whatever the stdio programs beside them do.
        let is_ours = self.program.style == Style::Function;
        self.plan.scheme.rules(if is_ours { Dialect::default() } else { self.plan.dialect })
    }

    async fn play(
        self,
        test: &NamedTest,
        cancel: &CancellationToken,
    ) -> Result<(Trial, Transcript)> {
        tracing::debug!("test {}", test.name);
        let mut transcript = match &self.entry.transcripts {
            Some(folder) => fs::create_dir_all(folder)
                .and_then(|()| Transcript::drafted_in(folder))
                .or_setup(format!("cannot write in {}", text::name(folder)))?,
            None => Transcript::default(),
        };
        let trial =
            trial::play(&self.program.spec, &test.test, self.rules(), &mut transcript, cancel)
                .await?;
        Ok((trial, transcript))
    }

    fn record<'t>(
        self,
        tally: &mut Tally<'t>,
        test: &'t NamedTest,
        (trial, transcript): (Trial, Transcript),
    ) -> Result<ControlFlow<()>> {
        if let Some(folder) = &self.entry.transcripts {
            let path = folder.join(format!("{}.interaction", test.name));
            fs::create_dir_all(files::parent(&path))
                .and_then(|()| transcript.save(&path))
                .or_setup(format!("cannot write {}", text::name(&path)))?;
        }
        Ok(tally.add(test, trial))
    }

    /// Plays a test of our own, out of the user's sight.
    pub async fn try_out(
        spec: &process::Spec,
        test: &Test,
        rules: Rules,
        cancel: &CancellationToken,
    ) -> Result<Trial> {
        let _unlogged = tracing::dispatcher::set_default(&tracing::Dispatch::none());
        trial::play(spec, test, rules, &mut Transcript::default(), cancel).await
    }
}
