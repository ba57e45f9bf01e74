#!/usr/bin/env bash
# ./dev exec scripts/fuzz.sh [SECONDS [TARGET...]] builds the targets in tests/fuzz under
# AddressSanitizer and UBSan, and runs them side by side: by default all, for ten minutes.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

seconds=${1:-600}
targets=("${@:2}")
if ((${#targets[@]} == 0)); then
    mapfile -t targets < <(basename -s .cpp tests/fuzz/*.cpp | grep -vx target)
fi

# clang must use the standard library that the dependencies were built with.
prefix=$(dirname "$(dirname "$CXX")")
flags="--gcc-install-dir=$(dirname "$("$CXX" -print-libgcc-file-name)") --sysroot=$("$CXX" -print-sysroot)"
flags+=" -O1 -g1 -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all"
CC=clang-22 CXX=clang++-22 cmake -B build-fuzz -G Ninja --log-level=WARNING \
    -DCMAKE_BUILD_TYPE=Sanitize -DCMAKE_PREFIX_PATH="$prefix" \
    -DCMAKE_C_FLAGS="$flags" -DCMAKE_CXX_FLAGS="$flags -D_GLIBCXX_ASSERTIONS -DHWY_COMPILE_ONLY_STATIC" \
    -DCMAKE_EXE_LINKER_FLAGS="-L$prefix/lib -Wl,-rpath,$prefix/lib"
cmake --build build-fuzz --target "${targets[@]/#/fuzz_}"
python tests/fuzz/seeds.py build-fuzz/corpus "$PWD/build/bin/altgrad"

cd build-fuzz
jobs=()
for target in "${targets[@]}"; do
    "tests/fuzz/fuzz_$target" -max_total_time="$seconds" -timeout=60 -artifact_prefix="$target-" \
        "corpus/$target" 2>"$target.log" &
    jobs+=($!)
done
status=0
for index in "${!targets[@]}"; do
    wait "${jobs[index]}" || status=1
    echo "${targets[index]}: $(tail -n 1 "${targets[index]}.log" | cut -c -100) (build-fuzz/${targets[index]}.log)"
done
exit "$status"
