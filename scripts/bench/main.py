"""The benchmarks. scripts/bench.sh runs this in an empty folder, with the judge on PATH."""

import os
import re
import shutil
import statistics
import subprocess
import sys
import time
from pathlib import Path

from measure import compare, medians, shell, watched

HERE = Path(__file__).parent
CONTESTANTS = HERE.parent.parent / "contestant"

# Each prints the time, in milliseconds, and then waits for a reply to a theory it never sent.
UNFLUSHED = {
    "unflushed.c": """#include <stdio.h>
        #include <time.h>
        int main() { int n; struct timespec t; scanf("%d", &n); printf("? 1 1 1\\n");
            clock_gettime(CLOCK_REALTIME, &t);
            fprintf(stderr, "at %ld\\n", t.tv_sec * 1000 + t.tv_nsec / 1000000); scanf("%d", &n); }""",
    "unflushed.py": """import sys, time; sys.stdin.readline(); print('? 1 1 1'); \
        print('at', time.time_ns() // 10**6, file=sys.stderr); sys.stdin.readline()""",
    "unflushed.java": """class A { public static void main(String[] a) throws Exception {
        System.err.println("at " + System.currentTimeMillis()); while (System.in.read() >= 0); } }""",
    "unflushed.js": "process.stdin.on('data', () => console.error('at ' + Date.now()));",
}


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
        "run --jobs 1": f"{ours} --jobs 1",
        "run, all cores": ours,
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


def time_to_ile(source: str) -> float:
    command = ["cluedo-judge", "run", source, "--only", "sample"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as judge:
        lines = [(time.time(), line) for line in judge.stdout or []]
    verdict_at = next(moment for moment, line in lines if "ILE" in line)
    blocked_at = re.findall(r"at (\d{13})", "".join(line for _, line in lines))[0]
    return 1000 * verdict_at - int(blocked_at)


def idle() -> None:
    """From a missing flush to the line that says ILE"""
    for name, source in UNFLUSHED.items():
        Path(name).write_text(source)
        delays = [time_to_ile(name) for _ in range(9)]
        print(f"  {name:44} {statistics.median(delays):8.0f} ms, at most {max(delays):.0f} ms")


def cache() -> None:
    """What a cached build adds to a run of the sample"""
    shell("g++ -O2 -o built solution.cpp")
    commands = {name: f"cluedo-judge run {name} --only sample" for name in ["built", "solution.cpp"]}
    for name, seconds in medians(commands, rounds=51).items():
        print(f"  {name:44} {1000 * seconds:8.1f} ms")


def grade() -> None:
    """Mixed submissions, each with a source of its own, on the whole suite (one run)"""
    kinds = [(name, Path(name).read_text()) for name in ["solution.c", "function.c", "solution.sh"]]
    kinds += [
        ("solution.py", Path("solution.py").read_text()),
        ("broken.c", "int main() {"),
        ("unflushed.c", UNFLUSHED["unflushed.c"]),
        ("flood.sh", "yes"),
        ("repeat.sh", "yes '? 1 1 1'"),
        ("early.c", "void Solve() { Theory(1, 1, 1); }"),
        ("crash.py", "1 / 0"),
    ]
    for size in [200, 2000]:
        Path(f"class{size}").mkdir()
        for number in range(size):
            name, source = kinds[number % len(kinds)]
            comment = "//" if name.endswith(".c") else "#"
            Path(f"class{size}/{number}-{name}").write_text(f"{source}\n{comment} {size} {number}\n")
        seconds, mib = watched(f"cluedo-judge grade class{size} --json r.json --html r.html")
        print(f"  {f'{size} submissions':44} {seconds:8.1f} s, judge: {mib:.1f} MiB")


def verify() -> None:
    """All 23,279,256 longest games"""
    shell("g++ -O2 -o replies bench/replies.cpp")
    reference = 'cluedo-judge verify --budget none "$(command -v cluedo-contestant)"'
    commands = {
        "the reference contestant, from a pipe": "./replies | cluedo-contestant > /dev/null",
        "verify, the reference contestant": reference,
        "verify, function.cpp": "cluedo-judge verify --budget none function.cpp",
    }
    compare(commands, rounds=5, warm_up=False)
    print(f"  judge: {watched(reference)[1]:.1f} MiB")
    seconds, _ = watched("cluedo-judge verify --budget none solution.c")
    print(f"  verify, solution.c, which flushes each line: {seconds:.0f} s")


def main(wanted: list[str]) -> None:
    parts = {part.__name__: part for part in [run, scale, idle, cache, grade, verify]}
    if not set(wanted) <= set(parts):
        raise SystemExit(f"the parts are {', '.join(parts)}")
    shutil.copytree(CONTESTANTS / "languages", ".", dirs_exist_ok=True)
    shutil.copytree(HERE, "bench")
    shell("gcc -O2 -o jill solution.c")
    for name in wanted or parts:
        print(parts[name].__doc__, flush=True)
        parts[name]()


if __name__ == "__main__":
    main(sys.argv[1:])
