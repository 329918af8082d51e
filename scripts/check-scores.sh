#!/usr/bin/env bash
# Usage: check-scores.sh [SEEDS]
# Makes that many random packages for each of verifyproblem, pisek and DMOJ, which it installs with pip,
# and compares their verdicts and scores with ours. Packages that differ stay in target/scores.
# Needs gcc, python3 with venv and headers, and libseccomp-dev.
# shellcheck source=scripts/common.sh
source "$(dirname "$(realpath "$0")")/common.sh"

seeds=${1:-5}
if [[ $# -gt 1 || ! $seeds =~ ^[1-9][0-9]*$ ]]; then
    echo "usage: $0 [SEEDS], where SEEDS is how many packages to make for each host" >&2
    exit 2
fi
build_as_tested
rm -rf "$target/scores"

status=0
for entry in kattis:problemtools cms:pisek dmoj:dmoj; do
    tools=$(host_tool "${entry#*:}")
    PATH=$tools:$PATH python3 -B "$root/scripts/packages/against_${entry%:*}.py" "$target/scores" 1 "$seeds" || status=1
done
exit "$status"
