//! Runs a solution against its interactor, until both have ended or one has settled the verdict.

use std::io;
use std::os::fd::AsFd;
use std::path::PathBuf;
use std::time::Duration;

use tokio::time::{Instant, sleep_until};
use tokio_util::sync::CancellationToken;

use super::recording::Recording;
use super::wiring::{self, Ends, Wiring};
use crate::fault::{Blame, Fault, Result};
use crate::flow::{Moment, Side, Transcript};
use crate::process::link::Link;
use crate::process::watch::{Action, Look, PairWatch};
use crate::process::{
    self, Activity, Ending, Idleness, Observer, PERIOD, SUPERVISE, Spec, Stream, Supervised, Thread,
};
use crate::units::Bytes;

/// An interactor that writes this much to a solution that has gone will never stop.
pub const MAX_DISCARDED: Bytes = Bytes::mib(256);

/// Why the judge stopped an interactor.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stopped {
    Hung,
    Flooding,
    /// The solution has failed, and nothing that the interactor could still say would count.
    Needless,
}

pub struct Pair<'a> {
    solution: Party,
    interactor: Party,
    to_interactor: Link,
    to_solution: Link,
    fifo: Option<PathBuf>,
    watch: PairWatch,
    last_look: Instant,
    /// The time between looks. Short after the solution's end, when the interactor may be waiting.
    pause: Duration,
    unread_by_interactor: u64,
    last_read: Instant,
    pub stopped: Option<Stopped>,
    pub moment: Moment,
    /// In a deadlock, whether the two were stuck writing and not reading.
    pub were_writing: bool,
    pub recording: Recording,
    transcript: &'a mut Transcript,
    cancel: &'a CancellationToken,
}

struct Party {
    process: Option<Supervised>,
    observer: Observer,
    /// How often its waiting threads had gone to sleep, and how much it had read, when last asked.
    progress: (u64, Option<u64>),
    ending: Ending,
}

impl Party {
    /// Closes our copies of its ends, so that the other side can see it close them.
    async fn start(spec: &Spec, ends: Ends) -> Result<Self> {
        let started = Supervised::start(spec, ends.stdin.as_fd(), Some(ends.stdout.as_fd())).await;
        let process = started.or_internal("start a program")?;
        let observer = process.observer(spec, [ends.input, ends.output]);
        Ok(Self {
            process: Some(process),
            observer,
            progress: (0, None),
            ending: Ending::default(),
        })
    }

    /// Since it was last asked. A timer wakes a thread too, and other files are read too, so it
    /// takes both.
    fn has_read(&mut self, threads: &[Thread]) -> bool {
        let waiting = threads.iter().filter(|thread| thread.is_on_a_stream());
        let (sleeps, bytes) =
            (waiting.map(|thread| thread.sleeps).sum(), self.observer.bytes_read());
        let before = std::mem::replace(&mut self.progress, (sleeps, bytes));
        sleeps != before.0 && (bytes.is_none() || bytes != before.1)
    }

    async fn attend(&mut self) -> io::Result<()> {
        let Some(process) = &mut self.process else { return std::future::pending().await };
        process.attend().await
    }

    fn has_just_ended(&self) -> bool {
        self.process.as_ref().is_some_and(Supervised::is_over)
    }

    async fn finish(&mut self, idleness: Option<Idleness>) -> Result<()> {
        if let Some(process) = self.process.take() {
            self.ending = process.finish(idleness).await?;
        }
        Ok(())
    }
}

impl<'a> Pair<'a> {
    pub async fn start(
        solution: &Spec,
        interactor: &Spec,
        wiring: Wiring,
        transcript: &'a mut Transcript,
        cancel: &'a CancellationToken,
    ) -> Result<Self> {
        let interactor_limit = interactor.limits.map_or(Duration::MAX, |limits| limits.idle);
        Ok(Self {
            interactor: Party::start(interactor, wiring.interactor).await?,
            solution: Party::start(solution, wiring.solution).await?,
            to_interactor: wiring.to_interactor,
            to_solution: wiring.to_solution,
            fifo: wiring.fifo,
            watch: PairWatch::new(solution.limits, interactor_limit),
            last_look: Instant::now(),
            pause: PERIOD,
            unread_by_interactor: 0,
            last_read: Instant::now(),
            stopped: None,
            moment: Moment::BeforeEnd,
            were_writing: false,
            recording: Recording::default(),
            transcript,
            cancel,
        })
    }

    pub async fn wait_for_interactor(&mut self) -> Result<Ending> {
        self.run_while(|pair| pair.interactor.process.is_some()).await?;
        Ok(self.interactor.ending.clone())
    }

    pub async fn wait_for_solution(&mut self) -> Result<Ending> {
        self.run_while(|pair| pair.solution.process.is_some()).await?;
        self.stop_solution().await
    }

    pub async fn stop_solution(&mut self) -> Result<Ending> {
        self.solution.finish(None).await?;
        // The interactor's last words belong to the dialogue, though nobody will read them.
        while self.to_solution.has_work() {
            let (recording, transcript) = (&mut self.recording, &mut *self.transcript);
            let record = |bytes: &[u8]| record(recording, transcript, Side::Referee, bytes);
            self.to_solution.carry(record).await.or_internal(SUPERVISE)?;
        }
        self.recording.trim(0);
        self.transcript.flush_pieces();
        Ok(self.solution.ending.clone())
    }

    async fn run_while(&mut self, goes_on: impl Fn(&Self) -> bool) -> Result<()> {
        let mut next_look = std::pin::pin!(sleep_until(self.last_look + self.pause));
        while goes_on(self) {
            // Only the branch that is taken records anything.
            let recorders = std::cell::RefCell::new((&mut self.recording, &mut *self.transcript));
            let heard = |side, bytes: &[u8]| {
                let (recording, transcript) = &mut *recorders.borrow_mut();
                record(recording, transcript, side, bytes);
            };
            let is_time = tokio::select! {
                () = &mut next_look => Ok(true),
                moved = self.to_interactor.carry(|bytes| heard(Side::Solution, bytes)) => moved.map(|()| false),
                moved = self.to_solution.carry(|bytes| heard(Side::Referee, bytes)) => moved.map(|()| false),
                attended = self.solution.attend() => attended.map(|()| false),
                attended = self.interactor.attend() => attended.map(|()| false),
            };
            let is_time = is_time.or_internal(SUPERVISE)?;
            if self.recording.needs_trimming() {
                self.recording.trim(self.to_interactor.carried_unread());
            }
            if self.interactor.has_just_ended() {
                // What it never read played no part in its ruling.
                self.recording.forget_unread(self.to_interactor.carried_unread());
                self.end_interactor(None).await?;
            }
            if self.solution.has_just_ended() {
                self.end_solution(None).await?;
            } else if !is_time {
                continue;
            }
            self.check().await?;
            next_look.as_mut().reset(self.last_look + self.pause);
            self.pause = PERIOD.min(2 * self.pause);
        }
        Ok(())
    }

    async fn end_solution(&mut self, idleness: Option<Idleness>) -> Result<()> {
        self.solution.finish(idleness).await?;
        self.pause = Duration::from_millis(1);
        self.to_interactor.writer_ended();
        self.to_solution.reader_ended().or_internal(SUPERVISE)
    }

    async fn end_interactor(&mut self, why: Option<Stopped>) -> Result<()> {
        self.interactor.finish(None).await?;
        self.stopped = why.filter(|_| self.interactor.ending.exit.is_none());
        self.to_solution.writer_ended();
        self.to_interactor.reader_ended().or_internal(SUPERVISE)
    }

    async fn check(&mut self) -> Result<()> {
        if self.cancel.is_cancelled() {
            return Err(Fault::Interrupted);
        }
        let look = self.look();
        let has_read = look.unread_by_interactor
            < std::mem::replace(&mut self.unread_by_interactor, look.unread_by_interactor);
        if has_read {
            self.last_read = Instant::now();
        }
        let has_failed = look.solution_has_failed;
        // After idleness, all that is left to learn is whether the interactor floods.
        let was_idle = self.solution.ending.idleness.is_some();
        let stop = match self.watch.observe(look) {
            Some(Action::StopSolution(idleness)) => {
                self.were_writing =
                    look.interactor.and_then(Activity::stream) == Some(Stream::Output);
                self.end_solution(Some(idleness)).await?;
                (self.solution.ending.idleness.is_some() && !self.were_writing)
                    .then_some(Stopped::Needless)
            }
            Some(Action::ShowEnd) => {
                self.moment = Moment::AtEnd;
                self.to_interactor.show_end();
                has_failed.then_some(Stopped::Needless)
            }
            _ if was_idle && has_read => Some(Stopped::Needless),
            // It is still working through what a failed solution left.
            Some(Action::StopInteractor)
                if has_failed && self.last_read.elapsed() < Duration::from_secs(1) =>
            {
                Some(Stopped::Needless)
            }
            Some(Action::StopInteractor) => Some(Stopped::Hung),
            _ => (self.to_solution.discarded > MAX_DISCARDED.0).then_some(Stopped::Flooding),
        };
        self.fifo
            .iter()
            .filter(|_| self.moment == Moment::AtEnd)
            .for_each(|fifo| wiring::release_late_reader(fifo));
        if stop.is_some() && self.interactor.process.is_some() {
            self.end_interactor(stop).await?;
        }
        Ok(())
    }

    fn look(&mut self) -> Look {
        let parties = [&self.solution, &self.interactor];
        let threads =
            || parties.map(|party| party.process.as_ref().map(|_| party.observer.threads()));
        // Each side's two passes overlap the other's, so both were asleep at one instant.
        let (first, second) = (threads(), threads());
        let waits_for_judge = self.to_interactor.has_work() || self.to_solution.has_work();
        let [mut solution, interactor] = [0, 1].map(|side| {
            let activity = process::activity(first[side].as_ref()?, second[side].as_ref()?);
            // One that is stuck on its stderr looks asleep, but it too is waiting for us.
            let is_held_up = (waits_for_judge && activity != Activity::Asleep)
                || parties[side].process.as_ref()?.stderr_waits();
            Some(if is_held_up { Activity::Busy } else { activity })
        });
        // Once the interactor has closed its output, the end of it is on its way to the solution:
        // through the relay, or when a process that is just starting drops its copy of the pipe.
        let streams = [solution, interactor].map(|side| side?.stream());
        if streams == [Some(Stream::Input); 2] && !self.interactor.observer.holds_output() {
            solution = Some(Activity::Blocked { on: Stream::Input, lasts: Duration::ZERO });
        }
        // While either is at work no clock runs, so the question can wait.
        let is_still = ![solution, interactor].contains(&Some(Activity::Busy));
        let has_read = |party: &mut Party, threads: &Option<Vec<Thread>>| {
            is_still && threads.as_ref().is_some_and(|threads| party.has_read(threads))
        };
        Look {
            elapsed: std::mem::replace(&mut self.last_look, Instant::now()).elapsed(),
            solution,
            interactor,
            solution_has_read: has_read(&mut self.solution, &second[0]),
            interactor_has_read: has_read(&mut self.interactor, &second[1]),
            solution_has_failed: solution.is_none() && !self.solution.ending.is_clean(),
            unread_by_solution: self.to_solution.backlog(),
            unread_by_interactor: self.to_interactor.backlog(),
        }
    }
}

fn record(recording: &mut Recording, transcript: &mut Transcript, side: Side, bytes: &[u8]) {
    recording.push(side, bytes);
    transcript.note_piece(side, bytes);
}
