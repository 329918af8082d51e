//! Reads a ruling from the words of an interactor or a tester that always exits with 0. No I/O.
//!
//! A ruling is a verdict, perhaps with points. The user gives regular expressions for the words that
//! accept, reject or score. A tester is a contest's testing tool: an interactor that starts the
//! solution itself.

use cluedo_base::{text, units};
use cluedo_problem::{Award, Verdict};
use regex_lite::{Captures, Regex};

use crate::flow::Ruling;

/// What the user has said of the words that give the verdict.
pub struct Patterns<'a> {
    pub accept: Option<&'a Regex>,
    pub reject: Option<&'a Regex>,
    pub score: Option<&'a Regex>,
}

impl Patterns<'_> {
    /// `texts` are the program's outputs, the most trusted first. `said` is the program's own
    /// message, which the ruling quotes.
    pub fn ruling(&self, texts: &[&str], said: &str) -> Ruling {
        if let Some(found) = self.reject.and_then(|pattern| last_match(pattern, texts)) {
            let matched = format!("it printed {}", text::quote(found[0].as_bytes()));
            return rejection(said, &matched);
        }
        for pattern in self.accept.into_iter().chain(self.score) {
            if last_match(pattern, texts).is_none() {
                let quoted = text::quote(pattern.as_str().as_bytes());
                return rejection(said, &format!("nothing matches {quoted}"));
            }
        }

        let Some(found) = self.score.and_then(|pattern| last_match(pattern, texts)) else {
            return Ruling::new(Verdict::Ac, said);
        };
        // In a pattern such as `AC|(\d+)%`, the words without a number stand for full marks.
        let Some(points) = found.get(1).map(|group| group.as_str()) else {
            return Ruling::awarding(Award::Fraction(1.0), said);
        };
        match units::number(points) {
            // Tools that always print a score print 0 for a wrong answer.
            Some(0.0) => Ruling::new(Verdict::Wa, said),
            Some(points) => Ruling::awarding(Award::Points(points), said),
            None => Ruling::new(
                Verdict::Je,
                format!(
                    "the score is {}, which is no number",
                    text::quote(points.as_bytes())
                ),
            ),
        }
    }
}

/// The program's own words in a rejection for want of a match, if they read like `Total cost = 57`.
pub fn unmatched_figure(message: &str) -> Option<&str> {
    let figure = text::regex!(r"^([A-Za-z ]+= *[1-9][\d.]*) \(nothing matches ");
    Some(figure.captures(message)?.get(1)?.as_str())
}

/// The last match in the first text that has any.
fn last_match<'a>(pattern: &Regex, texts: &[&'a str]) -> Option<Captures<'a>> {
    texts
        .iter()
        .find_map(|text| pattern.captures_iter(text).last())
}

fn rejection(said: &str, reason: &str) -> Ruling {
    match said {
        "" => Ruling::new(Verdict::Wa, reason),
        _ => Ruling::new(Verdict::Wa, format!("{said} ({reason})")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_match_in_the_first_text_counts() {
        let accept = Regex::new("ok").unwrap();
        let score = Regex::new(r"Score = (\S+)").unwrap();
        for (texts, verdict, points) in [
            (
                ["Score = 9\nok\nScore = 2", "Score = 7"],
                Verdict::Ac,
                Some(2.0),
            ),
            (["ok", "Score = 7"], Verdict::Ac, Some(7.0)),
            (["Score = 7", ""], Verdict::Wa, None),
            (["ok", "Score = 0"], Verdict::Wa, None),
            (["ok", ""], Verdict::Wa, None),
            (["ok", "Score = many"], Verdict::Je, None),
        ] {
            let patterns = Patterns {
                accept: Some(&accept),
                reject: None,
                score: Some(&score),
            };
            let found = patterns.ruling(&texts, "");
            assert_eq!(
                (found.verdict, found.award),
                (verdict, points.map(Award::Points))
            );
        }
    }
}
