//! `config.json`, in which a task for TLX states its limits and subtasks.
//!
//! The newer form lists each test group's subtasks by their numbers. The older has a switch for every
//! subtask, and other names for some keys.

use cluedo_base::fault::{Result, refuse, require};
use serde::Deserialize;
use serde_json::Value;

use super::Stated;
use crate::format::folder::Folder;
use crate::format::settings::{self, Mib, Names, Number, Seconds};

pub const FILE: &str = "config.json";

#[rustfmt::skip]
const HARMLESS: Names = &[
    // They describe the task.
    "title", "title_en", "title_id",
    // The communicator shows the same.
    "interactive",
    // It lists the verdicts that the authors expect.
    "solutions",
];

#[derive(Deserialize)]
struct Config {
    time_limit: Option<Seconds>,
    time_limit_ms: Option<Number>,
    memory_limit: Option<Mib>,
    memory_limit_mb: Option<Mib>,
    samples: Option<Vec<Vec<Value>>>,
    sample_cases: Option<Vec<Vec<Value>>>,
    test_groups: Vec<Vec<Value>>,
    points: Vec<Number>,
}

/// `None` if there is no such file, or if it is some other tool's.
pub fn read(folder: &Folder) -> Result<Option<Stated>> {
    if !folder.has(FILE) || !folder.read(FILE)?.contains("\"test_groups\"") {
        return Ok(None);
    }
    let config: Config = settings::read(folder, FILE, HARMLESS)?;
    require!(!config.points.is_empty(), "{FILE}: `points` is empty");

    let mut time_limit = config.time_limit;
    if let Some(Number(milliseconds)) = config.time_limit_ms {
        let seconds = Seconds::try_from(Number(milliseconds / 1000.0));
        time_limit = Some(seconds.map_err(|fault| fault.about("`time_limit_ms`"))?);
    }
    let memory_limit = config.memory_limit.or(config.memory_limit_mb);
    let samples = config.samples.or(config.sample_cases).unwrap_or_default();

    Ok(Some(Stated {
        time_limit: time_limit.map(|limit| limit.0),
        memory_limit: memory_limit.map(|limit| limit.0),
        points: config.points.iter().map(|points| points.0).collect(),
        samples: subtasks_of_each(&samples)?,
        test_groups: subtasks_of_each(&config.test_groups)?,
        ..Stated::default()
    }))
}

fn subtasks_of_each(rows: &[Vec<Value>]) -> Result<Vec<Vec<usize>>> {
    rows.iter().map(|row| subtasks(row)).collect()
}

fn subtasks(row: &[Value]) -> Result<Vec<usize>> {
    let mut numbers = Vec::new();
    for (entry, place) in row.iter().zip(1..) {
        match (entry.as_bool(), entry.as_u64()) {
            (Some(true), _) => numbers.push(place),
            // TLX keeps the samples in a subtask 0, which has no points.
            (Some(false), _) | (_, Some(0)) => {}
            (_, Some(number)) => numbers.push(number as usize),
            _ => refuse!("{FILE}: subtasks must be listed by their numbers, or as true and false"),
        }
    }
    Ok(numbers)
}
