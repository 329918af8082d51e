//! Writes a problem with one batch for each subtask.

use serde_json::{Value, json};

use super::settings::{Case, INIT, InitYml, Interactive, Kind};
use crate::fault::{Blame, Result};
use crate::format::host::Export;
use crate::format::settings::{Number, yaml};
use crate::format::tree::Tree;
use crate::program::imports;
use crate::text;

const JUDGE: &str = "grader.py";

pub fn write(export: &Export, tree: &mut Tree) -> Result<()> {
    let mut batches = Vec::new();
    for subtask in &export.subtasks {
        let cases = subtask.tests.iter().map(|test| {
            let name = format!("tests/{}-{}.in", subtask.id, test.name);
            tree.copy(&name, test.input).map(|()| Case { r#in: Some(name), ..Case::default() })
        });
        let (points, batched) = (Some(Number(subtask.points)), Some(cases.collect::<Result<_>>()?));
        batches.push(Case { points, batched, ..Case::default() });
    }
    let interactive = Interactive {
        files: tree.copy_into("", [export.interactor])?.concat().into(),
        lang: Some("CPP17".into()),
        r#type: Some(Kind::Testlib),
        ..Interactive::default()
    };
    let signature_grader = add_stub(export, tree)?;
    let settings = InitYml {
        interactive: Some(interactive),
        test_cases: Some(json!(batches)),
        custom_judge: signature_grader.as_ref().map(|_| JUDGE.into()),
        signature_grader,
        ..InitYml::default()
    };
    tree.add(INIT, yaml(&settings)?);
    let statement = &export.publication.statement;
    tree.add("statement.md", statement.file_or(statement.markdown()));
    export.add_extras(tree, "attachments", "")
}

/// The stub in C serves C++ too. DMOJ copies only one header, so the others are pasted into it.
fn add_stub(export: &Export, tree: &mut Tree) -> Result<Option<Value>> {
    let Some(set) = export.stubs().set("c") else { return Ok(None) };
    let mut headers = set.paths().filter(|path| imports::is_header(path));
    let Some(first) = headers.next() else { return Ok(None) };
    let read = |path| std::fs::read_to_string(path).or_setup(text::name(path));
    let (header, mut joined, mut others) = (text::file_name(first), read(first)?, Vec::new());
    for path in headers {
        joined = joined.replace(&format!("#include \"{}\"\n", text::file_name(path)), &read(path)?);
        others.push(regex_lite::escape(&text::file_name(path)));
    }
    tree.add(&header, joined);
    let judge = include_str!("../../../assets/package/dmoj_grader.py");
    tree.add(JUDGE, judge.replace("@header@", &header).replace("@others@", &others.join("|")));
    Ok(Some(json!({ "entry": tree.copy_into("", set.main_path())?.concat(), "header": header })))
}
