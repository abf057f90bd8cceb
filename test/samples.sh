#!/usr/bin/env bash
# Runs the programs in the folder $1 as users do, on the demo's scenes.
set -euo pipefail
bin=$(realpath "$1")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

fail() {
    echo "FAILED: $*"
    exit 1
}

same() { cmp "$1" "$2" || fail "$1 differs from $2"; }

# The program must fail with one line that holds the given words, and leave no file behind.
refused() {
    local words=$1 program=$2 before message
    shift 2
    before=$(ls)
    if message=$("$bin/pixelops_$program" "$@" 2>&1); then fail "$program $* succeeded"; fi
    [[ $message == *"$words"* && $message != *$'\n'* ]] || fail "$program $* said: $message"
    [ "$(ls)" = "$before" ] || fail "$program $* left a file"
}

"$bin/pixelops_demo" . >/dev/null
for program in polar box yuv ultrasound fringe calibrate report; do
    [[ $("$bin/pixelops_$program" --help) == *Usage* ]] || fail "$program has no help"
done

"$bin/pixelops_polar" polar_ring.png out.png --inner=160 --backend=cpu
same out.png polar_panorama.png
"$bin/pixelops_box" box_noisy.png out.png
same out.png box_smooth.png
"$bin/pixelops_fringe" fringe_capture{0,1,2}.png out.png
"$bin/pixelops_ultrasound" ultrasound_lines.png out.png --step=30

# Three pixels wide: red, red and blue, in BT.601's limited range.
printf 'P6 3 1 255\n\377\0\0\377\0\0\0\0\377' >three.ppm
"$bin/pixelops_yuv" three.ppm out.yuv
[ "$(od -An -tu1 out.yuv | xargs)" = '81 81 41 90 240 240 110' ] || fail "wrong I420 samples"

head -c 3000 box_noisy.png >cut.png
refused 'cannot open absent.png' box absent.png new.png
refused 'not a picture' box cut.png new.png
refused 'no option --bordr' box three.ppm new.png --bordr=wrap
refused "--backend is 'fast'" box three.ppm new.png --backend=fast
refused "--inner is 'wide'" polar polar_ring.png new.png --inner=wide
refused 'innerRadius is 900' polar polar_ring.png new.png --inner=900
refused "'output' is missing" yuv three.ppm
refused 'cannot write' yuv three.ppm absent/new.yuv
refused 'names no picture format' box three.ppm new.text
refused 'cannot read' report three.ppm

"$bin/pixelops_perf" --gtest_filter='*_blur_3x3_8UC1.*' --budget=0.001 --widest=128 \
    --gtest_output=xml:times.xml 2>/dev/null
[[ $("$bin/pixelops_report" times.xml --html=page.html) == *cv::blur* ]] || fail "the table lacks the peer"
grep -q '<svg' page.html || fail "the page lacks its curves"
