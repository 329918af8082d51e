"""Holds a candidate for each part, and replaces the one that Jack names."""

import sys


def ask(theory: list[int]) -> int:
    print("?", *theory, flush=True)
    reply = int(input())
    if reply < 0:
        sys.exit()
    return reply


for _ in range(int(input())):
    candidates = [1, 1, 1]
    while wrong := ask(candidates):
        candidates[wrong - 1] += 1
