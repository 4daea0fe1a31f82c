"""The scene file: each field's effect, and the message for each mistake."""

import json

import numpy as np
from PIL import Image

from support.command import CommandTest


class SceneFileTest(CommandTest):
    def frame(self, **fields):
        self.blitref("render", self.write_scene(**fields), "-t", 0, "-o", "out.png")
        return self.read_picture("out.png")

    def blended(self, sprite, element=None, **fields):
        self.write_picture("s.png", [[[101, 101, 101, 128]]])
        return self.frame(background="#505050", sprites={"s": {"file": "s.png", **sprite}},
                          elements=[{"name": "e", "sprite": "s", **(element or {})}], **fields)[0, 0, 0]

    def test_each_picture_reaches_its_sprite_when_they_are_too_large_to_hold_at_once(self):
        for i in range(8):
            side = 2100 if i % 2 else 1
            Image.new("L", (side, side), 10 * i).save(self.dir / f"{i}.png", compress_level=1)
        sprites = {str(i): {"file": f"{i}.png", "rect": [0, 0, 1, 1]} for i in range(8)}
        elements = [{"name": "e", "sprite": str(i), "keys": [{"t": 0, "x": i}]} for i in range(8)]
        row = self.frame(sprites=sprites, elements=elements)[0, :, 0]
        self.assertEqual(row.tolist(), list(range(0, 80, 10)))

    def test_every_spelling_of_a_blend(self):
        for blend, want in [("over", 90), ("add", 130), ("0x07010701", 90), ("0X01010101", 130),
                            ("0x00010001", 101), ([5, 6], 90), (["SRCALPHA", "ONE"], 130),
                            (["D3DBLEND_ONE", "inv_src_alpha"], 140), (["ONE", "ONE", "SUBTRACT"], 21),
                            (["BOTHSRCALPHA", "ZERO"], 90),
                            ({
                                "color": ["BLENDFACTOR", "ZERO"],
                                "constant": [51, 0, 0, 0]
                            }, 20)]:
            with self.subTest(blend):
                self.assertEqual(self.blended({"blend": blend}), want)
                self.assertEqual(self.blended({"blend": "add"}, {"blend": blend}), want)

    def test_premultiply_and_arithmetic(self):
        self.assertEqual(self.blended({"premultiply": False}), 140)
        self.assertEqual(self.blended({"premultiply": False}, {"blend": "add"}), 181)
        self.assertEqual(self.blended({"blend": [2, 1], "premultiply": True}), 50)
        self.assertEqual(self.blended({}, arithmetic="round"), 91)

    def test_an_atlas_neighbour_never_bleeds(self):
        self.write_picture("atlas.png", [[[255, 0, 0], [0, 90, 0], [0, 0, 255]]])
        frame = self.frame(
            sprites={name: {
                "file": "atlas.png",
                "rect": [x, 0, 1, 1]
            }
                     for x, name in enumerate("abc")}, elements=[{
                         "name": "e",
                         "sprite": "b",
                         "keys": [{
                             "t": 0,
                             "scale": 8
                         }]
                     }])
        self.assertTrue((frame == [0, 90, 0]).all())

    def test_keys_by_index_and_by_colour(self):
        picture = Image.frombytes("P", (2, 1), bytes([7, 8]))
        picture.putpalette([200, 0, 200] * 9)
        for name in ("indexed.png", "indexed.bmp"):
            picture.save(self.dir / name)
            frame = self.frame(sprites={"plain": {"file": name}, "s": {"file": name, "key": 7}},
                               elements=[{"name": "e", "sprite": "s"}])
            self.assertEqual(frame[0, :2, 0].tolist(), [0, 200])
        self.write_picture("rgb.png", [[[200, 0, 200], [200, 1, 200]]])
        frame = self.frame(sprites={"s": {
            "file": "rgb.png",
            "key": "#C800C8"
        }}, elements=[{
            "name": "e",
            "sprite": "s"
        }])
        self.assertEqual(frame[0, :2, 0].tolist(), [0, 200])

    def test_pivot_mirror_and_rotation(self):
        fill = {"name": "e", "fill": [3, 1], "pivot": [1, 0]}
        for key, covered in [({
                "scale": [-1, 1]
        }, [[4, 3], [4, 4], [4, 5]]), ({
                "rotate": 90
        }, [[3, 4], [4, 4], [5, 4]])]:
            frame = self.frame(elements=[{**fill, "keys": [{"t": 0, "x": 4, "y": 4, **key}]}])
            self.assertEqual(np.argwhere(frame[..., 0]).tolist(), covered)

    def test_a_file_saved_on_windows(self):
        (self.dir / "絵 art").mkdir()
        self.write_picture("絵 art/Dot.PNG", [[[9, 9, 9]]])
        scene = {"blitref": 1, "size": [1.0, 1], "sprites": {"s": {"file": "絵 ART\\dot.png"}},
                 "elements": [{"name": "e", "sprite": "s"}]}
        (self.dir / "s.json").write_text(json.dumps(scene, indent=2, ensure_ascii=False), "utf-8-sig",
                                         newline="\r\n")
        self.assertEqual(self.blitref("render", "s.json", "-o", "-").stdout, "\t\t\t")
        self.write_picture("絵 art/DOT.png", [[[1, 1, 1]]])
        self.assert_refused(["info", "s.json"], "letter case")

    def test_each_mistake_names_the_file_the_place_and_the_cause(self):
        self.write_picture("s.png", [[[1, 2, 3]]])
        (self.dir / "cut.png").write_bytes((self.dir / "s.png").read_bytes()[:45])

        def sprite(**fields):
            return {"sprites": {"s": {"file": "s.png", **fields}}}

        def element(**fields):
            return {"elements": [{"name": "box", "fill": [1, 1], **fields}]}

        deep = element()["elements"]
        for _ in range(64):
            deep = [{"name": "g", "children": deep}]
        for fields, *parts in [
            ({"blitref": 2, "new": 1}, "version 2"),
            ({"size": [0, 4]}, "size[0]", "found 0"),
            ({"size": [16384, 16384]}, "size", "limit"),
            ({"backgroud": "#000000"}, '"backgroud"', '"background"'),
            ({"background": "red"}, "background", "#rrggbb"),
            (sprite(blnd="add"), "sprites.s", '"blnd"', '"blend"'),
            (sprite(blend="addd"), "sprites.s.blend", '"add"'),
            (sprite(blend="0x01010102"), "sprites.s.blend", "no known meaning"),
            (sprite(blend=["ONE", "SRCALHPA"]), "blend[1]", '"SRCALPHA"'),
            (sprite(rect=[0, 0, 2, 1]), "sprites.s", "1x1"),
            (sprite(key=7), "sprites.s.key", "no palette"),
            (sprite(file="gone.png"), "sprites.s.file", "gone.png", "No such file"),
            (sprite(file="cut.png"), "cut.png", "cut off"),
            (sprite(file="scene.json"), "not a picture"),
            ({**sprite(), "elements": [{"name": "a", "sprite": "ss"}]}, "elements[0].sprite", 'mean "s"'),
            ({"elements": [{"fill": [1, 1]}]}, "elements[0]", '"name"'),
            (element(children=[]), "exactly one"),
            ({"elements": [{"name": "g", "children": [], "blend": "add"}]}, "no effect on a group"),
            (element(keys=[{"t": 0, "alpha": 256}]), "elements[0].keys[0].alpha", '"box"', "255"),
            (element(keys=[{"t": 0, "rotation": 5}]), '"rotate"'),
            (element(keys=[{"t": 2}, {"t": 1}]), "keys[1]", "ascend"),
            (element(keys=[{"t": 0, "scale": 1e8}]), '"box"', "tick 0", "limit"),
            (element(loop=0), "loop"),
            ({"elements": deep}, "limit of 64"),
        ]:
            with self.subTest(parts):
                self.assert_refused(["render", self.write_scene(**fields), "-t", 0, "-o", "x.png"],
                                    "scene.json", *parts)
        self.assertFalse((self.dir / "x.png").exists())

    def test_text_that_is_not_json(self):
        for text, *parts in [(b'{"blitref": 1,\n"size": [1, 1],}', "line 2"),
                             (b'{"blitref": 1, "blitref": 1}', "duplicate"),
                             ("{}".encode("utf-16"), "UTF-16"), (b"[" * 100000, "depth")]:
            (self.dir / "s.json").write_bytes(text)
            self.assert_refused(["trace", "s.json"], "s.json", *parts)
