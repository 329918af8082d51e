//! Turns SIGINT, SIGTERM and SIGHUP into cancellation, and afterwards into death by that signal,
//! so that a shell loop around the judge stops too.

use std::io;
use std::sync::{LazyLock, OnceLock};
use std::task::Poll;
use std::time::Duration;

use tokio::signal::unix::{SignalKind, signal};
use tokio_util::sync::CancellationToken;

use super::{machine, sys};
use crate::fault::{Blame, Result};

/// How long the judge may take to wind up. Supervisors clean up with or without it.
const WIND_UP: Duration = Duration::from_secs(10);

static CANCEL: LazyLock<CancellationToken> = LazyLock::new(CancellationToken::new);
static SIGNAL: OnceLock<i32> = OnceLock::new();

/// Listens on a thread of its own, since the main one may be stuck writing to a full pipe.
pub fn listen() -> Result<&'static CancellationToken> {
    // tokio panics if it runs out of descriptors here.
    machine::check_descriptors()?;
    start().or_internal("listen for signals")?;
    Ok(&CANCEL)
}

fn start() -> io::Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let mut listeners = Vec::new();
    for number in [libc::SIGINT, libc::SIGTERM, libc::SIGHUP] {
        // `nohup` ignores SIGHUP so that we survive it.
        if number != libc::SIGHUP || !sys::is_ignored(number) {
            let _inside = runtime.enter();
            listeners.push((number, signal(SignalKind::from_raw(number))?));
        }
    }
    std::thread::Builder::new().spawn(move || {
        let number = runtime.block_on(std::future::poll_fn(|context| {
            let ready = listeners.iter_mut().find_map(|(number, listener)| {
                listener.poll_recv(context).is_ready().then_some(*number)
            });
            ready.map_or(Poll::Pending, Poll::Ready)
        }));
        SIGNAL.get_or_init(|| number);
        CANCEL.cancel();
        std::thread::sleep(WIND_UP);
        sys::die_by(number);
    })?;
    Ok(())
}

pub fn was_ctrl_c() -> bool {
    SIGNAL.get() == Some(&libc::SIGINT)
}

/// Dies by the signal that came, if one did.
pub fn reraise() {
    if let Some(&number) = SIGNAL.get() {
        sys::die_by(number);
    }
}
