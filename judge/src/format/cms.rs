//! CMS's italy_yaml format, which task-maker writes too, for the task type Communication.

use std::path::{Path, PathBuf};

use yaml_rust2::Yaml;

use super::Folder;
use super::config::{self, Config};
use crate::fault::{Fault, Result, require};
use crate::problem::additions::Additions;
use crate::problem::declared::{Declared, Rule, ScoreRule};
use crate::problem::group::{Awards, Combine, Group, Member, Worth};
use crate::problem::{Convention, Input, Problem, Test};
use crate::program::imports;
use crate::units::Bytes;
use crate::{files, text};

const KEYS: [&str; 10] = [
    "time_limit",
    "timeout",
    "memory_limit",
    "memlimit",
    "num_processes",
    "user_io",
    "n_input",
    "score_type",
    "score_type_parameters",
    "score_precision",
];

pub fn read(folder: &Folder) -> Result<Problem> {
    let config = Config::read(folder, "task.yaml")?;
    config.refuse_misspelt(&KEYS)?;
    require!(
        named(folder, "check", "controller")?.is_none(),
        "check/controller starts solutions on request, which is not supported"
    );
    let manager = named(folder, "check", "manager")?.or(named(folder, "cor", "manager")?);
    let manager = manager
        .ok_or(Fault::setup("there is no check/manager, and batch problems are not supported"))?;
    if config.number("num_processes")?.is_some_and(|count| count != 1.0) {
        return Err(config.fault(
            "num_processes",
            "asks for several solution processes, which is not supported",
        ));
    }
    let task = config.text("name")?.or(config.text("nome_breve")?).unwrap_or(folder.name());
    let mut problem =
        Problem::new(config.text("title")?.unwrap_or(task.clone()), Convention::Cms, manager);
    problem.time_limit = config.seconds("time_limit")?.or(config.seconds("timeout")?);
    problem.memory_limit =
        config.size("memory_limit", Bytes::mib(1))?.or(config.size("memlimit", Bytes::mib(1))?);
    problem.additions = stubs(folder, "sol", "stub", task)?;
    let has_stub = !matches!(problem.additions, Additions::None);
    problem.programs.passes_fifos =
        config.choice("user_io", &[("std_io", false), ("fifo_io", true)])?.unwrap_or(has_stub);

    let generated = if folder.has("gen/GEN") {
        Some(read_gen(&folder.read("gen/GEN")?).map_err(|fault| fault.about("gen/GEN"))?)
    } else {
        None
    };
    let has_score_type = config.get("score_type").is_some();
    require!(
        generated.is_some() || has_score_type || !folder.has("gen/cases.gen"),
        "the subtasks are in gen/cases.gen, which is not supported; task-maker writes gen/GEN from it"
    );
    let stated = config.number("n_input")?.map(|count| count as usize);
    let present = folder
        .list("input")?
        .iter()
        .filter(|name| text::name(name).starts_with("input/input"))
        .count();
    let count = generated
        .as_ref()
        .map(|(count, _)| *count)
        .filter(|_| !has_score_type)
        .or(stated)
        .unwrap_or(present);
    for number in 0..count {
        let input = folder.file(format!("input/input{number}.txt")).map_err(|fault| {
            fault.about("a package whose tests must be generated is not supported")
        })?;
        problem.tests.push(Test::new(format!("{number:03}"), Input::File(input)));
    }
    problem.scoring =
        match generated.map(|(_, subtasks)| subtasks).filter(|subtasks| !subtasks.is_empty()) {
            _ if has_score_type => by_score_type(&config, &problem.tests)?,
            Some(subtasks) => Group {
                members: subtasks.into_iter().map(Member::Group).collect(),
                ..Group::default()
            },
            None => summed(count, config.number("total_value")?.unwrap_or(100.0) / count as f64),
        };
    problem.scoring.decimals =
        config.number("score_precision")?.map(|decimals| decimals.clamp(0.0, 9.0) as i32);
    Ok(Problem { solutions: solutions(folder)?, ..problem })
}

/// The program called `stem` in a folder. A source is preferred, since it fits this machine.
pub fn named(folder: &Folder, place: &str, stem: &str) -> Result<Option<PathBuf>> {
    let mut found = folder.list(place)?;
    found.retain(|path| {
        path.file_stem() == Some(stem.as_ref())
            && !imports::is_header(path)
            && !files::has_extension(path, &["o", "exe"])
    });
    found.sort_by_key(|path| path.extension().is_none());
    found.first().map(|path| folder.program(path)).transpose()
}

/// Each language's stub, and the headers and libraries that lie beside them.
pub fn stubs(folder: &Folder, place: &str, stem: &str, task: String) -> Result<Additions> {
    require!(!task.contains(['/', '\0']), "the task's name is no file name");
    let entries = folder.list(place)?;
    let paths = |keep: &dyn Fn(&Path) -> bool| {
        entries
            .iter()
            .filter(|path| keep(path))
            .map(|path| folder.program(path))
            .collect::<Result<Vec<_>>>()
    };
    let stubs = paths(&|path| {
        path.file_stem() == Some(stem.as_ref())
            && path.extension().is_some()
            && !imports::is_header(path)
    })?;
    let headers = paths(&|path| {
        (imports::is_header(path) && !path.ends_with("testlib.h"))
            || text::name(path).ends_with("lib.pas")
    })?;
    Ok(if stubs.is_empty() { Additions::None } else { Additions::Stubs { stubs, headers, task } })
}

/// A subtask is worth its points times its worst test.
pub fn subtask(name: String, points: f64, tests: impl Iterator<Item = usize>) -> Group {
    let members = tests.map(|test| Member::Test(test, share_of(points))).collect();
    Group {
        name,
        members,
        combine: Combine::Min,
        stops_at_rejection: true,
        is_shown: true,
        ..Group::default()
    }
}

fn share_of(points: f64) -> Worth {
    Worth { awards: Awards::OutOf(1.0, String::new()), ..Worth::of(points) }
}

fn summed(count: usize, each: f64) -> Group {
    Group {
        members: (0..count).map(|test| Member::Test(test, share_of(each))).collect(),
        ..Group::default()
    }
}

/// The number of tests, and the subtasks. Each line that is not a comment makes one test.
fn read_gen(text: &str) -> Result<(usize, Vec<Group>)> {
    let (mut count, mut subtasks) = (0, Vec::<(String, f64, Vec<usize>)>::new());
    for line in text.lines() {
        let (command, comment) = line.split_once('#').unwrap_or((line, ""));
        let (directive, value) =
            comment.split_once(':').map_or((String::new(), ""), |(name, value)| {
                (name.trim().to_uppercase(), value.trim())
            });
        if !command.trim().is_empty() || directive == "COPY" {
            subtasks.last_mut().into_iter().for_each(|(.., tests)| tests.push(count));
            count += 1;
        } else if directive == "ST" {
            require!(count == 0 || !subtasks.is_empty(), "there are tests before the first `#ST:`");
            let points =
                config::number(value).ok_or(Fault::setup("`#ST:` must give a number of points"))?;
            subtasks.push((format!("subtask {}", subtasks.len() + 1), points, Vec::new()));
        } else if let [earlier @ .., (name, _, tests)] = &mut *subtasks {
            if directive == "STNAME" {
                *name = text::name(value);
            }
            for wanted in value.split_whitespace().filter(|_| directive == "STDEP") {
                let mut matching =
                    earlier.iter().filter(|(name, ..)| wanted == "*" || name == wanted).peekable();
                require!(
                    matching.peek().is_some(),
                    "`#STDEP:` names {wanted}, which is no earlier subtask"
                );
                tests.extend(matching.flat_map(|(.., tests)| tests));
                tests.sort_unstable();
                tests.dedup();
            }
        }
    }
    require!(subtasks.iter().all(|(.., tests)| !tests.is_empty()), "a subtask has no tests");
    Ok((
        count,
        subtasks
            .into_iter()
            .map(|(name, points, tests)| subtask(name, points, tests.into_iter()))
            .collect(),
    ))
}

fn by_score_type(config: &Config, tests: &[Test]) -> Result<Group> {
    const KEY: &str = "score_type_parameters";
    require!(config.get(KEY).is_some(), "task.yaml: `score_type` needs `{KEY}`");
    let Some(multiplies) = config
        .choice(
            "score_type",
            &[("Sum", None), ("GroupMin", Some(false)), ("GroupMul", Some(true))],
        )?
        .flatten()
    else {
        return Ok(summed(tests.len(), config.number(KEY)?.unwrap_or_default()));
    };
    let bad = || {
        config.fault(
            KEY,
            "must list each subtask's points, with a number of tests or a pattern that has some",
        )
    };
    let (mut members, mut next) = (Vec::new(), 0usize);
    for (entry, id) in config.get(KEY).and_then(Yaml::as_vec).ok_or_else(bad)?.iter().zip(1..) {
        let points =
            config::scalar(&entry[0]).as_deref().and_then(config::number).ok_or_else(bad)?;
        let own: Vec<_> = match &entry[1] {
            &Yaml::Integer(count) => {
                let end = usize::try_from(count)
                    .ok()
                    .map(|count| next + count)
                    .filter(|&end| end <= tests.len())
                    .ok_or_else(bad)?;
                (std::mem::replace(&mut next, end)..end).collect()
            }
            Yaml::String(pattern) => {
                let pattern =
                    regex_lite::Regex::new(&format!("^(?:{pattern})")).map_err(|_| bad())?;
                (0..tests.len()).filter(|&test| pattern.is_match(&tests[test].name)).collect()
            }
            _ => Vec::new(),
        };
        if own.is_empty() {
            return Err(bad());
        }
        let group = subtask(
            format!("subtask {id}"),
            if multiplies { 1.0 } else { points },
            own.into_iter(),
        );
        members.push(Member::Group(if multiplies {
            Group { combine: Combine::Product(points), ..group }
        } else {
            group
        }));
    }
    Ok(Group { members, ..Group::default() })
}

fn solutions(folder: &Folder) -> Result<Vec<Declared>> {
    let mut solutions = Vec::new();
    for path in folder.list("sol")? {
        let stem = text::name(path.file_stem().unwrap_or_default());
        let is_library = imports::is_header(&path) || text::name(&path).ends_with("lib.pas");
        if is_library || stem == "stub" || stem == "grader" || stem.starts_with("template") {
            continue;
        }
        let (mut labels, mut rules) = (Vec::new(), Vec::new());
        for line in folder.read(&path).unwrap_or_default().lines() {
            let Some((kind, subtasks)) =
                line.split_once("@check-").and_then(|(_, rest)| rest.split_once(':'))
            else {
                continue;
            };
            let Some(rule) = rule(kind) else { continue };
            let scopes: Vec<_> =
                subtasks.split_whitespace().take_while(|&word| word != "*/").collect();
            labels.push(format!("{kind}: {}", scopes.join(" ")));
            rules.extend(
                scopes
                    .into_iter()
                    .map(|scope| Rule { scope: Some(scope.to_owned()), ..rule.clone() }),
            );
        }
        if rules.is_empty() && ["solution", "soluzione"].contains(&&*stem) {
            (labels, rules) = (vec!["accepted".to_owned()], vec![Rule::full_marks()]);
        }
        solutions.push(Declared {
            rules,
            ..Declared::new(folder.program(&path)?, &path, &labels.join("; "))
        });
    }
    Ok(solutions)
}

fn rule(kind: &str) -> Option<Rule> {
    let (scored, needs) = (
        |score| Rule { score, ..Rule::default() },
        |verdict| Rule { required: vec![verdict], ..Rule::default() },
    );
    Some(match kind {
        "accepted" => Rule::full_marks(),
        "partial-score" => scored(ScoreRule::Partial),
        "zero-score" => scored(ScoreRule::Between(0.0, 0.0)),
        "positive-score" => scored(ScoreRule::Positive),
        "wrong-answer" => needs("WA"),
        "time-limit-exceeded" | "wall-time-limit-exceeded" => needs("TLE"),
        "memory-limit-exceeded" | "runtime-error" => needs("RTE"),
        _ => return None,
    })
}
