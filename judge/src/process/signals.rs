//! Turns SIGINT, SIGTERM and SIGHUP into cancellation, and afterwards into death by that signal,
//! so that a shell loop around the judge stops too.

use std::io;
use std::sync::{Arc, OnceLock};
use std::task::Poll;
use std::time::Duration;

use tokio::signal::unix::{SignalKind, signal};
use tokio_util::sync::CancellationToken;

use super::{machine, sys};
use crate::fault::{Blame, Result};

/// How long the judge may take to wind up. Supervisors clean up with or without it.
const WIND_UP: Duration = Duration::from_secs(10);

#[derive(Clone, Default)]
pub struct Interrupt {
    cancel: CancellationToken,
    signal: Arc<OnceLock<i32>>,
}

impl Interrupt {
    /// Listens on a thread of its own, since the main one may be stuck writing to a full pipe.
    pub fn listen(&self) -> Result<&CancellationToken> {
        // tokio panics if it runs out of descriptors here.
        machine::check_descriptors()?;
        self.start().or_internal("listen for signals")?;
        Ok(&self.cancel)
    }

    fn start(&self) -> io::Result<()> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let mut listeners = Vec::new();
        for number in [libc::SIGINT, libc::SIGTERM, libc::SIGHUP] {
            // `nohup` ignores SIGHUP so that we survive it.
            if number != libc::SIGHUP || !sys::is_ignored(number) {
                let _inside = runtime.enter();
                listeners.push((number, signal(SignalKind::from_raw(number))?));
            }
        }
        let shared = self.clone();
        std::thread::Builder::new().spawn(move || {
            let number = runtime.block_on(std::future::poll_fn(|context| {
                let ready = listeners.iter_mut().find_map(|(number, listener)| {
                    listener.poll_recv(context).is_ready().then_some(*number)
                });
                ready.map_or(Poll::Pending, Poll::Ready)
            }));
            shared.signal.get_or_init(|| number);
            shared.cancel.cancel();
            std::thread::sleep(WIND_UP);
            sys::die_by(number);
        })?;
        Ok(())
    }

    pub fn was_ctrl_c(&self) -> bool {
        self.signal.get() == Some(&libc::SIGINT)
    }

    /// Dies by the signal that came, if one did.
    pub fn reraise(&self) {
        if let Some(&number) = self.signal.get() {
            sys::die_by(number);
        }
    }
}
