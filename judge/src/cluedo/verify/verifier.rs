//! What is to be proved, and within which means.

use std::time::Duration;

use crate::cluedo::Options;
use crate::cluedo::game::Dialect;
use crate::engine::Assessment;
use crate::process::pool::Pool;
use crate::program::Program;

pub const DEFAULT_BUDGET: Duration = Duration::from_secs(30);

#[derive(Clone, Copy)]
pub enum Budget {
    /// With this one, a proof that clearly cannot end in time is not attempted.
    Default,
    Given(Duration),
    Unlimited,
}

impl Budget {
    pub fn limit(self) -> Option<Duration> {
        match self {
            Self::Default => Some(DEFAULT_BUDGET),
            Self::Given(limit) => Some(limit),
            Self::Unlimited => None,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Verifier<'a> {
    /// The built-in suite, which is played first to find common bugs early.
    pub assessment: Assessment<'a>,
    pub options: Options,
    pub program: &'a Program,
    pub pool: Pool,
    pub budget: Budget,
    /// The command that runs the proof without a budget.
    pub unlimited: &'a str,
    /// The most cases to deal to one process.
    pub max_cases: u64,
}

impl Verifier<'_> {
    pub fn dialect(self) -> Dialect {
        self.options.rules(self.program).dialect
    }
}
