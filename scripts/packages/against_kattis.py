"""Holds us to verifyproblem's judge on random packages in the legacy and 2023-07 formats.

It calls that judge as a library, since the command rounds scores and prints no verdict for a test.
"""

import logging
import math
import os
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from random import Random

from compare import (
    FULL,
    SOLUTIONS,
    Judged,
    Settings,
    differences,
    is_close,
    main,
    moves,
    ours,
    some,
    write,
    yaml,
)
from problemtools import model
from problemtools.context import Context
from problemtools.diagnostics import LoggingDiagnostics
from problemtools.judge import SubmissionResult, SubmissionsJudge
from problemtools.run import Program

# Each flag multiplies the score, so one that is lost or doubled shows.
VALIDATOR = f"""#include <stdio.h>
#include <stdlib.h>
int main(int count, char **arguments) {{
    char line[99], path[4096];
    int move, is_scored;
    FILE *input = fopen(arguments[1], "r");
    if (!fgets(line, sizeof line, input) || fscanf(input, "%d", &is_scored) != 1) return 1;
    fputs(line, stdout);
    fflush(stdout);
    if (scanf("%d", &move) != 1 || !move) return 43;
    double score = move / {FULL}.0;
    for (int flag = 4; flag < count; flag++) score *= atof(arguments[flag]);
    snprintf(path, sizeof path, "%s/score.txt", arguments[3]);
    if (is_scored) fprintf(fopen(path, "w"), "%f\\n", score);
    return 42;
}}
"""

# Its score depends on the order of the results, and its verdict is that of the last.
SCORER = """#include <stdio.h>
#include <string.h>
int main(int count, char **flags) {
    char verdict[9] = "AC";
    double score, total = count - 1;
    for (int place = 1; scanf("%8s %lf", verdict, &score) == 2; place++)
        total += score * place / 2 + (strcmp(verdict, "RTE") ? 0 : 0.25);
    printf("%s %f\\n", count > 1 && strlen(flags[1]) == 3 ? "AC" : verdict, total);
}
"""

# Their order changes with the extension, with letter case, and if digits are read as numbers.
NAMES = ["1", "01", "2", "10", "a", "A", "B", "a.b", "a.1", "a-b", "a_b", "a.z", "ab", "_a"]
FOLDERS = {"AC": "accepted", "WA": "wrong_answer", "RTE": "run_time_error"}

EXPECTED_RESULTS = {"AC": "CORRECT", "WA": "WRONG-ANSWER", "RTE": "RUN-ERROR"}


def grader_flags(random: Random) -> list[str]:
    flags = random.sample(["sum", "avg", "min", "max"], random.choice([0, 1, 1, 1, 2]))
    verdicts = ["worst_error", "no_errors", "first_error", "always_accept"]
    flags += random.sample(verdicts, random.choice([0, 0, 1, 1, 2]))
    flags += ["accept_if_any_accepted"] * (random.random() < 0.4)
    random.shuffle(flags)
    return flags


@dataclass
class Generator:
    random: Random
    package: Path
    is_draft: bool
    is_scored: bool
    has_awards: bool
    has_scorer: bool
    tests: list[Path] = field(default_factory=list)

    def problem(self) -> None:
        random, kind = self.random, "scoring" if self.is_scored else "pass-fail"
        settings: Settings = {"name": "Moves"}
        if self.is_draft:
            version = random.choice(["2023-07", "2023-07-draft"])
            settings |= {"problem_format_version": version, "type": [kind, "interactive"]}
        else:
            settings |= {"type": kind, "validation": "custom interactive" + " score" * self.has_awards}
            settings |= some(random, 0.5, validator_flags=["3", "10 2"])
            if self.is_scored and random.random() < 0.15:
                old = some(
                    random, 0.5, accept_score=[4], reject_score=[1], on_reject=["first_error", "grade"]
                )
                settings["grading"] = old
        validators = "output_validator" if self.is_draft else "output_validators"
        files = {"problem.yaml": yaml(settings), f"{validators}/moves/validator.c": VALIDATOR}
        files |= {f"submissions/accepted/{name}.c": source for name, source in SOLUTIONS.items()}
        write(self.package, files | ({"graders/scorer.c": SCORER} if self.has_scorer else {}))
        self.group(self.package / "data", 0, "")

    def group(self, folder: Path, depth: int, inherited_flags: str) -> None:
        random = self.random
        if depth == 0:
            names = ["sample", "secret"] if random.random() < 0.85 else ["secret"]
        else:
            names = random.sample(NAMES, random.randint(1, 2 if folder.name == "sample" else 3))
        settings = some(random, 0.5, on_reject=["break", "continue", "continue"])
        settings |= some(random, 0.25, output_validator_flags=["", "5", "2 7"])
        if self.is_scored:
            settings |= some(random, 0.4, accept_score=[0, 1, 2.5, 7, 30])
            settings |= some(random, 0.2, reject_score=[0, 0.5, 3, -1])
        if self.has_scorer:
            settings |= some(random, 0.5, grading=["custom", "default"])
        # The default scorer fails if a group of more than two inherits `ignore_sample`.
        if random.random() < 0.6 or ("ignore_sample" in inherited_flags and len(names) > 2):
            ignores_sample = depth == 0 and random.random() < 0.6
            settings["grader_flags"] = " ".join(grader_flags(random) + ["ignore_sample"] * ignores_sample)
        folder.mkdir()
        if settings:
            write(folder, {"testdata.yaml": yaml(settings)})
        nesting = 0 if folder.name == "sample" else [1, 0.7, 0.25, 0][depth]
        for name in names:
            if random.random() < nesting:
                self.group(folder / name, depth + 1, settings.get("grader_flags", inherited_flags))
            else:
                self.test(folder, name)
        if depth > 0 and random.random() < 0.05:
            (folder / "empty").mkdir()

    def test(self, folder: Path, name: str) -> None:
        random = self.random
        if self.tests and random.random() < 0.2:
            target = os.path.relpath(random.choice(self.tests), folder)
            for extension in (".in", ".ans"):
                (folder / (name + extension)).symlink_to(target + extension)
            return
        # Only 2023-07 lets a validator score some tests and not others.
        is_scored = self.has_awards and (not self.is_draft or random.random() < 0.7)
        text = f"{moves(random, is_scored)}\n{int(is_scored)}\n"
        write(folder, {f"{name}.in": text, f"{name}.ans": random.choice(["", "unused\n"])})
        self.tests.append(folder / name)


# The programs are the same in every package, so each is built once.
WORK = tempfile.TemporaryDirectory()
BUILT: dict[str, Program] = {}


def built(program: Program) -> Program:
    program = BUILT.setdefault(program.name, program)
    program.compile(Path(WORK.name))
    return program


def judge(package: Path) -> dict[str, list[SubmissionResult]]:
    """Each solution's results on the tests and the groups. The root's is the last."""
    log = LoggingDiagnostics.create(package.name, log_level=logging.ERROR)
    problem = model.load_problem(package, log)
    validator = built(problem.output_validators.select(problem.format_version, problem.metadata))
    scorers = model.Graders([built(scorer) for scorer in problem.graders.graders])
    solutions = [model.Submission(built(each.program), each.path) for each in problem.submissions.submissions]
    host = SubmissionsJudge(
        problem.testdata, validator, problem.metadata, Path(WORK.name), Context(), scorers, log
    )
    host.precompute(solutions, 10)
    return {solution.path.stem: each.judge(10) for solution, each in host.judges().items()}


def add_ranges(
    random: Random, group: model.TestDataGroup, results: list[SubmissionResult], least: float, most: float
) -> None:
    """A score out of range makes a package invalid, so the ranges are fitted to the host's scores."""
    scores = [result.score for result in results if result.test_node is group] or [0]
    if random.random() < 0.4 or min(scores) < least or max(scores) > most:
        least = min(0, math.floor(min(scores)))
        most = random.choice([math.ceil(max(scores)), math.ceil(max(scores)), max(scores) + 10, math.inf])
        with (group.datadir / "testdata.yaml").open("a") as file:
            file.write(f"range: {least} {most}\n")
    for inner in group.get_subgroups():
        add_ranges(random, inner, results, least, most)


def compare(random: Random, package: Path) -> Iterator[str]:
    is_scored = random.random() < 0.8
    has_awards = is_scored and random.random() < 0.5
    is_draft = random.random() < 0.35
    Generator(random, package, is_draft, is_scored, has_awards, random.random() < 0.3).problem()
    results = judge(package)
    roots = {name: each[-1] for name, each in results.items()}
    if is_scored:
        add_ranges(random, roots["perfect"].test_node, sum(results.values(), []), -math.inf, math.inf)

    def file_of(test: str) -> str:
        """We play linked tests once, under one of their names."""
        return str((package / f"data/{test}.in").resolve().relative_to(package))

    def declaring(verdict: str, name: str) -> str:
        """In a pass-fail problem of 2023-07 a folder is about every test, so a comment speaks of the root."""
        comment = f"// @EXPECTED_RESULTS@: {EXPECTED_RESULTS[verdict]}\n"
        return SOLUTIONS[name] + (comment if is_draft and not is_scored else "")

    scores = {
        name: 0 if root.verdict != "AC" else root.score if is_scored else 100 for name, root in roots.items()
    }
    best = max((scores[name] for name, root in roots.items() if root.verdict == "AC"), default=0)
    theirs = {}
    for name, root in roots.items():
        is_partial = root.verdict == "AC" and scores[name] < best
        path = f"submissions/{'partially_accepted' if is_partial else FOLDERS[root.verdict]}/{name}.c"
        (package / f"submissions/accepted/{name}.c").unlink()
        write(package, {path: declaring(root.verdict, name)})
        tests = (each for each in results[name] if isinstance(each.test_node, model.TestCase))
        verdicts = {file_of(each.test_node.path): each.verdict.replace("RTE", "RE") for each in tests}
        theirs[package / path] = Judged(scores[name], verdicts)
    yield from differences(random, package, theirs, file_of)

    # One solution is also filed under a verdict that it does not get, which `check` must notice.
    copied = random.choice(list(roots))
    wrong = random.choice([verdict for verdict in FOLDERS if verdict != roots[copied].verdict])
    write(package, {f"submissions/{FOLDERS[wrong]}/misfiled.c": declaring(wrong, copied)})
    checked = {each["path"]: each for each in ours("check", package)["solutions"]}
    for solution in sorted(package.glob("submissions/*/*")):
        path, is_misfiled = str(solution.relative_to(package)), solution.stem == "misfiled"
        name, row = copied if is_misfiled else solution.stem, checked[path]
        if row["agrees"] == is_misfiled or not is_close(row["score"] or 0, scores[name]):
            yield f"`check` gives {row}, and the host {roots[name].verdict} with {scores[name]}"


if __name__ == "__main__":
    main("kattis", compare)
