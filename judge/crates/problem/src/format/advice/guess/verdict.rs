//! Finds how a testing tool in Python shows its verdict, if it exits with 0 after a rejection.
//!
//! A line of success is the best sign, since every way to fail skips it. Without one, the pattern must
//! list the start of every rejection. One that it missed would be taken for an acceptance, so there is
//! no pattern unless the source shows them all.

use std::sync::LazyLock;

use itertools::Itertools;
use regex_lite::Regex;

use crate::format::advice::referee::{matches, regex};

const PRINT: &str = r"\b(?:print|std(?:out|err)\.write)\(\s*";
/// The start of a string, as far as it is the same each time. Some tools put `[*]` before each line.
const FIXED_START: &str = r#"f?["'](?:\\n)*((?:\[\W\] )?[A-Za-z][\w ,.:!-]+)"#;
const FAILS: &str = r"\braise\b|\bassert False|exit\(\s*[^0\s)]";
const REJECTING_FUNCTION: &str = r"(?i)^\s*def (wa|die|\w*(?:wrong|fail|reject|error|abort)\w*)\(";
const REJECTING_WORDS: &str = r"(?i)wrong|incorrect|invalid|too many|^error|^wa\b|failed";

#[derive(Debug, PartialEq)]
pub enum Sign {
    ExitCode,
    Accept(String),
    Reject(String),
    /// It prints a rejection that no pattern is sure to find.
    Unclear,
}

/// `code` has no comments.
pub fn sign(code: &str) -> Sign {
    let lines: Vec<_> = code.lines().filter(|it| !it.trim().is_empty()).collect();
    let rejections = rejections(code, &lines);
    if rejections.as_ref().is_some_and(Vec::is_empty) {
        return Sign::ExitCode;
    }
    if let Some(success) = success(&lines) {
        let words = success.trim_end_matches('.');
        return Sign::Accept(format!("^{}", regex_lite::escape(words)));
    }
    let Some(rejections) = rejections else {
        return Sign::Unclear;
    };

    // A short start such as `Program` may also be that of a line which every run prints.
    let is_too_short = |start: &String| {
        let mut printed = lines.iter().filter_map(|line| printed_start(line));
        printed.any(|other| other.starts_with(start) && !rejections.contains(&other))
    };
    if rejections.iter().any(is_too_short) {
        return Sign::Unclear;
    }

    let starts = rejections.iter().unique();
    let choices = starts.map(|start| regex_lite::escape(start)).join("|");
    if choices.contains('|') {
        Sign::Reject(format!("^({choices})"))
    } else {
        Sign::Reject(format!("^{choices}"))
    }
}

/// What the last statement of the tool's `try` prints, if only a right answer gets that far.
fn success(lines: &[&str]) -> Option<String> {
    let announcements = lines.iter().positions(|line| {
        printed_start(line).is_some_and(|it| matches(r"(?i)^(success|correct|accepted)\b", &it))
    });
    let index = announcements.exactly_one().ok()?;

    let is_last = lines.get(index + 1)?.trim_start().starts_with("except");
    let plain_block = r"^\s*(try:|with |def main|if __name__)";
    let is_unconditional = headers(lines, index)
        .iter()
        .all(|header| matches(plain_block, header));
    // A rejection that raises nothing may go on to that statement.
    let function = regex(REJECTING_FUNCTION);
    let may_follow_rejection = lines.iter().any(|line| function.is_match(line))
        || (0..index).any(|other| is_worded_as_rejection(lines, other));
    if is_last && is_unconditional && !may_follow_rejection {
        printed_start(lines[index])
    } else {
        None
    }
}

/// How each rejection with exit code 0 starts. `None` if the source does not show that for one.
fn rejections(code: &str, lines: &[&str]) -> Option<Vec<String>> {
    let mut starts = Vec::new();
    if code.contains("traceback.print_exc") {
        starts.push("Traceback".to_owned());
    }

    let function = regex(REJECTING_FUNCTION);
    let handler = regex(r"^\s*except( +(AssertionError|Exception)\b.*)?:");
    for (index, line) in lines.iter().enumerate() {
        if let Some(name) = function.captures(line) {
            let body = body(lines, index);
            if is_only_printed(&body) {
                match printed_start(&body) {
                    Some(start) => starts.push(start),
                    None => starts.extend(reasons(code, &name[1])?),
                }
            }
        } else if handler.is_match(line) {
            let body = body(lines, index);
            if is_only_printed(&body) && !body.contains("print_exc") {
                starts.push(printed_start(&body)?);
            }
        } else if is_worded_as_rejection(lines, index) {
            let rest = rest_of_block(lines, index);
            if matches(FAILS, &rest) {
                continue;
            }
            // Without an end to the game, the line may be a mere remark.
            if !matches(r"\b(break|return|kill|exit)\b", &rest) {
                return None;
            }
            starts.push(printed_start(line)?);
        }
    }
    Some(starts)
}

fn is_only_printed(block: &str) -> bool {
    matches(PRINT, block) && !matches(FAILS, block)
}

/// Whether the line prints words of rejection under a condition.
fn is_worded_as_rejection(lines: &[&str], index: usize) -> bool {
    let rejects =
        |start: String| matches(REJECTING_WORDS, &start) && !matches("(?i)^warning", &start);
    printed_start(lines[index]).is_some_and(rejects)
        && headers(lines, index)
            .first()
            .is_some_and(|header| matches(r"^\s*(if|elif|else)\b", header))
}

/// The start of the message in each call of a function. `None` if a call has no fixed message.
fn reasons(code: &str, function: &str) -> Option<Vec<String>> {
    let call = regex(&format!(
        r"(def +)?\b{function}\(\s*(?:(?:\w+,\s*)*{FIXED_START})?"
    ));
    call.captures_iter(code)
        .filter(|call| call.get(1).is_none())
        .map(|call| Some(call.get(2)?.as_str().trim_end().to_owned()))
        .collect()
}

fn printed_start(code: &str) -> Option<String> {
    static STATEMENT: LazyLock<Regex> = LazyLock::new(|| regex(&format!("{PRINT}{FIXED_START}")));
    Some(STATEMENT.captures(code)?[1].trim_end().to_owned())
}

/// The lines that open the blocks around a line, the innermost first.
fn headers<'a>(lines: &[&'a str], index: usize) -> Vec<&'a str> {
    let mut depth = indent(lines[index]);
    let mut headers = Vec::new();
    for line in lines[..index].iter().rev() {
        // A header of several lines may end with a bracket on a line of its own.
        if indent(line) < depth && !line.trim_start().starts_with(')') {
            depth = indent(line);
            headers.push(*line);
        }
    }
    headers
}

fn body(lines: &[&str], header: usize) -> String {
    lines_within(&lines[header + 1..], indent(lines[header]) + 1)
}

fn rest_of_block(lines: &[&str], index: usize) -> String {
    lines_within(&lines[index + 1..], indent(lines[index]))
}

fn lines_within(lines: &[&str], depth: usize) -> String {
    let mut within = lines.iter().take_while(|line| indent(line) >= depth);
    within.join("\n")
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start().len()
}
