#!/usr/bin/env bash
# Fuzzes each of the judge's own parsers for SECONDS (default 180).
# Needs a nightly Rust and cargo-fuzz. An input that fails is left in target/fuzz.
# shellcheck source=scripts/common.sh
source "$(dirname "$(realpath "$0")")/common.sh"

declare -A samples=(
    [wire_lines]=judge/tests/released/expected/stored.interaction
    [test_file]=judge/tests/released/stored.in
    [source_scanner]=contestant/languages/Solution.java
    [language_table]=judge/tests/released/stored.toml
)
for name in "${!samples[@]}"; do
    corpus=$target/fuzz/$name
    mkdir -p "$corpus"
    sed -e '/^</d' -e 's/^>/? /' "$root/${samples[$name]}" >"$corpus/sample"
    cargo +nightly fuzz run --fuzz-dir "$root/judge/fuzz" --target-dir "$target/fuzz" --sanitizer none \
        "$name" "$corpus" -- -max_total_time="${1:-180}" -timeout=5 -artifact_prefix="$target/fuzz/"
done
