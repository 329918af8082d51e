//! Watches a solution and its interactor together. No I/O and no clock.
//!
//! Time counts against a side only while the other is waiting for it. When both wait, the interactor's
//! timers get the time to fire. The interactor is shown the end of its input only when the solution
//! has ended, and it has read everything and wants more.

use std::time::Duration;

use crate::process::{Activity, Idleness, IdlenessWatch, Limits, Observation, PERIOD, Stream};

/// One look at both. A side that has ended is `None`.
#[derive(Debug, Clone, Copy)]
pub struct Look {
    pub elapsed: Duration,
    pub solution: Option<Activity>,
    pub interactor: Option<Activity>,
    /// Since the last look.
    pub solution_has_read: bool,
    pub interactor_has_read: bool,
    pub solution_has_failed: bool,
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
    /// Since either last read, while both have waited and a timer could have woken the interactor.
    standoff: Duration,
    has_shown_end: bool,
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
            standoff: Duration::ZERO,
            has_shown_end: false,
            interactor_idle,
            flooding,
            unread_by_solution,
        }
    }

    pub fn observe(&mut self, look: Look) -> Option<Action> {
        let step = look.elapsed.min(2 * PERIOD);
        if look.solution_has_read || look.interactor_has_read {
            // It was no deadlock, so the interactor was taking its time.
            self.interactor_asleep += std::mem::take(&mut self.standoff);
        }
        let is_held_up = look.solution.is_none_or(|it| waits(it, look.unread_by_solution));
        let is_asleep = match look.interactor {
            None | Some(Activity::Busy) => false,
            Some(Activity::Asleep | Activity::OnDisk) => true,
            Some(blocked) => {
                look.solution.is_none()
                    || (is_held_up && !waits(blocked, look.unread_by_interactor))
            }
        };
        if is_asleep {
            self.interactor_asleep += step;
        }
        let action = match look.solution {
            Some(activity) => self
                .flood(look, step)
                .or_else(|| (!is_asleep).then(|| self.idleness(look, activity, step)).flatten())
                .map(Action::StopSolution),
            None if self.has_shown_end => None,
            None => self.wants_more(look, step).then_some(Action::ShowEnd),
        };
        self.has_shown_end |= action == Some(Action::ShowEnd);
        action
            .or((self.interactor_asleep > self.interactor_limit).then_some(Action::StopInteractor))
    }

    fn idleness(&mut self, look: Look, activity: Activity, step: Duration) -> Option<Idleness> {
        let (watch, limits) = self.solution.as_mut().zip(self.limits)?;
        match look.interactor {
            Some(Activity::Busy) => return None,
            Some(interactor) if waits(activity, look.unread_by_solution) => {
                if !interactor.is_stuck_for(self.interactor_limit) {
                    self.standoff += step;
                    return (self.standoff > self.interactor_limit).then_some(Idleness::Deadlock);
                }
                if activity.is_stuck_for(limits.backstop()) {
                    return Some(Idleness::Deadlock);
                }
            }
            _ => {}
        }
        watch.observe(Observation {
            elapsed: look.elapsed,
            has_written: look.interactor_has_read,
            activity,
            input_is_dry: false,
            input_is_full: look.interactor.and_then(Activity::stream) == Some(Stream::Output),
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
        // Only after a failure does it matter whether a timer would have made it rule first.
        let patience = self.limits.map_or(DEFAULT_IDLE, |limits| limits.idle);
        let timers = if look.solution_has_failed { patience } else { Duration::ZERO };
        let is_reading =
            |it: Activity| it.stream() == Some(Stream::Input) && it.is_stuck_for(timers);
        look.interactor.is_some_and(is_reading) || self.interactor_idle >= patience
    }
}

/// Whether a side waits for something that the other has yet to do.
fn waits(side: Activity, unread: u64) -> bool {
    side.stream().is_some_and(|on| on == Stream::Output || unread == 0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::units::Bytes;

    use Action::{ShowEnd, StopInteractor, StopSolution};

    const LIMITS: Limits = Limits {
        cpu: PERIOD.saturating_mul(10),
        idle: PERIOD.saturating_mul(5),
        memory: Bytes(0),
        scratch: Bytes(0),
    };

    /// With a timer that is this many looks away.
    fn reading(looks: u32) -> Option<Activity> {
        Some(Activity::Blocked { on: Stream::Input, lasts: looks * PERIOD })
    }

    fn look(solution: Option<Activity>, interactor: Option<Activity>) -> Look {
        Look {
            elapsed: PERIOD,
            solution,
            interactor,
            solution_has_read: false,
            interactor_has_read: false,
            solution_has_failed: true,
            unread_by_solution: 0,
            unread_by_interactor: 0,
        }
    }

    /// What is done, and at which look.
    fn actions(seen: impl Fn(u64) -> Look) -> impl Iterator<Item = (u64, Action)> {
        let mut watch = PairWatch::new(Some(LIMITS), 100 * PERIOD);
        (1..200).filter_map(move |number| Some((number, watch.observe(seen(number))?)))
    }

    #[test]
    fn pauses_between_replies_add_up_against_the_interactor() {
        let seen = |number: u64| Look {
            solution_has_read: number.is_multiple_of(30),
            ..look(reading(100), reading(0))
        };
        assert_eq!(actions(seen).next(), Some((120, StopInteractor)));
    }

    #[test]
    fn after_a_clean_exit_the_end_is_shown_at_once_and_only_once() {
        let seen = |_| Look { solution_has_failed: false, ..look(None, reading(0)) };
        assert_eq!(Vec::from_iter(actions(seen).take(2)), [(1, ShowEnd), (101, StopInteractor)]);
    }

    #[test]
    fn time_counts_against_the_side_that_is_waited_for() {
        let writes = Some(Activity::Blocked { on: Stream::Output, lasts: Duration::MAX });
        let (reads, may_read) = (reading(100), reading(0));
        let (busy, asleep) = (Some(Activity::Busy), Some(Activity::Asleep));
        let deadlock = Some((1, StopSolution(Idleness::Deadlock)));
        let idle = |unread_input, is_reading| {
            Some((5, StopSolution(Idleness::Idle { limit: LIMITS.idle, unread_input, is_reading })))
        };
        // The last two numbers are the bytes that each look adds to what either side has not read.
        for (solution, interactor, to_solution, to_interactor, expected) in [
            (reads, reads, 0, 0, deadlock),
            (writes, writes, 1, 1, deadlock),
            (reading(25), reads, 0, 0, deadlock),
            (reading(24), reads, 0, 0, idle(false, true)),
            (reads, reading(99), 0, 0, Some((101, StopSolution(Idleness::Deadlock)))),
            (may_read, may_read, 0, 0, Some((101, StopSolution(Idleness::Deadlock)))),
            (reads, reads, 0, 1, Some((101, StopInteractor))),
            (asleep, may_read, 0, 0, idle(false, false)),
            (asleep, reads, 0, 0, idle(false, false)),
            (asleep, writes, 1, 0, idle(true, false)),
            (asleep, None, 0, 0, idle(false, false)),
            (reads, busy, 0, 0, None),
            (asleep, busy, 0, 0, None),
            (reads, asleep, 0, 0, Some((101, StopInteractor))),
            (writes, asleep, 0, 1, Some((101, StopInteractor))),
            (writes, asleep, 1, 1, Some((26, StopSolution(Idleness::Backstop(25 * PERIOD))))),
            (None, reading(5), 0, 0, Some((1, ShowEnd))),
            (None, may_read, 0, 0, Some((5, ShowEnd))),
            (None, asleep, 0, 0, Some((5, ShowEnd))),
            (None, asleep, 0, 1, Some((101, StopInteractor))),
            (None, Some(Activity::OnDisk), 0, 0, Some((101, StopInteractor))),
            (None, busy, 0, 0, None),
        ] {
            let seen = |number| Look {
                unread_by_solution: number * to_solution,
                unread_by_interactor: number * to_interactor,
                ..look(solution, interactor)
            };
            let found = actions(seen).next();
            assert_eq!(found, expected, "{solution:?} {interactor:?}");
        }
    }
}
