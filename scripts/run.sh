#!/usr/bin/env bash
# Builds the judge and runs it. Takes the arguments of `cluedo-judge run`; if they name no program,
# it judges the reference contestant, and hands it any --strategy.
# shellcheck source=scripts/common.sh
source "$(dirname "$(realpath "$0")")/common.sh"
build
# By its path, which a failure's "repeat" line copies: the user's PATH need not have it.
judge=$target/release/cluedo-judge

options=()
strategy=()
while (($#)); do
    case $1 in
        -- | [!-]*) exec "$judge" run "${options[@]}" "$@" "${strategy[@]}" ;;
        --strategy=*) strategy+=("$1") ;;
        --strategy) strategy+=("${@:1:2}") && shift ;;
        --no-* | --*=* | --sanitize | --keep-going | --verbose | --quiet | --help | -[vqh] | -j?*) options+=("$1") ;;
        *) options+=("${@:1:2}") && shift ;;
    esac
    shift || break
done
exec "$judge" run "${options[@]}" -- "$target/release/cluedo-contestant" "${strategy[@]}"
