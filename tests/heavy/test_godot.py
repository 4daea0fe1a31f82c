"""`verify` on a real engine: Godot 3 playing a scene file through examples/godot."""

import os
import subprocess

import numpy as np
from PIL import Image

from support.command import DATA, ROOT, CommandTest

SCENE = DATA / "captures" / "scene.json"


class GodotTest(CommandTest):
    def play(self, scene, t, code=0):
        done = subprocess.run(
            ["xvfb-run", "-a", "-f", self.dir / "xauthority",
             "godot3-runner", "--path", ROOT / "examples" / "godot",
             "--audio-driver", "Dummy", "-s", "play.gd",
             f"--scene={self.dir / scene}", f"--time={t}", f"--capture={self.dir / 'godot.png'}"],
            env={**os.environ, "LIBGL_ALWAYS_SOFTWARE": "1", "HOME": str(self.dir)},
            capture_output=True, text=True, timeout=300)
        self.assertEqual(done.returncode, code, done.stderr)
        return done.stderr

    def test_the_title_screen_matches(self):
        for t in [10, 30, 100]:
            with self.subTest(t):
                self.play(SCENE, t)
                self.assertEqual(self.json("verify", SCENE, "godot.png", "-t", t)["verdict"], "match")

    def test_a_capture_of_another_time_differs(self):
        self.play(SCENE, 34)
        first = self.json("verify", SCENE, "godot.png", "-t", 30, code=1)["causes"][0]
        self.assertEqual((first["cause"], first["element"]), ("clock", None))

    def test_atlases_keys_mirrors_and_nesting_match(self):
        pixels = np.random.default_rng(1).integers(0, 256, (16, 24, 3))
        pixels[4:9, 3:20] = (255, 0, 255)
        self.write_picture("atlas.png", pixels)
        indexed = Image.fromarray(np.arange(64, dtype=np.uint8).reshape(8, 8) % 5, "P")
        indexed.putpalette([255, 0, 0, 0, 255, 0, 0, 255, 0, 0, 0, 255, 255, 255, 0])
        indexed.save(self.dir / "indexed.png", transparency=bytes([100, 255, 180]))
        scene = self.write_scene(size=[120, 90], background="#304860", sprites={
            "part": {"file": "atlas.png", "rect": [5, 2, 12, 10]},
            "keyed": {"file": "atlas.png", "key": "#ff00ff"},
            "indexed": {"file": "indexed.png", "key": 1},
        }, elements=[
            {"name": "keyed", "sprite": "keyed", "keys": [{"t": 0, "x": 60, "y": 50, "scale": [-2, 2]}]},
            {"name": "indexed", "sprite": "indexed", "keys": [{"t": 9, "x": 80, "y": 50, "scale": 4}]},
            {"name": "group", "pivot": [10, 4], "loop": 10, "keys": [
                {"t": 0, "x": 30, "y": 9, "scale": [2, 1.5], "tint": "#ffc080"},
                {"t": 10, "rotate": 40, "alpha": 90},
            ], "children": [
                {"name": "part", "sprite": "part", "keys": [{"t": 0, "rotate": -25}]},
                {"name": "bar", "fill": [30, 5], "blend": "add",
                 "keys": [{"t": 0, "y": 6, "tint": "#2080c0"}]},
            ]},
        ])
        self.play(scene, 4.5)
        self.assertEqual(self.json("verify", scene, "godot.png", "-t", 4.5)["verdict"], "match")

    def test_a_blend_that_the_player_lacks_is_refused(self):
        scene = self.write_scene(elements=[{"name": "shade", "fill": [4, 4], "blend": ["DESTCOLOR", "ZERO"]}])
        self.assertIn("shade: this player blends only with over and add", self.play(scene, 0, code=2))
