"""Drawing a scene at another size than its own."""

import numpy as np

from support.command import CommandTest


class Resolution(CommandTest):
    def test_it_is_the_scene_under_a_scale_and_not_a_resized_frame(self):
        art = np.random.default_rng(2).integers(0, 256, (5, 5, 4))
        sprites = {"s": {"file": self.write_picture("s.png", art)}}
        elements = [{"name": "e", "sprite": "s", "keys": [{"t": 0, "x": 3.3, "y": 0.4, "rotate": 20}]}]
        group = {"name": "all", "keys": [{"t": 0, "scale": [3, 2.5]}], "children": elements}
        self.blitref(
            "render", self.write_scene(size=[24, 20], sprites=sprites, elements=[group]), "-o", "want.png"
        )
        scene = self.write_scene(sprites=sprites, elements=elements)
        self.assertEqual(self.json("render", scene, "--size", "24x20", "-o", "got.png")["size"], [24, 20])
        np.testing.assert_array_equal(self.read_picture("got.png"), self.read_picture("want.png"))

    def test_bad_sizes(self):
        for size, part in [("0x4", "--size"), ("1080p", "--size"), ("16384x16384", "limit")]:
            self.assert_refused(["render", self.write_scene(), "--size", size, "-o", "x.png"], part)
