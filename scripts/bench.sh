#!/usr/bin/env bash
# Measures the figures of docs/performance.md. Arguments pick parts: run scale idle cache grade verify.
# Needs gcc, g++, python3 with venv, pypy3, javac and node. Use an otherwise idle machine.
# shellcheck source=scripts/common.sh
source "$(dirname "$(realpath "$0")")/common.sh"
build
make_work_folder
bapctools=$(host_tool bapctools)
cd "$work"
BT=$bapctools/bt TMPDIR=$work XDG_CACHE_HOME=$work/cache python3 -B "$root/scripts/bench/main.py" "$@"
