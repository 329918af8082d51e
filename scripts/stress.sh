#!/usr/bin/env bash
# Judges one solution under seed after seed, and stops at the first failure.
# shellcheck source=scripts/common.sh
source "$(dirname "$(realpath "$0")")/common.sh"

seeds=100
if [[ ${1-} == --seeds ]]; then
    seeds=${2-}
    shift 2 || true
fi
if [[ $# == 0 || ! $seeds =~ ^[1-9][0-9]{0,8}$ ]]; then
    echo "usage: $0 [--seeds N] [OPTIONS OF RUN] FILE | -- COMMAND..." >&2
    exit 2
fi
build

for ((seed = 1; seed <= seeds; seed++)); do
    report=$("$target/release/cluedo-judge" run --seed "$seed" "$@") || {
        status=$?
        [[ -z $report ]] || printf '%s\n\nSeed %d failed.\n' "$report" "$seed"
        exit "$status"
    }
    [[ ! -t 2 ]] || printf 'seed %d of %d\r' "$seed" "$seeds" >&2
done
echo "Full marks under each of $seeds seeds."
