//! The names of a Hydro problem's files, and the settings in `config.yaml`.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize, Serializer};
use serde_json::Value;
use serde_saphyr::{FlowMap, FlowSeq};

use crate::format::settings::{Names, Number};

pub const ABOUT: &str = "problem.yaml";
pub const DATA: &str = "testdata";
pub const ATTACHMENTS: &str = "additional_file";
pub const CONFIG: &str = "config.yaml";
pub const NESTED_CONFIG: &str = "testdata/config.yaml";
pub const INTERACTIVE: &str = "interactive";
pub const BUILD_SCRIPT: &str = "compile.sh";
pub const RUN_SCRIPT: &str = "execute.sh";

/// A default install gives Java and Kotlin so many times the time limit.
pub const JAVA_FACTOR: u32 = 2;

/// The keys that cannot change a score.
#[rustfmt::skip]
pub const HARMLESS: Names = &[
    // Hydro does not use them for an interactive problem.
    "checker", "checker_type", "filename", "manager", "num_processes", "score", "subType", "target",
    // It only checks the tests that contestants send as hacks.
    "validator",
    // Hydro copies these beside the interactor. In the package they already lie beside it.
    "judge_extra_files",
];

#[derive(Default, Serialize, Deserialize)]
pub struct ConfigYaml {
    pub r#type: Option<String>,
    /// A name, or a `Source`.
    pub interactor: Option<Value>,
    pub time: Option<String>,
    pub memory: Option<String>,
    pub subtasks: Option<Vec<Subtask>>,
    /// They replace the subtasks with one that adds them up.
    pub cases: Option<Vec<CaseYaml>>,
    pub user_extra_files: Option<FlowSeq<Vec<String>>>,
    #[serde(skip_deserializing)]
    pub judge_extra_files: Option<FlowSeq<Vec<String>>>,
    pub langs: Option<Vec<String>>,
    pub time_limit_rate: Option<BTreeMap<String, Number>>,
    pub detail: Option<Detail>,
}

#[derive(Serialize)]
pub struct ProblemYaml<'a> {
    pub title: &'a str,
    pub tag: FlowSeq<&'a [String]>,
}

#[derive(Deserialize)]
pub struct Source {
    pub file: String,
    pub lang: Option<String>,
}

/// With less detail, Hydro overlooks a solution's crash.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Detail {
    #[serde(alias = "true")]
    Full,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Subtask {
    pub id: Option<Number>,
    pub score: Option<Number>,
    pub r#type: Option<Kind>,
    /// The ids of the subtasks that must be accepted.
    pub r#if: Option<Vec<Number>>,
    pub time: Option<String>,
    pub memory: Option<String>,
    #[serde(default, serialize_with = "a_line_each")]
    pub cases: Vec<CaseYaml>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Min,
    Max,
    Sum,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct CaseYaml {
    #[serde(default)]
    pub input: String,
    pub output: Option<String>,
    #[serde(skip_serializing)]
    pub id: Option<Number>,
    #[serde(skip_serializing)]
    pub score: Option<Number>,
    #[serde(skip_serializing)]
    pub time: Option<String>,
    #[serde(skip_serializing)]
    pub memory: Option<String>,
}

fn a_line_each<S: Serializer>(cases: &[CaseYaml], out: S) -> Result<S::Ok, S::Error> {
    out.collect_seq(cases.iter().map(FlowMap))
}
