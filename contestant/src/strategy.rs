//! The two ways to play. Each starts at `1 1 1` and needs no memory but its last theory.

use clap::ValueEnum;
use cluedo_protocol::{Part, Theory};

#[derive(Clone, Copy, Default, ValueEnum)]
pub enum Strategy {
    /// Replace the value that Jack names: at most 20 theories
    #[default]
    Eliminate,
    /// Try every theory in order: at most 360
    BruteForce,
}

impl Strategy {
    /// The theory to state after `refuted`, or `None` when there is none left.
    pub fn next(self, refuted: Theory, wrong: Part) -> Option<Theory> {
        let advance = |theory: Theory, part| theory.with(part, theory.get(part) + 1).ok();
        match self {
            Self::Eliminate => advance(refuted, wrong),
            Self::BruteForce => {
                let mut theory = refuted;
                for part in Part::ALL.into_iter().rev() {
                    match advance(theory, part) {
                        Some(next) => return Some(next),
                        None => theory = theory.with(part, 1).ok()?,
                    }
                }
                None
            }
        }
    }
}
