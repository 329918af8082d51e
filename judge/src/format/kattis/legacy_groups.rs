//! Legacy scoring: every folder is a group, and inherits its `testdata.yaml` key by key.

use std::path::Path;

use super::data::{Data, Item, with_suffix};
use super::name_of;
use crate::fault::{Result, require};
use crate::format::config::{self, Config};
use crate::problem::group::{Awards, Combine, Group, Member, Worth};
use crate::text;

const KEYS: [&str; 8] = [
    "on_reject",
    "grading",
    "grader_flags",
    "input_validator_flags",
    "output_validator_flags",
    "accept_score",
    "reject_score",
    "range",
];

struct Reader<'a, 'b> {
    data: &'a mut Data<'b>,
    /// From `problem.yaml`, where old packages keep settings that hold for every group.
    overrides: Config,
    validator_flags: Vec<String>,
    awards: Awards,
}

pub fn read(
    data: &mut Data,
    problem: &Config,
    is_scored: bool,
    validator_scores: bool,
) -> Result<Group> {
    let overrides = problem.section("scoring")?.inheriting(&problem.section("grading")?);
    overrides.allow_only(&[
        "objective",
        "show_test_data_groups",
        "on_reject",
        "accept_score",
        "reject_score",
        "range",
    ])?;
    overrides.choice("objective", &[("max", ())])?;
    let awards = if validator_scores { Awards::Unbounded } else { Awards::Undefined };
    let mut reader =
        Reader { data, overrides, validator_flags: problem.words("validator_flags")?, awards };
    let mut root = reader.group("data".as_ref(), &Config::default())?;
    require!(
        !is_scored || root.groups().iter().any(|group| group.name == "secret"),
        "data/secret holds no tests; a package whose tests must be generated is not supported"
    );
    if !is_scored {
        return Ok(Group::pass_fail(vec![Member::Group(root)]));
    }
    let ignores_sample = root.counts_last_only;
    for top in root.subgroups_mut().filter(|top| !(ignores_sample && top.name == "sample")) {
        top.subgroups_mut().for_each(|group| group.is_shown = true);
        top.is_shown = top.groups().len() == 1 && top.out_of() != Some(0.0);
    }
    // A solution that the root group rejects has no score.
    Ok(Group {
        members: vec![Member::Group(root)],
        combine: Combine::IfAccepted(None),
        ..Group::default()
    })
}

impl Reader<'_, '_> {
    fn group(&mut self, path: &Path, parent: &Config) -> Result<Group> {
        require!(
            !self.data.folder.has(path.join("test_group.yaml")),
            "{}/test_group.yaml needs `problem_format_version: 2025-09` in problem.yaml",
            text::name(path)
        );
        let own = self.data.config(&path.join("testdata.yaml"))?;
        own.allow_only(&KEYS)?;
        let config = self.overrides.clone().inheriting(&own).inheriting(parent);
        let worth = Worth {
            accepted: config.number("accept_score")?.unwrap_or(1.0),
            rejected: config.number("reject_score")?.unwrap_or(0.0),
            awards: self.awards.clone(),
        };
        let arguments =
            [self.validator_flags.clone(), config.words("output_validator_flags")?].concat();
        let mut members = Vec::new();
        for item in self.data.items(path)? {
            match item {
                Item::Folder(inner) => members.extend(
                    Some(self.group(&inner, &config)?)
                        .filter(|group| !group.members.is_empty())
                        .map(Member::Group),
                ),
                // Without its answer, a sample is only there to be shown.
                Item::Test(stem)
                    if path.starts_with("data/sample")
                        && !self.data.folder.has(with_suffix(&stem, "ans")) => {}
                Item::Test(stem) => {
                    self.data.folder.file(with_suffix(&stem, "ans"))?;
                    members.push(Member::Test(
                        self.data.add(&stem, arguments.clone())?,
                        worth.clone(),
                    ));
                }
            }
        }
        let on_reject =
            [("break", true), ("continue", false), ("first_error", true), ("grade", false)];
        let stops_at_rejection = config.choice("on_reject", &on_reject)?.unwrap_or(true);
        let mut group = Group {
            name: name_of(path),
            members,
            stops_at_rejection,
            cap: cap(&config)?,
            ..Group::default()
        };
        set_grader(&mut group, &config)?;
        Ok(group)
    }
}

fn cap(config: &Config) -> Result<Option<f64>> {
    match &*config.words("range")? {
        [] => Ok(None),
        [_, most] if most.parse::<f64>().is_ok() => Ok(config::number(most)),
        _ => Err(config.fault("range", "must be two numbers")),
    }
}

fn set_grader(group: &mut Group, config: &Config) -> Result<()> {
    let flags = config.words("grader_flags")?;
    if config.choice("grading", &[("default", false), ("custom", true)])? == Some(true) {
        group.combine = Combine::Custom(flags);
        return Ok(());
    }
    group.accepts.names_worst = true;
    for flag in flags {
        match flag.to_lowercase().as_str() {
            "sum" => group.combine = Combine::Sum,
            "avg" => group.combine = Combine::Average,
            "min" => group.combine = Combine::Min,
            "max" => group.combine = Combine::Max,
            "worst_error" | "no_errors" => {
                (group.accepts.names_worst, group.accepts.always) = (true, false)
            }
            "first_error" => (group.accepts.names_worst, group.accepts.always) = (false, false),
            "always_accept" => group.accepts.always = true,
            "accept_if_any_accepted" => group.accepts.if_any = true,
            // It is meant for the root, but is inherited, and problemtools obeys it wherever it can.
            "ignore_sample" => group.counts_last_only = group.members.len() <= 2,
            _ => {
                return Err(
                    config.fault("grader_flags", format!("has `{flag}`, which is not supported"))
                );
            }
        }
    }
    Ok(())
}
