//! An unpacked Polygon package.

use askama::Template;

use crate::cluedo::export::Tree;
use crate::cluedo::export::package::{CHECKER, Package, Role, Solution};
use crate::cluedo::export::statement::TITLE;

#[derive(Template)]
#[template(path = "polygon.xml")]
struct Descriptor<'a> {
    package: &'a Package,
}

pub fn arrange(package: &Package) -> Tree {
    let mut tree = super::with_extras(package, "", "attachments", "files/validator.cpp");
    tree.add("problem.xml", format!("{}\n", Descriptor { package }));
    let with_testlib = |role: Role| format!("#define CLUEDO_POLYGON\n{}", role.source());
    tree.add("files/interactor.cpp", with_testlib(Role::Testlib));
    tree.add("files/validator.cpp", with_testlib(Role::Validator { exit_if_valid: 0 }));
    tree.add("files/checker.cpp", CHECKER);
    tree.add_all("files", package.graders("grader.cpp"));
    let example = ['<', '>'].map(|side| {
        let lines = package.interaction.lines().filter_map(|line| line.strip_prefix(side));
        lines.map(|line| format!("{line}\n")).collect::<String>()
    });
    let statement = package.statement_or(package.statement.olymp(package.limits, &example));
    tree.add("statements/english/problem.tex", statement);
    tree.add_all("statements/english", ["example.01", "example.01.a"].into_iter().zip(example));
    if package.own_statement.is_none() {
        tree.add("statement-sections/english/name.tex", format!("{TITLE}\n"));
        tree.add("statement-sections/english/legend.tex", package.statement.tex("textbf"));
    }
    for ((_, test), number) in package.tests().zip(1..) {
        tree.add(format!("tests/{number:02}"), &*test.text);
        tree.add(format!("tests/{number:02}.a"), "");
    }
    tree
}

impl Descriptor<'_> {
    /// Each solution with its tag and its language.
    fn solutions(&self) -> impl Iterator<Item = (&str, &str, &str)> {
        let tag = |solution: &Solution| match self.package.passed_by(solution) {
            _ if solution.name == self.package.solutions()[0].name => "main",
            passed if passed == self.package.groups.len() => "accepted",
            _ => "wrong-answer",
        };
        let language = |name: &str| if name.ends_with(".py") { "python.3" } else { "cpp.g++17" };
        self.package
            .solutions()
            .iter()
            .map(move |solution| (solution.name, tag(solution), language(solution.name)))
    }
}
