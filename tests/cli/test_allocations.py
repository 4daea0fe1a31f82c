"""Each command with its allocations failing in turn, and with Ctrl-C at each of them: see failing/main.c.

BLITREF_EVERY=1000000 tries every allocation of the larger commands too, which takes long.
"""

import json
import os
import shutil
import subprocess

import numpy as np
from PIL import Image

from support import direct3d
from support.command import BLITREF, DATA
from support.sylpheed import item, key, layout, solid, table, write_archive, z1
from support.video import VideoTest, h264

FAILING = BLITREF.parent / "tests" / "failing" / "failing"
EVERY = os.environ.get("BLITREF_EVERY", "250")
PAGE = "--report out/page.html"
RECEIPT = "--receipt out/receipt.json"

NOTES = """# Notes

Instrument: [via: disc]

- [settled] The tile moves ([receipt](trace.receipt), [scene](scene.json)). [via: our-renderer]
- <a id="glow"></a>[open] It adds ([receipt](verify.json), [gone](gone.md), [wiki](notes)). [via: capture]
  - It is brighter, [as above](#glow). [via: our-renderer]
- [flagged] So the port is wrong ([why](#glow), [lost](lost.json)).
"""


class Allocations(VideoTest):
    def setUp(self):
        super().setUp()
        shutil.copytree(DATA / "small", self.dir, dirs_exist_ok=True)

    def survives(self, *commands, mode="fail"):
        """Each command is its words, or those and its exit code if that is not 0."""
        for command in commands:
            words, code = (command, 0) if isinstance(command, str) else command
            with self.subTest(words):
                done = subprocess.run([FAILING, mode, EVERY, *words.split()],
                                      cwd=self.dir,
                                      capture_output=True,
                                      text=True,
                                      errors="replace")
                left = self.dir / "said"
                last = left.read_text(errors="replace") if left.exists() else ""
                left.unlink(missing_ok=True)
                self.assertEqual(done.returncode, 0, done.stderr + last)
                self.assertTrue(done.stdout.startswith(f"exit {code};"), done.stdout)

    def test_two_pictures(self):
        for name, t in ("a.png", 0), ("b.png", 2):
            self.blitref("render", "scene.json", "-t", t, "-o", name)
        self.survives((f"verify a.png b.png {PAGE}", 1))

    def test_locate(self):
        self.blitref("render", "scene.json", "-t", 2, "-o", "shot.png")
        self.survives("locate shot.png --from scene.json -t 2 -o out/found.json --json",
                      "locate shot.png scene.json -o out/found.json")

    def write_json(self, name, value):
        (self.dir / name).write_text(json.dumps(value))

    def changed(self, name, old, new, source="scene.json"):
        text = (self.dir / source).read_text()
        self.assertIn(old, text)
        (self.dir / name).write_text(text.replace(old, new))
        return name

    def write_captures(self):
        self.blitref("render", "scene.json", "-o", "frames/%d.png")
        self.blitref("render", self.changed("over.json", '"add"', '"over"'), "-o", "wrong/%d.png")
        frame = self.read_picture("frames/2.png")
        self.write_picture("large.png", np.pad(frame.repeat(2, 0).repeat(2, 1), ((0, 0), (4, 4), (0, 0))))
        Image.open(self.dir / "frames/2.png").resize((24, 24), Image.BILINEAR).save(self.dir / "smooth.png")
        self.write_picture("mask.png", np.pad(np.full((2, 2), 255), (0, 14)))

    def write_suites(self):
        self.write_captures()
        self.write_json("stills.json", [{"scene": "scene.json", "capture": "frames/2.png", "t": 2},
                                        {"scene": "scene.json", "capture": "gone.png"}])
        self.write_json("pairs.json", [{
            "reference": "frames/2.png",
            "capture": "wrong/2.png",
            "mask": "mask.png"
        }, {
            "reference": "frames",
            "capture": "wrong"
        }])
        self.write_json("moving.json", [{"scene": "scene.json", "capture": "frames"}])
        self.write_json("cause.json", [{"scene": "scene.json", "capture": "wrong/2.png", "t": 2,
                                        "expect": "differs", "cause": "alpha", "element": "glow"}])

    def write_fade(self):
        """A fade, a hold and a slide, and recordings of them with a mistake each."""
        keys = [{"t": 0, "alpha": 0}, {"t": 6, "alpha": 255}, {"t": 10}, {"t": 15, "x": 10}]
        self.write_scene("fade.json", size=[16, 8], elements=[{"name": "box", "fill": [4, 4], "keys": keys}])
        frames = self.rendered("fade.json", 16, 8)
        self.write_frames("whole", frames)
        self.write_frames("uneven", frames[[2, 3, 3, 5, 6, 7, 8, 9, 10, 11, 13, 14]])
        self.write_frames("steps", frames[np.arange(16) // 4 * 4])
        self.write_frames("boxed", np.pad(frames.repeat(2, 1).repeat(2, 2), ((0, 0), (2, 2), (0, 0), (0, 0))))
        return frames

    def write_disc(self):
        dot = solid((9, 200, 9, 255), (2, 2), status=0x102, placement=1, standard=(32, 24))
        inner = layout([item("dot.t32", key(0), key(3, roll=90), state=8)], {"dot.t32": dot}, end=3, wait=1)
        items = [
            item("logo.t32", key(0), button=1),
            item("inner.rat", key(0), parent=0),
            item("logo.t32", key(0)),
            item("fade.prm", key(0)),
            item("lost.t32", key(0), parent=1)
        ]
        write_archive(self.dir / "dat/GP.pak", {
            "eng\\title.prt": z1(layout(items, end=3, wait=1, size=(16, 12))), "eng\\logo.t32": z1(dot),
            "inner.rat": inner, "eng\\bad.t32": dot[:50]})
        write_archive(self.dir / "dat/tables.pak", {"files.tbl": table(
            {"part": [("path", "dat\\GP.pak+eng\\"), (0, "title.prt"), (1, "bad.t32")]})})
        (self.dir / "names.txt").write_text("eng/title.prt\n")

    def test_pictures_and_scenes(self):
        shutil.copy(DATA / "sylpheed/csharp/demo_digits.fnt", self.dir)
        self.changed("upper.json", "indexed.png", "INDEXED.PNG")
        self.survives(
            "info upper.json", "info UPPER.JSON",
            *(f"export {name} -o out/a.png"
              for name in ("indexed.png", "indexed.bmp", "frame.jpg", "colour.dds")),
            "export scene.json -o out", "export direct3d.json -o out/a.json", "export demo_digits.fnt -o out",
            "info scene.json colour.png demo_digits.fnt", "info scene.json demo_digits.fnt --json",
            "info --assumptions --json", "render scene.json -o out/%d.png --json", "render scene.json -o -",
            "render scene.json --sheet -o out/a.png", "render scene.json -o out/a.html",
            "explain scene.json -t 2 -p 6,7", f"explain direct3d.json -t 0 -p 1,1 --json {RECEIPT}",
            f"trace scene.json --json {RECEIPT}")

    def test_text_panels_and_meshes(self):
        shutil.copy(DATA / "fuzz/scene/features.json", self.dir)
        shutil.copy(DATA / "captures/icon.png", self.dir)
        shutil.copy(DATA / "fuzz/bmfont/xml.fnt", self.dir)
        shutil.copy(DATA / "captures/icon.png", self.dir / "a & b.png")
        self.write_scene("text.json", fonts={"f": {"file": "xml.fnt"}},
                         elements=[{"name": "e", "text": "AA", "font": "f"}])
        self.survives("export features.json -o out/a.json", "trace text.json")

    def test_game_data(self):
        self.write_disc()
        self.blitref("render", "dat/GP.pak+inner.rat", "-t", 0, "-o", "captures/inner@0.png")
        shutil.copy(self.dir / "colour.png", self.dir / "captures/stray.png")
        title = next(f["entry"] for f in self.json("info", "dat/GP.pak", code=2)["files"]
                     if "title" in f["file"])
        self.survives(("info dat --json", 2), ("info dat --find logo --json", 2),
                      "info dat/tables.pak+files.tbl --json", f"info dat/GP.pak+{title} --names names.txt",
                      ("export dat -o out --json", 2),
                      (f"render dat/GP.pak+{title} --assume prm=quad -t 1 -o out/a.png --json", 3),
                      ("suite dat captures --junit out/a.xml", 1))

    def test_stills(self):
        self.write_captures()
        self.survives(
            f"verify scene.json frames/2.png --json {PAGE} {RECEIPT}",
            (f"verify scene.json wrong/2.png -t 2 --json {PAGE}", 1),
            f"verify scene.json large.png -t 2 --exact --mask mask.png {PAGE}",
            "verify scene.json smooth.png -t 2 --resize", "verify scene.json frame.jpg",
            (f"diff frames/2.png wrong/2.png -o out/heat.png --json {PAGE}", 1),
            f"diff frames/2.png large.png --undo {PAGE}")

    def test_folders_of_pictures(self):
        self.write_captures()
        for folder, names in ("a", "same off gone"), ("b", "same off more"):
            (self.dir / folder).mkdir()
            for name in names.split():
                source = "wrong" if (folder, name) == ("b", "off") else "frames"
                shutil.copy(self.dir / source / "2.png", self.dir / folder / f"{name}.png")
        self.survives((f"diff a b -o out/heat --json {PAGE} {RECEIPT}", 1))

    def test_recordings(self):
        self.write_captures()
        self.write_fade()
        self.survives(
            f"verify fade.json uneven --json {PAGE}", ("verify fade.json steps --json", 1),
            "verify fade.json boxed --crop 0,0,15,8", (f"verify scene.json wrong {PAGE}", 1),
            "trace fade.json --from whole --json", f"diff whole uneven --json {PAGE}",
            (f"diff frames wrong/%d.png {PAGE} {RECEIPT}", 1), f"motion fade.json steps whole --json {PAGE}")

    def test_video(self):
        frames = self.write_fade()
        self.encode("a.mkv", frames)
        self.encode("a.mp4", frames.repeat(2, 1).repeat(2, 2), *h264(10))
        self.survives("render fade.json -o out/a.mkv", "render fade.json -o out/a.gif", "motion a.mp4",
                      "diff a.mkv whole")

    def test_suite(self):
        self.write_suites()
        self.survives((f"suite stills.json --json {PAGE} {RECEIPT}", 1), (f"suite pairs.json {PAGE}", 1),
                      f"suite moving.json {PAGE}", ("suite cause.json --junit out/a.xml", 1))

    def test_fit(self):
        (self.dir / "a.csv").write_text("t,x\n0,1.5\n1,3.5\n2,5.5\n3,7.5\n")
        (self.dir / "b.txt").write_text("0 17 34 51 68 85 85")
        self.survives(f"fit b.txt --json {PAGE}", "fit b.txt --keys 0:0,5:85",
                      "fit a.csv --column x --scene scene.json --element tile")

    def write_unknown_cell(self):
        (self.dir / "t.dds").write_bytes(direct3d.dds("P8", [[0, 1]], [(200, 0, 0, 64), (0, 200, 0, 255)]))
        self.write_scene("unknown.json", size=[2, 1], length=2, api="dx7",
                         sprites={"t": {"file": "t.dds", "key": 0, "palette_alpha": True}},
                         elements=[{"name": "e", "sprite": "t", "states": {"COLORKEYENABLE": 1}}])

    def test_direct3d(self):
        self.write_unknown_cell()
        self.blitref("render", "unknown.json", "--assume", "alpha-palette-key=drop", "-o", "frames/%d.png")
        device = direct3d.device("drop")
        device["formats"] = [{"name": "P8"}]
        self.write_json("probe.json", direct3d.receipt(device))
        vectors = json.loads(self.blitref("contract", "vectors").stdout)
        known = [case for case in vectors["cases"] if case["rgb"]][:2]
        vectors["cases"] = [*known, next(case for case in vectors["cases"] if not case["rgb"])]
        self.write_json("vectors.json", vectors)
        self.write_json("results.json", [{"id": case["id"], "rgb": "123456"} for case in vectors["cases"]])
        self.blitref("contract", "import", "probe.json", "-o", "card.json")
        self.survives(
            ("verify unknown.json frames/0.png -t 0 --json", 3), ("verify unknown.json frames", 3),
            ("explain unknown.json -t 0 -p 0,0 --json", 3), "export unknown.json -o out",
            "render unknown.json -t 0 --contract card.json -o out/a.png", "contract --json",
            "contract vectors -o out/a.json", "contract check vectors.json",
            ("contract check vectors.json --results results.json --json", 1),
            "contract import probe.json -o out/a.json --json")

    def test_claims(self):
        self.write_captures()
        (self.dir / "notes.md").write_text(NOTES)
        self.blitref("trace", "scene.json", "--receipt", "trace.receipt")
        self.blitref("explain", "scene.json", "-t", 2, "-p", "6,7", "--receipt", "verify.json")
        self.changed("scene.json", '"add"', '"over"')
        self.survives("claims . --json", "claims stale our-renderer notes.md --json",
                      ("claims check notes.md --json", 1))

    def test_ctrl_c_while_a_page_is_made(self):
        self.write_suites()
        (self.dir / "a.txt").write_text("0 17 34 51 68 85 85")
        self.survives(
            "render scene.json -o out/a.html", f"verify scene.json frames/2.png -t 2 {PAGE}",
            f"verify scene.json frames {PAGE}", f"motion frames {PAGE}", (f"diff frames wrong {PAGE}", 1),
            (f"suite pairs.json {PAGE}", 1), f"fit a.txt {PAGE}", mode="interrupt")
