# Building OpenCV from source, for scripts/opencv-cuda and scripts/opencv-module.
# shellcheck shell=bash
# shellcheck source=scripts/lib/system.sh
. "$(dirname "${BASH_SOURCE[0]}")/system.sh"

sources='' toolkit='' arch=''

opencv_usage() {
    cat <<'TEXT'
  --opencv-source DIR  a folder that holds the opencv and opencv_contrib source trees
                       (default: OpenCV 4.10.0 from the distribution's source package)
  --toolkit DIR        a CUDA toolkit with NPP (default: an installed CUDA 12, or else
                       CUDA 12.8 from conda-forge)
  --arch X.Y           compute capability (default: the GPU's, or 9.0 without one)

The cache is $PIXELOPS_CACHE, or else ~/.cache/pixelops.
TEXT
}

# Takes one of those options and its value, and is false for any other.
read_opencv_option() {
    case $1 in
        --opencv-source) sources=$(realpath -e "${2:?$1 needs a folder}") || exit ;;
        --toolkit) toolkit=$(realpath -e "${2:?$1 needs a folder}") || exit ;;
        --arch) arch=${2:?$1 needs a compute capability} ;;
        *) false ;;
    esac
}

need_opencv_packages() { need_packages ninja-build xz-utils zlib1g-dev libpng-dev libjpeg-dev "$@"; }

has_nvcc_and_npp() {
    [ -x "$1/bin/nvcc" ] &&
        { [ -f "$1/include/npp.h" ] || compgen -G "$1/targets/*/include/npp.h" >/dev/null; }
}

# OpenCV 4.10 predates CUDA 13, so a newer toolkit is used only when the user names it.
find_toolkit() {
    local candidate
    for candidate in "${CUDA_HOME:-}" /usr/local/cuda /usr/local/cuda-12* /usr "$cache/cuda-12.8"; do
        if has_nvcc_and_npp "$candidate" && [[ $("$candidate/bin/nvcc" --version) == *'release 12.'* ]]; then
            echo "$candidate"
            return
        fi
    done
    find_conda >/dev/null ||
        fail "found no CUDA 12 toolkit with NPP. Install one (NVIDIA's cuda-toolkit-12-8) and name it" \
            "with --toolkit, or install micromamba or conda, and this script fetches it."
    say "installing CUDA 12.8 into $cache/cuda-12.8"
    install_from_conda_forge "$cache/cuda-12.8" cuda-version=12.8 \
        cuda-nvcc-impl cuda-nvcc-tools cuda-cudart-dev cuda-cudart-static cuda-cccl \
        libnpp-dev libnpp-static
    echo "$cache/cuda-12.8"
}

# Settles $arch and $toolkit, and sets $cuda_options to the CMake options for them.
choose_cuda() {
    if [ -z "$arch" ] && has_nvidia_gpu; then
        arch=$(nvidia-smi --query-gpu=compute_cap --format=csv,noheader | sort -u | paste -sd ,)
    fi
    arch=${arch:-9.0}
    [[ $arch =~ ^[0-9]+\.[0-9](,[0-9]+\.[0-9])*$ ]] || fail "--arch is '$arch'; it takes a compute capability such as 8.6"
    mkdir -p "$cache"
    toolkit=${toolkit:-$(find_toolkit)}
    has_nvcc_and_npp "$toolkit" || fail "$toolkit lacks bin/nvcc or npp.h; install the toolkit's compiler and NPP"
    choose_cuda_host_compiler
    # shellcheck disable=SC2034
    cuda_options=(-DBUILD_SHARED_LIBS=OFF -DCMAKE_CXX_STANDARD=17 -DWITH_CUDA=ON
        -DENABLE_CUDA_FIRST_CLASS_LANGUAGE=ON -DCUDA_ARCH_BIN="$arch" -DCUDA_ARCH_PTX=
        -DCMAKE_CUDA_COMPILER="$toolkit/bin/nvcc" -DCUDAToolkit_ROOT="$toolkit")
    # CMake would prefer another toolkit's runtime in a system folder.
    local runtime
    for runtime in "$toolkit"/lib{,64}/libcudart.so; do
        [ ! -f "$runtime" ] || cuda_options+=(-DCUDA_CUDART="$runtime")
    done
}

# Debian and Ubuntu keep the same tarballs, in different parts of their mirrors.
unpack_tarball() {
    local name=$1 sha256=$2 mirror part
    # shellcheck disable=SC2016
    for mirror in $(apt-get indextargets --no-release-info --format '$(REPO_URI)' | awk '!seen[$0]++'); do
        for part in main universe; do
            if /usr/lib/apt/apt-helper download-file "${mirror%/}/pool/$part/o/opencv/$name" \
                "$3/$name" "SHA256:$sha256" >/dev/null 2>&1; then
                tar -xf "$3/$name" -C "$3" && rm "$3/$name"
                return
            fi
        done
    done
    fail "no apt mirror has $name. Unpack opencv and opencv_contrib 4.10 into one folder" \
        "and name it with --opencv-source."
}

# Sets $sources, unless the user has.
fetch_sources() {
    [ -z "$sources" ] || return 0
    sources=$cache/sources-4.10.0
    [ ! -d "$sources" ] || return 0
    say "fetching the OpenCV 4.10.0 sources"
    rm -rf "$sources.part" && mkdir -p "$sources.part"
    unpack_tarball opencv_4.10.0+dfsg.orig.tar.xz \
        4ca619efbad524c550771ab110332fc81293fb720bd03980fe58bc15f9ca3be8 "$sources.part"
    unpack_tarball opencv_4.10.0+dfsg.orig-contrib.tar.xz \
        bc499ce3a1421b2474c20cce9949a574311bb3b6a71a5527e00e6f71cdb646b9 "$sources.part"
    mv "$sources.part" "$sources"
}

tree_with_module() {
    local found
    found=$(compgen -G "$sources/*/modules/$1") || fail "$sources holds no source tree with modules/$1"
    echo "${found%%/modules/"$1"*}"
}

# usage: build_opencv BUILD_FOLDER PREFIX [CMake options]. Its logs stay in the build folder.
build_opencv() {
    local folder=$1 prefix=$2 opencv option off=()
    opencv=$(tree_with_module core)
    for option in WITH_{CUFFT,CUBLAS,CUDNN,NVCUVID,NVCUVENC,IPP,ITT,OPENCL,ADE,PROTOBUF,QUIRC} \
        WITH_{FLATBUFFERS,TIFF,WEBP,OPENJPEG,JASPER,OPENEXR,LAPACK,EIGEN,VA,VA_INTEL,VTK,GTK} \
        WITH_{FFMPEG,GSTREAMER,1394} BUILD_{TESTS,PERF_TESTS,JAVA,opencv_apps}; do
        off+=("-D$option=OFF")
    done
    [ -z "${PIXELOPS_QUICK_OPENCV:-}" ] || off+=(-DCPU_DISPATCH= '-DCMAKE_CXX_FLAGS_RELEASE=-O1 -DNDEBUG')
    mkdir -p "$folder"
    # OpenCV 4.10 asks for the policies of a CMake that 4.0 dropped, also in the scripts that it runs.
    local -x CMAKE_POLICY_VERSION_MINIMUM=3.5
    cmake -G Ninja -S "$opencv" -B "$folder" "${off[@]}" -DCMAKE_BUILD_TYPE=Release \
        -DCMAKE_INSTALL_PREFIX="$prefix" -DCMAKE_INSTALL_LIBDIR=lib "${@:3}" \
        >"$folder/configure.log" 2>&1 || fail "OpenCV did not configure; see $folder/configure.log"
    cmake --build "$folder" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" | tee "$folder/build.log" |
        awk -F '[][/]' '/^\[[0-9]+\/[0-9]+\]/ && $2 % 10 == 0 { print "  " $2 " of " $3; fflush() }' >&2 ||
        fail "OpenCV did not build; see $folder/build.log"
    cmake --install "$folder" >>"$folder/build.log"
}
