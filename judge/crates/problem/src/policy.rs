//! The ways in which the judge treats one kind of problem differently from another.
//!
//! Whoever makes a `Problem` chooses its policy, so no other code needs to ask where the problem came
//! from. The default suits a problem that the command line defines.
//!
//! A package's host is the contest system that it was made for.

use std::path::{Path, PathBuf};

#[derive(Debug, Clone, Default)]
pub struct Policy {
    pub partial_groups: PartialGroups,
    pub limits: LimitSource,
    /// Generated tests and a worked-out time limit are cached until a file at this path changes.
    /// Without a path, they are made anew each time.
    pub cached_by: Option<PathBuf>,
    pub identity: Identity,
    /// Its author has said how it is scored. Otherwise it may come from a contest that has subtasks.
    pub states_scoring: bool,
}

/// How a group is scored when the user chooses only some of its tests.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum PartialGroups {
    /// As if the chosen tests were all that it has.
    #[default]
    ScoreChosenTests,
    /// It earns nothing, so that no score is higher than the host's could be.
    EarnNothing,
}

/// Who sets a solution's limits on time and memory, unless the user types them.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum LimitSource {
    /// The judge's defaults apply.
    #[default]
    Judge,
    /// The problem does. Where it states none, a solution that exceeds the judge's default is refused
    /// and gets no verdict, since its host might allow more.
    Problem,
}

/// What tells this problem from another in saved results.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Identity {
    /// The path of its interactor, or its name if it has none.
    #[default]
    Interactor,
    Name,
}

impl Policy {
    /// The policy of a contest system's package, which is the folder or the zip at `path`.
    pub fn of_package(path: &Path) -> Self {
        Self {
            partial_groups: PartialGroups::EarnNothing,
            limits: LimitSource::Problem,
            cached_by: Some(path.to_owned()),
            identity: Identity::Name,
            states_scoring: true,
        }
    }
}
