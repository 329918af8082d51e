//! Any problem but Cluedo: one whose interactor is a program of its own.

mod answers;
mod explain;
pub mod jury;
mod link;
mod pair;
mod recording;
mod stand_in;
mod watch;
mod wiring;

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use tokio_util::sync::CancellationToken;
use tracing::instrument::WithSubscriber;

use super::programs::{ProgramBuilder, Role};
use super::{Cause, Explanation, Finding, Moment, Ruling, Transcript};
use crate::engine::scoring::Scoring;
use crate::engine::tally::{Answers, Tally};
use crate::engine::{Outline, Problem, Score, TestResult};
use crate::fault::{Fault, Result};
use crate::format::test_files;
use crate::problem::{Convention, Coverage, Definition, Input, Verdict};
use crate::process::Spec;
use crate::process::pool::Pool;
use crate::program::{Program, Source, Stubs};
use crate::text;
use crate::units::Points;
use jury::{Jury, Trial, Workspace};
use stand_in::StandIns;

/// After a test with this many writes, recording would cost more than playing a failure again.
const LONG_DIALOGUE: u64 = 5000;

/// How long a failure that was not recorded is tried again, if it does not come back at once.
const REPLAY_TIME: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Explanations,
    /// Nobody will read a dialogue, so no test is played again for one.
    Verdicts,
}

pub struct External {
    pub definition: Definition,
    outline: Outline,
    purpose: Purpose,
    interactor: Program,
    checker: Option<Program>,
    grader: Option<Program>,
    /// What the grader has said so far.
    answers: Mutex<Answers>,
    /// Whether tests are recorded as they are played.
    records: AtomicBool,
    stand_ins: StandIns,
    programs: ProgramBuilder,
    _made_answers: Option<tempfile::TempDir>,
}

impl External {
    /// Builds the problem's programs. With `only`, keeps the tests whose names start so.
    pub fn new(
        mut definition: Definition,
        only: Option<&str>,
        programs: ProgramBuilder,
        purpose: Purpose,
        pool: Pool,
        cancel: &CancellationToken,
    ) -> Result<Self> {
        let coverage = only.map(|prefix| keep_only(&mut definition, prefix)).transpose()?.flatten();
        let lacks_answers = definition.tests.iter().any(|test| test.answer.is_none());
        let wanted = [
            (Role::Interactor, Some(definition.interactor.clone())),
            (Role::Checker, definition.checker.clone()),
            (Role::Scorer, definition.scorer.clone()),
            (Role::MainSolution, definition.answers_by.clone().filter(|_| lacks_answers)),
        ];
        let mut built = Vec::new();
        let build =
            async |&(role, path): &&(Role, Option<PathBuf>), cancel: &CancellationToken| match path
            {
                Some(path) => programs.build(*role, path, &definition, cancel).await.map(Some),
                None => Ok(None),
            };
        pool.for_each(wanted.iter(), cancel, build, |_, program| {
            built.push(program?);
            Ok(ControlFlow::Continue(()))
        })?;
        let Ok([Some(mut interactor), checker, grader, main]) = <[_; 4]>::try_from(built) else {
            return Err(Fault::Interrupted);
        };
        let (convention, languages) = (definition.convention, &programs.builder.settings.languages);
        if convention == Convention::Plain {
            interactor.turn_assertions_on();
        }
        let jury =
            Jury { convention, interactor: &interactor, checker: None, languages, patience: None };
        let make = |main| answers::make_answers(&mut definition.tests, &jury, main, pool, cancel);
        let made_answers = main.as_ref().map(make).transpose()?;

        let inputs = definition.tests.iter().filter_map(|test| match &test.input {
            Input::File(path) => Some(path),
            Input::Seed(_) => None,
        });
        let answers = definition.tests.iter().filter_map(|test| test.answer.as_ref());
        let sources = wanted.iter().filter_map(|(_, path)| path.as_ref()?.canonicalize().ok());
        let package = definition.package.as_ref().map(|folder| folder.place().to_owned());
        let outline = Outline {
            name: definition.name.clone(),
            tests: definition.tests.iter().map(|test| test.name.clone()).collect(),
            seed: None,
            coverage,
            own_files: inputs
                .chain(answers)
                .cloned()
                .chain(sources)
                .chain(package.clone())
                .collect(),
            package,
        };
        // A package's tests are long and many, and most of them pass.
        let records = definition.package.is_none().into();
        Ok(Self {
            definition,
            outline,
            purpose,
            interactor,
            checker,
            grader,
            answers: Mutex::default(),
            records,
            stand_ins: StandIns::default(),
            programs,
            _made_answers: made_answers,
        })
    }

    /// Refuses an interactor whose acceptance means nothing. A run asks only once a test is accepted.
    pub async fn vet(&self, cancel: &CancellationToken) -> Result<()> {
        if !self.definition.is_convention_assumed {
            return Ok(());
        }
        self.stand_ins.require_rejection(self.jury(), &self.definition.tests, cancel).await
    }

    pub fn answers(&self) -> Answers {
        self.answers.lock().expect("a panic ends the judge").clone()
    }

    /// A group's grade can depend on those below it, so the questions come one by one.
    async fn ask_grader(&self, tally: &Tally, cancel: &CancellationToken) -> Result<Answers> {
        loop {
            let answers = self.answers();
            let mut pass = Scoring::new(&tally.outcomes, &answers);
            pass.add_up(&self.definition.scoring)?;
            let Some((grader, question)) = self.grader.as_ref().zip(pass.questions.first()) else {
                return Ok(answers);
            };
            let grade = answers::ask_grader(grader, question, cancel).await?;
            self.answers.lock().expect("a panic ends the judge").insert(question.clone(), grade);
        }
    }

    fn jury(&self) -> Jury<'_> {
        Jury {
            convention: self.definition.convention,
            interactor: &self.interactor,
            checker: self.checker.as_ref(),
            languages: &self.programs.builder.settings.languages,
            patience: None,
        }
    }

    async fn play_once(
        &self,
        program: &Program,
        test: usize,
        records: bool,
        transcript: &mut Transcript,
        cancel: &CancellationToken,
    ) -> Result<Trial> {
        let test = &self.definition.tests[test];
        let workspace = Workspace::new(test, test.answer.as_deref())?;
        let spec = Spec { names_pipes: self.definition.passes_fifos, ..program.spec.clone() };
        let jury = self.jury();
        let mut trial = jury.play(&spec, test, &workspace, records, transcript, cancel).await?;
        // A plain interactor has no way to say that the test or its own arguments are at fault.
        let is_unclear = jury.convention == Convention::Plain
            && trial.moment == Moment::BeforeEnd
            && trial.interactor.exit.is_some();
        match &mut trial.cause {
            None if self.definition.is_convention_assumed => {
                self.vet(cancel).await?;
                stand_in::require_no_contradiction(&trial.ruling)?;
            }
            Some(Cause::Ruling(ruling)) if is_unclear => {
                let fails_alone = self.stand_ins.fails_alone(jury, test, cancel).await?;
                if fails_alone && ruling.finding != Finding::Failed {
                    let words = ["the interactor gave up before it read anything", &ruling.message];
                    *ruling = Ruling::new(Finding::Failed, words.join(": ").trim_end_matches(": "));
                    trial.ruling = ruling.clone();
                }
            }
            _ => {}
        }
        test.worth
            .points(trial.outcome())
            .map_err(|fault| fault.about(format!("test {}", test.name)))?;
        Ok(trial)
    }

    /// Every word of the explanation comes from one run that really got this mark, even if the
    /// interactor draws its secret anew each time.
    async fn explain(
        &self,
        tally: &Tally,
        test: usize,
        program: &Program,
        cancel: &CancellationToken,
    ) -> Result<Explanation> {
        let explain =
            |trial| explain::explain(&self.jury(), program, &self.definition.tests[test], trial);
        let kept =
            tally.first_failure.as_ref().filter(|first| first.0 == test).map(|first| &first.1);
        // An interactor that hung would only hang again.
        let is_final = |trial: &&Trial| {
            let is_slow = trial.interactor.usage.wall > REPLAY_TIME;
            trial.recording.is_some() || (trial.outcome().verdict == Verdict::Je && is_slow)
        };
        if let Some(trial) = kept.filter(is_final) {
            return Ok(explain(trial));
        }
        let bare = || explain::without_trial(&self.definition.tests[test], &tally.messages[&test]);
        if self.purpose == Purpose::Verdicts {
            return Ok(kept.map_or_else(bare, explain));
        }
        let started = Instant::now();
        loop {
            let mut unsaved = Transcript::default();
            let replay = self.play_once(program, test, true, &mut unsaved, cancel);
            let trial = replay.with_subscriber(tracing::Dispatch::none()).await?;
            if Some(trial.outcome()) == tally.outcomes[test] {
                return Ok(explain::explain(
                    &self.jury(),
                    program,
                    &self.definition.tests[test],
                    &trial,
                ));
            }
            if started.elapsed() > REPLAY_TIME {
                let mut explanation = kept.map_or_else(bare, explain);
                explanation.detail = Some(
                    "it did not fail so when played again, so there is no dialogue to show".into(),
                );
                return Ok(explanation);
            }
        }
    }
}

fn keep_only(definition: &mut Definition, prefix: &str) -> Result<Option<Coverage>> {
    let of = definition.tests.len();
    let mut numbers = 0..;
    let kept = definition
        .tests
        .iter()
        .map(|test| test.name.starts_with(prefix).then(|| numbers.next()).flatten());
    definition.scoring.retain(&kept.collect::<Vec<_>>());
    test_files::keep_only(&mut definition.tests, prefix, |test| &test.name)?;
    Ok(Some(Coverage::Part { played: definition.tests.len(), of })
        .filter(|_| definition.tests.len() < of))
}

impl Problem for External {
    type Trial = Trial;
    type Tally = Tally;

    fn outline(&self) -> &Outline {
        &self.outline
    }

    fn stubs(&self, source: &Source) -> Result<Stubs> {
        self.definition.additions.stubs(source, &self.definition.constants)
    }

    async fn play(
        &self,
        program: &Program,
        test: usize,
        transcript: &mut Transcript,
        cancel: &CancellationToken,
    ) -> Result<Trial> {
        let records =
            self.records.load(Relaxed) || program.spec.is_watched || transcript.is_saved();
        let trial = self.play_once(program, test, records, transcript, cancel).await?;
        if trial.cause.is_none()
            && trial.recording.as_ref().is_some_and(|recording| recording.writes > LONG_DIALOGUE)
        {
            self.records.store(false, Relaxed);
        }
        Ok(trial)
    }

    fn tally(&self) -> Tally {
        Tally::new(self.definition.tests.len())
    }

    fn needs(&self, tally: &Tally, test: usize) -> bool {
        tally.needed[test]
    }

    fn record(&self, tally: &mut Tally, index: usize, trial: Trial) -> TestResult {
        let (test, mark) = (&self.definition.tests[index], trial.outcome());
        let (verdict, usage) = (test.worth.verdict(mark), trial.solution.usage);
        let message = (verdict != Verdict::Ac).then(|| explain::message(&trial));
        tally.outcomes[index] = Some(mark);
        tally.messages.extend(message.clone().map(|message| (index, message)));
        if mark.verdict != Verdict::Ac {
            tally.update_needed(&self.definition.scoring);
        }
        if verdict == Verdict::Je || (verdict != Verdict::Ac && tally.first_failure.is_none()) {
            tally.first_failure = Some((index, trial));
        }
        let points = mark.award.map(|award| Points(award.number()));
        TestResult {
            name: test.name.clone(),
            verdict,
            usage,
            message,
            points,
            cases: None,
            max_queries: None,
        }
    }

    async fn conclude(
        &self,
        tally: &Tally,
        program: &Program,
        cancel: &CancellationToken,
    ) -> Result<(Score, Explanation)> {
        let (score, decisive) = match &tally.first_failure {
            Some((test, trial)) if trial.outcome().verdict == Verdict::Je => {
                let explanation = self.explain(tally, *test, program, cancel).await?;
                return Ok((self.unplayed(Verdict::Je), explanation));
            }
            _ => {
                let answers = self.ask_grader(tally, cancel).await?;
                tally.score(&self.definition, &answers, self.outline.coverage.is_some())?
            }
        };
        let played = text::count(tally.outcomes.iter().flatten().count(), "test");
        let headline = match decisive {
            Some(test) => return Ok((score, self.explain(tally, test, program, cancel).await?)),
            None if score.verdict == Verdict::Ac => format!("full marks on {played}"),
            None => format!("the interactor accepted {played}, for part of the points"),
        };
        Ok((score, Explanation { headline, ..Explanation::default() }))
    }

    fn unplayed(&self, verdict: Verdict) -> Score {
        crate::engine::tally::unplayed(&self.definition.scoring, verdict)
    }
}
