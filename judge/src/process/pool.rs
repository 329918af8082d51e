//! Parallel work with results in a fixed order. Each worker is a thread with a tokio runtime of
//! its own, so that it can stay on one core with the program that it talks to.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::{Mutex, mpsc};
use std::thread;

use tokio::runtime::{Builder, Runtime};
use tokio_util::sync::CancellationToken;
use tracing::Span;

use super::cores::Core;
use super::supervisor_handle::reusing_supervisors;
use crate::fault::{Blame, Result};

#[derive(Debug, Clone, Copy)]
pub struct Pool {
    pub jobs: usize,
    pub pin: bool,
}

pub fn runtime() -> Result<Runtime> {
    Builder::new_current_thread().enable_all().build().or_internal("start a runtime")
}

impl Pool {
    pub fn all_cores() -> Self {
        Self { jobs: thread::available_parallelism().map_or(1, std::num::NonZero::get), pin: true }
    }

    /// Runs `work` on each item, and hands the results to `take` in the items' order. After a
    /// `Break`, a fault or cancellation no more items start, and those under way see their token cancelled.
    pub fn for_each<I: Send, T: Send>(
        self,
        items: impl Iterator<Item = I> + Send,
        cancel: &CancellationToken,
        work: impl AsyncFn(&I, &CancellationToken) -> T + Sync,
        mut take: impl FnMut(I, T) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        let workers = self.jobs.min(items.size_hint().1.unwrap_or(usize::MAX));
        let items = Mutex::new(items.enumerate());
        let next = || items.lock().ok()?.next();
        let (cancel, work) = (&cancel.child_token(), &work);
        thread::scope(|scope| {
            let _stop_workers = cancel.drop_guard_ref();
            let (sender, results) = mpsc::channel();
            for _ in 0..workers {
                let (runtime, sender, span) = (runtime()?, sender.clone(), Span::current());
                let worker = move || {
                    let (_span, _core) = (span.entered(), self.pin.then(Core::claim));
                    while !cancel.is_cancelled() {
                        let Some((index, item)) = next() else { break };
                        let result = runtime.block_on(work(&item, cancel));
                        let _ = sender.send((index, (item, result)));
                    }
                };
                let thread =
                    thread::Builder::new().spawn_scoped(scope, || reusing_supervisors(worker));
                thread.or_internal("start a thread")?;
            }
            drop(sender);
            let (mut early, mut due) = (BTreeMap::new(), 0);
            for (index, done) in results {
                early.insert(index, done);
                while let Some((item, result)) = early.remove(&due) {
                    if take(item, result)?.is_break() {
                        return Ok(());
                    }
                    due += 1;
                }
            }
            Ok(())
        })
    }
}
