"""Scenes that name a Direct3D API: formats, palettes, keys, states and unknown cells."""

import itertools
import re
import struct

import numpy as np
from PIL import Image

from support.command import CommandTest
from support.direct3d import ALPHAS, INDEXED_FORMATS, RGB_FORMATS, blend, color, dds, unpack
from support.page import page_data

BLEND = {"ALPHABLENDENABLE": 1, "SRCBLEND": "SRCALPHA", "DESTBLEND": "INVSRCALPHA"}
KEY = {"COLORKEYENABLE": 1}
RAMP = [(255, 255, 255, alpha) for alpha in ALPHAS]


class Direct3dTest(CommandTest):
    def scene(self, texture, sprite=None, states=None, api="dx7", element=None, after=(), **fields):
        """A black canvas of the texture's size, which it covers."""
        (self.dir / "t.dds").write_bytes(texture)
        height, width = struct.unpack_from("<II", texture, 12)
        first = {
            "name": "e",
            "sprite": "t",
            **({} if states is None else {"states": states}),
            **(element or {}),
        }
        return self.write_scene(
            **{"size": [width, height], **({"api": api} if api else {}), **fields},
            sprites={"t": {"file": "t.dds", **(sprite or {})}},
            elements=[first, *after],
        )

    def draw(self, scene, *args, code=0):
        self.said = self.blitref("render", scene, "-t", 0, "-o", "out.png", *args, code=code).stderr
        return self.read_picture("out.png")

    def reds(self, scene, *args, code=0):
        return self.draw(scene, *args, code=code)[0, :, 0].tolist()

    def refused(self, scene, *parts):
        self.assert_refused(["render", scene, "-t", 0, "-o", "out.png"], *parts)


class Files(Direct3dTest):
    def test_every_rgb_format(self):
        for name, (bits, *_) in RGB_FORMATS.items():
            rows = np.random.default_rng(bits).integers(0, 1 << bits, (5, 7))
            exact = np.array([[unpack(name, raw) for raw in row] for row in rows]) * 255
            alpha = {"S0_COLOROP": "SELECTARG1", "S0_COLORARG1": "TEXTURE|ALPHAREPLICATE"}
            for pad in (1, 4):
                found = self.draw(
                    self.scene(dds(name, rows, pad=pad), states={}), "--assume", "texel-widening=round"
                )
                self.assertEqual(found.tolist(), np.rint(exact[..., :3]).tolist(), name)
            self.assertEqual(
                self.reds(self.scene(dds(name, rows), states=alpha)), np.rint(exact[0, :, 3]).tolist()
            )

    def test_a_file_that_pillow_wrote(self):
        pixels = np.random.default_rng(1).integers(0, 256, (3, 5, 4), dtype=np.uint8)
        for mode in ("RGB", "RGBA"):
            Image.fromarray(pixels).convert(mode).save(self.dir / "made.dds")
            found = self.draw(self.scene((self.dir / "made.dds").read_bytes(), states={}))
            self.assertEqual(found.tolist(), pixels[..., :3].tolist())

    def test_widening_is_reported_where_it_decides(self):
        self.assertEqual(self.reds(self.scene(dds("R5G6B5", [[3 << 11]]))), [24])
        self.assertIn("texel-widening=repeat", self.said)
        self.assertEqual(self.reds("scene.json", "--assume", "texel-widening=round"), [25])
        self.assertEqual((self.reds(self.scene(dds("R5G6B5", [[31 << 11]]))), self.said), ([255], ""))

    def test_every_width_of_index(self):
        for name in ("P1", "P2", "P4", "P8"):
            count = 1 << INDEXED_FORMATS[name][0]
            rows = np.random.default_rng(count).integers(0, count, (3, 11))
            palette = [(255 - i, i, 9, 0) for i in range(count)]
            found = self.draw(self.scene(dds(name, rows, palette), {"key": 1}, {**KEY, **BLEND}))
            self.assertEqual(found[..., 0].tolist(), np.where(rows == 1, 0, 255 - rows).tolist(), name)

    def test_palette_files(self):
        entries = [(200, 0, 0, 255), (0, 100, 0, 51)] + [(0, 0, 0, 0)] * 254
        bare = b"".join(map(bytes, entries))
        riff = b"PAL note\1\0\0\0x\0data" + struct.pack("<IHH", 1028, 0x300, 256) + bare
        files = {
            "bare": (bare, 20),
            "riff": (b"RIFF" + struct.pack("<I", len(riff)) + riff, 20),
            "rgb": (b"".join(bytes(entry[:3]) for entry in entries), 100),
            "jasc": (b"JASC-PAL\n0100\n2\n200 0 0\n0 100 0 51", 20),
            "saved on Windows": (
                b"\xef\xbb\xbfJASC-PAL\r\n0100\r\n2\r\n\r\n200  0\t0 \r\n0 100 0\r\n\r\n",
                100,
            ),
        }
        # Its mipmaps outweigh a palette, so the file's length alone does not show that it holds none.
        texture = dds("P8", [[0, 1] * 32] * 64, mipmaps=7, extra=bytes(1365))
        for name, (content, green) in files.items():
            (self.dir / "T.PAL").write_bytes(content)
            found = self.draw(self.scene(texture, {"palette": "t.pal", "palette_alpha": True}, BLEND))
            self.assertEqual(found[0, :2].tolist(), [[200, 0, 0], [0, green, 0]], name)
        self.refused(self.scene(texture), "holds no palette")
        for content, part in [
            (bytes([63]) * 768, "6-bit"),
            (bare[:-1], "not a palette"),
            (b"RIFF1234" + riff[:99], "cut off"),
            (b"JASC-PAL\n0100\n2\n1 2 3\n1 256 3", "line 5"),
            (b"JASC-PAL\n0100\n1\n1 2 3", "index 1"),
        ]:
            (self.dir / "T.PAL").write_bytes(content)
            self.refused(self.scene(texture, {"palette": "t.pal"}), "sprites.t.palette", part)

    def test_two_sprites_of_one_file_keep_their_own_palettes(self):
        (self.dir / "t.dds").write_bytes(dds("P8", [[0]], [(200, 0, 0, 51)]))
        kinds = [False, True, False]
        scene = self.write_scene(
            api="dx7",
            size=[3, 1],
            sprites={f"s{x}": {"file": "t.dds", "palette_alpha": on} for x, on in enumerate(kinds)},
            elements=[{"name": "e", "sprite": f"s{x}", "keys": [{"t": 0, "x": x}]} for x in range(3)],
        )
        self.assertEqual(self.reds(scene), [200, 40, 200])

    def test_bad_textures(self):
        good = dds("R5G6B5", [[1, 2]])
        for texture, part in [
            (good[:-1], "cut off"),
            (good[:80] + b"\4\0\0\0ATI2" + good[88:], "ATI2"),
            (dds((16, 0xF00F, 0xF0, 0xF00, 0), [[1]]), "gap"),
            (dds((16, 1, 1, 2, 0), [[1]]), "mask"),
        ]:
            self.refused(self.scene(texture), "t.dds", "byte", part)


class Rules(Direct3dTest):
    def test_the_fourth_byte_is_alpha_only_where_declared(self):
        texture = dds("P8", [range(6)], RAMP)
        for api in ("dx6", "dx7", "d3d8", "d3d9"):
            states = {**BLEND, "S0_ALPHAOP": "SELECTARG1"}
            self.assertEqual(self.reds(self.scene(texture, {}, states, api)), [255] * 6)
            self.assertEqual(self.reds(self.scene(texture, {"palette_alpha": True}, states, api)), ALPHAS)

    def test_a8p8_has_its_own_alpha(self):
        texture = dds("A8P8", [[alpha << 8 | 2 for alpha in ALPHAS]], RAMP)
        for cap in (False, True):
            self.assertEqual(self.reds(self.scene(texture, {"palette_alpha": cap}, BLEND, "d3d9")), ALPHAS)
        self.refused(self.scene(texture), "dx7 has no A8P8")

    def test_the_key_is_an_index(self):
        texture = dds("P8", [[7, 8, 9]], [(0, 0, 0, 0)] * 7 + [(90, 9, 9, 0), (90, 9, 9, 0), (0, 0, 7, 0)])
        self.assertEqual(
            self.draw(self.scene(texture, {"key": 7}, KEY)).tolist(), [[[0, 0, 0], [90, 9, 9], [0, 0, 7]]]
        )
        self.assertEqual(self.reds(self.scene(texture, {"key": 7}, {})), [90, 90, 0])
        self.refused(self.scene(texture, {"key": "#5a0909"}, KEY), "index")
        self.refused(self.scene(texture, {"key": 7}, api="d3d9"), "d3d9 has no colour key")

    def test_a_raw_key_takes_in_the_alpha_bits(self):
        texture = dds("A1R5G5B5", [[0xFC00, 0x7C00, 0xFC01]])
        for key in ("0xFC00", 0xFC00):
            self.assertEqual(self.reds(self.scene(texture, {"key": key}, KEY)), [0, 255, 255])
        self.refused(self.scene(texture, {"key": "#ff0000"}, KEY), "raw")
        self.refused(self.scene(texture, {"key": "0xff0000"}, KEY), "16 bits")

    def test_a_png_stands_for_a_surface(self):
        self.write_picture("t.png", [[[255, 0, 0, 255], [255, 0, 0, 0]]])
        for sprite, reds in [
            ({"key": "0xffff0000"}, [0, 255]),
            ({"format": "A4R4G4B4", "key": "0x0f00"}, [255, 0]),
        ]:
            self.assertEqual(
                self.reds(self.scene(dds("R8G8B8", [[0, 0]]), {"file": "t.png", **sprite}, KEY)), reds
            )
        self.refused(self.scene(dds("R8G8B8", [[0]]), {"file": "t.png", "key": "#ff0000"}, KEY), "0xAARRGGBB")

    def test_a_dropped_fragment_and_alpha_0_differ_in_depth(self):
        texture = dds("A8R8G8B8", [[0xFFFF00FF, 0x00FFFFFF, 0x01FFFFFF]])
        behind = {"name": "behind", "fill": [3, 1], "z": 0.75, "states": {"ZENABLE": 1}}
        states = {**KEY, **BLEND, "ZENABLE": 1}
        tested = {**states, "ALPHATESTENABLE": True, "ALPHAFUNC": "D3DCMP_GREATER"}
        for first, reds in [
            (states, [255, 0, 1]),
            (tested, [255, 255, 1]),
            ({**states, "ZWRITEENABLE": 0}, [255] * 3),
        ]:
            scene = self.scene(texture, {"key": "0xffff00ff"}, first, element={"z": 0.25}, after=[behind])
            self.assertEqual(self.reds(scene), reds)

    def test_each_api_starts_with_its_own_stage(self):
        faded = {"keys": [{"t": 0, "alpha": 51}]}
        for api, name, red in [
            ("dx5", "X8R8G8B8", 51),
            ("dx6", "X8R8G8B8", 51),
            ("dx7", "X8R8G8B8", 255),
            ("dx6", "A8R8G8B8", 102),
            ("d3d9", "A8R8G8B8", 102),
        ]:
            self.assertEqual(
                self.reds(self.scene(dds(name, [[0x66FF0000]]), {}, BLEND, api, faded)), [red], api
            )

    def test_a_named_blend_holds_unless_the_states_blend(self):
        texture = dds("A8R8G8B8", [[0x33FF0000]])
        for sprite, states, red in [({}, {}, 255), ({"blend": "add"}, {}, 67), ({"blend": "add"}, BLEND, 63)]:
            self.assertEqual(self.reds(self.scene(texture, sprite, states, background="#100000")), [red])
        self.refused(self.scene(texture, {}, BLEND, element={"blend": "add"}), "keep one")

    def test_every_xbox_360_factor_and_operation(self):
        factors = {0: 1, 1: 2, 4: 3, 5: 4, 6: 5, 7: 6, 8: 9, 9: 10, 10: 7, 11: 8, 16: 11}
        cases = list(itertools.product(factors, enumerate([1, 2, 4, 5, 3]), factors))
        elements = [
            {
                "name": "e",
                "fill": [1, 1],
                "premultiply": False,
                "keys": [{"t": 0, "x": x, "tint": "#c83264", "alpha": 176}],
                "blend": hex((source | op << 5 | destination << 8 | x % 8 << 13) * 0x10001),
            }
            for x, (source, (op, _), destination) in enumerate(cases)
        ]
        scene = self.write_scene(
            size=[len(cases), 1],
            target="A8R8G8B8",
            background="#209ad0",
            background_alpha=96,
            elements=elements,
        )
        for found, (source, (_, op), destination) in zip(self.draw(scene)[0], cases):
            states = {"SRCBLEND": factors[source], "DESTBLEND": factors[destination], "BLENDOP": op}
            exact = blend(states, color("b0c83264"), color("60209ad0"))[:3] * 255
            self.assertLess(abs(found - exact).max(), 1.001, states)

    def test_target_alpha(self):
        states = {**BLEND, "SRCBLEND": "DESTALPHA"}
        texture = dds("R8G8B8", [[0xFF0000]])
        self.assertEqual(self.reds(self.scene(texture, {}, states)), [255])
        self.assertEqual(
            self.reds(self.scene(texture, {}, states, target="A8R8G8B8", background_alpha=51)), [51]
        )

    def test_states_that_the_api_lacks(self):
        for api, states, part in [
            (None, {}, '"api"'),
            ("dx7", {"TEXTUREMAPBLEND": 2}, "ended with dx6"),
            ("dx5", {"S0_COLOROP": 7}, "came with dx6"),
            ("dx7", {"S0_COLOROP": "LERP"}, "d3d8"),
            ("d3d9", KEY, "COLORKEYENABLE"),
            ("dx7", {"ALPHAFUNK": 1}, '"ALPHAFUNC"'),
            ("dx7", {"ALPHAFUNC": 9}, "9 is not"),
            ("dx7", {"ZFUNC": "LESS|EQUAL"}, "joined"),
            ("dx7", {"COLORKEYBLENDENABLE": 1}, "key-blend"),
        ]:
            self.refused(self.scene(dds("R8G8B8", [[0]]), {}, states, api), "elements[0]", part)


class Unknowns(Direct3dTest):
    def keyed(self, row=(2, 5), states=None, **options):
        return self.scene(dds("P8", [row], RAMP), {"key": 2, "palette_alpha": True}, states, **options)

    def test_an_alpha_palette_with_a_key_is_exit_3_for_members_and_others(self):
        for row, states in [((2,), KEY), ((5,), KEY), ((5,), None)]:
            self.assertEqual(self.reds(self.keyed(row, states), code=3), [0])
            for part in ("unknown alpha-palette-key", "drop, zero and ignore", "probe"):
                self.assertIn(part, self.said)

    def test_it_is_not_reached_with_the_key_off_or_out_of_sight(self):
        self.assertEqual(self.reds(self.keyed(states=BLEND)), [64, 255])
        self.assertEqual(self.reds(self.keyed(states=KEY, element={"keys": [{"t": 0, "x": 9}]})), [0, 0])

    def test_each_cell_draws_its_readings_and_says_so(self):
        palette, plain = dds("P8", [[2]], RAMP), dds("A8R8G8B8", [[0x40FFFFFF]])
        alpha, faded = {"palette_alpha": True}, {"keys": [{"t": 0, "alpha": 51}]}
        for name, arguments, readings in [
            (
                "alpha-palette-key",
                (palette, {**alpha, "key": 2}, {**KEY, **BLEND}),
                {"drop": 0, "zero": 0, "ignore": 64},
            ),
            (
                "alpha-palette-key",
                (palette, {**alpha, "key": 2}, KEY),
                {"drop": 0, "zero": 255, "ignore": 255},
            ),
            ("alpha-palette-modulate", (palette, alpha, BLEND, "dx6", faded), {"texture": 64, "vertex": 51}),
            ("dx5-palette-alpha", (palette, alpha, None, "dx5"), {"opaque": 255, "alpha": 64}),
            (
                "key-x-bits",
                (dds("X1R5G5B5", [[0xFC00]]), {"key": "0x7c00"}, KEY),
                {"ignored": 0, "compared": 255},
            ),
            (
                "alpha-op-disabled",
                (plain, {}, {**BLEND, "S0_ALPHAOP": 1}, "dx7", faded),
                {"current": 51, "texture": 64},
            ),
            (
                "d3d8-dot3-alpha",
                (plain, {}, {**BLEND, "S0_COLOROP": 24}, "d3d8"),
                {"kept": 64, "overwritten": 255},
            ),
        ]:
            scene = self.scene(*arguments)
            self.draw(scene, code=3)
            self.assertIn(f"unknown {name}", self.said)
            for reading, red in readings.items():
                self.assertEqual(self.reds(scene, "--assume", f"{name}={reading}"), [red], (name, reading))
                self.assertIn(f"assumed {name}={reading}", self.said)

    def test_explain_names_the_rule_of_each_step(self):
        states = {**KEY, **BLEND, "ALPHATESTENABLE": 1, "ZENABLE": 1}
        scene = self.scene(dds("P8", [[2, 5]], RAMP), {"key": 2}, states)
        for x, rules in enumerate(
            [
                ["ordinary-palette", "key-index"],
                [
                    "ordinary-palette",
                    "key-index",
                    "stage-default",
                    "alpha-test",
                    "depth-write",
                    "blend-factors",
                ],
            ]
        ):
            steps = self.json("explain", scene, "--pixel", f"{x},0")["draws"][0]["steps"]
            self.assertEqual([step["rule"]["name"] for step in steps], rules)
        self.assertIn("by key-index (documented)", self.blitref("explain", scene, "--pixel", "0,0").stdout)

    def test_explain_gives_no_value_for_an_unknown_cell_but_each_reading(self):
        explained = self.json("explain", self.keyed(states=KEY), "--pixel", "0,0", code=3)
        self.assertIsNone(explained["result"])
        self.assertEqual(
            [(reading["assume"], reading["result"][0]) for reading in explained["readings"]],
            [
                ("alpha-palette-key=drop", 0),
                ("alpha-palette-key=zero", 255),
                ("alpha-palette-key=ignore", 255),
            ],
        )
        other = self.json("explain", "scene.json", "--pixel", "1,0", code=3)
        self.assertEqual(other["draws"][0]["steps"][-1]["rule"]["name"], "alpha-palette-non-key")

    def test_verify_says_which_readings_a_capture_agrees_with(self):
        def agreeing(capture, *args):
            report = self.json("verify", "scene.json", capture, *args, "--report", "page.html", code=3)
            self.assertEqual(len(report["readings"]), 3)
            self.assertEqual(
                re.findall(r"agrees +([^']+)", str(page_data(self.dir / "page.html")["result"]["notes"])),
                [r["assume"] for r in report["readings"] if r["verdict"] == "match"],
            )
            self.assertLessEqual({cause["cause"] for cause in report["causes"]}, {"unexplained"})
            return [r["assume"].split("=")[1] for r in report["readings"] if r["verdict"] == "match"]

        self.keyed((2, 5, 4) * 4, {**KEY, **BLEND}, element={"keys": [{"t": 0, "x": 20}, {"t": 5, "x": 0}]})
        for reading, expected in [("zero", ["drop", "zero"]), ("ignore", ["ignore"])]:
            assume = ("--assume", f"alpha-palette-key={reading}")
            self.blitref("render", "scene.json", "-t", 5, "-o", "capture.png", *assume)
            self.assertEqual(agreeing("capture.png", "-t", 5), expected)
            self.assertEqual(agreeing("capture.png"), expected)
            self.blitref("verify", "scene.json", "capture.png", "-t", 5, *assume)
            self.blitref("render", "scene.json", "-o", "frames/%d.png", *assume)
            self.assertEqual(agreeing("frames"), expected)
        self.assertEqual(agreeing(self.write_picture("none.png", [[[255] * 3] * 12]), "-t", 5), [])


class Export(Direct3dTest):
    def test_an_exported_scene_draws_the_same_and_knows_no_more(self):
        palette = dds("P4", [[2, 5, 3]], RAMP)
        mixed = {
            **KEY,
            **BLEND,
            "S0_COLOROP": "ADD",
            "S0_COLORARG2": "SPECULAR|COMPLEMENT",
            "TEXTUREFACTOR": "0x80402010",
        }
        behind = {"name": "behind", "fill": [3, 1], "z": 0.5, "states": {"ZENABLE": 1}, "blend": "add"}
        indexed = Image.new("P", (3, 1), 1)
        indexed.putpalette(range(6))
        indexed.save(self.dir / "p.png")
        (self.dir / "p.pal").write_bytes(bytes([0, 0, 0, 0, 200, 100, 50, 64]))
        for number, (arguments, options, code, reading) in enumerate(
            [
                (
                    (dds("X1R5G5B5", [[0xFC00, 0x7C00, 0x0C63]]), {"key": "0x7c00"}, {**mixed, "ZENABLE": 1}),
                    {"element": {"specular": "00f0f0f0", "z": 0.1}, "after": [behind]},
                    3,
                    "key-x-bits=compared",
                ),
                ((palette, {"key": 2, "palette_alpha": True}, None), {}, 3, "alpha-palette-key=ignore"),
                (
                    (palette, {"file": "p.png", "palette": "p.pal", "palette_alpha": True}, None, "dx5"),
                    {},
                    3,
                    "dx5-palette-alpha=alpha",
                ),
                ((dds("A8P8", [[0x4001, 0x8002]], RAMP), {}, None, None), {}, 0, "dither=none"),
                (
                    (dds("R8G8B8", [[99]]), {}, {**BLEND, "SRCBLEND": 7}),
                    {"target": "A8R8G8B8", "background_alpha": 9},
                    0,
                    "dither=none",
                ),
            ]
        ):
            scene, copy = self.scene(*arguments, **options), f"copy{number}/scene.json"
            self.blitref("export", scene, "-o", f"copy{number}")
            self.draw(copy, code=code)
            self.assertEqual(
                self.draw(copy, "--assume", reading).tolist(), self.draw(scene, "--assume", reading).tolist()
            )
