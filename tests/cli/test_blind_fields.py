"""Each field of a scene file has a blind spot, whose mistake is that of a port which lacks the field."""

import numpy as np

from support.command import CommandTest

SPRITES = {
    "art": {"file": "art.png"},
    "other": {"file": "art.png", "rect": [8, 0, 8, 16]},
    "bleeding": {"file": "art.png", "rect": [4, 4, 4, 4], "bleed": True},
    "cut": {"file": "art.png", "rect": [4, 4, 4, 4]},
    "mipmapped": {"file": "art.png", "mipmaps": True},
}
FONT = {"file": "art.png", "grid": [4, 4], "characters": "AB"}
FONTS = {"plain": FONT, "kerned": {**FONT, "kerning": {"AB": 2}}}
ART, TEXT = {"sprite": "art"}, {"text": "AAB\nBA", "font": "plain"}
TRIANGLE = [{"x": 0, "y": 0}, {"x": 16, "y": 0, "u": 1}, {"x": 0, "y": 16, "v": 1}]


def mesh(**second):
    return {"mesh": {"vertices": [TRIANGLE[0], {**TRIANGLE[1], **second}, TRIANGLE[2]]}}


def keyed(*keys, **fields):
    return {**fields, "keys": [{"t": 0, **keys[0]}, *keys[1:]]}


# The blind spot's text: the element, and the element as a port with that mistake draws it.
CASES = {
    "ignoring its clip": ({**ART, "clip": [0, 0, 9, 9]}, ART),
    "ignoring its corner colours": ({**TEXT, "corners": ["#ffffff"] * 2 + ["#ff0000"] * 2}, TEXT),
    "ignoring its vertex colours": (mesh(color="#0000ff"), mesh()),
    "ignoring its mesh": ({**ART, **mesh()}, ART),
    "interpolating across it without perspective": ({**ART, **mesh(w=3)}, {**ART, **mesh()}),
    "ignoring its yaw and pitch": (keyed({"yaw": 40}, **ART, perspective=50), ART),
    "ignoring its size": (keyed({"size": [20, 5]}, fill=[9, 9]), {"fill": [9, 9]}),
    "stretching it as one sprite": (keyed({"size": [32, 16]}, **ART, slices=[4] * 4, filter="nearest"),
                                    keyed({"size": [32, 16]}, **ART, filter="nearest")),
    "ignoring the sprites in its keys": (keyed({"sprite": "other"}, **ART), ART),
    "ignoring its UV offset": (keyed({"uv_offset": [0.25, 0], "uv_scale": [0.5, 1]}, **ART),
                               keyed({"uv_scale": [0.5, 1]}, **ART)),
    "ignoring its UV scale": (keyed({"uv_offset": [0.25, 0], "uv_scale": [0.5, 1]}, **ART),
                              keyed({"uv_offset": [0.25, 0]}, **ART)),
    "clamping it to the edge": (keyed({"uv_scale": [2, 1]}, **ART, wrap="mirror"),
                                keyed({"uv_scale": [2, 1]}, **ART)),
    "not reading past its rect": (keyed({"scale": 5}, sprite="bleeding"), keyed({"scale": 5}, sprite="cut")),
    "ignoring its mipmaps": (keyed({"scale": 0.25}, sprite="mipmapped"), keyed({"scale": 0.25}, **ART)),
    "blending it as stored, not in linear light": (keyed({"alpha": 128}, **ART, linear_light=True),
                                                   keyed({"alpha": 128}, **ART)),
    "ignoring its curves": (keyed({"curve": "step"}, {"t": 8, "x": 16}, **ART),
                            keyed({}, {"t": 8, "x": 16}, **ART)),
    "ignoring its alignment": ({**TEXT, "align": "center"}, TEXT),
    "ignoring its kerning": ({**TEXT, "font": "kerned"}, TEXT),
    "ignoring its spacing": ({**TEXT, "spacing": 1}, TEXT),
    "ignoring its line height": ({**TEXT, "line_height": 7}, TEXT),
}

# Those that a cause names in so many words: its name, and a part of its sentence.
CAUSES = {
    "ignoring its corner colours": ("tint", "without its corner colours"),
    "ignoring its vertex colours": ("tint", "without its vertex colours"),
    "ignoring its mesh": ("sprite", "without its mesh"),
    "interpolating across it without perspective": ("source-rect", "without perspective"),
    "ignoring its yaw and pitch": ("rotation", "without its yaw and pitch"),
    "ignoring its size": ("scale", "without the size in its keys"),
    "stretching it as one sprite": ("scale", "stretched as one sprite"),
    "ignoring its UV offset": ("source-rect", "without its UV offset"),
    "ignoring its UV scale": ("source-rect", "without its UV scale"),
    "ignoring its mipmaps": ("filter", "without its mipmaps"),
    "blending it as stored, not in linear light": ("linear-light", "blended as stored"),
}


class BlindFields(CommandTest):
    def setUp(self):
        super().setUp()
        self.write_picture("art.png", np.random.default_rng(1).integers(0, 256, (16, 16, 3)))

    def draw(self, name, element):
        group = keyed({"x": 8, "y": 8}, name="group", children=[{"name": "it", **element}])
        self.write_scene(f"{name}.json", size=[48, 32], length=9, sprites=SPRITES, fonts=FONTS,
                         elements=[group])
        self.blitref("render", f"{name}.json", "-t", 4, "-o", f"{name}.png")
        return self.read_picture(f"{name}.png")

    def spots(self, *options, code=0):
        result = self.json("verify", "right.json", "right.png", "-t", 4, *options, code=code)
        return {spot["text"]: spot for spot in result["blind_spots"] if spot["element"] == "it"}

    def test_a_mask_over_just_what_the_mistake_changes_hides_it(self):
        for text, (right, wrong) in CASES.items():
            with self.subTest(text):
                changed = (self.draw("right", right) != self.draw("wrong", wrong)).any(axis=2)
                self.assertNotIn(text, self.spots())
                mask = self.write_picture("mask.png", 255 * changed)
                self.assertTrue(self.spots("--mask", mask, code=3)[text]["by_options"])

    def test_a_port_that_lacks_the_field_is_told_so(self):
        for text, (name, words) in CAUSES.items():
            with self.subTest(text):
                self.draw("right", CASES[text][0])
                self.draw("wrong", CASES[text][1])
                cause = self.json("verify", "right.json", "wrong.png", "-t", 4, code=1)["causes"][0]
                self.assertEqual((cause["cause"], cause["element"]), (name, "it"))
                self.assertIn(words, cause["sentence"])

    def test_a_tilted_sprite_that_a_port_draws_as_two_flat_triangles(self):
        self.draw("right", keyed({"yaw": 60}, **ART, perspective=30))
        far = 1 + 16 * np.sin(np.pi / 3) / 30
        corners = [{"x": 8 * u / far, "y": 16 * v / far**u, "u": u, "v": v} for v in (0, 1) for u in (0, 1)]
        self.draw("wrong", {**ART, "mesh": {"vertices": corners, "triangles": [[0, 1, 2], [1, 2, 3]]}})
        cause = self.json("verify", "right.json", "wrong.png", "-t", 4, code=1)["causes"][0]
        self.assertEqual(cause["sentence"], "`it` is interpolated without perspective.")

    def test_a_field_that_acts_later_gets_that_time(self):
        self.draw("right", keyed({}, {"t": 5}, {"t": 6, "uv_offset": [0.5, 0], "sprite": "other"}, **ART))
        spots = self.spots()
        for text in "ignoring its UV offset", "ignoring the sprites in its keys":
            self.assertGreater(spots[text]["time"], 5)

    def test_what_is_not_declared_is_no_blind_spot(self):
        self.draw("right", keyed({"alpha": 0}, **ART))
        self.assertFalse(self.spots().keys() & CASES.keys())

    def test_the_order_of_glyphs_that_overlap_is_not_declared(self):
        art = self.read_picture("art.png", "RGBA")
        art[:, 3::4, 3] = art[:, 0::4, 3] = 0
        self.write_picture("art.png", art)
        self.draw("right", {**TEXT, "spacing": -1})
        spots = self.json("verify", "right.json", "right.png", "-t", 4)["blind_spots"]
        self.assertNotIn("order", [spot["cause"] for spot in spots])
