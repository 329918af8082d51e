//! What a package says of its own solutions: by their folders, `submissions.yaml` and comments.

use std::path::Path;

use yaml_rust2::Yaml;

use crate::fault::Result;
use crate::format::Folder;
use crate::format::config::{self, Config};
use crate::problem::additions::Constants;
use crate::problem::declared::{ANY, Declared, Rule, ScoreRule, matches_glob};
use crate::{files, text};

const RULE_KEYS: [&str; 3] = ["permitted", "required", "score"];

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

pub fn read(folder: &Folder, constants: &Constants, is_legacy: bool) -> Result<Vec<Declared>> {
    let stated = if folder.has("submissions/submissions.yaml") {
        folder.read("submissions/submissions.yaml")?
    } else {
        String::new()
    };
    let stated = Config::parse(
        &String::from_utf8_lossy(&constants.apply(stated.as_bytes())),
        "submissions/submissions.yaml",
    )?;
    let mut solutions = Vec::new();
    for kind in folder.list("submissions")? {
        let label = text::name(kind.file_name().unwrap_or_default());
        for path in folder
            .list(&kind)?
            .into_iter()
            .filter(|path| !files::has_extension(path, &["disabled"]))
        {
            let own = text::name(path.strip_prefix("submissions").unwrap_or(&path));
            let mut usual = usual_rule(&label, is_legacy);
            let mut declared = Declared::new(folder.program(&path)?, &path, &label);
            declared.sets_time_limit = label == "accepted";
            for pattern in stated
                .keys()
                .filter(|pattern| matches_glob(pattern, &own) || matches_glob(pattern, &label))
            {
                let section = stated.section(pattern)?;
                // The entry of a folder replaces what is usual for it. Any other adds to that.
                if pattern == label {
                    usual = Some(rule(&section, usual.unwrap_or_default())?);
                } else {
                    declared.rules.push(rule(&section, Rule::default())?);
                }
                for scope in section
                    .keys()
                    .filter(|key| key.starts_with("sample") || key.starts_with("secret"))
                {
                    declared.rules.push(rule(
                        &section.section(scope)?,
                        Rule { scope: Some(scope.to_owned()), ..Rule::default() },
                    )?);
                }
                declared.sets_time_limit &=
                    section.get("use_for_time_limit") != Some(&Yaml::Boolean(false));
            }
            declared.rules.extend(commented_rule(folder, &path).or(usual));
            solutions.push(declared);
        }
    }
    Ok(solutions)
}

fn usual_rule(folder: &str, is_legacy: bool) -> Option<Rule> {
    let rule = match folder {
        "accepted" => Rule::only("AC"),
        "partially_accepted" if is_legacy => Rule { score: ScoreRule::NotFull, ..Rule::only("AC") },
        "partially_accepted" => Rule { score: ScoreRule::Partial, ..Rule::default() },
        "wrong_answer" => Rule::only("WA"),
        "time_limit_exceeded" => Rule::only("TLE"),
        "run_time_error" => Rule::only("RTE"),
        "rejected" => Rule::any_of(&ANY[1..]),
        "brute_force" => Rule::any_of(&["TLE", "RTE"]),
        _ => return None,
    };
    Some(Rule { is_about_whole: is_legacy, ..rule })
}

/// `base`, with whatever `config` states in its place.
fn rule(config: &Config, mut base: Rule) -> Result<Rule> {
    for (key, list) in RULE_KEYS
        .into_iter()
        .zip([&mut base.permitted, &mut base.required])
        .filter(|(key, _)| config.get(key).is_some())
    {
        let known = |word: &String| ANY.into_iter().find(|name| name.eq_ignore_ascii_case(word));
        *list = config
            .words(key)?
            .iter()
            .map(known)
            .collect::<Option<_>>()
            .ok_or_else(|| config.fault(key, "must list AC, WA, TLE or RTE"))?;
    }
    match config
        .words("score")?
        .iter()
        .map(|word| config::number(word))
        .collect::<Option<Vec<_>>>()
        .as_deref()
    {
        Some([]) => {}
        Some(&[exact]) => base.score = ScoreRule::Between(exact, exact),
        Some(&[least, most]) => base.score = ScoreRule::Between(least, most),
        _ => return Err(config.fault("score", "must be one number or two")),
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
