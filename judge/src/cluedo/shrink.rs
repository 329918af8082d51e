//! Cuts a failing test down to the fewest cases that still get the same verdict.

use cluedo_protocol::Reply;
use tokio_util::sync::CancellationToken;

use super::trial::{Trial, play_unlogged};
use crate::cluedo::game::{CaseLog, JackPolicy, Test};
use crate::fault::Result;
use crate::program::Program;

/// Each candidate is played, and never assumed to fail.
pub async fn smallest(
    whole: &Test,
    trial: &Trial,
    program: &Program,
    cancel: &CancellationToken,
) -> Result<Option<Test>> {
    let Some(log) = trial.failed_case() else { return Ok(None) };
    // The case alone; with the one before it, for stale state; with all before it.
    let mut starts = vec![log.index, log.index.saturating_sub(1), 0];
    starts.dedup();
    for start in starts {
        let test = excerpt(whole, start, log);
        if play_unlogged(&program.spec, &test, trial.rules, cancel).await?.verdict()
            == trial.verdict()
        {
            return Ok(Some(test));
        }
    }
    Ok(Some(whole.clone()))
}

/// The cases from `start` to the logged one. Jack's draws depend on a case's place in its test,
/// so the logged case gets its replies written out.
pub fn excerpt(whole: &Test, start: usize, log: &CaseLog) -> Test {
    let mut test = Test::new(whole.policy, whole.seed, []);
    for (index, case) in whole.cases().enumerate().take(log.index + 1).skip(start) {
        if index < log.index {
            let secret = if start > 0 { log.previous_secret } else { case.secret };
            test.push(secret, case.script.to_vec());
        } else if case.secret.is_some() && whole.policy != JackPolicy::Random {
            test.push(case.secret, case.script.to_vec());
        } else {
            test.push(
                Some(log.secret),
                log.replies().take_while(|&reply| reply != Reply::Correct).collect(),
            );
        }
    }
    test
}
