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
"$bin/pixelops_box" box_noisy.png out.png --size=5
same out.png box_smooth.png
phantom=(ultrasound_lines.raw out.png --samples=4096 --radius=40 --angle=60 --depth=120 --carrier=3.5)
"$bin/pixelops_ultrasound" "${phantom[@]}" --lines=256
same out.png ultrasound_picture.png

sequence=('--periods=2400,300,40' --range=2200)
[ "$("$bin/pixelops_fringe" fringe_captures "${sequence[@]}" --linear)" = '2073600 points' ] || fail "points are missing"
same scan_height.png fringe_height.png
"$bin/pixelops_fringe" fringe_captures/* "${sequence[@]}" --linear --out=listed
same listed.ply scan.ply

# Three pixels wide: red, red and blue, in BT.601's limited range.
printf 'P6 3 1 255\n\377\0\0\377\0\0\0\0\377' >three.ppm
"$bin/pixelops_yuv" three.ppm out.yuv
[ "$(od -An -tu1 out.yuv | xargs)" = '81 81 41 90 240 240 110' ] || fail "wrong I420 samples"

cp three.ppm '100% 01.ppm' && cp three.ppm '100% 02.ppm'
"$bin/pixelops_yuv" '100% %02d.ppm' - --y4m >out.y4m
{ echo 'YUV4MPEG2 W3 H1 F25:1 Ip A1:1 C420jpeg XCOLORRANGE=LIMITED' && for _ in 1 2; do echo FRAME && cat out.yuv; done; } >expected.y4m
same out.y4m expected.y4m

# Several batches of pictures must come out in order.
for frame in {0..11}; do "$bin/pixelops_yuv" "fringe_captures/frame$frame.png" -; done >expected.yuv
"$bin/pixelops_yuv" fringe_captures/frame%d.png sequence.yuv
same sequence.yuv expected.yuv

# Half-transparent red, 8 pixels a side. Byte 25 of a PNG file is 6 for RGBA.
base64 -d >alpha.png <<<iVBORw0KGgoAAAANSUhEUgAAAAgAAAAICAYAAADED76LAAAAEklEQVR42mP4z8DQgA8zjAwFAJKHX8GzJZbRAAAAAElFTkSuQmCC
for program in box polar; do
    "$bin/pixelops_$program" alpha.png out.png
    [ "$(od -An -tu1 -j25 -N1 out.png | xargs)" = 6 ] || fail "$program dropped the alpha"
done
refused "new.jpg cannot hold this picture's alpha; use one of .png" box alpha.png new.jpg

# EXIF orientation 6 is a quarter turn.
"$bin/pixelops_box" box_noisy.png photo1.jpg
{
    printf '\377\330\377\341\0\42Exif\0\0MM\0*\0\0\0\10\0\1\1\22\0\3\0\0\0\1\0\6\0\0\0\0\0\0'
    tail -c +3 photo1.jpg
} >turned.jpg
"$bin/pixelops_box" turned.jpg out.ppm
[ "$(head -n 2 out.ppm | xargs)" = 'P6 1080 1920' ] || fail "the JPEG was not turned"

head -c 30000 photo1.jpg >photo2.jpg
refused 'photo2.jpg is cut short' box photo2.jpg new.png
refused 'photo2.jpg is cut short' yuv photo%d.jpg new.yuv

printf 'P5\n1 1\n65535\n\1\2' >deep.pgm
"$bin/pixelops_box" deep.pgm out.pgm
same out.pgm deep.pgm
printf 'Pf\n1 1\n-1\n\0\0\0\77' >float.pfm
"$bin/pixelops_box" float.pfm out.pfm
same <(tail -c 4 out.pfm) <(tail -c 4 float.pfm)
refused 'CV_8U samples; use one of .png' box three.ppm new.pbm
ln -s later.yuv link.yuv && "$bin/pixelops_yuv" three.ppm link.yuv
[[ -L link.yuv && -s later.yuv ]] || fail "the link was replaced"
refused 'CV_16U samples; use one of .png' box deep.pgm new.jpg
refused "new.png cannot hold this picture's CV_32F samples" box float.pfm new.png

chmod 600 out.png
"$bin/pixelops_box" three.ppm out.png
[ "$(stat -c %a out.png)" = 600 ] || fail "a replaced file lost its mode"

# The program waits on the pipe, with its output begun. A background job ignores Ctrl-C by default.
mkfifo waiting.png
env --default-signal=INT "$bin/pixelops_yuv" waiting.png stopped.yuv &
exec 3>waiting.png
compgen -G 'stopped.yuv.*.part' >/dev/null || fail "yuv has not begun its output"
kill -INT $!
if wait $!; then fail "yuv outlived Ctrl-C"; fi
exec 3>&-
if compgen -G 'stopped.yuv*'; then fail "Ctrl-C left a file"; fi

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
cp box_noisy.png '100% 03.ppm'
refused '100% 03.ppm is 1920x1080' yuv '100% %02d.ppm' new.yuv
refused 'has 2097152 bytes, but this header, type and shape take 2088960' ultrasound "${phantom[@]}" --lines=255
refused 'frame9.png is the first too many' fringe fringe_captures "${sequence[@]}" --steps=3
refused 'three.ppm is 3x1' fringe box_smooth.png three.ppm box_noisy.png
refused 'cannot read' report three.ppm
refused '--inner needs --form=panorama' polar polar_ring.png new.png --form=polar --inner=9
refused '--fps needs --y4m' yuv three.ppm new.yuv --fps=30
refused '--radius needs --probe=convex' ultrasound "${phantom[@]}" --lines=256 --probe=phased
refused '--width needs --probe=linear' ultrasound "${phantom[@]}" --lines=256 --width=38
refused '--method needs RF lines' ultrasound "${phantom[@]}" --lines=128 --iq --method=rectify
for option in --range=2200 --method=gray --horizontal; do
    refused "${option%=*} needs --periods" fringe fringe_captures "$option"
done
printf '%%YAML:1.0\n---\ncameraMatrix: [1, 2]\n' >scanner.yml
refused 'cameraMatrix in scanner.yml is not' fringe fringe_captures "${sequence[@]}" --calibration=scanner.yml

verdict=$("$bin/pixelops_tutorial")
[[ $verdict == *'same picture'* && $verdict == *GPU* ]] || fail "the tutorial said: $verdict"

refused 'there is no option --budgit' perf --budgit=1
"$bin/pixelops_perf" --gtest_filter='*_blur_3x3_8UC1.*' --budget=0.001 --widest=128 \
    --gtest_output=xml:times.xml 2>/dev/null
[[ $("$bin/pixelops_report" times.xml --html=page.html) == *cv::boxFilter* ]] || fail "the table lacks the peer"
grep -q '<svg' page.html || fail "the page lacks its curves"
"$bin/pixelops_report" times.xml --svg=curves.svg --only=blur_3x3_8UC1 >/dev/null
refused "--only is 'blurr'; it must be one of blur_3x3_8UC1" report times.xml --svg=new.svg --only=blurr
refused '--only needs --svg' report times.xml --only=blur_3x3_8UC1
