//! Hydro's import format, which keeps each problem in a folder of an archive. It is only written.

use std::time::Duration;

use serde::Serialize;
use serde_saphyr::{FlowMap, FlowSeq};

use super::host::{Export, Format, Host, unreadable};
use super::settings::{Number, yaml};
use super::tree::Tree;
use crate::fault::Result;
use crate::text;

const DATA: &str = "testdata";

/// What a default install allows for all of a submission's tests together.
const TOTAL_MILLIS: u128 = 60_000;
/// Hydro doubles Java's time before it checks the total.
const JAVA_FACTOR: u128 = 2;
/// With less, a correct solution in a slow language could run out of time.
const LEAST_MILLIS: u128 = 800;

pub const FORMAT: Format = Format { marker: "testdata/config.yaml", hosts: &[HYDRO], ..TESTDATA };

/// The folder of tests, given by itself.
pub const TESTDATA: Format = Format {
    marker: "config.yaml",
    read: |_| unreadable("Hydro", "config.yaml", DATA),
    hosts: &[],
};

const HYDRO: Host = Host {
    name: "hydro",
    about: "Hydro",
    stub_languages: &["c", "cpp", "pas"],
    most_time: |tests| {
        let most = TOTAL_MILLIS / JAVA_FACTOR / tests as u128;
        Duration::from_millis((most / 50 * 50).max(LEAST_MILLIS) as u64)
    },
    notes: include_str!("upload.md"),
    write,
    ..Host::USUAL
};

#[derive(Serialize)]
struct ProblemYaml<'a> {
    title: &'a str,
    tag: FlowSeq<&'a [String]>,
}

#[derive(Serialize)]
struct ConfigYaml {
    r#type: &'static str,
    interactor: String,
    time: String,
    memory: String,
    subtasks: Vec<Subtask>,
    user_extra_files: Option<FlowSeq<Vec<String>>>,
}

#[derive(Serialize)]
struct Subtask {
    id: usize,
    score: Number,
    r#type: &'static str,
    cases: Vec<FlowMap<Case>>,
}

#[derive(Serialize)]
struct Case {
    input: String,
    output: String,
}

fn write(export: &Export, tree: &mut Tree) -> Result<()> {
    let (publication, mut subtasks) = (export.publication, Vec::new());
    for subtask in &export.subtasks {
        let cases = subtask.tests.iter().map(|test| {
            let (stem, ends) = (format!("{}-{}", subtask.id, test.name), [".in", ".out"]);
            tree.add_test(&format!("{DATA}/{stem}"), ends, test.input)?;
            let [input, output] = ends.map(|end| format!("{stem}{end}"));
            Ok(FlowMap(Case { input, output }))
        });
        let cases = cases.collect::<Result<_>>()?;
        subtasks.push(Subtask {
            id: subtask.id,
            score: Number(subtask.points),
            r#type: "min",
            cases,
        });
    }
    let config = ConfigYaml {
        r#type: "interactive",
        interactor: tree.copy_into(DATA, [export.interactor])?.concat(),
        time: format!("{}ms", export.time.as_millis()),
        memory: format!("{}m", export.memory.as_mib()),
        subtasks,
        user_extra_files: add_stubs(export, tree)?.map(FlowSeq),
    };
    tree.add(FORMAT.marker, yaml(&config)?);
    let about = ProblemYaml { title: &export.problem.name, tag: FlowSeq(&publication.tags) };
    tree.add("problem.yaml", yaml(&about)?);
    tree.add("problem.md", publication.statement.file_or(publication.statement.markdown()));
    export.add_extras(tree, "additional_file", "")?;
    tree.move_into(&publication.short_name);

    let total = JAVA_FACTOR * export.time.as_millis() * export.tests().count() as u128;
    tree.warning = (total > TOTAL_MILLIS).then(|| {
        let seconds = total.div_ceil(1000);
        format!("Hydro's admin must set the judge's `total_time_limit` to {seconds} or more")
    });
    Ok(())
}

/// Returns the names of the files that Hydro must put beside a solution. The stub in C serves C++ too.
fn add_stubs(export: &Export, tree: &mut Tree) -> Result<Option<Vec<String>>> {
    let (Some(c), Some(pascal)) = (export.stubs().set("c"), export.stubs().set("pas")) else {
        return Ok(None);
    };
    let words =
        [("@header@", c.paths().next()), ("@c@", c.main_path()), ("@pascal@", pascal.main_path())];
    let mut script = include_str!("../../../assets/package/compile.sh")
        .replace("@unit@", &export.publication.short_name);
    for (word, path) in words {
        script = script.replace(word, &path.map(|path| text::file_name(path)).unwrap_or_default());
    }
    tree.add(format!("{DATA}/compile.sh"), script);
    let names = tree.copy_into(DATA, c.paths().chain(pascal.paths()))?;
    Ok(Some([names, vec!["compile.sh".into()]].concat()))
}
