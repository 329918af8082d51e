#!/usr/bin/env bash
# Compares our scores with verifyproblem's and pisek's, which it installs with pip.
# Needs gcc, pypy3, and python3 with venv.
# shellcheck source=scripts/common.sh
source "$(dirname "$(realpath "$0")")/common.sh"
build_as_tested
make_work_folder

python3 "$root/scripts/packages/compare.py" "$work" "$(host_tool problemtools)/verifyproblem" "$(host_tool pisek)/pisek"
