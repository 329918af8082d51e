#!/bin/sh
# Holds a candidate for each part, and replaces the one that Jack names.
read -r cases
while [ "$cases" -gt 0 ]; do
    m=1 l=1 w=1
    while echo "? $m $l $w" && read -r reply; do
        case $reply in
            0) break ;;
            1) m=$((m + 1)) ;;
            2) l=$((l + 1)) ;;
            3) w=$((w + 1)) ;;
            *) exit ;;
        esac
    done
    cases=$((cases - 1))
done
