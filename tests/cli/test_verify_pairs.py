"""`verify` where one mistake could pass for another: pairs on the same pixels, classes and ties."""

import copy

import numpy as np

from support.command import CommandTest


class Tangles(CommandTest):
    def setUp(self):
        super().setUp()
        y, x = np.mgrid[:48, :64]
        self.write_picture("sky.png", np.dstack([30 + 3 * x, 200 - 3 * y, 60 + x + y]))
        self.write_picture("tile.png", np.random.default_rng(1).integers(40, 256, (12, 12, 4)))
        sprites = {name: {"file": f"{name}.png"} for name in ("sky", "tile")}
        self.declared = {"size": [64, 48], "sprites": sprites, "elements": [{"name": "sky", "sprite": "sky"}]}

    def add(self, name, *keys, **fields):
        keys = [{"t": 0, **key} for key in keys]
        self.declared["elements"].append({"name": name, "sprite": "tile", "keys": keys, **fields})

    def draw(self, edit=lambda elements: None):
        port = copy.deepcopy(self.declared)
        edit({element["name"]: element for element in port["elements"]})
        self.blitref("render", self.write_scene("port.json", **port), "-t", 7, "-o", "port.png")
        return self.read_picture("port.png").astype(int)

    def causes(self, pixels, options=("-t", 7)):
        """The first of each group."""
        capture = self.write_picture("port.png", pixels)
        firsts = {}
        result = self.json("verify", self.write_scene(**self.declared), capture, *options, code=1)
        for cause in result["causes"]:
            firsts.setdefault(cause["group"], (cause["cause"], cause["element"]))
        return list(firsts.values())

    def test_two_mistakes_of_one_element(self):
        self.add("logo", {"x": 20, "y": 10, "scale": 2})

        def edit(elements):
            elements["logo"]["blend"] = "add"
            elements["logo"]["keys"][0]["tint"] = "#402060"
        self.assertCountEqual(self.causes(self.draw(edit)), [("blend", "logo"), ("tint", "logo")])

    def test_two_mistakes_of_the_frame(self):
        self.add("logo", {"x": 20, "y": 10})
        right = self.draw()

        def bent(pixels, power):
            return np.round(255 * (pixels / 255) ** power).astype(int)
        for other, pixels in [("channel-swap", bent(right, 2.2)[..., [1, 0, 2]]),
                              ("16-bit", bent(right & 0xf8, 1.1)),
                              ("16-bit", bent(right, 0.6) & 0xf8)]:
            with self.subTest(other):
                self.assertCountEqual(self.causes(pixels), [("gamma", None), (other, None)])

    def test_a_mistake_of_time_in_a_class_is_said_once(self):
        for row, blend in enumerate(["add", "over", "add", "over"]):
            self.add(f"row{row}", {"y": 12 * row}, {"t": 10 + 3 * row, "x": 50}, blend=blend)

        def edit(elements):
            for name in ("row0", "row2"):
                elements[name]["keys"].pop()
        self.assertEqual(self.causes(self.draw(edit)), [("hold", None)])

    def test_an_opaque_fill_is_put_down_to_its_alpha_before_its_blend(self):
        key = {"t": 0, "alpha": 90, "tint": "#804020"}
        self.declared["elements"].append({"name": "veil", "fill": [20, 20], "keys": [key]})
        pixels = self.draw(lambda elements: elements["veil"]["keys"][0].update(alpha=255))
        self.assertEqual(self.causes(pixels), [("alpha", "veil")])

    def test_the_time_that_needs_no_fitted_number_is_chosen(self):
        self.add("large", {"scale": 3}, {"t": 20, "x": 8})
        self.add("small", {"x": 50}, {"t": 20, "y": 30})
        pixels = self.draw(lambda elements: elements["large"]["keys"].pop())
        self.assertEqual(self.causes(pixels, ()), [("hold", "large")])

    def test_the_filter_of_a_keyed_sprite_shows_under_a_multiplying_blend(self):
        self.write_picture("tile.png", np.where(np.eye(12)[..., None], [255, 0, 255], [200, 180, 90]))
        self.declared["sprites"]["tile"]["key"] = "#ff00ff"
        self.add("stamp", {"x": 20, "y": 10}, blend=["DESTCOLOR", "ZERO"])
        self.causes(self.draw(lambda elements: elements["stamp"].update(filter="bilinear")))
        result = self.json("verify", self.write_scene(**self.declared), "port.png", "-t", 7, code=1)
        self.assertIn("filter", [cause["cause"] for cause in result["causes"] if cause["group"] == 0])

    def test_the_time_is_sought_again_with_the_first_mistake_put_in(self):
        self.add("mover", {"x": 4, "y": 20}, {"t": 20, "x": 44})
        self.add("still", {"x": 40, "y": 4})

        def edit(elements):
            for element in elements.values():
                for key in element.setdefault("keys", [{"t": 0}]):
                    key["x"] = key.get("x", 0) + 6
        self.assertEqual(self.causes(self.draw(edit), ()), [("offset", None)])

    def test_a_time_between_ticks_that_few_pixels_show(self):
        keys = [{"t": 0}, {"t": 20, "x": 40}]
        self.declared["elements"].append({"name": "dot", "fill": [2, 1], "keys": keys})
        scene = self.write_scene(**self.declared)
        self.blitref("render", scene, "-t", 7.5, "-o", "between.png")
        self.assertAlmostEqual(self.json("verify", scene, "between.png")["time"], 7.5, delta=0.25)

    def test_the_frame_is_named_before_a_sprite_that_fills_it(self):
        self.add("logo", {"x": 20, "y": 10})
        pixels = self.draw(lambda elements: elements["logo"]["keys"][0].update(alpha=0))[..., ::-1]
        self.assertCountEqual(self.causes(pixels), [("channel-swap", None), ("missing", "logo")])

    def test_dark_noise_is_unexplained(self):
        self.add("logo", {"x": 20, "y": 10})
        pixels = np.random.default_rng(2).integers(0, 9, (48, 64, 3))
        self.assertEqual(self.causes(pixels), [("unexplained", None)])
