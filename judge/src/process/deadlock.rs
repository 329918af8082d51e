//! Proves that a process tree can only be waiting for its input. When in doubt the answer is no,
//! and the idle limit decides.

use std::fs;

use super::tree;

/// Threads that the JVM wakes on a timer. They never wake a thread of the program.
const JVM_HOUSEKEEPING: [&str; 11] = [
    "VM Thread",
    "VM Periodic Tas",
    "C1 CompilerThre",
    "C2 CompilerThre",
    "Sweeper thread",
    "Monitor Deflati",
    "Service Thread",
    "Common-Cleaner",
    "G1 Service",
    "G1 Refine",
    "G1 Young RemSet",
];

#[cfg(target_arch = "x86_64")]
const EPOLL_WAITS: [i64; 2] = [libc::SYS_epoll_wait, libc::SYS_epoll_pwait];
#[cfg(not(target_arch = "x86_64"))]
const EPOLL_WAITS: [i64; 1] = [libc::SYS_epoll_pwait];

/// What can wake a sleeping thread.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Waker {
    Judge,
    /// Only another thread or process of the same tree.
    OwnTree,
}

#[derive(PartialEq, Eq)]
struct Sleeper {
    thread: i32,
    waker: Waker,
    sleeps: u64,
}

/// One pass over the threads is not one instant. Two equal passes are, since no thread ran between.
pub fn is_certain(supervisor: i32, input_inode: u64) -> bool {
    let input = format!("pipe:[{input_inode}]");
    let Some(first) = sleepers(supervisor, &input) else { return false };
    first.iter().any(|sleeper| sleeper.waker == Waker::Judge)
        && sleepers(supervisor, &input) == Some(first)
}

/// `None` if any thread could wake by itself.
fn sleepers(supervisor: i32, input: &str) -> Option<Vec<Sleeper>> {
    let mut sleepers = Vec::new();
    for process in tree::descendants(supervisor) {
        let pid = process.pid;
        for thread in process.threads {
            let call = tree::read(pid, &format!("task/{thread}/syscall"));
            let status = tree::read(pid, &format!("task/{thread}/status"));
            match tree::field(&status, "State")?.chars().next()? {
                'Z' => continue,
                'S' if !expects_alarm(pid, &status)? => {}
                _ => return None,
            }
            let name = tree::field(&status, "Name")?;
            if !JVM_HOUSEKEEPING.iter().any(|known| name.starts_with(known)) {
                let sleeps = tree::field(&status, "voluntary_ctxt_switches")?.parse().ok()?;
                sleepers.push(Sleeper { thread, waker: waker(pid, &call, input)?, sleeps });
            }
        }
    }
    Some(sleepers)
}

/// `/proc` does not show a pending `alarm`, so a handler for its signal must count as one.
fn expects_alarm(pid: i32, status: &str) -> Option<bool> {
    let caught = u64::from_str_radix(tree::field(status, "SigCgt")?, 16).ok()?;
    Some(caught & (1 << (libc::SIGALRM - 1)) != 0 || !tree::read(pid, "timers").is_empty())
}

/// `call` is the system call's number, then its arguments in hexadecimal.
fn waker(pid: i32, call: &str, input: &str) -> Option<Waker> {
    let mut words = call.split_whitespace();
    let number: i64 = words.next()?.parse().ok()?;
    let args: Vec<_> =
        words.filter_map(|word| u64::from_str_radix(word.strip_prefix("0x")?, 16).ok()).collect();
    let [descriptor, _, _, timeout, ..] = *args else { return None };
    match number {
        libc::SYS_read | libc::SYS_readv => writer(pid, descriptor, input),
        libc::SYS_wait4 | libc::SYS_waitid => Some(Waker::OwnTree),
        libc::SYS_futex if timeout == 0 => Some(Waker::OwnTree),
        _ if EPOLL_WAITS.contains(&number) && timeout as i32 == -1 => {
            let info = tree::read(pid, &format!("fdinfo/{descriptor}"));
            let watched = info.lines().filter_map(|line| {
                line.strip_prefix("tfd:")?.split_whitespace().next()?.parse().ok()
            });
            let writers: Vec<_> =
                watched.map(|descriptor| writer(pid, descriptor, input)).collect::<Option<_>>()?;
            Some(if writers.contains(&Waker::Judge) { Waker::Judge } else { Waker::OwnTree })
        }
        _ => None,
    }
}

/// Who could make a descriptor readable.
fn writer(pid: i32, descriptor: u64, input: &str) -> Option<Waker> {
    match fs::read_link(format!("/proc/{pid}/fd/{descriptor}")).ok()?.to_str()? {
        target if target == input => Some(Waker::Judge),
        target => (target.starts_with("pipe:") || target == "anon_inode:[eventfd]")
            .then_some(Waker::OwnTree),
    }
}
