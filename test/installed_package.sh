#!/usr/bin/env bash
# Installs the build in $1, moves it, and builds and runs a program against it with the compiler $2.
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cmake --install "$1" --prefix "$scratch/first"
mv "$scratch/first" "$scratch/moved"
cmake -G Ninja -S "$(dirname "$0")/consumer" -B "$scratch/build" -DCMAKE_PREFIX_PATH="$scratch/moved" \
    -DCMAKE_CXX_COMPILER="$2"
cmake --build "$scratch/build"
"$scratch/build/consumer"
