"""The two doors as test cases, so that one test runs through both."""

import os
import unittest

import cv2
import numpy as np

# The user's own settings must not decide where the tests run.
os.environ["PIXELOPS_PROFILE"] = "/nonexistent"
os.environ["PIXELOPS_BACKEND"] = "auto"

HAS_GPU = cv2.cuda.getCudaEnabledDeviceCount() > 0


def require_gpu(case):
    if HAS_GPU:
        return
    if os.environ.get("PIXELOPS_REQUIRE_GPU"):
        case.fail("PIXELOPS_REQUIRE_GPU is set, but there is no usable GPU")
    case.skipTest("no GPU")


def noise(shape, dtype=np.uint8, low=0, high=255):
    return np.random.default_rng(1).integers(low, high, shape).astype(dtype)


def is_array_list(value):
    return isinstance(value, (list, tuple)) and all(
        isinstance(item, (np.ndarray, cv2.cuda.GpuMat)) for item in value
    )


class HostDoor(unittest.TestCase):
    module = cv2.pixelops

    def place(self, array):
        return array

    def fetch(self, array):
        self.assertIsInstance(array, np.ndarray)
        return array

    def address(self, array):
        return array.ctypes.data

    def invoke(self, name, *args, **keywords):
        return getattr(self.module, name)(*args, **keywords)

    def call(self, name, *args, **keywords):
        """Moves the positional arrays to this door's side, and the results back."""

        def placed(value):
            if is_array_list(value):
                return [self.place(item) for item in value]
            return self.place(value) if isinstance(value, np.ndarray) else value

        # The inputs stay alive until the results are back.
        inputs = [placed(value) for value in args]
        result = self.invoke(name, *inputs, **keywords)
        if isinstance(result, tuple):
            return [self.fetch(item) for item in result]
        return self.fetch(result)


class GpuDoor(HostDoor):
    module = cv2.cuda

    def setUp(self):
        require_gpu(self)
        self.stream = cv2.cuda.Stream()

    def place(self, array):
        placed = cv2.cuda.GpuMat()
        placed.upload(array)
        return placed

    def fetch(self, array):
        self.assertIsInstance(array, cv2.cuda.GpuMat)
        self.stream.waitForCompletion()
        return array.download()

    def address(self, array):
        return array.cudaPtr()

    def invoke(self, name, *args, **keywords):
        return super().invoke(name, *args, stream=self.stream, **keywords)
