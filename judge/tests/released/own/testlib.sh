#!/bin/sh
# Gives 4 points for the double, and 1 for any other answer.
read -r number <"$1"
echo "$number"
read -r answer || exit 2
echo "$answer" >"$2"
echo "points $((answer == 2 * number ? 4 : 1))" >&2
exit 7
