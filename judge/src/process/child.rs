//! The judge's handle on a supervised program. No call here can block for good: writes are
//! queued, and every wait also hears the supervisor, the idleness watch and cancellation.

use std::io;
use std::os::fd::AsFd;
use std::time::Duration;

use rustix::io::{Errno, ioctl_fionread};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::UnixStream;
use tokio::net::unix::pipe::{Receiver, Sender};
use tokio::time::{Interval, MissedTickBehavior};
use tokio_util::bytes::{Buf, BytesMut};
use tokio_util::sync::CancellationToken;

use super::blocking_read::BlockingRead;
use super::idleness::{self, IdlenessWatch, Pipes};
use super::supervisor_handle::Supervisor;
use super::{Exceeded, Exit, Idleness, Message, Spec, Stderr, Usage};
use crate::fault::{Blame, Fault, Result};
use crate::text;

/// With this much queued for a program that does not read, we stop reading from it too.
const MAX_QUEUED_BYTES: usize = 4 << 20;
const READ_BYTES: usize = 64 << 10;

/// How long a dismissed program has to read our last line and leave.
const GRACE: Duration = Duration::from_millis(50);

const SUPERVISE: &str = "supervise a program";

/// How a program ended.
#[derive(Debug, Clone, Default)]
pub struct Ending {
    /// `None` if we killed it.
    pub exit: Option<Exit>,
    pub exceeded: Option<Exceeded>,
    pub idleness: Option<Idleness>,
    pub usage: Usage,
    pub stderr: Stderr,
}

impl Ending {
    pub fn is_clean(&self) -> bool {
        self.exit == Some(Exit::Code(0)) && self.exceeded.is_none()
    }
}

pub struct Child {
    control: UnixStream,
    /// Set once the supervisor has begun its message, and so the whole tree is dead.
    is_over: bool,
    message: Vec<u8>,
    stdin: Option<Sender>,
    queued: BytesMut,
    close_when_sent: bool,
    stdout: Option<Receiver>,
    /// Dropped once the program uses stderr, which must then be drained as it fills.
    blocking: Option<BlockingRead>,
    stderr: Option<Receiver>,
    stderr_buffer: Vec<u8>,
    captured: Stderr,
    watch: Option<IdlenessWatch>,
    ticks: Interval,
    idleness: Option<Idleness>,
    cancel: CancellationToken,
    is_cancelled: bool,
    /// Last, so that `control` is closed before this is dropped.
    supervisor: Supervisor,
}

impl Child {
    pub async fn spawn(spec: &Spec, cancel: &CancellationToken) -> Result<Self> {
        Self::start(spec, false, cancel).await
    }

    /// Runs a program to its end, with no input and with its stdout joined to its stderr.
    pub async fn run(spec: &Spec, cancel: &CancellationToken) -> Result<Ending> {
        let mut child = Self::start(spec, true, cancel).await?;
        child.close_input();
        while child.receive(&mut BytesMut::new()).await? {}
        child.finish().await
    }

    async fn start(spec: &Spec, join_output: bool, cancel: &CancellationToken) -> Result<Self> {
        if cancel.is_cancelled() {
            return Err(Fault::Interrupted);
        }
        Self::connect(spec, join_output, cancel).await.or_internal("start a program")
    }

    async fn connect(
        spec: &Spec,
        join_output: bool,
        cancel: &CancellationToken,
    ) -> io::Result<Self> {
        let (their_stdin, stdin) = io::pipe()?;
        let (stdout, their_stdout) = io::pipe()?;
        let (stderr, their_stderr) = io::pipe()?;
        let (control, their_control) = std::os::unix::net::UnixStream::pair()?;
        control.set_nonblocking(true)?;
        let terminal = io::stderr();
        let their_stderr =
            if spec.limits.is_some() { their_stderr.as_fd() } else { terminal.as_fd() };
        let their_stdout = if join_output { their_stderr } else { their_stdout.as_fd() };
        let theirs = [their_control.as_fd(), their_stdin.as_fd(), their_stdout, their_stderr];
        let input_inode = rustix::fs::fstat(&stdin).map_err(io::Error::from)?.st_ino;
        let mut ticks = tokio::time::interval_at(
            tokio::time::Instant::now() + idleness::PERIOD,
            idleness::PERIOD,
        );
        ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
        let watches_stderr = join_output || spec.is_watched;
        let mut child = Self {
            control: UnixStream::from_std(control)?,
            is_over: false,
            message: Vec::new(),
            stdin: Some(Sender::from_owned_fd(stdin.into())?),
            queued: BytesMut::new(),
            close_when_sent: false,
            blocking: if watches_stderr { None } else { BlockingRead::on(&stdout) },
            stdout: Some(Receiver::from_owned_fd(stdout.into())?),
            stderr: Some(Receiver::from_owned_fd(stderr.into())?),
            stderr_buffer: Vec::with_capacity(READ_BYTES),
            captured: Stderr::default(),
            watch: None,
            ticks,
            idleness: None,
            cancel: cancel.clone(),
            is_cancelled: false,
            supervisor: Supervisor::assign(&theirs)?,
        };
        drop(their_control);
        child.watch = spec
            .limits
            .map(|limits| IdlenessWatch::new(child.supervisor.pid(), input_inode, limits));
        let request = serde_json::to_string(spec).map_err(io::Error::from)? + "\n";
        child.control.write_all(request.as_bytes()).await?;
        Ok(child)
    }

    /// Queues bytes for the program. If it has closed its input, they are dropped.
    pub fn send(&mut self, bytes: &[u8]) {
        if self.stdin.is_some() {
            self.queued.extend_from_slice(bytes);
        }
    }

    /// Closes the program's input after what is queued.
    pub fn close_input(&mut self) {
        self.close_when_sent = true;
    }

    /// Sends what is queued and waits for more output. `false` means that the program is gone and
    /// all that it wrote has been returned.
    pub async fn receive(&mut self, output: &mut BytesMut) -> Result<bool> {
        let has_more = self.exchange(output).await.or_internal(SUPERVISE)?;
        if self.is_cancelled { Err(Fault::Interrupted) } else { Ok(has_more) }
    }

    async fn exchange(&mut self, output: &mut BytesMut) -> io::Result<bool> {
        self.flush()?;
        if self.queued.is_empty()
            && !self.is_over
            && self.blocking.as_mut().is_some_and(|blocking| blocking.read(output))
        {
            self.watch.iter_mut().for_each(IdlenessWatch::heard);
            return Ok(true);
        }
        let before = output.len();
        output.reserve(READ_BYTES / 2);
        while !self.is_over {
            let has_room = self.queued.len() < MAX_QUEUED_BYTES;
            tokio::select! {
                biased;
                _ = self.ticks.tick() => self.check_progress(has_room).await?,
                read = read(&mut self.stdout, output), if has_room => {
                    if read? {
                        self.watch.iter_mut().for_each(IdlenessWatch::heard);
                        if let Some(blocking) = &mut self.blocking {
                            blocking.heard(output.len() - before).await;
                        }
                        return Ok(true);
                    }
                }
                read = read(&mut self.stderr, &mut self.stderr_buffer) => {
                    read?;
                    self.keep_stderr();
                }
                ready = writable(&self.stdin), if !self.queued.is_empty() => ready?,
                read = self.control.read_buf(&mut self.message) => {
                    read?;
                    self.is_over = true;
                }
            }
            self.flush()?;
        }
        read_leftovers(&self.stdout, |bytes| output.extend_from_slice(bytes))
    }

    /// Sends what is queued, gives the program a moment to leave, and then ends it.
    pub async fn dismiss(mut self) -> Result<Ending> {
        self.flush().or_internal(SUPERVISE)?;
        self.stdin = None;
        if !self.is_over {
            let _ = tokio::time::timeout(GRACE, self.control.read_buf(&mut self.message)).await;
        }
        self.finish().await
    }

    /// Kills whatever is left, and waits until the supervisor has cleaned up.
    pub async fn finish(mut self) -> Result<Ending> {
        self.stop().await.or_internal(SUPERVISE)?;
        while read_leftovers(&self.stderr, |bytes| self.stderr_buffer.extend_from_slice(bytes))
            .or_internal(SUPERVISE)?
        {
            self.keep_stderr();
        }
        let Message { exit, exceeded, usage } = serde_json::from_slice(&self.message)
            .unwrap_or_else(|_| Err(Fault::Judge("the supervisor process died".to_owned())))?;
        self.supervisor.release();
        // A program that exited by itself was not idle, whatever it looked like.
        let idleness = self.idleness.filter(|_| exit.is_none());
        Ok(Ending { exit, exceeded, usage, idleness, stderr: self.captured })
    }

    async fn stop(&mut self) -> io::Result<()> {
        // This fails only if the supervisor has already left.
        let _ = self.control.shutdown().await;
        self.control.read_to_end(&mut self.message).await?;
        self.is_over = true;
        Ok(())
    }

    fn flush(&mut self) -> io::Result<()> {
        if let Some(stdin) = self.stdin.as_ref().filter(|_| !self.queued.is_empty()) {
            // A direct write, because tokio would first wait to be told that there is room.
            match rustix::io::write(stdin, &self.queued) {
                Ok(written) => self.queued.advance(written),
                Err(Errno::AGAIN) => {
                    drop(stdin.try_io(|| Err::<(), _>(io::ErrorKind::WouldBlock.into())))
                }
                Err(Errno::PIPE) => (self.stdin, self.queued) = (None, BytesMut::new()),
                Err(error) => return Err(error.into()),
            }
        }
        if self.close_when_sent && self.queued.is_empty() {
            self.stdin = None;
        }
        Ok(())
    }

    /// Checks for cancellation and idleness. Doing so on a timer keeps both out of the round trip.
    async fn check_progress(&mut self, reading: bool) -> io::Result<()> {
        if self.cancel.is_cancelled() {
            self.is_cancelled = true;
            return self.stop().await;
        }
        let holds_bytes = |pipe: &Option<Receiver>| {
            pipe.as_ref().is_some_and(|pipe| ioctl_fionread(pipe) != Ok(0))
        };
        let pipes = || Pipes {
            output_waits: (reading && holds_bytes(&self.stdout)) || holds_bytes(&self.stderr),
            input_is_dry: self.queued.is_empty()
                && self.stdin.as_ref().is_some_and(|pipe| ioctl_fionread(pipe) == Ok(0)),
            input_is_full: !self.queued.is_empty(),
        };
        self.idleness = self.watch.as_mut().and_then(|watch| watch.look(pipes));
        if self.idleness.is_some() {
            self.stop().await?;
        }
        Ok(())
    }

    fn keep_stderr(&mut self) {
        if !self.stderr_buffer.is_empty() {
            tracing::trace!(target: "stderr", "{}", text::printable_lines(&self.stderr_buffer));
            self.blocking = None;
            self.captured.push(&self.stderr_buffer);
            self.stderr_buffer.clear();
        }
    }
}

/// `false` at the end of the pipe, which is then forgotten. A forgotten pipe is never ready.
async fn read(
    pipe: &mut Option<Receiver>,
    into: &mut impl tokio_util::bytes::BufMut,
) -> io::Result<bool> {
    let Some(open) = pipe else { return std::future::pending().await };
    if open.read_buf(into).await? == 0 {
        *pipe = None;
    }
    Ok(pipe.is_some())
}

async fn writable(pipe: &Option<Sender>) -> io::Result<()> {
    let Some(open) = pipe else { return std::future::pending().await };
    open.writable().await
}

/// Reads what a dead program left in a pipe. Does not wait for the end of the pipe, which a
/// process outside the tree could be holding open.
fn read_leftovers(pipe: &Option<Receiver>, keep: impl FnOnce(&[u8])) -> io::Result<bool> {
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
