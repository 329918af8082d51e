//! Measures a process tree while it runs and as it is reaped.

use std::time::{Duration, Instant};

use rustix::process::{Pid, setpriority_pgrp};
use rustix::thread::sched_getaffinity;

use super::cpu::CpuAccount;
use super::memory::PeakMemory;
use super::tree::{self, Process, Spent};
use super::{Exceeded, Limits, MAX_TASKS, Usage};
use crate::units::Bytes;

/// A runaway allocator gains a few tens of MiB in this time.
pub const SAMPLE_PERIOD: Duration = Duration::from_millis(10);

/// A tree with more processes than this could starve the supervisor, so it loses its priority.
const CROWD: usize = 64;

pub struct Meter {
    started: Instant,
    last_sample: Instant,
    cpu: CpuAccount,
    memory: PeakMemory,
    too_many_tasks: bool,
}

impl Meter {
    pub fn start() -> Self {
        let (now, (cpu, memory)) = (Instant::now(), Default::default());
        Self { started: now, last_sample: now, cpu, memory, too_many_tasks: false }
    }

    /// Lists the tree below this process, whose first member leads `group`, and measures it.
    pub fn sample(&mut self, group: Pid, limits: Limits) -> Vec<Process> {
        let (mut processes, mut tasks) = (Vec::new(), 0);
        for process in tree::descendants(std::process::id() as i32) {
            if processes.len() == CROWD {
                let _ = setpriority_pgrp(Some(group), 19);
            }
            tasks += process.threads.len();
            processes.push(process);
            if tasks > MAX_TASKS {
                self.too_many_tasks = true;
                return processes;
            }
        }
        // A longer gap means that we were starved, and then so was the program.
        let elapsed = std::mem::replace(&mut self.last_sample, Instant::now()).elapsed();
        let cores = sched_getaffinity(Some(group)).map_or(1, |cores| cores.count() as usize);
        let stats: Vec<_> = processes.iter().map(|process| (process.pid, process.stat())).collect();
        self.cpu.add_sample(&stats, elapsed.min(2 * SAMPLE_PERIOD), cores);
        self.memory.sample(&processes, self.cpu.faults(), limits.memory);
        processes
    }

    pub fn add_reaped(&mut self, spent: Spent, peak: Bytes) {
        self.cpu.add_reaped(spent);
        self.memory.raise(peak);
    }

    pub fn usage(&self) -> Usage {
        Usage { cpu: self.cpu.total, wall: self.started.elapsed(), memory: self.memory.peak }
    }

    pub fn exceeded(&self, limits: Limits) -> Option<Exceeded> {
        if self.too_many_tasks {
            Some(Exceeded::Tasks)
        } else if self.memory.peak > limits.memory {
            Some(Exceeded::Memory(limits.memory))
        } else {
            (self.cpu.total > limits.cpu).then_some(Exceeded::Cpu(limits.cpu))
        }
    }
}
