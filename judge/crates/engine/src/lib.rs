//! Judges solutions: a problem and a solution go in, and a [`Report`] comes out.
//!
//! An [`Engine`] is a problem whose programs have been built. An [`Assessment`] judges one solution
//! on it. Choosing the tests, skipping them and scoring the groups happen here for every problem, and
//! only the playing of one test is left to the problem's [`flow`]. [`check`], [`validation`] and
//! [`probe`] test the problem itself.

mod assessment;
pub mod check;
pub mod flow;
mod limits;
pub mod probe;
mod report;
mod rules;
mod scorer;
mod scoring;
mod setup;
mod tally;
mod typed;
pub mod validation;
mod warning;

pub use assessment::{Assessment, Purpose};
pub use report::{
    CheckedSolution, GroupResult, Queries, Report, Score, Student, TestResult, WithoutSubtasks,
};
pub use setup::Engine;
pub use tally::Tally;
pub use typed::Typed;
pub use warning::{Warn, Warning};
