//! Subtasks, and the rules under which one play of a test decides them all.

use super::{Dialect, Rules};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Subtask {
    /// 0 for a limit of the user's own.
    pub id: u8,
    pub limit: u32,
    pub points: u32,
}

impl Subtask {
    pub const EASY: Self = Self { id: 1, limit: 360, points: 50 };
    pub const HARD: Self = Self { id: 2, limit: 20, points: 50 };
    pub const BOTH: [Self; 2] = [Self::EASY, Self::HARD];

    pub fn with_id(id: u8) -> Option<Self> {
        Self::BOTH.into_iter().find(|subtask| subtask.id == id)
    }

    pub fn with_limit(limit: u32) -> Self {
        Self { id: 0, limit, points: 100 }
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Scheme {
    #[default]
    Both,
    Only(Subtask),
}

impl Scheme {
    /// The loosest limit comes first.
    pub fn subtasks(self) -> Vec<Subtask> {
        match self {
            Self::Both => Subtask::BOTH.to_vec(),
            Self::Only(subtask) => vec![subtask],
        }
    }

    /// The lowest of its subtasks' limits.
    pub fn target(self) -> u32 {
        self.rules(Dialect::default()).target
    }

    pub fn rules(self, dialect: Dialect) -> Rules {
        let (loose, tight) = match self {
            Self::Both => (Subtask::EASY, Subtask::HARD),
            Self::Only(subtask) => (subtask, subtask),
        };
        Rules { limit: loose.limit, target: tight.limit, dialect }
    }
}
