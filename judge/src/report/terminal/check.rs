//! A package's own solutions, for a terminal.

use super::style::{BAD, BOLD, DIM, GOOD, WARN, pad, paint, shown_if, width};
use crate::engine::CheckedSolution;
use crate::text::count;

/// The last line has the totals.
pub fn checked(solutions: &[CheckedSolution]) -> String {
    let column = solutions.iter().map(|solution| width(&solution.path)).max().unwrap_or_default();
    let mut text = paint(DIM, format!("{:column$}  verdict        score  expected\n", "solution"));
    let (mut agreeing, mut unbuilt) = (0, 0);
    for CheckedSolution { path, expected, judged } in solutions {
        let result = match judged {
            Ok((report, agrees)) => {
                agreeing += usize::from(*agrees);
                let style = if *agrees { GOOD } else { BAD };
                let verdict = paint(style, format!("{:7}", report.verdict()));
                let score = format!("{}/{}", report.score.points, report.score.out_of);
                let expected = expected.as_deref().unwrap_or("nothing");
                let but = shown_if(!agrees, format!(", but {}", report.explanation.message()));
                format!("{verdict}  {score:>11}  {expected}{but}")
            }
            Err(reason) => {
                unbuilt += 1;
                format!("{WARN}not built:{WARN:#} {}", reason.lines().next().unwrap_or_default())
            }
        };
        text += &format!("{}  {result}\n", pad(path, column));
    }
    let built = count(solutions.len() - unbuilt, "solution");
    let left_out = shown_if(unbuilt > 0, format!("; {unbuilt} not built"));
    format!("{text}\n{BOLD}{agreeing} of {built} as the package declares{left_out}{BOLD:#}")
}
