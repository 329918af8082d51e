//! The names of a task's files, and the settings in `task.yaml`.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::format::settings::{Mib, Number, Seconds};

pub const TASK: &str = "task.yaml";
pub const CHECK: &str = "check";
pub const MANAGER: &str = "manager";
pub const SOLUTIONS: &str = "sol";
pub const STUB: &str = "stub";

pub fn input(number: usize) -> String {
    format!("input/input{number}.txt")
}

#[derive(Default, Serialize, Deserialize)]
pub struct TaskYaml {
    pub name: Option<String>,
    pub title: Option<String>,
    #[serde(skip_deserializing)]
    pub primary_language: String,
    pub time_limit: Option<Seconds>,
    pub memory_limit: Option<Mib>,
    pub num_processes: Option<OneProcess>,
    pub user_io: Option<UserIo>,
    #[serde(skip_deserializing)]
    pub infile: &'static str,
    #[serde(skip_deserializing)]
    pub outfile: &'static str,
    #[serde(skip_deserializing)]
    pub token_mode: &'static str,
    #[serde(skip_deserializing)]
    pub public_testcases: &'static str,
    #[serde(skip_deserializing)]
    pub score_mode: &'static str,
    pub score_type: Option<ScoreType>,
    /// For `Sum`, the points of each test. Otherwise each subtask's points, with its tests.
    pub score_type_parameters: Option<Value>,
    pub score_precision: Option<Number>,
    pub total_value: Option<Number>,
    pub n_input: Option<Number>,
    /// The older names of `name`, `time_limit` and `memory_limit`.
    pub nome_breve: Option<String>,
    pub timeout: Option<Seconds>,
    pub memlimit: Option<Mib>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum ScoreType {
    Sum,
    GroupMin,
    GroupMul,
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum UserIo {
    StdIo,
    FifoIo,
}

#[derive(Serialize, Deserialize)]
#[serde(try_from = "Number")]
pub struct OneProcess(pub u8);

impl TryFrom<Number> for OneProcess {
    type Error = &'static str;

    fn try_from(Number(count): Number) -> Result<Self, Self::Error> {
        let refusal = "asks for several solution processes, which is not supported";
        if count == 1.0 { Ok(Self(1)) } else { Err(refusal) }
    }
}
