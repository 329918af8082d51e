//! A package's own solutions, for a terminal.

use super::style::{BAD, BOLD, DIM, GOOD, WARN, pad, paint, shown_if, width};
use crate::engine::CheckedSolution;
use crate::problem::Verdict;
use crate::text::count;

/// The last line has the totals.
pub fn checked(solutions: &[CheckedSolution]) -> String {
    let column = solutions.iter().map(|solution| width(&solution.path)).max().unwrap_or_default();
    let mut text = paint(DIM, format!("{:column$}  verdict        score  expected\n", "solution"));
    for CheckedSolution { path, expected, judged, agrees } in solutions {
        let result = match judged {
            Ok(report) => {
                let style = agrees.map_or(DIM, |agrees| if agrees { GOOD } else { BAD });
                let verdict = paint(style, format!("{:7}", report.verdict()));
                let score = report.score_text().unwrap_or_default();
                let expected = expected.as_deref().unwrap_or("nothing");
                let but = shown_if(
                    !agrees.unwrap_or(report.verdict() != Verdict::Je),
                    format!(", but {}", report.explanation.message()),
                );
                format!("{verdict}  {score:>11}  {expected}{but}")
            }
            Err(reason) => {
                format!("{WARN}not built:{WARN:#} {}", reason.lines().next().unwrap_or_default())
            }
        };
        text += &format!("{}  {result}\n", pad(path, column));
    }
    let among = |is_one: fn(&&CheckedSolution) -> bool| solutions.iter().filter(is_one).count();
    let (agreeing, counted) =
        (among(|it| it.agrees == Some(true)), among(|it| it.agrees.is_some()));
    let unbuilt = among(|it| it.judged.is_err());
    let undeclared = solutions.len() - counted - unbuilt;
    let built = count(counted, "solution");
    let left_out = shown_if(unbuilt > 0, format!("; {unbuilt} not built"))
        + &shown_if(undeclared > 0, format!("; {undeclared} with nothing declared"));
    format!("{text}\n{BOLD}{agreeing} of {built} as the package declares{left_out}{BOLD:#}")
}
