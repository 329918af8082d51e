#!/usr/bin/env bash
# Measures the figures of docs/performance.md. Arguments pick parts, by the headings of that page.
# With BASELINE=COMMIT, the judge of that commit is timed beside this one.
# Needs gcc, g++, go, python3 with venv, pypy3, javac, kotlinc, node and micromamba. Use an otherwise idle machine.
# shellcheck source=scripts/common.sh
source "$(dirname "$(realpath "$0")")/common.sh"
build
make_work_folder

if [[ -n ${BASELINE-} ]]; then
    earlier=$target/baseline/$(git -C "$root" rev-parse "$BASELINE")
    mkdir -p "$earlier/bin"
    git -C "$root" archive "$BASELINE" | tar -x -C "$earlier"
    root=$earlier target=$earlier/target cargo_here build --release --package cluedo-judge --quiet
    ln -sf ../target/release/cluedo-judge "$earlier/bin"
    export BASELINE_PATH=$earlier/bin
fi

BT=$(host_tool bapctools)/bt
BT_GUESS=$(source_archive bapctools 2026.10.0)/test/problems/guess
BT_PASSES_GUESS=$(dirname "$BT_GUESS")/interactivemultipass
VERIFYPROBLEM=$(host_tool problemtools)/verifyproblem
VERIFYPROBLEM_GUESS=$(source_archive problemtools 1.20260907)/examples/guess
JDK_21=$(conda_tool openjdk=21)
OJ=$(host_tool online-judge-tools)/oj
export OJ BT BT_GUESS BT_PASSES_GUESS VERIFYPROBLEM VERIFYPROBLEM_GUESS JDK_21
cd "$work"
TMPDIR=$work XDG_CACHE_HOME=$work/cache python3 -B "$root/scripts/bench/main.py" "$@"
