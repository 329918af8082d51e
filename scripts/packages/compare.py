"""What the comparisons with the hosts share: the solutions, our judge, and the loop over seeds.

Every package has the same solutions. A test lists one move for each of them, and the interactor
passes that list on, so the tests alone decide where a solution fails.
"""

import json
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any

Files = dict[str, str]
Settings = dict[str, Any]

# A move from 1 to FULL asks for that many eighths of the points, which floats hold exactly.
FULL, WRONG, CRASH, CRASH_AFTER_ANSWER = 8, 0, -1, -2

# How often each solution falls short on a test.
FAILURE_RATES = {"perfect": 0.0, "good": 0.15, "fair": 0.35, "poor": 0.7}
SOLUTIONS = {
    name: f"""#include <stdio.h>
int main(void) {{
    int move = 0;
    for (int skipped = 0; skipped <= {place}; skipped++)
        if (scanf("%d", &move) != 1) return 0;
    if (move != {CRASH}) printf("%d\\n", move == {CRASH_AFTER_ANSWER} ? {FULL} : move);
    return move < 0 ? 3 : 0;
}}
"""
    for place, name in enumerate(FAILURE_RATES)
}


@dataclass
class Judged:
    """A host's score for one solution, and its verdicts by our names on the tests that it played."""

    score: float
    verdicts: dict[str, str]


def moves(random: Random, has_partial_points: bool) -> str:
    """One test's moves."""
    failures = [WRONG, WRONG, CRASH, CRASH_AFTER_ANSWER]
    if has_partial_points:
        failures += random.sample(range(1, FULL), 4)
    chosen = (random.choice(failures) if random.random() < rate else FULL for rate in FAILURE_RATES.values())
    return " ".join(map(str, chosen))


def some(random: Random, chance: float, **choices: list[Any]) -> Settings:
    """Sets each key, with that chance, to one of its values."""
    return {key: random.choice(values) for key, values in choices.items() if random.random() < chance}


def yaml(settings: Settings) -> str:
    return "".join(f"{key}: {json.dumps(value)}\n" for key, value in settings.items())


def write(folder: Path, files: Files) -> None:
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())


class Refused(Exception):
    """Our judge wrote no report."""


def ours(*arguments: str | Path) -> dict[str, Any]:
    command = ["cluedo-judge", *arguments, "--time-limit", "10", "--idle-limit", "10", "--json", "-"]
    ended = subprocess.run(command, check=False, text=True, capture_output=True)
    if not ended.stdout:
        raise Refused(ended.stderr.strip())
    return dict(json.loads(ended.stdout))


def is_close(score: float, other: float) -> bool:
    """Our reports round a score to four places."""
    return abs(score - other) < 1e-4


def differences(
    random: Random, package: Path, theirs: Mapping[Path, Judged], test_of: Callable[[str], str] = str
) -> Iterator[str]:
    """Half of the runs may skip tests, which must not change a score.

    `test_of` turns our name for a test into its key in `Judged.verdicts`.
    """
    if len(theirs) != len(SOLUTIONS):
        yield f"the host judged {len(theirs)} of {len(SOLUTIONS)} solutions"
    for solution, host in sorted(theirs.items()):
        options = random.choice([[], ["--keep-going"]])
        name = " ".join([solution.stem, *options])
        report = ours("run", solution, "--problem", package, *options)
        if report["verdict"] in ("JE", "CE"):
            yield f"{name}: we give {report['verdict']}: {report['message']}"
            continue
        if not is_close(report["score"], host.score):
            yield f"{name}: we score {report['score']}, and the host {host.score}"
        played = {test_of(test["name"]): test["verdict"] for test in report["tests"]}
        for test, verdict in host.verdicts.items():
            if played.get(test) != verdict and (options or test in played):
                yield f"{name}: on {test} we give {played.get(test)}, and the host {verdict}"


def main(host: str, compare: Callable[[Random, Path], Iterable[str]]) -> None:
    """The arguments are FOLDER FIRST_SEED LAST_SEED. A package that shows a difference stays in FOLDER."""
    folder, first, last = sys.argv[1:]
    seeds, failed = range(int(first), int(last) + 1), 0
    for seed in seeds:
        package = Path(folder).resolve() / f"{host}{seed}"
        package.mkdir(parents=True)
        try:
            found = list(compare(Random(seed), package))
        except Refused as refusal:
            found = [f"we refuse the package: {refusal}"]
        for difference in found or ["the same"]:
            print(f"{host}, seed {seed}: {difference}", flush=True)
        if found:
            failed += 1
        else:
            shutil.rmtree(package)
    print(f"{host}: {len(seeds) - failed} of {len(seeds)} packages are judged the same")
    sys.exit(failed > 0)
