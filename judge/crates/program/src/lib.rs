//! Turns a file, a folder or a typed command into a [`Program`] that can be run.
//!
//! A [`Reader`] reads what was handed in (`submission`). If that is a folder, `start` finds the
//! source at which its program starts. A [`Job`] then builds the source (`build`) as the language
//! table says (`language`), with the tools of this machine (`toolchain`), and keeps the result
//! (`cache`). When a build or a run fails, `diagnosis` says why.

mod build;
mod cache;
mod diagnosis;
mod language;
mod program;
mod settings;
mod start;
mod submission;
mod toolchain;
mod warning;

pub use build::job::{Builder, Job};
pub use build::precompiler;
pub use build::scripted::is_scripted;
pub use build::stubs::{Interface, Stubs, Style, Symbols};
pub use cache::fact::Fact;
pub use cache::key::{Key, Stamp};
pub use cache::{CacheEntry, lasting_root as cache_folder};
pub use diagnosis::alias::Alias;
pub use diagnosis::diagnostics::{absolute_places, missing_headers};
pub use diagnosis::exception::Exception;
pub use diagnosis::{hints, tokens};
pub use language::table::Languages;
pub use language::template;
pub use language::{Language, Standard, StubKind};
pub use program::Program;
pub use settings::{Library, Settings};
pub use start::search::Rank;
pub use submission::bundle::{Bundle, File, is_passed_over};
pub use submission::contents::{is_named_main, read_bytes, without_txt};
pub use submission::imports;
pub use submission::source::{Part, Source};
pub use submission::{Reader, Submission};
pub use warning::Warning;
