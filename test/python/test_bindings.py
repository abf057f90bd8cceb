"""Parameter objects, memory, the choice of back end, and the sample."""

import os
import subprocess
import sys
import tempfile
import threading
import tracemalloc
import unittest
from pathlib import Path

import cv2
import numpy as np
from doors import HAS_GPU, noise, require_gpu
from numpy.testing import assert_allclose, assert_array_equal

px = cv2.pixelops
SAMPLE = Path(__file__).resolve().parents[2] / "samples" / "python" / "scan.py"


def reason():
    px.blur(noise((4, 4)), (3, 3))
    return px.lastDecision().reason


class TestParameters(unittest.TestCase):
    def test_defaults_are_those_of_cpp(self):
        self.assertEqual(px.PanoramaParams().span, 2 * np.pi)
        self.assertEqual(px.PhaseParams().shifts.direction, -1)
        self.assertEqual(px.FringeSequence(range=5).steps, 4)

    def test_optional_fields_take_none(self):
        params = px.PanoramaParams()
        self.assertIsNone(params.center)
        params.center, params.outerRadius = (1.5, 2), 7
        self.assertEqual((params.center, params.outerRadius), ((1.5, 2), 7))
        params.center = params.outerRadius = None
        self.assertEqual((params.center, params.outerRadius), (None, None))
        b_mode = px.BModeParams(curve=px.CompressionCurve.decibels(None))
        self.assertIsNone(b_mode.gain)
        self.assertEqual(b_mode.curve.reference(), px.COMPRESSION_CURVE_FRAME_MAXIMUM)
        b_mode.curve = None
        self.assertIsNone(b_mode.curve)

    def test_mistakes_are_refused(self):
        with self.assertRaisesRegex(AttributeError, "centre"):
            px.PanoramaParams(centre=(1, 2))
        with self.assertRaises(TypeError):
            px.PanoramaParams(outerRadius="wide")
        with self.assertRaisesRegex(TypeError, "keyword"):
            px.PhaseShifts(0.5)

    def test_a_nested_object_is_a_copy_until_it_is_assigned(self):
        params = px.BModeParams(probe=px.Probe.phased(1.0, 80))
        probe = params.probe
        probe.end = 5
        self.assertEqual(params.probe.end, 80)
        params.probe = probe
        self.assertEqual(params.probe.end, 5)

    def test_scan_layout(self):
        params = px.ScanParams(size=(100, 80), pixelSpacing=0.5, origin=(50, 4))
        layout = px.scanLayout(px.Probe.phased(1.0, 30), params)
        self.assertEqual(layout.size, (100, 80))
        self.assertEqual(layout.toMillimetres((60, 24)), (5, 10))
        self.assertEqual(layout.toPixel((5, 10)), (60, 24))

    def test_gain_for_attenuation(self):
        assert_allclose(px.DepthGain.forAttenuation(0.5, 2e6, 100).points, [(0, 0), (1, 20)])

    def test_curve_limits(self):
        curve = px.CompressionCurve(lambda amplitude: amplitude / 10)
        assert_array_equal(curve.limits(), 10 * np.arange(255) + 4)
        assert_allclose(curve.floatLimits(), 10 * np.arange(255) + 5, rtol=1e-6)

    def test_curve_against_the_frame_maximum(self):
        curve = px.CompressionCurve(lambda part: 200 * part, px.COMPRESSION_CURVE_FRAME_MAXIMUM)
        assert_array_equal(px.logCompress(np.array([[10, 40]], np.int32), curve), [[50, 200]])

    def test_a_curve_function_may_fail(self):
        with self.assertRaises(ZeroDivisionError):
            px.CompressionCurve(lambda amplitude: amplitude / 0)
        with self.assertRaises(TypeError):
            px.CompressionCurve(lambda _: "high")
        with self.assertRaisesRegex(cv2.error, "non-decreasing"):
            px.CompressionCurve(lambda amplitude: 255 / amplitude)

    def test_loops_are_not_exposed(self):
        self.assertEqual([n for n in dir(px) if n.startswith(("map", "Loop", "Crossover"))], [])


class TestMemory(unittest.TestCase):
    def test_arrays_keep_their_addresses(self):
        image = noise((8, 8))
        result = px.blur(image, (3, 3), dst=image)
        self.assertIs(result, image)
        taps = np.ones((1, 3), np.float32)
        self.assertEqual(px.EnvelopeParams(taps=taps).taps.ctypes.data, taps.ctypes.data)

    def test_no_array_is_allocated_when_dst_is_given(self):
        frames = [noise((600, 800)) for _ in range(3)]
        dst, phase = np.empty((600, 800), np.uint8), np.empty((600, 800), np.float32)

        def peak(call):
            tracemalloc.start()
            call()
            most = tracemalloc.get_traced_memory()[1]
            tracemalloc.stop()
            return most

        self.assertLess(peak(lambda: px.blur(frames[0], (3, 3), dst=dst)), 10000)
        self.assertLess(peak(lambda: px.blur(frames[0][:, :400], (3, 3), dst[:, :400])), 10000)
        self.assertLess(peak(lambda: px.wrappedPhase(frames, phase=phase)), 10000)
        # The measure does see a copy: cv::Mat has no step between columns.
        self.assertGreater(peak(lambda: px.blur(frames[0][:, ::-1], (3, 3), dst=dst)), dst.size)

    def test_a_view_is_written_and_nothing_else(self):
        image, canvas = noise((4, 5)), np.zeros((8, 9), np.uint8)
        px.blur(image, (3, 3), dst=canvas[2:6, 2:7])
        assert_array_equal(canvas, np.pad(px.blur(image, (3, 3)), 2))


class TestBackend(unittest.TestCase):
    def test_decision(self):
        self.assertIn("profile", reason())
        decision = px.lastDecision()
        self.assertEqual((decision.backend, decision.threads), (px.BACKEND_CPU, 1))
        self.assertIn(decision.instructionSet, ("baseline", "AVX2", "AVX-512"))

    def test_scopes_nest_and_end_with_an_exception(self):
        automatic = reason()
        with self.assertRaises(KeyError), px.BackendScope(px.BACKEND_CPU):
            chosen = reason()
            with px.BackendScope(px.BACKEND_AUTO):
                self.assertEqual(reason(), automatic)
            self.assertEqual(reason(), chosen)
            raise KeyError
        self.assertNotEqual(chosen, automatic)
        self.assertEqual(reason(), automatic)

    def test_a_scope_holds_for_its_thread_alone(self):
        automatic, seen = reason(), []
        with px.BackendScope(px.BACKEND_CPU):
            thread = threading.Thread(target=lambda: seen.append(reason()))
            thread.start()
            thread.join()
        self.assertEqual(seen, [automatic])

    def test_an_unknown_backend_is_refused(self):
        with self.assertRaisesRegex(ValueError, "BACKEND_CUDA"):
            px.BackendScope("cuda")

    def test_profile_path(self):
        self.assertEqual(px.defaultProfilePath(), os.environ["PIXELOPS_PROFILE"])
        self.assertFalse(px.loadProfile(px.defaultProfilePath()))

    def test_calls_work_after_memory_is_released(self):
        image = noise((50, 50))
        before = px.blur(image, (9, 9))
        px.releaseMemory()
        assert_array_equal(px.blur(image, (9, 9)), before)

    @unittest.skipIf(HAS_GPU, "there is a GPU")
    def test_asking_for_a_missing_device_raises(self):
        with self.assertRaises(cv2.error):
            cv2.cuda.blur(noise((4, 4)), (3, 3))
        with self.assertRaises(cv2.error), px.BackendScope(px.BACKEND_CUDA):
            reason()
        with self.assertRaisesRegex(cv2.error, "no usable GPU"):
            px.calibrate()

    def test_gpu_scope(self):
        require_gpu(self)
        image = noise((40, 50, 3))
        with px.BackendScope(px.BACKEND_CUDA):
            result = px.blur(image, (5, 5))
        self.assertEqual(px.lastDecision().backend, px.BACKEND_CUDA)
        assert_array_equal(result, px.blur(image, (5, 5)))

    def test_gpu_calibration(self):
        require_gpu(self)
        self.addCleanup(px.loadProfile, "/nonexistent")
        with tempfile.TemporaryDirectory() as folder:
            path = os.path.join(folder, "profile.yml")
            px.calibrate(path)
            self.assertTrue(px.loadProfile(path))
        px.blur(noise((1080, 1920, 3)), (15, 15))
        self.assertGreater(px.lastDecision().cpuSeconds, 0)


class TestSample(unittest.TestCase):
    def check_dome(self, *options):
        with tempfile.TemporaryDirectory() as folder:
            path = os.path.join(folder, "height.png")
            subprocess.run(
                [sys.executable, SAMPLE, path, *options], check=True, stdout=subprocess.DEVNULL
            )
            picture = cv2.imread(path, cv2.IMREAD_UNCHANGED)
        self.assertEqual(picture.shape, (480, 640))
        assert_allclose(
            [picture[240, 320], picture[240, 420], picture[10, 10]], [200, 150, 0], atol=2
        )

    def test_on_the_host(self):
        self.check_dome()

    def test_gpu(self):
        require_gpu(self)
        self.check_dome("--gpu")
