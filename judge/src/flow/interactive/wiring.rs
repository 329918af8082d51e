//! The pipes and FIFOs between a solution and its interactor.

use std::fs::File;
use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use rustix::fs::{CWD, Mode, mkfifoat};

use crate::process::PipeId;
use crate::process::link::{Link, enlarge, pipe};

pub struct Wiring {
    pub to_interactor: Link,
    pub to_solution: Link,
    pub solution: Ends,
    pub interactor: Ends,
    /// The FIFO that the interactor reads, if it opens one.
    pub fifo: Option<PathBuf>,
}

/// What one program is given, and the pipes on which it may be found waiting.
pub struct Ends {
    pub stdin: OwnedFd,
    pub stdout: OwnedFd,
    pub input: PipeId,
    pub output: PipeId,
}

impl Ends {
    fn new(stdin: OwnedFd, stdout: OwnedFd) -> io::Result<Self> {
        Ok(Self { input: PipeId::of(&stdin)?, output: PipeId::of(&stdout)?, stdin, stdout })
    }
}

impl Wiring {
    pub fn pipes(is_relayed: bool) -> io::Result<Self> {
        let (to_interactor, interactor_in, solution_out) = link(is_relayed, true)?;
        let (to_solution, solution_in, interactor_out) = link(is_relayed, false)?;
        let (solution, interactor) =
            (Ends::new(solution_in, solution_out)?, Ends::new(interactor_in, interactor_out)?);
        Ok(Self { to_interactor, to_solution, solution, interactor, fifo: None })
    }

    /// Always relayed: the judge holds both FIFOs open, so the interactor may open them in any
    /// order, or never.
    pub fn fifos(
        [from_solution, to_solution]: [&Path; 2],
        stdin: File,
        stdout: File,
    ) -> io::Result<Self> {
        let open = |path, writes: bool| {
            File::options()
                .read(!writes)
                .write(writes)
                .custom_flags(libc::O_NONBLOCK)
                .open(path)
                .map(OwnedFd::from)
        };
        for path in [from_solution, to_solution] {
            mkfifoat(CWD, path, Mode::RUSR | Mode::WUSR)?;
        }
        let (interactor_in, interactor_out) =
            (open(from_solution, false)?, open(to_solution, false)?);
        let (input, output) = (PipeId::of(&interactor_in)?, PipeId::of(&interactor_out)?);
        let ((source, solution_out), (solution_in, sink)) = (pipe()?, pipe()?);
        Ok(Self {
            to_interactor: Link::relayed(source, open(from_solution, true)?, &interactor_in, true)?,
            to_solution: Link::relayed(interactor_out, sink, &solution_in, false)?,
            solution: Ends::new(solution_in, solution_out)?,
            interactor: Ends { stdin: stdin.into(), stdout: stdout.into(), input, output },
            fifo: Some(from_solution.to_owned()),
        })
    }
}

/// Shows the end to a reader who opened the FIFO after its last writer had left, and is stuck there.
pub fn release_late_reader(fifo: &Path) {
    let _ =
        File::options().write(true).custom_flags(libc::O_NONBLOCK | libc::O_NOFOLLOW).open(fifo);
}

/// Also returns the ends for the reader and the writer.
fn link(is_relayed: bool, withholds_end: bool) -> io::Result<(Link, OwnedFd, OwnedFd)> {
    let (read, write) = pipe()?;
    if !is_relayed && enlarge(&read) {
        return Ok((Link::direct(&read, &write, withholds_end)?, read, write));
    }
    let (source, their_write) = pipe()?;
    Ok((Link::relayed(source, write, &read, withholds_end)?, read, their_write))
}
