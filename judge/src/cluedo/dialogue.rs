//! The referee over blocking streams, where the host runs and limits the contestant.

use std::io::{self, Read, Write};

use cluedo_protocol::REJECTION;
use tokio_util::bytes::BytesMut;

use crate::cluedo::game::{Referee, Rules, Subtask, Test, Violation};
use crate::cluedo::lines::LineDecoder;
use crate::text;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    Accepted,
    Wrong,
    Malformed,
    OurFault,
}

pub struct Ruling {
    pub outcome: Outcome,
    /// Fit for the contestant's eyes, unless it is our fault.
    pub message: String,
}

/// Closes `to` after the last 0, and then reads to the end. Returns at once on a violation, since some
/// hosts keep a wrong answer only if the interactor ended first.
pub fn hold(test: &Test, from: impl Read, to: impl Write) -> io::Result<Ruling> {
    let mut referee = Referee::new(test, Rules::strict(test.limit.unwrap_or(Subtask::EASY.limit)));
    let mut to = Some(to);
    say(&mut to, referee.deal().unwrap_or_default());
    let violation = listen(&mut referee, from, &mut to)?;
    if violation.is_some() {
        say(&mut to, REJECTION);
    }
    let record = referee.finish(violation);
    let place = format!("case {} of {}", record.last.index + 1, record.cases);
    let (outcome, message) = match &record.violation {
        Some(violation @ Violation::TooMany { .. }) => {
            (Outcome::Wrong, format!("{place}: {violation}"))
        }
        Some(violation) => (Outcome::Malformed, format!("{place}: {violation}")),
        None if record.solved < record.cases => {
            (Outcome::Wrong, format!("{place}: the output ended with this case unsolved"))
        }
        None => (
            Outcome::Accepted,
            format!(
                "every case was solved; the worst took {}",
                text::count(record.worst, "theory")
            ),
        ),
    };
    Ok(Ruling { outcome, message })
}

fn listen(
    referee: &mut Referee,
    mut from: impl Read,
    to: &mut Option<impl Write>,
) -> io::Result<Option<Violation>> {
    let (mut lines, mut heard, mut block) = (LineDecoder::default(), BytesMut::new(), [0; 4096]);
    loop {
        let length = from.read(&mut block)?;
        heard.extend_from_slice(&block[..length]);
        while let Some(line) = lines.next(&mut heard, length == 0) {
            match line.and_then(|line| referee.hear(&line)) {
                Ok(reply) => reply.into_iter().for_each(|reply| say(to, reply)),
                Err(violation) => return Ok(Some(violation)),
            }
            to.take_if(|_| referee.is_satisfied());
        }
        if length == 0 {
            return Ok(None);
        }
    }
}

/// A failed write is no verdict: only what the contestant says is judged.
fn say(to: &mut Option<impl Write>, line: impl std::fmt::Display) {
    if let Some(to) = to {
        let _ = to.write_all(format!("{line}\n").as_bytes());
    }
}
