//! The problem package format of Kattis and the ICPC: legacy, 2023-07 and 2025-09.

mod data;
mod groups;
mod legacy_groups;
mod submissions;

use std::path::{Path, PathBuf};

use yaml_rust2::Yaml;

use super::Folder;
use super::config::{self, Config};
use crate::fault::{Fault, Result, refuse, require};
use crate::problem::additions::{Additions, Constants};
use crate::problem::declared::TimeRule;
use crate::problem::{Convention, Problem};
use crate::text;
use crate::units::Bytes;
use data::Data;

const KEYS: [&str; 9] = [
    "problem_format_version",
    "type",
    "validation",
    "validator_flags",
    "limits",
    "grading",
    "scoring",
    "constants",
    "name",
];
const LIMITS: [&str; 6] = [
    "memory",
    "time_limit",
    "time_multiplier",
    "time_multipliers",
    "time_resolution",
    "validation_time",
];
const IS_LEGACY: [(&str, bool); 6] = [
    ("legacy", true),
    ("legacy-icpc", true),
    ("2023-07", false),
    ("2023-07-draft", false),
    ("2025-09", false),
    ("2025-09-draft", false),
];

/// The format's usual default.
const MEMORY: Bytes = Bytes::mib(2048);

pub fn read(folder: &Folder) -> Result<Problem> {
    let config = Config::read(folder, "problem.yaml")?;
    config.refuse_misspelt(&KEYS)?;
    let is_legacy = config.choice("problem_format_version", &IS_LEGACY)?.unwrap_or(true);
    let mut traits = Vec::new();
    for key in ["type", "validation"] {
        for word in config.words(key)?.iter().map(|word| word.to_lowercase()) {
            let is_known = ["pass-fail", "scoring", "interactive", "default", "custom", "score"]
                .contains(&&*word);
            require!(
                is_known,
                "problem.yaml: `{key}` has `{word}`, and such problems are not supported"
            );
            traits.push(word);
        }
    }
    let has = |word| traits.iter().any(|own| own == word);
    require!(
        has("interactive"),
        "problem.yaml does not say `interactive`, and batch problems are not supported"
    );

    let constants = constants(&config.section("constants")?)?;
    let mut data = Data::new(folder, &constants);
    let scoring = if is_legacy {
        legacy_groups::read(&mut data, &config, has("scoring"), has("score"))?
    } else {
        groups::read(&mut data, has("scoring"))?
    };
    let limits = config.section("limits")?;
    limits.refuse_misspelt(&LIMITS)?;
    let mut problem = Problem::new(
        name(&config)?.unwrap_or(folder.name()),
        Convention::Kattis,
        validator(folder)?,
    );
    problem.programs.scorer =
        scoring.has_scorer().then(|| only_program(folder, "graders")).transpose()?;
    (problem.tests, problem.scoring) = (data.tests, scoring);
    problem.time_limit = limits.seconds("time_limit")?.or(domjudge_time_limit(folder)?);
    problem.memory_limit = Some(limits.size("memory", Bytes::mib(1))?.unwrap_or(MEMORY));
    problem.programs.time_limit = limits.seconds("validation_time")?;
    if folder.has_folder("include") {
        problem.additions =
            Additions::Includes { folder: folder.find("include")?, has_default: !is_legacy };
    }
    let solutions = submissions::read(folder, &constants, is_legacy)?;
    problem.constants = constants;

    let multiplier = match limits.section("time_multipliers")?.number("ac_to_time_limit")? {
        _ if is_legacy => limits.number("time_multiplier")?.unwrap_or(5.0),
        stated => stated.unwrap_or(2.0),
    };
    let time_rule = TimeRule {
        multiplier,
        step: limits.seconds("time_resolution")?.unwrap_or(TimeRule::default().step),
    };
    Ok(Problem { solutions, time_rule, ..problem })
}

/// One text, or one for each language.
fn name(config: &Config) -> Result<Option<String>> {
    if !config.get("name").is_some_and(Yaml::is_hash) {
        return config.text("name");
    }
    let names = config.section("name")?;
    let first = names.keys().next().unwrap_or_default();
    Ok(names.text("en")?.or(names.text(first)?))
}

/// A constant is one value, or a `value` with variants such as `tex`.
fn constants(section: &Config) -> Result<Constants> {
    let mut constants = Vec::new();
    for name in section.keys() {
        if section.get(name).is_some_and(Yaml::is_hash) {
            let variants = section.section(name)?;
            constants.extend(variants.text("value")?.map(|value| (name.to_owned(), value)));
            for variant in variants.keys() {
                constants.extend(
                    variants.text(variant)?.map(|value| (format!("{name}.{variant}"), value)),
                );
            }
        } else if let Some(value) = section.text(name)? {
            constants.extend([(format!("{name}.value"), value.clone()), (name.to_owned(), value)]);
        }
    }
    Constants::new(constants)
}

fn validator(folder: &Folder) -> Result<PathBuf> {
    if !folder.has_folder("output_validator") {
        return only_program(folder, "output_validators");
    }
    match &*folder.list("output_validator")? {
        [inner] if folder.has_folder(inner) => folder.program(inner),
        _ => folder.program("output_validator"),
    }
}

fn only_program(folder: &Folder, place: &str) -> Result<PathBuf> {
    let mut entries = folder.list(place)?;
    entries.retain(|entry| {
        !crate::program::imports::is_header(entry)
            && !crate::files::has_extension(entry, &["md", "txt"])
    });
    match &*entries {
        [only] => folder.program(only),
        [] => refuse!("{place} holds no program"),
        _ => refuse!(
            "{place} holds several programs, which is not supported: {}",
            entries.iter().map(text::name).collect::<Vec<_>>().join(", ")
        ),
    }
}

fn domjudge_time_limit(folder: &Folder) -> Result<Option<std::time::Duration>> {
    let (file, stated) = if folder.has(".timelimit") {
        (".timelimit", Some(folder.read(".timelimit")?))
    } else if folder.has("domjudge-problem.ini") {
        let value = |line: &str| {
            let (key, value) = line.split([';', '#']).next()?.split_once('=')?;
            let value = value.trim().trim_matches(['\'', '"']).trim();
            key.trim().eq_ignore_ascii_case("timelimit").then(|| value.to_owned())
        };
        ("domjudge-problem.ini", folder.read("domjudge-problem.ini")?.lines().find_map(value))
    } else {
        return Ok(None);
    };
    let parse = |text: String| {
        config::number(&text)
            .and_then(config::time_limit)
            .ok_or(Fault::Setup(format!("{file}: expected a time limit in seconds")))
    };
    stated.map(parse).transpose()
}

/// A test's or a group's name: its path below `data`.
fn name_of(path: &Path) -> String {
    text::name(path.strip_prefix("data").unwrap_or(path))
}
