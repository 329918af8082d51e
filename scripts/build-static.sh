#!/usr/bin/env bash
# Builds a cluedo-judge that needs no libraries, for a host's workers, and prints its path.
# shellcheck source=scripts/common.sh
source "$(dirname "$(realpath "$0")")/common.sh"

# Naming the target keeps the flag away from procedural macros, which cannot be static.
triple=$(rustc --print host-tuple)
RUSTFLAGS="-C target-feature=+crt-static" cargo_here build --release --package cluedo-judge --target "$triple"
echo "$target/$triple/release/cluedo-judge"
