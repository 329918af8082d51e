//! The values and wire messages of Cluedo (IOI 2010), parsed and printed in one place.
//!
//! Jack, the judge, hides a murderer, a location and a weapon. Jill, the contestant, states a
//! [`Theory`] and gets a [`Reply`]: either it is correct, or one [`Part`] of it is wrong.
//!
//! ```text
//! judge       1          number of cases
//! contestant  ? 1 1 1    murderer, location, weapon
//! judge       2          the location is wrong
//! contestant  ? 1 2 1
//! judge       0          solved
//! ```
//!
//! This crate does no I/O. A whole contestant looks like this:
//!
//! ```no_run
//! use cluedo_protocol::{Reply, Request, Theory, parse_case_count};
//!
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let mut lines = std::io::stdin().lines();
//! let mut next_line = || lines.next().unwrap_or(Ok("-1".into()));
//! for _ in 0..parse_case_count(next_line()?.as_bytes())? {
//!     let mut theory = Theory::FIRST;
//!     loop {
//!         println!("{}", Request::Ask(theory)); // `println!` flushes at the newline
//!         match Reply::parse(next_line()?.as_bytes())? {
//!             Some(Reply::Wrong(part)) => theory = theory.with(part, theory.get(part) + 1)?,
//!             Some(Reply::Correct) => break,
//!             None => return Ok(()),
//!         }
//!     }
//! }
//! # Ok(())
//! # }
//! ```
#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod theory;
mod wire;

pub use theory::{Part, RangeError, Theory};
pub use wire::{MAX_LINE_BYTES, ParseError, Prefix, REJECTION, Reply, Request, parse_case_count};
