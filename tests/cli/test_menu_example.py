"""The example menu, which uses most of what a scene file can say."""

import json
import shutil

import numpy as np

from support.command import ROOT, CommandTest


class Menu(CommandTest):
    def setUp(self):
        super().setUp()
        shutil.copytree(ROOT / "examples/menu", self.dir, dirs_exist_ok=True)

    def test_a_receipt_of_it_follows_its_text_and_its_panel(self):
        self.blitref("trace", "scene.json", "-t", 125, "--receipt", "r.json")
        used = json.loads((self.dir / "r.json").read_text())["fingerprints"]
        self.assertLessEqual({"text", "panel", "clip", "gradient"}, used.keys())

    def test_explain_names_perspective_a_mesh_and_what_a_clip_cuts_off(self):
        explain = ("explain", "scene.json", "-t", 125, "--pixel")
        self.assertIn("wrap repeat, in perspective, mipmap level", self.blitref(*explain, "300,450").stdout)
        self.assertIn("cursor (mesh, over)", self.blitref(*explain, "215,238").stdout)
        self.assertIn("cut off by its clip, 236x116 at 202,182", self.blitref(*explain, "236,178").stdout)
        self.assertEqual([draw["element"] for draw in self.json(*explain, "236,178")["clipped"]],
                         ["list[0] 'N'"])
        self.assertNotIn("clipped", self.json(*explain, "400,178"))

    def test_it_draws_the_manuals_picture_also_once_exported(self):
        self.blitref("export", "scene.json", "-o", "out/menu.json")
        for scene in ("scene.json", "out/menu.json"):
            self.blitref("render", scene, "-t", 125, "-o", "frame.png")
            np.testing.assert_array_equal(
                self.read_picture("frame.png"), self.read_picture(ROOT / "docs/images/menu.png")
            )
