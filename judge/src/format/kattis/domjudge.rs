//! The time limit, as DOMjudge's own two files state it.

use std::time::Duration;

use serde::Deserialize;
use serde_json::{Map, Value};

use super::settings::{DOMJUDGE_INI, TIME_LIMIT};
use crate::fault::Result;
use crate::format::folder::Folder;
use crate::format::settings::{Names, Seconds, convert};

/// What DOMjudge's importer gives a problem that states no limit.
const USUAL_TIME: Duration = Duration::from_secs(10);

#[rustfmt::skip]
const HARMLESS: Names = &[
    // They place the problem in a contest.
    "name", "externalid", "probid", "short-name", "color", "points", "allow_submit", "allow_judge",
    // They name programs on the server, which the package's own validator replaces.
    "special_run", "special_compare",
];

#[derive(Deserialize)]
struct Ini {
    timelimit: Option<Seconds>,
}

pub fn ini(time: Duration) -> String {
    format!("timelimit = {}\n", time.as_secs_f64())
}

pub fn time_limit(folder: &Folder) -> Result<Option<Duration>> {
    let setting = |line: &str| {
        let (key, value) = line.split([';', '#']).next()?.split_once('=')?;
        Some((key.trim().to_owned(), value.trim().trim_matches(['\'', '"']).into()))
    };
    let values: Map<_, _> =
        folder.read_settings(DOMJUDGE_INI)?.lines().filter_map(setting).collect();
    let mut stated = convert::<Ini>(&values.into(), DOMJUDGE_INI, HARMLESS)?.timelimit;
    if stated.is_none() && folder.has(TIME_LIMIT) {
        stated = Some(convert(&Value::from(folder.read(TIME_LIMIT)?), TIME_LIMIT, &[])?);
    }
    Ok(stated.map(|it| it.0).or(folder.has(DOMJUDGE_INI).then_some(USUAL_TIME)))
}
