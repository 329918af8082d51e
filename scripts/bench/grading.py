"""How the time and memory of `grade` grow with the class."""

import json
import zipfile
from pathlib import Path

from deadlocks import SOURCES
from measure import show, watched

FAULTY = {
    "broken.c": "int main() {",
    "unflushed.c": SOURCES["unflushed.c"],
    "flood.sh": "yes",
    "repeat.sh": "yes '? 1 1 1'",
    "early.c": "void Solve() { Theory(1, 1, 1); }",
    "crash.py": "1 / 0",
}


def grade() -> None:
    """A Moodle zip, each student with a source of their own, on the whole suite (one run)"""
    correct = ["solution.c", "function.c", "solution.sh", "solution.py"]
    kinds = [(name, Path(name).read_text()) for name in correct] + list(FAULTY.items())
    for size in [200, 2000]:
        with zipfile.ZipFile("class.zip", "w") as download:
            for number in range(size):
                name, source = kinds[number % len(kinds)]
                comment = "//" if name.endswith(".c") else "#"
                folder = f"Student {number}_{number}_assignsubmission_file"
                download.writestr(f"{folder}/{name}", f"{source}\n{comment} {size} {number}\n")
        reports = f"--json class.json --html class.html --feedback feedback{size}"
        seconds, mib = watched(f"cluedo-judge grade class.zip --by student {reports}")
        scores = [row["score"] for row in json.loads(Path("class.json").read_text())["submissions"]]
        show(
            f"{len(scores)} students, {scores.count(100)} with full marks",
            f"{seconds:.1f} s, judge: {mib:.1f} MiB",
        )
