"""`verify` and `trace --from` on recordings of a port that is played here, one pose at a time."""

import copy
import csv
import io
import random

import numpy as np

from support.video import SPLASH, VideoTest, h264

WIDTH, HEIGHT, LENGTH = 96, 64, 61
ELEMENTS = [
    {
        "name": "ship",
        "fill": [16, 16],
        "keys": [{"t": 0, "x": 2, "y": 4, "tint": "#f0c060"}, {"t": 30, "x": 62}, {"t": 60, "x": 2}],
    },
    {
        "name": "glow",
        "fill": [48, 24],
        "blend": "add",
        "keys": [
            {"t": 0, "x": 24, "y": 32, "alpha": 0, "tint": "#90a0b0"},
            {"t": 20, "alpha": 255},
            {"t": 40, "alpha": 40},
            {"t": 60, "alpha": 240},
        ],
    },
]
TICKS = np.arange(LENGTH)
ROUGH = [t for t in range(5, LENGTH) if t not in (12, 33, 34) for _ in range(2 if t in (22, 47) else 1)]


def rekeyed(element, field, clock):
    """The element with a key on every frame, at its declared pose for the time `clock(frame, times)`."""
    times = [key["t"] for key in element["keys"]]
    values = np.interp([clock(t, times) for t in TICKS], times, [key[field] for key in element["keys"]])
    return {
        **element,
        "keys": [
            {**element["keys"][0], "t": int(t), field: int(v) if field == "alpha" else v}
            for t, v in zip(TICKS, values)
        ],
    }


def shaped(shape):
    def clock(t, times):
        start, end = next((a, b) for a, b in zip(times, times[1:] + [np.inf]) if t < b)
        return t if end == np.inf else start + (end - start) * shape((t - start) / (end - start))

    return clock


HOLD, EASED = shaped(lambda p: 0), shaped(lambda p: p * p * (3 - 2 * p))


class Recording(VideoTest):
    def setUp(self):
        super().setUp()
        self.frames = self.play(ELEMENTS, "scene.json")

    def play(self, elements, name="port.json", **fields):
        self.write_scene(
            name,
            size=[WIDTH, HEIGHT],
            background="#283848",
            elements=elements,
            **{"length": LENGTH, **fields}
        )
        return self.rendered(name, WIDTH, HEIGHT)

    def verify(self, frames, *options, code=0, scene="scene.json"):
        return self.json("verify", scene, "-", *options, code=code, stdin=np.asarray(frames).tobytes())

    def assert_timing(self, result, offset, dropped=0, repeated=0, rate=60):
        self.assertEqual(
            [result["timing"][key] for key in ("offset", "rate", "dropped", "repeated")],
            [offset, rate, dropped, repeated],
        )

    def assert_cause(self, result, cause, element):
        self.assertEqual(
            [
                (c["cause"], c["element"])
                for c in result["causes"]
                if c["group"] > 0 or c is result["causes"][0]
            ],
            [(cause, element)],
            result["causes"],
        )

    def test_a_render_is_exact(self):
        self.blitref("render", "scene.json", "-o", "a.mkv")
        result = self.json("verify", "scene.json", "a.mkv")
        self.assertTrue(result["exact"])
        self.assert_timing(result, 0)

    def test_a_late_start_drops_and_repeats_belong_to_the_capture(self):
        for source in self.write_frames("f", self.frames[ROUGH]), self.encode(
            "a.mp4", self.frames[ROUGH], *h264()
        ):
            result = self.json("verify", "scene.json", source)
            self.assert_timing(result, 5, 3, 2)
            self.assertIn({"cause": "unrecorded", "element": None, "ticks": [0, 4]}, result["blind_spots"])

    def test_other_frame_rates(self):
        self.assert_timing(self.verify(self.frames[7::2], "--rate", 30), 7)
        self.assert_timing(self.verify(np.repeat(self.frames, 2, axis=0), "--rate", 120), 0)
        self.assert_timing(self.verify(self.frames[np.arange(50) * 6 // 5], "--rate", 50), 0)
        self.encode(
            "gaps.mkv",
            self.frames,
            "-vf",
            "select='not(eq(n,9)+eq(n,40))'",
            "-fps_mode",
            "vfr",
            "-c:v",
            "ffv1",
        )
        self.assert_timing(self.json("verify", "scene.json", "gaps.mkv"), 0, 2)

    def test_a_start_on_the_way_back_is_not_taken_for_the_way_out(self):
        frames = self.play(ELEMENTS[:1], "scene.json")
        self.assert_timing(self.verify(frames[35:], "--ticks", "35:60"), 35)

    def test_a_later_turn_of_a_loop(self):
        looping = {**ELEMENTS[0], "loop": 20}
        late = {
            "name": "late",
            "fill": [9, 9],
            "keys": [{"t": 50, "y": 40, "alpha": 0}, {"t": 60, "alpha": 255}],
        }
        self.assert_timing(self.verify(self.play([looping, late], "scene.json")[23:]), 23)

    def test_frames_before_and_after_the_scene(self):
        self.assert_timing(self.verify(self.frames[[0] * 6 + list(TICKS) + [60] * 9]), -6)
        junk = np.random.default_rng(1).integers(0, 256, (4, HEIGHT, WIDTH, 3), dtype=np.uint8)
        result = self.verify(np.concatenate([junk, self.frames, junk[:2]]))
        self.assert_timing(result, -4)
        self.assertEqual((result["timing"]["leading"], result["timing"]["trailing"]), (4, 2))

    def test_one_wrong_pixel_in_one_frame_fails(self):
        frames = self.frames.copy()
        frames[44, 60, 90] += 9
        result = self.verify(frames, code=1)
        self.assertEqual([(c["cause"], c["frames"]) for c in result["causes"]], [("unexplained", [44, 44])])
        self.verify(frames, "--outliers", 1)

    def test_the_wrong_speed(self):
        for speed in 0.5, 0.8, 1.25, 2:
            with self.subTest(speed):
                result = self.verify(self.frames[np.arange(0, LENGTH - 0.5, speed).astype(int)], code=1)
                self.assert_cause(result, "clock", None)
                self.assertAlmostEqual(result["timing"]["rate"], 60 * speed, delta=0.5)

    def test_a_modest_speed_is_told_from_the_drops_around_it(self):
        for speed, lost in (1.1, []), (0.9, []), (1.1, [25]), (1.25, [6, 22, 35]):
            with self.subTest(speed=speed, lost=lost):
                ticks = np.delete((np.arange(0, LENGTH - 0.5, speed) + 1e-9).astype(int), lost)
                result = self.verify(self.frames[ticks], code=1)
                self.assert_cause(result, "clock", None)
                self.assertAlmostEqual(result["timing"]["rate"], 60 * speed, delta=1)

    def test_many_scattered_drops_are_no_speed(self):
        lost = [4, 5, 8, 13, 22, 29, 32, 33, 37, 52, 56]
        self.assert_timing(self.verify(np.delete(self.frames, lost, axis=0)), 0, len(lost))

    def test_a_speed_that_is_not_proven_is_mentioned(self):
        timing = self.verify(np.delete(self.frames, [10, 30, 50], axis=0))["timing"]
        self.assertAlmostEqual(timing["possible_speed"], 1.05, delta=0.011)
        self.assertIsNone(self.verify(self.frames[ROUGH])["timing"]["possible_speed"])

    def test_a_late_element_in_a_late_start_with_drops(self):
        ship, glow = ELEMENTS
        frames = self.play([ship, rekeyed(glow, "alpha", lambda t, _: t - 6)])
        self.assert_cause(self.verify(frames[ROUGH], code=1), "clock", "glow")

    def test_swapped_channels(self):
        self.assert_cause(self.verify(self.frames[ROUGH][..., ::-1], code=1), "channel-swap", None)

    def test_a_long_stall(self):
        self.assert_cause(self.verify(self.frames[sorted([*TICKS, *[25] * 40])], code=1), "clock", None)

    def test_wrong_between_the_keys(self):
        ship, glow = ELEMENTS
        for cause, element, port in [
            ("hold", None, [rekeyed(ship, "x", HOLD), rekeyed(glow, "alpha", HOLD)]),
            ("hold", "glow", [ship, rekeyed(glow, "alpha", HOLD)]),
            ("easing", None, [rekeyed(ship, "x", EASED), rekeyed(glow, "alpha", EASED)]),
            ("easing", "ship", [rekeyed(ship, "x", EASED), glow]),
            ("clock", "glow", [ship, rekeyed(glow, "alpha", lambda t, _: t - 4)]),
        ]:
            frames = self.play(port)
            with self.subTest(cause=cause, element=element):
                self.assert_cause(self.verify(frames, code=1), cause, element)
                self.assert_cause(
                    self.json("verify", "scene.json", self.encode("a.mp4", frames, *h264()), code=1),
                    cause,
                    element,
                )

    def test_a_lone_element_whose_every_frame_is_right_at_some_time(self):
        self.play(ELEMENTS[1:], "scene.json")
        for cause, clock in ("hold", HOLD), ("easing", EASED):
            self.assert_cause(
                self.verify(self.play([rekeyed(ELEMENTS[1], "alpha", clock)]), code=1), cause, "glow"
            )

    def test_a_mover_that_is_smaller_than_the_usual_probe_sees(self):
        keys = [{"t": 0, "x": 2, "y": 2}, {"t": 12, "x": 26}, {"t": 24, "x": 62}]
        dot = {"name": "dot", "fill": [2, 2], "keys": keys}
        frames = self.rendered(self.write_scene("scene.json", size=[320, 180], elements=[dot]), 320, 180)
        self.assert_cause(self.verify(frames[np.arange(25) // 12 * 12], code=1), "hold", "dot")

    def test_a_lone_fade_that_is_too_faint_is_not_a_clock_that_runs_backwards(self):
        keys = [{"t": 0, "x": 24, "y": 16, "alpha": 0, "tint": "#607080"}, {"t": 30, "alpha": 255}]
        glow = {**ELEMENTS[1], "keys": [*keys, {"t": 60, "alpha": 0}]}
        self.play([glow], "scene.json")
        video = self.encode("a.mp4", self.play([{**glow, "blend": "over"}]), *h264(18))
        first = self.json("verify", "scene.json", video, code=1)["causes"][0]
        self.assertEqual((first["cause"], first["element"]), ("blend", "glow"))

    def test_the_smeared_colour_of_a_thin_bar_is_no_late_clock(self):
        veil = {"name": "veil", "fill": [80, 64], "keys": [{"t": 0, "alpha": 0}, {"t": 40, "alpha": 90}]}
        bar = {"name": "bar", "fill": [2, 50],
               "keys": [{"t": 0, "x": 36, "y": 7, "tint": "#808080"}, {"t": 20, "tint": "#8080ff"}]}
        plate = {"name": "plate", "fill": [30, 30],
                 "keys": [{"t": 0, "x": 50, "y": 9, "alpha": 0, "tint": "#00ff00"}, {"t": 30, "alpha": 255}]}
        scene = self.write_scene(size=[WIDTH, HEIGHT], background="#808000", elements=[veil, bar, plate])
        self.blitref("render", scene, "-o", "a.mp4")
        self.assertEqual(self.json("verify", scene, "a.mp4")["causes"], [])

    def test_an_encoder_that_lags_in_a_slow_fade_fails_no_right_port(self):
        def colour():
            return "#" + "".join(rng.choice(["00", "80", "ff"]) for _ in range(3))

        for seed in (14, 29, 33, 38, 43, 49, 55, 60, 81, 89, 94, 95, 101, 105):
            with self.subTest(seed):
                rng = random.Random(seed)
                background, alpha = colour(), rng.choice([60, 90])
                fade = [{"t": 0, "alpha": 0}, {"t": 60, "alpha": alpha}]
                elements = [{"name": "veil", "fill": [80, 64], "keys": fade}]
                for i in range(rng.choice([1, 5])):
                    width, start = rng.choice([1, 30]), rng.choice([0, 15])
                    first = {"t": start, "x": rng.randrange(60), "y": 9 * i + 3, "tint": colour(), "alpha": 0}
                    last = {"t": start + rng.choice([1, 30]), "alpha": 255}
                    elements.append({"name": f"line{i}", "fill": [width, 1], "keys": [first, last]})
                scene = self.write_scene(size=[WIDTH, HEIGHT], background=background, elements=elements)
                self.blitref("render", scene, "-o", "a.mp4", "--threads", "1")
                self.assertEqual(self.json("verify", scene, "a.mp4")["causes"], [])

    def test_the_alpha_that_a_canvas_stores_is_no_part_of_its_recording(self):
        scene = self.write_scene(size=[WIDTH, HEIGHT], elements=ELEMENTS[:1], api="d3d9", target="A8R8G8B8",
                                 background_alpha=145)
        self.blitref("render", scene, "-o", "a.mkv")
        self.assertTrue(self.json("verify", scene, "a.mkv")["exact"])

    def test_one_long_ramp(self):
        fade = {"name": "fade", "fill": [8, 8], "keys": [{"t": 0, "alpha": 0}, {"t": 400, "alpha": 200}]}
        frames, ticks = self.play([fade], "scene.json", length=401), np.arange(401)
        self.assert_cause(self.verify(frames[ticks * ticks // 400], code=1), "easing", "fade")
        self.assert_cause(self.verify(frames[ticks // 400 * 400], code=1), "hold", "fade")

    def test_a_drop_after_the_first_frame(self):
        self.assert_timing(self.verify(self.frames[[5, *range(7, LENGTH)]]), 5, 1)

    def test_steps_are_under_half_of_the_states(self):
        self.assert_cause(self.verify(self.frames[TICKS // 3 * 3], code=1), "steps", None)
        self.verify(self.frames[TICKS // 2 * 2])
        self.verify(self.frames[TICKS // 4 * 4][::2], "--rate", 30)

    def test_a_cause_of_a_still_is_given_once_with_its_span(self):
        port = copy.deepcopy(ELEMENTS)
        port[1]["blend"] = "over"
        frames = self.play(port)[ROUGH]
        result = self.verify(frames, code=1)
        self.assert_cause(result, "blend", "glow")
        self.assertEqual(result["causes"][0]["frames"], [0, len(ROUGH) - 1])
        self.assert_cause(
            self.json("verify", "scene.json", self.encode("a.mp4", frames, *h264(18)), code=1),
            "blend",
            "glow",
        )

    def test_colour_tags_are_followed_and_a_missing_one_is_settled_by_the_pixels(self):
        frames = self.play(
            [{**ELEMENTS[0], "keys": [{"t": 0, "tint": "#20e020"}, {"t": 60, "x": 60}]}], "scene.json"
        )
        for options, matrix, span in [
            (h264(matrix="smpte170m", full=True), 601, "full"),
            (h264(), 709, "limited"),
            (h264(tagged=False), 709, "limited"),
        ]:
            yuv = self.json("verify", "scene.json", self.encode("a.mp4", frames, *options))["source"]["yuv"]
            self.assertEqual((yuv["matrix"], yuv["range"]), (matrix, span))

    def test_an_upscale_between_bars(self):
        large = np.pad(self.frames[::2].repeat(2, 1).repeat(2, 2), ((0, 0), (0, 0), (16, 16), (0, 0)))
        self.assertEqual(self.verify(large, "--size", "224x128", "--rate", 30)["capture"]["scale"], 2)
        cropped = self.json("verify", "scene.json", self.encode("a.mkv", self.frames[:, :50]), code=3)
        self.assertIn("--viewport", cropped["doubt"])

    def test_what_cannot_be_judged_is_undetermined(self):
        noise = np.random.default_rng(2).integers(0, 256, (12, HEIGHT, WIDTH, 3), dtype=np.uint8)
        self.assertIn("cannot be placed", self.verify(noise, code=3)["doubt"])
        self.verify(self.frames * 0, code=3)
        self.assertIn("only a hold", self.verify(self.frames[[60] * 20], code=3)["doubt"])
        self.verify(self.frames, "--tolerance", 255, code=3)

    def test_a_recording_that_is_cut_off(self):
        self.cut(self.encode("a.mkv", self.frames), 0.5)
        result = self.json("verify", "scene.json", "a.mkv", code=3)
        self.assertTrue(result["cut_off"])
        self.assertEqual(result["blind_spots"][-1]["ticks"], [result["frames"], 60])
        self.assertIn("cut off", self.blitref("verify", "scene.json", "a.mkv", code=3).stdout)

    def test_the_splash(self):
        frames, ticks = self.rendered(SPLASH, 320, 180), np.arange(255)
        result = self.verify(frames[ticks // 4 * 4], scene=SPLASH, code=1)
        self.assert_cause(result, "steps", None)
        self.assertIn("The hold is right", result["causes"][0]["sentence"])
        self.assert_timing(self.verify(frames[100:], scene=SPLASH), 100)
        short = self.verify(np.delete(frames, range(100, 140), axis=0), scene=SPLASH, code=1)
        self.assertIn("lasts 2.77 s; the scene declares 3.43 s", short["causes"][0]["sentence"])

    def test_trace_recovers_alpha_and_position(self):
        ship, glow = ELEMENTS
        moved = {**ship, "keys": [{**ship["keys"][0], "y": 9}, *ship["keys"][1:]]}
        port = [moved, rekeyed(glow, "alpha", EASED)]
        self.encode("a.mkv", self.play(port)[3:])
        rows = list(
            csv.DictReader(io.StringIO(self.blitref("trace", "scene.json", "--from", "a.mkv").stdout))
        )
        self.assertEqual(len(rows), 2 * (LENGTH - 3))
        for row in rows:
            t = int(row["frame"]) + 3
            if row["element"] == "ship":
                self.assertEqual(
                    [row[key] for key in ("y", "measured_y", "measured_x", "measured_alpha")],
                    ["4", "9", str(2 + 2 * min(t, 60 - t)), "255"],
                )
            else:
                self.assertAlmostEqual(int(row["measured_alpha"]), port[1]["keys"][t]["alpha"], delta=1)

    def test_trace_names_what_it_assumed(self):
        keys = [{"t": 0, "alpha": 0}, {"t": 15, "alpha": 255}]
        scene = self.write_scene(elements=[{"name": "fade", "fill": [8, 8], "keys": keys}],
                                 caveats=[{"name": "guess", "text": "it is not known"}])
        self.blitref("render", scene, "-o", "frames/%d.png")
        self.assertIn("assumed guess", self.blitref("trace", scene, "--from", "frames").stderr)

    def test_trace_declares_by_the_clock_not_by_the_pixels(self):
        self.play(ELEMENTS[1:], "scene.json")
        self.encode("a.mkv", self.play([rekeyed(ELEMENTS[1], "alpha", HOLD)]))
        row = self.json("trace", "scene.json", "--element", "glow", "--from", "a.mkv")[30]
        self.assertEqual((row["t"], row["alpha"], row["measured_alpha"]), (30, 147, 255))
