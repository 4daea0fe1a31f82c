"""Wrong captures do not pass, right ones do not fail, and what is said of a failure is true."""

import json

import numpy as np
from PIL import Image

from support.title import HEIGHT, LENGTH, TICKS, WIDTH, TitleTest, elements, in_window, resized, smooth_noise
from support.video import SPLASH, h264

CLOCK = ("clock", None)
TEN_BITS = ("-c:v", "libx264", "-pix_fmt", "yuv420p10le", "-threads", "1")


class WrongCaptures(TitleTest):
    def test_frames_from_another_time(self):
        for name, ticks in [
            ("a later pose until it is due", np.maximum(TICKS, 70)),
            ("a flash of a later pose", [60, 60, *TICKS[2:]]),
            ("a flash of the last pose", [LENGTH - 1, *TICKS[1:]]),
            ("a skipped opening", [0, 0, 0, *TICKS[30:]]),
            ("tick 0 in place of the last", [*TICKS[:-1], 0]),
            ("the last key is never shown", [*TICKS[:-1], *[LENGTH - 2] * 20]),
            ("a stall of a quarter of a second", sorted([*TICKS, *[50] * 15])),
        ]:
            with self.subTest(name):
                self.assert_causes(self.verify(self.frames[ticks], code=1), CLOCK)
                self.assert_causes(self.verify_video(self.frames[ticks], *h264(), code=1), CLOCK)

    def test_a_last_picture_that_was_due_and_is_not_shown(self):
        self.assertIn("last picture", self.verify(self.frames[[*TICKS[:-1], LENGTH - 2]], code=3)["doubt"])

    def test_a_scene_may_start_again_once_it_has_ended(self):
        self.verify(self.frames[[*TICKS, *TICKS[:20]]])

    def test_a_scene_that_starts_and_ends_on_black(self):
        frames = self.rendered(SPLASH, 320, 180)
        for ticks, code in ([*range(255), *range(255)], 0), ([0, 1, *range(40, 255)], 3):
            self.json("verify", SPLASH, "-", code=code, stdin=frames[ticks].tobytes())

    def test_too_little_is_shown(self):
        black = self.frames.copy()
        black[:75] = 0
        for frames in black, self.frames[:3]:
            self.assertIn("under half", self.verify(frames, code=3)["doubt"])
        self.verify(self.frames[:20], "--ticks", "0:19")
        self.verify(self.frames[:20], "--ticks", "40:59", code=3)
        self.verify(self.frames, "--frames", "10:29")
        self.encode("few.mkv", self.frames[[0, 44, 88]], rate=60 / 44)
        self.assertIn("under half", self.json("verify", "scene.json", "few.mkv", code=3)["doubt"])

    def test_frames_that_are_named_must_show_the_scene(self):
        self.verify([*self.frames[:70] * 0, *self.frames[70:]], "--frames", "0:89", code=3)

    def test_frames_may_be_out_of_order_only_now_and_then(self):
        for swaps, code in (2, 0), (4, 1):
            order = TICKS.copy()
            for first in range(10, 10 + 20 * swaps, 20):
                order[[first, first + 1]] = first + 1, first
            self.verify(self.frames[order], code=code)
        self.assert_causes(self.verify(self.frames[TICKS // 6 * 6 + 5 - TICKS % 6], code=1), ("clock", None))

    def test_a_gif_of_sixty_frames_a_second(self):
        self.verify_video(self.frames, "-f", "gif", name="a.gif")

    def test_a_lead_in_passes_unless_it_hides_the_opening(self):
        desktop = np.repeat(smooth_noise(5, WIDTH, HEIGHT, 16)[None], 30, axis=0)
        self.assertEqual(self.verify([*desktop, *self.frames])["timing"]["leading"], 30)
        self.assertIn("first frames", self.verify([*desktop * 0, *self.frames[30:]], code=3)["doubt"])

    def test_a_flat_still_needs_its_time(self):
        fade = {
            "name": "fade",
            "fill": [WIDTH, HEIGHT],
            "keys": [{"t": 0, "tint": "#000000"}, {"t": 9, "alpha": 0}],
        }
        self.play([*elements(), fade], "scene.json")
        self.assertIn("-t", self.verify_still(self.frames[0] * 0, code=3)["doubt"])
        self.verify_still(self.frames[0] * 0, "-t", 0)

    def test_a_suite_tells_of_a_cut_and_of_unseen_ticks(self):
        self.cut(self.encode("cut.mkv", self.frames), 0.8)
        self.encode("late.mkv", self.frames[10:])
        self.encode("part.mkv", self.frames[10:30])
        cases = [
            {"name": name, "scene": "scene.json", "capture": f"{name}.mkv"}
            for name in ("cut", "late", "part")
        ]
        cases[2]["ticks"] = [10, 29]
        (self.dir / "suite.json").write_text(json.dumps({"cases": cases}))
        cut, late, part = self.json("suite", "suite.json", "--junit", "a.xml", code=3)["cases"]
        self.assertEqual((cut["verdict"], cut["cut_off"], part["verdict"]), ("undetermined", True, "match"))
        self.assertEqual((late["verdict"], late["unseen_ticks"]), ("match", [[0, 9]]))
        for text in self.blitref("suite", "suite.json", code=3).stdout, (self.dir / "a.xml").read_text():
            self.assertIn("cut off", text)
            self.assertIn("Ticks 0 to 9 are not", text)

    def test_diff_needs_most_of_each_recording(self):
        self.encode("all.mkv", self.frames)
        self.json("diff", "all.mkv", self.encode("one.mkv", self.frames[:1]), code=3)
        self.json("diff", "one.mkv", "all.mkv", code=3)
        self.cut(self.encode("cut.mkv", self.frames), 0.9)
        self.json("diff", "all.mkv", "cut.mkv", code=3)
        said = self.blitref(
            "diff", "all.mkv", self.encode("steps.mkv", self.frames[TICKS // 4 * 4]), code=1
        ).stdout
        self.assertNotIn("are the same", said)

    def test_diff_does_not_pair_a_flash_with_its_own_time(self):
        flash = self.encode("b.mkv", self.frames[[*TICKS[:9], 70, *TICKS[10:]]])
        self.assertEqual(
            self.json("diff", self.encode("a.mkv", self.frames), flash, code=1)["differing_frames"], 1
        )

    def test_diff_of_folders_compares_their_videos(self):
        for folder, frames in ("a", self.frames), ("b", self.frames // 2):
            (self.dir / folder).mkdir()
            self.write_picture(f"{folder}/still.png", self.frames[0])
            self.encode(f"{folder}/intro.mkv", frames[:9])
        self.assertIn("intro.mkv", self.blitref("diff", "a", "b", "--report", "page.html", code=1).stdout)
        self.json("diff", "a", "a")

    def test_ten_bits_excuse_no_more_than_eight(self):
        self.verify_video(self.frames, *TEN_BITS)
        self.verify_video(np.minimum(self.frames, 240) + 15, *TEN_BITS, code=1)


class RightCaptures(TitleTest):
    def test_codecs(self):
        for name, options in [
            ("a.mkv", "-c:v libx265 -pix_fmt yuv420p -x265-params log-level=none:pools=none:frame-threads=1"),
            ("a.webm", "-c:v libvpx -deadline realtime -cpu-used -8"),
            ("a.mkv", "-c:v libaom-av1 -pix_fmt yuv420p -usage realtime -cpu-used 8"),
            ("a.avi", "-c:v mpeg4"),
            ("a.gif", "-r 50"),
        ]:
            with self.subTest(options):
                self.verify_video(self.frames, *options.split(), name=name)

    def test_any_scale_and_surroundings(self):
        for width, height, how in (
            (240, 144, Image.BICUBIC),
            (213, 128, Image.NEAREST),
            (120, 72, Image.LANCZOS),
        ):
            scaled = resized(self.frames, width, height, how)
            bars = np.pad(scaled, ((0, 0), (11, 3), (20, 21), (0, 0)))
            for frames, x, y in (scaled, 0, 0), (bars, 20, 11), (in_window(scaled), 13, 27):
                with self.subTest(width=width, x=x):
                    for result in self.verify(frames), self.verify_still(frames[50]):
                        self.assertEqual(result["capture"]["viewport"], [x, y, width, height])

    def test_a_window_after_a_desktop_in_a_lossy_video(self):
        frames = in_window(self.frames, right=11, bottom=5)
        desktop = np.repeat(smooth_noise(9, *frames.shape[2:0:-1], 24)[None], 20, axis=0)
        capture = self.verify_video([*desktop, *frames], *h264())["capture"]
        self.assertEqual((capture["viewport"], capture["window"]), ([13, 27, WIDTH, HEIGHT], True))

    def test_a_changed_shape_is_a_cause_but_a_doubled_axis_is_not(self):
        self.assertTrue(self.verify(self.frames.repeat(2, 2))["exact"])
        self.verify_still(self.frames[50].repeat(2, 0))
        wide = resized(self.frames, 214, HEIGHT)
        for result in self.verify(wide, code=1), self.verify_still(wide[50], code=1):
            self.assert_causes(result, ("aspect", None))
        self.verify(wide, "--resize")

    def test_a_port_that_draws_at_another_size(self):
        large = self.rendered("scene.json", 360, 216, "--size", "360x216")
        for result in self.verify(large), self.verify_still(large[50], "--report", "page.html"):
            self.assertTrue(result["capture"]["native"])
        self.assertFalse(self.verify_still(resized(self.frames[50:51], 360, 216)[0])["capture"]["native"])
        large = large[50].copy()
        large[100:110, 9:18] = 255
        self.verify_still(large, code=1)
        self.verify_still(large, "--crop", f"10,0,{WIDTH - 10},{HEIGHT}")

    def test_a_saving_that_the_file_does_not_tell_of_is_undetermined(self):
        port = elements()
        port[1]["keys"][0]["x"] += 5
        for frame, code, causes in (self.frames[50], 3, []), (self.play(port)[50], 1, [("offset", "logo")]):
            Image.fromarray(frame).save(self.dir / "first.jpg", quality=70)
            for name in "a.png", "a.jpg":
                with self.subTest(name, code=code):
                    result = self.verify_still(
                        self.read_picture("first.jpg"), "-t", 50, code=code, name=name, quality=92
                    )
                    self.assert_causes(result, *causes)


class TrueStatements(TitleTest):
    def test_a_missing_element_is_not_late(self):
        result = self.verify_video(self.play([elements()[0], elements()[2]]), *h264(), code=1)
        self.assert_causes(result, ("missing", "logo"))
        self.assertNotIn("clock", [cause["cause"] for cause in result["causes"]])

    def test_a_late_element_is_one_cause_with_the_span_in_which_it_shows(self):
        port = elements()
        for key in port[1]["keys"][1:]:
            key["t"] += 10
        for options, span in ([], [21, 49]), (["--frames", "30:80"], [30, 49]):
            result = self.verify(self.play(port), *options, code=1)
            self.assert_causes(result, ("clock", "logo"))
            self.assertEqual(result["causes"][0]["frames"], span)

    def test_a_rival_must_hold_in_every_frame(self):
        port = elements()
        port[1]["keys"][2]["alpha"] = 150
        result = self.verify(self.play(port), code=1)
        self.assertEqual({cause["cause"] for cause in result["causes"]} - {"alpha", "alpha-128"}, set())

    def test_a_mistake_may_last_for_a_while_only(self):
        frames = self.frames.copy()
        frames[50:60] = self.play([elements()[0], elements()[2]])[50:60]
        result = self.verify(frames, code=1)
        self.assert_causes(result, ("missing", "logo"))
        self.assertEqual(result["causes"][0]["frames"], [50, 59])

    def test_what_fits_one_frame_alone_is_a_lead(self):
        port = elements()
        port[1]["keys"] += [{"t": 60}, {"t": 80, "x": 68}]
        result = self.verify(self.play(port), code=1)
        self.assert_causes(result, ("unexplained", None))
        self.assertIn("A lead, which fits one of them: `logo` is drawn off", result["causes"][0]["sentence"])
