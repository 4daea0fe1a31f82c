"""What a loss must not hide, and what it must not be taken for."""

import re

import numpy as np
from PIL import Image

from support.title import HEIGHT, LENGTH, TICKS, WIDTH, TitleTest, elements, in_window, resized, smooth_noise
from support.video import h264

NV12 = ("-c:v", "ffv1", "-pix_fmt", "yuv420p")


class SlowChange(TitleTest):
    """A fade of a level a tick, so that each frame of a lossy recording fits several ticks."""

    def setUp(self):
        super().setUp()
        keys = [{"t": 0, "alpha": 0}, {"t": LENGTH - 1, "alpha": 120}]
        veil = {"name": "veil", "fill": [WIDTH, HEIGHT], "keys": keys}
        self.frames = self.play([elements()[0], veil], "scene.json")

    def test_a_right_port_passes(self):
        self.verify_video(self.frames, *h264())

    def test_a_stall_is_not_taken_for_small_steps_back(self):
        result = self.verify_video(self.frames[sorted([*TICKS, *[40] * 24])], *h264(), code=1)
        self.assert_causes(result, ("clock", None))
        self.assertIn("to go from tick 40 to tick 41", result["causes"][0]["sentence"])

    def test_steps_are_counted_among_the_states_that_can_be_told_apart(self):
        self.verify_video(self.frames[TICKS - TICKS % 2], *NV12)
        result = self.verify_video(self.frames[TICKS - TICKS % 18], *NV12, code=1)
        self.assert_causes(result, ("steps", None))

    def test_a_long_slow_change_does_not_outweigh_the_steps_of_a_quick_one(self):
        keys = [{"t": 0, "alpha": 0}, {"t": 239, "alpha": 250}]
        veil = {"name": "veil", "fill": [WIDTH, HEIGHT], "keys": keys}
        ship = {"name": "ship", "fill": [12, 12], "keys": [{"t": 0}, {"t": 20, "x": 120}]}
        frames, ticks = self.play([elements()[0], veil, ship], "scene.json", length=240), np.arange(240)
        self.verify_video(frames[ticks - ticks % 2], *h264())
        self.assert_causes(self.verify_video(frames[ticks - ticks % 4], *h264(), code=1), ("steps", None))

    def test_a_small_step_back_at_a_frame_that_strays_is_the_encoder_s(self):
        shown = self.frames[[*TICKS[:50], 30, *TICKS[51:]]]
        self.verify_video(shown, *NV12, code=1)
        shown[50] = self.frames[41]
        shown[50, :24] -= 14
        shown[50, 72:] += 14
        self.verify_video(shown, *h264(14))

    def test_a_drop_where_only_loops_go_on_is_no_step_back(self):
        slide = {"name": "ship", "fill": [12, 12], "loop": 30, "keys": [{"t": 0}, {"t": 30, "x": 120}]}
        frames = self.play([elements()[0], slide], "scene.json", length=40)[np.arange(60) % 30]
        self.verify_video(np.delete(frames, [39, 40, 41], axis=0), *h264())

    def test_a_moment_between_ticks_is_not_taken_for_a_far_tick_that_looks_alike(self):
        def with_ship(times, xs):
            keys = [{"t": t, "x": x, "y": 8} for t, x in zip(times, xs)]
            return [elements()[0], {"name": "ship", "fill": [12, 12], "keys": keys}]
        keys = [0, 12, 28, 29], [0, 120, 120, 47]
        self.play(with_ship(*keys), "scene.json", length=36)
        times = np.arange(30) * 1.2
        times[4] = 4.7
        frames = self.play(with_ship(range(30), np.interp(times, *keys)), length=30)
        self.json("verify", "scene.json", self.encode("a.mkv", frames, *NV12, rate=50))

    def test_a_speed_is_not_hidden_by_an_end_that_hardly_changes(self):
        ship = {"name": "ship", "fill": [12, 12], "keys": [{"t": 0}, {"t": 48, "x": 144}]}
        keys = [{"t": 48, "alpha": 0}, {"t": 79, "alpha": 16}]
        frames = self.play([elements()[0], ship, {"name": "veil", "fill": [WIDTH, HEIGHT], "keys": keys}],
                           "scene.json", length=80)
        result = self.verify_video(frames[np.arange(66) * 6 // 5], *h264(), code=1)
        self.assert_causes(result, ("clock", None))
        self.assertAlmostEqual(result["timing"]["speed"], 1.2, 1)

    def test_a_speed_in_whole_ticks_that_is_recorded_at_another_rate(self):
        frames = self.play(elements(), "scene.json")[np.arange(58) * 6 // 5 * 5 // 4]
        result = self.json("verify", "scene.json", self.encode("a.mkv", frames, *NV12, rate=50), code=1)
        self.assertAlmostEqual(result["timing"]["speed"], 1.25, 1)

    def test_one_long_stall_is_no_stepping(self):
        self.assert_causes(self.verify(self.frames[np.maximum(TICKS, 60)], code=1), ("clock", None))


class FaintMistakes(TitleTest):
    """Each lies within the allowance of every frame, but is no noise."""

    def shifted(self, dx, dy):
        self.write_picture("sky.png", smooth_noise(1, WIDTH + 8, HEIGHT + 8, 2))
        for name, x, y in ("scene.json", -4, -4), ("port.json", dx - 4, dy - 4):
            screen = {"name": "screen", "keys": [{"t": 0, "x": x, "y": y}], "children": elements()}
            frames = self.play([screen], name)
        return frames

    def test_half_a_pixel_is_no_noise(self):
        for dx, dy in (0.5, 0.5), (-0.5, 0):
            cause = self.verify_video(self.shifted(dx, dy), *h264(18), code=1)["causes"][0]
            self.assertEqual((cause["cause"], cause["element"]), ("half-pixel", None))
            self.assertIn(f"({dx}, {dy})", cause["sentence"])

    def test_at_an_odd_scale_it_may_be_the_scaler_s(self):
        self.verify_video(resized(self.shifted(0.5, 0.5), 240, 144), *h264(18), code=3)

    def test_an_amount_is_no_finer_than_the_pixels_support(self):
        port = elements()
        port[1]["keys"][0].update(x=51, y=38)
        for frames in self.play(port), resized(self.play(port), 214, 128):
            self.assertIn("(3, -2)", self.verify_video(frames, *h264(28), code=1)["causes"][0]["sentence"])

    def test_a_tint_is_given_as_a_range_that_holds_it(self):
        self.write_picture("logo.png", smooth_noise(2, 64, 32, 4) // 8 + 225)
        self.play(elements(), "scene.json")
        port = elements()
        port[1]["keys"][0]["tint"] = "#80ff80"
        cause = self.verify_video(self.play(port), *h264(18), code=1)["causes"][0]
        low, high = map(bytes.fromhex, re.findall("#([0-9a-f]{6})", cause["sentence"])[:2])
        self.assertTrue(all(a <= true <= b for a, true, b in zip(low, (128, 255, 128), high)), cause)
        self.assertNotIn("value", cause)

    def test_one_that_passes_is_a_blind_spot_though_a_lossless_frame_would_show_it(self):
        self.write_picture("logo.png", np.dstack([np.indices((32, 64)).sum(0) % 2 * 255] * 3))
        keys = [{"t": 0, "x": 48, "y": 40}, {"t": LENGTH - 1, "x": 70}]
        logo = {"name": "logo", "sprite": "logo", "filter": "nearest", "keys": keys}
        self.play([*elements()[::2], logo], "scene.json")
        frames = self.play([*elements()[::2], {**logo, "filter": "bilinear"}])
        spots = self.verify_video(frames, *h264(18))["blind_spots"]
        self.assertIn(("filter", "logo"), [(spot["cause"], spot["element"]) for spot in spots])

    def test_an_amount_cannot_be_fitted_to_so_little(self):
        port = elements()
        port[1]["keys"][2]["alpha"] = 232
        self.assertEqual(self.verify_video(self.play(port), *h264(14), code=3)["causes"], [])

    def test_a_range_that_is_stretched_about_mid_grey(self):
        self.write_picture("sky.png", smooth_noise(1, WIDTH, HEIGHT, 8) // 8 + 70)
        frames = self.play([elements()[0], {**elements()[2], "fill": [2, 2]}], "scene.json")
        stretched = np.clip((frames - 16.0) * 255 / 219 + 0.5, 0, 255)
        self.assert_causes(self.verify_video(stretched, *h264(14), code=1), ("limited-range", None))


class Framing(TitleTest):
    def test_black_bars_bleed_into_subsampled_colour(self):
        self.write_picture("sky.png", np.full((HEIGHT - 4, WIDTH, 3), (250, 250, 0), np.uint8))
        sprites = {name: {"file": f"{name}.png"} for name in ("sky", "logo")}
        self.write_scene(size=[WIDTH, HEIGHT - 4], sprites=sprites, elements=elements())
        frames = self.rendered("scene.json", WIDTH, HEIGHT - 4)
        self.verify_video(np.pad(frames, ((0, 0), (11, 11), (0, 0), (0, 0))), *NV12)

    def test_a_size_that_was_rounded_between_bars(self):
        bars = np.pad(resized(self.frames, 198, 120), ((0, 0), (0, 0), (21, 21), (0, 0)))
        self.assertEqual(self.verify(bars)["capture"]["viewport"], [21, 0, 198, 120])

    def test_a_window_that_shows_the_screen_upside_down(self):
        shown = in_window(self.frames[:, ::-1])
        for result in self.verify(shown, code=1), self.verify_still(shown[50], code=1):
            self.assertEqual((result["causes"][0]["cause"], result["capture"]["viewport"]),
                             ("flip", [13, 27, WIDTH, HEIGHT]))

    def test_a_window_that_shows_it_flipped_and_scaled(self):
        for flipped in self.frames[:, ::-1], self.frames[:, :, ::-1]:
            result = self.verify(in_window(resized(flipped, 200, 120)), code=1)
            self.assertEqual((result["causes"][0]["cause"], result["capture"]["viewport"]),
                             ("flip", [13, 27, 200, 120]))

    def test_a_window_is_not_fitted_to_something_large_that_moves(self):
        self.write_picture("logo.png", smooth_noise(2, 320, 88, 8))
        logo = {"name": "logo", "sprite": "logo", "keys": [{"t": 0, "y": 4}, {"t": 239, "x": -160}]}
        frames = self.play([elements()[0], logo], "scene.json", length=240)
        for t in 26, 58, 88:
            result = self.verify_still(in_window(frames[t:t + 1])[0])
            self.assertEqual(result["capture"]["viewport"], [13, 27, WIDTH, HEIGHT])

    def test_a_height_that_was_rounded_down_to_be_even(self):
        bars = np.pad(resized(self.frames, 195, 116), ((0, 0), (20, 20), (0, 0), (0, 0)))
        self.assertEqual(self.verify(bars)["capture"]["viewport"], [0, 20, 195, 116])

    def test_a_lossy_recording_is_told_native_or_scaled(self):
        large = self.rendered("scene.json", 400, 240, "--size", "400x240")
        for frames, native in (large, True), (resized(self.frames, 400, 240), False):
            self.assertEqual(self.verify_video(frames, *h264())["capture"]["native"], native)

    def test_a_lead_in_stays_one_before_a_port_that_skips_its_opening(self):
        desktop = np.repeat(smooth_noise(5, WIDTH, HEIGHT, 16)[None], 8, axis=0)
        result = self.verify([*desktop, *self.frames[np.maximum(TICKS, 40)]], code=1)
        self.assert_causes(result, ("clock", None))
        self.assertEqual(result["timing"]["leading"], 8)


class BetweenTicks(TitleTest):
    def test_a_port_that_draws_by_the_wall_clock(self):
        """A turning sprite takes other texels at moments far closer together than a search can tell."""
        self.write_picture("logo.png", smooth_noise(2, 64, 32, 1))
        spin = {"name": "logo", "sprite": "logo", "filter": "nearest", "pivot": [32, 16],
                "keys": [{"t": 0, "x": 48, "y": 32}, {"t": 29, "rotate": 290}]}
        self.play([elements()[0], spin], "scene.json", length=30)
        times = np.arange(29) + np.random.default_rng(1).uniform(0, 0.8, 29)
        self.verify([self.rendered("scene.json", WIDTH, HEIGHT, "-t", f"{t:.6f}")[0] for t in times])

    def test_close_curves_are_told_apart_between_ticks(self):
        for curve in "quadratic-in", "sine-in":
            port = elements()
            for element in port:
                for key in element["keys"]:
                    key["curve"] = curve
            self.play(port)
            frames = [self.rendered("port.json", WIDTH, HEIGHT, "-t", f"{t:.1f}")[0]
                      for t in np.arange(7.2, LENGTH, 2.4)]
            self.assertIn(curve, self.verify(frames, "--rate", 25, code=1)["causes"][0]["sentence"])


class Rivals(TitleTest):
    def test_a_law_and_a_pose_that_fit_alike_are_both_listed(self):
        def spinning(curve):
            keys = [{"t": 0, "x": 48, "y": 32, "curve": curve}, {"t": 400, "rotate": 360}]
            return [*elements()[::2], {"name": "logo", "sprite": "logo", "pivot": [32, 16], "keys": keys}]

        self.play(spinning("linear"), "scene.json")
        result = self.verify_video(self.play(spinning("step")), *h264(), code=1)
        self.assert_causes(result, ("hold", "logo"))
        self.assertIn("rotation", [cause["cause"] for cause in result["causes"]])

    def test_a_known_tone_curve_is_tried_against_an_edit_of_the_backdrop(self):
        self.write_picture("sky.png", smooth_noise(1, WIDTH, HEIGHT, 8) // 32 + 50)
        stretched = np.clip((self.play(elements(), "scene.json") - 16.0) * 255 / 219 + 0.5, 0, 255)
        small = resized(stretched.astype(np.uint8), 110, 66, Image.BILINEAR)
        result = self.verify_video(small, "-c:v", "mjpeg", "-q:v", "10", code=1)
        self.assert_causes(result, ("limited-range", None))

    def test_no_cause_rests_on_the_last_frame_alone(self):
        other = [smooth_noise(5, WIDTH, HEIGHT, 8)] * 30
        result = self.verify([*other, self.frames[0][..., ::-1]], code=3)
        self.assertEqual(result["causes"], [])

    def test_a_slip_is_not_added_to_a_cause_that_fits_only_nearly(self):
        stalled = self.play([elements()[0], elements()[2]])[sorted([*TICKS, *[70] * 15])]
        self.assert_causes(self.verify(stalled, code=1), ("missing", "logo"), ("clock", None))
        self.assert_causes(self.verify_video(stalled, *h264(18), code=1), ("missing", "logo"))

    def test_a_frozen_opening_is_not_a_loop_that_runs_on_after_the_end(self):
        glow = {"name": "logo", "sprite": "logo", "loop": 80,
                "keys": [{"t": 0, "x": 48, "y": 40, "alpha": 200}, {"t": 80, "alpha": 120}]}
        ship = {"name": "ship", "fill": [12, 12], "keys": [{"t": 0}, {"t": 30, "x": 90}]}
        frames = self.play([elements()[0], glow, ship], "scene.json")
        result = self.verify_video(frames[np.maximum(TICKS, 60)], *h264(), code=1)
        self.assert_causes(result, ("clock", None))

    def test_a_mistake_does_not_choose_the_matrix_of_a_stream_with_no_tag(self):
        self.write_picture("sky.png", smooth_noise(1, WIDTH, HEIGHT, 8) // 8 + np.uint8([20, 170, 40]))
        greener = np.clip(self.play(elements(), "scene.json") * [1.0, 1.3, 1.0], 0, 255)
        result = self.verify_video(greener, *h264(18, "bt601", tagged=False), code=1)
        self.assertEqual(result["source"]["yuv"]["matrix"], 601)
