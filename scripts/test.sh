#!/usr/bin/env bash
# Runs all but the slow tests. Arguments go to `cargo test`, so a word picks the tests whose names hold it.
# shellcheck source=scripts/common.sh
source "$(dirname "$(realpath "$0")")/common.sh"
# Many tests only wait for a limit to pass.
export RUST_TEST_THREADS=${RUST_TEST_THREADS:-$((2 * $(nproc)))}
cargo_here test --workspace "$@"
