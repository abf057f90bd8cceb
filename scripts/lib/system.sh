# Folders, messages and packages, for the scripts that source this file.
# shellcheck shell=bash

# shellcheck disable=SC2034
root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
# shellcheck disable=SC2034
cache=${PIXELOPS_CACHE:-${XDG_CACHE_HOME:-~/.cache}/pixelops}

say() { printf '%s\n' "pixelops: $*" >&2; }

fail() {
    say "$*"
    exit 1
}

as_root() {
    if [ "$(id -u)" -eq 0 ]; then "$@"; else sudo "$@"; fi
}

# Installs those of the named Debian or Ubuntu packages that are missing.
need_packages() {
    if ! command -v apt-get >/dev/null; then
        say "no apt here; assuming that the equivalents of these are installed: $*"
        return
    fi
    local package missing=()
    for package; do
        [ "$(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null)" = installed ] ||
            missing+=("$package")
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    [ "$(id -u)" -eq 0 ] || command -v sudo >/dev/null ||
        fail "ask an administrator to run: apt-get install ${missing[*]}"
    say "installing ${missing[*]}"
    as_root apt-get update -qq >&2
    as_root env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

need_build_packages() {
    need_packages ninja-build libgtest-dev libgmock-dev libpugixml-dev libyuv-dev pkg-config dpkg-dev file
}

# No nvcc takes GCC 16 for the host's side of a CUDA file, and every CUDA 12 takes GCC 12.
choose_cuda_host_compiler() {
    [ -n "${CUDAHOSTCXX:-}" ] || need_packages g++-12
    CUDAHOSTCXX=$(command -v "${CUDAHOSTCXX:-g++-12}") || fail "set CUDAHOSTCXX to a g++ that your nvcc supports"
    export CUDAHOSTCXX
}

find_conda() { command -v micromamba || command -v mamba || command -v conda; }

# usage: install_from_conda_forge PREFIX PACKAGE...
install_from_conda_forge() {
    "$(find_conda)" create -q -y -p "$1" --override-channels -c conda-forge "${@:2}" >&2
}

has_nvidia_gpu() { nvidia-smi -L 2>/dev/null | grep -q '^GPU '; }

default_flavour() { if has_nvidia_gpu; then echo cuda; else echo cpu; fi; }
