"""`trace`, `explain` and `info` on a scene file."""

import csv
import io

from support.command import DATA, CommandTest

SCENE = DATA / "captures" / "scene.json"


class InspectTest(CommandTest):
    def trace(self, *args):
        return list(csv.DictReader(io.StringIO(self.blitref("trace", *args).stdout)))

    def test_trace_follows_the_keys(self):
        keys = [{"t": 0, "alpha": 0, "scale": [1, 2]}, {"t": 15, "alpha": 255}, {"t": 30, "alpha": 212},
                {"t": 45, "alpha": 0, "x": 7.5, "tint": "#FFFF00"}]
        scene = self.write_scene(elements=[{
            "name": "a",
            "fill": [1, 1]
        }, {
            "name": "b",
            "fill": [1, 1],
            "keys": keys
        }])
        lines = self.blitref("trace", scene).stdout.splitlines()
        self.assertEqual(len(lines), 1 + 2 * 46)
        self.assertEqual(lines[0], "frame,element,x,y,scale_x,scale_y,rotate,alpha,tint")
        self.assertEqual(lines[2 + 2 * 35], "35,b,2.5,0,1,2,0,141,#ffffaa")
        rows = self.trace(scene, "--element", "b", "--frames", "35:44")
        self.assertEqual([int(row["alpha"]) for row in rows], [141, 127, 113, 98, 84, 70, 56, 42, 28, 14])
        self.assert_refused(["trace", scene, "--element", "bb"], 'mean "b"')

    def test_a_childs_alpha_is_its_own_unless_asked(self):
        args = [SCENE, "-t", 10, "--element", "shine"]
        self.assertEqual(self.trace(*args)[0]["alpha"], "147")
        self.assertEqual(self.trace(*args, "--effective")[0]["alpha"], str(147 * 127 // 255))

    def test_names_stay_text(self):
        names = ['a,"b"\nc', "=cmd()", "\x1b[2J"]
        scene = self.write_scene(elements=[{"name": name, "fill": [1, 1]} for name in names])
        self.assertEqual([row["element"] for row in self.trace(scene)][:2], [names[0], "'=cmd()"])
        self.assertNotIn(
            "\x1b",
            self.blitref("info", scene).stdout + self.blitref("explain", scene, "-p", "0,0").stdout)

    def test_explain_shows_the_arithmetic_and_ends_at_the_rendered_pixel(self):
        self.write_picture("s.png", [[[100, 100, 250, 128]]])
        scene = self.write_scene(
            background="#5050f0", sprites={"s": {
                "file": "s.png"
            }}, elements=[{
                "name": "below",
                "sprite": "s"
            }, {
                "name": "elsewhere",
                "sprite": "s",
                "keys": [{
                    "t": 0,
                    "x": 1
                }]
            }, {
                "name": "above",
                "sprite": "s",
                "blend": "add"
            }])
        text = self.blitref("explain", scene, "-t", 0, "--pixel", "0,0").stdout
        self.assertIn("(100 * 128 + 80 * 127) / 255 = 90", text)
        self.assertIn("= 370, clamped to 255", text)
        result = self.json("explain", scene, "--pixel", "0,0")
        self.assertEqual([draw["element"] for draw in result["draws"]], ["below", "above"])
        self.blitref("render", scene, "-o", "x.png")
        self.assertEqual(result["result"][:3], self.read_picture("x.png")[0, 0].tolist())
        self.assert_refused(["explain", scene, "--pixel", "8,0"], "outside")

    def test_explain_names_a_dropped_key(self):
        self.assertIn("dropped by the key",
                      self.blitref("explain", SCENE, "-t", 30, "--pixel", "31,241").stdout)

    def test_info(self):
        text = self.blitref("info", SCENE, SCENE.with_name("icon.png")).stdout
        for part in ("640x360", "120 frames", "key index 7", "loop 90", "24x24", "indexed"):
            self.assertIn(part, text)
        scene, picture = self.json("info", SCENE, SCENE.with_name("icon.png"))["files"]
        self.assertEqual((scene["size"], len(scene["elements"]), picture["indexed"]), ([640, 360], 13, True))

    def test_explain_spells_out_each_blend_operation(self):
        element = {"name": "a", "fill": [1, 1], "keys": [{"t": 0, "tint": "#c80000"}]}
        for op, arithmetic, sums in (("MIN", "truncate", "min(200, 80) = 80"), ("MAX", "truncate",
                                                                                "max(200, 80) = 200"),
                                     ("SUBTRACT", "truncate", "(200 * 255 - 80 * 255) / 255 = 120"),
                                     ("REVSUBTRACT", "round",
                                      "round(80 * 255 / 255) - round(200 * 255 / 255) = -120")):
            scene = self.write_scene(background="#500000", arithmetic=arithmetic,
                                     elements=[{**element, "blend": ["ONE", "ONE", op]}])
            self.assertIn(sums, self.blitref("explain", scene, "-t", 0, "-p", "0,0").stdout)

    def test_explain_shows_triangles_mipmaps_and_light(self):
        corners = [{"x": 0, "y": 0, "color": "#000000"}, {"x": 4, "y": 0}, {"x": 0, "y": 4}]
        icon = {"file": str(SCENE.with_name("icon.png")), "mipmaps": True}
        shrunk = {"name": "a", "sprite": "icon", "wrap": ["repeat", "mirror"],
                  "keys": [{"t": 0, "scale": 0.25}]}
        lit = {"name": "b", "mesh": {"vertices": corners}, "linear_light": True}
        scene = self.write_scene(sprites={"icon": icon}, elements=[shrunk, lit])
        text = self.blitref("explain", scene, "-t", 0, "-p", "0,0").stdout
        self.assertIn("bilinear at 2.000, 2.000, wrap repeat and mirror, mipmap level 2", text)
        self.assertIn("64  64  64  alpha 255  of triangle 0", text)
        self.assertRegex(text, r"0.0513 \* 1.000 \+ [\d.]+ \* 0.000 in light, stored as 64")
        first, second = self.json("explain", scene, "-t", 0, "-p", "0,0")["draws"]
        self.assertEqual((first["mipmap_level"], second["triangle"], second["color"]),
                         (2, 0, [64, 64, 64, 255]))

    def test_info_lists_a_font_s_glyphs(self):
        text = self.blitref("info", DATA / "sylpheed/csharp/demo_digits.fnt").stdout
        self.assertRegex(text, r"font, 3 glyphs\n  U\+0030  \d+x\d+ at")
