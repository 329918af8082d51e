//! One test of Cluedo: joins the referee to a process.

use tokio_util::bytes::BytesMut;
use tokio_util::sync::CancellationToken;
use tracing::instrument::WithSubscriber;

use super::dialogue::{Contestant, Dialogue};
use super::game::{CaseLog, Record, Referee, Rules, Test};
use crate::fault::Result;
use crate::flow::{self, Cause, Transcript};
use crate::problem::Verdict;
use crate::process::{Child, Contention, Spec, Usage, machine};
use crate::program::Program;

#[derive(Clone)]
pub struct Trial {
    pub rules: Rules,
    pub record: Record,
    /// `None` if every case was solved within the limit, and the program then exited cleanly.
    pub cause: Option<Cause>,
    /// Times are summed over the test's processes, of which one dialect starts one for each case.
    pub usage: Usage,
    pub contention: Contention,
    pub stderr: Vec<u8>,
    /// What the program wrote after its last newline.
    pub unfinished_line: Vec<u8>,
}

impl Trial {
    pub fn unplayed(rules: Rules) -> Self {
        let (record, cause, usage, contention, stderr, unfinished_line) = Default::default();
        Self { rules, record, cause, usage, contention, stderr, unfinished_line }
    }

    /// A test that went over the target is QLE even if it ran to its end.
    pub fn verdict(&self) -> Verdict {
        match (&self.cause, &self.record.first_over) {
            (Some(cause), _) => cause.verdict(),
            (None, Some(_)) => Verdict::Qle,
            (None, None) => Verdict::Ac,
        }
    }

    /// Without an exception that came of our hanging up on the program.
    pub fn own_stderr(&self, program: &Program) -> &[u8] {
        match self.record.violation {
            Some(_) => program.before_exception(&self.stderr),
            None => &self.stderr,
        }
    }

    /// The case that the verdict is about.
    pub fn failed_case(&self) -> Option<&CaseLog> {
        if self.cause.is_some() { Some(&self.record.last) } else { self.record.first_over.as_ref() }
    }
}

pub async fn play(
    spec: &Spec,
    test: &Test,
    rules: Rules,
    transcript: &mut Transcript,
    cancel: &CancellationToken,
) -> Result<Trial> {
    let (mut referee, mut trial, mut violation) =
        (Referee::new(test, rules), Trial::unplayed(rules), None);
    while trial.cause.is_none() && referee.has_cases_to_deal() {
        let mut child = Child::spawn(spec, cancel).await?;
        let mut dialogue = Dialogue::new(&mut referee, transcript);
        violation = dialogue.talk(&mut child).await?;
        let ending =
            if violation.is_some() { child.dismiss().await? } else { child.finish().await? };
        // A last line without its newline counts only if nothing cut it short.
        if violation.is_none() && ending.is_clean() {
            violation = dialogue.answer_last_line();
        }
        let (ruling, moment) = dialogue.ruling(violation.as_ref());
        trial.cause = flow::decide(&ruling, moment, &ending);
        if trial.cause.is_some() {
            machine::check_after(&ending, spec.limits)?;
        }
        trial.contention = ending.contention;
        trial.usage.cpu += ending.usage.cpu;
        trial.usage.wall += ending.usage.wall;
        trial.usage.memory = trial.usage.memory.max(ending.usage.memory);
        (trial.stderr, trial.unfinished_line) = (ending.stderr.tail, dialogue.heard.to_vec());
    }
    Ok(Trial { record: referee.finish(violation), ..trial })
}

/// Plays a test of our own, which the user did not ask to see.
pub async fn play_unlogged(
    spec: &Spec,
    test: &Test,
    rules: Rules,
    cancel: &CancellationToken,
) -> Result<Trial> {
    play(spec, test, rules, &mut Transcript::default(), cancel)
        .with_subscriber(tracing::Dispatch::none())
        .await
}

impl Contestant for Child {
    fn send(&mut self, bytes: &[u8]) {
        Child::send(self, bytes);
    }

    fn close_input(&mut self) {
        Child::close_input(self);
    }

    async fn receive(&mut self, output: &mut BytesMut) -> Result<bool> {
        Child::receive(self, output).await
    }
}
