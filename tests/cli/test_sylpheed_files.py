"""The readers, the census and the export, on other tools' files and on files written from the description."""

import os
import struct
import xml.etree.ElementTree as ET

import numpy as np
from PIL import Image

from support.command import DATA, CommandTest
from support.sylpheed import item, key, layout, solid, table, tiled, write_archive, z1

FIXTURES = DATA / "sylpheed"
CSHARP = FIXTURES / "csharp"
RED, GREEN = (255, 0, 0, 255), (0, 255, 0, 255)


def expected(path):
    with Image.open(path) as picture:
        return np.array(picture.convert("RGBA")).astype(int)


class Fixtures(CommandTest):
    def fields(self, path):
        return self.json("info", path)["files"][0]["fields"]

    def assert_same_picture(self, name, path):
        np.testing.assert_array_equal(self.read_picture(name, "RGBA"), expected(path), path.name)

    def test_every_sprite_decodes_to_its_png(self):
        sprites = [path for path in FIXTURES.glob("*/*") if path.suffix in (".t32", ".tbm")]
        self.assertEqual(len(sprites), 19)
        for path in sprites:
            self.blitref("export", path, "-o", "out.png", "--assume", "widening=shift")
            self.assert_same_picture("out.png", path.with_suffix(".png"))

    def test_five_bits_repeat_by_default(self):
        result = self.json("export", CSHARP / "t1ad.t32", "-o", "out.png")
        want = expected(CSHARP / "t1ad.png")
        want[..., :3] |= want[..., :3] >> 5
        np.testing.assert_array_equal(self.read_picture("out.png", "RGBA"), want)
        self.assertEqual(list(result["assumptions"]), ["widening"])

    def test_every_entry_is_found_by_its_name_and_decodes(self):
        for names in FIXTURES.glob("*/*.names.txt"):
            pak = names.with_name(names.name.replace("names.txt", "pak"))
            listed = {f["hash"]: f["file"] for f in self.json("info", pak, "--names", names)["files"]}
            self.blitref("export", pak, "--names", names, "-o", pak.stem, "--assume", "widening=shift")
            for line in names.read_text().splitlines():
                name_hash, name, loose = line.replace("\\", "/").split("\t")
                self.assertEqual(listed[name_hash].lower(), f"{pak}+{name}".lower())
                if loose.endswith((".t32", ".tbm")):
                    self.assert_same_picture(f"{pak.stem}/{name[:-4]}.png",
                                             (pak.parent / loose).with_suffix(".png"))

    def test_embedded_sprites_and_glyphs_decode(self):
        self.blitref("export", CSHARP / "demo_screen.prt", "-o", ".")
        for name in ("demo_halo.png", "demo_plate.png", "demo_spin.png"):
            self.assert_same_picture(f"demo_screen.sprites/{name}", CSHARP / name)
        self.blitref("export", CSHARP / "demo_digits.fnt", "-o", ".")
        sheet, x = self.read_picture("demo_digits.png", "RGBA"), 0
        for code in ("0030", "0041", "3042"):
            want = expected(CSHARP / f"demo_digits_{code}.png")
            np.testing.assert_array_equal(sheet[:want.shape[0], x:x + want.shape[1]], want)
            x += want.shape[1] + 1
        self.assertEqual([s["name"] for s in self.json("info", "demo_digits.json")["files"][0]["sprites"]],
                         ["U+0030", "U+0041", "U+3042"])

    def test_each_field_equals_the_manifest(self):
        compared = 0
        for row in (row.attrib for row in ET.parse(CSHARP / "fields.xml").iter("file")):
            name = row.get("container", row.get("name")).split("\\")[-1]
            if name == "x":
                continue
            got = self.fields(CSHARP / name)
            kind, absent = row.get("kind"), ()
            if kind in ("obj", "key", "keyset"):
                got = got["objects"][int(row.get("set", row.get("index")))]
                got = got["keys"][int(row["index"])] if kind == "key" else {**got,
                                                                            "numKeys": len(got["keys"])}
            elif kind == "entry":
                got = got["glyphs"][int(row["index"])]
            elif kind == "item":
                got = {"img_name": got["resources"][int(row["index"])]["name"]}
            elif kind == "header":
                got["num_objects"] = len(got["objects"])
                absent = ("screen_w", "screen_h") if got["magic"] != "RATC" else ()
            else:  # the manifest says 32 bits for every sprite
                absent = ("stdW", "stdH") * ("le" in row) + ("colorBits",) * (row["tex"] == "T32")
                self.assertEqual(got["magic"].encode(),
                                 struct.pack("<I" if "le" in row else ">I", int(row["tag"])))
            for field in set(row) & set(got) - set(absent):
                self.assertEqual(str(got[field]), row[field], f"{name}: {field}")
                compared += 1
        self.assertGreater(compared, 340)

    def test_a_scene_file_can_name_a_sprite(self):
        want = self.write_scene("want.json", size=[64, 64],
                                sprites={"s": {"file": str(FIXTURES / "python/glow.png")}},
                                elements=[{"name": "e", "sprite": "s"}])
        for file in ("glow.t32", "demo_sprites.pak+ENG/glow.t32"):
            self.write_scene(size=[64, 64], sprites={"s": {"file": str(FIXTURES / "python" / file)}},
                             elements=[{"name": "e", "sprite": "s"}])
            self.assertEqual(*(self.blitref("render", scene, "-o", "-", binary=True).stdout
                               for scene in ("scene.json", want)))

    def test_exported_screens_render_the_same_bytes(self):
        self.blitref("export", CSHARP / "demo_ui.pak", "--names", CSHARP / "demo_ui.names.txt", "-o", "out")
        for name in ("eng/demo_screen.prt", "eng/demo_old_a.prt", "eng/demo_old_b.prt", "demo_loop.rat"):
            source, copy = (self.blitref("render", scene, "--frames", "14:22", "-o", "-", binary=True)
                            for scene in (f"{CSHARP}/demo_ui.pak+{name}", f"out/{name[:-4]}.json"))
            self.assertTrue(source.stdout == copy.stdout and any(source.stdout[:1 << 21]), name)
            self.assertEqual(sorted(source.stderr.splitlines()), sorted(copy.stderr.splitlines()))


class Bitmaps(CommandTest):
    def decode(self, data):
        (self.dir / "a.bin").write_bytes(data)
        self.blitref("export", "a.bin", "-o", "a.png")
        return self.read_picture("a.png", "RGBA").tolist()

    def test_the_c_variants_of_16_bits(self):
        for magic, texel, want in ((b"T4aC", 0x8F21, [255, 34, 17, 136]),
                                   (b"T1aC", 0xFC22, [255, 8, 16, 255])):
            header = magic + struct.pack(">10i", 0, 0, 0, 0, 1, 1, 1, 0, 0, 0)
            self.assertEqual(self.decode(tiled(header, ">", [(0, 0, 1, 1, struct.pack(">HH", texel, 0))])),
                             [[want]])

    def test_little_endian_bitmaps_have_unpadded_rows(self):
        for magic, words in ((b"TBM ", 1), (b"TBMB", 2)):
            for bits, rows, want in ((16, b"\x20\xf8\x1f\x00", [255, 4, 0]),
                                     (24, b"\1\2\3\xff\0\0", [3, 2, 1])):
                header = magic + struct.pack("<8i", 0, 0, 0, 0, 1, 2, 1, bits) + bytes(4 * words)
                self.assertEqual(self.decode(tiled(header, "<", [(0, 0, 1, 2, rows)])),
                                 [[want + [255]], [[0, 0, 255, 255]]])

    def test_tiles_are_clipped_and_gaps_stay_clear(self):
        header = b"T8aD" + struct.pack(">10i", 0, 0, 0, 0, 3, 1, 3, 0, 0, 0)
        tiles = [(2, -1, 2, 2, bytes(range(16))), (-1, 0, 2, 1, bytes(range(20, 28))),
                 (2 ** 31 - 1, 0, 1, 1, bytes(4))]
        self.assertEqual(self.decode(tiled(header, ">", tiles)),
                         [[[25, 26, 27, 24], [0, 0, 0, 0], [9, 10, 11, 8]]])

    def test_a_count_of_no_tiles_means_one_picture(self):
        self.assertEqual(self.decode(b"T8aD" + struct.pack(">10i", 0, 0, 0, 0, 1, 1, 0, 0, 0, 0)
                                     + b"\4\1\2\3"),
                         [[[1, 2, 3, 4]]])

    def test_what_is_not_known_is_refused(self):
        for data, message in (
                (b"T8a", "byte 0: this is not the magic"),
                (b"TBMD" + struct.pack(">12i", 0, 0, 0, 0, 1, 1, 1, 8, 1, 0, 0, 0),
                 "byte 36: the bitmap uses a palette"),
                (b"T8aB" + struct.pack("<10i", 0, 0, 0, 0, 1, 1, 1, 0, 44, 0) + bytes(16),
                 "byte 36: the first tile"),
                (b"T8aD" + struct.pack(">10i", 0, 0, 0, 0, 20000, 20000, 1, 0, 0, 0),
                 "byte 20: the picture is")):
            (self.dir / "a.t32").write_bytes(data)
            self.assert_refused(["export", "a.t32", "-o", "a.png"], "a.t32", message)


class Disc(CommandTest):
    def setUp(self):
        super().setUp()
        spinner = layout([item("pgloading_ring.t32", key(0), key(60, roll=360))])
        self.entries = {
            "eng\\title.prt": z1(layout([item("logo.t32", key(0)),
                                         item("pgloading_loop5.rat", key(0, x=20))])),
            "jpn\\title.prt": z1(layout([item("logo.t32", key(0)), item("ロゴ表.t32", key(0, x=20))])),
            "eng\\logo.t32": z1(solid(RED)),
            "jpn\\logo.t32": solid(GREEN),
            "jpn\\ロゴ表.t32": z1(solid(RED)),
            "pgloading_loop5.rat": z1(spinner),
            "pgloading_ring.t32": z1(solid(GREEN, status=2)),
            "font.ttf": b"\0\1\0\0 not a game file",
        }
        self.write()

    def write(self):
        self.order = write_archive(self.dir / "dat/GP_TITLE.pak", self.entries, part_size=4200)

    def write_tables(self, wide=False):
        title = {"画面": [("PATH", "dat\\GP_TITLE.pak+eng\\"), (7, "title.prt"), ("TEXT", "Press A. Now.")]}
        write_archive(self.dir / "dat/TABLES.PAK", {
            "files.tbl": z1(table({"parts": [("title", "dat\\tables.pak+eng\\GP_TITLE.tbl")]})),
            "eng\\GP_TITLE.tbl": z1(table(title, wide))})

    def names(self, *args, **options):
        return {f["file"].split("+")[1] for f in self.json("info", *args, **options)["files"]}

    def corner(self, scene, *args):
        self.blitref("render", scene, "-t", 0, "-o", "a.png", *args)
        return self.read_picture("a.png")[0, 0].tolist()

    def number(self, name):
        return self.order.index(name)

    def test_a_screen_opens_by_name_in_any_case_with_either_slash(self):
        self.assertTrue((self.dir / "dat/GP_TITLE.p02").exists())
        for part in self.dir.glob("dat/*.p0*"):
            part.rename(part.with_name(part.name.swapcase()))
        for path in ("dat/GP_TITLE.pak+jpn/title.prt", "DAT\\gp_title.PAK+JPN\\Title.PRT"):
            self.assertEqual(self.corner(path), [0, 255, 0])
        self.assert_refused(["render", "dat/GP_TITLE.pak+title.prt", "-o", "a.png"],
                            'did you mean "eng/title.prt"')
        self.assert_refused(["render", "dat/GP_TITLE.pak+8", "-o", "a.png"], "no entry 8 among its 8")
        self.assert_refused(["render", "dat/GP_TITLE.pak+eng/logo.t32", "-t", 0, "-o", "a.png"], "a sprite")

    def test_a_numbered_screen_finds_its_language_or_says_that_it_guessed(self):
        path = "dat/GP_TITLE.pak+%d" % self.number("jpn\\title.prt")
        self.assertIn("first language", self.blitref("render", path, "-t", 0, "-o", "a.png").stderr)
        self.write_tables()
        self.assertEqual(self.corner(path), [0, 255, 0])

    def test_damaged_tables_are_reported_where_they_may_have_cost_a_name(self):
        numbered = "dat/GP_TITLE.pak+%d" % self.number("jpn\\title.prt")
        for damaged, place in (("TABLES.PAK", "dat/TABLES.PAK: entry 0"), ("TABLES.p00", "dat/TABLES.PAK+0")):
            self.write_tables()
            os.truncate(self.dir / "dat" / damaged, 20)
            lost = f"names may have been lost with {place}"
            self.assert_refused(["info", "dat/GP_TITLE.pak", "--json"], lost)
            self.assertIn(lost, self.blitref("export", "dat/GP_TITLE.pak", "-o", "out", "--force",
                                             code=2).stderr)
            self.assertIn(lost, self.blitref("render", numbered, "-t", 0, "-o", "a.png").stderr)
            self.assertNotIn("lost", self.blitref("info", "dat/GP_TITLE.pak+jpn/title.prt").stderr)
            self.assertNotIn("lost", self.blitref("info", "dat", "--json", code=2).stderr)
        write_archive(self.dir / "dat/TABLES.PAK", {"font.ttf": b"no table, and no damage"})
        self.blitref("info", "dat/GP_TITLE.pak")

    def test_names_come_from_layouts_tables_and_a_file(self):
        inside = {"eng/logo.t32", "jpn/logo.t32", "jpn/ロゴ表.t32", "pgloading_loop5.rat", "pgloading_ring.t32"}
        numbers = {str(self.number(name)) for name in ("eng\\title.prt", "jpn\\title.prt", "font.ttf")}
        self.assertEqual(self.names("dat/GP_TITLE.pak"), inside | numbers)
        (self.dir / "names.txt").write_bytes(b'\xef\xbb\xbfFONT.TTF \r\n\r\n1234;"title.prt"\r\n')
        self.assertEqual(self.names("dat/GP_TITLE.pak", "--names", "names.txt"),
                         inside | {"FONT.TTF", "eng/title.prt", "jpn/title.prt"})
        (self.dir / "names.txt").write_text("font.ttf", encoding="utf-16")
        self.assert_refused(["info", "dat", "--names", "names.txt"], "names.txt", "UTF-8")
        for wide in (False, True):
            self.write_tables(wide)
            self.assertLess({"eng/title.prt", "jpn/title.prt", "files.tbl", "eng/GP_TITLE.tbl"},
                            self.names("dat"))
            self.assertIn("[画面]\n  PATH = dat\\GP_TITLE.pak+eng\\\n  7 = title.prt\n",
                          self.blitref("info", "dat/tables.pak+eng/gp_title.tbl").stdout)

    def test_names_are_recovered_in_any_number_of_folders_and_in_any_order(self):
        tables, entries = {}, {}
        for i in range(100):
            folder = f"eng\\part{i}\\"
            tables[f"{i}.tbl"] = table({"part": [("path", f"dat\\GP.pak+{folder}"), (0, f"s{i}.prt")]})
            entries |= {f"{folder}s{i}.prt": layout([item("sub\\n.rat")]),
                        f"{folder}sub\\n.rat": layout([item("dot.t32")]),
                        f"{folder}sub\\dot.t32": solid((i, 0, 0, 255))}
        write_archive(self.dir / "many" / "tables.pak", tables)
        write_archive(self.dir / "many" / "GP.pak", entries)
        census = self.json("info", "many/GP.pak")
        self.assertCountEqual([entry["file"] for entry in census["files"]],
                              ["many/GP.pak+" + name.replace("\\", "/") for name in entries])
        self.assertEqual(census["totals"]["not_drawable"], 0)

    def test_the_census_counts(self):
        self.write_tables()
        self.assertEqual(self.json("info", "dat")["totals"], {
            "archives": 2, "screens": 3, "sprites": 4, "fonts": 0, "tables": 2, "other": 1, "bad": 0,
            "elements": 6, "keys": 8, "additive": 2, "rotated": 2, "not_drawable": 0, "rest_disputed": 2})

    def test_find_matches_elements_and_sprites_and_prints_the_chain(self):
        self.write_tables()
        for sought in ("PGLOADING_RING", "loop5"):
            self.assertIn("GP_TITLE.pak+eng/title.prt: pgloading_loop5.rat > pgloading_ring.t32  add",
                          self.blitref("info", "dat", "--find", sought).stdout)
        self.assertEqual(self.json("info", "dat", "--find", "absent")["found"], [])

    def test_an_export_shares_sprites_and_is_the_same_on_any_threads(self):
        self.write_tables()
        for threads in (1, 4):
            self.blitref("export", "dat", "-o", threads, "--threads", threads)
        one, four = ({str(p.relative_to(self.dir / n)): p.read_bytes() for p in (self.dir / n).rglob("*.*")}
                     for n in "14")
        self.assertEqual(one, four)
        self.assertEqual(sum(name.endswith(".png") for name in one), 4)
        for name in ("eng/title", "jpn/title"):
            self.assertEqual(*(self.blitref("render", scene, "-o", "-", binary=True).stdout
                               for scene in (f"dat/GP_TITLE.pak+{name}.prt", f"1/GP_TITLE/{name}.json")))

    def test_one_entry_opens_without_the_rest(self):
        self.order = write_archive(self.dir / "dat/GP_TITLE.pak", self.entries, part_size=1)
        for name in set(self.entries) - {"jpn\\title.prt", "jpn\\logo.t32", "jpn\\ロゴ表.t32"}:
            (self.dir / f"dat/GP_TITLE.p{self.number(name):02}").unlink()
        self.assertEqual(self.corner("dat/GP_TITLE.pak+jpn/title.prt"), [0, 255, 0])

    def test_a_bad_entry_is_listed_and_the_rest_is_done(self):
        self.write_tables()
        good = solid(RED)
        for bad, place in ((z1(good[:100]), "byte 64"), (z1(good)[:-9], "byte 10"),
                           (b"Z1\0\0\0\7" + z1(good)[6:], "byte 2")):
            self.entries["jpn\\ロゴ表.t32"] = bad
            self.write()
            census = self.json("info", "dat", code=2)
            self.assertEqual((census["totals"]["bad"], census["totals"]["screens"]), (2, 2))
            for line in census["problems"]:
                self.assertRegex(line, f"^dat/GP_TITLE.pak.*ロゴ表.t32: .*{place}: ")
            self.assertEqual(self.blitref("export", "dat", "-o", "out", code=2).stderr.count("blitref: "), 2)
            self.assertEqual(self.corner("out/GP_TITLE/eng/title.json"), [255, 0, 0])
            self.assertFalse((self.dir / "out/GP_TITLE/jpn/title.json").exists())

    def test_a_cut_index_or_part_names_the_byte(self):
        (self.dir / "dat/cut.pak").write_bytes((self.dir / "dat/GP_TITLE.pak").read_bytes()[:30])
        self.assert_refused(["info", "dat/cut.pak"], "cut.pak: entry 1 of 8: byte 28")
        self.assertEqual(self.json("info", "dat", code=2)["totals"]["screens"], 3)
        (self.dir / "dat/GP_TITLE.p00").write_bytes(b"Z1")
        self.assert_refused(["info", "dat/GP_TITLE.pak+1"], "GP_TITLE.pak+1: ", "GP_TITLE.p00: byte 2048")

    def test_a_wrong_checksum_in_the_z1_header_only_warns(self):
        stored = self.entries["eng\\logo.t32"]
        self.entries["eng\\logo.t32"] = stored[:6] + bytes(4) + stored[10:]
        self.write()
        self.assertIn("Adler-32",
                      self.blitref("render", "dat/GP_TITLE.pak+eng/title.prt", "-t", 0, "-o", "a.png").stderr)
        self.assertIn("checksum", self.json("info", "dat")["assumptions"])

    def test_no_stored_name_leads_outside_the_output(self):
        names = ["..\\..\\up.t32", "\\root.t32", "C:\\nul.t32", "a\\..\\..\\b.t32", "same.t32", "SAME.tbm"]
        entries = {name: solid(RED) for name in names}
        entries["x.prt"] = layout([item(name) for name in names + ["../../../own.t32"]],
                                  {"../../../own.t32": solid(GREEN)})
        write_archive(self.dir / "in/evil.pak", entries)
        before = set(self.dir.rglob("*"))
        self.blitref("export", "in/evil.pak", "-o", "a/b/c/out")
        made = [path for path in set(self.dir.rglob("*")) - before if path.is_file()]
        self.assertEqual(len(made), 8)
        self.assertTrue(all(self.dir / "a/b/c/out" in path.parents for path in made))
        self.assertEqual(self.corner(next(path for path in made if path.suffix == ".json")), [0, 255, 0])

    def test_an_output_never_replaces_an_input(self):
        (self.dir / "logo.png").write_bytes(solid(RED))
        for output in ("logo.png", "."):
            self.assert_refused(["export", "logo.png", "-o", output], "this is an input")
        self.assertEqual((self.dir / "logo.png").read_bytes(), solid(RED))
