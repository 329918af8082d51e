//! Finds out whether a program failed only because it speaks another dialect, by trying that one.

use std::time::Duration;

use cluedo_protocol::{ParseError, Prefix, Request, Theory};
use tokio_util::sync::CancellationToken;

use super::trial::Trial;
use crate::assessment::Assessment;
use crate::cluedo::game::{Dialect, JackPolicy, Rules, Subtask, Test, Violation};
use crate::fault::Result;
use crate::process::{Limits, Spec};
use crate::program::{Program, Style};
use crate::trial::Cause;

/// A program in the wrong dialect hangs, and a guess is not worth the full limits.
const PATIENCE: Duration = Duration::from_secs(1);

pub async fn hint(
    program: &Program,
    trial: &Trial,
    rules: Rules,
    cancel: &CancellationToken,
) -> Result<Option<String>> {
    let (used, record) = (rules.dialect, &trial.record);
    let could_be_dialect =
        !matches!(trial.cause, None | Some(Cause::Judge(_) | Cause::Exceeded(_)));
    // No mismatch survives into a third case.
    if program.style == Style::Function || !could_be_dialect || record.last.index > 1 {
        return Ok(None);
    }
    let prefix = match &record.violation {
        Some(Violation::Malformed { error: ParseError::UnexpectedPrefix, .. }) => {
            Prefix::QuestionMark
        }
        Some(Violation::Malformed { line, error: ParseError::MissingPrefix })
            if record.opening.is_none() && Request::parse(line, Prefix::Bare).is_ok() =>
        {
            Prefix::Bare
        }
        _ => used.prefix,
    };
    let other = Dialect { prefix, no_count: !used.no_count };
    let spoken = if speaks(&program.spec, other, cancel).await? {
        other
    } else {
        Dialect { prefix, ..used }
    };
    Ok(advice(used, spoken))
}

async fn speaks(spec: &Spec, dialect: Dialect, cancel: &CancellationToken) -> Result<bool> {
    let Some(limits) = spec.limits else { return Ok(false) };
    let limits =
        Limits { cpu: limits.cpu.min(PATIENCE), idle: limits.idle.min(PATIENCE), ..limits };
    let spec = Spec { limits: Some(limits), ..spec.clone() };
    let test =
        Test::new(JackPolicy::Last, 0, [Theory::new(6, 10, 6).ok(), Theory::new(3, 5, 2).ok()]);
    let rules = Rules { dialect, ..Rules::strict(Subtask::EASY.limit) };
    Ok(Assessment::try_out(&spec, &test, rules, cancel).await?.cause.is_none())
}

fn advice(used: Dialect, spoken: Dialect) -> Option<String> {
    let count = if spoken.no_count {
        ("plays one case and reads no count", "add --no-count")
    } else {
        ("reads the number of cases", "drop --no-count")
    };
    let prefix = match spoken.prefix {
        Prefix::Bare => ("writes theories without `?`", "add --no-prefix"),
        Prefix::QuestionMark => ("starts theories with `?`", "drop --no-prefix"),
    };
    let differences = [
        (used.no_count != spoken.no_count).then_some(count),
        (used.prefix != spoken.prefix).then_some(prefix),
    ];
    let (habits, cures): (Vec<_>, Vec<_>) = differences.into_iter().flatten().unzip();
    (!habits.is_empty())
        .then(|| format!("the program {}: {}", habits.join(", and "), cures.join(" and ")))
}
