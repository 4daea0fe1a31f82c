"""A page says what the result says, and shows the user's own files."""

import json

import numpy as np
from PIL import Image

from support.page import compose, page_data
from support.video import VideoTest


class ReportTruth(VideoTest):
    def page(self, *args, **options):
        self.blitref(*args, "--report", "page.html", **options)
        return page_data(self.dir / "page.html")

    def write_folders(self, **levels):
        for folder in "game", "port":
            (self.dir / folder).mkdir()
        for name, level in levels.items():
            self.write_picture(f"game/{name}.png", np.zeros((8, 8, 3)))
            self.write_picture(f"port/{name}.png", np.full((8, 8, 3), level))

    def write_ramp(self):
        keys = [{"t": 0}, {"t": 20, "x": 40}, {"t": 60, "x": 40}]
        scene = self.write_scene(size=[64, 16], elements=[{"name": "a", "fill": [8, 8], "keys": keys}])
        return self.rendered(scene, 64, 16)

    def test_the_capture_is_the_file_as_it_was_saved(self):
        noise = np.random.default_rng(1).integers(40, 220, (32, 48, 3))
        self.write_scene(size=[48, 32], sprites={"a": {"file": self.write_picture("a.png", noise)}},
                         elements=[{"name": "a", "sprite": "a"}])
        with Image.open(self.dir / "a.png") as picture:
            picture.save(self.dir / "shot.jpg", quality=60)
            picture.resize((72, 48), Image.BILINEAR).save(self.dir / "large.png")
        for command in ["verify", "scene.json", "-t", 0], ["diff", "--undo", "a.png"]:
            [view] = self.page(*command, "shot.jpg")["views"]
            np.testing.assert_array_equal(compose([48, 32], view["reference"], view["capture"]),
                                          self.read_picture("shot.jpg"))
            [view] = self.page(*command, "large.png", "--resize")["views"]
            np.testing.assert_array_equal(compose([72, 48], view["file"]), self.read_picture("large.png"))

    def test_folders_are_named_and_a_missing_picture_is_called_so(self):
        self.write_folders(one=0, two=9)
        (self.dir / "port/one.png").unlink()
        page = self.page("diff", "game", "port", code=1)
        self.assertEqual(page["subjects"], [["reference", "game"], ["capture", "port"]])
        row = page["tables"][0]["rows"][0]
        self.assertEqual((row["cells"][2]["word"], row["page"]["result"]["state"]), ("missing", "missing"))

    def test_all_regions_are_counted(self):
        dots = np.zeros((100, 160, 3))
        dots[::20, ::20] = 255
        self.write_picture("a.png", dots * 0)
        self.write_picture("b.png", dots)
        self.assertEqual(self.page("diff", "a.png", "b.png", code=1)["result"]["total_regions"], 40)

    def test_a_case_is_what_its_row_says(self):
        self.write_folders(faint=1, strong=99, same=0)
        same = {"reference": "game/same.png", "capture": "port/same.png"}
        (self.dir / "bad.png").write_text("no picture")
        (self.dir / "suite.json").write_text(json.dumps([
            {"name": "folders", "reference": "game", "capture": "port"},
            {"name": "fixed", **same, "expect": "differs", "reason": "a known fault"},
            {"name": "gone", **same, "capture": "gone.png"}, {"name": "bad", **same, "capture": "bad.png"}]))
        rows = self.page("suite", "suite.json", code=1)["tables"][0]["rows"]
        rows = {row["cells"][0]: row for row in rows}
        self.assertEqual(rows["folders"]["page"]["subjects"][1][1], "port/strong.png")
        self.assertEqual([rows[name]["cells"][2]["word"] for name in ("fixed", "gone", "bad")],
                         ["unexpected pass", "missing", "error"])
        self.assertIn({"label": "expected", "text": "something else: a known fault"}, rows["fixed"]["notes"])
        self.assertTrue(rows["bad"]["page"]["result"]["summary"].startswith("bad.png"))

    def test_each_pane_of_two_recordings_has_its_own_frame_number(self):
        frames = self.write_ramp()[:20]
        page = self.page("diff", self.encode("a.mkv", frames), self.encode("b.mkv", frames[4:]))
        self.assertEqual({view["reference_frame"] - view["frame"] for view in page["views"]}, {4})

    def test_motion_is_headed_by_its_worst_source(self):
        frames = self.write_ramp()
        stepping = frames[np.arange(len(frames)) // 4 * 4]
        page = self.page("motion", "scene.json", self.encode("good.mkv", frames),
                         self.encode("bad.mkv", stepping))
        self.assertEqual(page["motion_verdict"], "differs")
        self.assertIn("bad.mkv", page["result"]["summary"])
        self.assertLess(page["timeline"]["start"], 21)
        self.assertEqual([series["y"][-1] for series in page["timeline"]["charts"][0]["series"]], [20, 5])

    def test_fit_draws_the_law_and_claims_none_for_joined_samples(self):
        page = self.page("fit", "-", "--keys", "0:0,40:200",
                         stdin=" ".join(map(str, range(50, 115, 5))).encode())
        law = page["charts"][0]["series"][0]
        self.assertEqual((law["x"], law["y"]), ([0, 40], [0, 200]))
        noise = " ".join(map(str, np.random.default_rng(1).integers(0, 255, 28)))
        page = self.page("fit", "-", stdin=noise.encode(), code=1)
        self.assertNotIn("28 of 28", str(page["result"]["notes"]) + page["result"]["summary"])
        self.assertEqual([series["name"] for series in page["charts"][0]["series"]], ["Measured"])

    def curves(self, page, name):
        """The declared and the measured values of the element's first chart, by frame."""
        element = next(element for element in page["elements"] if element["name"] == name)
        return [dict(zip(series["x"], series["y"])) for series in element["charts"][0]["series"][:2]]

    def holds(self, page):
        return page["timeline"]["charts"][0]["marks"][0]["spans"]

    def test_a_stepping_recording_is_plotted_against_the_declared_ramp(self):
        frames = self.write_ramp()
        page = self.page("verify", "scene.json", self.encode("a.mkv", frames[np.arange(61) // 4 * 4]), code=1)
        declared, measured = self.curves(page, "a")
        self.assertEqual(len({declared[frame] for frame in range(4, 18)}), 14)
        self.assertEqual([measured[frame] for frame in range(12)], [0] * 4 + [8] * 4 + [16] * 4)
        self.assertLess(page["timeline"]["start"], 21)
        self.assertEqual(len(page["views"]), 61)

    def test_a_slow_recording_is_not_shaded_as_a_hold(self):
        frames = self.write_ramp()
        page = self.page("verify", "scene.json", self.encode("a.mkv", frames[np.arange(122) // 2]), code=1)
        np.testing.assert_allclose(self.holds(page), [[20, 60]], atol=1)

    def test_a_late_group_is_measured_and_what_is_right_is_measured_as_right(self):
        def write(name, late):
            keys = [{"t": 0}, {"t": 10 + late}, {"t": 40 + late, "x": 30}]
            return self.write_scene(name, size=[96, 32], length=70, elements=[
                {"name": "rays", "fill": [12, 12], "keys": [{"t": 0, "y": 18}, {"t": 69, "x": 69}]},
                {"name": "title", "keys": keys, "children": [{"name": "logo", "fill": [8, 8]}]}])

        self.blitref("render", write("port.json", 10), "-o", "port.mkv")
        page = self.page("verify", write("scene.json", 0), "port.mkv", code=1)
        declared, measured = self.curves(page, "title")
        self.assertEqual((declared[30], measured[30]), (20, 10))
        declared, measured = self.curves(page, "rays")
        self.assertEqual(measured, declared)

    def test_a_convention_comes_with_the_option_that_accepts_it(self):
        noise = np.random.default_rng(1).integers(0, 255, (12, 12, 3))
        sprites = {"a": {"file": self.write_picture("a.png", noise)}}
        for name, x in ("scene.json", [4.4, 20.7]), ("port.json", [4, 20]):
            self.write_scene(name, size=[40, 24], sprites=sprites, elements=[
                {"name": f"a{i}", "sprite": "a", "keys": [{"t": 0, "x": x[i], "y": 4}]} for i in (0, 1)])
        self.blitref("render", "port.json", "-t", 0, "-o", "shot.png")
        page = self.page("verify", "scene.json", "shot.png", "-t", 0, code=1)
        self.assertIn(True, [cause["convention"] for cause in page["result"]["causes"]])
        self.assertIn("--accept whole-pixels", page["result"]["notes"][0]["text"])
        page = self.page("verify", "scene.json", "shot.png", "-t", 0, "--accept", "whole-pixels")
        self.assertEqual(page["result"]["notes"][0], {"label": "accepted", "text": "whole-pixels"})
