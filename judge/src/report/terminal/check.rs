//! A package's own solutions, for a terminal.

use std::fmt::Write;

use super::style::{BAD, BOLD, DIM, GOOD, WARN, pad, paint, width};
use crate::engine::CheckedSolution;
use crate::text::count;

/// The last line has the totals.
pub fn checked(solutions: &[CheckedSolution]) -> String {
    let column = solutions.iter().map(|solution| width(&solution.path)).max().unwrap_or_default();
    let mut text = paint(DIM, format!("{:column$}  verdict        score  expected\n", "solution"));
    let (mut agreeing, mut unbuilt) = (0, 0);
    for CheckedSolution { path, expected, judged } in solutions {
        let (path, expected) = (pad(path, column), expected.as_deref().unwrap_or("nothing"));
        let _ = match judged {
            Ok((report, agrees)) => {
                agreeing += usize::from(*agrees);
                let score = format!("{}/{}", report.score.points, report.score.out_of);
                let (style, note) = if *agrees {
                    (GOOD, String::new())
                } else {
                    (BAD, format!(", but {}", report.explanation.message()))
                };
                writeln!(
                    text,
                    "{path}  {}  {score:>11}  {expected}{note}",
                    paint(style, format!("{:7}", report.verdict()))
                )
            }
            Err(reason) => {
                unbuilt += 1;
                writeln!(
                    text,
                    "{path}  {} {}",
                    paint(WARN, "not built:"),
                    reason.lines().next().unwrap_or_default()
                )
            }
        };
    }
    let left_out = if unbuilt > 0 { format!("; {unbuilt} not built") } else { String::new() };
    let totals = format!(
        "{agreeing} of {} as the package declares{left_out}",
        count(solutions.len() - unbuilt, "solution")
    );
    format!("{text}\n{}", paint(BOLD, totals))
}
