//! Hydro's import format, which keeps each problem in a folder of the archive.

use std::time::Duration;

use crate::cluedo::export::Tree;
use crate::cluedo::export::package::{Package, Role};
use crate::cluedo::export::statement::TITLE;

const COMPILE: &str = include_str!("../../../../assets/package/compile.sh");

/// What a default install allows for all of a submission's cases together.
const TOTAL_MILLIS: u128 = 60_000;
/// Java's time is doubled before that is checked.
const JAVA_FACTOR: u128 = 2;
/// With less, a correct solution in Python could fail subtask 1.
const LEAST_MILLIS: u128 = 800;

/// The longest limit that a default install takes.
pub fn most_time(package: &Package) -> Duration {
    let most = TOTAL_MILLIS / JAVA_FACTOR / package.tests().count() as u128;
    Duration::from_millis((most / 50 * 50).max(LEAST_MILLIS) as u64)
}

pub fn warning(package: &Package) -> Option<String> {
    let total = JAVA_FACTOR * package.limits.cpu.as_millis() * package.tests().count() as u128;
    (total > TOTAL_MILLIS).then(|| {
        let seconds = total.div_ceil(1000);
        format!("Hydro's admin must set the judge's `total_time_limit` to {seconds} or more")
    })
}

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
    if package.is_function() {
        let mut files =
            [package.graders("grader.c"), package.pascal_graders("grader.pas")].concat();
        files.push(("compile.sh", COMPILE.into()));
        let names: Vec<_> = files.iter().map(|file| file.0).collect();
        config += &format!("user_extra_files: [{}]\n", names.join(", "));
        tree.add_all("cluedo/testdata", files);
    }
    tree.add("cluedo/testdata/config.yaml", config);
    tree.add("cluedo/testdata/interactor.cpp", Role::Testlib.source());
    tree.add("cluedo/problem.yaml", format!("title: {TITLE}\ntag: [IOI 2010, interactive]\n"));
    tree.add("cluedo/problem.md", package.statement_or(package.statement.markdown()));
    tree
}
