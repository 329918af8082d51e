#!/usr/bin/env bash
# Calls that users have made of release db11ef1, beyond those of the first. They write in the folder
# `out`; `expected/second` holds what that release wrote there.
mkdir -p out

# Keeps the exit code and the reports of one call.
record() {
    local name=out/$1
    cluedo-judge "$2" --json "$name.json" --csv "$name.csv" --junit "$name.xml" "${@:3}" >/dev/null
    echo "$1 $?" >>out/exit-codes.txt
}

double=package/submissions/accepted/double.sh small=package/submissions/partially_accepted/small.sh
cp $double $small .
record plain run double.sh --interactor own/plain.sh --seeds 3 --interactor-time-limit 20s
record plain-wrong run small.sh --interactor own/plain.sh --tests own/tests --transcript out
record testlib run small.sh --interactor own/testlib.sh --convention testlib --seeds 2..5 --test-points 4
record checker run small.sh --interactor own/testlib.sh --convention testlib --seeds 2..5 --test-points 4 --checker own/checker.sh
record kattis run double.sh --interactor package/output_validators/v/validator.sh --convention kattis --seeds 2
record cms run small.sh --interactor own/cms.sh --convention cms --seeds 2..5
record package run small.sh --problem package
record package-only run double.sh --problem package --only secret/low

cluedo-judge check package --json out/check.json >/dev/null
echo "check $?" >>out/exit-codes.txt

hand_in() {
    mkdir -p "$(dirname "$2")" && cp "class/$1" "$2"
}
hand_in right.c "moodle/Ada Byron_101_assignsubmission_file/cluedo.c"
hand_in forgetful.c "moodle/Alan Turing_102_assignsubmission_file/cluedo.c"
hand_in notes.txt "moodle/Grace Hopper_103_assignsubmission_file/notes.txt"
hand_in right.c canvas/byronada_101_9001_cluedo.c
hand_in range.c canvas/turingalan_LATE_102_9002_cluedo-1.c
hand_in right.c folders/ada/cluedo.c
hand_in crash.c folders/alan.c
record moodle grade moodle --by student --only sample --feedback pages
record canvas grade canvas --by student --only sample
record folders grade folders --by student --only sample
ls pages >out/pages.txt

# The test file that the release saved, and a table with the keys that it added.
record saved run class/forgetful.c --tests second.in
record table run bare.jill --tests second.in --languages second.toml --no-count --no-prefix
cp bare.jill bare.kt
record whole-entry run bare.kt --tests second.in --languages second.toml --no-count --no-prefix
record with run class/right.c --languages second.toml --only sample --with class/notes.txt --build-arg=-DUNUSED

# Keeps the names of a package's files, and its tests and settings whole.
export_for() {
    cluedo-judge export "$@" --output "exported/$1" >/dev/null
    echo "export $1 $?" >>out/exit-codes.txt
    find "exported/$1" -type f | LC_ALL=C sort >>out/exported-files.txt
    find "exported/$1" -type f -regex '.*\(\.in\|\.ya?ml\|\.ini\|/input[0-9]+\.txt\)' -exec grep -H '^[^#]' {} + >>out/exported-lines.txt
}
mkdir exported
echo '# Mord im Herrenhaus' >statement.md
export_for kattis --tests second.in --time-limit 3 --memory-limit 128 --seed 5
export_for icpc --tests second.in --subtask 1 --statement statement.md
export_for domjudge --tests second.in --time-limit 2s
export_for cms --tests second.in --style function
export_for dmoj --tests second.in --force
export_for polygon --tests second.in
export_for hydro --tests second.in

for command in run verify grade check play interactor export doctor completions man; do
    cluedo-judge $command --help | grep -E '^ +(-., )?--' | grep -oE ' --?[a-z][a-z-]*( <[^>]*>)?' | sed "s/^/$command/"
done >out/flags.txt
