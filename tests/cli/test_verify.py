"""`verify` on stills: a real GPU's captures, and renders of the same scene with a mistake written into it."""

import copy
import json
import re
import shutil

import numpy as np
from PIL import Image

from support.command import DATA, ROOT, CommandTest

CAPTURES = DATA / "captures"
SCENE = CAPTURES / "scene.json"


def named(result):
    """The first cause of each group."""
    firsts = {}
    for cause in result["causes"]:
        firsts.setdefault(cause["group"], (cause["cause"], cause["element"]))
    return list(firsts.values())


def blind(result):
    return {(spot["cause"], spot["element"]): spot for spot in result["blind_spots"]}


class RealGpu(CommandTest):
    def test_every_case(self):
        for case in json.loads((CAPTURES / "cases.json").read_text()):
            with self.subTest(case["file"]):
                result = self.json("verify", SCENE, CAPTURES / case["file"], "-t", case["frame"],
                                   code=int("cause" in case))
                made = [(case["cause"], case.get("element"))] if "cause" in case else []
                self.assertEqual(named(result), made)
                for key in {"value", "by"} & set(case):
                    self.assertEqual(result["causes"][0][key], case[key])

    def test_the_sentence_and_the_fix(self):
        text = self.blitref("verify", SCENE, CAPTURES / "capture-03.png", "-t", 30, code=1).stdout
        self.assertIn("`logo_glow` is drawn with `over`; the scene declares `add`. That explains 100%", text)
        self.assertIn("Set the blend state", text)

    def test_ties_list_the_unfitted_first(self):
        for capture, causes in ((15, ["rotation", "clock"]), (16, ["pivot", "offset"])):
            result = self.json("verify", SCENE, CAPTURES / f"capture-{capture}.png", "-t", 30, code=1)
            self.assertEqual([(cause["cause"], cause["group"]) for cause in result["causes"]],
                             [(cause, 0) for cause in causes])

    def test_exact_demands_the_bytes(self):
        arguments = ["verify", SCENE, CAPTURES / "capture-01.png", "-t", 30]
        self.assertIn("within hardware rounding", self.blitref(*arguments).stdout)
        result = self.json(*arguments, "--exact", code=1)
        self.assertEqual(named(result), [("unexplained", None)])
        self.assertIn("rounding", result["causes"][0]["sentence"])
        self.blitref("render", SCENE, "-t", 30, "-o", "own.png")
        self.assertTrue(self.json("verify", SCENE, "own.png", "-t", 30, "--exact")["exact"])

    def test_the_time_is_found(self):
        for capture, t, code in ((0, 10, 0), (2, 100, 0), (13, 27, 0), (6, 30, 1)):
            result = self.json("verify", SCENE, CAPTURES / f"capture-{capture:02}.png", code=code)
            self.assertEqual((result["time"], result["time_found"]), (t, True))
        self.assertEqual(named(result), [("offset", "logo")])

    def test_a_time_between_ticks_is_found(self):
        self.blitref("render", SCENE, "-t", 12.5, "-o", "between.png")
        self.assertAlmostEqual(self.json("verify", SCENE, "between.png")["time"], 12.5, delta=0.02)

    def test_threads_and_cpus_change_nothing(self):
        arguments = ["verify", SCENE, CAPTURES / "capture-05.png", "-t", 30]
        self.assertEqual(self.json(*arguments, "--threads", 1, code=1),
                         self.json(*arguments, "--threads", 3, code=1, env={"BLITREF_CPU": "scalar"}))

    def test_bad_arguments(self):
        self.assert_refused(["verify", SCENE, CAPTURES / "logo.png"], "logo.png", "640x360")
        self.assert_refused(["verify", SCENE, "none.png"], "none.png")
        self.assert_refused(["verify", SCENE, CAPTURES / "capture-01.png", "--alpha"], "alpha")


class Mistakes(CommandTest):
    def setUp(self):
        super().setUp()
        for picture in CAPTURES.glob("*.png"):
            if not picture.name.startswith("capture"):
                shutil.copyfile(picture, self.dir / picture.name)
        self.declared = json.loads(SCENE.read_text())
        self.start()

    def start(self):
        self.port = {**copy.deepcopy(self.declared), "arithmetic": "round"}

    def element(self, name):
        everything = [each for top in self.port["elements"] for each in [top, *top.get("children", [])]]
        return next(each for each in everything if each["name"] == name)

    def set_key(self, name, **fields):
        self.element(name).setdefault("keys", [{"t": 0}])[0].update(fields)

    def draw(self):
        self.blitref("render", self.write_scene("port.json", **self.port), "-t", 30, "-o", "port.png")
        return self.read_picture("port.png")

    def diagnose(self, pixels=None, *options, code=1):
        self.write_picture("port.png", self.draw() if pixels is None else pixels)
        return self.json("verify", SCENE, "port.png", "-t", 30, *options, code=code)

    def test_amounts(self):
        for cause, name, fields, key, amount in [
            ("alpha", "bar", {"alpha": 93}, "value", 93),
            ("tint", "flare_right", {"tint": "#ff9040"}, "value", "#ff9040"),
            ("offset", "badge", {"x": 541, "y": 37}, "by", [-19, 23]),
            ("offset", "icon", {"x": 420, "y": 100}, "by", [390, -140]),
            ("offset", "icon", {"x": 29, "y": 239}, "by", [-1, -1]),
            ("offset", "prompt", {"x": 10.25}, "by", [0.25, 0]),
            ("scale", "badge", {"scale": 2}, "by", 0.8),
            ("scale", "icon", {"scale": [3.75, 3]}, "by", [1.25, 1]),
            ("rotation", "badge", {"rotate": 17}, "by", 17),
        ]:
            with self.subTest(cause=cause, name=name):
                self.start()
                self.set_key(name, **fields)
                result = self.diagnose()
                self.assertEqual((named(result), result["causes"][0][key]), ([(cause, name)], amount))

    def test_a_group(self):
        self.set_key("button", x=217)
        self.assertEqual(named(self.diagnose()), [("offset", "button")])

    def test_a_class_is_said_once(self):
        for sprite in self.port["sprites"].values():
            sprite.pop("blend", None)
        result = self.diagnose()
        self.assertEqual(named(result), [("blend", None)])
        self.assertIn("All 5 additive elements are drawn with `over`", result["causes"][0]["sentence"])

    def test_three_mistakes_of_which_two_overlap(self):
        self.element("logo_glow")["blend"] = "over"
        self.set_key("logo", x=133)
        self.element("badge")["filter"] = "nearest"
        self.assertCountEqual(named(self.diagnose()),
                              [("blend", "logo_glow"), ("offset", "logo"), ("filter", "badge")])

    def test_a_sprite_that_is_wrong(self):
        badge, icon = Image.open(CAPTURES / "badge.png"), Image.open(CAPTURES / "icon.png")
        recoloured = icon.copy()
        recoloured.putpalette(np.random.default_rng(1).integers(0, 256, 768, dtype=np.uint8).tobytes())
        for cause, name, picture in [("flip", "badge", badge.transpose(Image.FLIP_TOP_BOTTOM)),
                                     ("palette", "icon", recoloured)]:
            with self.subTest(cause):
                self.start()
                picture.save(self.dir / "wrong.png")
                self.port["sprites"][name]["file"] = "wrong.png"
                self.assertEqual(named(self.diagnose()), [(cause, name)])

    def test_the_whole_frame(self):
        right = self.draw()
        for cause, words, pixels in [
            ("gamma", "power 1.3", np.round(255 * (right / 255) ** 1.3)),
            ("tint", "The frame is tinted #cccccc", np.round(right * 0.8)),
            ("flip", "upside down", right[::-1]),
            ("16-bit", "(565), widened by shifting", right & [0xf8, 0xfc, 0xf8]),
            ("16-bit", "(555).", right & 0xf8 | right >> 5),
        ]:
            with self.subTest(words):
                result = self.diagnose(pixels)
                self.assertEqual(named(result), [(cause, None)])
                self.assertIn(words, result["causes"][0]["sentence"])

    def test_what_is_not_declared_is_extra(self):
        pixels = self.draw()
        pixels[100:130, 200:260] = np.random.default_rng(1).integers(0, 256, (30, 60, 3))
        [cause] = self.diagnose(pixels)["causes"]
        self.assertEqual((cause["cause"], cause["box"]), ("extra", [200, 100, 60, 30]))

    def test_another_sprite_of_the_scene(self):
        self.port["sprites"]["prompt"]["file"] = "logo.png"
        self.assertEqual(named(self.diagnose()), [("sprite", "prompt")])

    def test_an_unknown_change_to_everything_is_not_pinned_on_an_element(self):
        self.declared["elements"][5]["keys"][0]["alpha"] = 255
        self.start()
        self.write_picture("dim.png", self.draw().mean(axis=2, keepdims=True) * [1, 0.9, 0.7])
        result = self.json("verify", self.write_scene(**self.declared), "dim.png", "-t", 30, code=1)
        self.assertEqual({cause for cause, _ in named(result)}, {"unexplained"})

    def test_a_mistake_beside_what_is_unexplained(self):
        self.set_key("bar", alpha=60)
        pixels = self.draw()
        pixels[5, 5] ^= 1
        self.assertEqual(named(self.diagnose(pixels)), [("alpha", "bar"), ("unexplained", None)])
        self.assertEqual(named(self.diagnose(pixels, "--outliers", 1)), [("alpha", "bar")])


class BlindSpots(CommandTest):
    def verify(self, elements, *options, t=0, code=0, **fields):
        self.write_picture("ramp.png", [[[x * 30, y * 60, 200, 160] for x in range(8)] for y in range(4)])
        scene = self.write_scene(size=[32, 32], sprites={"ramp": {"file": "ramp.png"}}, elements=elements,
                                 **fields)
        self.blitref("render", scene, "-t", t, "-o", "capture.png")
        return self.json("verify", scene, "capture.png", *options, code=code)

    def test_add_on_black_with_a_time_that_would_show_it(self):
        dawn = [{"t": 0, "tint": "#000000"}, {"t": 8, "tint": "#404040"}]
        elements = [{"name": "sky", "fill": [32, 32], "keys": dawn},
                    {"name": "glow", "sprite": "ramp", "blend": "add"}]
        t = blind(self.verify(elements, "-t", 0))["blend", "glow"]["time"]
        self.assertNotIn(("blend", "glow"), blind(self.verify(elements, "-t", t, t=t)))

    def test_a_hidden_element_and_a_rotation_at_zero(self):
        spots = blind(self.verify([
            {"name": "under", "sprite": "ramp"}, {"name": "lid", "fill": [8, 8]},
            {"name": "dial", "sprite": "ramp", "keys": [{"t": 0, "x": 16, "y": 16}, {"t": 8, "rotate": 90}]},
        ], "-t", 0))
        self.assertIsNone(spots["missing", "under"]["time"])
        self.assertGreater(spots["rotation", "dial"]["time"], 0)
        self.assertFalse({("missing", "lid"), ("missing", "dial"), ("offset", "dial")} & set(spots))

    def test_options_that_hide_every_instance_are_undetermined(self):
        glows = [{"name": f"glow{x}", "sprite": "ramp", "blend": "add", "keys": [{"t": 0, "x": x}]}
                 for x in (0, 16)]
        elements = [*glows, {"name": "plate", "fill": [8, 8], "keys": [{"t": 0, "y": 16}]}]
        for columns, code in ((8, 0), (32, 3)):
            mask = np.zeros((32, 32))
            mask[:4, :columns] = 255
            result = self.verify(elements, "-t", 0, "--mask", self.write_picture("mask.png", mask), code=code,
                                 background="#303030")
            self.assertTrue(blind(result)["blend", "glow0"]["by_options"])
        self.verify(elements, "-t", 0, "--tolerance", 4, background="#303030")
        self.verify(elements, "-t", 0, "--tolerance", 40, code=3, background="#303030")
        self.verify([], "-t", 0, "--outliers", 1024, code=3)

    def test_what_the_reference_cannot_draw_is_undetermined_unless_something_else_is_wrong(self):
        elements = [{"name": "tilted", "fill": [8, 8], "keys": [{"t": 0, "yaw": 30}]},
                    {"name": "plate", "fill": [8, 8], "keys": [{"t": 0, "x": 20, "y": 20}]}]
        scene = self.write_scene(size=[32, 32], elements=elements)
        options = ["-t", 0, "--assume", "tilt=skip"]
        self.blitref("render", scene, *options, "-o", "capture.png", code=3)
        self.assertIn("could not draw", self.json("verify", scene, "capture.png", *options, code=3)["doubt"])
        pixels = self.read_picture("capture.png")
        pixels[:8, :7] = np.random.default_rng(1).integers(0, 256, (8, 7, 3))
        self.blitref("verify", scene, self.write_picture("drawn.png", pixels), *options, code=3)
        pixels[20:28, 20:28] = 90
        result = self.json("verify", scene, self.write_picture("dim.png", pixels), *options, code=1)
        self.assertEqual(named(result)[0], ("alpha", "plate"))

    def test_a_blank_capture_needs_its_time(self):
        fading = [{"name": "logo", "sprite": "ramp", "keys": [{"t": 0, "alpha": 0}, {"t": 8, "alpha": 255}]}]
        self.assertIn("blank", self.verify(fading, code=3)["doubt"])
        self.verify(fading, "-t", 0)
        self.assertEqual(self.verify(fading, t=9, length=20)["time_range"], [8, 19])


class Docs(CommandTest):
    def test_every_cause_has_its_row(self):
        table = (ROOT / "src/verify/diagnose/causes.c").read_text()
        causes = re.findall(r'\[BLITREF_CAUSE_\w+\] = \{"([\w-]+)"', table)
        self.assertGreater(len(causes), 25)
        page = (ROOT / "docs/causes.md").read_text()
        self.assertEqual([cause for cause in causes if f"| `{cause}` |" not in page], [])
