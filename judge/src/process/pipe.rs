//! Reading and writing pipes that may have been closed. A closed one is `None`, and never ready.

use std::io;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::{Errno, ioctl_fionread};
use tokio::io::AsyncReadExt;
use tokio::net::unix::pipe::{Receiver, Sender};

pub const READ_BYTES: usize = 64 << 10;

/// `false` at the end of the pipe, which is then closed.
pub async fn read(
    pipe: &mut Option<Receiver>,
    into: &mut impl tokio_util::bytes::BufMut,
) -> io::Result<bool> {
    let Some(open) = pipe else { return std::future::pending().await };
    if open.read_buf(into).await? == 0 {
        *pipe = None;
    }
    Ok(pipe.is_some())
}

pub async fn writable(pipe: &Option<Sender>) -> io::Result<()> {
    let Some(open) = pipe else { return std::future::pending().await };
    open.writable().await
}

/// Reads what a dead program left in a pipe. Does not wait for the end of the pipe, which a
/// process outside the tree could be holding open.
pub fn read_leftovers(pipe: &Option<Receiver>, keep: impl FnOnce(&[u8])) -> io::Result<bool> {
    let mut buffer = [0; 8192];
    match pipe.as_ref().map(|pipe| rustix::io::read(pipe, &mut buffer)) {
        None | Some(Ok(0) | Err(Errno::AGAIN)) => Ok(false),
        Some(Ok(length)) => {
            keep(&buffer[..length]);
            Ok(true)
        }
        Some(Err(error)) => Err(error.into()),
    }
}

/// Writes what fits, without waiting. tokio's own write would first wait to be told that there is
/// room, which costs a turn of the reactor.
pub fn write_now(pipe: &Sender, bytes: &[u8]) -> io::Result<usize> {
    match rustix::io::write(pipe, bytes) {
        Err(Errno::AGAIN) => {
            // Tells tokio that the pipe is full, or `writable` would return at once for ever.
            let _ = pipe.try_io(|| Err::<(), _>(io::ErrorKind::WouldBlock.into()));
            Ok(0)
        }
        written => Ok(written?),
    }
}

/// Whether something has been written and not yet read. Either end will do.
pub fn holds_bytes(pipe: &Option<impl std::os::fd::AsFd>) -> bool {
    pipe.as_ref().is_some_and(|pipe| ioctl_fionread(pipe) != Ok(0))
}

pub fn has_room(pipe: &Sender) -> bool {
    poll(&mut [PollFd::new(pipe, PollFlags::OUT)], Some(&Timespec::default())) != Ok(0)
}
