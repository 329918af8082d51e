//! Reads `config.yaml`, and gives the subtasks and the cases the points that Hydro gives them.
//!
//! Hydro calls a test a case. Almost everything is optional: points that are not stated are shared
//! out, limits are inherited from the subtask or the problem, and unlisted cases are found by name.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use cluedo_base::fault::{Blame, Fault, Result, refuse, require, require_supported};
use cluedo_base::text;
use cluedo_base::units::{Bytes, number, parse_duration};
use serde_json::json;

use super::languages;
use super::settings::*;
use crate::additions::StubSet;
use crate::building::Build;
use crate::format::dependencies::Dependencies;
use crate::format::folder::Folder;
use crate::format::settings::{self, Number, Seconds, scalar};
use crate::format::test_files::make_unique;
use crate::format::{file_kind, unplayed};
use crate::group::{Awards, Combine, Group, Member, Worth};
use crate::{Convention, Input, Problem, Test};

pub fn read(folder: &Folder) -> Result<Problem> {
    let data = Path::new(if folder.has(NESTED_CONFIG) { DATA } else { "" });
    let stated: ConfigYaml = settings::read(folder, data.join(CONFIG), HARMLESS)?;
    let about = settings::values(&folder.read(ABOUT).unwrap_or_default(), ABOUT)?;
    let name = about.get("title").and_then(scalar).unwrap_or(folder.name());
    describe(folder, data, name, stated).map_err(|fault| fault.about(CONFIG))
}

fn describe(folder: &Folder, data: &Path, name: String, stated: ConfigYaml) -> Result<Problem> {
    let extras = stated.user_extra_files.as_ref();
    let extras = extras.map_or(&[][..], |names| &names.0);
    refuse_scripts(extras)?;

    let kind = stated.r#type.as_deref().unwrap_or("default");
    require_supported!(
        kind.eq_ignore_ascii_case(INTERACTIVE),
        "`type` is {}, and only `{INTERACTIVE}` is supported",
        text::quote(kind.as_bytes())
    );
    let source: Source = match &stated.interactor {
        Some(file) if file.is_string() => settings::convert(&json!({ "file": file }), "", &[])?,
        Some(source) => settings::convert(source, "`interactor`", &[])?,
        None => refuse!("there is no `interactor`"),
    };
    let interactor = folder.program(data.join(&source.file))?;
    let mut problem = Problem::new(name, Convention::Hydro, interactor.clone());
    add_subtasks(folder, data, &stated, &mut problem)?;
    problem.validators = folder.validators_of("Hydro", &[&text::name(data)]);

    // The file's name may end in its language, as in `interactor.cc.cc17`.
    let ending = text::regex!(r"[.@](cc\.cc\w+|py\.py\w+)$").captures(&source.file);
    let lang = source.lang.or(ending.map(|found| found[1].to_owned()));
    let lang = lang.unwrap_or_default();
    let building = &mut problem.building;
    building.dialect = Some("hydro");
    // `cc.cc17o2` is C++17, and plain `cc` is C++14.
    let year = lang
        .strip_prefix("cc.cc")
        .map_or("14", |rest| rest.trim_end_matches("o2"));
    let language = match lang.split_once('.') {
        Some(("py", "py2")) => Some("python2".into()),
        Some(("py", _)) => Some("python".into()),
        Some(("cc", _)) => Some("cpp".into()),
        _ => None,
    };
    building.declared.insert(
        interactor,
        Build {
            language,
            dialect: Some(format!("c++{year}")),
            ..Build::default()
        },
    );
    languages::read(&stated, building);

    let mut files = Vec::new();
    for name in extras {
        files.push((
            PathBuf::from(text::file_name(name.as_ref())),
            folder.file(data.join(name))?,
        ));
    }
    problem.additions.sets = vec![StubSet {
        files,
        ..StubSet::default()
    }];
    Ok(problem)
}

fn refuse_scripts(extras: &[String]) -> Result<()> {
    let has = |script: &str| extras.iter().any(|name| name == script);
    // It decides how every other program is run, so no command could be guessed from those.
    require!(
        !has(RUN_SCRIPT),
        "`user_extra_files` has {RUN_SCRIPT}, which starts a solution in a way of its own. No command can play that, so judge the problem on Hydro"
    );
    require_supported!(
        !has(BUILD_SCRIPT),
        "`user_extra_files` has a script that builds solutions, which is not supported"
    );
    Ok(())
}

fn add_subtasks(
    folder: &Folder,
    data: &Path,
    stated: &ConfigYaml,
    problem: &mut Problem,
) -> Result<()> {
    let mut subtasks = match stated.cases.clone().filter(|cases| !cases.is_empty()) {
        Some(cases) => vec![Subtask {
            r#type: Some(Kind::Sum),
            cases,
            ..Subtask::default()
        }],
        None => stated.subtasks.clone().unwrap_or_default(),
    };
    let is_listed = subtasks.iter().any(|subtask| !subtask.cases.is_empty());
    if !is_listed {
        subtasks = by_file_names(folder, data, subtasks)?;
    }
    subtasks.sort_by_key(|subtask| subtask.id.map(|id| id.0 as i64));
    let scores = shares(100.0, subtasks.iter().map(|subtask| subtask.score));

    let mut groups = Vec::new();
    let mut dependencies = Dependencies::default();
    for ((mut subtask, score), place) in subtasks.into_iter().zip(scores).zip(1..) {
        let id = subtask.id.map_or(place, |id| id.0 as usize);
        let kind = subtask.r#type.unwrap_or(Kind::Min);
        require!(!subtask.cases.is_empty(), "subtask {id} has no `cases`");
        let mut group = empty_group(id, kind);

        subtask
            .cases
            .sort_by_key(|case| case.id.map(|id| id.0 as i64));
        let case_shares = shares(score, subtask.cases.iter().map(|case| case.score));
        for (case, share) in subtask.cases.iter().zip(case_shares) {
            let has_own_score = case.score.is_some_and(|own| own.0 != 0.0);
            let points = if kind == Kind::Sum || has_own_score {
                share
            } else {
                score
            };
            require!(
                kind == Kind::Sum || points <= score,
                "a case's `score` is above that of subtask {id}"
            );
            adopt_limits(case, &subtask, id, stated, problem)?;

            let worth = Worth {
                awards: Awards::OutOf(1.0, String::new()),
                rounds_down: true,
                ..Worth::of(points)
            };
            group.members.push(Member::Test(problem.tests.len(), worth));
            problem.tests.push(test(folder, data, case)?);
        }

        add_required(&mut group, &subtask, &groups)?;
        dependencies.add(group.requires.len())?;
        groups.push(group);
    }

    if is_listed {
        unplayed::warn_of_unlisted(folder, data, CONFIG, is_like_case)?;
    } else {
        let rule = "only names such as 1.in or 2-1.in beside it can stand for `cases`";
        unplayed::refuse_misnamed(folder, &text::name(data), rule, is_like_case)?;
    }
    make_unique(problem.tests.iter_mut().map(|test| &mut test.name));
    problem.scoring.members = groups.into_iter().map(Member::Group).collect();
    Ok(())
}

fn empty_group(id: usize, kind: Kind) -> Group {
    let combine = match kind {
        Kind::Min => Combine::Min,
        Kind::Max => Combine::Max,
        Kind::Sum => Combine::Sum,
    };
    Group {
        name: format!("subtask {id}"),
        id: Some(id),
        combine,
        stops_at_rejection: kind == Kind::Min,
        is_shown: true,
        ..Group::default()
    }
}

/// The first case's limits become the problem's, and every other case must have the same.
fn adopt_limits(
    case: &CaseYaml,
    subtask: &Subtask,
    id: usize,
    stated: &ConfigYaml,
    problem: &mut Problem,
) -> Result<()> {
    let time_text = [&case.time, &subtask.time, &stated.time]
        .into_iter()
        .find_map(Option::as_deref);
    let memory_text = [&case.memory, &subtask.memory, &stated.memory]
        .into_iter()
        .find_map(Option::as_deref);
    let time = time(time_text.unwrap_or("1s")).or_setup("`time`")?;
    let memory = memory_text
        .unwrap_or("256m")
        .parse::<Bytes>()
        .or_setup("`memory`")?;

    let common_time = *problem.time_limit.get_or_insert(time);
    let common_memory = *problem.memory_limit.get_or_insert(memory);
    require_supported!(
        time == common_time && memory == common_memory,
        "subtask {id} has a `time` or a `memory` that differs from another's, which is not supported"
    );
    Ok(())
}

/// Makes the group depend on the subtasks that its `if` lists.
fn add_required(group: &mut Group, subtask: &Subtask, earlier: &[Group]) -> Result<()> {
    for Number(id) in subtask.r#if.iter().flatten() {
        // Hydro stops a `max` subtask once it has all its points, so whether it fails is a race.
        let found = earlier
            .iter()
            .find(|other| other.id == Some(*id as usize) && other.combine != Combine::Max);
        let Some(other) = found else {
            refuse!(
                "`if` of {} must list earlier subtasks, whose type is not `max`",
                group.name
            )
        };
        group.require(other.as_required());
    }
    Ok(())
}

/// The folder of the cases also holds the interactor, and the files that it reads.
fn is_like_case(path: &Path) -> bool {
    let is_numbered = text::file_name(path).starts_with(|c: char| c.is_ascii_digit());
    !path.starts_with(ATTACHMENTS) && (file_kind::is_input(path) || is_numbered)
}
fn test(folder: &Folder, data: &Path, case: &CaseYaml) -> Result<Test> {
    let answer = match case.output.as_deref() {
        Some(name) if !is_empty_file(name) => Some(folder.file(data.join(name))?),
        _ => None,
    };

    let test = if is_empty_file(&case.input) {
        Test::new("empty".into(), Input::File(folder.make("empty", b"")?))
    } else {
        let name = text::name(case.input.strip_suffix(".in").unwrap_or(&case.input));
        Test::new(name, Input::File(folder.file(data.join(&case.input))?))
    };
    Ok(Test { answer, ..test })
}

fn is_empty_file(name: &str) -> bool {
    name.is_empty() || name == "/dev/null"
}

/// A bare number is milliseconds, and so is `m`.
fn time(text: &str) -> Result<Duration> {
    match number(text.trim_end_matches('m')) {
        Some(millis) => Seconds::try_from(Number(millis / 1000.0)).map(|it| it.0),
        None => parse_duration(text).map_err(Fault::setup),
    }
}

/// Those without a score share what is left of the total in whole numbers, and the last get more.
fn shares(total: f64, stated: impl Iterator<Item = Option<Number>>) -> Vec<f64> {
    let mut scores: Vec<_> = stated.map(|score| score.map_or(0.0, |it| it.0)).collect();
    let left = (total - scores.iter().sum::<f64>()).max(0.0);
    let count = scores.iter().filter(|&&score| score == 0.0).count() as f64;
    for (score, place) in scores.iter_mut().filter(|score| **score == 0.0).zip(0u32..) {
        *score = (left / count).floor() + f64::from(f64::from(place) >= count - left % count);
    }
    scores
}

/// Where no case is listed, `a1.in` is a case of subtask 1, and `a2-1.in` one of subtask 2. Each
/// needs a `.out` or a `.ans`.
fn by_file_names(folder: &Folder, data: &Path, stated: Vec<Subtask>) -> Result<Vec<Subtask>> {
    let pattern = text::regex!(r"^([\w.-]*?(?:(\d*)[-_])?(\d+))\.in$");
    let mut subtasks: BTreeMap<_, _> = stated
        .into_iter()
        .filter_map(|it| Some((it.id?.0 as u64, it)))
        .collect();
    for input in folder.list(data)?.iter().map(|path| text::file_name(path)) {
        let Some(parts) = pattern.captures(&input) else {
            let (extension, stem) = input
                .rsplit_once('.')
                .map(|(stem, end)| (end.to_lowercase(), stem))
                .unwrap_or_default();
            let may_be_case = extension.starts_with("in")
                || (extension == "txt" && stem.contains(|it: char| it.is_ascii_digit()));
            require!(
                !may_be_case,
                "there are no `cases`, and only names such as 1.in or 2-1.in can stand for them, which {input} is not"
            );
            continue;
        };
        let output = ["out", "ans"]
            .map(|end| format!("{}.{end}", &parts[1]))
            .into_iter()
            .find(|it| folder.has(data.join(it)));
        require!(
            output.is_some(),
            "there are no `cases`, and {input} has no .out or .ans"
        );
        let id = parts.get(2).and_then(|id| id.as_str().parse().ok());
        let r#type = Some(if id.is_some() { Kind::Min } else { Kind::Sum });
        let id = id.unwrap_or(1);
        let subtask = subtasks.entry(id).or_insert(Subtask {
            id: Some(Number(id as f64)),
            r#type,
            ..Subtask::default()
        });
        subtask.cases.push(CaseYaml {
            id: number(&parts[3]).map(Number),
            output,
            input: input.clone(),
            ..CaseYaml::default()
        });
    }
    Ok(subtasks.into_values().collect())
}
