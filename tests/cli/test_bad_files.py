"""One wrong field in a good file gives a line that names the file, the place and the cause."""

import os
import struct

from support.command import DATA, CommandTest
from support.direct3d import dds
from support.sylpheed import item, key, layout, solid, table, write_archive, z1

RED = (255, 0, 0, 255)


def patched(data, at, form, *values):
    return data[:at] + struct.pack(form, *values) + data[at + struct.calcsize(form):]


class BadFiles(CommandTest):
    def assert_each_refused(self, name, *cases, command="info"):
        for content, part in cases:
            with self.subTest(part):
                (self.dir / name).write_bytes(content)
                self.assert_refused([*command.split(), *[name] * (" " not in command)], name, part)

    def test_a_layout(self):
        good = layout([item("a", key(0)), item("b", key(0))])
        second_keys = len(good) - len(b"end ") - 8 - len(key(0))
        self.assert_each_refused("a.prt", (good[:10], "header is cut off"),
                                 (patched(good, 24, ">i", -1), "byte 24: the screen is -1x48"),
                                 (patched(good, 28, ">i", -1), "64x-1"),
                                 (patched(good, 64, ">i", -2), "byte 64: the parent of a"),
                                 (patched(good, second_keys, ">I", 2), "owner is object 2, of 2"),
                                 (patched(good, second_keys, ">I", 1), "b has a second set of keys"),
                                 (good[:-4] + b"more", 'expected "opt " or "end "'))

    def test_a_table(self):
        good = table({"表": [("key", "value")]})
        self.assert_each_refused(
            "a.tbl", (patched(good, 12, ">I", 99), "byte 12: no string starts at 99"),
            (patched(good, 12, ">I", 1), "no string starts at 1"),
            (patched(good, 16, ">I", 2), "pairs 2 to 1"), (patched(good, 20, ">I", 2), "pairs 0 to 2, of 1"),
            (patched(good, 32, ">I", 99), "byte 32"), (patched(good, 36, ">I", 99), "byte 36"),
            (patched(good, 44, "2s", b"\x81\x20"), "byte 44"),
            (patched(table({"a": [(0, "b")], "c": []}), 32, ">I", 0), "pairs 0 to 1"))

    def test_a_sprite(self):
        good = solid(RED)
        self.assert_each_refused("a.t32", (patched(good, 56, ">i", -1), "byte 56: a tile is -1x8"),
                                 (patched(good, 60, ">i", -1), "8x-1"),
                                 (patched(good, 44, ">I", 4), "byte 44"),
                                 (patched(good, 28, ">I", 1 << 20), "tiles"))

    def test_an_entry(self):
        for stored, part in ((b"Z1\0\0", "Z1 header is cut off"),
                             (patched(z1(b"a"), 2, ">I", 1 << 20), "cannot unpack")):
            write_archive(self.dir / "a.pak", {"a": stored})
            self.assert_refused(["info", "a.pak+0"], "a.pak+0", part)
        os.remove(self.dir / "a.p00")
        self.assert_refused(["info", "a.pak+0"], "a.p00", "No such file")
        self.assert_refused(["info", "b.pak+0"], "b.pak:", "No such file")
        self.assert_refused(["info", "a.pak+"], 'no entry is named ""')

    def test_a_dds(self):
        good = dds("A8R8G8B8", [[1]])

        def numbered(fourcc, more=b""):
            return patched(good, 80, "<I4s", 4, fourcc)[:128] + more + good[128:]

        self.assert_each_refused(
            "a.dds", (patched(good, 4, "<I", 100), "byte 4"),
            (patched(good, 112, "<I", 0x200), "cube or volume"), (patched(good, 16, "<I", 0), "0x1"),
            (patched(good, 80, "<I", 0x20000), "flags are 0x20000"),
            (numbered(b"\x71\0\0\0"), "D3D number 113"), (numbered(b"\xf0\0\0\0"), "D3D number 240"),
            (numbered(b"DX10", struct.pack("<I16x", 98)), "DXGI number 98"),
            (numbered(b"DX10"), "DX10 header"), (dds("P8", [[1]])[:128] + bytes(1), "holds no palette"))
        for content in numbered(b"\x15\0\0\0"), numbered(b"DX10", struct.pack("<I16x", 87)):
            (self.dir / "a.dds").write_bytes(content)
            self.blitref("export", "a.dds", "-o", "a.png")
            self.assertEqual(self.read_picture("a.png", "RGBA").tolist(), [[[0, 0, 1, 0]]])

    def test_a_bmp(self):
        good = (DATA / "small/colour.bmp").read_bytes()
        self.assert_each_refused("a.bmp", (patched(good, 28, "<H", 3), "3 bits"),
                                 (patched(good, 28, "<H", 40), "40 bits"),
                                 (patched(good, 28, "<HI", 24, 3), "compression 3"),
                                 (patched(good, 28, "<HI", 32, 3)[:58], "mask"),
                                 (patched(good, 28, "<HI", 8, 1)[:55], "a run of pixels"))
        core = b"BM" + struct.pack("<I4xIIHHHH", 36, 32, 12, 2, 1, 1, 1) + bytes(
            [1, 2, 3, 4, 5, 6, 0x40, 0, 0, 0])
        (self.dir / "a.bmp").write_bytes(core)
        self.blitref("export", "a.bmp", "-o", "a.png")
        self.assertEqual(self.read_picture("a.png").tolist(), [[[3, 2, 1], [6, 5, 4]]])

    def test_a_palette(self):
        (self.dir / "t.dds").write_bytes(dds("P1", [[1]]))
        self.write_scene(api="dx7", sprites={"t": {"file": "t.dds", "palette": "a.pal"}})
        head = b"JASC-PAL\n0100\n1\n"
        self.assert_each_refused("a.pal", (b"JASC-PAL\nfirst\n", "the version"),
                                 (b"JASC-PAL\r0100\r1 2\r", "line 3: expected the number"),
                                 (b"JASC-PAL\n0100\n0\n", "0 entries"),
                                 (head + b"1 2\n", "line 4: expected entry 1"),
                                 (head + b"1 2 3 4 5\n", "three or four"),
                                 (head + b"1 2 30000\n", "0 to 255"),
                                 (head + b"1 2 3\n4 5 6\n", "line 5: more than the 1"),
                                 (b"\xfe\xff\0J\0A", "UTF-16"),
                                 command="info scene.json")

    def test_a_suite(self):
        case = '[{"reference": "a.png", "capture": "a.png", %s}]'
        self.assert_each_refused(
            "a.json", (b'{"blitref": 1}', "this is a scene"),
            (b'[{"scene": "a.json"}]', '"capture" is required'),
            ((case % '"mask": ""').encode(), "expected a path"),
            ((case % '"crop": [0, 0, 1, 0]').encode(), "at least 1"),
            ((case % '"t": 3').encode(), 'only a case with a "scene"'), (b"\xfe\xff\0[\0]", "UTF-16"),
            (b'[{"scene": "a.json", "capture": "a.png", "undo": true}]', 'only a case with a "reference"'),
            (b'["\xe9"]', "save the file as UTF-8"),
            command="suite")

    def test_a_file_of_the_wrong_kind(self):
        archive, font = DATA / "sylpheed/csharp/demo_ui.pak", DATA / "sylpheed/csharp/demo_digits.fnt"
        self.assert_refused(["trace", archive], "this is an archive")
        self.assert_refused(["trace", font], "this is a font")
        self.assert_refused(["trace", __file__], "neither as a scene file nor as a layout")
        self.assert_refused(["info", os.devnull], "not a plain file")
        self.assert_refused(["export", archive, "-o", "a.png"], "only one sprite or font")
        self.assert_refused(["export", font, "-o", "a.json"], "only one screen")
        self.assert_refused(["export", DATA / "small/scene.json", "-o", "a.png"], "use `render`")
        self.assert_refused(["export", font, "-o", ""], "empty")
        (self.dir / "a.tbl").write_bytes(table({}))
        self.assert_refused(["export", "a.tbl", "-o", "out"], "no sprite, font or layout")
        (self.dir / "empty").mkdir()
        self.assert_refused(["diff", "empty", "empty"], "no pictures")
        self.assert_refused(["motion", "empty"], "empty")
        self.assert_refused(["motion", "gone/%d.png"], "gone")
        self.assert_refused(["motion", "gone.rgb", "--size", "1x1"], "No such file")
        self.assert_refused(["claims", "check", "empty"], "no Markdown")

    def test_stored_names_that_windows_could_not_hold(self):
        names = {
            "con.t32": "_con",
            "com1.x.t32": "_com1.x",
            "comb.t32": "comb",
            "lpt.t32": "lpt",
            "nulls.t32": "nulls",
            " a:b .t32": "_a_b_",
            "a.b\\c.t32": "a_b/c",
            "x" * 199 + "表.t32": "x" * 199
        }
        write_archive(self.dir / "a.pak", dict.fromkeys(names, solid(RED)))
        (self.dir / "names.txt").write_text("\n".join(names))
        self.blitref("export", "a.pak", "--names", "names.txt", "-o", "out")
        written = {
            str(path.relative_to(self.dir / "out").with_suffix(""))
            for path in self.dir.glob("out/**/*.png")
        }
        self.assertEqual(written, set(names.values()))
