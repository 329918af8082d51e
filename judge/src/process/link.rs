//! One direction of the dialogue between two programs.
//!
//! The judge keeps the reading end open, so the writer never gets SIGPIPE. A direct link is one
//! pipe, and costs nothing. A relayed one passes through the judge, which can then record it, and
//! can hold what a small pipe has no room for.

use std::io;
use std::os::fd::{AsFd, OwnedFd};

use rustix::io::ioctl_fionread;
use tokio::net::unix::pipe::{Receiver, Sender};
use tokio_util::bytes::{Buf, BytesMut};

use crate::process::pipe;

/// What Kattis gives. With less, a solution that asks many questions at once could deadlock.
const CAPACITY: usize = 1 << 20;

pub struct Link {
    /// Our copy of the end that the reader uses.
    reader_end: OwnedFd,
    /// Keeps a direct link's reader from seeing the end of its input.
    held: Option<OwnedFd>,
    source: Option<Receiver>,
    buffer: BytesMut,
    /// How much the buffer must take in while the reader's pipe is full.
    overflow: usize,
    sink: Option<Sender>,
    /// The reader is shown the end only on request, and not as soon as the writer has closed.
    withholds_end: bool,
    is_writer_gone: bool,
    is_reader_gone: bool,
    /// Written after the reader had gone.
    pub discarded: u64,
}

/// The two ends of a new pipe.
pub fn pipe() -> io::Result<(OwnedFd, OwnedFd)> {
    io::pipe().map(|(read, write)| (read.into(), write.into()))
}

/// Whether the pipe now holds all that is promised. The kernel refuses once the user has some dozens
/// of such pipes.
pub fn enlarge(pipe: &OwnedFd) -> bool {
    rustix::pipe::fcntl_setpipe_size(pipe, CAPACITY).is_ok()
}

impl Link {
    /// Takes copies of the ends of an enlarged pipe, which the reader and the writer are given.
    pub fn direct(read: &OwnedFd, write: &OwnedFd, withholds_end: bool) -> io::Result<Self> {
        Ok(Self {
            held: withholds_end.then(|| write.try_clone()).transpose()?,
            ..Self::new(read, withholds_end)?
        })
    }

    /// Carries bytes from `source` to `sink`, from which the reader gets them through `read`.
    pub fn relayed(
        source: OwnedFd,
        sink: OwnedFd,
        read: &OwnedFd,
        withholds_end: bool,
    ) -> io::Result<Self> {
        let (source, sink) = (Receiver::from_owned_fd(source)?, Sender::from_owned_fd(sink)?);
        let overflow = if enlarge(read) { 0 } else { CAPACITY };
        Ok(Self {
            source: Some(source),
            overflow,
            sink: Some(sink),
            ..Self::new(read, withholds_end)?
        })
    }

    fn new(read: &OwnedFd, withholds_end: bool) -> io::Result<Self> {
        Ok(Self {
            reader_end: read.try_clone()?,
            held: None,
            source: None,
            buffer: BytesMut::new(),
            overflow: 0,
            sink: None,
            withholds_end,
            is_writer_gone: false,
            is_reader_gone: false,
            discarded: 0,
        })
    }

    /// Waits until it can move something, moves it, and passes new bytes to `record`. Safe to cancel.
    pub async fn carry(&mut self, record: impl FnOnce(&[u8])) -> io::Result<()> {
        let held = self.buffer.len();
        if self.takes_more() {
            self.buffer.reserve(pipe::READ_BYTES / 2);
            tokio::select! {
                biased;
                read = pipe::read(&mut self.source, &mut self.buffer) => read.map(drop)?,
                ready = pipe::writable(&self.sink), if held > 0 => ready?,
            }
        } else {
            pipe::writable(&self.sink).await?;
        }
        if self.is_reader_gone {
            self.discarded += self.buffer.len() as u64;
            self.buffer.clear();
        } else if self.buffer.len() > held {
            record(&self.buffer[held..]);
        }
        if let Some(sink) = self.sink.as_ref().filter(|_| !self.buffer.is_empty()) {
            self.buffer.advance(pipe::write_now(sink, &self.buffer)?);
        }
        self.pass_end();
        Ok(())
    }

    /// The bytes that have been written, and not yet read by the reader.
    pub fn backlog(&self) -> u64 {
        if self.is_reader_gone {
            0
        } else {
            self.carried_unread() as u64 + self.source.as_ref().map_or(0, unread)
        }
    }

    /// The part of the backlog that has been recorded, if the link is relayed.
    pub fn carried_unread(&self) -> usize {
        if self.is_reader_gone { 0 } else { unread(&self.reader_end) as usize + self.buffer.len() }
    }

    /// Whether one of the programs may be waiting for the judge, and not for the other.
    pub fn has_work(&self) -> bool {
        (!self.buffer.is_empty() && self.sink.as_ref().is_some_and(pipe::has_room))
            || (self.takes_more() && pipe::holds_bytes(&self.source))
    }

    fn takes_more(&self) -> bool {
        self.buffer.len() <= self.overflow
    }

    pub fn writer_ended(&mut self) {
        self.is_writer_gone = true;
        self.pass_end();
    }

    /// From now on, whatever is written is read and dropped.
    pub fn reader_ended(&mut self) -> io::Result<()> {
        if self.source.is_none() && !self.is_writer_gone {
            self.source = Some(Receiver::from_owned_fd(self.reader_end.try_clone()?)?);
        }
        (self.is_reader_gone, self.sink, self.held) = (true, None, None);
        self.buffer.clear();
        Ok(())
    }

    /// Call once the backlog is empty.
    pub fn show_end(&mut self) {
        (self.sink, self.held) = (None, None);
    }

    fn pass_end(&mut self) {
        // A FIFO that the writer never opened has no end of its own.
        if self.is_writer_gone && !pipe::holds_bytes(&self.source) {
            self.source = None;
        }
        if self.source.is_none() && self.buffer.is_empty() && !self.withholds_end {
            self.sink = None;
        }
    }
}

fn unread(pipe: impl AsFd) -> u64 {
    ioctl_fionread(pipe).unwrap_or_default()
}
