"""Asks for every letter, and then reads to the end of its input."""

import sys

letters = []
for place in range(int(input())):
    print("?", place, flush=True)
    letters.append(input())
print("!", "".join(letters), flush=True)
sys.stdin.read()
