//! The points of a testset's tests, and its groups.

use itertools::Itertools;
use roxmltree::Node;

use super::xml::{all, stated, values};
use crate::fault::{Result, refuse, require};
use crate::problem::group::{Awards, Combine, Group, Member, Worth};
use crate::text;

/// The groups in the order of their first tests, which are numbered from `start`.
pub fn read(testset: Node, start: usize, is_percent: bool) -> Result<Vec<Group>> {
    let (tests, declared) = (all(testset, "tests/test"), all(testset, "groups/group"));
    let group_of = |test: &Node<'_, '_>| test.attribute("group").unwrap_or_default().to_owned();
    let names: Vec<_> = tests.iter().map(group_of).unique().collect();

    let mut groups = Vec::new();
    for name in &names {
        let node = declared.iter().find(|group| group.attribute("name") == Some(name)).copied();
        let is_complete = match node.and_then(|group| group.attribute("points-policy")) {
            None | Some("each-test") => false,
            Some("complete-group") => true,
            Some(other) => {
                refuse!("the points policy {} is not supported", text::quote(other.as_bytes()))
            }
        };
        let (mut members, mut sum) = (Vec::new(), 0.0);
        for (index, &test) in (start..).zip(&tests).filter(|(_, test)| group_of(test) == *name) {
            let points = stated(test, "points")?.unwrap_or_default();
            let most = if is_percent { 100.0 } else { points };
            // Polygon does not say what part of a test's points does to a complete group.
            let awards = match most {
                _ if is_complete => Awards::Whole(most),
                0.0 => Awards::Ignored,
                _ => Awards::OutOf(most, "see `points` in problem.xml".into()),
            };
            members.push(Member::Test(index, Worth { awards, ..Worth::of(points) }));
            sum += points;
        }
        let own = node.map(|it| stated(it, "points")).transpose()?.flatten().filter(|_| sum == 0.0);
        groups.push(Group {
            name: if name.is_empty() { "no group".to_owned() } else { text::name(name) },
            members,
            combine: if is_complete { Combine::IfAccepted(own) } else { Combine::Sum },
            stops_at_rejection: is_complete,
            is_shown: true,
            ..Group::default()
        });
    }
    for (place, name) in names.iter().enumerate() {
        for required in required_groups(name, &declared)? {
            let other = names.iter().position(|it| it == required);
            let tests: Vec<_> = other.into_iter().flat_map(|it| groups[it].as_required()).collect();
            groups[place].require(tests);
        }
    }
    Ok(groups)
}

/// The groups that `name` depends on, directly or not.
fn required_groups<'a>(name: &'a str, declared: &[Node<'a, '_>]) -> Result<Vec<&'a str>> {
    let (mut required, mut pending) = (Vec::new(), vec![name]);
    while let Some(next) = pending.pop() {
        let group = declared.iter().find(|group| group.attribute("name") == Some(next));
        require!(
            group.is_some() || next == name,
            "a group depends on {}, which is no group",
            text::quote(next.as_bytes())
        );
        for other in
            group.into_iter().flat_map(|&group| values(group, "dependencies/dependency", "group"))
        {
            require!(other != name, "group {} is in a cycle of dependencies", text::name(name));
            if !required.contains(&other) {
                required.push(other);
                pending.push(other);
            }
        }
    }
    Ok(required)
}
