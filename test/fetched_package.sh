#!/usr/bin/env bash
# Builds and runs a program that fetches this repository's last commit. The arguments go to CMake.
set -euo pipefail
root=$(realpath "$(dirname "$0")/..")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

cmake -G Ninja -S "$root/test/consumer" -B "$scratch" -DPIXELOPS_URL="file://$root" \
    -DPIXELOPS_COMMIT="$(git -C "$root" rev-parse HEAD)" "$@"
cmake --build "$scratch" --parallel "$(nproc)"
"$scratch/consumer"
[ -z "$(find "$scratch" -name 'pixelops_*' -type f -executable)" ]
cmake --install "$scratch" --prefix "$scratch/installed"
[ ! -e "$scratch/installed" ]
