//! Finds the limits that a folder's settings or its statement give.
//!
//! A command without them has the judge's own limits, under which a solution may get another verdict
//! than in the contest.

use std::path::Path;

use cluedo_base::files;
use cluedo_base::flag::Flag;
use itertools::Itertools;
use regex_lite::Captures;

use super::Guess;
use crate::format::advice::contents::Contents;
use crate::format::advice::referee::regex;

/// The most files of each kind that are read.
const MAX_FILES: usize = 40;

const SETTINGS: [&str; 7] = ["cfg", "conf", "ini", "json", "toml", "yaml", "yml"];
const STATEMENTS: [&str; 3] = ["html", "md", "tex"];

/// Such as `time_limit: 2`, `TimeLimit(2)`, `time: 2s` or `Time limit per test: 2 seconds`.
const TIME: &str =
    r"(?im)(?:\btime[-_ ]?limit(?:_ms| per test)?|^time:)[^\w\n]{1,6}(\d+(?:\.\d+)?) *([a-z]*)";
const MEMORY: &str =
    r"(?im)(?:\bmemory[-_ ]?limit(?:_mb| per test)?|^ *memory:)[^\w\n]{1,6}(\d+) *([a-z]*)";

/// A bare time of at least this is in milliseconds.
const LEAST_MILLISECONDS: f64 = 100.0;
/// A bare size of more than this is not in MiB, and may be in KiB or in bytes.
const MOST_MIB: u64 = 4096;

impl Guess {
    pub(super) fn add_limits(&mut self, contents: &Contents) {
        let texts = [settings(contents), statements(contents)];
        let limits = [
            (Flag::TimeLimit, only_value(&texts, TIME, seconds)),
            (Flag::MemoryLimit, only_value(&texts, MEMORY, mib)),
        ];

        let mut unknown = Vec::new();
        for (flag, limit) in limits {
            match limit {
                Some(limit) => self.add(flag, limit),
                None => unknown.push(flag),
            }
        }
        if !unknown.is_empty() {
            self.notes.push(format!(
                "Add {} from the statement, or a solution may get another verdict than in the contest.",
                unknown.iter().join(" and ")
            ));
        }
    }
}

fn settings(contents: &Contents) -> String {
    text_of(contents, |file| {
        files::has_extension(file, &SETTINGS) || file == Path::new("spec.cpp")
    })
}

/// Without the tags of HTML.
pub(super) fn statements(contents: &Contents) -> String {
    let text = text_of(contents, |file| files::has_extension(file, &STATEMENTS));
    regex("</?[a-zA-Z][^<>]*>")
        .replace_all(&text, "")
        .into_owned()
}

fn text_of(contents: &Contents, is_wanted: impl Fn(&Path) -> bool) -> String {
    let wanted = contents.files.iter().filter(|file| is_wanted(file));
    wanted
        .take(MAX_FILES)
        .map(|file| contents.text(file))
        .join("\n")
}

/// The value in the first text that has any. If that has several, they may be other problems'.
fn only_value(
    texts: &[String],
    pattern: &str,
    value: fn(&Captures) -> Option<String>,
) -> Option<String> {
    let pattern = regex(pattern);
    let text = texts.iter().find(|text| pattern.is_match(text))?;
    let values = pattern.captures_iter(text).map(|found| value(&found));
    values.unique().exactly_one().ok()?
}

fn seconds(found: &Captures) -> Option<String> {
    let number: f64 = found[1].parse().ok()?;
    let seconds = match &*found[2].to_lowercase() {
        "" if number < LEAST_MILLISECONDS => number,
        "s" | "sec" | "secs" | "second" | "seconds" => number,
        "" | "ms" | "milliseconds" => number / 1000.0,
        _ => return None,
    };
    (seconds > 0.0).then(|| seconds.to_string())
}

fn mib(found: &Captures) -> Option<String> {
    let number: u64 = found[1].parse().ok()?;
    let mib = match &*found[2].to_lowercase() {
        "" if number <= MOST_MIB => number,
        "m" | "mb" | "mib" | "megabytes" => number,
        "g" | "gb" | "gib" => number.checked_mul(1024)?,
        _ => return None,
    };
    (mib > 0).then(|| mib.to_string())
}
