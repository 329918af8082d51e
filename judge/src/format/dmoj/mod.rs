//! A DMOJ problem folder, with one batch for each subtask. It is only written.

use serde::Serialize;

use super::host::{Export, Format, Host, unreadable};
use super::settings::{Number, yaml};
use super::tree::Tree;
use crate::fault::{Blame, Result};
use crate::program::imports;
use crate::text;

const INIT: &str = "init.yml";
const TESTS: &str = "tests";
const JUDGE: &str = "grader.py";

pub const FORMAT: Format =
    Format { marker: INIT, read: |_| unreadable("DMOJ", INIT, TESTS), hosts: &[DMOJ] };

const DMOJ: Host = Host {
    name: "dmoj",
    about: "DMOJ",
    stub_languages: &["c", "cpp"],
    notes: include_str!("upload.md"),
    write,
    ..Host::USUAL
};

#[derive(Serialize)]
struct InitYml {
    interactive: Interactive,
    test_cases: Vec<Batch>,
    custom_judge: Option<&'static str>,
    signature_grader: Option<Signature>,
}

#[derive(Serialize)]
struct Interactive {
    files: String,
    lang: &'static str,
    r#type: &'static str,
}

#[derive(Serialize)]
struct Batch {
    points: Number,
    batched: Vec<Case>,
}

#[derive(Serialize)]
struct Case {
    r#in: String,
}

#[derive(Serialize)]
struct Signature {
    entry: String,
    header: String,
}

fn write(export: &Export, tree: &mut Tree) -> Result<()> {
    let mut test_cases = Vec::new();
    for subtask in &export.subtasks {
        let batched = subtask.tests.iter().map(|test| {
            let name = format!("{TESTS}/{}-{}.in", subtask.id, test.name);
            tree.copy(&name, test.input).map(|()| Case { r#in: name })
        });
        test_cases.push(Batch {
            points: Number(subtask.points),
            batched: batched.collect::<Result<_>>()?,
        });
    }
    let files = tree.copy_into("", [export.interactor])?.concat();
    let interactive = Interactive { files, lang: "CPP17", r#type: "testlib" };
    let signature_grader = add_stub(export, tree)?;
    let custom_judge = signature_grader.as_ref().map(|_| JUDGE);
    tree.add(INIT, yaml(&InitYml { interactive, test_cases, custom_judge, signature_grader })?);
    let statement = &export.publication.statement;
    tree.add("statement.md", statement.file_or(statement.markdown()));
    export.add_extras(tree, "attachments", "")
}

/// The stub in C serves C++ too. DMOJ copies only one header, so the others are pasted into it.
fn add_stub(export: &Export, tree: &mut Tree) -> Result<Option<Signature>> {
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
    Ok(Some(Signature { entry: tree.copy_into("", set.main_path())?.concat(), header }))
}
