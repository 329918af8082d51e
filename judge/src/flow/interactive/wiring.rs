//! The pipes and FIFOs between a solution and its interactor.

use std::fs::File;
use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::fs::{OpenOptionsExt, symlink};
use std::path::{Path, PathBuf};

use rustix::fs::{CWD, Mode, mkfifoat};

use super::watch::SOLUTION;
use crate::flow::convention::{CMS_FIFOS, CMS_INPUT, CMS_STDOUT};
use crate::process::watch::HOST;
use crate::process::{Link, pipe};

/// The places of the two links in [`Wiring::links`].
pub const TO_INTERACTOR: usize = 0;
pub const TO_SOLUTION: usize = 1;

pub struct Wiring {
    pub links: [Link; 2],
    /// Its stdin and stdout.
    pub solution: [OwnedFd; 2],
    pub interactor: [OwnedFd; 2],
    /// The FIFO that the interactor reads, if it opens one.
    pub fifo: Option<PathBuf>,
}

impl Wiring {
    pub fn pipes(is_relayed: bool) -> io::Result<Self> {
        let (to_interactor, interactor_in, solution_out) = Link::new(SOLUTION, HOST, is_relayed)?;
        let (to_solution, solution_in, interactor_out) = Link::new(HOST, SOLUTION, is_relayed)?;
        let (solution, interactor) = ([solution_in, solution_out], [interactor_in, interactor_out]);
        Ok(Self { links: [to_interactor, to_solution], solution, interactor, fifo: None })
    }

    /// Lays out `folder` as CMS does. FIFOs are always relayed. The judge holds both of them open, so
    /// the interactor may open them in any order, or never.
    pub fn fifos(folder: &Path, input: &Path) -> io::Result<Self> {
        symlink(input, folder.join(CMS_INPUT))?;
        let (stdin, stdout) = (File::open(input)?, File::create(folder.join(CMS_STDOUT))?);
        let [from, to] = &CMS_FIFOS.map(|name| folder.join(name));
        for path in [from, to] {
            mkfifoat(CWD, path, Mode::RUSR | Mode::WUSR)?;
        }
        let (interactor_in, interactor_out) = (open(from, false)?, open(to, false)?);
        let ((source, solution_out), (solution_in, sink)) = (pipe::new()?, pipe::new()?);
        let links = [
            Link::relayed(SOLUTION, HOST, source, open(from, true)?, &interactor_in)?,
            Link::relayed(HOST, SOLUTION, interactor_out, sink, &solution_in)?,
        ];
        let (solution, interactor) = ([solution_in, solution_out], [stdin.into(), stdout.into()]);
        Ok(Self { links, solution, interactor, fifo: Some(from.to_owned()) })
    }
}

/// Shows the end to a reader who opened the FIFO after its last writer had left, and is stuck there.
pub fn release_late_reader(fifo: &Path) {
    let _ = open(fifo, true);
}

fn open(fifo: &Path, writes: bool) -> io::Result<OwnedFd> {
    let flags = libc::O_NONBLOCK | libc::O_NOFOLLOW;
    File::options().read(!writes).write(writes).custom_flags(flags).open(fifo).map(OwnedFd::from)
}
