//! Reads from `/proc` what each thread of a tree is doing. It only observes: `deadlock` concludes.

use std::fs;
use std::io;
use std::os::fd::AsFd;
use std::os::unix::fs::{FileTypeExt, MetadataExt};

use super::deadlock::{Stream, Thread, Wait};
use super::tree;

#[cfg(target_arch = "x86_64")]
mod calls {
    pub const EPOLL: [i64; 2] = [libc::SYS_epoll_wait, libc::SYS_epoll_pwait];
    pub const POLL: [i64; 1] = [libc::SYS_poll];
    pub const SELECT: [i64; 2] = [libc::SYS_select, libc::SYS_pselect6];
}
#[cfg(not(target_arch = "x86_64"))]
mod calls {
    pub const EPOLL: [i64; 1] = [libc::SYS_epoll_pwait];
    pub const POLL: [i64; 0] = [];
    pub const SELECT: [i64; 1] = [libc::SYS_pselect6];
}

/// The device and inode of a pipe, which both of its ends share.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct PipeId(u64, u64);

impl PipeId {
    pub fn of(pipe: impl AsFd) -> io::Result<Self> {
        let stat = rustix::fs::fstat(pipe)?;
        Ok(Self(stat.st_dev, stat.st_ino))
    }
}

/// A supervised program, and the pipes over which it talks.
#[derive(Debug, Clone, Copy)]
pub struct Observer {
    pub supervisor: i32,
    pub input: PipeId,
    pub output: PipeId,
}

impl Observer {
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
            .any(|file| PipeId(file.dev(), file.ino()) == self.output)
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
            Some((self.wait(pid, &call)?, has_alarm))
        };
        let (wait, has_alarm) =
            (state == 'S').then(asleep).flatten().unwrap_or((Wait::Other, false));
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

    /// `call` is the system call's number, then its arguments in hexadecimal.
    fn wait(&self, pid: i32, call: &str) -> Option<Wait> {
        let mut words = call.split_whitespace();
        let number: i64 = words.next()?.parse().ok()?;
        let args: Vec<_> = words
            .filter_map(|word| u64::from_str_radix(word.strip_prefix("0x")?, 16).ok())
            .collect();
        let [descriptor, _, third, fourth, fifth, ..] = *args else { return None };
        let is_endless_poll = (calls::POLL.contains(&number) && third as i32 == -1)
            || (number == libc::SYS_ppoll && third == 0)
            || (calls::SELECT.contains(&number) && fifth == 0);
        match number {
            libc::SYS_read | libc::SYS_readv => self.reading(pid, [descriptor]),
            libc::SYS_write | libc::SYS_writev => {
                let file = fs::metadata(format!("/proc/{pid}/fd/{descriptor}")).ok()?;
                (PipeId(file.dev(), file.ino()) == self.output)
                    .then_some(Wait::Stream(Stream::Output))
            }
            libc::SYS_wait4 | libc::SYS_waitid => Some(Wait::OwnTree),
            libc::SYS_futex => {
                Some(if fourth == 0 { Wait::OwnTree } else { Wait::OwnTreeOrTimeout })
            }
            _ if calls::EPOLL.contains(&number) && fourth as i32 == -1 => {
                let info = tree::read(pid, &format!("fdinfo/{descriptor}"));
                let watched =
                    |line: &str| line.strip_prefix("tfd:")?.split_whitespace().next()?.parse().ok();
                self.reading(pid, info.lines().filter_map(watched))
            }
            // Which descriptors it watches is in its own memory, so take it to be all of them.
            _ if is_endless_poll => {
                let open = fs::read_dir(format!("/proc/{pid}/fd")).ok()?;
                self.reading(
                    pid,
                    open.filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok()),
                )
            }
            _ => None,
        }
    }

    /// Who could make one of the descriptors readable.
    fn reading(&self, pid: i32, descriptors: impl IntoIterator<Item = u64>) -> Option<Wait> {
        let mut wait = Wait::OwnTree;
        for descriptor in descriptors {
            let path = format!("/proc/{pid}/fd/{descriptor}");
            let file = fs::metadata(&path).ok()?;
            let target = fs::read_link(path).ok()?;
            // An event counter has no file type, and a file is never waited for.
            let is_own = file.file_type().is_fifo()
                || (file.is_file() && target.is_absolute())
                || target.as_os_str() == "anon_inode:[eventfd]";
            if PipeId(file.dev(), file.ino()) == self.input {
                wait = Wait::Stream(Stream::Input);
            } else if !is_own {
                return None;
            }
        }
        Some(wait)
    }
}
