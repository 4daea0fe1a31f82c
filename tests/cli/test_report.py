"""What the report pages hold. tests/heavy/test_report_browser.py looks at them in a browser."""

import json
import shutil

import numpy as np

from support.command import DATA, CommandTest
from support.page import compose, page_data

CAPTURES = DATA / "captures"
SCENE = CAPTURES / "scene.json"
SPLASH = [{
    "name":
    "logo",
    "fill": [8, 8],
    "keys": [{
        "t": 0,
        "x": 4,
        "y": 4,
        "alpha": 0
    }, {
        "t": 20,
        "alpha": 255
    }, {
        "t": 40
    }, {
        "t": 60,
        "alpha": 0
    }]
}]


def marks(chart):
    return {mark["name"]: mark["spans"] for mark in chart["marks"]}


class ReportTest(CommandTest):
    def page(self, *args, option="--report", **options):
        self.blitref(*args, option, "page.html", **options)
        return page_data(self.dir / "page.html")

    def record(self, ticks):
        """A folder of frames that shows these ticks of the splash."""
        self.write_scene(size=[16, 16], elements=SPLASH)
        self.blitref("render", "scene.json", "-o", "all/%d.png")
        (self.dir / "port").mkdir()
        for frame, tick in enumerate(ticks):
            shutil.copy(self.dir / f"all/{tick}.png", self.dir / f"port/{frame}.png")

    def test_a_colour_between_the_sides_of_an_edge_is_outside_the_allowance(self):
        bar = {"name": "bar", "fill": [4, 2], "keys": [{"t": 0, "x": 2.5}]}
        self.write_scene(size=[8, 2], elements=[bar])
        white, black = [255] * 3, [0] * 3
        for grey, tolerance, wrong in [(128, 0, 1), (250, 0, 1), (250, 5, 0), (5, 5, 0), (6, 5, 1)]:
            rows = [[black] * 2 + [[edge] * 3] + [white] * 3 + [black] * 2 for edge in (grey, 0)]
            self.write_picture("capture.png", rows)
            page = self.page("verify", "scene.json", "capture.png", "-t", 0, "--tolerance", tolerance,
                             code=wrong)
            [view], size = page["views"], page["size"]
            gap = np.array(rows) - compose(size, view["reference"])
            outside = (-gap > compose(size, view["below"])) | (gap > compose(size, view["above"]))
            self.assertEqual(np.argwhere(outside.any(axis=2)).tolist(), [[0, 2]] * wrong)

    def test_a_still_holds_the_pixels_that_were_compared(self):
        page = self.page("verify", SCENE, CAPTURES / "capture-03.png", "-t", 30, code=1)
        self.assertEqual(page["result"],
                         self.json("verify", SCENE, CAPTURES / "capture-03.png", "-t", 30, code=1))
        self.blitref("render", SCENE, "-t", 30, "-o", "reference.png")
        [view], size = page["views"], page["size"]
        reference, capture = compose(size, view["reference"]), compose(size, view["reference"],
                                                                       view["capture"])
        np.testing.assert_array_equal(reference, self.read_picture("reference.png"))
        np.testing.assert_array_equal(capture, self.read_picture(CAPTURES / "capture-03.png"))
        self.assertGreater(abs(capture - reference).max(), 40)
        self.assertLess(abs(capture - compose(size, view["reference"], view["mistakes"][0])).max(), 8)
        outside = (capture < reference - compose(size, view["below"])) | (
            capture > reference + compose(size, view["above"]))
        self.assertEqual(outside.any(axis=2).sum(), page["result"]["wrong_pixels"])
        heat = compose(size, view["heat"])
        np.testing.assert_array_equal(heat[..., 0] != heat[..., 1],
                                      outside.any(axis=2) & (heat[..., 2] != 200))
        self.assertEqual(view["boxes"][page["cause_ids"][0][0] - 1], [120, 70, 400, 110])

    def test_a_match_lists_its_blind_spots(self):
        page = self.page("verify", SCENE, CAPTURES / "capture-00.png", "-t", 10)
        listed = [page["elements"][number - 1]["name"] for [number] in page["spot_ids"]]
        self.assertEqual(listed, [spot["element"] for spot in page["result"]["blind_spots"]])
        self.assertTrue(listed)

    def test_the_allowance_of_a_diff_is_its_tolerance_and_its_mask(self):
        self.write_picture("a.png", [[[9, 9, 9]] * 2])
        self.write_picture("mask.png", [[[0] * 3, [255] * 3]])
        [view] = self.page("diff", "a.png", "a.png", "--tolerance", 3, "--mask", "mask.png")["views"]
        self.assertEqual(compose([2, 1], view["above"]).tolist(), [[[3] * 3, [255] * 3]])

    def test_a_recording_marks_drops_repeats_and_holds(self):
        self.record([*range(10), *range(11, 50), 49, *range(51, 61)])
        page = self.page("verify", "scene.json", "port")
        found = marks(page["timeline"]["charts"][0])
        self.assertEqual((found["Dropped"][0], found["Repeated"], found["Declared hold"]),
                         ([10, 10], [[49, 49]], [[19, 39]]))
        declared, measured, keys = page["elements"][0]["charts"][0]["series"]
        self.assertEqual(keys["y"], [0, 255, 255, 0])
        self.assertAlmostEqual(measured["y"][measured["x"].index(5)], declared["y"][5], delta=1)

    def test_two_recordings_show_the_frames_that_were_paired(self):
        self.record(range(5, 61))
        page = self.page("diff", "all/%d.png", "port/%d.png")
        view = next(view for view in page["views"] if view["frame"] == 3)
        np.testing.assert_array_equal(compose([16, 16], view["reference"]), self.read_picture("all/8.png"))

    def test_motion_plots_what_is_shown_against_what_is_declared(self):
        self.record([tick // 4 * 4 for tick in range(61)])
        page = self.page("motion", "scene.json", "port")
        self.assertEqual(page["result"]["summary"],
                         "in `port` the holds are right, and the ramps lack states")
        declared, shown = page["timeline"]["charts"][0]["series"]
        self.assertGreater(max(filter(None, declared["y"])), 3 * max(shown["y"]))

    def test_standard_input_gets_charts_and_says_why_it_has_no_pictures(self):
        page = self.page("motion", "-", "--size", "1x1", stdin=bytes(range(30)))
        self.assertNotIn("views", page)
        self.assertIn("cannot be read twice", page["timeline"]["note"])

    def test_a_suite_is_worst_first(self):
        cases = [{
            "name": name,
            "scene": str(SCENE),
            "capture": str(CAPTURES / f"capture-{number}.png"),
            "t": 30
        } for name, number in [("right", "01"), ("faint", "05"), ("gone", "99"), ("swapped", "19")]]
        (self.dir / "suite.json").write_text(json.dumps(cases))
        rows = self.page("suite", "suite.json", code=1)["tables"][0]["rows"]
        self.assertEqual([row["cells"][0] for row in rows], ["gone", "swapped", "faint", "right"])
        self.assertEqual([len(row["cells"][1]["thumbnails"]) for row in rows], [0, 3, 3, 3])
        self.assertEqual(rows[2]["page"]["result"]["causes"][0]["element"], "flare_right")

    def test_the_player_has_each_frame_once(self):
        self.record([])
        page = self.page("render", "scene.json", option="-o")
        self.assertEqual(len(page["views"]), 41)
        for first, last, view in page["timeline"]["kept"]:
            for tick in range(first, last + 1):
                np.testing.assert_array_equal(
                    compose([16, 16], page["base"], page["views"][view]["reference"]),
                    self.read_picture(f"all/{tick}.png"))

    def test_pages_of_noise_stay_under_20_mb_and_say_what_they_kept(self):
        self.write_picture("noise.png", np.random.default_rng(1).integers(0, 256, (360, 700, 3)))
        self.write_scene(
            size=[640, 360], sprites={"noise": {
                "file": "noise.png"
            }}, elements=[{
                "name": "noise",
                "sprite": "noise",
                "keys": [{
                    "t": 0
                }, {
                    "t": 39,
                    "x": -39
                }]
            }])
        page = self.page("render", "scene.json", option="-o")
        self.assertLess((self.dir / "page.html").stat().st_size, 19e6)
        self.assertEqual(len(page["views"]), 40)
        self.assertIn("the rest are JPEG previews", page["timeline"]["note"])
        self.assertLess(np.diff([first for first, _, _ in page["timeline"]["kept"]]).max(), 5)
        exact = [view for view in page["views"] if "jpeg" not in view["reference"]]
        self.assertEqual(len(marks(page["timeline"]["charts"][0])["Exact picture"]), len(exact))
        self.assertLess(len(exact), len(page["views"]))
        page = self.page("motion", "scene.json")
        self.assertLess((self.dir / "page.html").stat().st_size, 19e6)
        self.assertIn(f"{len(page['views'])} of the 40 frames", page["timeline"]["note"])

    def test_names_cannot_end_the_data(self):
        name = "</script><!--<script>\u2028&"
        self.write_scene(elements=[{"name": name, "fill": [1, 1]}])
        self.assertEqual(self.page("render", "scene.json", option="-o")["elements"][0]["name"], name)

    def test_a_page_is_the_same_on_any_number_of_threads(self):
        pages = [
            self.page("render", SCENE, "--frames", "0:11", "--threads", threads, option="-o")
            for threads in (1, 3)
        ]
        self.assertEqual(*pages)
