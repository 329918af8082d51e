//! Tests and scoring since format 2023-07: one level of groups below `secret`.

use std::path::{Path, PathBuf};

use super::data::{Data, Item, with_suffix};
use super::name_of;
use crate::fault::{Result, require};
use crate::format::config::Config;
use crate::problem::group::{Awards, Combine, Group, Member, Worth};
use crate::text;

const KEYS: [&str; 14] = [
    "max_score",
    "score_aggregation",
    "require_pass",
    "output_validator_args",
    "output_validator_flags",
    "args",
    "input_validator_args",
    "input_validator_flags",
    "input_visualizer_args",
    "output_visualizer_args",
    "static_validator_args",
    "full_feedback",
    "hint",
    "description",
];

#[derive(Clone, Copy, PartialEq)]
enum Aggregation {
    PassFail,
    Sum,
    Min,
}

pub fn read(data: &mut Data, is_scored: bool) -> Result<Group> {
    let root = config(data, "data".as_ref())?;
    let samples = tests_below(data, "data/sample".as_ref(), &root)?;
    let secret: &Path = "data/secret".as_ref();
    if !is_scored {
        let tests = tests_below(data, secret, &root)?;
        require!(
            !tests.is_empty() || !data.folder.has("generators"),
            "data/secret holds no tests; a package whose tests must be generated is not supported"
        );
        return Ok(Group::pass_fail(
            samples
                .into_iter()
                .chain(tests)
                .map(|test| Member::Test(test, Worth::of(1.0)))
                .collect(),
        ));
    }
    let own = config(data, secret)?;
    let (folders, has_loose_tests) = folders_in(data, secret)?;
    let mut earlier = vec![("sample".to_owned(), samples.clone())];
    let mut scored = if folders.iter().any(|folder| data.folder.has(folder.join("test_group.yaml")))
    {
        require!(!has_loose_tests, "data/secret holds both groups and tests");
        let mut members = Vec::new();
        for folder in &folders {
            let inner = config(data, folder)?;
            require!(
                inner.get("max_score").is_some(),
                "{}/test_group.yaml gives no `max_score`",
                text::name(folder)
            );
            let tests = tests_below(data, folder, &own.clone().inheriting(&root))?;
            let group = Group {
                requires: required(&inner, &earlier)?,
                ..of_tests(folder, &inner, &tests, Aggregation::PassFail)?
            };
            earlier.push((group.name.clone(), [tests, group.requires.clone()].concat()));
            members.push(Member::Group(group));
        }
        let most = max_score(&own)?;
        let combine = combine(aggregation(&own)?.unwrap_or(Aggregation::Sum), most, &own)?;
        Group { name: name_of(secret), members, combine, cap: most, ..Group::default() }
    } else {
        of_tests(secret, &own, &tests_below(data, secret, &root)?, Aggregation::Sum)?
    };
    scored.requires = required(&own, &earlier[..1])?;
    let members = samples
        .into_iter()
        .map(|test| Member::Test(test, Worth::of(0.0)))
        .chain([Member::Group(scored)]);
    Ok(Group { members: members.collect(), ..Group::default() })
}

fn of_tests(path: &Path, config: &Config, tests: &[usize], usual: Aggregation) -> Result<Group> {
    require!(
        !tests.is_empty(),
        "{} holds no tests; a package whose tests must be generated is not supported",
        text::name(path)
    );
    let (aggregation, most) = (aggregation(config)?.unwrap_or(usual), max_score(config)?);
    let out_of = |points| Worth {
        awards: Awards::OutOf(points, format!("see `max_score` of {}", text::name(path))),
        ..Worth::of(points)
    };
    let worth = match (aggregation, most) {
        (Aggregation::PassFail, _) => Worth::of(1.0),
        (_, None) => Worth { awards: Awards::Unbounded, ..Worth::of(0.0) },
        (Aggregation::Sum, Some(most)) => out_of(most / tests.len() as f64),
        (Aggregation::Min, Some(most)) => out_of(most),
    };
    Ok(Group {
        name: name_of(path),
        members: tests.iter().map(|&test| Member::Test(test, worth.clone())).collect(),
        combine: combine(aggregation, most, config)?,
        stops_at_rejection: aggregation != Aggregation::Sum,
        is_shown: true,
        ..Group::default()
    })
}

fn combine(aggregation: Aggregation, most: Option<f64>, config: &Config) -> Result<Combine> {
    Ok(match aggregation {
        Aggregation::PassFail => {
            Combine::IfAccepted(Some(most.ok_or_else(|| {
                config.fault("max_score", "must be a number in a pass-fail group")
            })?))
        }
        Aggregation::Sum => Combine::Sum,
        Aggregation::Min => Combine::Min,
    })
}

fn aggregation(config: &Config) -> Result<Option<Aggregation>> {
    config.choice(
        "score_aggregation",
        &[
            ("pass-fail", Aggregation::PassFail),
            ("sum", Aggregation::Sum),
            ("min", Aggregation::Min),
        ],
    )
}

/// `None` is unbounded.
fn max_score(config: &Config) -> Result<Option<f64>> {
    let is_unbounded =
        config.text("max_score")?.is_some_and(|text| text.eq_ignore_ascii_case("unbounded"));
    if is_unbounded { Ok(None) } else { Ok(Some(config.number("max_score")?.unwrap_or(100.0))) }
}

/// The tests of the groups that must pass first.
fn required(config: &Config, earlier: &[(String, Vec<usize>)]) -> Result<Vec<usize>> {
    let mut tests = Vec::new();
    for name in config.words("require_pass")? {
        let group = earlier
            .iter()
            .find(|(own, _)| *own == name || own.strip_prefix("secret/") == Some(&name));
        let missing = || {
            config.fault(
                "require_pass",
                format!("names {name}, which is no earlier group; a cycle cannot be judged"),
            )
        };
        tests.extend(&group.ok_or_else(missing)?.1);
    }
    tests.sort_unstable();
    tests.dedup();
    Ok(tests)
}

/// Also says whether there are tests beside the folders.
fn folders_in(data: &mut Data, path: &Path) -> Result<(Vec<PathBuf>, bool)> {
    let (mut folders, mut has_tests) = (Vec::new(), false);
    for item in data.items(path)? {
        match item {
            Item::Folder(folder) => folders.push(folder),
            Item::Test(_) => has_tests = true,
        }
    }
    Ok((folders, has_tests))
}

/// Every test at any depth, each with the validator's arguments that are nearest to it.
fn tests_below(data: &mut Data, path: &Path, parent: &Config) -> Result<Vec<usize>> {
    let own = config(data, path)?;
    let is_scored =
        ["max_score", "score_aggregation", "require_pass"].iter().any(|key| own.get(key).is_some());
    require!(
        !is_scored || path.iter().count() <= 3,
        "{}: groups within groups are not supported",
        text::name(path)
    );
    let (inherited, mut tests) = (own.inheriting(parent), Vec::new());
    for item in data.items(path)? {
        match item {
            Item::Folder(inner) => tests.extend(tests_below(data, &inner, &inherited)?),
            Item::Test(stem) => {
                let config =
                    checked(data.config(&with_suffix(&stem, "yaml"))?)?.inheriting(&inherited);
                let arguments = [
                    config.words("output_validator_args")?,
                    config.words("output_validator_flags")?,
                ]
                .concat();
                tests.push(data.add(&stem, arguments)?);
            }
        }
    }
    Ok(tests)
}

/// The drafts of 2023-07 still called the file `testdata.yaml`.
fn config(data: &Data, folder: &Path) -> Result<Config> {
    checked(
        data.config(&folder.join("test_group.yaml"))?
            .inheriting(&data.config(&folder.join("testdata.yaml"))?),
    )
}

fn checked(config: Config) -> Result<Config> {
    config.allow_only(&KEYS)?;
    if config.words("args")?.is_empty() {
        Ok(config)
    } else {
        Err(config.fault("args", "gives the solution arguments, which is not supported"))
    }
}
