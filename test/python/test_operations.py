"""Every operation's values, through both doors, against NumPy or OpenCV."""

import cv2
import doors
import numpy as np
from doors import noise
from numpy.testing import assert_allclose, assert_array_equal

px = cv2.pixelops
TAU = 2 * np.pi


def assert_within(actual, expected, bound):
    assert actual.shape == np.shape(expected), (actual.shape, np.shape(expected))
    assert_allclose(actual.astype(float), expected, rtol=0, atol=bound)


def window_sums(image):
    padded = np.pad(image.astype(int), 1)
    rows, cols = image.shape
    return sum(padded[y : y + rows, x : x + cols] for y in range(3) for x in range(3))


def radii(side):
    y, x = np.indices((side, side)) - side // 2
    return np.hypot(x, y).astype(np.float32)


def tone(amplitude=1000.0):
    line = amplitude * np.cos(TAU * 0.2 * np.arange(1024))
    return np.tile(line, (8, 1)).astype(np.float32)


def captures(columns, sequence):
    return [
        (0.5 + 0.4 * np.cos(TAU * (columns / period - k / sequence.steps))).astype(np.float32)
        for period in sequence.periods
        for k in range(sequence.steps)
    ]


SEQUENCE = px.FringeSequence(periods=[400, 40], steps=4, range=320)
COLUMNS = np.tile(np.linspace(20.3, 299.3, 64), (6, 1))
PHASE = (TAU * COLUMNS / 40).astype(np.float32)
HALF_TAPS = np.array([9, 5, 2], np.int16)


class Box:
    def test_blur(self):
        image = noise((20, 31, 3))
        assert_within(self.call("blur", image, (5, 3)), cv2.blur(image, (5, 3)), 1)

    def test_blur_excludes_the_border(self):
        image = noise((9, 11))
        means = np.floor(window_sums(image) / window_sums(np.ones_like(image)) + 0.5)
        assert_array_equal(self.call("blur", image, (3, 3), borderType=px.BORDER_EXCLUDE), means)

    def test_box_filter(self):
        image = noise((9, 11))
        sums = self.call(
            "boxFilter", image, cv2.CV_32S, (3, 3), normalize=False, borderType=cv2.BORDER_CONSTANT
        )
        self.assertEqual(sums.dtype, np.int32)
        assert_array_equal(sums, window_sums(image))

    def test_a_bad_argument_is_named(self):
        with self.assertRaisesRegex(cv2.error, "ksize"):
            self.call("blur", noise((4, 4)), (0, 3))


class Polar:
    def test_warp_polar(self):
        polar = self.call("warpPolar", radii(101), (40, 90), (50, 50), 40, cv2.INTER_LINEAR)
        assert_within(polar[:, 5:], np.tile(np.arange(5, 40), (90, 1)), 0.05)

    def test_unwrap_panorama(self):
        image = noise((64, 80))
        r, x = np.indices((32, int(TAU * 32)))
        rows = np.rint(32 + r * np.sin(x / 32)).astype(int)
        cols = np.rint(40 + r * np.cos(x / 32)).astype(int)
        self.assertGreater(
            np.mean(self.call("unwrapPanorama", image) == image[rows, cols][::-1]), 0.999
        )

    def test_unwrap_panorama_with_parameters(self):
        params = px.PanoramaParams(
            center=(50, 50),
            innerRadius=10,
            outerRadius=40,
            outerOnTop=False,
            interpolation=cv2.INTER_LINEAR,
        )
        panorama = self.call("unwrapPanorama", radii(101), params=params)
        assert_within(panorama, np.tile(np.arange(10, 40)[:, None], (1, 251)), 0.05)

    def test_wrap_panorama(self):
        params = px.PanoramaParams(outerOnTop=False, interpolation=cv2.INTER_LINEAR, fill=-1)
        panorama = np.tile(np.arange(50, dtype=np.float32)[:, None], (1, 314))
        frame = self.call("wrapPanorama", panorama, (101, 101), params=params)
        ring = radii(101) < 48
        assert_within(frame[ring], radii(101)[ring], 0.01)
        self.assertEqual(frame[0, 0], -1)


class Yuv:
    def test_cvt_color(self):
        image = noise((12, 16, 3))
        for code in (cv2.COLOR_BGR2YUV_I420, cv2.COLOR_BGR2YCrCb):
            assert_within(self.call("cvtColorYUV", image, code), cv2.cvtColor(image, code), 1)

    def test_encode(self):
        image = noise((12, 16, 3))
        params = px.YUVParams(layout=px.YUV_I444, matrix=px.YUV_BT709)
        blue, green, red = np.moveaxis(image / 255, 2, 0)
        luma = 0.2126 * red + 0.7152 * green + 0.0722 * blue
        planes = [
            16 + 219 * luma,
            128 + 224 * (blue - luma) / 1.8556,
            128 + 224 * (red - luma) / 1.5748,
        ]
        assert_within(self.call("encodeYUV", image, params=params), np.vstack(planes), 0.52)

    def test_decode(self):
        frame = noise((18, 16), low=16, high=235)
        picture = self.call("decodeYUV", frame, params=px.YUVParams(layout=px.YUV_NV12))
        assert_within(picture, cv2.cvtColor(frame, cv2.COLOR_YUV2BGR_NV12), 1)

    def test_planes_hold_the_samples_of_the_buffer(self):
        image = noise((11, 15, 3))
        for layout, shapes in (
            (px.YUV_I420, [(11, 15), (6, 8), (6, 8)]),
            (px.YUV_NV12, [(11, 15), (6, 8, 2)]),
        ):
            params = px.YUVParams(layout=layout, size=(15, 11))
            buffer = self.call("encodeYUV", image, params=params)
            planes = self.call("encodeYUVPlanes", image, params=params)
            self.assertEqual([plane.shape for plane in planes], shapes)
            assert_array_equal(np.concatenate([plane.ravel() for plane in planes]), buffer.ravel())
            assert_array_equal(
                self.call("decodeYUVPlanes", planes, params=params),
                self.call("decodeYUV", buffer, params=params),
            )


class Ultrasound:
    def test_fir_envelope(self):
        lines = noise((3, 200), np.int16, -3000, 3000)
        a = np.abs(lines.astype(int))
        window = np.concatenate([HALF_TAPS[::-1], HALF_TAPS])
        expected = [a[:, 0]] + [a[:, j - 3 : j + 3] @ window // 32 for j in range(10, 200, 10)]
        envelope = self.call(
            "firEnvelope", lines, halfTaps=HALF_TAPS, divisor=32, step=10, dcols=20
        )
        assert_array_equal(envelope, np.transpose(expected))

    def test_log_compress(self):
        amplitudes = noise((5, 40), np.int32, 1, 20000)
        for white in (10000, None):
            levels = 255 * (1 + 20 * np.log10(amplitudes / (white or amplitudes.max())) / 40)
            picture = self.call("logCompress", amplitudes, px.CompressionCurve.decibels(white, 40))
            assert_within(picture, np.clip(levels, 0, 255), 0.501)

    def test_log_compress_with_a_python_function(self):
        amplitudes = noise((5, 40), np.int32, 0, 90000)
        picture = self.call("logCompress", amplitudes, px.CompressionCurve(lambda a: a**0.5))
        assert_array_equal(picture, np.minimum(np.floor(np.sqrt(amplitudes) + 0.5), 255))

    def test_none_is_no_curve(self):
        with self.assertRaisesRegex(cv2.error, "Expected a CompressionCurve"):
            self.call("logCompress", noise((2, 2), np.int32), None)

    def test_log_envelope(self):
        lines = noise((3, 200), np.int16, -3000, 3000)
        curve = px.CompressionCurve.power(3000, 1)
        options = {"halfTaps": HALF_TAPS, "divisor": 32, "step": 10, "dcols": 20}
        expected = self.call("firEnvelope", lines, **options) * (255 / 3000)
        assert_within(self.call("logEnvelope", lines, curve=curve, **options), expected, 0.501)

    def test_envelope(self):
        params = px.EnvelopeParams(samplingRate=1, centerFrequency=0.2, length=128)
        envelope = self.call("envelope", tone(), params)
        assert_within(envelope[:, 16:-16], np.full((8, 96), 1000), 5)
        own = px.EnvelopeParams(taps=px.envelopeTaps(params), length=128)
        assert_array_equal(self.call("envelope", tone(), own), envelope)

    def test_apply_depth_gain(self):
        gain = px.DepthGain(points=[(0, 0), (1, 20)])
        lines = self.call("applyDepthGain", np.ones((2, 50), np.float32), gain)
        assert_allclose(lines[1], 10 ** (np.arange(50) / 50), rtol=2e-5)

    def test_scan_convert(self):
        probe = px.Probe.convex(10, 1.0, 50)
        params = px.ScanParams(size=(120, 100), fill=-1)
        depths = np.tile(np.arange(100, dtype=np.float32) / 2 + 10, (16, 1))
        picture = self.call("scanConvert", depths, probe, params=params)
        self.assertEqual(picture.shape, (100, 120))
        self.assertEqual(picture[0, 0], -1)
        distance = np.hypot(*px.scanLayout(probe, params).toMillimetres((70, 55)))
        self.assertAlmostEqual(picture[55, 70], distance, delta=0.01)

    def test_b_mode(self):
        params = px.BModeParams(
            probe=px.Probe.linear(40, 40),
            samplingRate=20e6,
            centerFrequency=4e6,
            gain=px.DepthGain(),
            curve=px.CompressionCurve.decibels(10000),
            picture=px.ScanParams(size=(64, 64)),
        )
        picture = self.call("bMode", tone(), params)
        assert_within(picture[16:48, 16:48], np.full((32, 32), 170), 1)


class Fringes:
    def test_three_step_ratio(self):
        frames = [np.array([row], np.uint8) for row in ([200, 10, 7], [60, 110, 7], [40, 210, 7])]
        assert_within(self.call("threeStepRatio", *frames), [[0.125, 3.5, np.nan]], 2e-6)
        phase, sector, ordered = self.call("threeStepRatioExtended", *frames)
        assert_within(phase, [[0.125, 3.5, np.nan]], 2e-6)
        assert_array_equal(sector, [[1, 4, 1]])
        assert_array_equal(ordered, [[[40, 60, 200], [10, 110, 210], [7, 7, 7]]])

    def test_generate_fringes(self):
        patterns = self.call("generateFringes", (320, 2), SEQUENCE, gamma=2)
        self.assertEqual(len(patterns), SEQUENCE.frameCount())
        wave = (1 + np.cos(TAU * (np.arange(320) / 40 - 1 / 4))) / 2
        assert_within(patterns[5][1], 254 * np.sqrt(wave), 0.51)

    def test_wrapped_phase(self):
        frames = captures(COLUMNS, SEQUENCE)[4:]
        assert_within(self.call("wrappedPhase", frames), PHASE % TAU, 1e-4)
        params = px.PhaseParams(shifts=px.PhaseShifts(direction=1))
        phase, brightness, modulation, mask = self.call(
            "wrappedPhaseExtended", frames, params=params
        )
        assert_within(phase, -PHASE % TAU, 1e-4)
        assert_allclose(brightness, 0.5, rtol=1e-5)
        assert_allclose(modulation, 0.4, rtol=1e-5)
        assert_array_equal(mask, 255)

    def test_estimate_phase_error(self):
        true = np.linspace(0, TAU, 100000, endpoint=False).reshape(100, -1)
        frames = [
            ((0.5 + 0.4 * np.cos(true - TAU * k / 3)) ** 2).astype(np.float32) for k in range(3)
        ]

        def worst_error(phase):
            return np.abs(np.angle(np.exp(1j * (phase - true)))).max()

        phase = self.call("wrappedPhase", frames)
        params = px.PhaseParams(errorTable=self.call("estimatePhaseError", phase, 3))
        self.assertGreater(worst_error(phase), 0.15)
        self.assertLess(worst_error(self.call("wrappedPhase", frames, params=params)), 0.01)

    def test_unwrap_phase(self):
        phases = [(TAU * (COLUMNS / period % 1)).astype(np.float32) for period in (400, 40)]
        assert_within(self.call("unwrapPhase", phases, SEQUENCE), PHASE, 1e-4)

    def test_unwrap_phase_by_gray_code(self):
        sequence = px.FringeSequence(periods=[40], range=320, method=px.UNWRAP_GRAY_CODE)
        frames = self.call("generateFringes", (320, 2), sequence)
        phase, brightness, _, _ = self.call("wrappedPhaseExtended", frames[:4])
        absolute = self.call(
            "unwrapPhase",
            [phase],
            sequence,
            codeFrames=[self.place(frame) for frame in frames[4:]],
            brightness=self.place(brightness),
        )
        assert_within(absolute[0], TAU * np.arange(320) / 40, 0.02)

    def test_absolute_phase(self):
        phase = self.call("absolutePhase", captures(COLUMNS, SEQUENCE), SEQUENCE)
        assert_within(phase, PHASE, 1e-4)

    def test_heights(self):
        geometry = px.HeightParams(standOff=500, baseline=100, frequency=0.1)
        expected = np.full(PHASE.shape, 500 * 2 / (2 + TAU * 10))
        assert_within(self.call("phaseToHeight", PHASE, PHASE - 2, params=geometry), expected, 1e-3)
        frames = captures(COLUMNS, SEQUENCE)
        heights = self.call("fringesToHeight", frames, PHASE - 2, SEQUENCE, geometry=geometry)
        assert_within(heights, expected, 1e-3)

    def test_fit_height_coefficients(self):
        def phase_at(height):
            return PHASE + np.float32(60 * height / (500 - height))

        heights = [0.0, 20.0, 40.0, 60.0]
        fit = self.call("fitHeightCoefficients", [phase_at(h) for h in heights], heights)
        assert_within(self.call("phaseToHeight", phase_at(33), fit), np.full(PHASE.shape, 33), 0.01)

    def test_points(self):
        calibration = px.ScannerCalibration(
            cameraMatrix=np.array([[100.0, 0, 32], [0, 100, 3], [0, 0, 1]]),
            projectorMatrix=np.array([[200.0, 0, 160], [0, 200, 100], [0, 0, 1]]),
            rotation=np.eye(3),
            translation=(50, 0, 0),
        )
        y, x = np.indices((6, 64))
        wall = np.dstack([(x - 32) * 4, (y - 3) * 4, np.full(x.shape, 400)])
        columns = 200 * (wall[..., 0] + 50) / 400 + 160
        phase = (TAU * columns / 40).astype(np.float32)
        assert_within(self.call("phaseToPoints", phase, SEQUENCE, calibration), wall, 0.01)
        frames = captures(columns, SEQUENCE)
        assert_within(self.call("fringesToPoints", frames, SEQUENCE, calibration), wall, 0.01)


class Buffers:
    def test_dst_is_written_in_place(self):
        image = noise((20, 30, 3))
        src, dst = self.place(image), self.place(np.zeros_like(image))
        result = self.invoke("blur", src, (3, 3), dst=dst)
        self.assertEqual(self.address(result), self.address(dst))
        assert_array_equal(self.fetch(dst), px.blur(image, (3, 3)))

    def test_dst_may_be_src(self):
        image = noise((20, 30))
        both = self.place(image.copy())
        self.invoke("blur", both, (3, 3), dst=both)
        assert_array_equal(self.fetch(both), px.blur(image, (3, 3)))

    def test_planes_are_written_in_place(self):
        image = noise((8, 12, 3))
        expected = px.encodeYUVPlanes(image)
        src, planes = self.place(image), [self.place(np.zeros_like(plane)) for plane in expected]
        result = self.invoke("encodeYUVPlanes", src, dst=planes)
        self.assertEqual(list(map(self.address, result)), list(map(self.address, planes)))
        for plane, values in zip(planes, expected):
            assert_array_equal(self.fetch(plane), values)


class TestHost(Box, Polar, Yuv, Ultrasound, Fringes, Buffers, doors.HostDoor):
    pass


class TestGpu(Box, Polar, Yuv, Ultrasound, Fringes, Buffers, doors.GpuDoor):
    def test_without_a_stream(self):
        image = noise((20, 30))
        result = cv2.cuda.blur(self.place(image), (3, 3))
        assert_array_equal(result.download(), px.blur(image, (3, 3)))

    def test_host_arrays_go_through_the_gpu(self):
        image = noise((20, 30))
        result = cv2.cuda.blur(image, (3, 3))
        self.assertEqual(px.lastDecision().backend, px.BACKEND_CUDA)
        assert_array_equal(result, px.blur(image, (3, 3)))
