"""Writes the tests and the problem.xml of a Polygon package for an rbx problem."""

import re
import subprocess
import sys
from pathlib import Path

TAGS = {
    "AC": "accepted",
    "WA": "wrong-answer",
    "TLE": "time-limit-exceeded",
    "INCORRECT": "rejected",
    # Polygon has no tag for a crash, and `check` counts both as one.
    "RE": "memory-limit-exceeded",
    "RTE": "memory-limit-exceeded",
    "MLE_OR_RTE": "memory-limit-exceeded",
}


def main(rbx: Path, generator: Path, package: Path) -> None:
    plan = (rbx / "testplan.txt").read_text().splitlines()
    for number, line in enumerate(plan, 1):
        test = subprocess.check_output([generator, *line.split()[1:]])
        (package / f"tests/{number:02}").write_bytes(test)
    declared = re.findall(r'path: "(sols/.*)"\s+outcome: (\w+)', (rbx / "problem.rbx.yml").read_text())
    tags = {path: TAGS[outcome] for path, outcome in declared} | {"sols/main.cpp": "main"}
    solutions = "".join(
        f'<solution tag="{tag}"><source path="{path}"/></solution>' for path, tag in tags.items()
    )
    (package / "problem.xml").write_text(f"""<problem>
        <judging><testset name="tests">
            <time-limit>1000</time-limit><memory-limit>{256 << 20}</memory-limit>
            <tests>{"<test/>" * len(plan)}</tests>
        </testset></judging>
        <assets>
            <interactor><source path="interactor.cpp"/></interactor>
            <checker><source path="checker.cpp"/></checker>
            <solutions>{solutions}</solutions>
        </assets>
    </problem>""")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
