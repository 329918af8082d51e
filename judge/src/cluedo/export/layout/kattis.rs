//! The problem package format, in the three forms that its readers accept.

use crate::cluedo::export::package::{Package, Role};
use crate::cluedo::export::{Host, Tree, pdf};

const SOURCE: &str = "International Olympiad in Informatics 2010";

/// Scoring groups, as problemtools and Kattis read them.
pub fn legacy(package: &Package) -> Tree {
    let mut tree = common(package, "problem_statement", "output_validators/interactor");
    // This format derives the time limit from the accepted solutions, and the 50-point one states
    // eighteen times as many theories.
    let keys =
        "type: scoring\nvalidation: custom interactive\ngrading:\n  show_test_data_groups: true\n";
    tree.add("problem.yaml", problem_yaml(package, keys, "  time_multiplier: 50\n"));
    tree.add(".timelimit", format!("{}\n", package.limits.cpu.as_secs_f64()));
    tree.add_all("include/c", package.graders("grader.c"));
    tree.add_all("include/cpp", package.graders("grader.cpp"));
    let total: u32 = package.groups.iter().map(|group| group.subtask.points).sum();
    let mut add_rules = |folder: &str, on_reject: &str, points: u32, flags: &str, more: &str| {
        tree.add(
            format!("{folder}/testdata.yaml"),
            format!("on_reject: {on_reject}\nrange: 0 {points}\ngrader_flags: {flags}\n{more}"),
        );
    };
    add_rules("data", "continue", total, "ignore_sample", "");
    add_rules("data/sample", "continue", 0, "first_error", "accept_score: 0\n");
    add_rules("data/secret", "continue", total, "first_error accept_if_any_accepted", "");
    for subtask in package.groups.iter().map(|group| group.subtask) {
        let score = format!("accept_score: {}\n", subtask.points);
        add_rules(
            &format!("data/secret/subtask{}", subtask.id),
            "break",
            subtask.points,
            "min",
            &score,
        );
    }
    tree
}

/// Format 2025-09, as BAPCtools reads it.
pub fn icpc(package: &Package) -> Tree {
    let mut tree = common(package, "statement", "output_validator");
    let time = format!("  time_limit: {}\n", package.limits.cpu.as_secs_f64());
    tree.add(
        "problem.yaml",
        problem_yaml(package, "problem_format_version: 2025-09\ntype: interactive\n", &time),
    );
    tree.add("data/sample/1.in.download", &*package.groups[0].tests[0].text);
    tree.add("data/sample/1.ans.download", "");
    tree
}

pub fn domjudge(package: &Package) -> Tree {
    let mut tree = common(package, "problem_statement", "output_validators/interactor");
    tree.add("problem.yaml", problem_yaml(package, "validation: custom interactive\n", ""));
    tree.add("domjudge-problem.ini", format!("timelimit = {}\n", package.limits.cpu.as_secs_f64()));
    let extension = package.own_statement.as_ref().map_or("pdf", |own| own.extension);
    tree.add(format!("problem.{extension}"), package.statement_or(pdf::render(package)));
    tree
}

fn problem_yaml(package: &Package, keys: &str, limits: &str) -> String {
    // Each choice of subtasks is a problem of its own.
    let variant: u8 = package.groups.iter().map(|group| group.subtask.id).sum();
    let name = match (package.host, package.language()) {
        (Host::Icpc, language) if language != "en" => {
            format!("{{\"{language}\": {}}}", package.title())
        }
        _ => package.title().to_owned(),
    };
    let memory = package.limits.memory.as_mib();
    format!(
        "{keys}name: {name}\nuuid: 5c1aed02-0108-4f6b-9a36-0c1ed0a1010{variant}\nsource: {SOURCE}\n\
         license: unknown\nlimits:\n  memory: {memory}\n{limits}"
    )
}

fn common(package: &Package, statement: &str, interactor: &str) -> Tree {
    let mut tree = Tree::default();
    let tex =
        format!("\\problemname{{{}}}\n\n{}", package.title(), package.statement.tex("section*"));
    match &package.own_statement {
        None => tree.add(format!("{statement}/problem.en.tex"), tex),
        // It looks at the package's root.
        Some(_) if package.host == Host::Domjudge => {}
        Some(own) => {
            tree.add(format!("{statement}/problem.{}.{}", own.language, own.extension), &*own.bytes)
        }
    }
    tree.add(format!("{interactor}/interactor.cpp"), Role::Kattis.source());
    tree.add(
        "input_validators/validator/validator.cpp",
        Role::Validator { exit_if_valid: 42 }.source(),
    );
    tree.add_all("attachments", package.attachments());
    tree.add("data/sample/1.interaction", &*package.interaction);

    let mut add_test = |stem: &str, text: &str| {
        tree.add(format!("data/{stem}.in"), text);
        tree.add(format!("data/{stem}.ans"), "");
    };
    add_test("sample/1", &package.groups[0].tests[0].text);
    for group in &package.groups {
        let folder = if package.groups.len() > 1 {
            format!("subtask{}/", group.subtask.id)
        } else {
            String::new()
        };
        group.tests[1..]
            .iter()
            .for_each(|test| add_test(&format!("secret/{folder}{}", test.name), &test.text));
    }
    for solution in package.solutions() {
        let folder = match package.passed_by(solution) {
            0 => "wrong_answer",
            passed if passed < package.groups.len() => "partially_accepted",
            _ => "accepted",
        };
        tree.add(format!("submissions/{folder}/{}", solution.name), solution.source);
    }
    tree
}
