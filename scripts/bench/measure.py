"""Timing and memory of whole commands."""

import re
import statistics
import subprocess
import time
from pathlib import Path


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
        print(f"  {name:44} {seconds:8.3f} s {seconds / base:6.2f}x")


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
