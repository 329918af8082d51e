"""Writes scored packages, and holds our scores to those of verifyproblem and pisek.

In every package the interactor says the test's number. The solution answers with the share of the
points that it wants, or with 0 to be rejected.
"""

import json
import re
import subprocess
import sys
from pathlib import Path

Files = dict[str, str]

# The shares that each solution asks for on the tests 0 to 6.
SOLUTIONS: dict[str, list[float]] = {
    "full": [1, 1, 1, 1, 1, 1, 1],
    "no_sample": [0, 1, 1, 1, 1, 1, 1],
    "early": [1, 0, 1, 1, 1, 1, 1],
    "middle": [1, 1, 1, 1, 0, 1, 1],
    "shares": [1, 0.5, 0.25, 1, 0.4751, 0.75, 0],
    "none": [1, 0, 0, 0, 0, 0, 0],
}
TESTS = ["sample/0", "secret/a/1", "secret/a/2", "secret/b/3", "secret/b/4", "secret/c/5", "secret/c/6"]

VALIDATOR = """#!/usr/bin/env python3
import sys
print(open(sys.argv[1]).read().strip(), flush=True)
share = float(input())
if share and len(sys.argv) > 4:
    open(sys.argv[3] + "/score.txt", "w").write(str(share * float(sys.argv[-1])))
sys.exit(42 if share else 43)
"""
GRADER = """#!/usr/bin/env python3
import sys
scores = [float(line.split()[1]) for line in sys.stdin]
print("AC", round(float(sys.argv[1]) * min(scores) + max(scores) / 3, 2))
"""
MANAGER = """#include <stdio.h>
int main(int count, char **fifos) {
    FILE *from = fopen(fifos[1], "r"), *to = fopen(fifos[2], "w");
    int test;
    double share;
    if (count < 3 || scanf("%d", &test) != 1) return 1;
    fprintf(to, "%d\\n", test);
    fflush(to);
    printf("%f\\n", fscanf(from, "%lf", &share) == 1 ? share : 0);
    fputs("done\\n", stderr);
}
"""

SCORED = "type: scoring\nvalidation: custom interactive"
ROOT = "on_reject: continue\ngrader_flags: ignore_sample"
SECRET = "on_reject: continue\ngrader_flags: accept_if_any_accepted"


def groups(*settings: str, root: str = ROOT, secret: str = SECRET) -> Files:
    each = {f"data/secret/{name}/testdata.yaml": text for name, text in zip("abc", settings, strict=True)}
    plain = {"data/sample/testdata.yaml": "grader_flags: first_error"}
    return {"data/testdata.yaml": root, "data/secret/testdata.yaml": secret, **plain, **each}


SUBTASKS = [f"on_reject: break\ngrader_flags: min\naccept_score: {points}" for points in (20, 30, 50)]
LEGACY: dict[str, Files] = {
    "defaults": {},
    "subtasks": groups(*SUBTASKS),
    "sample": groups(*SUBTASKS, root="on_reject: break"),
    "strict": groups(*SUBTASKS, secret="on_reject: continue\ngrader_flags: sum"),
    "inherited": groups(
        "", "reject_score: 2", "grader_flags: max always_accept", secret=SECRET + "\naccept_score: 7"
    ),
    "scores": {
        "problem.yaml": SCORED + " score\nvalidator_flags: '10'",
        **groups(
            "grader_flags: avg",
            "grader_flags: min\noutput_validator_flags: '100'",
            "grader_flags: first_error",
        ),
    },
    "grader": {
        "problem.yaml": SCORED + " score\nvalidator_flags: '10'",
        "graders/grader.py": GRADER,
        **groups("grading: custom\ngrader_flags: '2'", "grading: custom\ngrader_flags: '5'", SUBTASKS[2]),
    },
    "links": {
        "data/secret/c/1.in": "-> ../a/1.in",
        "data/secret/c/1.ans": "-> ../a/1.ans",
        **groups(*SUBTASKS),
    },
    "include": {"include/python3/main.py": "print(int(input()) != 3 and 1 or 0)", **groups(*SUBTASKS)},
}


def write(folder: Path, files: Files) -> None:
    for name, text in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if text.startswith("-> "):
            path.symlink_to(text[3:])
        else:
            path.write_text(text + "\n")


def solution(shares: list[float]) -> str:
    return f"#!/usr/bin/env python3\nprint({shares}[int(input())])"


def run(*command: str | Path, folder: Path | None = None) -> str:
    return subprocess.run(command, cwd=folder, check=False, text=True, capture_output=True).stdout


def compare(name: str, package: Path, tool: str, theirs: dict[str, float]) -> None:
    checked = json.loads(run("cluedo-judge", "check", package, "--time-limit", "5", "--json", "-"))
    ours = {Path(each["path"]).stem: each["score"] for each in checked["solutions"]}
    if theirs.keys() != SOLUTIONS.keys() or any(abs(ours[key] - theirs[key]) > 1e-4 for key in theirs):
        sys.exit(f"FAILED: {name}: we give {ours}, and {tool} gives {theirs}")
    print(f"{name}: as {tool},", *(f"{ours[key]:g}" for key in SOLUTIONS))


def legacy(package: Path, changes: Files, verifyproblem: str) -> None:
    files = {"problem.yaml": SCORED, "output_validators/validator/validator.py": VALIDATOR}
    for number, test in enumerate(TESTS):
        files |= {f"data/{test}.in": str(number), f"data/{test}.ans": ""}
    for name, shares in SOLUTIONS.items():
        kind = "accepted" if name == "full" else "partially_accepted"
        files[f"submissions/{kind}/{name}.py"] = solution(shares)
    write(package, files | changes)
    # It rounds the score that it reports, so we take the root grader's from its log.
    log = run(verifyproblem, package, "-p", "submissions", "-t", "5", "-l", "debug")
    scores, latest = {}, 0.0
    for line in log.splitlines():
        if graded := re.search(r"Grader result: (\w+) \(([\d.]+)\)", line):
            latest = float(graded[2]) if graded[1] == "AC" else 0
        elif reported := re.search(r"(\w+)\.py \(.*\b(AC|WA|JE)( \(\d+\))? \[", line):
            scores[reported[1]] = latest
    compare(package.name, package, "verifyproblem", scores)


def cms(work: Path, pisek: str) -> None:
    """pisek runs the same manager on the same tests, in a layout of its own."""
    ours = {"task.yaml": "name: shares", "check/manager.c": MANAGER}
    ours["gen/GEN"] = "#ST: 0\n0\n#ST: 20\n1\n2\n#ST: 30\n3\n4\n#ST: 50\n5\n6"
    theirs = {"manager.c": MANAGER, "sample.in": "0"}
    config = "[task]\nversion=v3\ntask_type=interactive\nscore_precision=4\n"
    config += "[tests]\nout_check=judge\nout_judge=manager\njudge_type=cms-communication\nin_gen=\n"
    config += "".join(f"[test0{group}]\npoints={points}\n" for group, points in enumerate((20, 30, 50), 1))
    for number in range(len(TESTS)):
        ours[f"input/input{number}.txt"] = str(number)
        if number:
            theirs[f"0{(number + 1) // 2}_{number}.in"] = str(number)
    for name, shares in SOLUTIONS.items():
        ours[f"sol/{name}.py"] = theirs[f"{name}.py"] = solution(shares)
        config += f"[solution_{name}]\n" + ("primary=yes\n" if name == "full" else "tests=XXXX\n")
    write(work / "cms", ours)
    write(work / "pisek", theirs | {"config": config})
    run(pisek, "--plain", "test", "--all-inputs", "--testing-log", folder=work / "pisek")
    log = json.loads((work / "pisek/testing_log.json").read_text())["solutions"]
    scores = {}
    for name, judged in log.items():
        shares_of = {test: float(result["relative_points"]) for test, result in judged["results"].items()}
        worst = (
            min(share for test, share in shares_of.items() if test.startswith(f"0{n}_")) for n in (1, 2, 3)
        )
        scores[name] = sum(points * share for points, share in zip((20, 30, 50), worst, strict=True))
    compare("cms", work / "cms", "pisek", scores)


def main(work: str, verifyproblem: str, pisek: str) -> None:
    for name, changes in LEGACY.items():
        legacy(Path(work) / name, changes, verifyproblem)
    cms(Path(work), pisek)


if __name__ == "__main__":
    main(*sys.argv[1:])
