//! A program under a supervisor, from the judge's side: its stderr and its end. Its input and
//! output are the caller's business.

use std::io;
use std::os::fd::{AsFd, BorrowedFd};
use std::time::Instant;

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::UnixStream;
use tokio::net::unix::pipe::Receiver;

use super::stderr_log::StderrLog;
use super::supervisor_handle::Supervisor;
use super::{Ending, Exceeded, Exit, Idleness, Message, Observer, PipeId, Spec, Stderr, pipe};
use crate::fault::{Blame, Fault, Result};
use crate::units::Bytes;

pub const SUPERVISE: &str = "supervise a program";

pub struct Supervised {
    control: UnixStream,
    started: Instant,
    /// Set once the supervisor has begun its message, and so the whole tree is dead.
    is_over: bool,
    message: Vec<u8>,
    stderr: Option<Receiver>,
    stderr_buffer: Vec<u8>,
    captured: Stderr,
    log: Option<StderrLog>,
    /// The words that show a full heap, and the limit behind it.
    out_of_memory: Option<(String, Bytes)>,
    /// Last, so that `control` is closed before this is dropped.
    supervisor: Supervisor,
}

impl Supervised {
    /// Without `stdout`, the program's output is joined to its stderr.
    pub async fn start(
        spec: &Spec,
        stdin: BorrowedFd<'_>,
        stdout: Option<BorrowedFd<'_>>,
    ) -> io::Result<Self> {
        let (stderr, their_stderr) = io::pipe()?;
        let (control, their_control) = std::os::unix::net::UnixStream::pair()?;
        control.set_nonblocking(true)?;
        let terminal = io::stderr();
        let their_stderr =
            if spec.limits.is_some() { their_stderr.as_fd() } else { terminal.as_fd() };
        let theirs = [their_control.as_fd(), stdin, stdout.unwrap_or(their_stderr), their_stderr];
        let mut started = Self {
            control: UnixStream::from_std(control)?,
            started: Instant::now(),
            is_over: false,
            message: Vec::new(),
            stderr: Some(Receiver::from_owned_fd(stderr.into())?),
            stderr_buffer: Vec::with_capacity(pipe::READ_BYTES),
            captured: Stderr::default(),
            log: StderrLog::of(spec),
            out_of_memory: spec.out_of_memory.clone().zip(spec.limits.map(|limits| limits.memory)),
            supervisor: Supervisor::assign(&theirs)?,
        };
        drop(their_control);
        let request = serde_json::to_string(spec)? + "\n";
        started.control.write_all(request.as_bytes()).await?;
        Ok(started)
    }

    /// `streams` are the pipes on which it reads and writes the dialogue.
    pub fn observer(&self, spec: &Spec, streams: [PipeId; 2]) -> Observer {
        Observer::new(spec, self.supervisor.pid(), self.started, streams)
    }

    pub fn is_over(&self) -> bool {
        self.is_over
    }

    pub fn has_used_stderr(&self) -> bool {
        !self.captured.head.is_empty()
    }

    /// Whether it may be waiting for us to read its stderr.
    pub fn stderr_waits(&self) -> bool {
        pipe::holds_bytes(&self.stderr)
    }

    /// Waits until it writes to stderr or ends. Safe to cancel.
    pub async fn attend(&mut self) -> io::Result<()> {
        tokio::select! {
            biased;
            read = self.control.read_buf(&mut self.message) => self.is_over = read.map(|_| true)?,
            read = pipe::read(&mut self.stderr, &mut self.stderr_buffer) => read.map(|_| self.keep_stderr())?,
        }
        Ok(())
    }

    /// Kills whatever is left, and waits until the supervisor has cleaned up.
    pub async fn stop(&mut self) -> io::Result<()> {
        // This fails only if the supervisor has already left.
        let _ = self.control.shutdown().await;
        self.control.read_to_end(&mut self.message).await?;
        self.is_over = true;
        Ok(())
    }

    /// Stops it. `idleness` is why, if that is why.
    pub async fn finish(mut self, idleness: Option<Idleness>) -> Result<Ending> {
        self.stop().await.or_internal(SUPERVISE)?;
        while pipe::read_leftovers(&self.stderr, |bytes| {
            self.stderr_buffer.extend_from_slice(bytes)
        })
        .or_internal(SUPERVISE)?
        {
            self.keep_stderr();
        }
        self.log.iter_mut().for_each(StderrLog::flush);
        let Message { exit, exceeded, usage, contention } =
            serde_json::from_slice(&self.message)
                .unwrap_or_else(|_| Err(Fault::Judge("the supervisor process died".to_owned())))?;
        self.supervisor.release();
        let heap = self
            .out_of_memory
            .filter(|(words, _)| exit != Some(Exit::Code(0)) && self.captured.contains(words));
        let exceeded = exceeded.or(heap.map(|(_, limit)| Exceeded::Memory(limit)));
        // A program that exited by itself was not idle, whatever it looked like.
        let idleness = idleness.filter(|_| exit.is_none());
        Ok(Ending { exit, exceeded, usage, contention, idleness, stderr: self.captured })
    }

    fn keep_stderr(&mut self) {
        self.log.iter_mut().for_each(|log| log.push(&self.stderr_buffer));
        self.captured.push(&self.stderr_buffer);
        self.stderr_buffer.clear();
    }
}
