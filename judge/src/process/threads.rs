//! Reads from `/proc` what each thread of a tree is doing. It only observes: `deadlock` concludes.

use std::fs;
use std::time::Instant;

use super::deadlock::{Thread, Wait};
use super::waits::{PipeId, Sleeper};
use super::{Spec, tree};

/// A supervised program, and the pipes over which it talks.
#[derive(Debug, Clone, Copy)]
pub struct Observer {
    supervisor: i32,
    input: PipeId,
    output: PipeId,
    started: Instant,
    owns_its_sockets: bool,
}

impl Observer {
    /// `started` is a time before the program's start.
    pub(super) fn new(
        spec: &Spec,
        supervisor: i32,
        started: Instant,
        [input, output]: [PipeId; 2],
    ) -> Self {
        let owns_its_sockets = spec.sandbox.as_ref().is_some_and(|policy| policy.layers.seccomp);
        Self { supervisor, input, output, started, owns_its_sockets }
    }

    /// Stops at the first thread that is running, since that settles it.
    pub fn threads(&self) -> Vec<Thread> {
        let mut threads = Vec::new();
        for process in tree::descendants(self.supervisor) {
            for id in process.threads {
                let thread = self.thread(process.pid, id);
                let is_running = thread.as_ref().is_some_and(|thread| thread.state == 'R');
                threads.extend(thread);
                if is_running {
                    return threads;
                }
            }
        }
        threads
    }

    /// Whether the program could still write to the other side.
    pub fn holds_output(&self) -> bool {
        let open = |process: tree::Process| fs::read_dir(format!("/proc/{}/fd", process.pid)).ok();
        let descriptors = tree::descendants(self.supervisor).filter_map(open).flatten().flatten();
        descriptors
            .filter_map(|descriptor| fs::metadata(descriptor.path()).ok())
            .any(|file| PipeId::of_file(&file) == self.output)
    }

    /// From any file. `None` where the kernel keeps no count.
    pub fn bytes_read(&self) -> Option<u64> {
        let read = |pid| tree::field(&tree::read(pid, "io"), "rchar")?.parse::<u64>().ok();
        tree::descendants(self.supervisor).map(|process| read(process.pid)).sum()
    }

    fn thread(&self, pid: i32, id: i32) -> Option<Thread> {
        let status = tree::read(pid, &format!("task/{id}/status"));
        let field = |key| tree::field(&status, key);
        // One that has just left was running a moment ago.
        let state = field("State").and_then(|state| state.chars().next()).unwrap_or('R');
        let asleep = || {
            let call = tree::read(pid, &format!("task/{id}/syscall"));
            // `/proc` does not show a pending `alarm`, so a handler for its signal counts as one.
            let caught = u64::from_str_radix(field("SigCgt")?, 16).ok()?;
            let has_alarm =
                caught & (1 << (libc::SIGALRM - 1)) != 0 || !tree::read(pid, "timers").is_empty();
            let Self { input, output, owns_its_sockets, .. } = *self;
            let sleeper =
                Sleeper { pid, input, output, owns_its_sockets, age: self.started.elapsed() };
            Some((sleeper.wait(&call)?, has_alarm))
        };
        let (wait, has_alarm) =
            (state == 'S').then(asleep).flatten().unwrap_or((Wait::UNKNOWN, false));
        (state != 'Z').then(|| Thread {
            id,
            name: field("Name").unwrap_or_default().to_owned(),
            state,
            sleeps: field("voluntary_ctxt_switches")
                .and_then(|count| count.parse().ok())
                .unwrap_or_default(),
            wait,
            has_alarm,
        })
    }
}
