//! The one loop in which the referee talks to a contestant, whoever runs that contestant.

use cluedo_protocol::REJECTION;
use tokio_util::bytes::BytesMut;

use super::game::{Referee, Violation};
use super::lines::LineDecoder;
use crate::fault::Result;
use crate::flow::{Finding, Moment, Ruling, Side, Transcript};

pub trait Contestant {
    /// A failed write is no verdict: only what the contestant says is judged.
    fn send(&mut self, bytes: &[u8]);
    fn close_input(&mut self);
    /// Waits for more output. `false` means that there will be none.
    async fn receive(&mut self, output: &mut BytesMut) -> Result<bool>;
}

/// The talk with one process.
pub struct Dialogue<'a, 'test> {
    referee: &'a mut Referee<'test>,
    transcript: &'a mut Transcript,
    lines: LineDecoder,
    /// Output that has not been judged.
    pub heard: BytesMut,
    /// Replies that have not been sent.
    pub said: Vec<u8>,
}

impl<'a, 'test> Dialogue<'a, 'test> {
    pub fn new(referee: &'a mut Referee<'test>, transcript: &'a mut Transcript) -> Self {
        Self {
            referee,
            transcript,
            lines: <_>::default(),
            heard: BytesMut::new(),
            said: Vec::new(),
        }
    }

    /// Goes on until a violation or the end of the output.
    pub async fn talk(&mut self, contestant: &mut impl Contestant) -> Result<Option<Violation>> {
        if let Some(count) = self.referee.deal() {
            self.say(&count.to_string());
        }
        let mut violation = None;
        loop {
            contestant.send(&self.said);
            self.said.clear();
            if self.referee.is_satisfied() {
                contestant.close_input();
            }
            if violation.is_some() || !contestant.receive(&mut self.heard).await? {
                return Ok(violation);
            }
            violation = self.answer(false).err();
        }
    }

    /// Judges a last line that has no newline.
    pub fn answer_last_line(&mut self) -> Option<Violation> {
        self.answer(true).err()
    }

    pub fn ruling(&self, violation: Option<&Violation>) -> (Ruling, Moment) {
        let (finding, message) = match violation {
            Some(many @ Violation::TooMany { .. }) => (Finding::TooManyQueries, many.to_string()),
            Some(violation) => (Finding::ProtocolError, violation.to_string()),
            None if self.referee.is_satisfied() => {
                (Finding::Accepted, "every case was solved".into())
            }
            None => (Finding::WrongAnswer, "the program exited with this case unsolved".into()),
        };
        (
            Ruling::new(finding, message),
            if violation.is_some() { Moment::BeforeEnd } else { Moment::AtEnd },
        )
    }

    /// Judges every line that has been heard.
    fn answer(&mut self, at_end: bool) -> Result<(), Violation> {
        while let Some(line) = self.lines.next(&mut self.heard, at_end) {
            let reply = line.and_then(|line| {
                self.transcript.note(Side::Solution, &line);
                self.referee.hear(&line)
            });
            if let Some(reply) = reply.inspect_err(|_| self.say(REJECTION))? {
                let start = self.said.len();
                reply.encode(&mut self.said);
                self.transcript.note(Side::Referee, &self.said[start..]);
            }
        }
        Ok(())
    }

    fn say(&mut self, line: &str) {
        self.transcript.note(Side::Referee, line.as_bytes());
        // After the last 0 the contestant's input is closed.
        if !self.referee.is_satisfied() {
            self.said.extend(line.bytes().chain([b'\n']));
        }
    }
}
