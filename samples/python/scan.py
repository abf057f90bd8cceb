#!/usr/bin/env python3
"""Scans a simulated dome by fringe projection, and writes its height at ten levels a millimetre."""

import argparse

import cv2
import numpy as np
import numpy.typing as npt

Image = npt.NDArray[np.uint8]
Heights = npt.NDArray[np.float32]

px = cv2.pixelops
WIDTH, HEIGHT = 640, 480
PERIOD = 20
SEQUENCE = px.FringeSequence(periods=[1600, 160, PERIOD], steps=4, range=800)
# In millimetres. A projector's pixel is one of them wide on the reference plane.
GEOMETRY = px.HeightParams(standOff=500, baseline=200, frequency=1 / PERIOD)


def capture(patterns: list[Image], heights: Heights) -> list[Image]:
    """Stands in for the camera: whatever rises from the plane displaces the fringes."""
    y, x = np.indices(heights.shape, np.float32)
    columns = x + 50 + GEOMETRY.baseline * heights / (GEOMETRY.standOff - heights)
    return [cv2.remap(pattern, columns, y, cv2.INTER_LINEAR) for pattern in patterns]


def measure_on_host(plane: list[Image], scene: list[Image]) -> Heights:
    reference = px.absolutePhase(plane, SEQUENCE)
    raw = px.fringesToHeight(scene, reference, SEQUENCE, geometry=GEOMETRY)
    heights: Heights = px.blur(raw, (5, 5), borderType=px.BORDER_EXCLUDE)
    return heights


def measure_on_gpu(plane: list[Image], scene: list[Image]) -> Heights:
    """The same calls, queued on a stream. Only the result comes back."""
    uploads = [cv2.cuda.GpuMat() for _ in plane + scene]
    stream = cv2.cuda.Stream()
    for upload, frame in zip(uploads, plane + scene):
        upload.upload(frame, stream)
    reference = cv2.cuda.absolutePhase(uploads[: len(plane)], SEQUENCE, stream=stream)
    raw = cv2.cuda.fringesToHeight(
        uploads[len(plane) :], reference, SEQUENCE, geometry=GEOMETRY, stream=stream
    )
    smooth = cv2.cuda.blur(raw, (5, 5), borderType=px.BORDER_EXCLUDE, stream=stream)
    stream.waitForCompletion()
    heights: Heights = smooth.download()
    return heights


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", help="the picture to write, such as height.png")
    parser.add_argument("--gpu", action="store_true", help="use cv2.cuda, GpuMats and a stream")
    options = parser.parse_args()
    if options.gpu and cv2.cuda.getCudaEnabledDeviceCount() < 1:
        parser.error("--gpu needs a GPU, and an OpenCV that was built with CUDA")
    if not cv2.haveImageWriter(options.output):
        parser.error(f"{options.output} is of no format that OpenCV writes")

    y, x = np.indices((HEIGHT, WIDTH))
    radii = np.hypot(x - WIDTH / 2, y - HEIGHT / 2)
    dome = (20 * np.maximum(1 - (radii / 200) ** 2, 0)).astype(np.float32)
    patterns = list(px.generateFringes((800, HEIGHT), SEQUENCE))
    measure = measure_on_gpu if options.gpu else measure_on_host
    heights = measure(capture(patterns, np.zeros_like(dome)), capture(patterns, dome))

    if not cv2.imwrite(options.output, cv2.convertScaleAbs(heights, alpha=10)):
        parser.exit(1, f"cannot write {options.output}\n")
    side = "GPU" if px.lastDecision().backend == px.BACKEND_CUDA else "CPU"
    print(f"RMS error {np.sqrt(np.mean((heights - dome) ** 2)):.3f} mm, on the {side}")


if __name__ == "__main__":
    main()
