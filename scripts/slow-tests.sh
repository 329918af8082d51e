#!/usr/bin/env bash
# Runs the tests that scripts/test.sh leaves out. A word picks those whose names hold it.
exec "$(dirname "$(realpath "$0")")/test.sh" "$@" -- --ignored
