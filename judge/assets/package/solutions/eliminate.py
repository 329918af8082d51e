#!/usr/bin/env python3
"""Replaces whichever value Jack names: at most 20 theories a case."""

for _ in range(int(input())):
    theory: list[int] = [1, 1, 1]
    while True:
        print("?", *theory, flush=True)
        reply = int(input())
        if reply < 0:
            raise SystemExit
        if reply == 0:
            break
        theory[reply - 1] += 1
