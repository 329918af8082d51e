//! The supervisor process. Each job arrives on stdin as a socket and the program's three streams.
//! On that socket the judge sends a `Spec`, and gets an `Ending` or a `Fault` back. When the judge
//! closes its side, on purpose or by dying, the program is killed. When the supervisor closes its
//! side, everything has been cleaned up.

use std::fs::File;
use std::io::{self, BufRead, BufReader, IoSliceMut, Write};
use std::mem::MaybeUninit;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::net::{RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, recvmsg};
use rustix::process::{
    Pid, Signal, getpgid, getpid, getppid, kill_process, kill_process_group, set_child_subreaper,
};
use rustix::thread::{sched_getaffinity, sched_setaffinity};

use super::machine::MemoryKills;
use super::meter::{Meter, SAMPLE_PERIOD};
use super::scratch::Scratch;
use super::{Contention, Ending, Exceeded, Exit, Spec, launch, sys, tree};
use crate::fault::{Blame, Fault, Result, require};

/// The `argv[0]` that makes this executable a supervisor.
pub const NAME: &str = "cluedo-supervisor";

const SAMPLES_PER_SCRATCH_CHECK: u32 = 4;

/// Only a process stuck in the kernel, or one that became another user, outlasts this.
const KILL_PATIENCE: Duration = Duration::from_secs(30);

pub fn main() -> ExitCode {
    let (home, mut kills) = (sched_getaffinity(None), MemoryKills::so_far());
    while let Some([judge, pipes @ ..]) = next_job() {
        let (judge, mut scratch) = (UnixStream::from(judge), None);
        let ending = supervise(&judge, pipes, &mut scratch, &mut kills);
        let is_told = serde_json::to_vec(&ending).is_ok_and(|it| (&judge).write_all(&it).is_ok());
        if let Some(mut scratch) = scratch {
            scratch.keep &= is_told;
        }
        let _ = home.and_then(|cores| sched_setaffinity(None, &cores));
    }
    ExitCode::SUCCESS
}

fn supervise(
    judge: &UnixStream,
    pipes: [OwnedFd; 3],
    scratch: &mut Option<Scratch>,
    kills: &mut MemoryKills,
) -> Result<Ending> {
    let signals = sys::signal_queue(&[libc::SIGCHLD, libc::SIGINT, libc::SIGTERM, libc::SIGHUP])
        .or_internal("listen for signals")?;
    let mut request = String::new();
    BufReader::new(judge).read_line(&mut request).or_internal("read a request")?;
    let spec: Spec = serde_json::from_str(&request).or_internal("read the judge's request")?;
    set_child_subreaper(Some(getpid())).or_internal("adopt orphans")?;
    require!(
        std::path::Path::new("/proc/thread-self/children").exists(),
        "the kernel lacks CONFIG_PROC_CHILDREN"
    );
    *scratch = Scratch::for_spec(&spec).or_setup("cannot make a scratch folder; check TMPDIR")?;
    let meter = Meter::start();
    let leader = launch::start(&spec, pipes, scratch.as_ref().map(|it| it.path.as_path()))?;
    // The sandbox's rule for /proc/self is tied to an inode, which lasts only while it is in use.
    let _pinned = File::open(format!("/proc/{}", leader.as_raw_pid()));
    // We may use all of the judge's cores, so that we need not queue behind the program for its one.
    let _ = sched_getaffinity(getppid()).and_then(|cores| sched_setaffinity(None, &cores));

    let mut own_tree = OwnTree { leader, exit: None, meter, signals };
    let watched = own_tree.watch(judge, &spec, scratch.as_ref());
    // The cause is recorded before the kill, which would overwrite the exit status.
    let exit = own_tree.exit;
    let is_overdue = spec.limits.is_some_and(|it| own_tree.meter.usage().wall > it.last_resort());
    let contention =
        if exit.is_none() { Contention::measure(leader, is_overdue) } else { <_>::default() };
    own_tree.kill()?;
    let hit_file_limit = exit == Some(Exit::Signal(libc::SIGXFSZ));
    let exceeded = watched
        .or_internal("watch a program")?
        .or_else(|| own_tree.meter.exceeded(spec.limits?))
        .or_else(|| scratch.as_ref()?.exceeded(&[]))
        .or_else(|| scratch.as_ref()?.cap.filter(|_| hit_file_limit).map(Exceeded::Scratch));
    if exceeded.is_none() {
        kills.check(exit)?;
    }
    Ok(Ending { exit, exceeded, usage: own_tree.meter.usage(), contention, ..Ending::default() })
}

fn next_job() -> Option<[OwnedFd; 4]> {
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(4))];
    let mut ancillary = RecvAncillaryBuffer::new(&mut space);
    recvmsg(io::stdin(), &mut [IoSliceMut::new(&mut [0])], &mut ancillary, RecvFlags::CMSG_CLOEXEC)
        .ok()?;
    let RecvAncillaryMessage::ScmRights(descriptors) = ancillary.drain().next()? else {
        return None;
    };
    descriptors.collect::<Vec<_>>().try_into().ok()
}

/// The program and all its descendants.
struct OwnTree {
    leader: Pid,
    exit: Option<Exit>,
    meter: Meter,
    signals: OwnedFd,
}

impl OwnTree {
    /// Returns when the program exits or passes a limit, or when the judge wants it stopped.
    fn watch(
        &mut self,
        judge: &UnixStream,
        spec: &Spec,
        scratch: Option<&Scratch>,
    ) -> io::Result<Option<Exceeded>> {
        let (mut samples, mut next_sample) = (0u32, Instant::now() + SAMPLE_PERIOD);
        loop {
            let timeout = Timespec::try_from(next_sample.saturating_duration_since(Instant::now()))
                .map_err(io::Error::other)?;
            let mut events =
                [PollFd::new(judge, PollFlags::IN), PollFd::new(&self.signals, PollFlags::IN)];
            rustix::io::retry_on_intr(|| poll(&mut events, Some(&timeout)))?;
            let [stop, signalled] = events.map(|event| !event.revents().is_empty());
            if signalled && self.take_signals() {
                return Err(io::Error::other("the supervisor was told to terminate"));
            }
            self.reap();
            if stop || self.exit.is_some() {
                return Ok(None);
            }
            if Instant::now() >= next_sample {
                samples = samples.wrapping_add(1);
                let scratch = scratch.filter(|_| samples.is_multiple_of(SAMPLES_PER_SCRATCH_CHECK));
                let exceeded = spec.limits.and_then(|limits| {
                    let processes = self.meter.sample(self.leader, limits);
                    self.meter.exceeded(limits).or_else(|| scratch?.exceeded(&processes))
                });
                if exceeded.is_some() {
                    return Ok(exceeded);
                }
                next_sample = Instant::now() + SAMPLE_PERIOD;
            }
        }
    }

    /// Empties the queue, and says whether it held anything but SIGCHLD.
    fn take_signals(&self) -> bool {
        let mut record = [0; size_of::<libc::signalfd_siginfo>()];
        let mut terminate = false;
        while rustix::io::read(&self.signals, &mut record).is_ok() {
            terminate |= !record.starts_with(&libc::SIGCHLD.to_ne_bytes());
        }
        terminate
    }

    /// Collects the dead, and says whether any are still alive.
    fn reap(&mut self) -> bool {
        loop {
            let child = match sys::reap() {
                Ok(Some(child)) => child,
                none_is_dead => return none_is_dead.is_ok(),
            };
            self.meter.add_reaped(child.spent, child.peak);
            if child.pid == self.leader.as_raw_pid() {
                self.exit.get_or_insert(child.exit);
            }
        }
    }

    /// Orphans become our children, so having none left means that the whole tree is gone.
    fn kill(&mut self) -> Result<()> {
        let deadline = Instant::now() + KILL_PATIENCE;
        while self.reap() {
            if Instant::now() > deadline {
                return Err(Fault::Judge("a process of the program cannot be killed".into()));
            }
            // Only our own children are signalled: until we reap one, neither its pid nor its
            // group's can pass to a stranger. Their children become ours for the next round.
            for child in tree::own_children() {
                let _ = kill_process(child, Signal::KILL);
                // No fork can outrun a signal to the whole group.
                if let Ok(group) = getpgid(Some(child))
                    && [self.leader, child].contains(&group)
                {
                    let _ = kill_process_group(group, Signal::KILL);
                }
            }
            let _ = poll(
                &mut [PollFd::new(&self.signals, PollFlags::IN)],
                Timespec::try_from(SAMPLE_PERIOD).ok().as_ref(),
            );
            self.take_signals();
        }
        Ok(())
    }
}
