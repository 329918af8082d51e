//! Hydro's import format, which keeps each problem in a folder of the archive.

use crate::cluedo::export::Tree;
use crate::cluedo::export::package::{Package, Role};
use crate::cluedo::export::statement::TITLE;

pub fn arrange(package: &Package) -> Tree {
    let mut tree = super::with_extras(package, "cluedo/", "additional_file", "validator.cpp");
    let (time, memory) = (package.limits.cpu.as_millis(), package.limits.memory.as_mib());
    let mut config = format!(
        "type: interactive\ninteractor: interactor.cpp\ntime: {time}ms\nmemory: {memory}m\nsubtasks:\n"
    );
    for group in &package.groups {
        config += &format!(
            "  - id: {}\n    score: {}\n    type: min\n    cases:\n",
            group.subtask.id, group.subtask.points
        );
        for test in &group.tests {
            let stem = format!("{}-{}", group.subtask.id, test.name);
            config += &format!("      - {{input: {stem}.in, output: {stem}.out}}\n");
            tree.add(format!("cluedo/testdata/{stem}.in"), &*test.text);
            tree.add(format!("cluedo/testdata/{stem}.out"), "");
        }
    }
    tree.add("cluedo/testdata/config.yaml", config);
    tree.add("cluedo/testdata/interactor.cpp", Role::Testlib.source());
    tree.add("cluedo/problem.yaml", format!("title: {TITLE}\ntag: [IOI 2010, interactive]\n"));
    tree.add("cluedo/problem.md", package.statement.markdown());
    tree
}
