//! Parsers for the values of flags. clap prints an error after the flag and the value, so a message
//! here only says what was expected.

use std::ffi::OsString;
use std::ops::RangeInclusive;
use std::path::Path;

use clap::builder::{PossibleValue, PossibleValuesParser, RangedU64ValueParser, TypedValueParser};
use cluedo_base::text::regex;
use cluedo_base::units;
use cluedo_problem::interaction::MAX_RUNS;
use regex_lite::{Regex, RegexBuilder};

use crate::cli::session::CommandLine;

const MAX_SEEDS: u64 = 100_000;

/// A word, its help (which may be empty), and the value that it stands for.
pub type Choice<T> = (&'static str, &'static str, T);

pub const ON_OR_OFF: [Choice<bool>; 2] = [("on", "", true), ("off", "", false)];

/// Parses one of `choices`. The flag's `ignore_case` decides whether letter case matters.
pub fn one_of<T: Copy + Send + Sync>(
    choices: &'static [Choice<T>],
) -> impl TypedValueParser<Value = T> {
    let listed = choices.iter().map(possible_value);
    PossibleValuesParser::new(listed).try_map(|typed| {
        for &(word, _, value) in choices.iter() {
            if word.eq_ignore_ascii_case(&typed) {
                return Ok(value);
            }
        }
        Err("no such choice")
    })
}

fn possible_value<T>(&(word, help, _): &Choice<T>) -> PossibleValue {
    if help.is_empty() {
        PossibleValue::new(word)
    } else {
        PossibleValue::new(word).help(help)
    }
}

/// A number of passes or of processes.
pub fn run_count() -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..=MAX_RUNS as u64)
}

pub fn query_limit() -> RangedU64ValueParser<u32> {
    RangedU64ValueParser::new().range(1..=1_000_000_000)
}

/// `N` for the seeds 1 to N, or `A..B`.
pub fn seeds(text: &str) -> Result<RangeInclusive<u64>, String> {
    let (first, last) = text.split_once("..").unwrap_or(("1", text));
    let first = first.trim().parse::<u64>();
    let last = last.trim_start_matches('=').trim().parse::<u64>();

    match (first, last) {
        (Ok(first), Ok(last)) if first <= last && last - first < MAX_SEEDS => Ok(first..=last),
        _ => Err(format!(
            "expected a number of seeds, or a range such as 5..8 or 0..0, of at most {MAX_SEEDS}"
        )),
    }
}

/// A macro's name, and then perhaps its parameters or its value.
pub fn definition(text: &str) -> Result<String, &'static str> {
    if !regex!(r"^[A-Za-z_]\w*($|[=(])").is_match(text) {
        return Err("expected a macro's name, as in DEBUG or STEPS=100");
    }
    Ok(text.to_owned())
}

/// `NAME=VALUE`, or the name of a variable that the judge has.
pub fn variable(text: &str) -> Result<(String, OsString), &'static str> {
    let (name, value) = match text.split_once('=') {
        Some((name, value)) => (name, Some(value.into())),
        None => (text, std::env::var_os(text)),
    };
    if name.is_empty() {
        return Err("expected a variable's name, as in STEPS=100");
    }
    let value = value.ok_or("that variable is not set; export it, or write NAME=VALUE")?;
    Ok((name.to_owned(), value))
}

pub fn points(text: &str) -> Result<f64, &'static str> {
    match units::number(text) {
        Some(points) if points > 0.0 => Ok(points),
        _ => Err("expected a number above 0"),
    }
}

/// A program's file and its arguments, split as a shell would split them.
pub fn command_line(text: &str) -> Result<CommandLine, &'static str> {
    let words = shlex::split(text).ok_or("a quote is not closed")?;
    match words.first() {
        Some(program) if Path::new(program).exists() => Ok(CommandLine(words)),
        _ => Err(
            "its first word is no file; it must start with the path of a source or an executable, as in `tool.py` and not `python3 tool.py`",
        ),
    }
}

pub fn tester(text: &str) -> Result<CommandLine, &'static str> {
    if !text.contains("{solution}") {
        return Err("it needs {solution} where the tool takes the solution's command");
    }
    command_line(text)
}

/// A regular expression in which `^` and `$` stand for the ends of a line.
pub fn pattern(text: &str) -> Result<Regex, String> {
    RegexBuilder::new(text)
        .multi_line(true)
        .build()
        .map_err(|error| error.to_string())
}

pub fn score_pattern(text: &str) -> Result<Regex, String> {
    let pattern = pattern(text)?;
    // The whole match counts as a group.
    if pattern.captures_len() < 2 {
        return Err(r"it needs a group for the points, as in 'Score = (\d+)'".into());
    }
    Ok(pattern)
}
