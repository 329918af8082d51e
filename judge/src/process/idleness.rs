//! Notices a program that has stopped making progress. Time spent waiting for a CPU, or for the
//! judge to read, is never held against it.

use std::time::{Duration, Instant};

use super::{Limits, deadlock, tree};

pub const PERIOD: Duration = Duration::from_millis(20);

/// A program that never sleeps and whose CPU time we cannot see still ends at this many backstops.
const LAST_RESORT: u32 = 10;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Idleness {
    /// It waits for us, and we wait for it.
    Deadlock,
    Idle {
        limit: Duration,
        unread_input: bool,
    },
    /// It wakes often enough to escape the idle limit, and uses too little CPU to reach that one.
    Backstop(Duration),
}

pub struct Pipes {
    /// The program has written something that we have yet to read.
    pub output_waits: bool,
    /// Its input is open, and it has read all that we have to say.
    pub input_is_dry: bool,
    pub input_is_full: bool,
}

pub struct IdlenessWatch {
    supervisor: i32,
    input_inode: u64,
    limits: Limits,
    last_look: Instant,
    heard: bool,
    idle: Duration,
    asleep: Duration,
    watched: Duration,
}

impl IdlenessWatch {
    pub fn new(supervisor: i32, input_inode: u64, limits: Limits) -> Self {
        let (idle, asleep, watched) = Default::default();
        // The time before the first look went on starting the program.
        let heard = true;
        Self {
            supervisor,
            input_inode,
            limits,
            last_look: Instant::now(),
            heard,
            idle,
            asleep,
            watched,
        }
    }

    pub fn heard(&mut self) {
        self.heard = true;
    }

    /// Call every `PERIOD`, from the thread that writes to the program, so that we are known to
    /// be silent throughout.
    pub fn look(&mut self, pipes: impl Fn() -> Pipes) -> Option<Idleness> {
        // A long gap means that the judge was suspended or starved, which says nothing of the program.
        let step = std::mem::replace(&mut self.last_look, Instant::now()).elapsed().min(2 * PERIOD);
        let heard = std::mem::take(&mut self.heard);
        let backstop = 2 * self.limits.cpu + self.limits.idle;
        self.watched += step;
        if heard {
            self.idle = Duration::ZERO;
        }
        if self.watched > LAST_RESORT * backstop {
            return Some(Idleness::Backstop(LAST_RESORT * backstop));
        }

        let mut states = Vec::new();
        for process in tree::descendants(self.supervisor) {
            for state in process.thread_states().filter(|&state| state != 'Z') {
                if state == 'R' {
                    return None;
                }
                states.push(state);
            }
        }
        if states.is_empty() || pipes().output_waits {
            return None;
        }
        self.asleep += step;
        // Waiting for the disk is not idleness either.
        if !heard && !states.contains(&'D') {
            self.idle += step;
        }

        if pipes().input_is_dry
            && deadlock::is_certain(self.supervisor, self.input_inode)
            && !pipes().output_waits
        {
            Some(Idleness::Deadlock)
        } else if self.idle >= self.limits.idle {
            Some(Idleness::Idle { limit: self.limits.idle, unread_input: pipes().input_is_full })
        } else {
            (self.asleep > backstop).then_some(Idleness::Backstop(backstop))
        }
    }
}
