//! The built-in problem.

pub mod dialect;
pub mod dialogue;
pub mod excerpt;
pub mod explain;
pub mod export;
pub mod game;
pub mod guess;
pub mod interactor;
pub mod lines;
pub mod shrink;
pub mod stubs;
pub mod tally;
pub mod trial;
pub mod verify;
