//! The built-in problem: Cluedo, of IOI 2010.

mod dialect;
mod dialogue;
mod excerpt;
mod explain;
pub mod export;
pub mod game;
pub mod guess;
mod hints;
pub mod interactor;
mod lines;
mod problem;
pub mod selection;
mod shrink;
pub mod starters;
mod stubs;
mod trial;
pub mod verify;

pub use problem::{Options, engine, smallest_failing_test};
