"""Asks for a letter beyond the end."""

print("?", input(), flush=True)
