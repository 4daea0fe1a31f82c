"""diff: two pictures and two folders."""

import shutil
import zlib

import numpy as np
from PIL import Image

from support.command import CommandTest


def noise(seed, width=67, height=45):
    return np.random.default_rng(seed).integers(40, 200, (height, width, 3))


class PicturesTest(CommandTest):
    def pair(self, a, b):
        return self.write_picture("a.png", a), self.write_picture("b.png", b)

    def test_figures_agree_with_numpy(self):
        a = noise(1)
        b = a + np.random.default_rng(2).integers(-9, 10, a.shape) * (noise(3) > 190)
        result = self.json("diff", *self.pair(a, b), code=1)
        rmse = np.sqrt(((a - b) ** 2).mean())
        self.assertEqual(result["verdict"], "differs")
        self.assertEqual(result["differing_pixels"], (a != b).any(axis=2).sum())
        self.assertEqual(result["max_error"], 9)
        self.assertAlmostEqual(result["rmse"], rmse)
        self.assertAlmostEqual(result["psnr"], 20 * np.log10(255 / rmse))

    def test_one_level_in_the_last_pixel_fails(self):
        b = noise(1)
        b[-1, -1, 2] += 1
        result = self.json("diff", *self.pair(noise(1), b), code=1)
        self.assertEqual(result["regions"], [{"box": [66, 44, 1, 1], "pixels": 1, "max_error": 1}])
        self.assertEqual(result["spread"], "slight")

    def test_regions_are_tight_and_worst_first(self):
        b = noise(1)
        b[2:5, 3:9] += 10
        b[27:41, 30:61] += 30
        result = self.json("diff", *self.pair(noise(1), b), code=1)
        self.assertEqual([region["box"] for region in result["regions"]], [[30, 27, 31, 14], [3, 2, 6, 3]])

    def test_a_wash_and_a_wrong_sprite_of_one_rmse_are_told_apart(self):
        a = noise(1, 100, 100)
        sprite = a.copy()
        sprite[10:20, 10:20] += 30
        found = [self.json("diff", *self.pair(a, b), code=1) for b in (a + 3, sprite, 255 - a)]
        self.assertAlmostEqual(found[0]["rmse"], found[1]["rmse"])
        self.assertEqual([result["spread"] for result in found], ["broad", "deep", "broad and deep"])

    def test_tolerance_and_outliers_end_where_they_say(self):
        b = noise(1) + 2
        b[5, 5:8] += 40
        files = self.pair(noise(1), b)
        self.assertEqual(self.json("diff", *files, "--tolerance", 2, code=1)["differing_pixels"], 3)
        self.blitref("diff", *files, "--tolerance", 2, "--outliers", 2, code=1)
        self.blitref("diff", *files, "--tolerance", 1, "--outliers", 3, code=1)
        self.assertIn("outliers", self.blitref("diff", *files, "--tolerance", 2, "--outliers", 3).stdout)

    def test_a_mask_and_a_crop_leave_pixels_out(self):
        b = noise(1)
        b[5:9, 20:30] += 40
        files = self.pair(noise(1), b)
        white, opaque = np.zeros((45, 67)), np.zeros((45, 67, 4))
        white[5:9, 20:29] = opaque[5:9, 20:29, 3] = 255
        for mask in white, opaque:
            result = self.json("diff", *files, "--mask", self.write_picture("mask.png", mask), code=1)
            self.assertEqual((result["differing_pixels"], result["compared_pixels"]), (4, 67 * 45 - 36))
        self.blitref("diff", *files, "--crop", "0,9,67,36")
        self.assertEqual(self.json("diff", *files, "--crop", "25,7,9,9", code=1)["regions"][0]["box"],
                         [25, 7, 5, 2])
        self.assert_refused(["diff", *files, "--crop", "60,0,8,8"], "crop", "67x45")
        self.assert_refused(["diff", *files, "--mask", self.write_picture("small.png", [[0]])], "1x1",
                            "67x45")

    def test_a_check_that_could_not_fail_is_undetermined(self):
        mask = self.write_picture("mask.png", np.full((45, 67), 255))
        for other in noise(1), noise(2):
            files = self.pair(noise(1), other)
            for options in ["--mask", mask], ["--tolerance", 255], ["--tolerance", 215], ["--outliers",
                                                                                          67 * 45]:
                self.assertEqual(self.json("diff", *files, *options, code=3)["verdict"], "undetermined")
            self.blitref("diff", *files, "--tolerance", 214)

    def test_alpha_counts_only_on_request(self):
        files = self.pair(noise(1), np.dstack([noise(1), noise(2)[:, :, 0]]))
        self.blitref("diff", *files)
        self.assertEqual(self.json("diff", *files, "--alpha", code=1)["differing_pixels"], 67 * 45)

    def test_formats_do_not_matter(self):
        self.blitref("diff", self.write_picture("a.png", noise(1)), self.write_picture("b.bmp", noise(1)))
        Image.fromarray(noise(1).astype(np.uint8)).save(self.dir / "b.jpg", progressive=True)
        self.blitref("diff", self.write_picture("decoded.png", self.read_picture("b.jpg")), "b.jpg")

    def test_different_sizes_never_pass(self):
        files = self.pair(np.zeros((4, 6, 3)), np.zeros((8, 12, 3)))
        for options in [], ["--tolerance", 255], ["--crop", "0,0,2,2"]:
            self.assertRegex(self.blitref("diff", *files, *options, code=1).stdout, "6x4 and 12x8.*--resize")

    def test_copies_of_a_damaged_file_do_not_match(self):
        sound = (self.dir / self.write_picture("a.png", noise(1))).read_bytes()
        flipped = sound[:100] + bytes([sound[100] ^ 1]) + sound[101:]
        header = sound[12:24] + b"\3" + sound[25:29]
        odd_depth = sound[:12] + header + zlib.crc32(header).to_bytes(4, "big") + sound[33:]
        for content in b"", b"text", sound[:-200], flipped, odd_depth:
            for name in "a.png", "b.png":
                (self.dir / name).write_bytes(content)
            self.assert_refused(["diff", "a.png", "b.png"], "a.png")

    def test_the_heat_map_marks_what_differs_brighter_for_more(self):
        b = noise(1)
        b[3, 4] += 2
        b[30, 40] += 50
        self.blitref("diff", *self.pair(noise(1), b), "-o", "heat.png", code=1)
        heat = self.read_picture("heat.png")
        self.assertEqual(np.argwhere(heat.max(axis=2) != heat.min(axis=2)).tolist(), [[3, 4], [30, 40]])
        self.assertGreater(heat[30, 40, 1], heat[3, 4, 1])

    def test_the_heat_map_replaces_no_input(self):
        files = self.pair(noise(1), noise(2))
        mask = self.write_picture("mask.png", np.zeros((45, 67)))
        for output in "./b.png", mask:
            self.assert_refused(["diff", *files, "--mask", mask, "-o", output], "is an input")


class FoldersTest(CommandTest):
    def setUp(self):
        super().setUp()
        (self.dir / "a" / "menu").mkdir(parents=True)
        for i, name in enumerate(["f2.png", "f10.png", "menu/タイトル.png"]):
            self.write_picture("a/" + name, noise(i))
        (self.dir / "a" / "notes.txt").write_text("not a picture")
        shutil.copytree(self.dir / "a", self.dir / "b")

    def test_copies_match(self):
        result = self.json("diff", "a", "b/")
        self.assertEqual([pair["name"] for pair in result["pairs"]], ["f2.png", "f10.png", "menu/タイトル.png"])
        self.assertEqual((result["passed"], result["compared_pixels"]), (3, 3 * 67 * 45))

    def test_only_pairs_that_differ_are_listed_and_get_a_heat_map(self):
        self.write_picture("b/menu/タイトル.png", noise(2) + 3)
        text = self.blitref("diff", "a", "b", "-o", "heat", code=1).stdout
        self.assertIn("タイトル", text)
        self.assertNotIn("f10", text)
        self.assertEqual([path.name for path in (self.dir / "heat").rglob("*.png")], ["タイトル.png"])
        self.assertAlmostEqual(self.json("diff", "a", "b", code=1)["rmse"], np.sqrt(9 / 3))
        self.assert_refused(["diff", "a", "b", "-o", "b"], "is an input")

    def test_letter_case_and_extension_may_differ(self):
        (self.dir / "b" / "f2.png").unlink()
        self.write_picture("b/F2.BMP", noise(0))
        self.assertEqual(self.json("diff", "a", "b")["passed"], 3)

    def test_a_picture_in_one_folder_only_fails(self):
        self.write_picture("b/extra.png", noise(9))
        self.assertIn("only in the second", self.blitref("diff", "a", "b", code=1).stdout)
        self.assertIn("only in the first", self.blitref("diff", "b", "a", code=1).stdout)

    def test_a_bad_file_is_named_and_the_rest_still_compared(self):
        (self.dir / "b" / "f2.png").write_text("junk")
        done = self.blitref("diff", "a", "b", code=2)
        self.assertIn("b/f2.png", done.stderr)
        self.assertIn("2 match", done.stdout)

    def test_nothing_to_compare_is_an_error(self):
        (self.dir / "empty").mkdir()
        self.assert_refused(["diff", "empty", "empty"], "no pictures")
        self.assert_refused(["diff", "a", "b/f2.png"], "a is a folder")
        self.assert_refused(["diff", "a", "absent"], "absent")


class DecodingTest(CommandTest):
    def test_every_png_filter_reads_as_pillow_reads_it(self):
        def chunk(kind, body):
            return len(body).to_bytes(4, "big") + kind + body + zlib.crc32(kind + body).to_bytes(4, "big")

        rng = np.random.default_rng(5)
        for width, channels, color_type in (1, 3, 2), (1, 4, 6), (333, 3, 2), (333, 4, 6):
            for first in range(5):
                rows = rng.choice([0, 1, 2, 3, 127, 128, 254, 255],
                                  (40, 1 + width * channels)).astype(np.uint8)
                rows[:, 0] = [first, *rng.integers(0, 5, 39)]
                packed = zlib.compress(rows.tobytes())
                header = width.to_bytes(4, "big") + (40).to_bytes(4, "big") + bytes([8, color_type, 0, 0, 0])
                (self.dir / "a.png").write_bytes(b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header)
                                                 + chunk(b"IDAT", packed[:9]) + chunk(b"IDAT", packed[9:])
                                                 + chunk(b"IEND", b""))
                self.blitref("diff", "a.png", self.write_picture("b.png", self.read_picture("a.png", "RGBA")),
                             "--alpha")
                self.blitref("diff", "a.png", self.write_picture("b.bmp", self.read_picture("a.png")))

    def test_numbered_pictures_that_differ_take_the_options_for_captures(self):
        for folder, level in (("a", 0), ("b", 90)):
            (self.dir / folder).mkdir()
            for i in range(8):
                self.write_picture(f"{folder}/{i}.png", [[[level + i] * 3] * 4] * 4)
        for option in (["--resize"], ["--viewport", "0,0,4,4"]):
            self.assertEqual(self.json("diff", "a", "b", *option, code=1)["failed"], 8)
