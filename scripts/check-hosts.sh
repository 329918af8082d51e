#!/usr/bin/env bash
# Runs the exported packages under the hosts' own software, which it installs with pip.
# Needs g++, make, pypy3, python3 with venv and headers, and libseccomp-dev.
# With --statement it also typesets the statement, which needs TeX and pandoc.
# shellcheck source=scripts/common.sh
source "$(dirname "$(realpath "$0")")/common.sh"

parts=(-p config data validators submissions)
[[ ${1-} != --statement ]] || parts=()
judge=$("$root/scripts/build-static.sh")
make_work_folder
log=$work/log

# Exports a package, and sets $package to its folder.
export_for() {
    package=$work/$1/cluedo
    mkdir -p "$work/$1"
    try "$judge" export "$1" --output "$package"
}

check_kattis() {
    local tools
    tools=$(host_tool problemtools)
    local scores=('eliminate.cpp .* OK: AC \(100\)' 'eliminate.py .* OK: AC \(100\)' 'brute_force.cpp .* OK: AC \(50\)' 'gives_up.cpp .* OK: WA')
    export_for kattis
    try "$tools/verifyproblem" "$package" "${parts[@]}"
    expect ' 0 errors' "${scores[@]}"
    echo "kattis: verifyproblem passes; the solutions score 100, 50 and 0"

    local validator=$package/output_validators/interactor
    rm "$validator/interactor.cpp"
    cp "$judge" "$validator/cluedo-judge"
    printf '#!/bin/sh\nchmod +x cluedo-judge run\n' >"$validator/build"
    cat >"$validator/run" <<'RUN'
#!/bin/sh
exec "$(dirname "$0")/cluedo-judge" interactor kattis "$@"
RUN
    chmod +x "$validator/build" "$validator/run"
    try "$tools/verifyproblem" "$package" "${parts[@]}"
    expect ' 0 errors' "${scores[@]}"
    echo "kattis: the same with the static cluedo-judge as the validator"

    export_for domjudge
    try "$tools/verifyproblem" "$package" "${parts[@]}"
    expect ' 0 errors' 'eliminate.cpp .* OK: AC' 'brute_force.cpp .* OK: WA'
    echo "domjudge: verifyproblem passes (DOMjudge itself is not run)"
}

check_icpc() {
    local tools
    tools=$(host_tool bapctools)
    export_for icpc
    for command in validate run; do
        try env -C "$package" HOME="$work" TMPDIR="$work" "$tools/bt" "$command" -B
    done
    expect 'eliminate.cpp.* AC' 'brute_force.cpp.* WA'
    echo "icpc: bt validate and bt run pass"
}

check_dmoj() {
    local tools
    tools=$(host_tool dmoj)
    export_for dmoj
    printf 'problem_storage_globs: ["%s"]\nruntime: {g++17: "%s"}\n' "$work/dmoj/*" "$(command -v g++)" >"$work/judge.yml"
    for entry in eliminate:100 brute_force:50 gives_up:0; do
        try env HOME="$work" "$tools/dmoj-cli" -c "$work/judge.yml" --no-ansi -e CPP17 -- \
            submit -tl 10 -ml 262144 cluedo CPP17 "$package/solutions/${entry%:*}.cpp"
        expect 'Batch #2'
        # It prints no score. A batch is worth 50 if all its cases are AC.
        score=$(awk '/Batch #/ { score += 50; lost = 0 } /Test case/ && $4 != "AC" && !lost++ { score -= 50 } END { print score }' "$log")
        [[ $score == "${entry#*:}" ]] || fail "${entry%:*} scored $score"
    done
    echo "dmoj: dmoj-cli gives 100, 50 and 0"
}

# pisek runs CMS managers, but has a layout of its own.
check_cms() {
    local tools task=$work/pisek index=0
    tools=$(host_tool pisek)
    export_for cms
    mkdir -p "$task/manager"
    cp "$package/check/manager" "$task/manager/exported"
    printf 'all:\n\tmkdir -p target\n\tcp exported target/run\n' >"$task/manager/Makefile"
    cp "$package"/solutions/*.cpp "$task"
    cp "$package/input/input0.txt" "$task/sample.in"
    while [[ -e $package/input/input$((++index)).txt ]]; do
        grep -qx 'limit 20' "$package/input/input$index.txt" && group=02 || group=01
        cp "$package/input/input$index.txt" "$task/${group}_$index.in"
    done
    cp "$root/scripts/pisek.ini" "$task/config"
    try env -C "$task" "$tools/pisek" --plain test
    echo "cms: pisek accepts the exported manager; the solutions score 100, 50 and 0"
}

check_kattis
check_icpc
check_dmoj
check_cms
