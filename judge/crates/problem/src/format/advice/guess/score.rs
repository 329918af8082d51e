//! Makes the value of `--score` from the statement with which a tester prints its score.
//!
//! A pattern that does not fit turns every right answer into WA. So there is none unless the source
//! prints a score in just one way.

use itertools::Itertools;

use crate::format::advice::referee::{matches, regex};

/// It has no sign, since testers print a negative score for a failure.
const NUMBER: &str = "([0-9][0-9.eE+-]*)";

/// The start of a call that prints, up to its first argument.
const PRINT: &str = r"(?:print(?:ln|f)?!?\s*\(\s*(?:std(?:err|out)\s*,\s*)?|c(?:out|err)\s*<<\s*)";

/// Such as `Score = ` or `total score:`.
const LABEL: &str = r"((?:\w+ )?(?i:score) *[:=]? *)";
/// It counts only for a tester that prints nothing by the name of a score.
const COST: &str = r"((?i:total cost) *[:=]? *)";

/// `code` has no comments.
pub fn pattern(code: &str) -> Option<String> {
    for label in [LABEL, COST] {
        // The value is a placeholder in the string, or the next thing to be printed.
        let labelled = format!(r#"{PRINT}f?["']{label}(?:[{{%]|["']\s*(?:\+|,|<<))"#);
        let labels = labels_in(code, &labelled);
        if !labels.is_empty() {
            let label = labels.iter().exactly_one().ok()?;
            return Some(after(label));
        }
    }

    let bare =
        format!(r#"{PRINT}(?:"(?:\{{\}}|%\w+\\n)"\s*,\s*)?score\s*(?:\)|<<\s*(?:std::)?endl)"#);
    if !matches(&bare, code) {
        return None;
    }
    // Without a failure's `Score = 0`, the pattern would find some other number.
    let failure = format!(r#"{PRINT}["']{LABEL}0\b"#);
    Some(match labels_in(code, &failure).first() {
        Some(label) => format!("^(?:{label} *)?{NUMBER}$"),
        None => format!("^{NUMBER}$"),
    })
}

/// The pattern for a score that follows a label.
pub fn after(label: &str) -> String {
    format!("{label} *{NUMBER}")
}

fn labels_in(code: &str, statement: &str) -> Vec<String> {
    let statement = regex(statement);
    let labels = statement
        .captures_iter(code)
        .map(|it| it[1].trim_end().to_owned());
    labels.unique().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_pattern_finds_what_the_source_prints() {
        for (code, printed, score) in [
            (r#"eprintln!("Score = {}", s);"#, "Score = 12", "12"),
            (
                r#"System.out.println("score:" + s);"#,
                "score:1.5E7",
                "1.5E7",
            ),
            (r#"print("Total score:", s)"#, "Total score: 3", "3"),
            (r#"eprintln!("Total Cost = {}", c);"#, "Total Cost = 5", "5"),
            (r#"cerr << "Score = " << s;"#, "Score = 4", "4"),
            (r#"eprintln!("{}", score);"#, "1858", "1858"),
            (
                r#"println!("Score = 0"); println!("{}", score);"#,
                "Score = 0",
                "0",
            ),
        ] {
            let pattern = regex(&pattern(code).expect(code));
            assert_eq!(&pattern.captures(printed).expect(code)[1], score);
        }
    }

    #[test]
    fn there_is_none_unless_one_way_of_printing_stands_out() {
        for code in [
            r#"eprintln!("Score = 0");"#,
            r#"print("Score =", a); print("Raw score:", b)"#,
        ] {
            assert_eq!(pattern(code), None);
        }
    }
}
