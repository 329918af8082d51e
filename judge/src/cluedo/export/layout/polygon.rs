//! An unpacked Polygon package.

use askama::Template;

use crate::cluedo::export::Tree;
use crate::cluedo::export::package::{CHECKER, Package, Role, SOLUTIONS, Solution};
use crate::cluedo::export::statement::TITLE;

#[derive(Template)]
#[template(path = "polygon.xml")]
struct Descriptor<'a> {
    package: &'a Package,
}

pub fn arrange(package: &Package) -> Tree {
    let mut tree = super::with_extras(package, "", "attachments", "files/validator.cpp");
    tree.add("problem.xml", format!("{}\n", Descriptor { package }));
    tree.add("files/interactor.cpp", Role::Testlib.source());
    tree.add("files/checker.cpp", CHECKER);
    tree.add("statement-sections/english/name.tex", format!("{TITLE}\n"));
    tree.add("statement-sections/english/legend.tex", package.statement.tex("textbf"));
    for ((_, test), number) in package.tests().zip(1..) {
        tree.add(format!("tests/{number:02}"), &*test.text);
    }
    tree
}

impl Descriptor<'_> {
    /// Each solution with its tag and its language.
    fn solutions(&self) -> impl Iterator<Item = (&str, &str, &str)> {
        let tag = |solution: &Solution| match self.package.passed_by(solution) {
            _ if solution.name == SOLUTIONS[0].name => "main",
            passed if passed == self.package.groups.len() => "accepted",
            _ => "wrong-answer",
        };
        let language = |name: &str| if name.ends_with(".py") { "python.3" } else { "cpp.g++17" };
        SOLUTIONS
            .iter()
            .map(move |solution| (solution.name, tag(solution), language(solution.name)))
    }
}
