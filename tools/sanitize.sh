#!/usr/bin/env bash
# Runs the tests on kernels built with AddressSanitizer, in a copy of the checkout. Needs Linux and gcc.
#   tools/sanitize.sh [PYTEST OPTIONS]
set -euo pipefail
cd "$(dirname "$0")/.."
python=${PYTHON:-$PWD/.venv/bin/python}
copy=$(mktemp -d)
trap 'rm -rf "$copy"' EXIT
git ls-files -z | xargs -0 cp --parents -t "$copy"
cd "$copy"

export SWORDPLAY_KERNELS=compiled PYTHONPATH=$copy/plugin
CFLAGS="-fsanitize=address -fno-omit-frame-pointer" LDFLAGS=-fsanitize=address \
    "$python" setup.py -q egg_info build_ext --inplace

# Python never frees everything at exit, and its own allocator would hide small overruns.
export ASAN_OPTIONS=detect_leaks=0 PYTHONMALLOC=malloc
LD_PRELOAD="$(gcc -print-file-name=libasan.so) $(gcc -print-file-name=libstdc++.so)" \
    "$python" -m pytest --numprocesses=auto --timeout=1800 "$@"
