//! Keeps a referee and its program on one core. They take turns, so they lose nothing, and each
//! round trip saves two wake-ups across cores.

use std::os::linux::net::SocketAddrExt;
use std::os::unix::net::{SocketAddr, UnixDatagram};

use rustix::thread::{CpuSet, sched_getaffinity, sched_getcpu, sched_setaffinity};

const MAX_JUDGES_PER_CORE: usize = 64;

/// A claim on a core, visible to other judges. It is the name of an abstract socket, which needs
/// no file and which the kernel frees however we die.
pub struct Core {
    _claim: UnixDatagram,
}

impl Core {
    /// Pins this thread, and all that it starts, to the allowed core with the fewest claims.
    pub fn claim() -> Option<Self> {
        let allowed = sched_getaffinity(None).ok()?;
        // Among cores with equally few claims, the one that the scheduler chose comes first.
        let current = sched_getcpu();
        let cores: Vec<_> = (current..CpuSet::MAX_CPU)
            .chain(0..current)
            .filter(|&core| allowed.is_set(core))
            .collect();
        let mut seats =
            (0..MAX_JUDGES_PER_CORE).flat_map(|seat| cores.iter().map(move |&core| (core, seat)));
        seats.find_map(|(core, seat)| {
            let name =
                SocketAddr::from_abstract_name(format!("cluedo-judge/core-{core}/{seat}")).ok()?;
            let claim = UnixDatagram::bind_addr(&name).ok()?;
            let mut only = CpuSet::new();
            only.set(core);
            sched_setaffinity(None, &only).ok()?;
            Some(Self { _claim: claim })
        })
    }
}
