//! Reads a task, and holds what the IOI's export for CMS has in common with it.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::settings::*;
use crate::fault::{Fault, Result, refuse, require};
use crate::format::folder::{Folder, NOT_GENERATED};
use crate::format::settings::{self, scalar};
use crate::problem::additions::{Main, StubSet};
use crate::problem::declared::{Declared, Rule, ScoreRule};
use crate::problem::group::{Awards, Combine, Group, Member, Worth};
use crate::problem::{Convention, Input, Problem, Test};
use crate::program::imports;
use crate::units::number;
use crate::{files, text};

pub fn read(folder: &Folder) -> Result<Problem> {
    let stated: TaskYaml = settings::read(folder, TASK)?;
    require!(
        named(folder, CHECK, "controller")?.is_none(),
        "check/controller starts solutions on request, which is not supported"
    );
    let manager = named(folder, CHECK, MANAGER)?.or(named(folder, "cor", MANAGER)?);
    let manager = manager
        .ok_or(Fault::setup("there is no check/manager, and batch problems are not supported"))?;
    let task = stated.name.or(stated.nome_breve).unwrap_or(folder.name());
    let mut problem = Problem::new(stated.title.unwrap_or(task.clone()), Convention::Cms, manager);
    problem.time_limit = stated.time_limit.or(stated.timeout).map(|it| it.0);
    problem.memory_limit = stated.memory_limit.or(stated.memlimit).map(|it| it.0);
    problem.additions.sets = stubs(folder, SOLUTIONS, STUB, &task)?;
    let has_stub = !problem.additions.sets.is_empty();
    problem.programs.passes_fifos = stated.user_io.map_or(has_stub, |io| io == UserIo::FifoIo);

    let (has_gen, text) = (folder.has("gen/GEN"), folder.read_or_empty("gen/GEN")?);
    let (generated, subtasks) = read_gen(&text).map_err(|fault| fault.about("gen/GEN"))?;
    require!(
        has_gen || stated.score_type.is_some() || !folder.has("gen/cases.gen"),
        "the subtasks are in gen/cases.gen, which is not supported; task-maker writes gen/GEN from it"
    );
    let present =
        folder.list("input")?.into_iter().filter(|it| text::file_name(it).starts_with("input"));
    let count = if has_gen && stated.score_type.is_none() {
        generated
    } else {
        stated.n_input.map_or(present.count(), |count| count.0 as usize)
    };
    for number in 0..count {
        let input = folder.file(input(number)).map_err(|fault| fault.about(NOT_GENERATED))?;
        problem.tests.push(Test::new(format!("{number:03}"), Input::File(input)));
    }
    problem.scoring.members = match (stated.score_type, stated.score_type_parameters) {
        (Some(_), None) => refuse!("{TASK}: `score_type` needs `score_type_parameters`"),
        (Some(kind), Some(parameters)) => by_score_type(kind, &parameters, &problem.tests).ok_or(Fault::Setup(format!(
            "{TASK}: `score_type_parameters` must be a number for Sum, and otherwise must list each subtask's points, with a number of tests or a pattern that has some"
        )))?,
        (None, _) if subtasks.is_empty() => {
            let total = stated.total_value.map_or(100.0, |it| it.0);
            Member::tests(0..count, &share_of(total / count as f64))
        }
        (None, _) => subtasks,
    };
    problem.scoring.decimals = stated.score_precision.map(|it| it.0.clamp(0.0, 9.0) as i32);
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

/// Each language's stub, with the headers and libraries that lie beside it. A stub finds the
/// solution under the name of the task.
pub fn stubs(folder: &Folder, place: &str, stem: &str, task: &str) -> Result<Vec<StubSet>> {
    require!(!task.contains(['/', '\0']), "the task's name is no file name");
    let (entries, mut sets) = (folder.list(place)?, Vec::new());
    let libraries = entries.iter().filter(|path| is_library(path) && !path.ends_with("testlib.h"));
    for stub in
        entries.iter().filter(|it| it.file_stem() == Some(stem.as_ref()) && !imports::is_header(it))
    {
        let Some(extension) = stub.extension() else { continue };
        let file = |path: &PathBuf| {
            Ok((path.file_name().unwrap_or_default().into(), folder.program(path)?))
        };
        let main =
            Main { name: file(stub)?.0, solution_name: Path::new(task).with_extension(extension) };
        let files = libraries.clone().chain([stub]).map(file).collect::<Result<_>>()?;
        sets.push(StubSet { extension: Some(text::name(extension)), files, main: Some(main) });
    }
    Ok(sets)
}

fn is_library(path: &Path) -> bool {
    imports::is_header(path) || text::name(path).ends_with("lib.pas")
}

/// A subtask is worth its points times its worst test.
pub fn subtask(name: String, points: f64, tests: Vec<usize>) -> Group {
    Group {
        name,
        members: Member::tests(tests, &share_of(points)),
        combine: Combine::Min,
        stops_at_rejection: true,
        is_shown: true,
        ..Group::default()
    }
}

fn share_of(points: f64) -> Worth {
    Worth { awards: Awards::OutOf(1.0, String::new()), ..Worth::of(points) }
}

/// The number of tests, and the subtasks. Each line that is not a comment makes one test.
fn read_gen(text: &str) -> Result<(usize, Vec<Member>)> {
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
                number(value).ok_or(Fault::setup("`#ST:` must give a number of points"))?;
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
    let member = |(name, points, tests)| Member::Group(subtask(name, points, tests));
    Ok((count, subtasks.into_iter().map(member).collect()))
}

/// `None` if the parameters do not fit the type, or leave a subtask without tests.
fn by_score_type(kind: ScoreType, parameters: &Value, tests: &[Test]) -> Option<Vec<Member>> {
    if kind == ScoreType::Sum {
        return Some(Member::tests(0..tests.len(), &share_of(number(&scalar(parameters)?)?)));
    }
    let mut next = 0usize;
    let member = |(entry, id): (&Value, u32)| {
        let (name, points) = (format!("subtask {id}"), number(&scalar(&entry[0])?)?);
        let own: Vec<_> = if let Some(pattern) = entry[1].as_str() {
            let pattern = regex_lite::Regex::new(&format!("^(?:{pattern})")).ok()?;
            (0..tests.len()).filter(|&test| pattern.is_match(&tests[test].name)).collect()
        } else {
            let end =
                next.checked_add(entry[1].as_u64()? as usize).filter(|&end| end <= tests.len())?;
            (std::mem::replace(&mut next, end)..end).collect()
        };
        (!own.is_empty()).then(|| {
            Member::Group(match kind {
                ScoreType::GroupMul => {
                    Group { combine: Combine::Product(points), ..subtask(name, 1.0, own) }
                }
                _ => subtask(name, points, own),
            })
        })
    };
    parameters.as_array()?.iter().zip(1..).map(member).collect()
}

fn solutions(folder: &Folder) -> Result<Vec<Declared>> {
    let mut solutions = Vec::new();
    for path in folder.list(SOLUTIONS)? {
        let stem = text::name(path.file_stem().unwrap_or_default());
        if is_library(&path) || stem == STUB || stem == "grader" || stem.starts_with("template") {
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
