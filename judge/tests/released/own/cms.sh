#!/bin/sh
exec 3<"$1" 4>"$2"
read -r number
echo "$number" >&4
read -r answer <&3
echo $((answer == 2 * number))
