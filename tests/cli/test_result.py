"""Each way that a check can come out: one document, which fits its schema and which every output shows."""

import json
import shutil
import xml.etree.ElementTree as ElementTree

import numpy as np
from jsonschema import Draft202012Validator
from PIL import Image

from cli.test_traces import moving
from support.command import DATA, ROOT
from support.page import page_data
from support.trace import ONE
from support.video import VideoTest, h264


def strict_validator():
    """The published schema lets a later version add keys. Here each key must be described."""
    schema = json.loads((ROOT / "schemas/result.schema.json").read_text())
    Draft202012Validator.check_schema(schema)
    for part in schema["$defs"].values():
        if "properties" in part:
            part["additionalProperties"] = False
    return Draft202012Validator(schema)


class Result(VideoTest):
    validator = strict_validator()

    def setUp(self):
        super().setUp()
        keys = [{"t": 0}, {"t": 12, "x": 12}, {"t": 24}, {"t": 36, "x": 24}]
        self.write_scene(size=[32, 16], elements=[{"name": "box", "fill": [8, 8], "keys": keys}])
        self.frames = self.rendered("scene.json", 32, 16)
        self.off = self.frames.copy()
        self.off[5, 15, 31] = 2
        self.write_picture("a.png", self.frames[5])
        self.write_picture("b.png", self.off[5])

    def result(self, command, code, files=("--report", "page.html", "--receipt", "receipt.json")):
        """The document of a command, once the text, the page and the receipt are seen to show it."""
        result = self.json(*command.split(), code=code)
        self.validator.validate(result)
        text = self.blitref(*command.split(), *files, code=code).stdout
        word = result.get("law", result.get("verdict"))
        self.assertEqual(text.splitlines()[0], (f"{word}: " if word else "") + result["summary"])
        for words in [*(note["text"] for note in result["notes"]),
                      *(cause["sentence"] for cause in result.get("causes", []))]:
            self.assertIn(words, text)
        if files:
            self.assertEqual(page_data(self.dir / "page.html")["result"], result)
            self.assertEqual(json.loads((self.dir / "receipt.json").read_text())["result"], result)
        return result

    def assert_says(self, *cases):
        for command, code, part in cases:
            with self.subTest(command):
                result = self.result(command, code)
                self.assertIn(part, "\n".join([result["summary"], *(n["text"] for n in result["notes"])]))

    def test_the_schema_refuses_a_wrong_document(self):
        result = self.result("diff a.png b.png", 1)
        for wrong in {"verdict": "fine"}, {"rmse": "1"}, {"kind": "still"}, {"regions": [{}]}, {"new": 1}:
            self.assertFalse(self.validator.is_valid({**result, **wrong}), wrong)

    def test_a_still(self):
        Image.open(self.dir / "a.png").resize((64, 32), Image.NEAREST).save(self.dir / "a.jpg", quality=90)
        shutil.copytree(DATA / "captures", self.dir / "shots")
        self.assert_says(("verify scene.json a.png", 0, "t=5 fits best"),
                         ("verify scene.json a.jpg -t 5", 0, "JPEG, quality 90"),
                         ("verify scene.json a.png -t 9", 1, "off by more than rounding"),
                         ("verify scene.json a.png -t 5 --tolerance 255", 3, "would have passed"),
                         ("verify shots/scene.json shots/capture-00.png -t 10", 0, "at t=10"),
                         ("verify shots/scene.json shots/capture-05.png -t 30", 1, "at t=30"),
                         ("verify shots/capture-01.png shots/capture-03.png", 1, "finding"))

    def test_two_pictures(self):
        self.write_picture("small.png", self.frames[5][:8])
        self.assert_says(("diff a.png a.png", 0, "exact, in 512 pixels"),
                         ("diff a.png b.png", 1, "1 of 512 (0.195%)"),
                         ("diff a.png b.png --tolerance 2", 0, "within the tolerance"),
                         ("diff a.png b.png --outliers 1", 0, "within the outliers"),
                         ("diff a.png b.png --tolerance 255", 3, "no picture could have failed"),
                         ("diff a.png small.png", 1, "32x8"))

    def test_two_folders_are_worst_first(self):
        pictures = {"same": self.frames[5], "faint": self.off[5], "far": self.frames[9],
                    "small": self.frames[5][:8]}
        for folder in "a", "b":
            (self.dir / folder).mkdir()
        for name, pixels in pictures.items():
            shutil.copy(self.dir / "a.png", self.dir / f"a/{name}.png")
            self.write_picture(f"b/{name}.png", pixels)
        self.assert_says(("diff a a", 0, "4 match, 0 differ"),
                         ("diff a a --tolerance 255", 3, "4 undetermined"),
                         ("diff a b", 1, "1 match, 3 differ"))
        rows = page_data(self.dir / "page.html")["tables"][0]["rows"]
        self.assertEqual([row["cells"][0] for row in rows], ["small.png", "far.png", "faint.png", "same.png"])
        (self.dir / "b/far.png").unlink()
        self.assert_says(("diff a b", 1, "2 differ, 1 missing or unreadable"))

    def test_two_recordings(self):
        self.write_frames("a", self.frames)
        self.write_frames("b", self.off)
        self.write_frames("steps", self.frames[np.arange(37) // 4 * 4])
        self.encode("a.mkv", self.frames)
        self.assert_says(("diff a.mkv a", 0, "37 frames are the same"), ("diff a.mkv b", 1, "1 of 37 frames"),
                         ("diff a.mkv b --tolerance 2", 0, "within the tolerance"),
                         ("diff a.mkv steps", 1, "under half"))

    def test_two_traces(self):
        moving().save(self.dir / "a.trace")
        moving(blend=ONE).save(self.dir / "b.trace")
        self.assert_says(("diff a.trace a.trace", 0, "in 3 frames"),
                         ("verify a.trace b.trace", 1, "in 3 frames"))

    def test_motion(self):
        self.write_frames("whole", self.frames)
        self.write_frames("long", self.frames[[*range(13), *[12] * 20, *range(13, 37)]])
        self.write_frames("start", self.frames[:10])
        self.assert_says(("motion scene.json whole", 0,
                          "the holds are right, and the ramps have their states"),
                         ("motion scene.json start", 0, "it spans no hold"),
                         ("motion scene.json", 0, "66.7%"),
                         ("motion scene.json long", 0, "a hold is not as declared"))
        self.assertEqual(page_data(self.dir / "page.html")["motion_verdict"], "differs")

    def test_a_recording(self):
        self.write_frames("late", self.frames[6:34])
        self.write_frames("early", np.concatenate([np.full_like(self.frames[:3], 90), self.frames]))
        self.write_frames("steps", self.frames[np.arange(37) // 4 * 4])
        self.encode("a.mp4", self.frames, *h264(10, "bt601", tagged=False))
        self.assert_says(("verify scene.json late", 0, "0 to 5"),
                         ("verify scene.json early", 0, "from tick -3"),
                         ("verify scene.json a.mp4", 0, "BT.601"),
                         ("verify scene.json steps", 1, "37 frames"),
                         ("verify scene.json late --tolerance 255", 3, "options hide"))

    def test_a_fit(self):
        for values, code, part in (([0, 6], 3, "cannot tell"),
                                   ([i * 37 % 41 for i in range(40)], 1, "no law"),
                                   ([i * 255 // 39 for i in range(40)], 0,
                                    "40 of 40 explained, rounding down")):
            (self.dir / "a.txt").write_text(" ".join(map(str, values)))
            self.assert_says(("fit a.txt --keys 0:0,39:255", code, part))

    def test_locate(self):
        sprite = np.random.default_rng(1).integers(0, 255, (8, 8, 3))
        self.write_picture("sprite.png", sprite)
        self.write_picture("shot.png", np.pad(sprite, ((3, 5), (9, 15), (0, 0))))
        self.assertIn("at 9,3", str(self.result("locate shot.png sprite.png -o found.json", 0, ())["notes"]))

    def test_a_suite_and_its_junit(self):
        still = {"scene": "scene.json", "capture": "a.png", "t": 5}
        late = {**still, "t": 9}
        failing = [late, {**still, "expect": "differs"}, {"reference": "a.png", "capture": "b.png"}]
        for cases, code, part in (([still, {**late, "expect": "differs", "reason": "it is late"}], 0,
                                   "2 passed"),
                                  ([still, {**still, "tolerance": 255}], 3, "1 undetermined"),
                                  (failing, 1, "3 failed")):
            (self.dir / "suite.json").write_text(json.dumps(cases))
            self.assert_says(("suite suite.json", code, part))
        result = self.json("suite", "suite.json", "--junit", "junit.xml", code=1)
        faults = ElementTree.parse(self.dir / "junit.xml").iter("failure")
        self.assertEqual([fault.get("message") for fault in faults],
                         [case["summary"] for case in result["cases"]])
