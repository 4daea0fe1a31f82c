"""No output takes the place of something that the user would miss."""

import json
from xml.etree import ElementTree

import numpy as np

from support.command import DATA, CommandTest

ARCHIVE = DATA / "sylpheed" / "csharp" / "demo_ui.pak"


class LostWork(CommandTest):
    def files(self):
        return {path: path.read_bytes() for path in self.dir.rglob("*") if path.is_file()}

    def test_export_stops_before_it_replaces_an_edited_file(self):
        self.blitref("export", ARCHIVE, "-o", "out")
        exported = self.files()
        self.blitref("export", ARCHIVE, "-o", "out")
        for suffix in ".json", ".png":
            edited, *others = sorted((path for path in exported if path.suffix == suffix), reverse=True)
            edited.write_bytes(exported[edited] + b"\n")
            for path in others:
                path.unlink()
            before = self.files()
            self.assert_refused(["export", ARCHIVE, "-o", "out"], edited.name, "--force")
            self.assertEqual(self.files(), before)
            self.blitref("export", ARCHIVE, "-o", "out", "--force")
            self.assertEqual(self.files(), exported)

    def test_a_named_scene_is_replaced_but_not_its_edited_sprites(self):
        self.write_scene(sprites={"a": {"file": self.write_picture("a.png", np.zeros((2, 2, 3)))}})
        self.blitref("export", "scene.json", "-o", self.write_scene("copy.json"))
        self.write_picture("copy.sprites/a.png", np.ones((2, 2, 3)))
        self.assert_refused(["export", "scene.json", "-o", "copy.json"], "a.png", "--force")

    def test_a_folder_of_heat_maps_replaces_only_heat_maps(self):
        ramp = np.arange(256).repeat(3).reshape(16, 16, 3)
        for folder in "game", "port", "mine":
            (self.dir / folder).mkdir()
        self.write_picture("mask.png", np.tril(np.ones((16, 16)), -12)[..., None] * [255, 255, 255])
        for name in "a", "z":
            self.write_picture(f"game/{name}.png", np.full_like(ramp, 255))
        for turn, options in enumerate([["--tolerance", 9, "--mask", "mask.png"], [], []]):
            for name in "a", "z":
                self.write_picture(f"port/{name}.png", np.rot90(ramp, turn))
            before = self.files()
            self.blitref("diff", "game", "port", "-o", "heat", *options, code=1)
            self.assertNotEqual(self.files(), before)
        for picture in ramp, ramp // 8:
            self.write_picture("mine/z.png", picture)
            before = self.files()
            self.assert_refused(["diff", "game", "port", "-o", "mine"], "mine/z.png", "--force")
            self.assertEqual(self.files(), before)
        self.blitref("diff", "game", "port", "-o", "mine", "--force", code=1)
        np.testing.assert_array_equal(self.read_picture("mine/z.png"), self.read_picture("heat/z.png"))

    def test_an_output_replaces_only_its_own_kind(self):
        self.write_picture("a.png", np.zeros((8, 8, 3)))
        self.write_picture("b.png", np.ones((8, 8, 3)))
        self.write_scene()
        (self.dir / "suite.json").write_text(json.dumps([{"reference": "a.png", "capture": "b.png"}]))
        (self.dir / "notes.md").write_text("my notes\n")
        writers = {
            "page.html": (["diff", "a.png", "b.png", "--report"], 1),
            "receipt.json": (["diff", "a.png", "b.png", "--receipt"], 1),
            "map.png": (["diff", "a.png", "b.png", "-o"], 1),
            "junit.xml": (["suite", "suite.json", "--junit"], 1),
            "vectors.json": (["contract", "vectors", "-o"], 0),
            "copy.json": (["export", "scene.json", "-o"], 0),
        }
        for name, (command, code) in writers.items():
            (self.dir / name).touch()
            for _ in range(2):
                self.blitref(*command, name, code=code)
        before = self.files()
        for name, (command, _) in writers.items():
            for other in {*writers, "notes.md"} - {name}:
                self.assert_refused([*command, other], other)
        self.assertEqual(self.files(), before)

    def test_junit_names_each_case_once_and_gives_each_failure_a_body(self):
        self.write_picture("a.png", np.zeros((8, 8, 3)))
        self.write_picture("b.png", np.ones((8, 8, 3)))
        cases = [{"reference": "a.png", "capture": capture} for capture in ("b.png", "b.png", "gone.png")]
        (self.dir / "suite.json").write_text(json.dumps({"cases": cases}))
        self.blitref("suite", "suite.json", "--junit", "junit.xml", code=1)
        written = list(ElementTree.parse(self.dir / "junit.xml").iter("testcase"))
        self.assertEqual(len({case.get("name") for case in written}), 3)
        for case in written:
            self.assertIn(case[0].get("message"), case[0].text)
