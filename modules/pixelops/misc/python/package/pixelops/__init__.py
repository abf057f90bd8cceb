"""Pixel operations on the CPU and the GPU.

The functions here take NumPy arrays. The same names in cv2.cuda take GpuMats and a stream.
"""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

import cv2

# OpenCV's loader adds this module's names to ours once this file has run.
_binding = cv2._native.pixelops


class BackendScope:
    """Sets the back end of the calling thread inside a `with` block. Scopes nest."""

    def __init__(self, backend: int) -> None:
        if backend not in (_binding.BACKEND_AUTO, _binding.BACKEND_CPU, _binding.BACKEND_CUDA):
            raise ValueError(
                f"backend is {backend!r}; it must be BACKEND_AUTO, BACKEND_CPU or BACKEND_CUDA"
            )
        self._backend = backend

    def __enter__(self) -> None:
        _binding._openScope(self._backend)

    def __exit__(self, *_: object) -> None:
        _binding._closeScope()


def _needing_gpu(function: Callable[..., Any]) -> Callable[..., Any]:
    """Generated code makes its default stream outside any try, and so aborts without a GPU."""

    @functools.wraps(function)
    def call(*args: Any, **keywords: Any) -> Any:
        _binding._requireGpu()
        return function(*args, **keywords)

    return call


def _guard_cuda_calls() -> None:
    for name in set(vars(_binding)) & set(vars(cv2._native.cuda)):
        if not name.startswith("_"):
            guarded = _needing_gpu(getattr(cv2._native.cuda, name))
            # The loader may have copied the native module already, or may be about to.
            setattr(cv2._native.cuda, name, guarded)
            setattr(cv2.cuda, name, guarded)


_binding._installConstructors()
_guard_cuda_calls()
