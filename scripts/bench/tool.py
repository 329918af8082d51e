"""A testing tool for echo.c: counts down from the number on its stdin, and wants each number back."""

import subprocess
import sys

with subprocess.Popen(sys.argv[1:], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as solution:
    assert solution.stdin and solution.stdout
    for number in range(int(input()), 0, -1):
        print(number, file=solution.stdin, flush=True)
        assert int(solution.stdout.readline()) == number
