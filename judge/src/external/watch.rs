//! Watches a solution and its interactor together. No I/O and no clock.
//!
//! Time counts against a side only while the other is waiting for it. The interactor is shown the
//! end of its input only when the solution has ended, and it has read everything and wants more.

use std::time::Duration;

use crate::process::{Activity, Idleness, IdlenessWatch, Limits, Observation, PERIOD, Stream};

/// One look at both. A side that has ended is `None`.
#[derive(Debug, Clone, Copy)]
pub struct Look {
    pub elapsed: Duration,
    pub solution: Option<Activity>,
    pub interactor: Option<Activity>,
    /// Since the last look.
    pub interactor_has_run: bool,
    pub unread_by_solution: u64,
    pub unread_by_interactor: u64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Action {
    StopSolution(Idleness),
    ShowEnd,
    /// It has slept through its limit.
    StopInteractor,
}

pub struct PairWatch {
    /// `None` lifts the solution's limits.
    limits: Option<Limits>,
    solution: Option<IdlenessWatch>,
    interactor_limit: Duration,
    interactor_asleep: Duration,
    /// With nothing left to read, after the solution's end.
    interactor_idle: Duration,
    /// Spent writing while replies piled up unread.
    flooding: Duration,
    unread_by_solution: u64,
}

/// Where the solution has no limits.
const DEFAULT_IDLE: Duration = Duration::from_secs(2);

impl PairWatch {
    pub fn new(limits: Option<Limits>, interactor_limit: Duration) -> Self {
        let (interactor_asleep, interactor_idle, flooding, unread_by_solution) = Default::default();
        let solution = limits.map(IdlenessWatch::new);
        Self {
            limits,
            solution,
            interactor_limit,
            interactor_asleep,
            interactor_idle,
            flooding,
            unread_by_solution,
        }
    }

    pub fn observe(&mut self, look: Look) -> Option<Action> {
        let step = look.elapsed.min(2 * PERIOD);
        let is_blocked = |side| matches!(side, Some(Activity::Blocked { .. }));
        if matches!(look.interactor, Some(Activity::Asleep | Activity::OnDisk))
            || (look.solution.is_none() && is_blocked(look.interactor))
        {
            self.interactor_asleep += step;
        }
        let action = match look.solution {
            Some(activity) => self
                .flood(look, step)
                .or_else(|| {
                    let is_waited_for = look.interactor.is_none() || is_blocked(look.interactor);
                    is_waited_for.then(|| self.idleness(look, activity)).flatten()
                })
                .map(Action::StopSolution),
            None => self.wants_more(look, step).then_some(Action::ShowEnd),
        };
        action
            .or((self.interactor_asleep > self.interactor_limit).then_some(Action::StopInteractor))
    }

    fn idleness(&mut self, look: Look, activity: Activity) -> Option<Idleness> {
        let is_stuck = |side, unread| match side {
            Some(Activity::Blocked { on, is_proved }) => {
                is_proved && (on == Stream::Output || unread == 0)
            }
            _ => false,
        };
        let watch = self.solution.as_mut()?;
        if is_stuck(look.solution, look.unread_by_solution)
            && is_stuck(look.interactor, look.unread_by_interactor)
        {
            return Some(Idleness::Deadlock);
        }
        watch.observe(Observation {
            elapsed: look.elapsed,
            has_written: look.interactor_has_run,
            activity,
            input_is_dry: false,
            input_is_full: matches!(
                look.interactor,
                Some(Activity::Blocked { on: Stream::Output, .. })
            ),
        })
    }

    /// A solution that only writes uses no CPU while a slow interactor answers it line by line.
    fn flood(&mut self, look: Look, step: Duration) -> Option<Idleness> {
        let has_piled_up = look.unread_by_solution
            > std::mem::replace(&mut self.unread_by_solution, look.unread_by_solution);
        if has_piled_up
            && matches!(look.solution, Some(Activity::Blocked { on: Stream::Output, .. }))
        {
            self.flooding += step;
        }
        let backstop = self.limits?.backstop();
        (self.flooding > backstop).then_some(Idleness::Backstop(backstop))
    }

    fn wants_more(&mut self, look: Look, step: Duration) -> bool {
        // A slow disk must not decide which side ended first.
        let is_at_work = matches!(look.interactor, Some(Activity::Busy | Activity::OnDisk));
        if look.unread_by_interactor > 0 || look.interactor.is_none() || is_at_work {
            return false;
        }
        self.interactor_idle += step;
        look.interactor == Some(Activity::Blocked { on: Stream::Input, is_proved: true })
            || self.interactor_idle >= self.limits.map_or(DEFAULT_IDLE, |limits| limits.idle)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::units::Bytes;

    #[test]
    fn time_counts_against_the_side_that_is_waited_for() {
        use Action::{ShowEnd, StopInteractor, StopSolution};
        let limits =
            Limits { cpu: 10 * PERIOD, idle: 5 * PERIOD, memory: Bytes(0), scratch: Bytes(0) };
        let blocked = |on, is_proved| Some(Activity::Blocked { on, is_proved });
        let (reads, writes) = (blocked(Stream::Input, true), blocked(Stream::Output, true));
        let (may_read, busy, asleep) =
            (blocked(Stream::Input, false), Some(Activity::Busy), Some(Activity::Asleep));
        let deadlock = Some((1, StopSolution(Idleness::Deadlock)));
        let idle = |unread_input, is_reading| {
            Some((5, StopSolution(Idleness::Idle { limit: limits.idle, unread_input, is_reading })))
        };
        // The last two numbers are the bytes that each look adds to what either side has not read.
        for (solution, interactor, to_solution, to_interactor, expected) in [
            (reads, reads, 0, 0, deadlock),
            (writes, writes, 1, 1, deadlock),
            (reads, may_read, 0, 0, idle(false, true)),
            (asleep, reads, 0, 0, idle(false, false)),
            (asleep, writes, 1, 0, idle(true, false)),
            (asleep, None, 0, 0, idle(false, false)),
            (reads, busy, 0, 0, None),
            (asleep, busy, 0, 0, None),
            (reads, asleep, 0, 0, Some((101, StopInteractor))),
            (writes, asleep, 0, 1, Some((101, StopInteractor))),
            (writes, asleep, 1, 1, Some((26, StopSolution(Idleness::Backstop(25 * PERIOD))))),
            (None, reads, 0, 0, Some((1, ShowEnd))),
            (None, may_read, 0, 0, Some((5, ShowEnd))),
            (None, asleep, 0, 0, Some((5, ShowEnd))),
            (None, asleep, 0, 1, Some((101, StopInteractor))),
            (None, Some(Activity::OnDisk), 0, 0, Some((101, StopInteractor))),
            (None, busy, 0, 0, None),
        ] {
            let mut watch = PairWatch::new(Some(limits), 100 * PERIOD);
            let found = (1..200).find_map(|look| {
                let (unread_by_solution, unread_by_interactor) =
                    (look * to_solution, look * to_interactor);
                let seen = Look {
                    elapsed: PERIOD,
                    solution,
                    interactor,
                    interactor_has_run: false,
                    unread_by_solution,
                    unread_by_interactor,
                };
                Some((look, watch.observe(seen)?))
            });
            assert_eq!(found, expected, "{solution:?} {interactor:?}");
        }
    }
}
