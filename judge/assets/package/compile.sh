#!/bin/bash
# Hydro runs this in place of its own compiler command, to join a Solve with the grader.
set -e
case $HYDRO_LANG in
cc*) g++ -O2 -I. -include cluedo.h -o foo foo.cc -x c++ grader.c ;;
c) gcc -O2 -I. -include cluedo.h -o foo foo.c grader.c -lm ;;
pas) cp foo.pas cluedo.pas && fpc -O2 -ofoo grader.pas ;;
*) echo "This problem takes C, C++ and Pascal." >&2 && exit 1 ;;
esac
