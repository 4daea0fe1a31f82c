"""A small title screen with detail in it, and ways to record it."""

import numpy as np
from PIL import Image

from support.video import VideoTest

WIDTH, HEIGHT, LENGTH = 160, 96, 90
TICKS = np.arange(LENGTH)


def smooth_noise(seed, width, height, grain):
    coarse = np.random.default_rng(seed).integers(
        30, 200, (height // grain, width // grain, 3), dtype=np.uint8
    )
    return np.array(Image.fromarray(coarse).resize((width, height), Image.BICUBIC))


def resized(frames, width, height, how=Image.BICUBIC):
    return np.array([np.array(Image.fromarray(frame).resize((width, height), how)) for frame in frames])


def in_window(frames, left=13, top=27, right=9, bottom=7):
    """On a desktop, inside a frame with a title bar."""
    height, width = frames.shape[1:3]
    desktop = smooth_noise(9, left + width + right, top + height + bottom, 24)
    desktop[top - 16:top + height + 3, left - 3:left + width + 3] = (212, 208, 200)
    shown = np.repeat(desktop[None], len(frames), axis=0)
    shown[:, top:top + height, left:left + width] = frames
    return shown


def elements():
    return [
        {"name": "sky", "sprite": "sky", "keys": [{"t": 0}]},
        {
            "name": "logo",
            "sprite": "logo",
            "keys": [{"t": 0, "x": 48, "y": 40, "alpha": 0}, {"t": 20}, {"t": 40, "alpha": 255}],
        },
        {
            "name": "ship",
            "fill": [12, 12],
            "keys": [{"t": 0, "x": 4, "y": 6, "tint": "#ffe040"}, {"t": LENGTH - 1, "x": 4 + LENGTH - 1}],
        },
    ]


class TitleTest(VideoTest):
    def setUp(self):
        super().setUp()
        self.write_picture("sky.png", smooth_noise(1, WIDTH, HEIGHT, 8) // 2)
        self.write_picture("logo.png", smooth_noise(2, 64, 32, 4) + 55)
        self.frames = self.play(elements(), "scene.json")

    def play(self, shown, name="port.json", **fields):
        sprites = {"sky": {"file": "sky.png"}, "logo": {"file": "logo.png"}}
        self.write_scene(
            name, size=[WIDTH, HEIGHT], sprites=sprites, elements=shown, **{"length": LENGTH, **fields}
        )
        return self.rendered(name, WIDTH, HEIGHT)

    def verify(self, frames, *options, code=0):
        """Frames of any size, as they are."""
        frames = np.asarray(frames, dtype=np.uint8)
        return self.json(
            "verify",
            "scene.json",
            "-",
            "--size",
            f"{frames.shape[2]}x{frames.shape[1]}",
            *options,
            code=code,
            stdin=frames.tobytes(),
        )

    def verify_video(self, frames, *options, code=0, name="a.mkv"):
        return self.json("verify", "scene.json", self.encode(name, frames, *options), code=code)

    def verify_still(self, pixels, *options, code=0, name="a.png", **saving):
        Image.fromarray(np.asarray(pixels, dtype=np.uint8)).save(self.dir / name, **saving)
        return self.json("verify", "scene.json", name, *options, code=code)

    def assert_causes(self, result, *expected):
        """The first of each group, as (cause, element)."""
        firsts = {cause["group"]: (cause["cause"], cause["element"]) for cause in reversed(result["causes"])}
        self.assertEqual([firsts[group] for group in sorted(firsts)], list(expected), result["causes"])
