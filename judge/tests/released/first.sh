#!/usr/bin/env bash
# Calls that users have made of release d48ba5a. They write in the folder `out`; `expected/first`
# holds what that release wrote there.
mkdir -p out

# Keeps the exit code and the reports of one call.
record() {
    local name=out/$1
    cluedo-judge "$2" --json "$name.json" --csv "$name.csv" --junit "$name.xml" "${@:3}" >/dev/null
    echo "$1 $?" >>out/exit-codes.txt
}

record right run class/right.c
record forgetful run class/forgetful.c --seed 7 --save-failure out/saved.in
record subtask run class/forgetful.c --subtask 2 --jack last --keep-going --jobs 2 --no-pin --quiet
record limit run class/right.c --max-queries 5 --secret 6,10,6:3,1 --secret '*' --html /dev/null
record class grade class --time-limit 5s --memory-limit 128MiB --idle-limit 3s --sandbox on
record stored run bare.jill --tests stored.in --languages stored.toml --no-count --no-prefix --transcript out
record table run class/right.c --languages stored.toml --lang c --style function --sanitize --only first --allow-read class
record command run --only sample --no-limits -- sh -c 'echo "? 2 3 4"'
record missing run missing.c

cluedo-judge run class/right.c --seed 2010 --transcript seed >/dev/null
(cd seed && sha256sum -- *) >out/seed-2010.txt

cluedo-judge verify class/forgetful.c --budget none --max-cases 100 --seed 3 --json out/verify.json >/dev/null
echo "verify $?" >>out/exit-codes.txt

for command in run verify grade play interactor export doctor completions; do
    cluedo-judge $command --help | grep -E '^ +(-., )?--' | grep -oE ' --?[a-z][a-z-]*( <[^>]*>)?' | sed "s/^/$command/"
done >out/flags.txt
