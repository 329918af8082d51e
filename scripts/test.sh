#!/usr/bin/env bash
# Runs every test. Arguments go to `cargo test`, so a word picks the tests whose names hold it.
# shellcheck source=scripts/common.sh
source "$(dirname "$(realpath "$0")")/common.sh"
cargo_here test --workspace "$@"
