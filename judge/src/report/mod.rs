//! Results in, bytes out: one file for each format.

mod chart;
pub mod csv;
pub mod html;
pub mod json;
pub mod junit;
mod results;
pub mod terminal;

pub use results::{Format, Results};
