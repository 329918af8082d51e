#!/bin/sh
# The test is a seed, or a file that holds a number. The solution must double it.
number=$(cat "$1" 2>/dev/null || echo "$1")
echo "$number"
read -r answer
[ "$answer" = $((2 * number)) ] || { echo "expected $((2 * number))" >&2; exit 1; }
