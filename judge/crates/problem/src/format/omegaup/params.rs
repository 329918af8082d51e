//! `config.yaml`, in which older repositories keep the parameters with which they upload a problem.

use cluedo_base::fault::Result;
use serde::Deserialize;

use super::settings::{Limits, Settings, Validator, ValidatorName};
use crate::format::folder::Folder;
use crate::format::settings::{self, Names, Number};

pub const FILE: &str = "config.yaml";

#[rustfmt::skip]
const HARMLESS: Names = &[
    // They describe the problem, or say who may see and submit to it.
    "title", "source", "alias", "visibility", "languages", "email_clarifications", "admins",
    "admin-groups",
    // They are for the repository's own scripts.
    "interactive", "generate-output", "solution", "timeout",
    // They protect the host's machines.
    "output_limit", "stack_limit", "extra_wall_time",
];

#[derive(Deserialize)]
struct Config {
    params: Params,
}

/// Times are in milliseconds, and memory in KiB.
#[derive(Deserialize)]
struct Params {
    time_limit: Option<Number>,
    overall_wall_time_limit: Option<Number>,
    memory_limit: Option<Number>,
    validator: Option<ValidatorName>,
    validator_time_limit: Option<Number>,
}

pub fn read(folder: &Folder) -> Result<Settings> {
    let Config { params } = settings::read(folder, FILE, HARMLESS)?;
    Ok(Settings {
        limits: Limits {
            time_limit: with_unit(params.time_limit, "ms"),
            overall_wall_time_limit: with_unit(params.overall_wall_time_limit, "ms"),
            memory_limit: with_unit(params.memory_limit, "KiB"),
        },
        validator: Validator {
            name: params.validator,
            limits: Limits {
                time_limit: with_unit(params.validator_time_limit, "ms"),
                ..Limits::default()
            },
            ..Validator::default()
        },
        ..Settings::default()
    })
}

fn with_unit(number: Option<Number>, unit: &str) -> Option<String> {
    number.map(|Number(number)| format!("{number}{unit}"))
}
