//! `settings.json`, in either of its forms.
//!
//! omegaUp keeps one with each problem, in which a bare number is seconds. Authors who upload from a
//! repository write one that has `misc` too, in which a bare number is milliseconds.

use std::time::Duration;

use cluedo_base::fault::{Result, refuse, require};
use cluedo_base::text::{self, regex};
use cluedo_base::units::Bytes;
use serde::Deserialize;

use crate::format::folder::Folder;
use crate::format::settings::{self, Names, Number, Seconds, Size};

pub const FILE: &str = "settings.json";

#[rustfmt::skip]
const HARMLESS: Names = &[
    // They describe the problem, or say who may see and submit to it.
    "title", "source", "alias", "visibility", "languages", "email_clarifications", "admins",
    "admin-groups", "tags", "Slow",
    // The files in `interactive`, and the validator's extension, show the same.
    "Interactive", "Lang",
    // They protect the host's machines.
    "InputLimit", "OutputLimit", "ExtraWallTime",
];

#[derive(Default, Deserialize)]
pub struct Settings {
    pub cases: Option<Vec<CaseGroup>>,
    #[serde(default)]
    pub limits: Limits,
    #[serde(default)]
    pub validator: Validator,
    pub misc: Option<Misc>,
}

#[derive(Deserialize)]
pub struct CaseGroup {
    pub name: String,
    pub cases: Vec<Case>,
}

#[derive(Deserialize)]
pub struct Case {
    pub name: String,
    pub weight: Number,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct Limits {
    pub time_limit: Option<String>,
    pub overall_wall_time_limit: Option<String>,
    pub memory_limit: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct Validator {
    pub name: Option<ValidatorName>,
    pub tolerance: Option<Number>,
    pub group_score_policy: Option<GroupPolicy>,
    /// They hold for `Main` too.
    #[serde(default)]
    pub limits: Limits,
}

#[derive(Deserialize)]
pub struct Misc {
    group_score_policy: Option<GroupPolicy>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ValidatorName {
    Token,
    TokenCaseless,
    TokenNumeric,
    Literal,
    Custom,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum GroupPolicy {
    #[default]
    #[serde(alias = "")]
    SumIfNotZero,
    Min,
}

impl Settings {
    pub fn read(folder: &Folder) -> Result<Self> {
        settings::read(folder, FILE, HARMLESS)
    }

    pub fn tolerance(&self) -> Option<f64> {
        self.validator.tolerance.map(|it| it.0)
    }

    pub fn group_policy(&self) -> Result<GroupPolicy> {
        let of_validator = self.validator.group_score_policy;
        let of_misc = self.misc.as_ref().and_then(|misc| misc.group_score_policy);
        require!(
            of_validator.zip(of_misc).is_none_or(|(a, b)| a == b),
            "{FILE}: `GroupScorePolicy` and `group_score_policy` differ"
        );
        Ok(of_validator.or(of_misc).unwrap_or_default())
    }

    pub fn time_limit(&self) -> Result<Option<Duration>> {
        self.time(&self.limits.time_limit)
    }

    pub fn total_time_limit(&self) -> Result<Option<Duration>> {
        self.time(&self.limits.overall_wall_time_limit)
    }

    /// For `Main` and a custom validator.
    pub fn jury_time_limit(&self) -> Result<Option<Duration>> {
        let own = self.time(&self.validator.limits.time_limit)?;
        Ok(own.or(self.time_limit()?))
    }

    pub fn memory_limit(&self) -> Result<Option<Bytes>> {
        let Some(typed) = &self.limits.memory_limit else {
            return Ok(None);
        };
        let units = [
            ("", 1.0),
            ("KiB", 1024.0),
            ("MiB", 1024.0 * 1024.0),
            ("GiB", 1024.0 * 1024.0 * 1024.0),
        ];
        match amount(typed, &units).map(Size::<1>::try_from) {
            Some(Ok(Size(bytes))) => Ok(Some(bytes)),
            _ => refuse!("{FILE}: `MemoryLimit` cannot be {}", text::name(typed)),
        }
    }

    fn time(&self, typed: &Option<String>) -> Result<Option<Duration>> {
        let Some(typed) = typed else {
            return Ok(None);
        };
        let bare = if self.misc.is_some() { 0.001 } else { 1.0 };
        let units = [("", bare), ("ms", 0.001), ("s", 1.0), ("m", 60.0)];
        match amount(typed, &units).map(Seconds::try_from) {
            Some(Ok(Seconds(time))) => Ok(Some(time)),
            _ => refuse!("{FILE}: a time limit cannot be {}", text::name(typed)),
        }
    }
}

/// The sum of numbers with units, as in `1m30s`.
fn amount(typed: &str, units: &[(&str, f64)]) -> Option<Number> {
    let mut total = 0.0;
    for part in regex!(r"([\d.]+|^)([^\d.]*)").captures_iter(typed) {
        let (_, factor) = units.iter().find(|(unit, _)| *unit == &part[2])?;
        total += part[1].parse::<f64>().ok()? * factor;
    }
    Some(Number(total))
}
