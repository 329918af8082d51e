//! The flow of a problem whose interactor is a program of its own.

mod explain;
mod jury;
mod pair;
mod recording;
mod stand_in;
mod watch;
mod wiring;

use std::fs::File;
use std::io;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use tempfile::TempDir;
use tokio_util::sync::CancellationToken;
use tracing::instrument::WithSubscriber;

use super::convention::TESTLIB_OUTPUT;
use super::programs::ProgramBuilder;
use super::{Cause, Explanation, Flow, Moment, Play, Ruling, Task, Transcript, Trial};
use crate::archive;
use crate::fault::{Blame, Result, require};
use crate::problem::{Convention, Problem, Test, Verdict};
use crate::process::Spec;
use crate::process::pool::Pool;
use crate::program::Program;
use jury::{Game, Jury, Round};
use stand_in::StandIns;

/// After a test with this many writes, recording would cost more than playing a failure again.
const LONG_DIALOGUE: u64 = 5000;

/// How long a failure that was not recorded is tried again, if it does not come back at once.
const REPLAY_TIME: Duration = Duration::from_secs(2);

pub struct Interactive {
    jury: Jury,
    passes_fifos: bool,
    /// Whether tests are recorded as they are played.
    records: AtomicBool,
    stand_ins: StandIns,
    /// Keeps the answers that were made from being removed.
    answers: Option<TempDir>,
}

impl Interactive {
    pub fn new(
        problem: &Problem,
        mut interactor: Program,
        checker: Option<Program>,
        builder: ProgramBuilder,
    ) -> Self {
        let programs = &problem.programs;
        if programs.convention == Convention::Plain {
            interactor.turn_assertions_on();
        }
        Self {
            jury: Jury { convention: programs.convention, interactor, checker, builder },
            passes_fifos: programs.passes_fifos,
            // A package's tests are long and many, and most of them pass.
            records: problem.package.is_none().into(),
            stand_ins: StandIns::new(problem),
            answers: None,
        }
    }

    /// Gives an answer to each test that has none: what the interactor writes for `main`.
    pub fn make_answers(
        &mut self,
        tests: &mut [Test],
        main: &Program,
        pool: Pool,
        cancel: &CancellationToken,
    ) -> Result<()> {
        let folder = self.answers.insert(archive::temporary_folder()?);
        let make = async |&(index, test): &(usize, &Test), cancel: &CancellationToken| {
            let mut round = Round::new(&self.jury, test, cancel)?;
            round.checker = None;
            let game = round.play(&main.spec, &mut Transcript::default()).await?;
            require!(
                game.cause.is_none(),
                "test {} has no answer, and the main solution fails it: {}",
                test.name,
                explain::message(&game)
            );
            let path = folder.path().join(index.to_string());
            let copied = File::create(&path).and_then(|mut answer| {
                round
                    .open(TESTLIB_OUTPUT)
                    .map_or(Ok(0), |mut tout| io::copy(&mut tout, &mut answer))
            });
            copied
                .and_then(|_| Ok((index, path.canonicalize()?)))
                .or_setup("cannot write in TMPDIR")
        };
        let lacking = tests.iter().enumerate().filter(|(_, test)| test.answer.is_none());
        for (index, path) in pool.map(lacking, cancel, make)? {
            tests[index].answer = Some(path);
        }
        Ok(())
    }

    /// Refuses an interactor whose acceptance means nothing. Any accepted test asks this too.
    pub async fn vet(&self, cancel: &CancellationToken) -> Result<()> {
        self.stand_ins.require_rejection(&self.jury, cancel).await
    }

    async fn play_once(&self, play: Play<'_>, records: bool, to: &mut Transcript) -> Result<Game> {
        let Play { solution, test, cancel } = play;
        let mut round = Round::new(&self.jury, test, cancel)?;
        round.records = records;
        let spec = Spec { names_pipes: self.passes_fifos, ..solution.spec.clone() };
        let mut game = round.play(&spec, to).await?;
        // A plain interactor has no way to say that the test or its own arguments are at fault.
        let is_unclear = self.jury.convention == Convention::Plain
            && game.moment == Moment::BeforeEnd
            && game.interactor.exit.is_some();
        match &mut game.cause {
            None if self.stand_ins.trial_tests.is_some() => {
                self.vet(cancel).await?;
                stand_in::require_no_contradiction(&game.ruling)?;
            }
            Some(Cause::Ruling(ruling)) if is_unclear => {
                let fails_alone = self.stand_ins.fails_alone(&round).await?;
                if fails_alone && ruling.verdict != Verdict::Je {
                    let words = ["the interactor gave up before it read anything", &ruling.message];
                    *ruling = Ruling::new(Verdict::Je, words.join(": ").trim_end_matches(": "));
                    game.ruling = ruling.clone();
                }
            }
            _ => {}
        }
        Ok(game)
    }
}

impl Flow for Interactive {
    fn play<'a>(&'a self, play: Play<'a>, transcript: &'a mut Transcript) -> Task<'a, Trial> {
        Box::pin(async move {
            let records = self.records.load(Relaxed)
                || play.solution.spec.is_watched
                || transcript.is_saved();
            let game = self.play_once(play, records, transcript).await?;
            let writes = game.recording.as_ref().map_or(0, |recording| recording.writes);
            if game.cause.is_none() && writes > LONG_DIALOGUE {
                self.records.store(false, Relaxed);
            }
            let outcome = game.outcome();
            Ok(Trial {
                outcome,
                usage: game.solution.usage,
                message: (play.test.worth.verdict(outcome) != Verdict::Ac)
                    .then(|| explain::message(&game)),
                cases: None,
                evidence: Some(Box::new(game)),
            })
        })
    }

    /// Every word of the explanation comes from one run that really had this outcome, even if the
    /// interactor draws its secret anew each time.
    fn explain<'a>(&'a self, play: Play<'a>, failures: &'a [&'a Trial]) -> Task<'a, Explanation> {
        Box::pin(async move {
            let trial = failures[failures.len() - 1];
            let explain =
                |game: &Game| explain::explain(&self.jury, play.solution, play.test, game);
            // An interactor that hung would only hang again.
            let is_final = |game: &&Game| {
                let is_slow = game.interactor.usage.wall > REPLAY_TIME;
                game.recording.is_some() || (trial.outcome.verdict == Verdict::Je && is_slow)
            };
            if let Some(game) = trial.evidence().filter(is_final) {
                return Ok(explain(game));
            }
            let started = Instant::now();
            while started.elapsed() < REPLAY_TIME {
                let mut unsaved = Transcript::default();
                let replay = self.play_once(play, true, &mut unsaved);
                let game = replay.with_subscriber(tracing::Dispatch::none()).await?;
                if game.outcome() == trial.outcome {
                    return Ok(explain(&game));
                }
            }
            let detail = "it did not fail so when played again, so there is no dialogue to show";
            let known = trial.evidence().map_or_else(|| trial.bare_explanation(play.test), explain);
            Ok(Explanation { detail: Some(detail.into()), ..known })
        })
    }
}
