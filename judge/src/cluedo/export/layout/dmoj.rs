//! A DMOJ problem folder, with one batch for each subtask.

use crate::cluedo::export::Tree;
use crate::cluedo::export::package::{Package, Role};

pub fn arrange(package: &Package) -> Tree {
    let mut tree = super::with_extras(package, "", "attachments", "validator.cpp");
    let mut init =
        "interactive:\n  files: interactor.cpp\n  lang: CPP17\n  type: testlib\ntest_cases:\n"
            .to_owned();
    for group in &package.groups {
        init += &format!("  - points: {}\n    batched:\n", group.subtask.points);
        for test in &group.tests {
            let path = format!("tests/{}-{}.in", group.subtask.id, test.name);
            init += &format!("      - in: {path}\n");
            tree.add(path, &*test.text);
        }
    }
    tree.add("init.yml", init);
    tree.add("interactor.cpp", Role::Testlib.source());
    tree.add("statement.md", package.statement.markdown());
    tree
}
