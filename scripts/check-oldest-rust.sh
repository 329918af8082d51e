#!/usr/bin/env bash
# Checks the workspace with the oldest Rust that Cargo.toml claims, which it installs with micromamba.
# shellcheck source=scripts/common.sh
source "$(dirname "$(realpath "$0")")/common.sh"

version=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' "$root/Cargo.toml")
PATH=$(conda_tool "rust=$version"):$PATH
target=$target/oldest-rust
rustc --version | grep -F " $version."
cargo_here check --workspace --all-targets --quiet
