#!/bin/sh
read -r answer <"$2"
[ "$answer" != 0 ] || { echo "wrong answer zero" >&2; exit 1; }
