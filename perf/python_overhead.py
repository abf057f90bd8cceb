#!/usr/bin/env python3
"""Times whole calls from Python, in microseconds, beside their nearest counterparts in cv2.

Outputs are supplied. A 4x4 call has next to no pixels, so its time bounds what the bindings add.
GPU times are those of many calls on one stream, so small ones show the cost of queueing a call.
"""

from __future__ import annotations

import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import cv2
import numpy as np

px = cv2.pixelops
SIZES = {"4x4": (4, 4), "32x32": (32, 32), "1080p": (1920, 1080)}


@dataclass
class Case:
    name: str
    arrays: list[Any]
    options: tuple[Any, ...] = ()
    output: str = "dst"
    counterpart: partial[Any] | None = None
    counterpart_output: str = "dst"


def cases(width: int, height: int) -> list[Case]:
    color = np.random.default_rng(0).integers(0, 255, (height, width, 3), np.uint8)
    frames = list(cv2.split(color))
    floats = [frame.astype(np.float32) for frame in frames]
    polar = ((width, height), (width / 2, height / 2), height / 2, cv2.WARP_FILL_OUTLIERS)
    to_i420, from_i420 = cv2.COLOR_BGR2YUV_I420, cv2.COLOR_YUV2BGR_I420
    i420 = px.encodeYUV(color)
    curve = px.CompressionCurve.decibels(255)
    sequence = px.FringeSequence(periods=[2000, 200, 20], range=1920)
    return [
        Case("blur", [color], ((3, 3),), counterpart=partial(cv2.blur, color, (3, 3))),
        Case("warpPolar", [color], polar, counterpart=partial(cv2.warpPolar, color, *polar)),
        Case("encodeYUV", [color], counterpart=partial(cv2.cvtColor, color, to_i420)),
        Case(
            "decodeYUVPlanes",
            [list(px.encodeYUVPlanes(color))],
            counterpart=partial(cv2.cvtColor, i420, from_i420),
        ),
        Case("logCompress", [floats[0]], (curve,), counterpart=partial(cv2.log, floats[0])),
        Case("threeStepRatio", frames, (), "phase", partial(cv2.phase, *floats[:2]), "angle"),
        Case("absolutePhase", [frames * 4], (sequence,)),
    ]


def microseconds(call: Callable[[], Any], finish: Callable[[], Any] = lambda: None) -> float:
    """The best of five batches of about 20 ms."""

    def batch(count: int) -> float:
        start = time.perf_counter()
        for _ in range(count):
            call()
        finish()
        return (time.perf_counter() - start) / count

    batch(1)
    count = max(1, int(0.02 / batch(3)))
    return 1e6 * min(batch(count) for _ in range(5))


def uploaded(value: Any) -> Any:
    if isinstance(value, list):
        return [uploaded(item) for item in value]
    matrix = cv2.cuda.GpuMat()
    matrix.upload(value)
    return matrix


def time_host(case: Case) -> float:
    call = partial(getattr(px, case.name), *case.arrays, *case.options)
    return microseconds(partial(call, **{case.output: call()}))


def time_gpu(case: Case) -> float:
    stream = cv2.cuda.Stream()
    function = getattr(cv2.cuda, case.name)
    call = partial(function, *uploaded(case.arrays), *case.options, stream=stream)
    return microseconds(partial(call, **{case.output: call()}), stream.waitForCompletion)


def main() -> None:
    has_gpu = cv2.cuda.getCudaEnabledDeviceCount() > 0
    print(f"microseconds a call, with {cv2.getNumThreads()} threads")
    print(f"{'':16}{'size':>6}{'pixelops':>10}{'cuda':>10}{'cv2':>10}  counterpart")
    for label, size in SIZES.items():
        for case in cases(*size):
            peer = case.counterpart
            times = (
                time_host(case),
                time_gpu(case) if has_gpu else None,
                microseconds(partial(peer, **{case.counterpart_output: peer()})) if peer else None,
            )
            cells = "".join(f"{'-':>10}" if t is None else f"{t:10.1f}" for t in times)
            print(f"{case.name:16}{label:>6}{cells}  {peer.func.__name__ if peer else '-'}")


if __name__ == "__main__":
    main()
