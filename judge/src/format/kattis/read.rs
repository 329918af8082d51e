//! Reads `problem.yaml`, and finds the package's programs.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use serde_json::Value;

use super::data::Data;
use super::settings::*;
use super::{groups, legacy_groups, submissions};
use crate::fault::{Fault, Result, refuse, require};
use crate::format::folder::Folder;
use crate::format::settings::{self, Number, Seconds, Words, scalar};
use crate::problem::additions::{Constants, StubSet};
use crate::problem::{Convention, Problem};
use crate::program::{Bundle, imports};
use crate::units::Bytes;
use crate::{files, text};

/// The memory limit of a package that states none.
const MEMORY: Bytes = Bytes::mib(2048);

/// A longer constant could make a small source grow without bound.
const MAX_CONSTANT_BYTES: usize = 256;

pub fn read(folder: &Folder) -> Result<Problem> {
    let stated: ProblemYaml = settings::read(folder, PROBLEM)?;
    let is_legacy = stated.problem_format_version != Some(Version::Current);
    let mut traits = Vec::new();
    for (key, words) in [("type", &stated.r#type), ("validation", &stated.validation)] {
        for word in Words::all(words).iter().map(|word| word.to_lowercase()) {
            let known = ["pass-fail", "scoring", "interactive", "default", "custom", "score"];
            let is_known = known.contains(&&*word);
            require!(
                is_known,
                "{PROBLEM}: `{key}` has `{word}`, and such problems are not supported"
            );
            traits.push(word);
        }
    }
    let has = |word| traits.iter().any(|own| own == word);
    require!(
        has("interactive"),
        "{PROBLEM} does not say `interactive`, and batch problems are not supported"
    );

    let constants = constants(&stated.constants.clone().unwrap_or_default())?;
    let mut data = Data::new(folder, &constants);
    let scoring = if is_legacy {
        legacy_groups::read(&mut data, &stated, has("scoring"), has("score"))?
    } else {
        groups::read(&mut data, has("scoring"))?
    };
    let name = stated.name.as_ref().and_then(|name| match name {
        Value::Object(names) => {
            let english_first =
                |code: &str| (!code.eq_ignore_ascii_case("en"), code.to_lowercase());
            scalar(names.iter().min_by_key(|(code, _)| english_first(code))?.1)
        }
        one => scalar(one),
    });
    let mut problem =
        Problem::new(name.unwrap_or(folder.name()), Convention::Kattis, validator(folder)?);
    problem.programs.scorer =
        scoring.has_scorer().then(|| only_program(folder, "graders")).transpose()?;
    problem.solutions = submissions::read(&data, is_legacy)?;
    (problem.tests, problem.scoring) = (data.tests, scoring);
    problem.additions.sets = includes(folder, is_legacy)?;

    let limits = stated.limits;
    problem.time_limit = limits.time_limit.map(|it| it.0).or(domjudge_time_limit(folder)?);
    problem.memory_limit = Some(limits.memory.map_or(MEMORY, |it| it.0));
    problem.programs.time_limit = limits.validation_time.map(|it| it.0);
    problem.time_rule.step = limits.time_resolution.map_or(problem.time_rule.step, |it| it.0);
    problem.time_rule.multiplier = if is_legacy {
        limits.time_multiplier.map_or(5.0, |it| it.0)
    } else {
        limits.time_multipliers.and_then(|all| all.ac_to_time_limit).map_or(2.0, |it| it.0)
    };
    Ok(Problem { constants, ..problem })
}

/// `{{name}}` and `{{name.value}}` mean the same.
fn constants(stated: &BTreeMap<String, Value>) -> Result<Constants> {
    let mut constants = Constants::default();
    for (name, value) in stated {
        let variants =
            if value.is_object() { value } else { &serde_json::json!({ "value": value }) };
        let place = format!("{PROBLEM}: the constant {}", text::name(name));
        for (variant, value) in settings::convert::<BTreeMap<String, String>>(variants, &place)? {
            require!(
                value.len() <= MAX_CONSTANT_BYTES,
                "{place} is longer than {MAX_CONSTANT_BYTES} bytes"
            );
            if variant.eq_ignore_ascii_case("value") {
                constants.0.insert(name.clone(), value.clone());
            }
            constants.0.insert(format!("{name}.{variant}"), value);
        }
    }
    Ok(constants)
}

/// Each language's folder is copied over a solution. Since 2023-07, `default` serves the others.
fn includes(folder: &Folder, is_legacy: bool) -> Result<Vec<StubSet>> {
    let own = LANGUAGES.into_iter().map(|(extension, code)| (Some(extension.to_owned()), code));
    let mut sets = Vec::new();
    for (extension, code) in own.chain((!is_legacy).then_some((None, "default"))) {
        let (place, mut bundle) = (format!("{INCLUDE}/{code}"), Bundle::new(&[]));
        if folder.has_folder(&place) {
            bundle.add(&folder.find(place)?, "".as_ref())?;
            let files = bundle.files.iter().map(|it| (it.name.clone(), it.path.clone())).collect();
            sets.push(StubSet { extension, files, main: None });
        }
    }
    Ok(sets)
}

fn validator(folder: &Folder) -> Result<PathBuf> {
    if !folder.has_folder(VALIDATOR) {
        return only_program(folder, LEGACY_VALIDATORS);
    }
    match &*folder.list(VALIDATOR)? {
        [inner] if folder.has_folder(inner) => folder.program(inner),
        _ => folder.program(VALIDATOR),
    }
}

fn only_program(folder: &Folder, place: &str) -> Result<PathBuf> {
    let mut entries = folder.list(place)?;
    entries.retain(|it| !imports::is_header(it) && !files::has_extension(it, &["md", "txt"]));
    match &*entries {
        [only] => folder.program(only),
        [] => refuse!("{place} holds no program"),
        _ => refuse!(
            "{place} holds several programs, which is not supported: {}",
            entries.iter().map(text::name).collect::<Vec<_>>().join(", ")
        ),
    }
}

fn domjudge_time_limit(folder: &Folder) -> Result<Option<Duration>> {
    let value = |line: &str| {
        let (key, value) = line.split([';', '#']).next()?.split_once('=')?;
        let value = value.trim().trim_matches(['\'', '"']);
        key.trim().eq_ignore_ascii_case(DOMJUDGE_TIME_KEY).then(|| value.to_owned())
    };
    let (file, stated) = if folder.has(TIME_LIMIT) {
        (TIME_LIMIT, Some(folder.read(TIME_LIMIT)?))
    } else {
        (DOMJUDGE_INI, folder.read_or_empty(DOMJUDGE_INI)?.lines().find_map(value))
    };
    let parse = |text| Some(Seconds::try_from(Number::try_from(text).ok()?).ok()?.0);
    let refusal = Fault::Setup(format!("{file}: expected a time limit in seconds"));
    stated.map(|text: String| parse(text).ok_or(refusal)).transpose()
}
