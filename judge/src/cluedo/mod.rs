//! The built-in problem: Cluedo, of IOI 2010.

mod dialect;
mod dialogue;
mod excerpt;
mod explain;
pub mod export;
pub mod game;
pub mod guess;
mod hints;
pub mod interactor;
mod lines;
pub mod selection;
mod shrink;
pub mod starters;
mod stubs;
mod tally;
mod trial;
pub mod verify;

use tokio_util::sync::CancellationToken;

use crate::engine::{Outline, Problem, Score, TestResult};
use crate::fault::Result;
use crate::flow::{Explanation, Transcript};
use crate::problem::{Coverage, Origin, Verdict};
use crate::program::{Program, Source, Stubs, Style};
use game::{Dialect, Rules, Scheme};
use selection::NamedTest;
use tally::Tally;
use trial::Trial;

#[derive(Debug, Clone, Copy)]
pub struct Options {
    pub scheme: Scheme,
    pub dialect: Dialect,
    /// `None` goes by the source.
    pub style: Option<Style>,
    pub seed: u64,
}

pub struct Cluedo {
    tests: Vec<NamedTest>,
    options: Options,
    outline: Outline,
}

impl Cluedo {
    pub fn new(tests: Vec<NamedTest>, coverage: Option<Coverage>, options: Options) -> Self {
        let names = tests.iter().map(|test| test.name.clone()).collect();
        let own_files = tests
            .iter()
            .filter_map(|test| match &test.origin {
                Origin::File(path) => path.canonicalize().ok(),
                _ => None,
            })
            .collect();
        let outline = Outline {
            own_files,
            package: None,
            name: "Cluedo".to_owned(),
            tests: names,
            seed: Some(options.seed),
            coverage,
        };
        Self { tests, options, outline }
    }

    fn rules(&self, program: &Program) -> Rules {
        // Our graders speak the standard dialect, whatever the stdio programs beside them do.
        let is_ours = program.style == Style::Function;
        self.options.scheme.rules(if is_ours { Dialect::default() } else { self.options.dialect })
    }
}

impl Problem for Cluedo {
    type Trial = Trial;
    type Tally = Tally;

    fn outline(&self) -> &Outline {
        &self.outline
    }

    fn stubs(&self, source: &Source) -> Result<Stubs> {
        stubs::stubs(source, self.options.style)
    }

    async fn play(
        &self,
        program: &Program,
        test: usize,
        transcript: &mut Transcript,
        cancel: &CancellationToken,
    ) -> Result<Trial> {
        trial::play(&program.spec, &self.tests[test].test, self.rules(program), transcript, cancel)
            .await
    }

    fn tally(&self) -> Tally {
        Tally::default()
    }

    fn needs(&self, tally: &Tally, _: usize) -> bool {
        tally.fatal.is_none()
    }

    fn record(&self, tally: &mut Tally, test: usize, trial: Trial) -> TestResult {
        let result = TestResult {
            name: self.tests[test].name.clone(),
            verdict: trial.verdict(),
            usage: trial.usage,
            message: explain::describe(&trial).map(|described| described.message()),
            points: None,
            cases: Some(trial.record.cases),
            max_queries: Some(trial.record.worst),
        };
        tally.add(test, trial);
        result
    }

    async fn conclude(
        &self,
        tally: &Tally,
        program: &Program,
        cancel: &CancellationToken,
    ) -> Result<(Score, Explanation)> {
        Ok((
            tally.score(self.options.scheme),
            explain::explain(&self.tests, tally, program, cancel).await?,
        ))
    }

    fn unplayed(&self, verdict: Verdict) -> Score {
        self.tally().score_by(self.options.scheme, verdict, |_| verdict)
    }
}
