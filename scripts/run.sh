#!/usr/bin/env bash
# Builds the judge and runs it. Takes the arguments of `cluedo-judge run`; if they name no program,
# it judges the reference contestant, and hands it any --strategy.
# shellcheck source=scripts/common.sh
source "$(dirname "$(realpath "$0")")/common.sh"
build

options=()
strategy=()
while (($#)); do
    case $1 in
        -- | [!-]*) exec cluedo-judge run "${options[@]}" "$@" "${strategy[@]}" ;;
        --strategy=*) strategy+=("$1") ;;
        --strategy) strategy+=("${@:1:2}") && shift ;;
        --no-* | --*=* | --sanitize | --keep-going | --verbose | --quiet | --help | -[vqh] | -j?*) options+=("$1") ;;
        *) options+=("${@:1:2}") && shift ;;
    esac
    shift || break
done
exec cluedo-judge run "${options[@]}" -- "$target/release/cluedo-contestant" "${strategy[@]}"
