#!/usr/bin/env bash
# Judges the starters with the newest GCC, Go, Node, JDK and Python of conda-forge, in the sandbox.
# It installs them with micromamba; remove target/conda to get newer ones.
# shellcheck source=scripts/common.sh
source "$(dirname "$(realpath "$0")")/common.sh"
build
make_work_folder
export XDG_CACHE_HOME=$work
cp "$root"/contestant/languages/* "$work"
cd "$work"
# C that GCC 14 refuses by default, and C++ that can use the precompiled header.
sed '/stdio.h/a int unused(void) { return undeclared(); } int undeclared(void) { return 0; }' solution.c >implicit.c
for name in first second; do
    { echo "#include <bits/stdc++.h> // $name" && cat solution.cpp; } >$name.cpp
done
{ cat solution.go && echo "// second"; } >second.go

# Arguments: the package, a command that prints its version, and the sources to judge with it.
check() {
    local bin
    bin=$(conda_tool "$1")
    read -ra version <<<"$2"
    "$bin/${version[0]}" "${version[@]:1}" | sed -n 1p
    for source in "${@:3}"; do
        printf '  %-14s ' "$source"
        PATH=$bin:$PATH cluedo-judge run --quiet --sandbox on "$source"
    done
}

check gxx "g++ --version" solution.c function.c implicit.c solution.cpp function.cpp first.cpp second.cpp
check go "go version" solution.go second.go
check nodejs "node --version" solution.js
check openjdk "java --version" Solution.java
check python "python3 --version" solution.py
