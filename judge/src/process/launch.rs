//! Starts the program from the supervisor: the ordered steps between `fork` and `exec`.

use std::fs;
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use rustix::io::{FdFlags, fcntl_setfd};
use rustix::process::{
    Pid, Resource, Rlimit, Signal, getrlimit, set_parent_process_death_signal, setpgid, setrlimit,
};

use super::{Folder, Limits, MAX_TASKS, Spec, machine, sandbox, sys, tree};
use crate::fault::{Blame, Fault, Result};
use crate::text;

/// The program leads a new process group, which its pid names.
pub fn start(
    spec: &Spec,
    [stdin, stdout, stderr]: [OwnedFd; 3],
    scratch: Option<&Path>,
) -> Result<Pid> {
    let mut command = Command::new(&spec.program);
    command.args(&spec.args);
    let mut named = Vec::new();
    if spec.names_pipes {
        named = if spec.names_output_first { vec![stdout, stdin] } else { vec![stdin, stdout] };
        command.args(named.iter().map(|pipe| format!("/proc/self/fd/{}", pipe.as_raw_fd())));
        command.stdin(Stdio::null()).stdout(stderr.try_clone().or_internal("copy a pipe")?);
    } else {
        command.stdin(stdin).stdout(stdout);
    }
    command.args(&spec.last_args).stderr(stderr);
    if let Some(policy) = &spec.sandbox {
        command
            .env_clear()
            .envs(policy.environment())
            .envs(scratch.map(|scratch| ("HOME", scratch)));
    }
    command
        .envs(scratch.map(|scratch| ("TMPDIR", scratch)))
        .envs(spec.env.iter().map(|(key, value)| (key, value)));
    match (&spec.folder, scratch) {
        (Folder::Root, _) => _ = command.current_dir("/"),
        (Folder::Scratch | Folder::Lent(_), Some(scratch)) => _ = command.current_dir(scratch),
        _ => {}
    }

    // `spawn` brings back only an errno. This pipe tells our own failure from a failed `exec`.
    let (complaints, mut complain) = io::pipe().or_internal("start a program")?;
    let (child_spec, child_scratch) = (spec.clone(), scratch.map(PathBuf::from));
    // This drops our copies of the pipes, which would hide the program's end of output.
    let spawned = sys::spawn_prepared(command, move || {
        let keep_open = |pipe| fcntl_setfd(pipe, FdFlags::empty()).or_internal("pass on a pipe");
        let prepared = prepare(&child_spec, child_scratch.as_deref());
        prepared.and_then(|()| named.iter().try_for_each(keep_open)).or_else(|fault| {
            serde_json::to_writer(&mut complain, &fault)?;
            Err(io::ErrorKind::Other.into())
        })
    });
    spawned.map(|child| Pid::from_child(&child)).map_err(|error| {
        serde_json::from_reader(complaints).unwrap_or_else(|_| cannot_start(spec, error))
    })
}

fn cannot_start(spec: &Spec, error: io::Error) -> Fault {
    let (program, name) = (Path::new(&spec.program), text::name(&spec.program));
    let cause = format!("cannot run {name}: {error}");
    match error.raw_os_error() {
        Some(libc::EAGAIN | libc::ENOMEM | libc::EMFILE | libc::ENFILE) | None => {
            Fault::internal("start a program", error)
        }
        Some(libc::EACCES) if machine::is_noexec(program) => {
            Fault::Setup(format!("cannot run {name}: its disk is mounted `noexec`"))
        }
        // The file is damaged, or made for another kind of machine.
        Some(libc::ENOEXEC | libc::ENOENT | libc::ELIBBAD | libc::EINVAL)
            if spec.is_submitted && program.exists() =>
        {
            Fault::solution(cause)
        }
        _ => Fault::Setup(cause),
    }
}

fn prepare(spec: &Spec, scratch: Option<&Path>) -> Result<()> {
    // A new process group is out of reach of Ctrl-C. A new session would be too, but the scheduler
    // treats that as a unit of its own, which makes each round trip a tenth slower.
    setpgid(None, None).or_internal("start a process group")?;
    if let Ok(terminal) = fs::File::open("/dev/tty") {
        sys::leave_terminal(&terminal).or_internal("leave the terminal")?;
    }
    // The program must die even if the supervisor itself is killed.
    set_parent_process_death_signal(Some(Signal::KILL))
        .or_internal("tie the program to its supervisor")?;
    sys::reset_signals().or_internal("reset signals")?;
    // If the machine runs out of memory, the program should be the one to go.
    let _ = fs::write("/proc/self/oom_score_adj", "1000");
    if let Some(limits) = spec.limits {
        limit_resources(limits).or_internal("set resource limits")?;
    }
    if let (Some(policy), Some(scratch)) = (&spec.sandbox, scratch) {
        if let Some(limits) = spec.limits {
            // This allows one byte more than the cap, so that a file which reaches it is over the cap.
            lower(Resource::Fsize, limits.scratch.0 + 1).or_internal("limit file sizes")?;
        }
        // Each open pipe is memory that no process is charged for.
        lower(Resource::Nofile, 256).or_internal("limit open files")?;
        sandbox::enter(policy, scratch)?;
    }
    Ok(())
}

/// Address space is left alone, because runtimes reserve gigabytes that they never touch.
fn limit_resources(limits: Limits) -> io::Result<()> {
    // Some programs raise their stack limit, so only the soft one is set. The memory limit still holds.
    let maximum = getrlimit(Resource::Stack).maximum;
    let current = Some(limits.stack().0.min(maximum.unwrap_or(u64::MAX)));
    setrlimit(Resource::Stack, Rlimit { current, maximum })?;
    lower(Resource::Core, 0)?;
    // The next two limits are generous, because verdicts come from what the supervisor measures.
    lower(Resource::Cpu, limits.cpu.as_secs() + 2)?;
    // This limit counts all of the user's tasks, so it starts from the number that exist now.
    match tree::all_tasks() {
        Some(tasks) => lower(Resource::Nproc, tasks + 8 * MAX_TASKS as u64),
        None => Ok(()),
    }
}

/// Sets both limits to `value`, or to the hard limit if that is lower.
fn lower(resource: Resource, value: u64) -> io::Result<()> {
    let value = Some(getrlimit(resource).maximum.map_or(value, |maximum| maximum.min(value)));
    Ok(setrlimit(resource, Rlimit { current: value, maximum: value })?)
}
