//! What one test's end means, and its transcript.

mod transcript;
pub mod verdict;

pub use transcript::Transcript;
pub use verdict::{Cause, Verdict};
