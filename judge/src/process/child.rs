//! A supervised program that the judge itself talks to. No call here can block for good: writes are
//! queued, and every wait also hears the supervisor, the idleness watch and cancellation.

use std::io;
use std::os::fd::AsFd;
use std::time::{Duration, Instant};

use tokio::net::unix::pipe::{Receiver, Sender};
use tokio::time::{Interval, MissedTickBehavior};
use tokio_util::bytes::{Buf, BytesMut};
use tokio_util::sync::CancellationToken;

use super::blocking_read::BlockingRead;
use super::deadlock::{self, Activity};
use super::idleness::{IdlenessWatch, Observation, PERIOD};
use super::supervised::{SUPERVISE, Supervised};
use super::{Ending, Idleness, Observer, PipeId, Spec, pipe};
use crate::fault::{Blame, Fault, Result};

/// With this much queued for a program that does not read, we stop reading from it too.
const MAX_QUEUED_BYTES: usize = 4 << 20;

/// How long a dismissed program has to read our last line and leave.
const GRACE: Duration = Duration::from_millis(50);

pub struct Child {
    stdin: Option<Sender>,
    queued: BytesMut,
    close_when_sent: bool,
    stdout: Option<Receiver>,
    /// Dropped once the program uses stderr, which must then be drained as it fills.
    blocking: Option<BlockingRead>,
    observer: Observer,
    watch: Option<IdlenessWatch>,
    ticks: Interval,
    last_look: Instant,
    has_written: bool,
    idleness: Option<Idleness>,
    cancel: CancellationToken,
    is_cancelled: bool,
    process: Supervised,
}

impl Child {
    pub async fn spawn(spec: &Spec, cancel: &CancellationToken) -> Result<Self> {
        Self::start(spec, false, cancel).await.or_internal("start a program")
    }

    /// Runs a program to its end, with no input and with its stdout joined to its stderr.
    pub async fn run(spec: &Spec, cancel: &CancellationToken) -> Result<Ending> {
        if cancel.is_cancelled() {
            return Err(Fault::Interrupted);
        }
        let mut child = Self::start(spec, true, cancel).await.or_internal("start a program")?;
        child.close_input();
        while child.receive(&mut BytesMut::new()).await? {}
        child.finish().await
    }

    async fn start(spec: &Spec, join_output: bool, cancel: &CancellationToken) -> io::Result<Self> {
        let ((their_stdin, stdin), (stdout, their_stdout)) = (io::pipe()?, io::pipe()?);
        let their_stdout = Some(their_stdout.as_fd()).filter(|_| !join_output);
        let process = Supervised::start(spec, their_stdin.as_fd(), their_stdout).await?;
        let mut ticks = tokio::time::interval_at(tokio::time::Instant::now() + PERIOD, PERIOD);
        ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
        Ok(Self {
            observer: process.observer(spec, [PipeId::of(&stdin)?, PipeId::of(&stdout)?]),
            stdin: Some(Sender::from_owned_fd(stdin.into())?),
            queued: BytesMut::new(),
            close_when_sent: false,
            blocking: if join_output || spec.is_watched { None } else { BlockingRead::on(&stdout) },
            stdout: Some(Receiver::from_owned_fd(stdout.into())?),
            watch: spec.limits.map(IdlenessWatch::new),
            ticks,
            last_look: Instant::now(),
            // The time before the first look goes on starting the program.
            has_written: true,
            idleness: None,
            cancel: cancel.clone(),
            is_cancelled: false,
            process,
        })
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
        self.has_written = self.exchange(output).await.or_internal(SUPERVISE)?;
        if self.is_cancelled { Err(Fault::Interrupted) } else { Ok(self.has_written) }
    }

    /// Sends what is queued, gives the program a moment to leave, and then ends it.
    pub async fn dismiss(mut self) -> Result<Ending> {
        self.flush().or_internal(SUPERVISE)?;
        self.stdin = None;
        let leaving =
            async { while !self.process.is_over() && self.process.attend().await.is_ok() {} };
        let _ = tokio::time::timeout(GRACE, leaving).await;
        self.finish().await
    }

    /// Kills whatever is left, and waits until the supervisor has cleaned up.
    pub async fn finish(self) -> Result<Ending> {
        self.process.finish(self.idleness).await
    }

    async fn exchange(&mut self, output: &mut BytesMut) -> io::Result<bool> {
        self.flush()?;
        let may_block = self.queued.is_empty() && !self.process.is_over();
        if may_block && self.blocking.as_mut().is_some_and(|blocking| blocking.read(output)) {
            return Ok(true);
        }
        let before = output.len();
        output.reserve(pipe::READ_BYTES / 2);
        while !self.process.is_over() {
            let has_room = self.queued.len() < MAX_QUEUED_BYTES;
            tokio::select! {
                biased;
                _ = self.ticks.tick() => self.check_progress(has_room).await?,
                read = pipe::read(&mut self.stdout, output), if has_room => {
                    if read? {
                        if let Some(blocking) = &mut self.blocking {
                            blocking.heard(output.len() - before).await;
                        }
                        return Ok(true);
                    }
                }
                ready = pipe::writable(&self.stdin), if !self.queued.is_empty() => ready?,
                attended = self.process.attend() => {
                    attended?;
                    self.blocking.take_if(|_| self.process.has_used_stderr());
                }
            }
            self.flush()?;
        }
        pipe::read_leftovers(&self.stdout, |bytes| output.extend_from_slice(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        if let Some(stdin) = self.stdin.as_ref().filter(|_| !self.queued.is_empty()) {
            match pipe::write_now(stdin, &self.queued) {
                Err(error) if error.kind() == io::ErrorKind::BrokenPipe => {
                    (self.stdin, self.queued) = (None, BytesMut::new());
                }
                written => self.queued.advance(written?),
            }
        }
        if self.close_when_sent && self.queued.is_empty() {
            self.stdin = None;
        }
        Ok(())
    }

    /// Checks for cancellation and idleness. Doing so on a timer keeps both out of the round trip.
    async fn check_progress(&mut self, is_reading: bool) -> io::Result<()> {
        self.is_cancelled = self.cancel.is_cancelled();
        let seen = self.watch.is_some().then(|| self.observe(is_reading));
        self.idleness = self.watch.as_mut().zip(seen).and_then(|(watch, seen)| watch.observe(seen));
        if self.is_cancelled || self.idleness.is_some() {
            self.process.stop().await?;
        }
        Ok(())
    }

    /// This thread is the only one that writes to the program, so we are silent throughout.
    fn observe(&mut self, is_reading: bool) -> Observation {
        let input_is_dry =
            self.queued.is_empty() && self.stdin.is_some() && !pipe::holds_bytes(&self.stdin);
        let activity = deadlock::activity(&self.observer.threads(), &self.observer.threads());
        // Looked at last, since the program may have written just before it fell asleep.
        let waits_for_us =
            (is_reading && pipe::holds_bytes(&self.stdout)) || self.process.stderr_waits();
        Observation {
            elapsed: std::mem::replace(&mut self.last_look, Instant::now()).elapsed(),
            has_written: std::mem::take(&mut self.has_written),
            activity: if waits_for_us { Activity::Busy } else { activity },
            input_is_dry,
            input_is_full: !self.queued.is_empty(),
        }
    }
}
