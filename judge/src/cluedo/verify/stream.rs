//! Plays a batch in one process. Jack's replies are known beforehand, so they are sent ahead and
//! the theories are checked as they stream back.

use std::time::Duration;

use cluedo_protocol::Reply;
use tokio_util::bytes::BytesMut;
use tokio_util::sync::CancellationToken;

use super::checker::{BadTheory, Checker, Inconsistency, Trace};
use super::games::{Batch, REFUTATIONS, Script};
use crate::cluedo::game::Dialect;
use crate::fault::Result;
use crate::process::{Child, Spec, Usage};

/// About as many games as fit in a pipe.
const AHEAD: u64 = 1500;

/// A program that flushes each line would wake us for each one. After a read this short, we pause
/// to let its output pile up.
const TRICKLE_BYTES: usize = 512;
const PAUSE: Duration = Duration::from_millis(1);

/// A batch in which no theory was wasted.
pub struct Clean {
    pub first: Trace,
    pub last: Trace,
    pub inconsistency: Option<Inconsistency>,
    pub usage: Usage,
}

/// Where a batch went wrong. Its indices count from the start of the batch.
#[derive(Debug, Clone, Copy)]
pub struct BatchFailure {
    /// The game that was being checked, and the replies that it had got.
    pub index: u64,
    pub replies: usize,
    /// A crash loses buffered output, so it may have come in any game before this one.
    pub suspect_until: u64,
}

pub async fn play(
    spec: &Spec,
    dialect: Dialect,
    batch: Batch,
    cancel: &CancellationToken,
) -> Result<Result<Clean, BatchFailure>> {
    let (mut to_send, mut to_check) = (batch.scripts(), batch.scripts());
    let mut checker = Checker::new(dialect.prefix, to_check.next().expect("no batch is empty"));
    let (mut sent, mut checked, mut first) = (0, 0, checker.trace);
    let (mut said, mut heard) = (Vec::new(), BytesMut::new());

    let mut check = |heard: &mut BytesMut, at_end, checked: &mut u64| {
        while *checked < batch.count {
            let blame = |failure: BadTheory| BatchFailure {
                index: *checked,
                replies: failure.turn,
                suspect_until: *checked + 1,
            };
            if !checker.hear(heard, at_end).map_err(blame)? {
                return Ok(());
            }
            if *checked == 0 {
                first = checker.trace;
            }
            *checked += 1;
            to_check.next().into_iter().for_each(|game| checker.next_game(game));
        }
        let trailing = !heard.trim_ascii().is_empty();
        heard.clear();
        if trailing {
            Err(BatchFailure { index: *checked - 1, replies: REFUTATIONS, suspect_until: *checked })
        } else {
            Ok(())
        }
    };

    let mut child = Child::spawn(spec, cancel).await?;
    if !dialect.no_count {
        child.send(format!("{}\n", batch.count).as_bytes());
    }
    loop {
        for game in to_send.by_ref().take((checked + AHEAD).saturating_sub(sent) as usize) {
            encode(&game, &mut said);
            sent += 1;
        }
        child.send(&said);
        said.clear();
        if checked == batch.count {
            child.close_input();
        }
        if !child.receive(&mut heard).await? {
            break;
        }
        let trickles = heard.len() < TRICKLE_BYTES;
        if let Err(failure) = check(&mut heard, false, &mut checked) {
            child.finish().await?;
            return Ok(Err(failure));
        }
        if trickles && checked + 1 < batch.count {
            // Not tokio's sleep, whose reactor would still wake for each line.
            std::thread::sleep(PAUSE);
        }
    }
    let outcome = child.finish().await?;
    if outcome.is_clean() && check(&mut heard, true, &mut checked).is_ok() && checked == batch.count
    {
        return Ok(Ok(Clean {
            first,
            last: checker.trace,
            inconsistency: checker.inconsistency,
            usage: outcome.usage,
        }));
    }
    Ok(Err(BatchFailure {
        index: checked.min(batch.count - 1),
        replies: REFUTATIONS,
        suspect_until: sent,
    }))
}

fn encode(game: &Script, into: &mut Vec<u8>) {
    let line = |&part| [b'0' + Reply::Wrong(part).code(), b'\n'];
    into.extend(game.replies().iter().flat_map(line));
    Reply::Correct.encode(into);
}
