#!/usr/bin/env bash
# Packs the build in $1, unpacks it somewhere else, and builds and runs a program against that with
# the compiler $2. $3 is the folder of OpenCV's package.
set -euo pipefail
consumer=$(dirname "$0")/consumer
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

cpack --config "$1/CPackConfig.cmake" -B "$scratch" -G TGZ
mkdir "$scratch/moved" && tar -xf "$scratch"/pixelops-*.tar.gz -C "$scratch/moved" --strip-components=1
cmake -G Ninja -S "$consumer" -B "$scratch/build" -DCMAKE_PREFIX_PATH="$scratch/moved" -DCMAKE_CXX_COMPILER="$2"
cmake --build "$scratch/build"
"$scratch/build/consumer"

# The rest needs the distribution's OpenCV, which has a Debian package and a pkg-config file.
[[ $3 == /usr/lib/* ]] || exit 0
cpack --config "$1/CPackConfig.cmake" -B "$scratch" -G DEB
[[ $(dpkg-deb --field "$scratch"/libpixelops-dev_*.deb Depends) == *libopencv* ]]
dpkg-deb --extract "$scratch"/libpixelops-dev_*.deb "$scratch/root"
PKG_CONFIG_PATH=$(dirname "$(find "$scratch/root" -name pixelops.pc)")
export PKG_CONFIG_PATH
read -ra flags < <(pkg-config --cflags --libs pixelops)
"$2" -std=c++20 "$consumer/main.cpp" "${flags[@]}" -o "$scratch/by_hand"
LD_LIBRARY_PATH=$(pkg-config --variable=libdir pixelops) "$scratch/by_hand"
