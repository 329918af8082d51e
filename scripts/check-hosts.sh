#!/usr/bin/env bash
# Runs the exported packages under the hosts' own software, which it installs with pip.
# Needs g++, make, unzip, pypy3, python3 with venv and headers, and libseccomp-dev.
# With --statement it also typesets the statement, which needs TeX and pandoc.
# With --static it checks the binary of build-static.sh, in place of the tests' build.
# shellcheck source=scripts/common.sh
source "$(dirname "$(realpath "$0")")/common.sh"

parts=(-p config data validators submissions)
[[ " $* " != *" --statement "* ]] || parts=()
if [[ " $* " == *" --static "* ]]; then
    judge=$("$root/scripts/build-static.sh")
else
    build_as_tested
    judge=$target/debug/cluedo-judge
fi
make_work_folder
# shellcheck source=scripts/hosts/own-problems.sh
source "$root/scripts/hosts/own-problems.sh"

# Exports a package with these options, and sets $package to its folder.
export_for() {
    package=$work/$1/cluedo
    rm -rf "$package"
    mkdir -p "$work/$1"
    try "$judge" export "$@" --output "$package"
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
    echo "kattis: the same with cluedo-judge itself as the validator"

    export_for kattis --style function
    cp "$root"/contestant/languages/function.{c,cpp} "$package/submissions/accepted"
    try "$tools/verifyproblem" "$package" "${parts[@]}"
    expect ' 0 errors' 'function.c .* OK: AC \(100\)' 'function.cpp .* OK: AC \(100\)' "${scores[@]:2}"
    echo "kattis, function style: a right Solve scores 100, and an empty one 0"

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
    export_for dmoj --style "$1"
    printf 'problem_storage_globs: ["%s"]\nruntime: {g++17: "%s"}\n' "$work/dmoj/*" "$(command -v g++)" >"$work/judge.yml"
    for entry in eliminate:100 brute_force:50 gives_up:0; do
        try env HOME="$work" "$tools/dmoj-cli" -c "$work/judge.yml" --no-ansi -e CPP17 -- \
            submit -tl 10 -ml 262144 cluedo CPP17 "$package/solutions/${entry%:*}.cpp"
        expect 'Batch #2'
        # It prints no score. A batch is worth 50 if all its cases are AC.
        score=$(awk '/Batch #/ { score += 50; lost = 0 } /Test case/ && $4 != "AC" && !lost++ { score -= 50 } END { print score }' "$work/log")
        [[ $score == "${entry#*:}" ]] || fail "${entry%:*} scored $score"
    done
    echo "dmoj, $1 style: dmoj-cli gives 100, 50 and 0"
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

# p2d converts a package for DOMjudge by swapping in its own testlib.h.
check_polygon() {
    local converted=$work/converted
    export_for polygon
    cp "$(testlib)" "$package/files"
    try g++ -o "$work/validator" "$package/files/validator.cpp"
    "$work/validator" <"$package/tests/02" >"$work/log" 2>&1 || fail "the validator refused a test"
    sed 's/^2 3 4/2 3 7/' "$package/tests/01" | "$work/validator" >"$work/log" 2>&1 && fail "the validator took a bad test"
    try "$judge" check "$package"
    echo "polygon: with testlib.h, the validator, the interactor and the checker work"

    try "$judge" export polygon --output "$work/polygon.zip"
    try "$(host_tool p2d)/p2d" --code A -y -o "$work" "$work/polygon.zip"
    try unzip "$work/A.zip" -d "$converted"
    try "$(host_tool problemtools)/verifyproblem" "$converted" -p submissions -t 5
    expect 'eliminate.cpp .* OK: AC' 'brute_force.cpp .* OK: WA' 'gives_up.cpp .* OK: WA'
    echo "polygon: after p2d, verifyproblem accepts the right solution and rejects the wrong ones"
}

# Hydro is in no registry, so this does its sum: all cases' limits, doubled for Java.
check_hydro() {
    local total
    export_for hydro
    total=$(awk '/^time:/ { ms = $2 + 0 } /input:/ { cases++ } END { print 2 * ms * cases }' "$package/cluedo/testdata/config.yaml")
    ((total > 0 && total <= 60000)) || fail "Hydro's total time is $total ms"
    echo "hydro: the total time is $total ms, of the 60000 that it allows"
}

# The longest check runs beside the rest, in a folder of its own.
mkdir "$work/beside"
work=$work/beside check_kattis &
kattis=$!
check_icpc
check_dmoj stdio
check_dmoj function
check_polygon
check_hydro
check_cms
check_own_problems
wait "$kattis"
