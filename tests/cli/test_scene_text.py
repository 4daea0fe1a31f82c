"""Text in a scene, from each kind of bitmap font."""

import csv
import io
import shutil
import struct

import numpy as np
from PIL import Image

from support.command import DATA, CommandTest

NAMES = "id x y width height xoffset yoffset xadvance page chnl".split()
CHARS = [
    (65, 0, 0, 2, 2, 0, 1, 3, 0, 15),
    (0x3042, 2, 0, 1, 2, -1, 0, 2, 0, 15),
    (32, 0, 0, 0, 0, 0, 0, 1, 0, 15),
]


def records(chars=CHARS, page="a & b.png", alpha=3):
    return [
        ("info", {"face": "My Font", "size": -4, "padding": "0,0,0,0"}),
        ("common", {"lineHeight": 4, "base": 3, "alphaChnl": alpha}),
        ("page", {"id": 0, "file": page}),
        *(("char", dict(zip(NAMES, char))) for char in chars),
        ("kerning", {"first": 65, "second": 65, "amount": -1}),
    ]


def as_text(*args, **options):
    def pair(name, value):
        return f'{name}="{value}"' if name in ("face", "file") else f"{name}={value:<5}"

    lines = [
        f"{tag} " + " ".join(pair(*item) for item in pairs.items()) + ' letter="""'
        for tag, pairs in records(*args, **options)
    ]
    return "\ufeff".encode() + "\r\n".join(lines).encode()


def as_xml():
    tags = [
        f"<{tag} "
        + "\n".join(f'{name}="{value}"' for name, value in pairs.items()).replace("&", "&amp;")
        + " letter='>'/>"
        for tag, pairs in records()
    ]
    return f'<?xml version="1.0"?><!-- <char id="x"> --><font><chars>{"".join(tags)}</chars></font>'.encode()


def as_binary():
    blocks = [
        bytes(15),
        struct.pack("<5H5B", 4, 3, 4, 2, 1, 0, 3, 0, 0, 0),
        b"a & b.png\0",
        b"".join(struct.pack("<I4H3h2B", *char) for char in CHARS),
        struct.pack("<IIh", 65, 65, -1),
    ]
    return b"BMF\3" + b"".join(
        struct.pack("<BI", i + 1, len(block)) + block for i, block in enumerate(blocks)
    )


class Text(CommandTest):
    def setUp(self):
        super().setUp()
        self.write_picture("a & b.png", np.dstack([[[10, 20, 50, 70], [30, 40, 60, 80]]] * 3))

    def scene(self, font, text, **element):
        if isinstance(font, bytes):
            (self.dir / "f.fnt").write_bytes(font)
            font = {"file": "f.fnt"}
        return self.write_scene(
            fonts={"f": font}, elements=[{"name": "e", "font": "f", "text": text, **element}]
        )

    def frame(self, *args, **element):
        self.blitref("render", self.scene(*args, **element), "-t", 0, "-o", "out.png")
        return self.read_picture("out.png")

    def places(self, *args, **element):
        rows = csv.DictReader(io.StringIO(self.blitref("trace", self.scene(*args, **element)).stdout))
        return [(row["element"], float(row["x"]), float(row["y"])) for row in rows][1:]

    def test_each_form_of_a_bmfont_file(self):
        want = np.zeros((8, 8))
        want[1:3, 0:4] = [[10, 20, 10, 20], [30, 40, 30, 40]]
        want[0:2, 5] = [50, 60]
        want[5:7, 0:2] = [[10, 20], [30, 40]]
        for form in (as_text, as_xml, as_binary):
            with self.subTest(form.__name__):
                np.testing.assert_array_equal(self.frame(form(), "AA \u3042\r\nA")[:, :, 0], want)

    def test_a_page_of_one_channel_is_alpha(self):
        tint = [{"t": 0, "tint": "#ff0000"}]
        Image.new("L", (4, 2), 128).save(self.dir / "grey.png")
        scene = self.scene(as_text(page="grey.png", alpha=0), "A", keys=tint)
        self.assertIn(
            "255 255 255  alpha 128", self.blitref("explain", scene, "-t", 0, "--pixel", "0,1").stdout
        )
        Image.new("RGBA", (4, 2), (1, 2, 3, 4)).save(self.dir / "packed.png")
        packed = [(65 + i, 0, 0, 1, 1, 0, 0, 1, 0, channel) for i, channel in enumerate((4, 2, 1, 8))]
        self.assertEqual(self.frame(as_text(packed, "packed.png"), "ABCD")[0, :4, 1].tolist(), [1, 2, 3, 4])

    def test_alignment_and_spacing(self):
        self.assertEqual(
            self.places(as_text(), "A A\nA", align="center", spacing=1, line_height=9),
            [("e[0] 'A'", -4, 1), ("e[2] 'A'", 2, 1), ("e[4] 'A'", -1, 10)],
        )
        self.assertEqual(
            self.places(as_text(), "AA", align="right"), [("e[0] 'A'", -5, 1), ("e[1] 'A'", -3, 1)]
        )

    def test_a_grid_and_a_table(self):
        grid = {"file": "a & b.png", "grid": [2, 1]}
        for font, text, want in [
            ({**grid, "first": 48}, "30", [60, 80, 10, 20, 0]),
            ({**grid, "characters": "x\nyz"}, "zy", [60, 80, 30, 40, 0]),
            ({**grid, "glyphs": {"!": {"advance": 3}}, "key": "#0a0a0a"}, "! ", [50, 70, 0, 0, 20]),
            (
                {
                    "file": "a & b.png",
                    "glyphs": {"i": {"rect": [3, 1, 1, 1]}, "missing": {"rect": [0, 0, 1, 1]}},
                    "kerning": {"ii": 2},
                },
                "ii?",
                [80, 0, 0, 80, 10],
            ),
        ]:
            with self.subTest(text):
                self.assertEqual(self.frame(font, text)[0, :5, 0].tolist(), want)

    def test_a_game_font_names_its_assumption(self):
        shutil.copy(DATA / "sylpheed/csharp/demo_digits.fnt", self.dir)
        self.write_scene(
            size=[64, 64],
            fonts={"f": {"file": "demo_digits.fnt"}},
            elements=[{"name": "e", "font": "f", "text": "0A\u3042"}],
        )
        self.assertIn("glyphs", self.blitref("render", "scene.json", "-o", "out.png").stderr)
        glyph = np.array(Image.open(DATA / "sylpheed/csharp/demo_digits_0030.png").convert("RGBA")).astype(
            int
        )
        drawn = glyph[:, :, :3] * glyph[:, :, 3:] // 255
        first = self.blitref("trace", "scene.json").stdout.splitlines()[2].split(",")
        x, y = int(first[2]), int(first[3])
        np.testing.assert_array_equal(
            self.read_picture("out.png")[y:y + len(drawn), x:x + drawn.shape[1]], drawn
        )

    def test_a_cause_names_the_text_and_the_glyph(self):
        Image.fromarray(np.random.default_rng(1).integers(0, 256, (8, 24, 3), np.uint8)).save(
            self.dir / "n.png"
        )
        for name, text in (("port.json", "a c"), ("scene.json", "abc")):
            font = {"file": "n.png", "grid": [8, 8], "first": 97, "glyphs": {" ": {"advance": 8}}}
            self.write_scene(
                name,
                size=[32, 16],
                fonts={"f": font},
                elements=[{"name": "label", "font": "f", "text": text}],
            )
        self.blitref("render", "port.json", "-o", "port.png")
        cause = self.json("verify", "scene.json", "port.png", "-t", 0, code=1)["causes"][0]
        self.assertEqual(cause["element"], "label[1] 'b'")

    def test_mistakes_are_named_with_their_place(self):
        grid = {"file": "a & b.png", "grid": [2, 1]}
        for font, *parts in [
            (as_text().replace(b"id=65", b"id=66"), "elements[0]", "no glyph for 'A' (U+0041)"),
            (as_text().replace(b"width=2", b"width=z"), "fonts.f.file", "f.fnt", "line 4", "width"),
            (as_text().replace(b"xadvance=3", b""), "line 4", "xadvance"),
            (as_text().replace(b"width=2", b"width=9"), "fonts.f", "'A'", "4x2"),
            (as_text().replace(b"page=0", b"page=1"), "page 1"),
            (as_text(page="gone.png"), "fonts.f", "gone.png"),
            (as_text() + b"\ndistanceField fieldType=msdf", "distance fields"),
            (as_binary()[:-3], "byte ", "cut off"),
            ({"file": "a & b.png"}, "fonts.f", '"grid"'),
            ({**grid, "characters": "ABCDE"}, "no cell left", "U+0045"),
            ({**grid, "glyphs": {"AB": {}}}, "glyphs.AB", "one character"),
        ]:
            with self.subTest(parts):
                self.assert_refused(["trace", self.scene(font, "A")], *parts)
