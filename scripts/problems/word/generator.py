"""Prints a word for the seed."""

import random
import string
import sys

random.seed(int(sys.argv[1]))
print("".join(random.choices(string.ascii_lowercase, k=6)))
