"""Timing and memory of whole commands."""

import os
import re
import statistics
import subprocess
import time
from pathlib import Path

COLD = "XDG_CACHE_HOME=$(mktemp -d)"


def show(name: str, figure: str) -> None:
    print(f"  {name:48} {figure}", flush=True)


def with_baseline(name: str, command: str) -> dict[str, str]:
    """The command, and the same with the judge of an earlier commit if bench.sh built one."""
    baseline = os.environ.get("BASELINE_PATH")
    earlier = f"export PATH={baseline}:$PATH XDG_CACHE_HOME=$TMPDIR/baseline-cache; {command}"
    return {name: command} | ({f"{name} (baseline)": earlier} if baseline else {})


def shell(command: str) -> float:
    """Runs a command that must succeed, and returns its wall time in seconds."""
    start = time.perf_counter()
    done = subprocess.run(command, shell=True, capture_output=True, text=True, check=False)
    if done.returncode:
        raise SystemExit(f"{command} failed:\n{done.stdout}{done.stderr}")
    return time.perf_counter() - start


def medians(commands: dict[str, str], rounds: int, warm_up: bool = True) -> dict[str, float]:
    """The commands take turns, so that a slow spell of the machine hits them all."""
    times = [[shell(command) for command in commands.values()] for _ in range(rounds + warm_up)]
    columns = zip(*times[warm_up:], strict=True)
    return dict(zip(commands, map(statistics.median, columns), strict=True))


def compare(commands: dict[str, str], rounds: int, warm_up: bool = True) -> None:
    """Prints each median, and its ratio to the first."""
    times = medians(commands, rounds, warm_up)
    base = next(iter(times.values()))
    for name, seconds in times.items():
        show(name, f"{seconds:.3f} s, {seconds / base:.2f}x")


def watched(command: str) -> tuple[float, float]:
    """Wall time, and the peak resident MiB of the command's own process."""
    start, peak = time.perf_counter(), 0
    with subprocess.Popen(f"exec {command}", shell=True, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            found = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())
            peak = int(found[1]) if found else peak
            time.sleep(0.005)
    if process.returncode:
        raise SystemExit(f"{command} failed")
    return time.perf_counter() - start, peak / 1024


def cpu_seconds(command: str) -> float:
    """The CPU time of the whole machine while the command runs, so that no process is missed."""

    def busy() -> float:
        user, nice, system = map(int, Path("/proc/stat").read_text().split()[1:4])
        return (user + nice + system) / os.sysconf("SC_CLK_TCK")

    before = busy()
    shell(command)
    return busy() - before
