# shellcheck shell=bash
# What the scripts share. None of them changes folder, so the user's relative paths hold.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
target=$(realpath -m "${CARGO_TARGET_DIR:-$root/target}")

cargo_here() {
    cargo "$1" --locked --manifest-path "$root/Cargo.toml" --target-dir "$target" "${@:2}"
}

# Builds both programs, and puts them first on PATH.
build() {
    [[ -x $target/release/cluedo-judge ]] || echo "Building the judge; the first time takes a minute or two." >&2
    cargo_here build --release --workspace --quiet
    PATH=$target/release:$PATH
}

# Sets $work to a folder that goes when the script ends.
make_work_folder() {
    work=$(mktemp -d)
    trap 'rm -rf "$work"' EXIT
}

# Installs a host's tool in an environment of its own, and prints the folder of its commands.
host_tool() {
    local -A versions=([problemtools]=1.20260907 [bapctools]=2026.10.0 [dmoj]=4.1.0 [pisek]=2.2.2 [p2d]=0.4.0)
    local home=$target/host-tools/$1-${versions[$1]}
    if [[ ! -e $home/installed ]]; then
        python3 -m venv "$home" >&2 || return
        "$home/bin/pip" install --quiet --disable-pip-version-check "$1==${versions[$1]}" >&2 || return
        touch "$home/installed"
    fi
    echo "$home/bin"
}

# Installs a package of conda-forge in an environment of its own, and prints the folder of its commands.
conda_tool() {
    local home=$target/conda/${1//=/-}
    if [[ ! -e $home/installed ]]; then
        micromamba create --quiet --yes --prefix "$home" --channel conda-forge "$1" >&2 || return
        touch "$home/installed"
    fi
    echo "$home/bin"
}

# Downloads and unpacks the source archive of a Python package, and prints its folder.
source_archive() {
    local home=$target/archives/$1-$2
    if [[ ! -e $home/unpacked ]]; then
        mkdir -p "$home"
        "$(host_tool p2d)/pip" download --quiet --disable-pip-version-check --no-deps --no-binary "$1" --dest "$home" "$1==$2" >&2 || return
        tar -xf "$home"/*.tar.gz -C "$home" --strip-components 1 || return
        touch "$home/unpacked"
    fi
    echo "$home"
}

# Prints the path of an unpatched testlib.h.
testlib() {
    echo "$(source_archive rbx-cp 2.3.3)/rbx/resources/predownloaded/testlib.h"
}

# Runs a command, and shows its output only if it fails.
try() {
    "$@" >"$work/log" 2>&1 </dev/null || fail "$*"
}

# The last command's output must match each pattern.
expect() {
    for pattern; do
        grep -Eq -- "$pattern" "$work/log" || fail "no line matches $pattern"
    done
}

fail() {
    cat "$work/log"
    echo "FAILED: $1" >&2
    exit 1
}
