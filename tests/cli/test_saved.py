"""Captures as people save them, held against a plain picture by `diff --undo`."""

import subprocess

import numpy as np
from PIL import Image

from support.command import CommandTest
from support.saving import enlarged, framed


def screen(seed=1, width=75, height=43, border=0):
    """A gradient under sharp, saturated boxes, where JPEG rings most; black for `border` pixels."""
    rng = np.random.default_rng(seed)
    y, x = np.mgrid[:height - 2 * border, :width - 2 * border]
    pixels = np.dstack([100 + x, 110 + 2 * y, 220 - x])
    for left, top, across, down in rng.integers(1, [x.max() - 9, y.max() - 9, 9, 9], (14, 4)):
        pixels[top:top + down, left:left + across] = rng.choice([0, 128, 255], 3)
    return np.pad(pixels, ((border, border), (border, border), (0, 0))).astype(np.uint8)


class SavedTest(CommandTest):
    def undo(self, reference, capture, *options, name="b.png", code=0, **saving):
        Image.fromarray(capture).save(self.dir / name, **saving)
        return self.json("diff", self.write_picture("a.png", reference), name, "--undo", *options, code=code)


class FramingTest(SavedTest):
    def test_upscales_and_bars_are_found_and_reported(self):
        for scale, left, top, right, bottom in [(2, 0, 0, 0, 0), (1, 0, 9, 0, 9), (3, 20, 0, 21, 0),
                                                (2, 3, 17, 40, 1), (1, 80, 50, 80, 50)]:
            with self.subTest(scale=scale, left=left):
                capture = framed(enlarged(screen(), scale), left, top, right, bottom)
                traits = self.undo(screen(), capture)["capture"]
                self.assertEqual(traits["viewport"], [left, top, 75 * scale, 43 * scale])
                self.assertEqual((traits["scale"], traits["bars"]), (scale, left + top > 0))
                self.assertFalse(traits["place_assumed"])

    def test_black_edges_are_not_taken_for_bars(self):
        dark = screen(width=96, height=64, border=18)
        dark[:, :30] = 0
        for scale, bars in [(2, (0, 0, 0, 0)), (1, (48, 32, 48, 32)), (3, (0, 11, 0, 12)),
                            (1, (0, 0, 30, 20))]:
            with self.subTest(scale=scale, bars=bars):
                traits = self.undo(dark, framed(enlarged(dark, scale), *bars))["capture"]
                self.assertEqual(traits["viewport"], [bars[0], bars[1], 96 * scale, 64 * scale])
                self.assertEqual(traits["place_assumed"], any(bars))

    def test_bars_do_not_slide_to_hide_an_offset(self):
        dark = screen(border=8)
        self.undo(dark, framed(enlarged(np.roll(dark, 1, axis=1), 2), 10, 10, 10, 10), code=1)

    def test_a_fault_in_one_copy_of_a_pixel_is_seen(self):
        for y, x in (30, 60), (31, 61), (32, 62):
            capture = enlarged(screen(), 3)
            capture[y, x, 0] ^= 1
            self.assertEqual(self.undo(screen(), capture, code=1)["regions"][0]["box"], [20, 10, 1, 1])

    def test_light_in_a_bar_is_a_window_and_no_bar(self):
        capture = framed(screen(), 0, 9, 0, 9)
        capture[2, 5, 2] = 1
        found = self.undo(screen(), capture)["capture"]
        self.assertEqual((found["viewport"], found["bars"], found["window"]), ([0, 9, 75, 43], False, True))

    def test_another_size_names_both_and_the_options(self):
        for capture in screen()[:-1], screen(width=100, height=50):
            problem = self.undo(screen(), capture, code=1)["problem"]
            for part in f"{capture.shape[1]}x{capture.shape[0]}", "75x43", "--viewport", "--resize":
                self.assertIn(part, problem)

    def test_a_viewport_crops_a_window(self):
        window = screen(2, 170, 120)
        window[21:107, 5:155] = enlarged(screen(), 2)
        self.undo(screen(), window, "--viewport", "5,21,150,86")
        self.undo(screen(), window, "--viewport", "5,21,150,86", name="b.jpg", quality=85)
        self.undo(screen(), window, "--viewport", "6,21,150,86", code=1)
        self.assert_refused(["diff", "a.png", "b.png", "--viewport", "30,21,150,86"], "viewport", "170x120")

    def test_a_scaler_is_recognised_and_still_shows_a_fault(self):
        wrong = screen()
        wrong[20:24, 30:34] ^= 32
        scalers = {"nearest": Image.NEAREST, "bilinear": Image.BILINEAR, "bicubic": Image.BICUBIC,
                   "lanczos": Image.LANCZOS}
        for name, scaler in scalers.items():
            for size, options in ((150, 86), []), ((113, 65), ["--resize"]), ((50, 40), ["--resize"]):
                with self.subTest(scaler=name, size=size):
                    right, faulty = (np.array(Image.fromarray(p).resize(size, scaler))
                                     for p in (screen(), wrong))
                    self.assertEqual(self.undo(screen(), right, *options)["capture"]["scaler"], name)
                    self.undo(screen(), faulty, *options, code=1)

    def test_resizing_finds_bars(self):
        capture = framed(np.array(Image.fromarray(screen()).resize((105, 60), Image.BILINEAR)), 12, 0, 12, 0)
        self.assertEqual(self.undo(screen(), capture, "--resize")["capture"]["viewport"], [12, 0, 105, 60])


class JpegTest(SavedTest):
    def test_a_right_picture_passes_and_a_faint_fault_does_not(self):
        for quality in 50, 75, 90, 95, 100:
            for subsampling, chroma in (0, [1, 1]), (1, [2, 1]), (2, [2, 2]):
                with self.subTest(quality=quality, subsampling=subsampling):
                    right = screen(quality, 75 + subsampling, 43 + quality % 2)
                    saving = {"name": "b.jpg", "quality": quality, "subsampling": subsampling}
                    loss = self.undo(right, right, **saving)["capture"]["lossy"]
                    self.assertEqual((loss["quality"], loss["chroma"]), (quality, chroma))
                    wrong = right.astype(int)
                    wrong[8:24, 8:24] += 8
                    self.undo(right, wrong.clip(0, 255).astype(np.uint8), code=1, **saving)

    def test_the_allowance_follows_the_file(self):
        fine, coarse = (self.undo(screen(), screen(), name="b.jpg", quality=quality)["capture"]["lossy"]
                        for quality in (95, 75))
        self.assertGreater(coarse["allowance"], 4 * fine["allowance"])
        self.assertIn("allowance", self.blitref("diff", "a.png", "b.jpg", "--undo").stdout)

    def test_an_upscale_between_bars(self):
        for border in 0, 6:
            right = screen(border=border)
            for scale in 1, 2, 3:
                with self.subTest(border=border, scale=scale):
                    capture = framed(enlarged(right, scale), 21, 5, 21, 5)
                    traits = self.undo(right, capture, name="b.jpg", quality=80)["capture"]
                    self.assertEqual((traits["viewport"][:2], traits["scale"]), ([21, 5], scale))

    def test_an_encoder_with_its_own_tables_and_chroma_filter(self):
        for right in screen(1), screen(2), screen(3, 76, 44), screen(4, 96, 64), screen(5, 80, 50):
            for pixels, code in (right, 0), (right // 8 * 7, 1):
                subprocess.run(["ffmpeg", "-v", "error", "-y", "-i", self.write_picture("b.png", pixels),
                                "-q:v", "2", "-pix_fmt", "yuvj420p", "b.jpg"], cwd=self.dir, check=True)
                done = self.blitref("diff", self.write_picture("a.png", right), "b.jpg", "--undo", code=code)
                self.assertIn("quality about", done.stdout)

    def test_grey_holds_no_colour(self):
        grey = np.array(Image.fromarray(screen()).convert("L"))
        self.undo(grey, grey, name="b.jpg")
        self.undo(screen(), grey, name="b.jpg", code=1)

    def test_damage_is_refused(self):
        self.undo(screen(), screen(), name="b.jpg")
        (self.dir / "cut.jpg").write_bytes((self.dir / "b.jpg").read_bytes()[:-300])
        self.assert_refused(["diff", "a.png", "cut.jpg"], "cut.jpg", "Premature end")
        Image.fromarray(screen()).convert("CMYK").save(self.dir / "print.jpg")
        self.assert_refused(["diff", "a.png", "print.jpg"], "print.jpg", "CMYK")
