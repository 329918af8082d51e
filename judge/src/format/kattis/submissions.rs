//! What a package says of its own solutions: by their folders, `submissions.yaml` and comments.

use std::collections::BTreeMap;
use std::path::Path;

use fast_glob::glob_match;
use serde::Deserialize;
use serde_json::Value;

use super::data::Data;
use super::settings::{ACCEPTED, PARTIALLY_ACCEPTED, SUBMISSIONS, WRONG_ANSWER};
use crate::fault::{Fault, Result, refuse};
use crate::format::folder::Folder;
use crate::format::settings::{self, Words};
use crate::problem::declared::{ANY, Declared, Rule, ScoreRule};
use crate::units::number;
use crate::{files, text};

const FILE: &str = "submissions/submissions.yaml";

/// What the file says of the solutions that match one pattern, or of one group of tests for them.
#[derive(Deserialize)]
struct Entry {
    permitted: Option<Words>,
    required: Option<Words>,
    score: Option<Words>,
    use_for_time_limit: Option<Value>,
}

/// DOMjudge's names for verdicts.
const EXPECTED_RESULTS: [(&str, &str); 9] = [
    ("CORRECT", "AC"),
    ("ACCEPTED", "AC"),
    ("WRONG-ANSWER", "WA"),
    ("NO-OUTPUT", "WA"),
    ("PRESENTATION-ERROR", "WA"),
    ("TIMELIMIT", "TLE"),
    ("TIME-LIMIT-EXCEEDED", "TLE"),
    ("RUN-ERROR", "RTE"),
    ("RUN-TIME-ERROR", "RTE"),
];

pub fn read(data: &Data, is_legacy: bool) -> Result<Vec<Declared>> {
    let (stated, _) = data.settings::<BTreeMap<String, Value>>(FILE.as_ref(), &Value::Null)?;
    let (folder, mut solutions) = (data.folder, Vec::new());
    for kind in folder.list(SUBMISSIONS)? {
        let label = text::file_name(&kind);
        for path in folder.list(&kind)?.iter().filter(|it| !files::has_extension(it, &["disabled"]))
        {
            let own = text::name(path.strip_prefix(SUBMISSIONS).unwrap_or(path));
            let mut usual = usual_rule(&label, is_legacy);
            let mut declared = Declared::new(folder.program(path)?, path, &label);
            declared.sets_time_limit = label == ACCEPTED;
            let matches =
                |pattern: &String| glob_match(pattern, &own) || glob_match(pattern, &label);
            for (pattern, section) in stated.iter().filter(|(pattern, _)| matches(pattern)) {
                let entry: Entry = settings::convert(section, FILE)?;
                // The entry of a folder replaces what is usual for it. Any other adds to that.
                if *pattern == label {
                    usual = Some(rule(&entry, usual.unwrap_or_default())?);
                } else {
                    declared.rules.push(rule(&entry, Rule::default())?);
                }
                for (scope, inner) in settings::convert::<BTreeMap<String, Value>>(section, FILE)? {
                    if scope.starts_with("sample") || scope.starts_with("secret") {
                        let base = Rule { scope: Some(scope), ..Rule::default() };
                        declared.rules.push(rule(&settings::convert(&inner, FILE)?, base)?);
                    }
                }
                declared.sets_time_limit &= entry.use_for_time_limit != Some(false.into());
            }
            declared.rules.extend(commented_rule(folder, path).or(usual));
            solutions.push(declared);
        }
    }
    Ok(solutions)
}

fn usual_rule(folder: &str, is_legacy: bool) -> Option<Rule> {
    let rule = match folder {
        ACCEPTED => Rule::only("AC"),
        PARTIALLY_ACCEPTED if is_legacy => Rule { score: ScoreRule::NotFull, ..Rule::only("AC") },
        PARTIALLY_ACCEPTED => Rule { score: ScoreRule::Partial, ..Rule::default() },
        WRONG_ANSWER => Rule::only("WA"),
        "time_limit_exceeded" => Rule::only("TLE"),
        "run_time_error" => Rule::only("RTE"),
        "rejected" => Rule::any_of(&ANY[1..]),
        "brute_force" => Rule::any_of(&["TLE", "RTE"]),
        _ => return None,
    };
    Some(Rule { is_about_whole: is_legacy, ..rule })
}

/// `base`, with whatever the entry states in its place.
fn rule(entry: &Entry, mut base: Rule) -> Result<Rule> {
    let known = |word: &String| ANY.into_iter().find(|name| name.eq_ignore_ascii_case(word));
    for (key, stated, list) in [
        ("permitted", &entry.permitted, &mut base.permitted),
        ("required", &entry.required, &mut base.required),
    ] {
        if let Some(Words(words)) = stated {
            let refusal = Fault::Setup(format!("{FILE}: `{key}` must list AC, WA, TLE or RTE"));
            *list = words.iter().map(known).collect::<Option<_>>().ok_or(refusal)?;
        }
    }
    let score: Option<Vec<_>> = Words::all(&entry.score).iter().map(|word| number(word)).collect();
    match score.as_deref() {
        Some([]) => {}
        Some(&[exact]) => base.score = ScoreRule::Between(exact, exact),
        Some(&[least, most]) => base.score = ScoreRule::Between(least, most),
        _ => refuse!("{FILE}: `score` must be one number or two"),
    }
    Ok(base)
}

fn commented_rule(folder: &Folder, path: &Path) -> Option<Rule> {
    let source = folder.read(path).ok()?;
    let list = source
        .split_once("@EXPECTED_RESULTS@:")?
        .1
        .lines()
        .next()?
        .to_uppercase()
        .replace('_', "-");
    let named = EXPECTED_RESULTS
        .iter()
        .filter(|(name, _)| list.split([',', ' ']).any(|word| word == *name));
    let verdicts: Vec<_> = named.map(|&(_, verdict)| verdict).collect();
    (!verdicts.is_empty()).then(|| Rule { is_about_whole: true, ..Rule::any_of(&verdicts) })
}
