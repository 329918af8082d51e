#!/usr/bin/env python3
"""Plays Jack against your solution to Cluedo, and exits with 0 if it passes and 1 if not.

    python3 testing_tool.py ./solution
    python3 testing_tool.py --seed 7 python3 solution.py

It tries every secret, and then a Jack who settles on his as late as he can. The real tests differ,
and limit time and memory too.
"""

from __future__ import annotations

import argparse
import contextlib
import itertools
import random
import re
import subprocess
import sys
import threading
from typing import IO

LIMIT = 20
COUNTS = (6, 10, 6)
THEORY = re.compile(r"([?+])[ \t]*([0-9]+)[ \t]+([0-9]+)[ \t]+([0-9]+)")


class Failure(Exception):
    pass


class Game:
    """One run of the program. A case is the values that each part of its secret may have."""

    def __init__(self, to: IO[bytes], heard: IO[bytes], limit: int, rng: random.Random) -> None:
        self.to, self.heard, self.limit, self.rng = to, heard, limit, rng
        self.dialogue: list[str] = []
        self.case_start = self.theories = self.solved = 0
        self.failure: str | None = "no theory came, or the program did not exit. Does it flush each line?"

    def say(self, number: int) -> None:
        self.dialogue.append(f"Jack: {number}")
        with contextlib.suppress(OSError):  # Only what the program writes is judged.
            self.to.write(b"%d\n" % number)

    def count(self) -> None:
        self.theories += 1
        if self.theories > self.limit:
            raise Failure(f"more than {self.limit} theories in a case")

    def next_theory(self, follows_zero: bool) -> list[int] | None:
        while raw := self.heard.readline(1027):
            line = raw.decode(errors="replace")
            line = line.lstrip("\ufeff" if len(self.dialogue) == 1 else "").lstrip(" \t").rstrip(" \t\r\n")
            if not line:
                continue
            self.dialogue.append(f"Jill: {ascii(line[:60])[1:-1]}")
            found = THEORY.fullmatch(line) if len(raw.rstrip(b"\r\n")) <= 1024 else None
            theory = [int(found[part]) for part in (2, 3, 4)] if found else [0, 0, 0]
            if not all(1 <= theory[part] <= COUNTS[part] for part in range(3)):
                raise Failure("expected ? m l w, with m in 1-6, l in 1-10 and w in 1-6")
            if line[0] == "?":
                return theory
            if not follows_zero:  # The grader writes a + line for a call after the 0.
                raise Failure("a + line must come straight after a solved case")
            self.count()
        return None

    def play_case(self, case: list[set[int]]) -> None:
        for turn in itertools.count():
            theory = self.next_theory(turn == 0 and self.solved > 0)
            if theory is None:
                raise Failure("the output ended with a case unsolved")
            if turn == 0:
                self.theories, self.case_start = 0, len(self.dialogue) - 1
            self.count()
            wrong = [part for part in range(3) if theory[part] not in case[part]]
            wrong = wrong or [part for part in range(3) if len(case[part]) > 1]
            if not wrong:
                return self.say(0)
            part = self.rng.choice(wrong)
            case[part].discard(theory[part])
            self.say(part + 1)

    def play(self, cases: list[list[set[int]]]) -> None:
        try:
            self.say(len(cases))
            for case in cases:
                self.play_case(case)
                self.solved += 1
            self.to.close()
            if self.next_theory(True):
                raise Failure("a theory after the last case")
            self.failure = None
        except Failure as failure:
            self.failure = str(failure)


def passes(cases: list[list[set[int]]], options: argparse.Namespace, rng: random.Random) -> bool:
    program = subprocess.Popen(options.command, bufsize=0, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    assert program.stdin and program.stdout
    game = Game(program.stdin, program.stdout, options.limit, rng)
    # A thread, since only on some systems can a read from a pipe time out.
    thread = threading.Thread(target=game.play, args=[cases], daemon=True)
    thread.start()
    lines = -1
    while thread.is_alive() and lines < len(game.dialogue):
        lines = len(game.dialogue)
        thread.join(options.timeout)
    failure = game.failure
    with contextlib.suppress(subprocess.TimeoutExpired):
        program.wait(0.2 if failure else options.timeout)
    if program.returncode != 0 and not failure:
        failure = "the program did not exit with code 0"
    ending = f" (exit code {program.returncode})" if program.returncode else ""
    program.kill()
    if failure:
        print(*game.dialogue[game.case_start :][-60:], sep="\n")
        print(f"Failed, with {game.solved} of {len(cases)} cases solved: {failure}{ending}")
    return not failure


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--seed", type=int, default=0, help="of Jack's choices")
    parser.add_argument("--limit", type=int, default=LIMIT, help="theories in a case (default %(default)s)")
    parser.add_argument("--timeout", type=float, default=3, help="seconds to wait for a line")
    parser.add_argument("command", nargs=argparse.REMAINDER, help="what runs your solution")
    options = parser.parse_args()
    options.command = options.command[options.command[:1] == ["--"] :]
    if not options.command:
        parser.error("name the command that runs your solution")
    rng, values = random.Random(options.seed), [range(1, count + 1) for count in COUNTS]
    cases = [[{value} for value in secret] for secret in itertools.product(*values)]
    rng.shuffle(cases)
    cases += [[set(part) for part in values] for _ in range(140)]
    try:
        if not all(passes(cases[start : start + 100], options, rng) for start in range(0, len(cases), 100)):
            return 1
    except OSError as error:
        print(f"Cannot run {options.command[0]}: {error}")
        return 1
    print(f"Passed: {len(cases)} cases, each within {options.limit} theories")
    return 0


if __name__ == "__main__":
    sys.exit(main())
