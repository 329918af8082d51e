"""Fails before its first guess."""

raise RuntimeError
