//! The flow of a task with a grader: a main program that is linked with the solution.
//!
//! The two run as one process, from the test to an output, as a pass without a dialogue does. The output
//! is then judged by the user's patterns, by a checker, or beside the test's answer.

mod answers;
pub(super) mod compare;
mod explain;
mod opened_files;

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, BufReader};
use std::path::{Path, PathBuf};

use cluedo_base::fault::{Blame, Result, refuse};
use cluedo_base::text;
use cluedo_problem::grading::{Comparison, Grading};
use cluedo_problem::interaction::Interaction;
use cluedo_problem::{Convention, Outcome, Problem, Verdict};
use cluedo_process::{Child, Ending, Folder};
use cluedo_program::{Languages, Program};

use super::convention::{STDOUT, TESTLIB_OUTPUT, last_line};
use super::patterns::Patterns;
use super::programs::ruling::Ruler;
use super::tape::Tape;
use super::workdir::WorkDir;
use super::{
    Cause, Demands, Dialogue, Explanation, Flow, Log, Moment, Play, Ruling, Side, Task, Transcript,
    Trial, batch, decide,
};
use compare::{Difference, first_difference};
use opened_files::SampleGrader;

const CANNOT_READ: &str = "cannot read the test or its output";

pub struct Grader {
    grading: Grading,
    /// It has the user's patterns.
    interaction: Interaction,
    checker: Option<Program>,
    /// The checker's.
    convention: Convention,
    is_convention_assumed: bool,
    languages: Languages,
    sample_graders: Vec<SampleGrader>,
}

/// What is kept of one test, to explain it.
struct GradedRun {
    /// Why the test failed. `None` is an acceptance.
    cause: Option<Cause>,
    solution: Ending,
    /// The output, beside the answer.
    shown: Dialogue,
    checker_log: Option<Log>,
    tape: Option<Tape>,
}

/// What was made of an output.
struct Judgement {
    ruling: Ruling,
    difference: Option<Difference>,
    checker_log: Option<Log>,
}

impl Judgement {
    fn of(ruling: Ruling) -> Self {
        Self {
            ruling,
            difference: None,
            checker_log: None,
        }
    }
}

impl Grader {
    pub fn new(
        problem: &Problem,
        grading: Grading,
        checker: Option<Program>,
        languages: Languages,
    ) -> Self {
        Self {
            sample_graders: SampleGrader::all_of(problem),
            grading,
            interaction: problem.programs.interaction.clone(),
            checker,
            convention: problem.programs.convention,
            is_convention_assumed: problem.programs.is_convention_assumed,
            languages,
        }
    }

    async fn play_test(&self, play: Play<'_>, transcript: &mut Transcript) -> Result<Trial> {
        let workdir = WorkDir::new()?;
        let input = workdir.file_of(&play.test.input)?;
        let mut spec = play.solution.spec.clone();
        if let Some(limits) = &mut spec.limits {
            limits.cpu = play.time_limit.unwrap_or(limits.cpu);
        }

        let files = &self.grading.files;
        let solution = batch::run(&spec, open(&input)?, files, &workdir, play.cancel).await?;
        let output = workdir.path().join(TESTLIB_OUTPUT);

        // Only a program that reads its stdin can be run again on a saved input.
        let mut tape = (play.keeps_tape && files.input.is_none()).then(|| Tape::new(&spec));
        if tape.is_some() || transcript.is_saved() || spec.is_watched {
            record(&input, Side::Referee, &mut tape, transcript).or_setup(CANNOT_READ)?;
            record(&output, Side::Solution, &mut tape, transcript).or_setup(CANNOT_READ)?;
        }

        let mut judgement = Judgement::of(Ruling::new(Verdict::Ac, ""));
        if solution.is_clean() {
            self.refuse_unread_output(play.solution, &output)?;
            judgement = self.judge(play, &workdir, &input, &solution).await?;
        }
        let cause = decide(&judgement.ruling, Moment::AtEof, &solution);
        if cause.is_some() {
            self.refuse_missing_input(play.solution)?;
        }

        let mut shown = Dialogue::default();
        if cause.is_some() || judgement.ruling.award.is_some() {
            let answer = play.test.answer.as_deref().map(open).transpose()?;
            shown = explain::side_by_side(open(&output)?, answer, judgement.difference);
        }
        let run = GradedRun {
            cause,
            solution,
            shown,
            checker_log: judgement.checker_log,
            tape,
        };
        Ok(self.trial(play, run, judgement.ruling))
    }

    async fn judge(
        &self,
        play: Play<'_>,
        workdir: &WorkDir,
        input: &Path,
        solution: &Ending,
    ) -> Result<Judgement> {
        if let Some(checker) = &self.checker {
            return self.run_checker(checker, play, workdir, input).await;
        }
        if !self.interaction.has_pattern() {
            return self.compare(play, workdir);
        }

        let patterns = Patterns {
            accept: self.interaction.accept.as_ref(),
            reject: self.interaction.reject.as_ref(),
            score: self.interaction.score.as_ref(),
        };
        let end = workdir.read_end(TESTLIB_OUTPUT).unwrap_or_default();
        let start = workdir.read_start(TESTLIB_OUTPUT).unwrap_or_default();
        let stderr = text::printable_lines(&solution.stderr.tail);
        let said = text::shorten(last_line(&end).as_bytes());
        Ok(Judgement::of(
            patterns.ruling(&[&end, &start, &stderr], &said),
        ))
    }

    fn compare(&self, play: Play, workdir: &WorkDir) -> Result<Judgement> {
        let comparison = self.grading.comparison;
        let Some(answer) = &play.test.answer else {
            if comparison != Comparison::AcceptIfEqual {
                refuse!(
                    "test {} has no answer to compare the output with",
                    play.test.name
                );
            }
            let ruling = Ruling::new(Verdict::Un, "there is no answer to compare the output with");
            return Ok(Judgement::of(ruling));
        };

        // Such a grader may well give its verdict on stderr.
        if comparison == Comparison::AcceptIfEqual && answers::is_blank(answer)? {
            let ruling = Ruling::new(
                Verdict::Un,
                "the answer is empty, so any solution could match it",
            );
            return Ok(Judgement::of(ruling));
        }

        let output = BufReader::new(open(&workdir.path().join(TESTLIB_OUTPUT))?);
        let answer = BufReader::new(open(answer)?);
        let by_lines = comparison == Comparison::Lines;
        let difference = first_difference(output, answer, by_lines).or_setup(CANNOT_READ)?;
        let Some(found) = difference else {
            return Ok(Judgement::of(Ruling::new(Verdict::Ac, "")));
        };

        let differs = format!(
            "the output differs from the answer in line {}",
            found.output_line
        );
        let ruling = match comparison {
            Comparison::AcceptIfEqual => Ruling::new(
                Verdict::Un,
                format!("{differs}, which may or may not be wrong"),
            ),
            Comparison::Tokens | Comparison::Lines => Ruling::new(Verdict::Wa, differs),
        };
        Ok(Judgement {
            difference,
            ..Judgement::of(ruling)
        })
    }

    async fn run_checker(
        &self,
        checker: &Program,
        play: Play<'_>,
        workdir: &WorkDir,
        input: &Path,
    ) -> Result<Judgement> {
        workdir.copy_data_files(checker)?;
        let output = workdir.path().join(TESTLIB_OUTPUT);
        let answer = match &play.test.answer {
            Some(path) => path.clone(),
            None => workdir.store("empty.ans", io::empty())?,
        };

        let mut spec = checker.spec.clone();
        spec.folder = Folder::Lent(workdir.path().into());
        if let Some(policy) = &mut spec.sandbox {
            policy.readable.extend([input, &answer].map(OsString::from));
        }
        let files: [PathBuf; 3] = match self.convention {
            Convention::Cms | Convention::TcframeScorer => [input.into(), answer, output],
            _ => [input.into(), output, answer],
        };
        spec.args.extend(files.map(OsString::from));

        let stdout = workdir.create(STDOUT)?;
        let ending = Child::run_on([None, Some(stdout)], &spec, play.cancel).await?;
        let ruler = Ruler {
            role: "checker",
            program: checker,
            convention: self.convention,
            languages: &self.languages,
        };
        let ruling = ruler.checker_ruling(play.test, &ending, workdir)?;
        if self.is_convention_assumed && ruling.verdict == Verdict::Ac && ruling.award.is_none() {
            ruler.require_clear_acceptance(&play.test.name, &ending, workdir)?;
        }
        Ok(Judgement {
            checker_log: Log::of_stderr("the checker's stderr", checker, &ending.stderr.tail),
            ..Judgement::of(ruling)
        })
    }

    fn trial(&self, play: Play, run: GradedRun, ruling: Ruling) -> Trial {
        let outcome = Outcome {
            verdict: run.cause.as_ref().map_or(Verdict::Ac, Cause::verdict),
            award: if run.cause.is_none() {
                ruling.award
            } else {
                None
            },
            queries: 0,
        };
        let has_lost_points = play.test.worth.verdict(outcome) != Verdict::Ac;

        // Only a checker of CMS writes for the contestant.
        let is_public = self.convention == Convention::Cms || play.has_public_messages;
        let public_words = if is_public { &ruling.message } else { "" };
        let has_remark = run.cause.is_none() && !ruling.message.is_empty();

        Trial {
            outcome,
            usage: run.solution.usage,
            message: has_lost_points.then(|| self.message(&run, &ruling.message)),
            public_message: has_lost_points.then(|| self.message(&run, public_words)),
            cases: None,
            interactor_failure: None,
            talk: Some(Default::default()),
            demands: Demands::default(),
            reported_queries: None,
            remark: has_remark.then(|| text::shorten(ruling.message.as_bytes())),
            heard: Vec::new(),
            evidence: Some(Box::new(run)),
        }
    }

    /// `words` are those of the checker or the grader.
    fn message(&self, run: &GradedRun, words: &str) -> String {
        let role = match (&self.checker, self.interaction.has_pattern()) {
            (Some(_), _) => Some("checker"),
            (None, true) => Some("grader"),
            (None, false) => None,
        };
        let separator = if words.is_empty() { "" } else { ": " };

        match (&run.cause, role) {
            (Some(Cause::Ruling(ruling)), Some(_)) if ruling.verdict != Verdict::Je => {
                let rejection = match self.checker {
                    Some(_) => "the checker rejected it",
                    None => "by the pattern, the grader's output is a rejection",
                };
                format!("{rejection}{separator}{words}")
            }
            (Some(cause), _) => cause.to_string(),
            (None, role) => {
                let role = role.unwrap_or("grader");
                format!("the {role} gave part of the points{separator}{words}")
            }
        }
    }
}

impl Flow for Grader {
    fn play<'a>(&'a self, play: Play<'a>, transcript: &'a mut Transcript) -> Task<'a, Trial> {
        Box::pin(self.play_test(play, transcript))
    }

    fn explain<'a>(&'a self, play: Play<'a>, failures: &'a [&'a Trial]) -> Task<'a, Explanation> {
        let trial = failures[failures.len() - 1];
        let mut explanation = match trial.evidence::<GradedRun>() {
            Some(run) => {
                let message = trial.message.as_deref().unwrap_or_default();
                let public = trial.public_message.as_deref().unwrap_or_default();
                explain::explain(play, run, message, public)
            }
            None => trial.bare_explanation(play.test),
        };
        if let Some(cause) = self.unset_variables(play.solution) {
            explanation.hint = Some(match explanation.hint {
                Some(other) => format!("{cause}. Also, {other}"),
                None => cause,
            });
        }
        Box::pin(std::future::ready(Ok(explanation)))
    }
}

fn open(path: &Path) -> Result<File> {
    File::open(path).or_setup(CANNOT_READ)
}

/// The whole file counts as one side's turn in a dialogue.
fn record(
    path: &Path,
    side: Side,
    tape: &mut Option<Tape>,
    transcript: &mut Transcript,
) -> io::Result<()> {
    batch::for_each_piece(File::open(path)?, |bytes| {
        if let Some(tape) = tape {
            tape.push(side, bytes);
        }
        transcript.note_piece(side, bytes);
    })?;
    transcript.flush_pieces();
    Ok(())
}
