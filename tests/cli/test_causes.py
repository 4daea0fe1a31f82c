"""`verify` on everyday bugs and on the conventions of engines."""

import io
import json

import numpy as np
from PIL import Image, ImageCms

from support import everyday
from support.command import BLITREF, CommandTest

CONVENTIONS = ["atlas-bleed", "premultiplied-filter", "color-profile", "smooth-edges", "mipmap", "rounding",
               "whole-pixels"]


def firsts(result):
    groups = {cause["group"]: (cause["cause"], cause["element"]) for cause in result["causes"][::-1]}
    return list(groups.values())


class Causes(CommandTest):
    def setUp(self):
        super().setUp()
        self.menu = everyday.Menu(BLITREF, self.dir)

    def verify(self, pixels, *options, code=1):
        capture = self.write_picture("capture.png", pixels)
        return self.json("verify", "scene.json", capture, "-t", 0, *options, code=code)

    def test_each_port_gets_its_cause_and_no_other(self):
        for cause, element, draw in everyday.PORTS:
            with self.subTest(cause=cause, element=element):
                pixels = draw(everyday.Menu(BLITREF, self.dir))
                result = self.verify(pixels)
                self.assertEqual(firsts(result), [(cause, element)])
                self.assertEqual(result["causes"][0]["convention"], cause in CONVENTIONS)
                self.assertEqual(result["accept"], [cause] if cause in CONVENTIONS else [])
                if cause in CONVENTIONS:
                    self.assertEqual(self.verify(pixels, "--accept", cause, code=0)["accepted"], [cause])

    def test_an_icc_profile_is_a_convention(self):
        srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB"))
        logo = Image.fromarray(self.menu.logo)
        logo.save(self.dir / "logo.png", icc_profile=everyday.ADOBE_RGB)
        shown = ImageCms.profileToProfile(logo, io.BytesIO(everyday.ADOBE_RGB), srgb)
        pixels = self.menu.draw_with_picture("logo", np.array(shown))
        self.assertEqual(firsts(self.verify(pixels)), [("color-profile", None)])
        self.verify(pixels, "--accept", "color-profile", code=0)

        # A profile that changes nothing, or cannot be read, widens no bounds.
        self.menu.save("logo", self.menu.logo)
        pixels = self.menu.draw_over(8, 6, np.minimum(self.menu.logo, 254) + 1)
        for icc in srgb.tobytes(), everyday.ADOBE_RGB[:200], bytes(1 << 21):
            logo.save(self.dir / "logo.png", icc_profile=icc)
            self.verify(pixels, "--accept", "color-profile", "--crop", "8,6,48,32")

    def test_conventions_hide_no_mistake(self):
        self.menu.port.update(bleed=True, mipmaps=True)
        self.menu.element("logo")["keys"][0]["x"] += 1
        pixels = self.menu.draw()
        self.assertCountEqual(firsts(self.verify(pixels)),
                              [("offset", "logo"), ("atlas-bleed", None), ("mipmap", None)])
        self.assertEqual(firsts(self.verify(pixels, "--accept", ",".join(CONVENTIONS))), [("offset", "logo")])

    def test_the_text_ends_with_what_to_accept(self):
        self.write_picture("capture.png", self.menu.draw_with(self.menu.port, bleed=True, mipmaps=True))
        text = self.blitref("verify", "scene.json", "capture.png", "--accept", "mipmap", code=1).stdout
        self.assertIn("this port passes with --accept atlas-bleed,mipmap\n", text)
        self.assertIn('declare `"bleed": true`', text)

    def test_one_snapped_sprite_ties_with_its_offset(self):
        noise = np.random.default_rng(1).integers(0, 255, (12, 12, 3))
        sprites = {"a": {"file": self.write_picture("noise.png", noise)}}
        for name, x in ("one.json", 4.7), ("port.json", 4):
            self.write_scene(name, size=[40, 24], sprites=sprites, elements=[
                {"name": "a", "sprite": "a", "filter": "bilinear", "keys": [{"t": 0, "x": x, "y": 4}]}])
        self.blitref("render", "port.json", "-t", 0, "-o", "shot.png")
        text = self.blitref("verify", "one.json", "shot.png", code=1).stdout
        self.assertRegex(text, "cause +whole-pixels.*\n +or +offset: `a`")
        self.assertIn("this port passes with --accept whole-pixels\n", text)

    def test_what_is_accepted_is_a_blind_spot(self):
        self.menu.element("logo")["keys"][0]["tint"] = "#fdfdfd"
        self.menu.scene.write_text(json.dumps(self.menu.port))
        for options, blind in ([], False), (["--accept", "rounding"], True):
            spots = self.verify(self.menu.draw(), *options, code=0)["blind_spots"]
            self.assertEqual(any(spot["cause"] == "tint" for spot in spots), blind)

    def test_a_suite_accepts(self):
        self.write_picture("capture.png", self.menu.draw_with(self.menu.port, bleed=True))
        case = {"scene": "scene.json", "capture": "capture.png", "t": 0}
        for fields, options, code in [({}, [], 1), ({"accept": ["atlas-bleed"]}, [], 0),
                                      ({}, ["--accept", "atlas-bleed"], 0), ({"accept": ["blend"]}, [], 2)]:
            (self.dir / "suite.json").write_text(json.dumps({"cases": [{**case, **fields}]}))
            self.blitref("suite", "suite.json", *options, code=code)

    def test_only_conventions_are_accepted(self):
        arguments = ["verify", "scene.json", self.write_picture("capture.png", self.menu.draw()), "--accept"]
        self.assert_refused([*arguments, "mipmaps"], 'did you mean "mipmap"')
        self.assert_refused([*arguments, "blend"], "unknown convention")
        self.assert_refused([*arguments, "mipmap", "--exact"], "exact")

    def test_a_cause_that_leaves_its_pixels_wrong_is_only_a_lead(self):
        pixels = self.menu.draw_with(self.menu.element("logo")["keys"][0], alpha=120)
        pixels[10:30:4, 20] ^= 64
        [cause] = self.verify(pixels)["causes"]
        self.assertEqual((cause["cause"], cause["lead"], cause["elements"], cause["box"]),
                         ("unexplained", "alpha", ["logo"], [8, 6, 48, 32]))
        self.assertIn("There the capture is darker", cause["sentence"])

    def test_a_group_with_swapped_tints_is_one_cause(self):
        for glyph in self.menu.element("label")["children"] + [self.menu.element("bar")]:
            glyph["keys"][0]["tint"] = "#ff8040"
        self.menu.scene.write_text(json.dumps(self.menu.port))
        for glyph in self.menu.element("label")["children"]:
            glyph["keys"][0]["tint"] = "#4080ff"
        self.assertEqual(firsts(self.verify(self.menu.draw())), [("tint", "label")])

    def test_a_colour_that_the_pixels_do_not_pin_down_is_a_range(self):
        self.menu.save("logo", self.menu.logo * [1, 1, 0, 1])
        self.menu.element("logo")["keys"][0]["tint"] = "#c06080"
        cause = self.verify(self.menu.draw())["causes"][0]
        self.assertRegex(cause["sentence"], r"tinted something between #(bf|c0)(5f|60)00 and #c.6.ff")
        self.assertNotIn("value", cause)

    def test_the_search_is_bounded_and_says_so(self):
        glyphs = [{"name": f"g{i}", "sprite": f"cell{i % 3}",
                   "keys": [{"t": 0, "x": i % 60 * 3, "y": i // 60 * 2}]} for i in range(3000)]
        self.menu.scene.write_text(json.dumps({**self.menu.declared, "elements": glyphs}))
        result = self.verify(np.random.default_rng(1).integers(0, 256, (everyday.HEIGHT, everyday.WIDTH, 3)))
        self.assertEqual((firsts(result), result["cut_short"]), ([("unexplained", None)], True))
        self.assertLessEqual(len(result["causes"][0]["elements"]), 2)

    def test_a_declared_curve_that_is_ignored(self):
        keys = [{"t": -3, "x": 0, "y": 6, "curve": "ease"}, {"t": 7, "x": 60}]
        self.menu.element("logo")["keys"] = keys
        self.menu.scene.write_text(json.dumps(self.menu.port))
        del keys[0]["curve"]
        cause = self.verify(self.menu.draw())["causes"][0]
        self.assertEqual(cause["cause"], "easing")
        self.assertIn("by linear", cause["sentence"])
