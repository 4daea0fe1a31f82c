"""Recordings of the OpenGL ES port, as capture programs make them."""

import os
import subprocess

import numpy as np

from support.command import BLITREF, DATA
from support.port import port
from support.video import LOSSLESS, SPLASH, VideoTest, h264

SCENE, LENGTH = DATA / "captures" / "scene.json", 64


def rough(step):
    """A late start, three drops and two repeats."""
    ticks = list(range(5, LENGTH, step))
    return [t for i, t in enumerate(ticks) if i not in (6, 14, 15) for _ in range(2 if i in (10, 21) else 1)]


class Recordings(VideoTest):
    def record(self, encoding, step, *options):
        frames = np.frombuffer(port(SCENE, "--frames", f"0:{LENGTH - 1}", *options, "-o", "-"), np.uint8)
        return self.encode("a.mkv", frames.reshape(-1, 360, 640, 3)[rough(step)], *encoding, rate=60 // step)

    def test_correct_ones_pass(self):
        cases = [(LOSSLESS, 1), (LOSSLESS, 2)]
        cases += [
            (h264(crf, matrix, full), 1 + (crf + full + len(matrix) // 8) % 2)
            for crf in (18, 23)
            for matrix in ("smpte170m", "bt709")
            for full in (False, True)
        ]
        for encoding, step in cases:
            with self.subTest(encoding=encoding, step=step):
                recording = self.record(encoding, step)
                timing = self.json("verify", SCENE, recording, "--ticks", f"0:{LENGTH - 1}")["timing"]
                self.assertEqual(
                    [timing[key] for key in ("offset", "rate", "dropped", "repeated")], [5, 60, 3, 2]
                )

    def test_each_mistake_is_named(self):
        for index, (options, cause, element) in enumerate(
            [
                ("--speed 1.25", "clock", None),
                ("--every 6", "steps", None),
                ("-m hold", "hold", None),
                ("-m easing", "easing", None),
                ("-m clock=5@spinner", "clock", "spinner"),
                ("-m missing@plate", "missing", "plate"),
                ("-m offset=2,0@logo", "offset", "logo"),
            ]
        ):
            for encoding, step in (LOSSLESS, 2 - index % 2), (h264(23), 1 + index % 2):
                with self.subTest(options, encoding=encoding, step=step):
                    recording = self.record(encoding, step, *options.split())
                    causes = self.json("verify", SCENE, recording, code=1)["causes"]
                    named = [(found["cause"], found["element"]) for found in causes]
                    # A steady spin that is early has the same pixels as one that is turned too far. Under a
                    # loss that angle is known too roughly to fit as well.
                    tie = [("rotation", "spinner")] if (element, encoding) == ("spinner", LOSSLESS) else []
                    self.assertEqual(named[: len(tie) + 1], [*tie, (cause, element)])

    def test_the_splash(self):
        frames = np.frombuffer(port(SPLASH, "--frames", "0:254", "--every", 4, "-o", "-"), np.uint8)
        for encoding in LOSSLESS, h264(23):
            causes = self.json(
                "verify", SPLASH, self.encode("a.mkv", frames.reshape(-1, 180, 320, 3), *encoding), code=1
            )["causes"]
            self.assertEqual([cause["cause"] for cause in causes], ["steps"])
            self.assertIn("The hold is right", causes[0]["sentence"])

    def peak_bytes(self, frames, *command):
        mover = {"name": "a", "fill": [8, 8], "loop": 50, "keys": [{"t": 0}, {"t": 50, "x": 50}]}
        scene = self.write_scene(size=[64, 36], length=frames, elements=[mover])
        with subprocess.Popen(
            [BLITREF, "render", scene, "-o", "-"], cwd=self.dir, stdout=subprocess.PIPE
        ) as source:
            # A sanitizer keeps freed memory aside, which would count as growth.
            subprocess.run(
                ["/usr/bin/time", "-f", "%M", "-o", "peak", BLITREF, *command],
                cwd=self.dir,
                check=True,
                stdin=source.stdout,
                stdout=subprocess.DEVNULL,
                env={**os.environ, "ASAN_OPTIONS": "quarantine_size_mb=0"},
            )
        return int((self.dir / "peak").read_text()) * 1024

    def test_ten_minutes_take_a_few_bytes_a_frame_more_than_ten_seconds(self):
        for command in ("verify", "scene.json", "-"), ("motion", "-", "--size", "64x36"):
            self.assertLess(self.peak_bytes(36000, *command) - self.peak_bytes(600, *command), 36000 * 100)
