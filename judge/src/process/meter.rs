//! Measures a process tree while it runs and as it is reaped. A figure may fall short of the truth
//! between samples, but never exceeds it.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use rustix::process::{Pid, setpriority_pgrp};

use super::tree::{self, Process};
use super::{Breach, Limits, Usage, sys};
use crate::units::Bytes;

/// The cap on processes and threads together.
pub const MAX_TASKS: usize = 512;

/// A tree with more processes than this could starve the supervisor, so it loses its priority.
const CROWD: usize = 64;

pub struct Meter {
    started: Instant,
    cpu: Duration,
    memory: Bytes,
    reaped_cpu: Duration,
    /// The CPU time of each process when last seen. A parent that ignores SIGCHLD never collects
    /// its children's, so this is the only record of it.
    seen_cpu: HashMap<i32, Duration>,
    too_many_tasks: bool,
}

impl Meter {
    pub fn start() -> Self {
        let (cpu, memory, reaped_cpu, seen_cpu) = Default::default();
        Self { started: Instant::now(), cpu, memory, reaped_cpu, seen_cpu, too_many_tasks: false }
    }

    /// Lists the tree below this process, whose first member leads `group`, and measures it.
    pub fn sample(&mut self, group: Pid) -> Vec<Process> {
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
        self.sample_cpu(&processes);
        self.sample_memory(&processes);
        processes
    }

    pub fn add_reaped(&mut self, cpu: Duration, peak: Bytes) {
        self.reaped_cpu += cpu;
        self.cpu = self.cpu.max(self.reaped_cpu);
        self.memory = self.memory.max(peak);
    }

    pub fn usage(&self) -> Usage {
        Usage { cpu: self.cpu, wall: self.started.elapsed(), memory: self.memory }
    }

    pub fn breach(&self, limits: Limits) -> Option<Breach> {
        if self.too_many_tasks {
            Some(Breach::Tasks)
        } else if self.memory > limits.memory {
            Some(Breach::Memory(limits.memory))
        } else {
            (self.cpu > limits.cpu).then_some(Breach::Cpu(limits.cpu))
        }
    }

    /// Parents are read first, so a child that is reaped meanwhile is missed, not counted twice.
    fn sample_cpu(&mut self, processes: &[Process]) {
        let mut total = self.reaped_cpu;
        for (pid, stat) in
            processes.iter().filter_map(|process| Some((process.pid, process.stat()?)))
        {
            total += stat.own_cpu + stat.reaped_cpu;
            if !stat.own_cpu.is_zero() {
                self.seen_cpu.insert(pid, stat.own_cpu);
            }
        }
        self.cpu = self.cpu.max(total).max(self.seen_cpu.values().sum());
    }

    fn sample_memory(&mut self, processes: &[Process]) {
        let mut resident = 0;
        for process in processes {
            let status = process.read_memory("status");
            self.memory = self.memory.max(tree::size_field(&status, "VmHWM").unwrap_or_default());
            resident += tree::size_field(&status, "VmRSS").unwrap_or_default().0;
        }
        // That sum counts shared pages many times. The exact one is slow, and overshoots if a
        // process exits while it is read, so it is taken only when it could matter, and twice.
        if processes.len() > 1 && Bytes(resident) > self.memory {
            let total = proportional_memory(processes);
            if total > self.memory {
                self.memory = self.memory.max(total.min(proportional_memory(processes)));
            }
        }
    }
}

fn proportional_memory(processes: &[Process]) -> Bytes {
    let share = |process: &Process| {
        // A process can hide its maps, but not its resident size.
        tree::size_field(&process.read_memory("smaps_rollup"), "Pss")
            .or_else(|| tree::size_field(&process.read_memory("status"), "VmRSS"))
    };
    let owners = processes.iter().filter(|process| !sys::share_memory(process.pid, process.parent));
    Bytes(owners.filter_map(share).map(|size| size.0).sum())
}
