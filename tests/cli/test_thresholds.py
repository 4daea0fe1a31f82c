"""A case on each side of the thresholds of framing and timing in src/verify/thresholds.h."""

import random

import numpy as np
from PIL import Image

from support.title import HEIGHT, WIDTH, TitleTest, in_window, resized, smooth_noise
from support.video import LOSSLESS, VideoTest, h264


class Timing(VideoTest):
    def slide(self, *times):
        """A bar that moves a pixel on each tick, and stands between the second time and the third."""
        keys = [{"t": 0, "x": 0}]
        for index, t in enumerate(times):
            keys.append({"t": t, "x": keys[-1]["x"] + (0 if index == 1 else t - keys[-1]["t"])})
        self.write_scene(size=[408, 8], elements=[{"name": "bar", "fill": [8, 8], "keys": keys}])
        self.frames = self.rendered("scene.json", 408, 8)
        return list(range(times[-1] + 1))

    def timing(self, ticks, code=0):
        result = self.json("verify", "scene.json", "-", code=code, stdin=self.frames[ticks].tobytes())
        self.assertEqual([cause["cause"] for cause in result["causes"]], ["clock"] * code)
        return result["timing"]

    def test_a_hiccup(self):
        ticks = self.slide(100)
        for frames, code in (11, 0), (12, 1):
            self.timing(sorted(ticks + [50] * frames), code)
            self.timing(ticks[:50] + ticks[50 + frames:], code)

    def test_a_freeze_that_catches_up(self):
        ticks = self.slide(100)
        for frames, code in (29, 0), (33, 1):
            self.timing([40 if 40 < t < 40 + frames else t for t in ticks], code)

    def test_drift(self):
        ticks = self.slide(400)
        for lost, code in (45, 0), (60, 1):
            self.timing(sorted(set(ticks) - set(random.Random(3).sample(range(5, 395), lost))), code)

    def test_frames_doubled_at_the_end(self):
        ticks = self.slide(100)[:90]
        self.timing(ticks + [89] * 2)
        self.timing(ticks + [89] * 3, 1)

    def test_the_length_of_a_hold(self):
        for hold, allowed in (40, 6), (120, 10):
            ticks = self.slide(30, 30 + hold, 60 + hold)
            self.timing(sorted(ticks + [35] * allowed))
            self.timing(sorted(ticks + [35] * (allowed + 1)), 1)

    def test_the_evidence_for_a_speed(self):
        ticks = self.slide(60)
        self.assertIsNone(self.timing([t for t in ticks if t not in (16, 46)])["possible_speed"])
        self.assertIsNotNone(self.timing([t for t in ticks if t % 20 != 10])["possible_speed"])
        self.timing([t for t in ticks if t % 12 != 6], 1)

    def test_a_slow_port_that_steps_as_seldom_as_it_is_recorded(self):
        self.slide(200)
        frames = self.frames[np.arange(50) * 5 // 6 * 3]
        result = self.json("verify", "scene.json", "-", "--rate", 20, code=1, stdin=frames.tobytes())
        self.assertAlmostEqual(result["timing"]["speed"], 5 / 6, delta=0.02)

    def test_a_speed_far_off_is_no_match_though_it_is_not_proved(self):
        ticks = [t for t in self.slide(17) if t % 5 != 2]
        result = self.json("verify", "scene.json", "-", code=3, stdin=self.frames[ticks].tobytes())
        self.assertAlmostEqual(result["timing"]["possible_speed"], 1.25, delta=0.05)

    def test_steps_with_a_few_doubled_frames_are_no_speed(self):
        ticks = sorted([t - t % 3 for t in self.slide(120)] + [12, 36, 60, 84, 108])
        result = self.json("verify", "scene.json", "-", code=1, stdin=self.frames[ticks].tobytes())
        self.assertEqual([cause["cause"] for cause in result["causes"]], ["steps"])

    def test_half_the_rate_passes_though_each_ramp_ends_between_two_steps(self):
        keys = [{"t": 12 * ramp + t, "x": 5 * ramp + t} for ramp in range(12) for t in (0, 5)]
        self.write_scene(size=[408, 8], elements=[{"name": "bar", "fill": [8, 8], "keys": keys}])
        self.frames = self.rendered("scene.json", 408, 8)
        self.timing([max(t - 1 + t % 2, 0) for t in range(len(self.frames))])

    def test_frames_that_a_recorder_leaves_out_of_a_hold_are_not_dropped(self):
        self.slide(30, 70, 100)
        leave_out = "select=not(between(n\\,31\\,70))"
        self.encode("a.mkv", self.frames, "-vf", leave_out, "-fps_mode", "vfr", *LOSSLESS)
        self.assertEqual(self.json("verify", "scene.json", "a.mkv")["timing"]["dropped"], 0)

    def test_rates_that_are_nearly_equal(self):
        self.slide(400)
        self.assertAlmostEqual(
            self.timing(np.arange(0, 400, 1.02).astype(int))["possible_speed"], 1.02, delta=0.003
        )
        self.timing(np.arange(0, 400, 1.04).astype(int), 1)


class Lapses(TitleTest):
    def test_a_lapse_fails_an_encoded_port_if_it_is_glaring_or_lasts(self):
        for frames, levels, code in (1, 18, 0), (1, 40, 1), (6, 18, 3), (14, 18, 1):
            with self.subTest(frames=frames, levels=levels):
                shown = self.frames.copy()
                shown[50:50 + frames, 72:96, 0:40] += levels
                self.verify_video(shown, *h264(14), code=code)


class Framing(TitleTest):
    def disturbed(self, correlation):
        """Tick 50 under so much of another picture that their brightness goes together by about this much."""
        frame, other = self.frames[50].astype(float), smooth_noise(4, WIDTH, HEIGHT, 8).astype(float)
        spreads = [np.std(picture @ [0.3, 0.59, 0.11]) for picture in (frame, other)]
        mixed = frame + (other - other.mean()) * spreads[0] / spreads[1] * np.sqrt(1 / correlation**2 - 1)
        return np.clip(mixed / 2 + 60, 1, 255).astype(np.uint8)

    def found(self, pixels, code=1):
        self.write_picture("a.png", self.frames[50])
        self.write_picture("b.png", pixels)
        result = self.json("diff", "a.png", "b.png", "--undo", "--resize", code=code)
        return result["capture"]["viewport"]

    def test_a_window_must_look_closely_like_the_screen(self):
        for correlation, inside in (0.88, True), (0.7, False):
            shown = in_window(self.disturbed(correlation)[None], left=90)[0]
            self.assertEqual(self.found(shown) == [90, 27, WIDTH, HEIGHT], inside)

    def test_a_doubled_axis_between_bars_must_look_like_it(self):
        for correlation, doubled in (0.62, True), (0.35, False):
            shown = np.pad(self.disturbed(correlation).repeat(2, 1), ((0, 0), (8, 8), (0, 0)))
            self.assertEqual(self.found(shown) == [8, 0, 2 * WIDTH, HEIGHT], doubled)

    def test_a_moved_sprite_on_black_does_not_move_the_screen(self):
        def shown(x):
            self.play(
                [{"name": "logo", "sprite": "logo", "keys": [{"t": 0, "x": x, "y": 32}]}],
                "scene.json",
                length=1,
            )
            return self.rendered("scene.json", WIDTH, HEIGHT)[0]

        for moved in 1, 2, 6:
            capture = np.pad(shown(90 + moved), ((20, 20), (30, 30), (0, 0)))
            shown(90)
            self.assert_causes(self.verify_still(capture, "-t", 0, code=1), ("offset", "logo"))

    def test_a_black_screen_in_the_centre_at_any_scale(self):
        frame = self.play(
            [{"name": "logo", "sprite": "logo", "keys": [{"t": 0, "x": 80, "y": 52}]}], "scene.json", length=1
        )
        capture = np.pad(resized(frame, 216, 130, Image.BILINEAR)[0], ((15, 15), (22, 22), (0, 0)))
        self.assertEqual(self.verify_still(capture, "-t", 0)["capture"]["viewport"], [22, 15, 216, 130])

    def test_a_black_screen_in_the_corner_at_any_scale(self):
        frame = self.play(
            [{"name": "logo", "sprite": "logo", "keys": [{"t": 0, "x": 80, "y": 52}]}], "scene.json", length=1
        )
        capture = np.pad(resized(frame, 216, 130, Image.BILINEAR)[0], ((0, 30), (0, 44), (0, 0)))
        self.assertEqual(self.verify_still(capture, "-t", 0)["capture"]["viewport"], [0, 0, 216, 130])

    def test_the_play_in_a_shape(self):
        for width, code in (325, 0), (330, 1):
            self.verify_still(resized(self.frames[50:51], width, 192)[0], "-t", 50, code=code)

    def test_a_fault_in_one_place_of_a_jpeg_is_the_port_s(self):
        def spotted(spots, side):
            frame = self.frames[50].copy()
            for spot in range(spots):
                frame[72:72 + side, 32 * spot:32 * spot + side, 1] += (
                    smooth_noise(7, side, side, 1)[..., 0] // 16
                )
            return frame

        for spots, side, code in (2, 8, 1), (5, 4, 3), (1, 16, 3):
            with self.subTest(spots=spots, side=side):
                self.verify_still(
                    spotted(spots, side), "-t", 50, code=code, name="a.jpg", quality=100, subsampling=0
                )
