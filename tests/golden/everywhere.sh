#!/usr/bin/env bash
# Builds the golden crowd with other compilers and C libraries and for other processors, and
# compares each hash with the recorded one.
set -euo pipefail
cd "$(dirname "$0")/../.."
hashes=tests/golden/versions.txt

# check NAME RUNNER CMAKE_ARGUMENTS...
check() {
    local name=$1 runner=$2 folder=build-golden/$1 got
    shift 2
    cmake -S . -B "$folder" -DSLIDEBOX_PROGRAMS=OFF -DSLIDEBOX_CLIENT=OFF -DSLIDEBOX_GOLDEN=ON \
        -DSLIDEBOX_WERROR=ON "$@" >/dev/null
    cmake --build "$folder" --parallel "$(getconf _NPROCESSORS_ONLN)" --target golden >/dev/null
    printf '%-10s ' "$name"
    got=$($runner "$folder/tests/golden/golden")
    echo "$got"
    if [ "$got" != "$(tail -n 1 $hashes)" ]; then
        echo "That is not the last line of $hashes." >&2
        exit 1
    fi
}

# A hash that has been committed stands for good: new results take a new movement version.
if git log -p --format= -- $hashes 2>/dev/null | grep '^-[0-9]'; then
    echo "A commit changed that line of $hashes. Add a line instead." >&2
    exit 1
fi

check gcc-O0 env -DCMAKE_C_COMPILER=gcc -DCMAKE_C_FLAGS_RELEASE=-O0
check gcc-O3 env -DCMAKE_C_COMPILER=gcc
check clang-O0 env -DCMAKE_C_COMPILER=clang -DCMAKE_C_FLAGS_RELEASE=-O0
check clang-O3 env -DCMAKE_C_COMPILER=clang -DCMAKE_C_FLAGS=-march=native
check musl env -DCMAKE_C_COMPILER=musl-gcc
check aarch64 qemu-aarch64 -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64 \
    -DCMAKE_C_COMPILER=aarch64-linux-gnu-gcc -DCMAKE_EXE_LINKER_FLAGS=-static
check wasm32 "node --no-warnings --experimental-wasi-unstable-preview1 tests/golden/wasi.mjs" \
    --toolchain "$PWD/cmake/wasm32.cmake"
