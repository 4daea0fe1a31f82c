"""`locate`: sprites in a screenshot, and the correction of a rough scene."""

import json
import shutil

import numpy as np
from PIL import Image

from support import sylpheed
from support.command import CommandTest

SIZE = [160, 120]


def painted(seed, width, height, round_=False, cell=4):
    rng = np.random.default_rng(seed)
    coarse = rng.integers(0, 256, (height // cell + 2, width // cell + 2, 3), dtype=np.uint8)
    colors = np.array(Image.fromarray(coarse).resize((width, height), Image.BICUBIC))
    x, y = np.meshgrid(np.linspace(-1, 1, width), np.linspace(-1, 1, height))
    alpha = np.clip((1 - np.hypot(x, y)) * 6, 0, 1) * 255 if round_ else np.full((height, width), 255)
    return np.dstack([colors, alpha]).astype(np.uint8)


def draw(sprite, x, y, blend="over", **key):
    return {"name": f"{sprite} {x}", "sprite": sprite, "blend": blend,
            "keys": [{"t": 0, "x": x, "y": y, **key}]}


class Locate(CommandTest):
    def setUp(self):
        super().setUp()
        (self.dir / "art").mkdir()
        self.write_picture("art/sky.png", painted(0, *SIZE, cell=12)[..., :3] // 2)
        for seed, name in enumerate(["coin", "gem", "decoy"], 1):
            self.write_picture(f"art/{name}.png", painted(seed, 32, 32, round_=True))
        self.write_picture("art/panel.png", painted(4, 60, 36))

    def scene(self, name, *elements, **fields):
        sprites = {path.stem: {"file": f"art/{path.name}"} for path in (self.dir / "art").glob("*.png")}
        return self.write_scene(name, **{"size": SIZE, "sprites": sprites, "elements": elements, **fields})

    def shoot(self, *elements, **fields):
        self.blitref("render", self.scene("truth.json", *elements, **fields), "-t", 0, "-o", "shot.png")

    def placed(self, result, *keys):
        return sorted(tuple(draw[key] for key in ("sprite", "x", "y", *keys)) for draw in result["placed"])

    def test_position_order_repeats_blend_alpha_tint_mirroring_and_scale(self):
        self.shoot(draw("sky", 0, 0), draw("coin", 20, 14), draw("panel", 34, 20, alpha=150),
                   draw("coin", 140, -10), draw("gem", 100, 30, "add"), draw("gem", 10, 80, tint="#ff8040"),
                   draw("coin", 82, 84, scale=[-1, 1]), draw("gem", 100, 70, scale=1.37))
        result = self.json("locate", "shot.png", "art", "-o", "out/found.json")
        white = "#ffffff"
        self.assertEqual(self.placed(result, "blend", "alpha", "tint", "scale"), [
            ("coin", 20, 14, "over", 255, white, [1, 1]), ("coin", 82, 84, "over", 255, white, [-1, 1]),
            ("coin", 140, -10, "over", 255, white, [1, 1]), ("gem", 10, 80, "over", 255, "#ff8040", [1, 1]),
            ("gem", 100, 30, "add", 255, white, [1, 1]), ("gem", 100, 70, "over", 255, white, [1.37, 1.37]),
            ("panel", 34, 20, "over", 150, white, [1, 1]), ("sky", 0, 0, "over", 255, white, [1, 1])])
        self.assertEqual((result["reproduced"], result["caveats"]), (1, []))
        self.assertTrue(self.json("verify", "out/found.json", "shot.png", "-t", 0)["exact"])
        written = json.loads((self.dir / "out/found.json").read_text())
        self.assertEqual(sorted(sprite["file"] for sprite in written["sprites"].values()),
                         [f"../art/{name}.png" for name in ("coin", "gem", "panel", "sky")])
        self.blitref("locate", "shot.png", "art", "-o", "out/again.json", "--threads", 3)
        self.assertEqual((self.dir / "out/again.json").read_text(), (self.dir / "out/found.json").read_text())

    def test_a_sprite_that_is_not_there_is_not_placed(self):
        flat = {"name": "plate", "fill": [130, 20], "keys": [{"t": 0, "y": 100, "tint": "#000000"}]}
        self.shoot(draw("sky", 0, 0), draw("coin", 20, 14), draw("gem", 100, 30), flat)
        (self.dir / "art/gem.png").unlink()
        result = self.json("locate", "shot.png", "art", code=1)
        self.assertEqual(self.placed(result), [("coin", 20, 14), ("sky", 0, 0)])
        self.assertEqual([region["box"] for region in result["regions"]],
                         [[0, 100, 130, 20], [101, 31, 30, 30]])
        self.assertEqual([caveat["name"] for caveat in result["caveats"]], ["covered"])
        self.assertIn("30x30 at 101,31", self.blitref("locate", "shot.png", "art", code=1).stdout)

    def test_a_plain_bar_across_the_screen_is_a_fill(self):
        bar = {"name": "bar", "fill": [160, 40], "keys": [{"t": 0, "y": 70, "tint": "#102030"}]}
        self.shoot(draw("sky", 0, 0), bar, draw("coin", 20, 74))
        self.blitref("locate", "shot.png", "art", "-o", "found.json")
        _, found, coin = json.loads((self.dir / "found.json").read_text())["elements"]
        self.assertEqual((found["fill"], found["keys"][0]["y"], coin["sprite"]), ([160, 40], 70, "coin"))

    def test_a_look_alike_is_contradicted_where_the_screenshot_lacks_its_edges(self):
        button = np.full((30, 80, 4), (40, 90, 160, 255), np.uint8)
        button[:4], button[-4:] = painted(5, 80, 4, cell=2), painted(6, 80, 4, cell=2)
        self.write_picture("art/blank.png", button)
        self.shoot(draw("sky", 0, 0), draw("blank", 30, 40))
        (self.dir / "art/blank.png").unlink()
        button[10:20, 20:60:4] = 255
        self.write_picture("art/labelled.png", button)
        self.assertEqual(self.placed(self.json("locate", "shot.png", "art", code=1)), [("sky", 0, 0)])

    def test_a_flat_sprite_keeps_a_plain_scale_and_a_hidden_edge_is_a_caveat(self):
        self.write_picture("art/plate.png", np.full((22, 85, 3), [160, 90, 170]))
        self.shoot(draw("sky", 0, 0), draw("plate", 113, 90))
        result = self.json("locate", "shot.png", "art")
        self.assertIn(("plate", 113, 90, [1, 1]), self.placed(result, "scale"))
        self.shoot(draw("sky", 0, 0), draw("plate", 60, 60, scale=1.5))
        result = self.json("locate", "shot.png", "art")
        self.assertIn("extent", [caveat["name"] for caveat in result["caveats"]])

    def test_what_black_hides_is_a_caveat(self):
        self.shoot(draw("gem", 100, 30, "add", alpha=128))
        result = self.json("locate", "shot.png", "art", "-o", "found.json")
        self.assertEqual([caveat["name"] for caveat in result["caveats"]], ["blend", "alpha-or-tint"])
        self.assertIn("gives the same pixels", (self.dir / "found.json").read_text())

    def test_a_key_a_background_and_an_enlarged_game(self):
        keyed = painted(7, 16, 16, round_=True, cell=2)
        keyed[keyed[..., 3] < 128] = (255, 0, 255, 0)
        self.write_picture("art/old.png", keyed[..., :3])
        self.shoot(draw("old", 30, 21, scale=3), background="#204060",
                   sprites={"old": {"file": "art/old.png", "key": "#ff00ff"}})
        self.assertEqual(self.placed(self.json("locate", "shot.png", "art"), "scale"),
                         [("old-keyed", 30, 21, [3, 3])])

    def test_atlases_scene_files_and_archives(self):
        coin, gem = (np.array(Image.open(self.dir / f"art/{name}.png")) for name in ("coin", "gem"))
        self.shoot(draw("coin", 20, 14), draw("gem", 100, 30), background="#406080")
        self.write_picture("sheet.png", np.hstack([coin, gem]))
        frames = {f"{name}.png": {"frame": {"x": x, "y": 0, "w": 32, "h": 32}}
                  for name, x in (("coin", 0), ("gem", 32))}
        listed = [{"filename": name, **frame} for name, frame in frames.items()]
        for name, form in ("hash.json", frames), ("array.json", listed):
            (self.dir / name).write_text(json.dumps({"frames": form, "meta": {"image": "sheet.png"}}))
        sylpheed.write_archive(self.dir / "ui.pak",
                               {"a.t32": sylpheed.sprite(coin), "b.t32": sylpheed.sprite(gem)})
        for source in "hash.json", "array.json", "truth.json", "ui.pak":
            with self.subTest(source):
                result = self.json("locate", "shot.png", source, "-o", "out/found.json")
                self.assertEqual(sorted(draw[1:] for draw in self.placed(result)), [(20, 14), (100, 30)])
                self.blitref("verify", "out/found.json", "shot.png", "-t", 0)

    def test_a_jpeg(self):
        self.shoot(draw("sky", 0, 0), draw("panel", 34, 20))
        Image.open(self.dir / "shot.png").convert("RGB").save(self.dir / "shot.jpg",
                                                              quality=90, subsampling=0)
        self.assertEqual(self.placed(self.json("locate", "shot.jpg", "art")),
                         [("panel", 34, 20), ("sky", 0, 0)])

    def test_a_rough_scene_is_corrected_and_keeps_its_form(self):
        self.shoot(draw("sky", 0, 0), draw("panel", 34, 20, alpha=150), draw("coin", 80, 30, scale=2),
                   draw("gem", 10, 80), draw("gem", 110, 4))
        coin = {"name": "coin", "sprite": "coin", "keys": [{"t": 0, "x": 32, "y": 17}, {"t": 9, "x": 52}]}
        group = {"name": "group", "keys": [{"t": 0, "x": 20, "scale": 2}], "children": [coin]}
        later = draw("decoy", 0, 0, alpha=0)
        self.scene("rough.json", draw("sky", 0, 0), group, draw("panel", 37, 18), draw("gem", 14, 77), later,
                   draw("decoy", 60, 85))
        result = self.json("locate", "shot.png", "--from", "rough.json", "-o", "out/right.json")
        self.assertEqual(sorted((c["kind"], c["element"], c["by"]) for c in result["corrections"]), [
            ("added", "gem", [0, 0]), ("changed", "coin", [-4, -4]), ("changed", "gem 14", [-4, 3]),
            ("changed", "panel 37", [-3, 2]), ("removed", "decoy 60", [0, 0])])
        elements = {e["name"]: e for e in json.loads((self.dir / "out/right.json").read_text())["elements"]}
        self.assertEqual(elements["group"]["children"][0]["keys"],
                         [{"t": 0, "x": 30, "y": 15}, {"t": 9, "x": 50}])
        self.assertEqual(elements["decoy 0"], later)
        self.assertTrue(self.json("verify", "out/right.json", "shot.png", "-t", 0)["exact"])

    def test_bad_input(self):
        self.shoot(draw("coin", 20, 14))
        (self.dir / "empty").mkdir()
        (self.dir / "atlas.json").write_text(
            '{"frames": [{"frame": {"x": 0}}], "meta": {"image": "shot.png"}}')
        for args, part in ((["shot.png"], "name the sprites"), (["shot.png", "empty"], "no sprite in it"),
                           (["shot.png", "gone"], "gone"), (["shot.png", "atlas.json"], "frames[0].frame"),
                           (["shot.png", "art", "-o", "art/coin.png"], "writes a scene file"),
                           (["shot.png", "--from", "truth.json", "-o", "truth.json"], "truth.json"),
                           (["art/coin.png", "--from", "truth.json"], "32x32")):
            with self.subTest(args):
                self.assert_refused(["locate", *args], part)

    def test_a_folder_may_hold_the_screenshot_and_a_bad_picture(self):
        self.shoot(draw("coin", 20, 14), background="#406080")
        shutil.move(self.dir / "shot.png", self.dir / "art")
        (self.dir / "art/cut.png").write_bytes((self.dir / "art/coin.png").read_bytes()[:60])
        result = self.json("locate", "art/shot.png", "art")
        self.assertEqual(self.placed(result), [("coin", 20, 14)])
        self.assertIn("cut.png", result["skipped"][0])

    def test_a_flat_screenshot_is_undetermined(self):
        self.shoot()
        self.assertIn("flat colour", self.json("locate", "shot.png", "art", code=3)["doubt"])
