//! What one test earns within a group.
//!
//! Formats disagree on what a score from an interactor means: a share, points out of some maximum, or
//! nothing at all. The reader records that in the test's `Worth`, which turns an outcome into points.
//!
//! An outcome is a test's verdict, together with its award: the points or the share that the
//! interactor gave, if any.

use cluedo_base::fault::{Fault, Result, refuse, require};
use cluedo_base::flag::Flag;
use cluedo_base::units::{Points, TOLERANCE};

use super::{Award, Outcome, Verdict};

/// What a test is worth in one group.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Worth {
    /// Its points when it is accepted without an award.
    pub accepted: f64,
    pub rejected: f64,
    pub awards: Awards,
    /// Part of its points is rounded down to a whole number.
    pub rounds_down: bool,
}

/// What points from an interactor mean.
#[derive(Debug, Clone, Default, PartialEq)]
pub enum Awards {
    /// So many are full marks. The text says where that number comes from.
    OutOf(f64, String),
    /// They count as they are given, and have no known maximum.
    Unbounded { is_required: bool },
    /// They count as they are given, and full marks are what the test earns without them.
    Absolute,
    /// They count as they are given, up to what the test earns without them. A share is one of that.
    Capped,
    /// As `OutOf`, but less than full marks earn nothing.
    AllOrNothing(f64, String),
    /// They change nothing.
    Ignored,
    /// So many are full marks, and the format gives no meaning to fewer.
    Whole(f64),
    /// The format gives no meaning to anything but the test's own points.
    #[default]
    Undefined,
}

impl Worth {
    pub fn of(points: f64) -> Self {
        Self {
            accepted: points,
            ..Self::default()
        }
    }

    /// It earns nothing, and passes with any award.
    pub fn passing() -> Self {
        Self {
            awards: Awards::Ignored,
            ..Self::default()
        }
    }

    /// The points that the outcome earns. An award to which the format gives no meaning is refused.
    pub fn points(&self, outcome: Outcome) -> Result<f64> {
        if outcome.verdict != Verdict::Ac {
            return Ok(self.rejected);
        }

        match (outcome.award, &self.awards) {
            (Some(Award::Points(points)), Awards::Unbounded { .. } | Awards::Absolute) => {
                Ok(points)
            }
            (_, Awards::Unbounded { is_required: true }) => {
                let cause = "the interactor accepted without the score.txt that the package needs";
                Err(Fault::Judge(cause.into()))
            }
            _ if self.accepted == 0.0 => Ok(0.0),
            (None, _) | (_, Awards::Ignored) => Ok(self.accepted),
            (Some(Award::Points(points)), _) => self.for_points(points),
            (Some(Award::Fraction(share)), _) => self.for_fraction(share),
        }
    }

    fn for_points(&self, points: f64) -> Result<f64> {
        match &self.awards {
            Awards::OutOf(most, source) => Ok(self.accepted * share_of(points, *most, source)?),
            Awards::AllOrNothing(most, source) => {
                self.for_fraction(share_of(points, *most, source)?)
            }
            Awards::Capped => Ok(points.min(self.accepted)),
            Awards::Whole(most) if points == *most => Ok(self.accepted),
            Awards::Undefined if points == self.accepted => Ok(points),
            _ => refuse_score(points),
        }
    }

    fn for_fraction(&self, share: f64) -> Result<f64> {
        match self.awards {
            Awards::OutOf(..) if self.rounds_down && share < 1.0 => {
                Ok((self.accepted * share).floor())
            }
            Awards::OutOf(..) | Awards::Capped => Ok(self.accepted * share),
            Awards::AllOrNothing(..) if is_part(share) => Ok(0.0),
            Awards::AllOrNothing(..) => Ok(self.accepted),
            _ if share == 1.0 => Ok(self.accepted),
            _ => refuse_score(share),
        }
    }

    /// The outcome's verdict, or PA for part of the points.
    pub fn verdict(&self, outcome: Outcome) -> Verdict {
        let share = match (outcome.award, &self.awards) {
            (
                Some(Award::Points(points)),
                Awards::OutOf(most, _) | Awards::AllOrNothing(most, _),
            ) => points / most,
            (Some(Award::Points(points)), Awards::Capped) if points < self.accepted => {
                points / self.accepted
            }
            (_, Awards::Ignored) => 1.0,
            (Some(Award::Fraction(share)), _) => share,
            _ => 1.0,
        };
        if outcome.verdict == Verdict::Ac && is_part(share) {
            Verdict::Pa
        } else {
            outcome.verdict
        }
    }
}

/// `source` says where `most` comes from.
fn share_of(points: f64, most: f64, source: &str) -> Result<f64> {
    require!(
        (0.0..=most + TOLERANCE).contains(&points),
        "the interactor gave {} points, and a test is out of {}; {source}",
        Points(points),
        Points(most)
    );
    Ok((points / most).min(1.0))
}

fn is_part(share: f64) -> bool {
    share < 1.0 - TOLERANCE / 1000.0
}

fn refuse_score(score: f64) -> Result<f64> {
    refuse!(
        "the interactor gave a score of {}, where the package or {} says only pass or fail",
        Points(score),
        Flag::PassFail
    )
}
