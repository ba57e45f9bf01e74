#!/usr/bin/env bash
# Lints the files named, or all of them. `./dev lint` runs it inside the environment.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

if (($# == 0)); then
    mapfile -t files < <(git ls-files --cached --others --exclude-standard ':!third_party')
else
    files=("$@")
fi

# check PATTERN COMMAND... runs the command on the files that match, and notes a failure.
status=0
check() {
    local pattern=$1
    shift
    printf '%s\n' "${files[@]}" | sed -nE "\#$pattern#p" | xargs -r -d '\n' "$@" || status=1
}

check '\.(c|h|cpp|hpp)$' clang-format --dry-run --Werror
check '(\.sh|^dev|^\.ci/run)$' shellcheck --external-sources
check '\.py$' ruff check --quiet
check '\.py$' ruff format --check --quiet
check '^(tests/bench|scripts|packaging|docs)/.*\.py$' mypy --no-error-summary

# clang-tidy must read the standard library that the build's compiler uses.
gcc_folder=$(dirname "$("$CXX" -print-libgcc-file-name)")
check '^(core|plugins|tests)/.*\.cpp$' -n 1 -P "$(nproc)" clang-tidy -p build --quiet \
    --extra-arg=--gcc-install-dir="$gcc_folder" --extra-arg=--sysroot="$("$CXX" -print-sysroot)" \
    --extra-arg=-idirafter"$(dirname "$CXX")/../include" --extra-arg=-Wno-shadow \
    --extra-arg=-fno-caret-diagnostics
exit "$status"
