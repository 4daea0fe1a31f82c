"""What each kind of page says first, for each way that a check can come out."""

import json
import shutil

import numpy as np

from support.page import page_data
from support.video import VideoTest, h264


class Headlines(VideoTest):
    def setUp(self):
        super().setUp()
        keys = [{"t": 0}, {"t": 12, "x": 12}, {"t": 24}, {"t": 36, "x": 24}]
        self.write_scene(size=[32, 16], elements=[{"name": "box", "fill": [8, 8], "keys": keys}])
        self.frames = self.rendered("scene.json", 32, 16)
        self.off = self.frames.copy()
        self.off[5, 15, 31] = 2
        self.write_picture("a.png", self.frames[5])
        self.write_picture("b.png", self.off[5])

    def page(self, command, code):
        self.blitref(*command.split(), "--report", "page.html", code=code)
        return page_data(self.dir / "page.html")

    def assert_headlines(self, *cases):
        for command, code, part in cases:
            with self.subTest(command):
                self.assertIn(part, self.page(command, code)["headline"])

    def test_two_pictures(self):
        self.write_picture("small.png", self.frames[5][:8])
        self.assert_headlines(
            ("diff a.png a.png", 0, "the same, exactly"), ("diff a.png b.png", 1, "1 pixel (0.195%) differs"),
            ("diff a.png b.png --tolerance 2", 0, "within the tolerance"),
            ("diff a.png b.png --outliers 1", 0, "but for the outliers"),
            ("diff a.png b.png --tolerance 255", 3, "No picture could have failed"),
            ("diff a.png small.png", 1, "32x8"))

    def test_two_folders_are_worst_first(self):
        pictures = {
            "same": self.frames[5],
            "faint": self.off[5],
            "far": self.frames[9],
            "small": self.frames[5][:8]
        }
        for folder in "a", "b":
            (self.dir / folder).mkdir()
        for name, pixels in pictures.items():
            shutil.copy(self.dir / "a.png", self.dir / f"a/{name}.png")
            self.write_picture(f"b/{name}.png", pixels)
        self.assert_headlines(("diff a a", 0, "Every pair matches, 4 in all"),
                              ("diff a b", 1, "3 of 4 pairs differ."),
                              ("diff a a --tolerance 255", 3, "4 of 4 pairs could not have failed"),
                              ("diff a b --tolerance 255", 1, "1 of 4 pairs differs."))
        rows = self.page("diff a b", 1)["tables"][0]["rows"]
        self.assertEqual([row["cells"][0] for row in rows], ["small.png", "far.png", "faint.png", "same.png"])

    def test_two_recordings(self):
        self.write_frames("a", self.frames)
        self.write_frames("b", self.off)
        self.write_frames("steps", self.frames[np.arange(37) // 4 * 4])
        self.encode("a.mkv", self.frames)
        self.assert_headlines(("diff a.mkv a", 0, "37 frames, exactly"),
                              ("diff a.mkv b", 1, "1 of 37 frames differs, by up to 2"),
                              ("diff a.mkv b --tolerance 2", 0, "within the tolerance"),
                              ("diff a.mkv steps", 1, "under half"))

    def test_motion(self):
        self.write_frames("whole", self.frames)
        self.write_frames("long", self.frames[[*range(13), *[12] * 20, *range(13, 37)]])
        self.write_frames("start", self.frames[:10])
        self.assert_headlines(
            ("motion scene.json whole", 0, "The holds are right, and the ramps have their states"),
            ("motion scene.json start", 0, "It spans no hold"), ("motion scene.json", 0, "66.7%"))
        self.assertEqual(self.page("motion scene.json long", 0)["verdict_word"], "moves otherwise")

    def test_a_recording(self):
        self.write_frames("late", self.frames[6:34])
        self.write_frames("early", np.concatenate([np.full_like(self.frames[:3], 90), self.frames]))
        self.encode("a.mp4", self.frames, *h264(10, "bt601", tagged=False))
        self.assertIn("0 to 5", json.dumps(self.page("verify scene.json late", 0)["notes"]))
        self.assertEqual(self.page("verify scene.json early", 0)["result"]["timing"]["offset"], -3)
        self.assertIn("BT.601", json.dumps(self.page("verify scene.json a.mp4", 0)["notes"]))
        self.assert_headlines(("verify scene.json late --tolerance 255", 3, "The options hide"))

    def test_a_fit(self):
        for values, code, part in (([0,
                                     6], 3, "cannot tell"), ([i * 37 % 41 for i in range(40)], 1, "No law"),
                                   ([i * 255 // 39 for i in range(40)], 0, "`linear`, rounded down")):
            (self.dir / "a.txt").write_text(" ".join(map(str, values)))
            self.assert_headlines(("fit a.txt --keys 0:0,39:255", code, part))

    def test_a_suite(self):
        still = {"scene": "scene.json", "capture": "a.png", "t": 5}
        expected = {**still, "t": 9, "expect": "differs", "reason": "it is late"}
        for cases, code, part in (([still, expected], 0, "Every case passed, 2 in all"),
                                  ([still, {
                                      **still, "tolerance": 255
                                  }], 3, "1 of 2 cases could not be decided"), ([{
                                      **still, "expect": "differs"
                                  }], 1, "1 of 1 case failed")):
            (self.dir / "suite.json").write_text(json.dumps(cases))
            self.assert_headlines(("suite suite.json", code, part))
