//! CMS's italy_yaml format, which task-maker writes too, for the task type Communication.

mod read;
mod settings;
mod write;

pub use read::{named, stubs, subtask};
pub use settings::{OneProcess, UserIo};

use super::host::{Format, Host};
use crate::problem::Convention;

pub const FORMAT: Format = Format { marker: settings::TASK, read: read::read, hosts: &[CMS] };

const CMS: Host = Host {
    name: "cms",
    about: "CMS, in the italy_yaml format",
    convention: Convention::Cms,
    stub_languages: &["c", "cpp", "pas"],
    statements: (&["pdf"], ""),
    needs_executable: true,
    notes: include_str!("upload.md"),
    write: write::write,
    ..Host::USUAL
};
