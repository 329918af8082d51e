//! The flow of a problem whose interactor is a program of its own.
//!
//! [`Interactive`] plays a test as one [`Round`], and makes a [`Trial`] of its result. The parts are:
//!
//! - `setup`, for what is found out or made once, before the first test;
//! - `round`, which plays the passes of a test and reads the interactor's ruling;
//! - `pair`, which supervises the running programs in one pass;
//! - `checks`, which play further rounds to learn whether a ruling can be trusted;
//! - `explain` and `public`, which put a result into words.
//!
//! A flow is the way in which a test is played, and a trial is a played test. A round has several
//! passes if the solution is started afresh within it. A typist is a person or a script that plays in
//! the solution's place.

mod checks;
mod explain;
mod pair;
mod public;
mod referee;
mod result;
mod round;
mod setup;

use std::time::{Duration, Instant};

use checks::stand_in::StandIns;
use checks::{doubts, fifo_order};
use cluedo_base::fault::{Result, require};
use cluedo_base::flag::Flag;
use cluedo_base::text;
use cluedo_problem::interaction::Wiring;
use cluedo_problem::{Convention, Problem, SolutionIo, Test, Verdict};
use cluedo_process::{Ending, PipeOrder, Spec, Streams};
use cluedo_program::{Languages, Program};
use pair::recorder::DialogueOptions;
use pair::recording::Recording;
pub use pair::typing::listener;
use pair::watch::Stopped;
use referee::{Referee, unbuffered};
use result::RoundResult;
use round::Round;
use tokio_util::sync::CancellationToken;
use tracing::instrument::WithSubscriber;

use super::{
    Demands, DialogueSize, Explanation, Flow, Moment, Play, Record, Task, Transcript, Trial,
};

/// How long a failure that was not recorded is tried again, if it does not come back at once.
const REPLAY_TIME: Duration = Duration::from_secs(2);

pub struct Interactive {
    referee: Referee,
    solution_io: SolutionIo,
    is_solution_unbuffered: bool,
    /// The messages that the package's declarations look for.
    wanted_messages: Vec<String>,
    /// The end of every dialogue must be seen, since it may hold the verdict or contradict it.
    needs_closing_reply: bool,
    stand_ins: StandIns,
}

impl Interactive {
    pub fn new(
        problem: &Problem,
        mut interactor: Program,
        checker: Option<Program>,
        languages: Languages,
    ) -> Result<Self> {
        let programs = &problem.programs;
        if programs.convention == Convention::Plain {
            interactor.turn_assertions_on();
        }
        if programs.is_interactor_unbuffered {
            interactor.spec = unbuffered(interactor.spec)?;
        }
        let referee = Referee {
            convention: programs.convention,
            is_convention_assumed: programs.is_convention_assumed,
            may_score_rejection: programs.may_score_rejection,
            wiring: programs.wiring(),
            interaction: programs.interaction.clone(),
            interactor,
            checker,
            output_rule: programs.output_rule,
            arguments: programs.arguments.clone(),
            reverses_fifos: false,
            languages,
        };

        let may_contradict = referee.is_convention_assumed && doubts::may_reply_with_loss(&referee);
        let needs_closing_reply = may_contradict || referee.searches_closing_reply();

        let rules = problem
            .solutions
            .iter()
            .flat_map(|solution| &solution.rules);
        Ok(Self {
            referee,
            needs_closing_reply,
            solution_io: programs.solution_io,
            is_solution_unbuffered: programs.is_solution_unbuffered,
            wanted_messages: rules.filter_map(|rule| rule.message.clone()).collect(),
            stand_ins: StandIns::new(problem),
        })
    }

    /// Refuses an interactor whose acceptance means nothing. Any accepted test asks this too.
    pub async fn vet(&self, cancel: &CancellationToken) -> Result<()> {
        self.stand_ins
            .require_rejection(&self.referee, cancel)
            .await
    }

    /// What the command asks for, unless the verdict or an option needs the whole dialogue. The
    /// answer is the same for every test of a command.
    fn record(&self, play: Play, transcript: &Transcript) -> Record {
        let needs_whole_dialogue = self.referee.interaction.max_queries.is_some()
            || self.referee.wiring == Wiring::Fifos
            || self.needs_closing_reply
            || play.keeps_tape
            || play.typist.is_some()
            || play.solution.spec.is_watched
            || transcript.is_saved();
        if needs_whole_dialogue {
            Record::Always
        } else {
            play.record
        }
    }

    /// Plays a test. The size of its dialogue is known only if all of it was recorded.
    async fn play_and_measure(
        &self,
        play: Play<'_>,
        transcript: &mut Transcript,
    ) -> Result<(RoundResult, Option<DialogueSize>)> {
        let record = self.record(play, transcript);
        let result = self.play_round(play, record, transcript).await?;
        if result.stopped == Some(Stopped::Long) {
            let result = self.play_round(play, Record::Never, transcript).await?;
            return Ok((result, None));
        }

        let is_measured = match record {
            Record::Never => false,
            // A long dialogue can end just before it is stopped. A report must not show that race.
            Record::WhileShort => !result.recordings.iter().any(Recording::is_long),
            Record::Always => true,
        };
        if !is_measured {
            return Ok((result, None));
        }

        let size = DialogueSize {
            lines: result.lines,
            queries: self.queries_to_show(play, &result)?,
        };
        Ok((result, Some(size)))
    }

    /// Refuses an acceptance that may have passed the limit on queries unnoticed.
    fn queries_to_show(&self, play: Play, result: &RoundResult) -> Result<Option<u32>> {
        // What a failed solution wrote last can depend on the moment at which it was stopped.
        if result.cause.is_some() {
            return Ok(None);
        }

        let count = result.queries;
        let most_possible = count.most_possible;
        let Some(limit) = self.referee.interaction.max_queries else {
            let is_certain = count.has_answered && !count.is_binary && count.most == most_possible;
            return Ok(is_certain.then_some(most_possible));
        };
        require!(
            most_possible <= limit,
            "{} counts the lines that start with `?`, and in test {} the solution writes `?` within lines too, which makes {most_possible} in all. End each query with a newline, or let the interactor keep this limit",
            Flag::MaxQueries,
            play.test.name
        );

        // Under a limit, the count that is shown is the one that was held to it.
        let has_count = count.has_answered || count.most > 0;
        Ok(has_count.then_some(most_possible))
    }

    /// Plays one round, and then checks that its result can be trusted.
    async fn play_round(
        &self,
        play: Play<'_>,
        record: Record,
        transcript: &mut Transcript,
    ) -> Result<RoundResult> {
        let mut round = Round::new(&self.referee, play.test, play.cancel)?;
        round.options = DialogueOptions {
            record,
            max_queries: self.referee.interaction.max_queries,
            keeps_tape: play.keeps_tape,
            typist: play.typist,
            earlier_passes: 0,
        };
        let solution = self.solution_spec(play)?;
        let mut result = round.play(&solution, transcript).await?;

        if self.referee.is_convention_assumed {
            if result.cause.is_none() {
                self.vet(play.cancel).await?;
            }
            doubts::require_clear_verdict(&round, &result)?;
        }
        if result.cause.is_some() && self.solution_io == SolutionIo::AssumedStandard {
            require_no_use_of_fifos(&round, &result, &solution).await?;
        }

        if doubts::has_not_flushed(&round, &result, &solution).await? {
            result.blame_interactor(
                "the interactor does not flush its output, which causes a deadlock",
            );
        } else if let Some(fault) = self.interactor_fault(&round, &result, &solution).await? {
            let message = format!("the {} {fault}: {}", result.role, result.ruling.message);
            result.blame_interactor(message.trim_end_matches(": "));
        }
        Ok(result)
    }

    /// How the solution is started.
    fn solution_spec(&self, play: Play) -> Result<Spec> {
        let mut spec = play.solution.spec.clone();
        if play.typist.is_some() {
            return Ok(spec);
        }

        if let Some(limits) = &mut spec.limits {
            limits.cpu = play.time_limit.unwrap_or(limits.cpu);
        }
        if let Some(policy) = &mut spec.sandbox {
            policy.is_kept_apart = self.referee.interaction.keeps_runs_apart();
        }

        spec.pipe_order = if self.referee.reverses_fifos {
            PipeOrder::OutputFirst
        } else {
            PipeOrder::InputFirst
        };
        match self.solution_io {
            SolutionIo::Standard | SolutionIo::StandardOnCms | SolutionIo::AssumedStandard => {}
            SolutionIo::Fifos => spec.streams = Streams::Named,
            // With no model solution to ask, the stub is offered both its streams and their names.
            SolutionIo::Unstated => {
                for descriptor in spec.pipe_order.arrange(0, 1) {
                    spec.args.push(format!("/proc/self/fd/{descriptor}").into());
                }
            }
        }

        if self.is_solution_unbuffered {
            spec = unbuffered(spec)?;
        }
        Ok(spec)
    }

    /// Why a rejection must have been the interactor's own fault, if it must. Under `plain` and `testlib`,
    /// the exit code 1 rejects, and most programs fail with it too. Under any convention, an interactor
    /// may reject a test that it cannot read.
    async fn interactor_fault(
        &self,
        round: &Round<'_>,
        result: &RoundResult,
        solution: &Spec,
    ) -> Result<Option<&'static str>> {
        let convention = self.referee.convention;
        let has_ruled = result.failed_by_ruling() && result.interactor.exit.is_some();
        // A later pass may reject what the solution left for it.
        let is_first_ruling =
            round.pass == 1 && result.checker.is_none() && result.ruling.verdict != Verdict::Je;
        let is_in_doubt = convention == Convention::Plain || is_first_ruling;
        if !is_in_doubt || !has_ruled {
            return Ok(None);
        }

        // No program can repeat what a typist did in an earlier pass.
        let can_repeat = round.pass == 1 || round.options.typist.is_none();
        if result.moment == Moment::BeforeEof && can_repeat {
            // This is asked after a crash too, since it finds a testing tool.
            let fails_alone = self.stand_ins.fails_alone(round, solution).await?;
            if fails_alone && result.ruling.verdict != Verdict::Je {
                return Ok(Some("gave up before it read anything"));
            }
        }
        let rejects_by_failing = matches!(convention, Convention::Plain | Convention::Testlib);
        if rejects_by_failing && doubts::failed_on_own_text(round, result, solution).await? {
            return Ok(Some("failed to convert text that the solution never wrote"));
        }
        Ok(None)
    }

    fn trial(&self, play: Play, result: RoundResult, size: Option<DialogueSize>) -> Trial {
        let outcome = result.outcome();
        let has_lost_points = play.test.worth.verdict(outcome) != Verdict::Ac;

        // After a crash or a timeout, the referee's words are not the reason.
        let is_ruled = result.cause.is_none() || result.failed_by_ruling();
        let public_words = public::words(&self.referee, &result, play.has_public_messages);
        let public_message = if is_ruled && !public_words.is_empty() {
            Some(public_words)
        } else {
            has_lost_points.then(|| explain::message_quoting(&result, ""))
        };

        let remark = text::shorten(result.ruling.message.as_bytes());
        let has_remark = result.cause.is_none() && !remark.is_empty();

        let reported_queries = match result.cause {
            None => result.reported_queries,
            Some(_) => None,
        };

        let mut heard = self.wanted_messages.clone();
        heard.retain(|message| result.has_judge_message(message));

        let outputs = result.recordings.iter().map(|each| each.solution_bytes);
        let demands = Demands {
            interactor_cpu: result.interactor.usage.cpu,
            output_bytes: outputs.max().unwrap_or_default(),
        };

        Trial {
            demands,
            outcome,
            usage: result.solution.usage,
            message: has_lost_points.then(|| explain::message(&result)),
            public_message,
            cases: None,
            interactor_failure: result.interactor_failure(&self.referee),
            talk: size,
            reported_queries,
            remark: has_remark.then_some(remark),
            heard,
            evidence: Some(Box::new(result)),
        }
    }

    /// Every word of the explanation comes from one run that really had this outcome, even if the
    /// interactor draws its secret anew each time.
    async fn explain_trial(&self, play: Play<'_>, trial: &Trial) -> Result<Explanation> {
        let original = trial.evidence::<RoundResult>();
        if let Some(result) = original {
            // An interactor that hung would only hang again.
            let has_hung =
                trial.outcome.verdict == Verdict::Je && result.interactor.usage.wall > REPLAY_TIME;
            if result.recording().is_some() || has_hung {
                return Ok(explain::explain(&self.referee, play, result));
            }
        }

        let started = Instant::now();
        while started.elapsed() < REPLAY_TIME {
            let mut unsaved = Transcript::default();
            let replayed =
                without_live_log(self.play_round(play, Record::Always, &mut unsaved)).await?;
            if replayed.outcome() == trial.outcome {
                return Ok(explain::explain(&self.referee, play, &replayed));
            }
        }

        let mut explanation = match original {
            Some(result) => explain::explain(&self.referee, play, result),
            None => trial.bare_explanation(play.test),
        };
        let detail = match trial.outcome.verdict {
            Verdict::Tle => {
                "a replay with recording, which has other timings, ended differently, so there is no dialogue to show"
            }
            _ => "it did not fail so when played again, so there is no dialogue to show",
        };
        explanation.detail = Some(detail.into());
        Ok(explanation)
    }
}

impl Flow for Interactive {
    fn play<'a>(&'a self, play: Play<'a>, transcript: &'a mut Transcript) -> Task<'a, Trial> {
        Box::pin(async move {
            let (result, size) = self.play_and_measure(play, transcript).await?;
            Ok(self.trial(play, result, size))
        })
    }

    fn explain<'a>(&'a self, play: Play<'a>, failures: &'a [&'a Trial]) -> Task<'a, Explanation> {
        Box::pin(self.explain_trial(play, failures[failures.len() - 1]))
    }

    fn hangs_cms<'a>(&'a self, test: &'a Test, cancel: &'a CancellationToken) -> Task<'a, bool> {
        Box::pin(async move {
            // A stub opens the FIFOs itself, and a task for CMS was checked when it was set up.
            let is_open_question = matches!(
                self.solution_io,
                SolutionIo::Standard | SolutionIo::AssumedStandard
            );
            if self.referee.wiring != Wiring::Fifos || !is_open_question {
                return Ok(false);
            }

            let round = Round::new(&self.referee, test, cancel)?;
            without_live_log(fifo_order::hangs_cms(&round)).await
        })
    }
}

/// How the interactor ended in the last pass of a trial that still has its evidence.
pub fn interactor_ending(trial: &Trial) -> Option<&Ending> {
    let result = trial.evidence::<RoundResult>()?;
    Some(&result.interactor)
}

/// Refuses a failure of a solution that is silent only because it wants the names of its FIFOs.
async fn require_no_use_of_fifos(
    round: &Round<'_>,
    result: &RoundResult,
    solution: &Spec,
) -> Result<()> {
    if result.solution_has_written() || round.options.typist.is_some() {
        return Ok(());
    }

    let with_fifos = Spec {
        streams: Streams::Named,
        ..solution.clone()
    };
    let replayed = round.afresh(None)?.play_quietly(&with_fifos).await?;
    require!(
        !replayed.solution_has_written(),
        "the solution writes nothing on its stdout, but it does when it is given the names of two FIFOs; add {} fifo_io",
        Flag::UserIo
    );
    Ok(())
}

/// Keeps a run that the judge makes for its own purposes out of the live log of `-v`.
fn without_live_log<T>(run: impl Future<Output = T>) -> impl Future<Output = T> {
    run.with_subscriber(tracing::Dispatch::none())
}
