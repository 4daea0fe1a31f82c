"""The fields that layouts add to the scene file, and that an export keeps all of a scene."""

import json

import numpy as np
from PIL import Image

from support.command import DATA, CommandTest


class Export(CommandTest):
    def assert_round_trip(self, scene, *args):
        self.blitref("export", scene, "-o", "one/copy.json")
        self.blitref("export", "one/copy.json", "-o", "two/copy.json")
        source, copy = (self.blitref("render", path, "-o", "-", *args, binary=True).stdout
                        for path in (scene, "one/copy.json"))
        self.assertTrue(source == copy and len(set(source[:1 << 16])) > 1)
        one, two = (json.loads((self.dir / name / "copy.json").read_text()) for name in ("one", "two"))
        self.assertEqual(one, two)
        self.assertEqual(*(self.blitref("trace", path).stdout for path in (scene, "one/copy.json")))

    def test_a_scene_of_real_size(self):
        self.assert_round_trip(DATA / "captures/scene.json", "--frames", "29:31")

    def test_atlases_keys_blends_and_numbers_with_no_short_form(self):
        random = np.random.default_rng(1)
        self.write_picture("atlas.png", random.integers(0, 256, (8, 8, 4)))
        indexed = Image.fromarray(random.integers(0, 4, (4, 4), dtype=np.uint8), "P")
        indexed.putpalette([200, 0, 0, 200, 0, 0, 0, 99, 0, 9, 9, 250])
        indexed.save(self.dir / "indexed.png")
        part = {"file": "atlas.png", "rect": [1, 2, 5, 4]}
        sprites = {"a": part, "A": {**part, "blend": "add", "premultiply": False},
                   "../b": {"file": "indexed.png", "key": 1, "blend": ["DESTCOLOR", "ONE", "REVSUBTRACT"]},
                   "": {"file": "atlas.png",
                        "key": "#%02x%02x%02x" % tuple(self.read_picture("atlas.png")[0, 0])}}
        keys = [{"t": 0, "x": 0.1 + 0.2, "scale": [1 / 3, 2]}, {"t": 2.5, "rotate": 33.3, "tint": "#80ff40"},
                {"t": 5, "y": 3, "alpha": 90, "scale": 1}]
        elements = [{"name": "e", "sprite": name, "keys": keys, "pivot": [1, i]}
                    for i, name in enumerate(sprites)]
        elements += [{"name": "g", "loop": 3, "keys": keys, "children": [
            {"name": "c", "sprite": "A", "blend": "over", "premultiply": True, "filter": "nearest"},
            {"name": "d", "sprite": "../b", "filter": "bilinear", "blend": "0x07010701"},
            {"name": "f", "fill": [2.5, 3],
             "blend": {"color": ["BLENDFACTOR", "ONE"], "constant": [9, 99, 0, 1]}}]}]
        self.assert_round_trip(self.write_scene(sprites=sprites, elements=elements, rate=29.97, length=8,
                                                background="#304050", arithmetic="round"))

    def test_a_scene_is_not_exported_over_itself(self):
        self.assert_refused(["export", self.write_scene(), "-o", "."], "this is an input")

    def test_a_hold_lengthens_a_stated_length(self):
        self.write_scene(clock={"wait": 1, "end": 3}, hold=2, length=10)
        self.assertEqual(self.json("info", "scene.json", "--hold", 5)["files"][0]["length"], 13)

    def test_a_wrong_field_names_its_place(self):
        def fill(name, **fields):
            return {"name": name, "fill": [1, 1], **fields}

        for fields, message in (
                ({"elements": [fill("a", follows="bse"), fill("base")]}, 'did you mean "base"'),
                ({"elements": [fill("a", follows="b"), fill("b"), fill("b")]}, 'two elements are named "b"'),
                ({"elements": [fill("a", follows="b"), fill("b", follows="c"), fill("c")]},
                 "elements[1].follows"),
                ({"elements": [fill("b", follows="c"), fill("a", follows="b"), fill("c")]},
                 "elements[1].follows"),
                ({"elements": [fill("a", follows="a")]}, "elements[0].follows"),
                ({"elements": [fill("a", counter="loop")]}, "no clock"),
                ({"elements": [fill("a", clock={"end": 3})]}, "only a group"),
                ({"clock": {"end": 3, "rate": 30}}, 'clock: unknown field "rate"'),
                ({"assume": {"rounding": "rond"}}, 'did you mean "round"'),
                ({"caveats": [{"name": "mine"}]}, '"text" is required')):
            self.assert_refused(["info", self.write_scene(**fields)], "scene.json", message)
