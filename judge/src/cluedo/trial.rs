//! One test: joins a referee to a process.

use cluedo_protocol::{REJECTION, Reply};
use tokio_util::bytes::BytesMut;
use tokio_util::sync::CancellationToken;

use crate::cluedo::game::{CaseLog, Record, Referee, Rules, Test, Violation};
use crate::cluedo::lines::LineDecoder;
use crate::fault::{Fault, Result};
use crate::process::{Child, Ending, Spec, Usage, machine};
use crate::trial::{Cause, Transcript, Verdict, verdict};

#[derive(Clone)]
pub struct Trial {
    pub record: Record,
    /// `None` if every case was solved within the limit, and the program then exited cleanly.
    pub cause: Option<Cause>,
    /// Times are summed over the test's processes, of which `--no-count` starts one for each case.
    pub usage: Usage,
    pub stderr: Vec<u8>,
    /// What the program wrote after its last newline.
    pub unfinished_line: Vec<u8>,
}

impl Trial {
    /// A test that went over the target is QLE even if it ran to its end.
    pub fn verdict(&self) -> Verdict {
        match (&self.cause, &self.record.first_over) {
            (Some(cause), _) => cause.verdict(),
            (None, Some(_)) => Verdict::Qle,
            (None, None) => Verdict::Ac,
        }
    }

    /// The case that the verdict is about.
    pub fn failed_case(&self) -> Option<&CaseLog> {
        if self.cause.is_some() { Some(&self.record.last) } else { self.record.first_over.as_ref() }
    }
}

/// Fails only if the program cannot be started, or on cancellation. A judge's error is a `Cause`.
pub async fn play(
    spec: &Spec,
    test: &Test,
    rules: Rules,
    transcript: &mut Transcript,
    cancel: &CancellationToken,
) -> Result<Trial> {
    let mut referee = Referee::new(test, rules);
    let (mut usage, mut stderr) = (Usage::default(), Vec::new());
    let (mut cause, mut unfinished_line) = (None, Vec::new());
    while cause.is_none() && referee.has_cases_to_deal() {
        let mut dialogue = Dialogue {
            referee: &mut referee,
            transcript,
            lines: LineDecoder::default(),
            heard: BytesMut::new(),
            said: Vec::new(),
        };
        match dialogue.hold(spec, cancel).await {
            Ok((violation, ending)) => {
                unfinished_line = dialogue.heard.to_vec();
                cause = verdict::decide(violation.as_ref(), &ending, referee.is_satisfied());
                if cause.is_some() {
                    machine::check_after(&ending, spec.limits)?;
                }
                usage.cpu += ending.usage.cpu;
                usage.wall += ending.usage.wall;
                usage.memory = usage.memory.max(ending.usage.memory);
                stderr = ending.stderr.tail;
            }
            Err(Fault::Judge(error)) => cause = Some(Cause::Judge(error)),
            Err(error) => return Err(error),
        }
    }
    let violation =
        if let Some(Cause::Violation(violation)) = &cause { Some(violation.clone()) } else { None };
    Ok(Trial { record: referee.finish(violation), cause, usage, stderr, unfinished_line })
}

/// The talk with one process.
struct Dialogue<'a, 'test> {
    referee: &'a mut Referee<'test>,
    transcript: &'a mut Transcript,
    lines: LineDecoder,
    heard: BytesMut,
    said: Vec<u8>,
}

impl Dialogue<'_, '_> {
    async fn hold(
        &mut self,
        spec: &Spec,
        cancel: &CancellationToken,
    ) -> Result<(Option<Violation>, Ending)> {
        let mut child = Child::spawn(spec, cancel).await?;
        if let Some(count) = self.referee.deal() {
            self.say(&count.to_string());
        }
        loop {
            child.send(&self.said);
            self.said.clear();
            if self.referee.is_satisfied() {
                child.close_input();
            }
            if !child.receive(&mut self.heard).await? {
                break;
            }
            if let Err(violation) = self.answer(false) {
                child.send(&self.said);
                return Ok((Some(violation), child.dismiss().await?));
            }
        }
        let ending = child.finish().await?;
        // A last line without its newline counts only if nothing cut it short.
        let violation = if ending.is_clean() { self.answer(true).err() } else { None };
        Ok((violation, ending))
    }

    /// Judges every line that has been heard.
    fn answer(&mut self, at_end: bool) -> Result<(), Violation> {
        while let Some(line) = self.lines.next(&mut self.heard, at_end) {
            let reply = line.and_then(|line| {
                self.transcript.note('>', &line);
                self.referee.hear(&line)
            });
            if let Some(reply) = reply.inspect_err(|_| self.say(REJECTION))? {
                self.reply(reply);
            }
        }
        Ok(())
    }

    fn reply(&mut self, reply: Reply) {
        let start = self.said.len();
        reply.encode(&mut self.said);
        self.transcript.note('<', &self.said[start..]);
    }

    fn say(&mut self, line: &str) {
        self.transcript.note('<', line.as_bytes());
        self.said.extend(line.bytes().chain([b'\n']));
    }
}
