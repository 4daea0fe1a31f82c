"""`verify` of a screenshot of the original against one of the port."""

import numpy as np
from PIL import Image, ImageFilter

from support.command import CommandTest
from support.textures import texture

BACKDROP = texture(0, 200, 150, 30, 20, 110)
ICON, LOGO = texture(1, 32, 32, 4, 90), texture(2, 120, 30, 3, 60)
ICON_BOX = [40, 80, 32, 32]


def screen(icon=ICON, at=(40, 80)):
    pixels = BACKDROP.copy()
    pixels[10:40, 40:160] = LOGO
    if icon is not None:
        pixels[at[1]:at[1] + icon.shape[0], at[0]:at[0] + icon.shape[1]] = icon
    return pixels


def curved(pixels, power):
    return np.rint(255 * (pixels / 255) ** power)


class TwoPictures(CommandTest):
    def verify(self, port, *options, original=screen(), code=1):
        return self.json("verify", self.write_picture("original.png", original),
                         self.write_picture("port.png", port), *options, code=code)

    def findings(self, result):
        return [(cause["cause"], cause["box"], cause.get("by", cause.get("value")))
                for cause in result["causes"]]

    def test_two_gpus_pass_and_the_allowance_is_stated(self):
        port = screen().astype(int) + np.random.default_rng(0).integers(0, 3, BACKDROP.shape)
        port[90:94, 50:60] = screen()[90:94, 50:60].clip(4) - 4
        port[80, 40] = BACKDROP[80, 39]
        result = self.verify(port.clip(0, 255), code=0)
        self.assertEqual(result["pictures"], {"framed": "port", "lossy": False, "loss_assumed": False,
                                              "allowance": 4, "screen": [0, 0, 200, 150]})
        self.assertIn("could hide", self.blitref("verify", "original.png", "port.png").stdout)
        self.blitref("verify", "original.png", "port.png", "--exact", code=1)
        self.assertTrue(self.verify(screen(), code=0)["exact"])
        self.verify(screen(ICON.clip(0, 249) + 5), original=screen(ICON.clip(0, 249)))

    def test_each_fault_of_a_region(self):
        icon, behind = Image.fromarray(ICON), BACKDROP[80:112, 40:72].mean(axis=(0, 1))
        for port, expected in [
            (screen(at=(43, 78)), ("offset", [40, 78, 35, 34], [3, -2])),
            (screen(at=(140, 100)), ("offset", [40, 80, 132, 52], [100, 20])),
            (screen(ICON[:, ::-1]), ("flip", ICON_BOX, None)),
            (screen(np.array(icon.resize((48, 48), Image.BILINEAR))),
             ("scale", [40, 80, 48, 48], [1.5, 1.5])),
            (screen(None), ("missing", ICON_BOX, None)),
            (screen(ICON * [1, 0.5, 0.5]), ("tint", ICON_BOX, "#ff7f7f")),
            (screen((ICON + behind) / 2), ("alpha", ICON_BOX, None)),
            (screen(np.array(icon.filter(ImageFilter.BoxBlur(1)))), ("filter", ICON_BOX, None)),
            (screen(texture(3, 32, 32, 4, 90)), ("replaced", ICON_BOX, None)),
        ]:
            with self.subTest(expected):
                result = self.verify(port)
                self.assertEqual(self.findings(result)[0], expected)
                self.assertEqual({cause["group"] for cause in result["causes"]}, {0})
                rivals = {cause["cause"] for cause in result["causes"][1:]}
                self.assertLessEqual(rivals, {"missing", "extra"} if expected[0] == "replaced" else set())
        self.assertEqual(self.findings(self.verify(screen(), original=screen(None))),
                         [("extra", ICON_BOX, None)])

    def test_a_glow_is_only_a_lead(self):
        x, y = np.meshgrid(np.arange(200) - 130, np.arange(150) - 95)
        glow = (90 * np.clip(1 - np.hypot(x, y) / 40, 0, 1))[..., None]
        cause, = self.verify(screen() + glow / 2, original=screen() + glow)["causes"]
        self.assertEqual((cause["cause"], cause["lead"]), ("unexplained", "blend"))
        self.assertIn("darker", cause["sentence"])

    def test_the_whole_picture_is_taken_out_before_the_regions(self):
        whole, gone = [0, 0, 200, 150], screen(None)
        for port, expected in [
            (curved(gone, 1.3), [("gamma", whole, 1.3)]),
            (np.rint(16 + gone * (219 / 255))[..., ::-1],
             [("channel-swap", whole, None), ("limited-range", whole, None)]),
            (gone & 0xf8, [("16-bit", whole, None)]),
            (np.rint(gone * [1, 0.6, 0.8]), [("tint", whole, "#ff99cc")]),
            (np.interp(gone, [0, 64, 128, 255], [0, 32, 128, 255]), [("gamma", whole, None)]),
        ]:
            with self.subTest(expected):
                self.assertEqual(self.findings(self.verify(port)), [*expected, ("missing", ICON_BOX, None)])
        self.assertEqual(self.findings(self.verify(screen()[::-1])), [("flip", whole, None)])

    def test_either_may_be_scaled_boxed_and_lossy(self):
        boxed = Image.new("RGB", (400, 225))
        boxed.paste(Image.fromarray(screen()).resize((300, 225), Image.BICUBIC), (50, 0))
        boxed.save(self.dir / "video.jpg", quality=80)
        self.write_picture("right.png", screen())
        self.write_picture("wrong.png", screen(None))
        result = self.json("verify", "video.jpg", "right.png", "--report", "page.html")
        self.assertEqual((result["pictures"]["framed"], result["capture"]["viewport"]),
                         ("original", [50, 0, 300, 225]))
        self.assertIn("could hide", (self.dir / "page.html").read_text())
        self.blitref("verify", "right.png", "video.jpg")
        self.assertEqual(self.findings(self.json("verify", "video.jpg", "wrong.png", code=1)),
                         [("missing", [38, 78, 36, 36], None)])

    def test_loss_that_the_file_does_not_tell_of(self):
        Image.fromarray(screen()).save(self.dir / "saved.jpg", quality=75)
        self.assertTrue(self.verify(self.read_picture("saved.jpg"), code=0)["pictures"]["loss_assumed"])
        self.assertIn("--exact --tolerance 4", self.blitref("verify", "original.png", "port.png").stdout)
        self.blitref("verify", "original.png", "port.png", "--exact", "--tolerance", 4, code=1)

    def test_a_tie_on_one_edge_passes_and_a_shift_of_the_whole_outline_does_not(self):
        def with_bar(x, y, height=20):
            pixels = screen(None) // 8
            pixels[y:y + height, x:x + 100] = 220
            return pixels
        self.verify(with_bar(40, 80, 21), original=with_bar(40, 80), code=0)
        self.assertEqual(self.verify(with_bar(41, 81), original=with_bar(40, 80))["causes"][0]["by"], [1, 1])
        Image.fromarray(with_bar(40, 80, 21)).save(self.dir / "port.jpg", quality=92)
        self.blitref("verify", "original.png", "port.jpg")

    def test_a_word_that_is_a_pixel_off_along_one_axis_is_no_tie(self):
        def with_word(x, y):
            pixels = np.zeros_like(BACKDROP)
            strokes = np.random.default_rng(4).random((5, 40)) < 0.5
            pixels[y:y + 15, x:x + 120] = 255 * strokes.repeat(3, 0).repeat(3, 1)[..., None]
            return pixels
        for dx, dy in (1, 0), (-1, 0):
            cause = self.verify(with_word(40 + dx, 80 + dy), original=with_word(40, 80))["causes"][0]
            self.assertEqual((cause["cause"], cause["by"]), ("offset", [dx, dy]))

    def test_a_faint_tint_over_all_detail_is_no_encoder_s_loss(self):
        def with_wall(tint):
            pixels = np.full_like(BACKDROP, 150)
            pixels[:80] = texture(6, 200, 80, 4, 20, 110) * tint
            pixels[40:56, 150:190] = 250
            return pixels
        result = self.verify(with_wall([1, 1, 0.8]), original=with_wall([1, 1, 1]))
        self.assertFalse(result["pictures"]["loss_assumed"])

    def test_a_change_of_colour_takes_in_the_specks_that_share_it(self):
        def with_specks(change):
            pixels = screen(change(ICON))
            for x in 110, 180:
                pixels[130:133, x:x + 3] = change(np.array([240, 160, 20]))
            return pixels
        for cause, change in ("tint", lambda c: c * [1, 0.5, 0.5]), ("channel-swap", lambda c: c[..., ::-1]):
            result = self.verify(with_specks(change), original=with_specks(lambda c: c))
            self.assertEqual([found[:2] for found in self.findings(result)], [(cause, [40, 80, 143, 53])])

    def test_another_colour_behind_everything(self):
        def on(colour):
            pixels = np.full_like(BACKDROP, colour)
            pixels[:60], pixels[80:112, 40:72] = BACKDROP[:60], ICON
            pixels[10:16, 100:106] = np.add(colour, 120) / 2
            return pixels
        cause, = self.verify(on([0, 0, 0]), original=on([16, 24, 40]))["causes"]
        self.assertEqual((cause["cause"], cause["box"]), ("background", [0, 10, 200, 140]))
        self.assertIn("#000000 behind it in the port, and #101828 in the original", cause["sentence"])

    def test_causes_that_no_pixel_tells_apart_are_listed_together(self):
        wall = texture(7, 200, 150, 6, 180, 220)
        tinted = wall.copy()
        tinted[80:112, 40:72] = wall[80:112, 40:72] * [0.45, 0.35, 0.27]
        white, red = np.full_like(BACKDROP, 110), np.full_like(BACKDROP, 110)
        white[50:120, 40:160], red[50:120, 40:160] = [200, 220, 240], [200, 30, 30]
        for original, port, causes in (wall, tinted, {"extra", "tint"}), (white, red, {"tint", "replaced"}):
            found = self.verify(port, original=original)["causes"]
            self.assertEqual({(cause["cause"], cause["group"]) for cause in found}, {(c, 0) for c in causes})

    def test_a_repainted_panel_is_no_tone_curve(self):
        def with_panel(colour):
            pixels = np.full_like(BACKDROP, 60)
            pixels[30:120, 20:180] = colour
            return pixels
        ramp = np.linspace(140, 240, 160)[:, None]
        for original, port in (200, 150), (ramp, 380 - ramp):
            found = self.verify(with_panel(port), original=with_panel(original))["causes"]
            self.assertNotIn("gamma", [cause["cause"] for cause in found])

    def test_a_blank_port_is_missing_and_not_tinted(self):
        self.assertEqual(self.findings(self.verify(screen() * 0)), [("missing", [0, 0, 200, 150], None)])

    def test_a_lost_backdrop_is_no_tint(self):
        port = screen()
        port[(port == BACKDROP).all(axis=2)] = 0
        self.assertNotIn("tint", [cause["cause"] for cause in self.verify(port)["causes"]])

    def test_two_ends_that_are_shifted_opposite_ways_are_one_finding(self):
        def with_ends(inset):
            pixels = np.full_like(BACKDROP, 30)
            pixels[60:92, inset:200 - inset] = 200
            pixels[60:92, inset:inset + 32], pixels[60:92, 168 - inset:200 - inset] = ICON, ICON[::-1]
            return pixels
        cause, = self.verify(with_ends(8), original=with_ends(14))["causes"]
        self.assertEqual((cause["lead"], cause["box"]), ("scale", [8, 60, 184, 32]))

    def test_a_panel_is_missing_though_its_lettering_is_there(self):
        lettered = [screen(None), screen(None)]
        lettered[0][70:110, 30:170] = [150, 210, 120]
        for pixels in lettered:
            pixels[76:104, 36:164][texture(5, 128, 28, 3)[..., 0] > 140] = 255
        self.assertEqual(self.findings(self.verify(lettered[1], original=lettered[0]))[0],
                         ("missing", [30, 70, 140, 40], None))

    def test_a_screen_with_black_edges_that_was_scaled_to_an_even_height(self):
        dark = np.zeros((270, 480, 3), np.uint8)
        dark[60:210, :200] = screen()
        boxed = Image.new("RGB", (840, 404))
        boxed.paste(Image.fromarray(dark).resize((720, 404), Image.BICUBIC), (60, 0))
        result = self.verify(np.array(boxed), original=dark, code=0)
        self.assertEqual(result["capture"]["viewport"], [60, 0, 720, 404])

    def test_another_shape(self):
        wide = np.array(Image.fromarray(screen()).resize((266, 150), Image.BICUBIC))
        self.assertEqual([cause["cause"] for cause in self.verify(wide)["causes"]], ["aspect"])
        self.verify(wide, "--resize", code=0)

    def test_suites_receipts_and_diff(self):
        for folder, icon in ("game", ICON), ("port", None):
            (self.dir / folder).mkdir()
            self.write_picture(f"{folder}/title.png", screen())
            self.write_picture(f"{folder}/menu.png", screen(icon))
        cases = self.json("suite", "game", "port", "--report", "suite.html", code=1)["cases"]
        self.assertEqual(sorted((case["name"], case["verdict"]) for case in cases),
                         [("menu", "differs"), ("title", "match")])
        self.blitref("verify", "game/menu.png", "port/menu.png", "--receipt", "receipt.json", code=1)
        self.assertIn("game/menu.png", (self.dir / "receipt.json").read_text())
        self.assertIn("blitref verify", self.blitref("diff", "game/menu.png", "port/menu.png", code=1).stdout)
