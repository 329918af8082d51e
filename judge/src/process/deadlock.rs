//! Concludes what a process tree is doing from two looks at its threads. No I/O and no clock.
//!
//! One pass over the threads is not one instant. Two equal passes are, since no thread ran between.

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

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stream {
    Input,
    Output,
}

/// What a sleeping thread waits for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Wait {
    /// For the other side of the dialogue to write, or to read.
    Stream(Stream),
    /// For another thread or process of the same tree.
    OwnTree,
    OwnTreeOrTimeout,
    Other,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Thread {
    pub id: i32,
    pub name: String,
    /// `R` for running or waiting for a CPU, `S` for asleep, `D` for disk.
    pub state: char,
    /// How often it has gone to sleep.
    pub sleeps: u64,
    pub wait: Wait,
    /// A timer's signal may wake it.
    pub has_alarm: bool,
}

impl Thread {
    pub fn is_on_a_stream(&self) -> bool {
        matches!(self.wait, Wait::Stream(_))
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Activity {
    /// It is running, starting or ending.
    Busy,
    OnDisk,
    Asleep,
    /// It waits for the other side. Unless that is proved, a timer could wake it too.
    Blocked {
        on: Stream,
        is_proved: bool,
    },
}

pub fn activity(first: &[Thread], second: &[Thread]) -> Activity {
    let is_any = |state| first.iter().chain(second).any(|thread| thread.state == state);
    if first.is_empty() || second.is_empty() || is_any('R') {
        return Activity::Busy;
    }
    if is_any('D') {
        return Activity::OnDisk;
    }
    let waits = |wait| own_threads(first).any(|thread| thread.wait == wait);
    let stream = [Stream::Output, Stream::Input].into_iter().find(|&on| waits(Wait::Stream(on)));
    match stream {
        Some(on) if !waits(Wait::Other) => {
            let may_wake =
                waits(Wait::OwnTreeOrTimeout) || first.iter().any(|thread| thread.has_alarm);
            Activity::Blocked {
                on,
                is_proved: !may_wake && own_threads(first).eq(own_threads(second)),
            }
        }
        _ => Activity::Asleep,
    }
}

fn own_threads(threads: &[Thread]) -> impl Iterator<Item = &Thread> {
    threads
        .iter()
        .filter(|thread| !JVM_HOUSEKEEPING.iter().any(|known| thread.name.starts_with(known)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wait_is_proved_only_if_nothing_else_can_wake_the_tree() {
        use Activity::{Asleep, Busy, OnDisk};
        let asleep = |wait| Thread {
            id: 1,
            name: "a".into(),
            state: 'S',
            sleeps: 7,
            wait,
            has_alarm: false,
        };
        let in_state = |state| Thread { state, ..asleep(Wait::Other) };
        let reads = || asleep(Wait::Stream(Stream::Input));
        let reading = |is_proved| Activity::Blocked { on: Stream::Input, is_proved };
        let writing = Activity::Blocked { on: Stream::Output, is_proved: true };
        for (threads, expected) in [
            (vec![], Busy),
            (vec![reads()], reading(true)),
            (vec![asleep(Wait::OwnTree), reads()], reading(true)),
            (vec![reads(), asleep(Wait::Stream(Stream::Output))], writing),
            (
                vec![reads(), Thread { name: "VM Thread".into(), ..asleep(Wait::Other) }],
                reading(true),
            ),
            (vec![reads(), asleep(Wait::OwnTreeOrTimeout)], reading(false)),
            (vec![Thread { has_alarm: true, ..reads() }], reading(false)),
            (vec![reads(), asleep(Wait::Other)], Asleep),
            (vec![reads(), in_state('T')], Asleep),
            (vec![asleep(Wait::OwnTree)], Asleep),
            (vec![reads(), in_state('D')], OnDisk),
            (vec![reads(), in_state('R')], Busy),
        ] {
            assert_eq!(activity(&threads, &threads), expected, "{threads:?}");
        }
        assert_eq!(activity(&[reads()], &[Thread { sleeps: 8, ..reads() }]), reading(false));
    }
}
