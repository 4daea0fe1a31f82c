"""verify gives the clean file's answer for the captures of a real GPU, as people save them."""

import json

import numpy as np
from PIL import Image

from support.command import DATA, CommandTest
from support.saving import enlarged, framed

CAPTURES = DATA / "captures"
CASES = json.loads((CAPTURES / "cases.json").read_text())


def pixels_of(case):
    with Image.open(CAPTURES / case["file"]) as picture:
        return np.array(picture.convert("RGB"))


class SavedTest(CommandTest):
    def check(self, case, pixels, name, *options, **saving):
        Image.fromarray(pixels).save(self.dir / name, **saving)
        result = self.json("verify", CAPTURES / "scene.json", name, *options, code=int("cause" in case))
        first = [(cause["cause"], cause["element"]) for cause in result["causes"][:1]]
        self.assertEqual(first, [(case["cause"], case.get("element"))] if "cause" in case else [])
        return result

    def test_jpeg(self):
        savings = [(75, 0), (95, 0), (95, 2), (75, 2), (85, 2)]
        for number, case in enumerate(CASES):
            for quality, subsampling in [savings[number % 5]] if "cause" in case else savings:
                with self.subTest(file=case["file"], quality=quality, subsampling=subsampling):
                    result = self.check(case, pixels_of(case), "shot.jpg", "-t", case["frame"],
                                        quality=quality,
                                        subsampling=subsampling)
                    self.assertEqual(result["capture"]["lossy"]["quality"], quality)

    def test_an_upscale_between_bars_with_and_without_the_time(self):
        for case, options in (CASES[0], []), (CASES[3], []), (CASES[6], ["-t", 30]):
            pixels = framed(enlarged(pixels_of(case), 2), 37, 5, 37, 5)
            for name in "shot.bmp", "shot.jpg":
                with self.subTest(file=case["file"], name=name):
                    result = self.check(case, pixels, name, *options, quality=90)
                    self.assertEqual(result["capture"]["viewport"], [37, 5, 1280, 720])

    def test_another_size_needs_no_option(self):
        for case in CASES[1], CASES[3]:
            pixels = np.array(Image.fromarray(pixels_of(case)).resize((800, 450), Image.BILINEAR))
            self.check(case, pixels, "shot.bmp", "-t", 30)

    def test_what_a_jpeg_cannot_show_is_a_blind_spot(self):
        speck = {"name": "speck", "fill": [1, 1], "keys": [{"t": 0, "x": 11, "y": 12, "tint": "#949494"}]}
        scene = self.write_scene(size=[32, 32], background="#808080", elements=[speck])
        self.blitref("render", scene, "-t", 0, "-o", "shot.png")
        Image.fromarray(self.read_picture("shot.png").astype(np.uint8)).save(self.dir / "shot.jpg",
                                                                             quality=75)
        for name, blind in ("shot.png", False), ("shot.jpg", True):
            spots = self.json("verify", scene, name, "-t", 0)["blind_spots"]
            self.assertEqual("missing" in [spot["cause"] for spot in spots], blind)
