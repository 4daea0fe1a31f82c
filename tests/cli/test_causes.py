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

    def test_a_large_frame_that_is_wrong_all_over(self):
        """The search leaves out most pixels, but the verdict on a cause does not."""
        self.menu.save("logo", everyday.texture(1, 640, 400))
        self.menu.port.update(size=[640, 400])
        del self.menu.port["elements"][1]
        self.menu.scene.write_text(json.dumps(self.menu.port))
        swapped = self.menu.draw_with(self.menu.element("star")["keys"][0], alpha=60)[..., ::-1]
        self.assertEqual(firsts(self.verify(swapped)), [("alpha", "star"), ("channel-swap", None)])
        swapped[300, 301] ^= 64
        result = self.verify(swapped)
        self.assertEqual((result["causes"][0]["cause"], result["causes"][0]["lead"]),
                         ("unexplained", "channel-swap"))

    def test_the_search_for_blind_spots_is_bounded_and_says_so(self):
        for layers, cut_short in (8, False), (80, True):
            self.menu.port["elements"] = [
                {"name": f"haze{i}", "sprite": "logo", "keys": [{"t": 0, "scale": 4, "alpha": 24}]}
                for i in range(layers)] + [{"name": "top", "fill": [8, 8], "keys": [{"t": 0}]}]
            self.menu.scene.write_text(json.dumps(self.menu.port))
            result = self.verify(self.menu.draw(), code=0)
            self.assertEqual(result["cut_short"], cut_short)
            missing = {spot["element"] for spot in result["blind_spots"] if spot["cause"] == "missing"}
            self.assertEqual(("haze0" in missing, "top" in missing), (cut_short, False))

    def test_a_picture_that_is_a_little_brighter_was_not_compressed(self):
        result = self.verify(self.menu.draw_over(8, 6, np.minimum(self.menu.logo.astype(int) + 5, 255)))
        self.assertEqual(firsts(result), [("unexplained", None)])

    def test_glyphs_with_no_group_are_a_class(self):
        self.menu.port["elements"] = [self.menu.element("bar"), *self.menu.element("label")["children"],
                                      self.menu.element("star")]
        self.menu.scene.write_text(json.dumps(self.menu.port))
        for i in range(7):
            self.menu.element(f"glyph{i}")["keys"][0]["y"] = 5
        [cause] = self.verify(self.menu.draw())["causes"]
        self.assertRegex(cause["sentence"], r"All 7 elements from the atlas of `cell.` .* by \(0, 5\)")

    def test_a_level_too_low_is_rounding_and_no_other_convention(self):
        self.menu.port["elements"] = [self.menu.element("star"), self.menu.element("bar")]
        self.menu.save("star", everyday.texture(2, 16, 16) // [8, 8, 8, 2] + [100, 100, 100, 0])
        self.menu.scene.write_text(json.dumps(self.menu.port))
        pixels = self.menu.draw()
        pixels[8:48, 136:176] -= 2
        self.assertEqual(firsts(self.verify(pixels)), [("rounding", None)])

    def test_a_hidden_sprite_that_is_swapped_for_a_larger_one(self):
        self.menu.port["elements"] = [
            {"name": "icon", "sprite": "star", "keys": [{"t": 0, "x": 20, "y": 20}]},
            {"name": "cover", "fill": [40, 50], "keys": [{"t": 0, "x": 10, "y": 10}]}]
        self.menu.scene.write_text(json.dumps(self.menu.port))
        pixels = self.menu.draw_with(self.menu.element("icon"), sprite="logo")
        self.assertEqual(firsts(self.verify(pixels)), [("sprite", "icon")])

    def test_a_small_picture_may_be_padded(self):
        padded = np.pad(everyday.texture(5, 8, 8), ((1, 0), (0, 1), (0, 0)))
        self.menu.save("star", padded[1:, :8])
        self.menu.port["sprites"]["star"].update(rect=[0, 1, 8, 8], bleed=True)
        self.verify(self.menu.draw_with_picture("star", padded), "--accept", "atlas-bleed", code=0)

    def test_a_smooth_edge_of_a_sum_that_saturates(self):
        self.write_scene(size=[16, 4], background="#c8c8c8", elements=[
            {"name": "glow", "fill": [8, 4], "blend": "add", "keys": [{"t": 0, "x": 4.5}]}])
        for edge, code in (228, 0), (210, 1):
            row = np.array([200] * 4 + [edge] + [255] * 7 + [edge] + [200] * 3)
            self.verify(np.tile(row[:, None], (4, 1, 3)), "--accept", "smooth-edges", code=code)

    def test_a_mipmap_of_an_odd_size_is_no_mistake(self):
        """Its level has 17 texels, which an engine draws on 17 pixels and not on 16.5."""
        picture = Image.fromarray(everyday.texture(6, 24, 24)[..., :3]).resize((48, 48), Image.BICUBIC)
        sprites = {"a": {"file": self.write_picture("a.png", np.array(picture)), "rect": [0, 0, 33, 33]}}
        self.write_scene(size=[16, 16], sprites=sprites,
                         elements=[{"name": "a", "sprite": "a", "keys": [{"t": 0, "scale": 0.5}]}])
        level = picture.crop((0, 0, 33, 33)).transform((17, 17), Image.EXTENT, (0, 0, 33, 33), Image.BILINEAR)
        result = self.verify(np.array(level)[:16, :16])
        self.assertEqual(firsts(result), [("mipmap", None)])
        self.assertGreater(len(result["causes"]), 1)

    def test_a_declared_curve_that_is_ignored(self):
        keys = [{"t": -3, "x": 0, "y": 6, "curve": "ease"}, {"t": 7, "x": 60}]
        self.menu.element("logo")["keys"] = keys
        self.menu.scene.write_text(json.dumps(self.menu.port))
        del keys[0]["curve"]
        cause = self.verify(self.menu.draw())["causes"][0]
        self.assertEqual(cause["cause"], "easing")
        self.assertIn("by linear", cause["sentence"])
