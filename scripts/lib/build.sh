# The options and the build that scripts/demo, scripts/test and scripts/crossover share.
# shellcheck shell=bash
# shellcheck source=scripts/lib/system.sh
. "$(dirname "${BASH_SOURCE[0]}")/system.sh"

offered_flavours='cpu|cuda'
flavour='' opencv_dir=${OpenCV_DIR:-} toolkit='' opencv_options=()

# Reads the shared options. The others go to `own_option NAME VALUE`, and `usage` describes them.
read_options() {
    while [ $# -gt 0 ]; do
        if [[ $1 =~ ^--($offered_flavours)$ ]]; then flavour=${1#--} && shift && continue; fi
        case $1 in
            -h | --help) usage; build_usage; exit ;;
            --*=*) set -- "${1%%=*}" "${1#*=}" "${@:2}" ;;
        esac
        case $1 in
            --opencv) opencv_dir=${2:-} ;;
            --toolkit) toolkit=${2:-} && opencv_options+=("$1" "$toolkit") ;;
            --opencv-source | --arch) opencv_options+=("$1" "${2:-}") ;;
            *) own_option "$1" "${2:-}" || fail "unknown option $1; see --help" ;;
        esac
        [ -n "${2:-}" ] || fail "$1 needs a value"
        shift 2
    done
    flavour=${flavour:-$(default_flavour)}
}

own_option() { false; }

build_usage() {
    cat <<'TEXT'

  --cpu                build the CPU path, in build/cpu (the default without an NVIDIA GPU)
  --cuda               build both paths, in build/cuda (the default with one)
  --opencv DIR         the folder of your OpenCVConfig.cmake (default: $OpenCV_DIR, or the system's)

If --cuda finds no CUDA-enabled OpenCV, it builds one once; see scripts/opencv-cuda --help for
--opencv-source, --toolkit and --arch.
TEXT
}

has_cuda_modules() { grep -qs 'opencv_cudaarithm' "$1/OpenCVConfig.cmake"; }

# Prints the CMake options that select an OpenCV, one a line.
select_opencv() {
    local candidate
    if [ -z "$opencv_dir" ] && [ "$flavour" = cuda ] && [ ${#opencv_options[@]} -eq 0 ]; then
        for candidate in /usr/{local/,}lib{,64,/*-linux-gnu}/cmake/opencv[45]; do
            if has_cuda_modules "$candidate"; then opencv_dir=$candidate && break; fi
        done
    fi
    if [ -n "$opencv_dir" ]; then
        [ -f "$opencv_dir/OpenCVConfig.cmake" ] || fail "$opencv_dir holds no OpenCVConfig.cmake"
        [ "$flavour" != cuda ] || has_cuda_modules "$opencv_dir" ||
            fail "the OpenCV in $opencv_dir lacks cudaarithm; use --cpu, or let --cuda build its own"
        echo "-DOpenCV_DIR=$(realpath "$opencv_dir")"
        [ -z "$toolkit" ] || echo "-DCMAKE_CUDA_COMPILER=$(realpath "$toolkit")/bin/nvcc"
    elif [ "$flavour" = cuda ]; then
        "$root/scripts/opencv-cuda" "${opencv_options[@]}"
    else
        need_packages libopencv-dev
    fi
}

# Builds the named targets, or all, and sets $build to the build folder.
build_targets() {
    local selection options=()
    build=$root/build/$flavour
    need_build_packages
    [ "$flavour" != cuda ] || choose_cuda_host_compiler
    selection=$(select_opencv) || exit
    [ -z "$selection" ] || mapfile -t options <<<"$selection"
    # Checks of scope keep every vector in memory, and the kernels take three times as long to compile.
    [ "$flavour" != sanitize ] || options+=(-DCMAKE_BUILD_TYPE=Sanitize -DPIXELOPS_INSTALL=OFF
        -DPIXELOPS_BUILD_SAMPLES=OFF -DPIXELOPS_SLOW_TESTS=OFF
        "-DCMAKE_CXX_FLAGS=-O1 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all \
            -fno-sanitize-address-use-after-scope")
    # CMake's cache cannot follow a change of OpenCV or of compiler.
    if [ -f "$build/selection" ] && [ "$(<"$build/selection")" != "$selection" ]; then
        rm -rf "$build/CMakeCache.txt" "$build/CMakeFiles"
    fi
    mkdir -p "$build" && echo "$selection" >"$build/selection"
    cmake -G Ninja -S "$root" -B "$build" "${options[@]}" -DCMAKE_EXPORT_COMPILE_COMMANDS=ON \
        -DPIXELOPS_WERROR="${PIXELOPS_WERROR:-OFF}" >"$build/configure.log" ||
        fail "CMake failed; see above, and $build/configure.log"
    grep -o 'pixelops: .*' "$build/configure.log" >&2
    cmake --build "$build" --parallel "$(nproc)" --target "${@:-all}" >&2
}
