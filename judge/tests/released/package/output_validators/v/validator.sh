#!/bin/sh
read -r number <"$1"
echo "$number"
read -r answer
[ "$answer" = $((2 * number)) ] && exit 42
echo "expected $((2 * number))" >"$3/judgemessage.txt"
exit 43
