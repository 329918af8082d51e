"""How fast the built-in problem is played."""

import os
import shutil
from pathlib import Path

from measure import compare, medians, shell, show, watched, with_baseline


def write_tests(folder: str, cases: int) -> None:
    """20 tests against the adaptive Jack, in which every case takes 20 theories."""
    Path(folder).mkdir(parents=True, exist_ok=True)
    for seed in range(20):
        test = Path(folder, f"{seed:02}.in")
        test.write_text(f"jack random\nseed {seed}\nlimit 20\n" + "*\n" * cases)
        test.with_suffix(".ans").touch()


def run() -> None:
    """20 tests of 100 cases of 20 theories, with a C contestant that flushes each line"""
    shell("gcc -O2 -o floor bench/floor.c && cluedo-judge export icpc --output cluedo")
    for folder in ["data", "submissions"]:
        shutil.rmtree(f"cluedo/{folder}")
    write_tests("cluedo/data/secret", 100)
    shell("mkdir -p cluedo/submissions/accepted && cp solution.c cluedo/submissions/accepted")
    ours = "cluedo-judge run jill --tests cluedo/data/secret"
    bt = 'cd cluedo && HOME=$TMPDIR "$BT" run -B submissions/accepted/solution.c'
    commands = {
        "floor": "./floor ./jill",
        **with_baseline("run --jobs 1", f"{ours} --jobs 1"),
        **with_baseline("run, all cores", ours),
        "run --jobs 1 --no-pin": f"{ours} --jobs 1 --no-pin",
        "bt run --jobs 1": f"{bt} --jobs 1",
        "bt run, all cores": f"{bt} --jobs {os.cpu_count()}",
    }
    compare(commands, rounds=21)


def scale() -> None:
    """The same with ten times the cases, on one core"""
    commands = {}
    for cases in [100, 1000]:
        write_tests(f"tests{cases}", cases)
        command = f"cluedo-judge run jill --tests tests{cases} --jobs 1"
        commands[f"{cases} cases a test (judge: {watched(command)[1]:.1f} MiB)"] = command
    compare(commands, rounds=5)


def verify() -> None:
    """All 23,279,256 longest games; then the starters that flush each line, with no options"""
    shell("g++ -O2 -o replies bench/replies.cpp")
    prove = "cluedo-judge verify --budget none"
    reference = f'{prove} "$(command -v cluedo-contestant)"'
    commands = {
        "the reference contestant, from a pipe": "./replies | cluedo-contestant > /dev/null",
        **with_baseline("verify, the reference contestant", reference),
        **with_baseline("verify, function.cpp", f"{prove} function.cpp"),
    }
    compare(commands, rounds=5, warm_up=False)
    show("the judge's memory", f"{watched(reference)[1]:.1f} MiB")
    starters = ["solution.c", "solution.py", "Solution.java"]
    undecided = {name: f"cluedo-judge verify {name}; test $? = 4" for name in starters}
    for name, seconds in medians(undecided, rounds=3, warm_up=False).items():
        show(f"verify, {name}", f"{seconds:.1f} s")
