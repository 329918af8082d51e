//! The declarations in `spec.cpp`, such as `void Subtask1() { Points(15); ... }`.
//!
//! The file is C++, and nothing in it is run. So a declaration counts only as a call with literal
//! arguments that opens its function. If any is written otherwise, the subtasks stay unknown.

use std::time::Duration;

use cluedo_base::fault::Result;
use cluedo_base::text::regex;
use cluedo_base::units::{Bytes, number};
use regex_lite::{Captures, Regex};

use super::Stated;
use crate::format::folder::Folder;
use crate::format::settings::{Mib, Number, Seconds};

pub const FILE: &str = "spec.cpp";

/// The file without its comments. It is empty if there is none.
pub fn source(folder: &Folder) -> Result<String> {
    if !folder.has(FILE) {
        return Ok(String::new());
    }

    let source = folder.read(FILE)?;
    let literal_or_comment =
        regex!(r#"("(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])')|//.*|(?s:/\*.*?\*/)"#);
    Ok(literal_or_comment.replace_all(&source, "$1 ").into_owned())
}

pub fn stated(source: &str) -> Option<Stated> {
    // The preprocessor may drop any line.
    if regex!(r"(?m)^\s*#\s*if").is_match(source) {
        return None;
    }

    let mut stated = Stated {
        time_limit: time_limit(source),
        memory_limit: memory_limit(source),
        ..Stated::default()
    };
    if source.contains("BaseProblemSpec") && !source.contains("Subtask") {
        return Some(stated);
    }

    let subtask = regex!(r"void\s+Subtask(\d+)\s*\(\)[\s\w]*\{\s*(?:Points\(\s*([\d.]+)\s*\))?");
    // The only subtask is worth the whole task, unless it says otherwise.
    let is_alone = subtask.find_iter(source).count() == 1 && !source.contains("Points(");
    let points = if is_alone {
        vec![100.0]
    } else {
        numbered(subtask, source, |found| number(found.get(2)?.as_str()))?
    };
    if points.is_empty() {
        return None;
    }

    let group = regex!(r"void\s+TestGroup(\d+)\s*\(\)[\s\w]*\{\s*(?:Subtasks\(\s*\{([\d,\s]*)\})?");
    let sample =
        regex!(r"void\s+SampleTestCase(\d+)\s*\(\)[\s\w]*\{\s*(?:Subtasks\(\s*\{([\d,\s]*)\})?");
    stated.points = points;
    stated.samples = numbered(sample, source, subtasks)?;
    stated.test_groups = numbered(group, source, subtasks)?;
    Some(stated)
}

/// Whether the cases of each test group are joined in one file.
pub fn joins_cases(source: &str) -> bool {
    source.contains("MultipleTestCasesConfig")
}

/// The text of each sample whose lines are plain literals.
pub fn sample_inputs(source: &str) -> Vec<String> {
    if joins_cases(source) {
        return Vec::new();
    }

    let input = regex!(r#"\bInput\(\s*\{((?:\s*"[^"\\]*"\s*,)*\s*(?:"[^"\\]*"\s*)?)\}"#);
    let mut inputs = Vec::new();
    for found in input.captures_iter(source) {
        let lines = found[1].split('"').skip(1).step_by(2);
        inputs.push(lines.map(|line| format!("{line}\n")).collect());
    }
    inputs
}

/// A value for each of the functions that `pattern` finds, whose numbers must be 1, 2 and so on.
fn numbered<T>(
    pattern: &Regex,
    source: &str,
    value: impl Fn(&Captures) -> Option<T>,
) -> Option<Vec<T>> {
    let mut functions = Vec::new();
    for found in pattern.captures_iter(source) {
        functions.push((found[1].parse::<usize>().ok()?, value(&found)?));
    }
    functions.sort_by_key(|function| function.0);

    let mut values = Vec::new();
    for ((number, value), expected) in functions.into_iter().zip(1..) {
        if number != expected {
            return None;
        }
        values.push(value);
    }
    Some(values)
}

fn subtasks(found: &Captures) -> Option<Vec<usize>> {
    let numbers = regex!(r"\d+").find_iter(found.get(2)?.as_str());
    numbers.map(|number| number.as_str().parse().ok()).collect()
}

fn time_limit(source: &str) -> Option<Duration> {
    let found = regex!(r"\bTimeLimit\(\s*(\d+)\s*\)").captures(source)?;
    let limit = Seconds::try_from(Number(number(&found[1])?)).ok()?;
    Some(limit.0)
}

fn memory_limit(source: &str) -> Option<Bytes> {
    let found = regex!(r"\bMemoryLimit\(\s*(\d+)\s*\)").captures(source)?;
    let limit = Mib::try_from(Number(number(&found[1])?)).ok()?;
    Some(limit.0)
}
