//! A DMOJ problem folder, with one batch for each subtask.

use crate::cluedo::export::Tree;
use crate::cluedo::export::package::{Package, Role};

const GRADER: &str = include_str!("../../../../assets/package/dmoj_grader.py");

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
    if let [(_, cluedo_h), (_, grader_h), (_, grader)] = &*package.graders("grader.c") {
        init +=
            "custom_judge: grader.py\nsignature_grader:\n  entry: grader.c\n  header: cluedo.h\n";
        tree.add("cluedo.h", cluedo_h.replace("#include \"grader.h\"\n", grader_h));
        tree.add("grader.c", &**grader);
        tree.add("grader.py", GRADER);
    }
    tree.add("init.yml", init);
    tree.add("interactor.cpp", Role::Testlib.source());
    tree.add("statement.md", package.statement_or(package.statement.markdown()));
    tree
}
