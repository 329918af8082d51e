//! Notices a program that has stopped making progress. Time spent waiting for a CPU, or for the
//! other side, is never held against it. No I/O and no clock.

use std::time::Duration;

use super::Limits;
use super::deadlock::{Activity, Stream};

/// How often a program is looked at.
pub const PERIOD: Duration = Duration::from_millis(20);

/// Even a program that never sleeps is stopped after this many times the wall-clock limit, in case
/// its CPU time cannot be seen.
const LAST_RESORT: u32 = 10;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Idleness {
    /// It waits for the other side, which waits for it.
    Deadlock,
    Idle {
        limit: Duration,
        unread_input: bool,
        /// It waits for input, though a timer could wake it too.
        is_reading: bool,
    },
    /// It wakes often enough to escape the idle limit, and uses too little CPU to reach that one.
    Backstop(Duration),
}

impl Idleness {
    /// Whether a missing flush could be why the program stands still.
    pub fn is_reading(self) -> bool {
        matches!(self, Self::Deadlock | Self::Idle { is_reading: true, .. })
    }

    /// Whether it was stopped by the one clock that runs while it waits for a CPU.
    pub fn is_last_resort(self, limits: Limits) -> bool {
        self == Self::Backstop(LAST_RESORT * limits.backstop())
    }
}

/// One look at a program for which the other side is waiting.
#[derive(Debug, Clone, Copy)]
pub struct Observation {
    /// Since the last look.
    pub elapsed: Duration,
    /// Since the last look.
    pub has_written: bool,
    pub activity: Activity,
    /// Its input is open, and it has read all that there is.
    pub input_is_dry: bool,
    pub input_is_full: bool,
}

pub struct IdlenessWatch {
    limits: Limits,
    idle: Duration,
    asleep: Duration,
    watched: Duration,
}

impl IdlenessWatch {
    pub fn new(limits: Limits) -> Self {
        let (idle, asleep, watched) = Default::default();
        Self { limits, idle, asleep, watched }
    }

    pub fn observe(&mut self, seen: Observation) -> Option<Idleness> {
        // A long gap means that the judge was suspended or starved, which says nothing of the program.
        let step = seen.elapsed.min(2 * PERIOD);
        let backstop = self.limits.backstop();
        self.watched += step;
        if seen.has_written {
            self.idle = Duration::ZERO;
        }
        if self.watched > LAST_RESORT * backstop {
            return Some(Idleness::Backstop(LAST_RESORT * backstop));
        }
        if seen.activity == Activity::Busy {
            return None;
        }
        self.asleep += step;
        if !seen.has_written && seen.activity != Activity::OnDisk {
            self.idle += step;
        }
        let is_reading = seen.activity.stream() == Some(Stream::Input);
        // A timer that is due only after the backstop is as good as none.
        if seen.input_is_dry && is_reading && seen.activity.is_stuck_for(backstop) {
            Some(Idleness::Deadlock)
        } else if self.idle >= self.limits.idle {
            Some(Idleness::Idle {
                limit: self.limits.idle,
                unread_input: seen.input_is_full,
                is_reading,
            })
        } else {
            (self.asleep > backstop).then_some(Idleness::Backstop(backstop))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::units::Bytes;

    #[test]
    fn only_sleep_without_output_is_idleness() {
        let limits =
            Limits { cpu: 10 * PERIOD, idle: 5 * PERIOD, memory: Bytes(0), scratch: Bytes(0) };
        let quiet = |activity| Observation {
            elapsed: PERIOD,
            has_written: false,
            activity,
            input_is_dry: true,
            input_is_full: false,
        };
        let reading =
            |periods| quiet(Activity::Blocked { on: Stream::Input, lasts: periods * PERIOD });
        let asleep = quiet(Activity::Asleep);
        let idle =
            |unread_input| Idleness::Idle { limit: limits.idle, unread_input, is_reading: false };
        let idle_reader =
            Idleness::Idle { limit: limits.idle, unread_input: false, is_reading: true };
        let backstop = |periods| Idleness::Backstop(periods * PERIOD);
        for (repeated, looks, expected) in [
            (vec![reading(25)], 1, Idleness::Deadlock),
            (vec![reading(24)], 5, idle_reader),
            (vec![Observation { input_is_dry: false, ..reading(25) }], 5, idle_reader),
            (vec![Observation { input_is_full: true, ..asleep }], 5, idle(true)),
            (vec![Observation { elapsed: 1000 * PERIOD, ..asleep }], 3, idle(false)),
            (vec![quiet(Activity::Busy), asleep], 10, idle(false)),
            (vec![asleep, Observation { has_written: true, ..asleep }], 26, backstop(25)),
            (vec![quiet(Activity::OnDisk)], 26, backstop(25)),
            (vec![quiet(Activity::Busy)], 251, backstop(250)),
        ] {
            let mut watch = IdlenessWatch::new(limits);
            let mut seen = repeated.iter().cycle().zip(1..);
            let found = seen.find_map(|(&seen, look)| Some((look, watch.observe(seen)?)));
            assert_eq!(found, Some((looks, expected)), "{repeated:?}");
        }
    }
}
