"""`verify` of a recording of the original against one of the port, and of a picture against a recording."""

import json

import numpy as np
from PIL import Image

from support.textures import texture
from support.video import VideoTest, h264

BACKDROP = texture(0, 160, 120, 30, 20, 110)
SHIP, COIN, BADGE = texture(1, 24, 24, 4, 120), texture(2, 24, 24, 6, 120), texture(3, 32, 16, 4, 120)
LENGTH = 60


def paste(pixels, sprite, x, y):
    """Between two columns it is drawn at both, as a bilinear filter would."""
    left, share = int(x), x % 1
    layers = [pixels.astype(float), pixels.astype(float)]
    for layer, column in zip(layers, (left, left + 1)):
        layer[y:y + sprite.shape[0], column:column + sprite.shape[1]] = sprite
    return np.rint((1 - share) * layers[0] + share * layers[1])


def frame(t, coin_t=None, badge=BADGE, coin=COIN):
    """Two ships cross the screen all the time. A coin does from tick 10 to 40, and a badge stands still."""
    pixels = paste(BACKDROP, SHIP, 4 + 1.5 * t, 0)
    pixels = paste(pixels, SHIP[::-1], 130 - 1.25 * t, 16)
    pixels = paste(pixels, coin, 8 + 3 * np.clip((t if coin_t is None else coin_t) - 10, 0, 30), 64)
    return pixels if badge is None else paste(pixels, badge, 8, 104)


def frames(times=range(LENGTH), **changes):
    return [frame(t, **changes) for t in times]


def in_bars(pictures):
    """At one and a half times the size."""
    boxed = np.zeros((len(pictures), 180, 320, 3), np.uint8)
    for to, pixels in zip(boxed, pictures):
        to[:, 40:280] = Image.fromarray(pixels.astype(np.uint8)).resize((240, 180), Image.BICUBIC)
    return boxed


class TwoRecordings(VideoTest):
    def setUp(self):
        super().setUp()
        self.encode("original.mkv", frames())

    def verify(self, port, *options, original="original.mkv", code=1, rate=60):
        name = self.encode("port.mp4" if options else "port.mkv", port, *options, rate=rate)
        return self.json("verify", original, name, code=code)

    def only_cause(self, result, kind):
        self.assertEqual([cause["cause"] for cause in result["causes"] if cause["group"] == 0][:1], [kind])
        self.assertEqual({cause["group"] for cause in result["causes"]}, {0})
        return result["causes"][0]

    def assert_on_the_coin(self, cause):
        _, y, _, height = cause["box"]
        self.assertEqual((y, height), (64, 24))

    def test_a_recording_matches_itself_and_its_own_h264_either_way_round(self):
        self.assertTrue(self.verify(frames(), code=0)["exact"])
        result = self.verify(frames(), *h264(), code=0)
        self.assertEqual((result["pictures"]["lossy"], result["timing"]["dropped"]), (True, 0))
        self.blitref("verify", "port.mp4", "original.mkv")
        self.assertIn("blitref verify", self.blitref("diff", "original.mkv", "port.mp4", code=1).stdout)

    def test_two_gpus_pass_and_a_few_wrong_pixels_do_not(self):
        rounded = np.array(frames()) + np.random.default_rng(0).integers(0, 2, BACKDROP.shape)
        self.assertFalse(self.verify(rounded.clip(0, 255), code=0)["exact"])
        port = frames()
        port[30][100:104, 100:104] = port[30][100:104, 100:104] + [[[40], [-20]] * 2]
        self.assertEqual(self.verify(port)["causes"][0]["frames"], [30, 30])

    def test_either_or_both_may_be_scaled_boxed_and_lossy(self):
        self.encode("site.mp4", in_bars(frames()), *h264())
        result = self.verify(frames(), original="site.mp4", code=0)
        self.assertEqual((result["pictures"]["framed"], result["capture"]["viewport"]),
                         ("original", [40, 0, 240, 180]))
        self.blitref("verify", "original.mkv", "site.mp4")
        boxed = np.pad(frames(badge=None), ((0, 0), (20, 20), (0, 0), (0, 0)))
        result = self.verify(boxed, *h264(), original="site.mp4")
        self.assertEqual(result["pictures"]["screen"], [0, 20, 160, 120])
        self.only_cause(result, "missing")

    def test_a_stream_with_no_tags_is_read_by_the_matrix_that_fits(self):
        vivid = [(pixels * [0.2, 2, 0.3]).clip(0, 255) for pixels in frames()]
        self.encode("vivid.mkv", vivid)
        result = self.verify(vivid, *h264(18, tagged=False), original="vivid.mkv", code=0)
        self.assertEqual(result["source"]["yuv"]["matrix"], 709)
        self.blitref("verify", "port.mp4", "vivid.mkv")

    def test_the_two_may_start_and_end_at_different_times(self):
        timing = self.verify(frames(range(12, 70)), code=0)["timing"]
        self.assertEqual((timing["offset"], timing["trailing"]), (12, 10))
        timing = self.json("verify", "port.mkv", "original.mkv")["timing"]
        self.assertEqual((timing["offset"], timing["leading"]), (-12, 12))
        self.assertIn("under half", self.verify(frames(range(20)), code=3)["doubt"])
        self.blitref("verify", "original.mkv", "port.mkv", "--ticks", "0:19")

    def test_speed_and_steps(self):
        for speed in 0.8, 1.25:
            result = self.verify(frames(np.arange(0, LENGTH - 1, speed)))
            self.only_cause(result, "clock")
            self.assertAlmostEqual(result["timing"]["speed"], speed, delta=0.02)
        self.only_cause(self.verify(frames(t // 4 * 4 for t in range(LENGTH))), "steps")

    def test_an_original_at_half_the_rate(self):
        self.encode("slow.mp4", frames(range(0, LENGTH, 2)), *h264(18), rate=30)
        self.assertGreater(self.verify(frames(), original="slow.mp4", code=0)["frames_between"], 20)
        self.only_cause(self.verify(frames(badge=None), original="slow.mp4"), "missing")
        self.blitref("verify", "original.mkv", "slow.mp4")

    def test_what_moves_cannot_be_checked_half_a_frame_off(self):
        self.assertIn("what moves was not checked", self.verify(frames(np.arange(0.5, 59)), code=3)["doubt"])

    def test_which_region_is_early_late_frozen_or_steps(self):
        for options in (), h264(18):
            for by in -6, -1, 4:
                with self.subTest(options=options, by=by):
                    port = [frame(t, t + by) for t in range(LENGTH)]
                    cause = self.only_cause(self.verify(port, *options), "clock")
                    self.assertEqual(cause["by"], by)
                    self.assertIn("late" if by < 0 else "early", cause["sentence"])
                    self.assert_on_the_coin(cause)
            port = [frame(t, min(t, 25)) for t in range(LENGTH)]
            cause = self.only_cause(self.verify(port, *options), "clock")
            self.assertIn("frozen as in the original's frame 25", cause["sentence"])
            self.assertEqual(cause["frames"], [26, 59])
            port = [frame(t, t // 5 * 5) for t in range(LENGTH)]
            self.assert_on_the_coin(self.only_cause(self.verify(port, *options), "steps"))

    def test_a_late_region_under_a_fade_that_is_on_time(self):
        def faded(late):
            return [np.rint(frame(t, t - late) * min(0.3 + t / 25, 1)) for t in range(LENGTH)]
        self.encode("faded.mkv", faded(0))
        cause = self.only_cause(self.verify(faded(4), original="faded.mkv"), "clock")
        self.assertEqual(cause["by"], -4)
        self.assertIn("other frames too", cause["sentence"])

    def test_faults_of_the_pixels_are_named_as_in_two_pictures(self):
        cause = self.only_cause(self.verify(frames(coin=COIN * [1, 0.5, 0.5])), "tint")
        self.assertEqual(cause["value"][:3], "#ff")
        port = np.rint(255 * (np.array(frames(range(5, LENGTH), badge=None)) / 255) ** 1.3)
        result = self.verify(port)
        self.assertEqual([(cause["cause"], cause["box"]) for cause in result["causes"]],
                         [("gamma", [0, 0, 160, 120]), ("missing", [8, 104, 32, 16])])
        self.assertEqual(result["timing"]["offset"], 5)

    def test_another_screen_is_undetermined(self):
        other = [texture(100 + t // 20, 160, 120, 9) for t in range(LENGTH)]
        self.assertIn("like none", self.verify(other, code=3)["doubt"])

    def test_a_picture_against_a_recording(self):
        self.write_picture("right.png", frame(23))
        self.write_picture("wrong.png", frame(23, badge=None))
        self.assertEqual(self.json("verify", "original.mkv", "right.png")["time"], 23)
        self.blitref("verify", "original.mkv", "right.png", "-t", "24", code=1)
        result = self.json("verify", "original.mkv", "wrong.png", "--report", "page.html", code=1)
        self.only_cause(result, "missing")
        self.assertEqual(self.json("verify", "right.png", "original.mkv")["timing"]["leading"], 23)
        result = self.json("verify", "wrong.png", "original.mkv", "--report", "page.html", code=1)
        self.assertEqual(self.only_cause(result, "extra")["frames"], [23, 23])

    def test_a_recording_is_a_timeline(self):
        self.blitref("render", "original.mkv", "--frames", "0:59", "-o", "frames/%02d.png")
        np.testing.assert_array_equal(self.read_picture("frames/31.png"), frame(31))
        self.assertTrue(self.json("verify", "frames", "original.mkv")["exact"])

    def test_frames_that_were_taken_from_a_video(self):
        self.encode("saved.mp4", frames(), *h264(28))
        self.assertTrue(self.verify(self.decode("saved.mp4", 160, 120), code=0)["pictures"]["lossy"])

    def test_pages_suites_and_receipts(self):
        for folder, port in ("game", frames()), ("port", [frame(t, t - 6) for t in range(LENGTH)]):
            (self.dir / folder).mkdir()
            self.encode(f"{folder}/title.mkv", frames())
            self.encode(f"{folder}/menu.mkv", port)
        cases = self.json("suite", "game", "port", "--report", "suite.html", code=1)["cases"]
        self.assertEqual(sorted((case["name"], case["verdict"]) for case in cases),
                         [("menu", "differs"), ("title", "match")])
        self.blitref("verify", "game/menu.mkv", "port/menu.mkv", "--report", "page.html",
                     "--receipt", "receipt.json", code=1)
        self.assertIn("6 frames late", (self.dir / "page.html").read_text())
        self.assertIn("game/menu.mkv", json.dumps(json.loads((self.dir / "receipt.json").read_text())))
        self.assert_refused(["verify", "game/menu.mkv", "port/menu.mkv", "--report", "game/menu.mkv"],
                            "menu.mkv")
