//! Tests and scoring since format 2023-07: one level of groups below `secret`.

use std::path::Path;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use super::data::{Data, Item, name_of};
use super::settings::{GROUP, LEGACY_GROUP, SAMPLE, SECRET};
use crate::fault::{Result, refuse, require};
use crate::files::with_suffix;
use crate::format::folder::NOT_GENERATED;
use crate::format::settings::{Number, Words, inherit};
use crate::problem::group::{Awards, Combine, Group, Member, Worth};
use crate::text;

/// The settings of a group, or of one test.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
#[expect(dead_code, reason = "the keys that cannot change a score are listed only to allow them")]
struct GroupYaml {
    max_score: Option<MaxScore>,
    score_aggregation: Option<Aggregation>,
    require_pass: Option<Words>,
    output_validator_args: Option<Words>,
    output_validator_flags: Option<Words>,
    args: Option<Words>,
    input_validator_args: Option<IgnoredAny>,
    input_validator_flags: Option<IgnoredAny>,
    input_visualizer_args: Option<IgnoredAny>,
    output_visualizer_args: Option<IgnoredAny>,
    static_validator_args: Option<IgnoredAny>,
    full_feedback: Option<IgnoredAny>,
    hint: Option<IgnoredAny>,
    description: Option<IgnoredAny>,
}

/// `None` stands for `unbounded`.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "String")]
struct MaxScore(Option<f64>);

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Aggregation {
    PassFail,
    Sum,
    Min,
}

pub fn read(data: &mut Data, is_scored: bool) -> Result<Group> {
    let (root, secret) =
        (GroupYaml::of_folder(data, "data".as_ref(), &Value::Null)?.1, Path::new(SECRET));
    let samples = tests_below(data, SAMPLE.as_ref(), &root)?;
    if !is_scored {
        let tests = tests_below(data, secret, &root)?;
        let must_be_generated = tests.is_empty() && data.folder.has("generators");
        require!(!must_be_generated, "{SECRET} holds no tests; {NOT_GENERATED}");
        return Ok(Group::pass_fail(Member::tests([samples, tests].concat(), &Worth::of(1.0))));
    }
    let ((own, values), items) = (GroupYaml::of_folder(data, secret, &root)?, data.items(secret)?);
    let mut earlier = vec![("sample".to_owned(), samples.clone())];
    let is_group =
        |item: &Item| matches!(item, Item::Folder(it) if data.folder.has(it.join(GROUP)));
    let mut scored = if items.iter().any(is_group) {
        let mut members = Vec::new();
        for item in &items {
            let Item::Folder(folder) = item else {
                refuse!("{SECRET} holds both groups and tests")
            };
            let (inner, _) = GroupYaml::of_folder(data, folder, &Value::Null)?;
            require!(
                inner.max_score.is_some(),
                "{}/{GROUP} gives no `max_score`",
                text::name(folder)
            );
            let tests = tests_below(data, folder, &values)?;
            let mut group = of_tests(folder, &inner, &tests, Aggregation::PassFail)?;
            group.requires = required(folder, &inner, &earlier)?;
            earlier.push((group.name.clone(), [tests, group.requires.clone()].concat()));
            members.push(Member::Group(group));
        }
        let combine = own.combine(secret, Aggregation::Sum)?;
        Group { name: name_of(secret), members, combine, cap: own.most(), ..Group::default() }
    } else {
        of_tests(secret, &own, &tests_below(data, secret, &root)?, Aggregation::Sum)?
    };
    scored.requires = required(secret, &own, &earlier[..1])?;
    let mut members = Member::tests(samples, &Worth::of(0.0));
    members.push(Member::Group(scored));
    Ok(Group { members, ..Group::default() })
}

fn of_tests(
    path: &Path,
    settings: &GroupYaml,
    tests: &[usize],
    usual: Aggregation,
) -> Result<Group> {
    require!(!tests.is_empty(), "{} holds no tests; {NOT_GENERATED}", text::name(path));
    let combine = settings.combine(path, usual)?;
    let out_of = |points| Worth {
        awards: Awards::OutOf(points, format!("see `max_score` of {}", text::name(path))),
        ..Worth::of(points)
    };
    let worth = match (&combine, settings.most()) {
        (Combine::IfAccepted(_), _) => Worth::of(1.0),
        (_, None) => Worth { awards: Awards::Unbounded, ..Worth::of(0.0) },
        (Combine::Sum, Some(most)) => out_of(most / tests.len() as f64),
        (_, Some(most)) => out_of(most),
    };
    Ok(Group {
        name: name_of(path),
        members: Member::tests(tests.to_vec(), &worth),
        stops_at_rejection: combine != Combine::Sum,
        combine,
        is_shown: true,
        ..Group::default()
    })
}

/// The tests of the groups that must pass first.
fn required(
    path: &Path,
    settings: &GroupYaml,
    earlier: &[(String, Vec<usize>)],
) -> Result<Vec<usize>> {
    let mut tests = std::collections::BTreeSet::new();
    for name in Words::all(&settings.require_pass) {
        let is_named = |own: &str| own == name || own.strip_prefix("secret/") == Some(name);
        let Some((_, own)) = earlier.iter().find(|(own, _)| is_named(own)) else {
            refuse!(
                "{}/{GROUP}: `require_pass` names {name}, which is no earlier group; a cycle cannot be judged",
                text::name(path)
            )
        };
        tests.extend(own.iter().copied());
    }
    Ok(tests.into_iter().collect())
}

/// Every test at any depth, each with the validator's arguments that are nearest to it.
fn tests_below(data: &mut Data, path: &Path, parent: &Value) -> Result<Vec<usize>> {
    let (own, values) = GroupYaml::of_folder(data, path, &Value::Null)?;
    let is_scored =
        own.max_score.is_some() || own.score_aggregation.is_some() || own.require_pass.is_some();
    let is_nested = is_scored && path.iter().count() > 3;
    require!(!is_nested, "{}: groups within groups are not supported", text::name(path));
    let (inherited, mut tests) = (inherit(values, parent), Vec::new());
    for item in data.items(path)? {
        match item {
            Item::Folder(inner) => tests.extend(tests_below(data, &inner, &inherited)?),
            Item::Test(stem) => {
                let (own, _) = GroupYaml::read(data, &with_suffix(&stem, "yaml"), &inherited)?;
                let arguments = [&own.output_validator_args, &own.output_validator_flags];
                tests.push(data.add(&stem, arguments.map(Words::all).concat())?);
            }
        }
    }
    Ok(tests)
}

impl GroupYaml {
    fn read(data: &Data, file: &Path, parent: &Value) -> Result<(Self, Value)> {
        let (own, values) = data.settings::<Self>(file, parent)?;
        require!(
            Words::all(&own.args).is_empty(),
            "{}: `args` gives the solution arguments, which is not supported",
            text::name(file)
        );
        Ok((own, values))
    }

    /// The drafts of 2023-07 still gave the file its legacy name.
    fn of_folder(data: &Data, folder: &Path, parent: &Value) -> Result<(Self, Value)> {
        let (_, draft) = Self::read(data, &folder.join(LEGACY_GROUP), parent)?;
        Self::read(data, &folder.join(GROUP), &draft)
    }

    fn most(&self) -> Option<f64> {
        self.max_score.map_or(Some(100.0), |it| it.0)
    }

    fn combine(&self, path: &Path, usual: Aggregation) -> Result<Combine> {
        Ok(match self.score_aggregation.unwrap_or(usual) {
            Aggregation::PassFail if self.most().is_none() => {
                refuse!(
                    "{}/{GROUP}: `max_score` must be a number in a pass-fail group",
                    text::name(path)
                )
            }
            Aggregation::PassFail => Combine::IfAccepted(self.most()),
            Aggregation::Sum => Combine::Sum,
            Aggregation::Min => Combine::Min,
        })
    }
}

impl TryFrom<String> for MaxScore {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let is_unbounded = text.eq_ignore_ascii_case("unbounded");
        Ok(Self(if is_unbounded { None } else { Some(Number::try_from(text)?.0) }))
    }
}
