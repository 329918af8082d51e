//! Reads `problem.xml`, and finds the files that it names.

use std::path::PathBuf;

use itertools::Itertools;
use roxmltree::{Document, Node};

use crate::fault::{Blame, Fault, Result, refuse, require};
use crate::format::folder::Folder;
use crate::format::settings::{Number, Seconds, Size};
use crate::problem::additions::StubSet;
use crate::problem::declared::{ANY, Declared, Rule, ScoreRule};
use crate::problem::group::{Awards, Combine, Group, Member, Worth};
use crate::problem::{Convention, Input, Problem, Test};
use crate::text;
use crate::units::number;

pub const DESCRIPTOR: &str = "problem.xml";

/// The XML parser recurses, so a deeper file could overflow the stack.
const MAX_DEPTH: i64 = 200;

pub fn read(folder: &Folder) -> Result<Problem> {
    let xml = folder.read(DESCRIPTOR)?;
    require!(depth(&xml) <= MAX_DEPTH, "{DESCRIPTOR} is nested more than {MAX_DEPTH} deep");
    let document = Document::parse(xml.trim_start()).or_setup(DESCRIPTOR)?;
    describe(folder, document.root_element()).map_err(|fault| fault.about(DESCRIPTOR))
}

fn describe(folder: &Folder, root: Node) -> Result<Problem> {
    let judging = first(root, "judging").ok_or(Fault::setup("there is no <judging>"))?;
    let interactor = first(root, "assets/interactor")
        .ok_or(Fault::setup("there is no <interactor>, and batch problems are not supported"))?;
    for node in [judging, interactor] {
        require!(
            node.attribute("run-count").is_none_or(|count| count == "1"),
            "`run-count` asks for several runs, and multi-pass problems are not supported"
        );
    }
    for key in ["input-file", "output-file"] {
        require!(
            judging.attribute(key).is_none_or(|name| ["", "stdin", "stdout"].contains(&name)),
            "`{key}` names a file, which is not supported"
        );
    }
    let testset =
        all(judging, "testset").into_iter().find(|set| set.attribute("name") == Some("tests"));
    let testset = testset.ok_or(Fault::setup("there is no testset named `tests`"))?;

    let names = all(root, "names/name");
    let name = names
        .iter()
        .find(|name| name.attribute("language") == Some("english"))
        .or(names.first())
        .and_then(|name| name.attribute("value"));
    let mut problem = Problem::new(
        name.map_or(folder.name(), String::from),
        Convention::Testlib,
        source(folder, interactor)?,
    );
    problem.programs.checker =
        first(root, "assets/checker").map(|checker| source(folder, checker)).transpose()?;
    problem.programs.testlib = folder.file("files/testlib.h").ok();
    problem.time_limit = stated(testset, "time-limit")?
        .map(|ms| Seconds::try_from(Number(ms / 1000.0)).map(|it| it.0).or_setup("<time-limit>"))
        .transpose()?;
    problem.memory_limit = stated(testset, "memory-limit")?
        .map(|bytes| Size::<1>::try_from(Number(bytes)).map(|it| it.0).or_setup("<memory-limit>"))
        .transpose()?;
    problem.tests = tests(folder, testset)?;
    require!(
        stated(testset, "test-count")?.is_none_or(|count| count == problem.tests.len() as f64),
        "<test-count> is not the number of <test>s"
    );
    let is_percent = root
        .descendants()
        .any(|node| node.attribute("treat-points-from-checker-as-percent") == Some("true"));
    problem.scoring = scoring(testset, is_percent)?;
    problem.additions.sets = resources(folder, root)?;

    let mut solutions = Vec::new();
    for solution in all(root, "assets/solutions/solution") {
        let tag = solution.attribute("tag").unwrap_or_default();
        let name = values(solution, "source", "path").concat();
        if tag != "do-not-run" && folder.has(&name) {
            let declared = Declared::new(folder.program(&name)?, name.as_ref(), tag);
            problem.programs.answers_by =
                problem.programs.answers_by.or((tag == "main").then(|| declared.path.clone()));
            solutions.push(Declared { rules: rule(tag).into_iter().collect(), ..declared });
        }
    }
    if let Some(Test { name, .. }) = problem.tests.iter().find(|test| test.answer.is_none()) {
        let has_main = problem.programs.answers_by.is_some();
        require!(has_main, "test {name} has no answer, and there is no main solution to make it");
    }
    Ok(Problem { solutions, ..problem })
}

fn tests(folder: &Folder, testset: Node) -> Result<Vec<Test>> {
    let pattern =
        |key, usual| first(testset, key).and_then(|node| node.text()).map_or(usual, str::trim);
    let (inputs, answers) = (
        pattern("input-path-pattern", "tests/%02d"),
        pattern("answer-path-pattern", "tests/%02d.a"),
    );
    let test = |(node, number): (Node, usize)| {
        let (input, answer) = (fill(inputs, number)?, fill(answers, number)?);
        let is_generated = node.attribute("method") == Some("generated");
        require!(
            folder.has(&input) || !is_generated,
            "{input} must be generated, which is not supported; download the full package"
        );
        let answer = folder.has(&answer).then(|| folder.file(&answer)).transpose()?;
        let input = folder.file(&input)?;
        Ok(Test { answer, ..Test::new(text::file_name(&input), Input::File(input)) })
    };
    let mut tests =
        all(testset, "tests/test").into_iter().zip(1..).map(test).collect::<Result<Vec<_>>>()?;
    crate::format::test_files::make_unique(tests.iter_mut().map(|test| &mut test.name));
    Ok(tests)
}

/// A pattern has one `%d`, such as `tests/%02d`.
fn fill(pattern: &str, number: usize) -> Result<String> {
    let filled = || {
        let (before, rest) = pattern.split_once('%')?;
        let (width, after) = rest.split_once('d')?;
        let width = if width.is_empty() { 0 } else { width.parse::<u8>().ok()?.into() };
        Some(format!("{before}{number:0width$}{after}"))
    };
    filled().ok_or(Fault::Setup(format!(
        "the path pattern {} is not supported",
        text::quote(pattern.as_bytes())
    )))
}

fn scoring(testset: Node, is_percent: bool) -> Result<Group> {
    let (tests, declared) = (all(testset, "tests/test"), all(testset, "groups/group"));
    let points = |node| stated(node, "points");
    if tests
        .iter()
        .chain(&declared)
        .all(|&node| points(node).is_ok_and(|points| points.unwrap_or_default() == 0.0))
    {
        return Ok(Group::pass_fail(Member::tests(0..tests.len(), &Worth::of(1.0))));
    }
    let names = tests.iter().map(|test| test.attribute("group").unwrap_or_default()).unique();
    let tests_of = |name| {
        tests
            .iter()
            .enumerate()
            .filter(move |(_, test)| test.attribute("group").unwrap_or_default() == name)
    };
    let is_required =
        |name| declared.iter().flat_map(|&group| dependencies(group)).any(|other| other == name);

    let mut groups = Vec::new();
    for name in names {
        let node = declared.iter().find(|group| group.attribute("name") == Some(name)).copied();
        let is_complete = match node.and_then(|group| group.attribute("points-policy")) {
            None | Some("each-test") => false,
            Some("complete-group") => true,
            Some(other) => {
                refuse!("the points policy {} is not supported", text::quote(other.as_bytes()))
            }
        };
        let (mut members, mut sum) = (Vec::new(), 0.0);
        for (index, &test) in tests_of(name) {
            let points = points(test)?.unwrap_or_default();
            sum += points;
            // Polygon does not document whether a test with part of its points passes a whole group
            // or meets a dependency, so such an award is refused.
            let awards = if is_complete || is_required(name) {
                Awards::Undefined
            } else {
                Awards::OutOf(
                    if is_percent { 100.0 } else { points },
                    "see `points` in problem.xml".into(),
                )
            };
            members.push(Member::Test(index, Worth { awards, ..Worth::of(points) }));
        }
        let stated = node.map(points).transpose()?.flatten().filter(|_| sum == 0.0);
        let required = required_groups(name, &declared)?;
        groups.push(Member::Group(Group {
            name: if name.is_empty() { "no group".to_owned() } else { text::name(name) },
            members,
            combine: if is_complete { Combine::IfAccepted(stated) } else { Combine::Sum },
            stops_at_rejection: is_complete,
            requires: required.into_iter().flat_map(tests_of).map(|(index, _)| index).collect(),
            is_shown: true,
            ..Group::default()
        }));
    }
    Ok(Group { members: groups, ..Group::default() })
}

fn dependencies<'a>(group: Node<'a, '_>) -> Vec<&'a str> {
    values(group, "dependencies/dependency", "group")
}

/// The groups that `name` depends on, directly or not.
fn required_groups<'a>(name: &'a str, declared: &[Node<'a, '_>]) -> Result<Vec<&'a str>> {
    let (mut required, mut pending) = (Vec::new(), vec![name]);
    while let Some(next) = pending.pop() {
        let group = declared.iter().find(|group| group.attribute("name") == Some(next));
        require!(
            group.is_some() || next == name,
            "a group depends on {}, which is no group",
            text::quote(next.as_bytes())
        );
        for other in group.into_iter().flat_map(|&group| dependencies(group)) {
            require!(other != name, "group {} is in a cycle of dependencies", text::name(name));
            if !required.contains(&other) {
                required.push(other);
                pending.push(other);
            }
        }
    }
    Ok(required)
}

/// The files that are compiled with each solution.
fn resources(folder: &Folder, root: Node) -> Result<Vec<StubSet>> {
    let mut files = Vec::new();
    for file in all(root, "files/resources/file") {
        if values(file, "assets/asset", "name").contains(&"solution") {
            let (path, types) = (
                file.attribute("path").unwrap_or_default(),
                file.attribute("for-types").unwrap_or_default(),
            );
            let is_for_running =
                values(file, "stages/stage", "name").iter().any(|&it| it != "compile");
            require!(
                types.starts_with("cpp.") && !is_for_running,
                "{path} is a resource for solutions, and only those for compiling C++ are supported"
            );
            let path = folder.program(path)?;
            files.push((path.file_name().unwrap_or_default().into(), path));
        }
    }
    Ok(vec![StubSet { extension: Some("cpp".into()), files, main: None }])
}

fn rule(tag: &str) -> Option<Rule> {
    Some(match tag {
        "main" | "accepted" => Rule::only("AC"),
        "wrong-answer" | "presentation-error" => Rule::only("WA"),
        "time-limit-exceeded" => Rule::only("TLE"),
        "memory-limit-exceeded" => Rule::only("RTE"),
        "time-limit-exceeded-or-accepted" => Rule::any_of(&["AC", "TLE"]),
        "time-limit-exceeded-or-memory-limit-exceeded" => Rule::any_of(&["TLE", "RTE"]),
        "rejected" => Rule { score: ScoreRule::NotFull, ..Rule::any_of(&ANY) },
        _ => return None,
    })
}

fn source(folder: &Folder, program: Node) -> Result<PathBuf> {
    let (role, path) = (program.tag_name().name(), values(program, "source", "path").concat());
    let is_old =
        ["python.2", "python.pypy2"].contains(&&*values(program, "source", "type").concat());
    require!(!is_old, "the {role} is in Python 2, which is not supported");
    require!(!path.is_empty(), "the {role} has no source");
    folder.program(path)
}

/// The number in a child or an attribute of this name.
fn stated(node: Node, key: &str) -> Result<Option<f64>> {
    let text = node.attribute(key).or(first(node, key).and_then(|child| child.text()));
    text.map(|it| number(it).ok_or(Fault::Setup(format!("`{key}` must be a number")))).transpose()
}

/// An attribute of each element at `path`.
fn values<'a>(node: Node<'a, '_>, path: &str, key: &str) -> Vec<&'a str> {
    all(node, path).iter().filter_map(|it| it.attribute(key)).collect()
}

/// The elements at `path`, whose steps are separated by slashes.
fn all<'a, 'input>(node: Node<'a, 'input>, path: &str) -> Vec<Node<'a, 'input>> {
    path.split('/').fold(vec![node], |nodes, name| {
        nodes.iter().flat_map(Node::children).filter(|child| child.has_tag_name(name)).collect()
    })
}

fn first<'a, 'input>(node: Node<'a, 'input>, path: &str) -> Option<Node<'a, 'input>> {
    all(node, path).first().copied()
}

/// An upper bound on how deep the elements are nested.
fn depth(xml: &str) -> i64 {
    let step = |tag: &str| match tag.split('>').next().unwrap_or_default() {
        tag if tag.starts_with('/') => -1,
        tag if tag.starts_with(['!', '?']) || tag.ends_with('/') => 0,
        _ => 1,
    };
    let depths = xml.split('<').skip(1).scan(0, |depth, tag| {
        *depth = 0.max(*depth + step(tag));
        Some(*depth)
    });
    depths.max().unwrap_or_default()
}
