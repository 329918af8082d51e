#!/usr/bin/env bash
# Plays each racy test RUNS times (default 1000) with every core overloaded. Any run whose verdict
# or message differs from the first fails its test. A word after RUNS picks the tests whose names hold it.
# shellcheck source=scripts/common.sh
source "$(dirname "$(realpath "$0")")/common.sh"

export RACE_RUNS=${1:-1000}
build_as_tested

spinners=()
trap 'kill "${spinners[@]}"' EXIT
for ((i = 0; i < 2 * $(nproc); i++)); do
    # Each also ends by itself once this script is gone.
    while kill -0 $$ 2>/dev/null; do :; done &
    spinners+=($!)
done
mapfile -t tests < <(cargo_here test --workspace --test cli --quiet racy_ -- --list | sed -n "/${2:-racy_}/s/: test$//p")
cargo_here test --workspace --test cli -- --exact "${tests[@]:?no racy test has that name}" --test-threads $((4 * $(nproc)))
echo "One verdict for each racy test, in $RACE_RUNS runs of each."
