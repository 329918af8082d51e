//! CMS's italy_yaml layout, for the task type Communication.

use std::fs;
use std::process::Command;

use crate::cluedo::export::package::{Package, Role};
use crate::cluedo::export::statement::TITLE;
use crate::cluedo::export::{Tree, pdf};
use crate::fault::{Blame, Result, require};
use crate::text;

pub fn arrange(package: &Package) -> Result<Tree> {
    let mut tree = super::with_extras(package, "", "att", "gen/validator.cpp");
    let groups: Vec<_> = package
        .groups
        .iter()
        .map(|group| format!("[{}, {}]", group.subtask.points, group.tests.len()))
        .collect();
    let task = [
        "name: cluedo".to_owned(),
        format!("title: {TITLE}"),
        format!("primary_language: \"{}\"", package.language()),
        format!("time_limit: {}", package.limits.cpu.as_secs_f64()),
        format!("memory_limit: {}", package.limits.memory.as_mib()),
        "num_processes: 1\nuser_io: std_io\ninfile: \"\"\noutfile: \"\"".to_owned(),
        "token_mode: disabled\npublic_testcases: all\nscore_mode: max_subtask".to_owned(),
        format!("score_type: GroupMin\nscore_type_parameters: [{}]", groups.join(", ")),
        format!("n_input: {}\n", package.tests().count()),
    ];
    tree.add("task.yaml", task.join("\n"));
    tree.add("statement/statement.pdf", package.statement_or(pdf::render(package)));
    for (index, (_, test)) in package.tests().enumerate() {
        tree.add(format!("input/input{index}.txt"), &*test.text);
        tree.add(format!("output/output{index}.txt"), "");
    }
    // The loader lists this folder, so it must exist.
    tree.add("sol/solution.cpp", package.solutions()[0].source);
    tree.add_all("sol", ["stub.c", "stub.cpp"].into_iter().flat_map(|stub| package.graders(stub)));
    tree.add_all("sol", package.pascal_graders("stub.pas"));
    let manager = Role::Cms.source();
    tree.add_executable("check/manager", compile(&manager)?);
    tree.add("check/manager.cpp", manager);
    Ok(tree)
}

/// CMS does not build a manager, and runs it in a sandbox with no libraries.
fn compile(source: &str) -> Result<Vec<u8>> {
    let folder = tempfile::tempdir().or_setup("TMPDIR")?;
    fs::write(folder.path().join("manager.cpp"), source).or_setup("TMPDIR")?;
    let mut compiler = Command::new("g++");
    compiler.args(["-O2", "-static", "-s", "-o", "manager", "manager.cpp"]).current_dir(&folder);
    let output = compiler.output().or_setup("the CMS manager is built with g++; install g++")?;
    require!(
        output.status.success(),
        "g++ could not build a static manager:\n{}",
        text::printable_lines(&output.stderr)
    );
    fs::read(folder.path().join("manager")).or_setup("g++ left no manager")
}
