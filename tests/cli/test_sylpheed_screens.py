"""How a layout moves and draws, and what it says of its guesses."""

import csv
import io
import random

from support.command import CommandTest
from support.sylpheed import item, key, layout, solid, sprite, write_archive, z1

WHITE = solid((255, 255, 255, 255))
RED, GREEN, BLUE = range(3)


def pure(channel, **fields):
    return solid([255 * (i in (channel, 3)) for i in range(4)], **fields)


class Screen(CommandTest):
    def screen(self, *items, resources=None, **header):
        (self.dir / "s.prt").write_bytes(layout(items, {"w.t32": WHITE, **(resources or {})}, **header))

    def column(self, name, element, *args):
        rows = csv.DictReader(io.StringIO(self.blitref("trace", "s.prt", "--element", element, *args).stdout))
        return [row[name] if name == "tint" else float(row[name]) for row in rows]

    def frame(self, t, *args, code=0):
        """Also checks that an export of the screen gives the same frame and the same caveats."""
        self.caveats = self.json("render", "s.prt", "-t", t, "-o", "a.png", *args, code=code)["caveats"]
        self.blitref("export", "s.prt", "-o", "s.json", "--force", *args)
        exported = self.json("render", "s.json", "-t", t, "-o", "b.png", code=code)["caveats"]
        self.assertEqual((self.dir / "a.png").read_bytes(), (self.dir / "b.png").read_bytes())
        self.assertCountEqual(self.caveats, exported)
        self.assumed = {caveat["name"] for caveat in self.caveats}
        return self.read_picture("a.png")

    def lit(self, t, *args, channel=RED, **options):
        """The box, as left, top, right and bottom, in which a channel is above half."""
        ys, xs = (self.frame(t, *args, **options)[..., channel] > 127).nonzero()
        return (xs.min(), ys.min(), xs.max() + 1, ys.max() + 1) if len(xs) else None


class Drawing(Screen):
    def test_the_header_bit_alone_gives_90_against_130(self):
        for status, want in ((0, 90), (0x0D01, 90), (2, 130)):
            write_archive(self.dir / "GP.pak", {
                "s.prt": z1(layout([item("canvas.t32", key(0)), item("glow.t32", key(0, alpha=128))])),
                "canvas.t32": z1(solid((80, 80, 80, 255))),
                "glow.t32": z1(solid((100, 100, 100, 255), status=status, priority=1))})
            self.blitref("render", "GP.pak+s.prt", "-t", "rest", "-o", "a.png")
            self.assertEqual(self.read_picture("a.png")[4, 4].tolist(), [want] * 3)

    def test_paint_order_is_by_priority_with_a_nested_layout_as_one(self):
        nested = layout([item("b.t32")], {"b.t32": pure(BLUE, priority=99)}, priority=5)
        self.screen(item("r.t32"), item("g.t32"), item("n.rat"), item("w.t32"),
                    resources={"r.t32": pure(RED, priority=9), "g.t32": pure(GREEN, priority=9),
                               "n.rat": nested})
        self.assertEqual(self.frame(0)[0, 0].tolist(), [0, 255, 0])
        self.assertEqual(self.assumed, {"order"})
        self.assertEqual(self.frame(0, "--assume", "order=file")[0, 0].tolist(), [255, 255, 255])
        self.assert_refused(["render", "s.json", "-t", 0, "-o", "b.png", "--assume", "order=priority"],
                            "exported with")

    def test_a_parent_passes_on_its_transform_alone_whatever_the_paint_order(self):
        self.screen(item("g.t32", key(0, x=14, y=6, alpha=0, stretch=(200, 100))),
                    item("w.t32", key(0, x=12, y=10), parent=0),
                    resources={"g.t32": pure(GREEN, priority=9, at=(10, 4))})
        self.assertEqual(self.lit(0), (18, 12, 34, 20))
        self.assertEqual(self.assumed, {"transform", "filter"})

    def test_an_object_with_no_keys_or_a_stray_parent_keeps_its_own_position(self):
        resources = {"r.t32": pure(RED, at=(5, 7))}
        self.screen(item("r.t32"), resources=resources)
        self.assertEqual((self.lit(0), self.assumed), ((5, 7, 13, 15), set()))
        self.screen(item("r.t32", key(0, x=30), parent=1), item("w.t32", key(0, alpha=0)),
                    resources=resources)
        self.assertEqual((self.lit(0), self.assumed), ((5, 7, 13, 15), {"stray-parent"}))
        self.assertEqual((self.lit(0, "--assume", "stray-parent=hidden"), self.assumed),
                         (None, {"stray-parent"}))

    def test_colours_multiply_down_the_nesting_and_ancestors_lend_resources(self):
        self.screen(item("n.rat", key(0, alpha=100)),
                    resources={"n.rat": layout([item("W.T32", key(0, alpha=200))])})
        self.assertEqual(self.frame(0)[0, 0, 0], 100 * 200 // 255)
        self.assertIn("lookup", self.assumed)

    def test_a_loose_layout_finds_files_beside_it(self):
        (self.dir / "R.T32").write_bytes(pure(RED))
        self.screen(item("r.t32"))
        self.assertEqual(self.lit(0), (0, 0, 8, 8))

    def test_a_layout_that_includes_itself_is_refused(self):
        write_archive(self.dir / "GP.pak",
                      {"a.rat": layout([item("b.rat")]), "b.rat": layout([item("A.rat")])})
        self.assert_refused(["render", "GP.pak+a.rat", "-t", 0, "-o", "a.png"], "b.rat: byte 32",
                            "includes itself")
        self.screen(item("s.prt"))
        self.assert_refused(["info", "s.prt"], "includes itself")

    def test_nesting_that_explodes_is_refused(self):
        levels = {f"{n}.rat": layout([item(f"{n + 1}.rat" if n < 9 else "w.t32")] * 30) for n in range(10)}
        self.screen(item("0.rat"), resources=levels)
        self.assert_refused(["info", "s.prt"], "s.prt", "limit")

    def test_an_archive_of_exploding_layouts_is_refused_where_each_passes_the_limit(self):
        entries = {f"n{i}.rat": layout([item(f"n{i + 1}.rat")] * 600 if i < 60 else []) for i in range(61)}
        write_archive(self.dir / "GP.pak", entries)
        census = self.json("info", "GP.pak", code=2)
        self.assertEqual((census["totals"]["screens"], census["totals"]["elements"]), (2, 600))
        self.assertEqual(len(census["problems"]), 59)
        for problem in census["problems"]:
            self.assertIn(f"n58.rat: byte {32 + 60 * 435}: the nested layouts expand", problem)

    def test_layouts_nest_64_deep_and_no_deeper(self):
        entries = {f"n{i}.rat": layout([item(f"n{i + 1}.rat")]) for i in range(65)}
        write_archive(self.dir / "GP.pak", {**entries, "n65.rat": WHITE})
        self.assertEqual(self.json("info", "GP.pak+n1.rat")["totals"]["elements"], 64)
        self.assert_refused(["info", "GP.pak+n0.rat"], "n64.rat: byte 32", "limit of 64")

    def test_a_japanese_name_is_found_whether_characters_or_bytes_were_lowered(self):
        name = "タイトル.t32"
        as_bytes = name.encode("cp932").lower().decode("cp932")
        self.assertNotEqual(as_bytes, name)
        for hashed in (name, as_bytes):
            write_archive(self.dir / "GP.pak", {"s.prt": layout([item(name)]), hashed: pure(GREEN)})
            self.blitref("render", "GP.pak+s.prt", "-t", 0, "-o", "a.png")
            self.assertEqual(self.read_picture("a.png")[0, 0].tolist(), [0, 255, 0])
            self.assertIn(f"GP.pak+{name} (entry", self.blitref("info", "GP.pak").stdout)

    def test_the_census_aligns_japanese_names(self):
        names = ["ボタン表.t32", "ﾎﾞﾀﾝ.t32", "w.t32"]
        self.screen(*map(item, names), resources=dict.fromkeys(names, WHITE))
        rows = self.blitref("info", "s.prt").stdout.splitlines()[2:5]
        self.assertEqual([row.encode("cp932").index(b"8x8") for row in rows], [30] * 3)

    def test_sprites_past_the_limit_are_refused_before_any_is_decoded(self):
        vast = {f"{n}.t32": WHITE[:20] + 2 * (8192).to_bytes(4, "big") + WHITE[28:] for n in range(5)}
        self.screen(*map(item, vast), resources=vast)
        self.assert_refused(["trace", "s.prt"], "4.t32", "screen's sprites hold more than the limit")

    def test_an_inconsistent_layout_names_the_byte(self):
        for items, header, message in (([item("w.t32", key(5), key(4))], {},
                                        "byte 140: the keys of w.t32 must ascend"),
                                       ([item("w.t32", parent=7)], {}, "byte 64: the parent"),
                                       ([], {"rate": 0}, "byte 4: the rate"),
                                       ([], {"frame": 0}, "byte 8: the loop")):
            self.screen(*items, **header)
            self.assert_refused(["info", "s.prt"], "s.prt: " + message)


class Clocks(Screen):
    def test_the_games_own_series_comes_out_of_updates_of_166667_units(self):
        self.screen(item("w.t32", key(0, alpha=0), key(15), key(30, alpha=212), key(45, alpha=0)), wait=45,
                    end=44)
        updates = [2, 5, 12, 13, 14, 15, 17, 18, 19, 21, 23, 24, 25, 26, 29, 30, 31, 33, *range(35, 45)]
        self.assertEqual([self.column("alpha", "w.t32", "-t", n * 166667 / 166666)[0] for n in updates],
                         [34, 85, 204, 221, 238, 254, 249, 246, 243, 237, 232, 229, 226, 223, 214, 211, 197,
                          169,
                          141, 127, 113, 98, 84, 70, 56, 42, 28, 14])

    def test_the_division_comes_first_in_floats(self):
        # 255 / 21 rounds up as a float, so 14 steps down from 255 fall short of the exact 85.
        self.screen(item("w.t32", key(0), key(21, alpha=0)))
        self.assertEqual(self.frame(14)[0, 0, 0], 84)

    def test_the_timeline_runs_through_and_a_hold_waits_with_the_loops_running(self):
        self.screen(item("w.t32", key(0), key(9, x=9)), item("w.t32", key(0), key(8, x=8), state=8), frame=8,
                    wait=2, end=4)
        self.assertEqual(self.column("x", "w.t32"), [0, 1, 2, 3, 4, 5])
        self.assertEqual(self.column("x", "w.t32", "--hold", 4), [0, 1, 2, 2, 2, 2, 2, 3, 4, 5])
        self.assertEqual(self.column("x", "w.t32~2", "--hold", 4), [0, 1, 2, 3, 4, 5, 6, 7, 0, 1])
        self.assertEqual(self.column("x", "w.t32", "-t", 50), [5])
        for t, args, touched in ((2, (), False), (3, (), True), (8, ("--hold", 4), False)):
            self.frame(t, *args)
            self.assertEqual("closing" in self.assumed, touched)

    def test_a_looping_object_blends_across_the_wrap(self):
        self.screen(item("w.t32", key(2, x=0), key(4, x=8), state=8), frame=6, wait=0, end=6)
        self.assertEqual(self.column("x", "w.t32"), [4, 2, 0, 4, 8, 6, 4, 2])
        self.assertEqual(self.lit(7), (2, 0, 10, 8))

    def test_a_nested_layout_has_its_own_rate_wait_and_closing(self):
        nested = layout([item("w.t32", key(0), key(16, x=32))], rate=30, wait=1, end=2)
        self.screen(item("n.rat"), resources={"n.rat": nested}, wait=4, end=9)
        self.assertEqual(self.column("x", "w.t32"), [0, 1, 2, 2, 2, 3, 4, 5, 6, 6, 6])
        self.assertEqual(self.lit(7, "--hold", 2), (3, 0, 11, 8))

    def test_a_looping_nested_layout_ignores_its_wait_and_reaches_its_end(self):
        self.screen(item("n.rat", state=8),
                    resources={"n.rat": layout([item("w.t32", key(0), key(8, x=8))], wait=1, end=2)},
                    wait=3, end=6)
        self.assertEqual(self.column("x", "w.t32"), [0, 1, 2, 3, 1, 2, 3, 1])
        self.assertEqual(self.lit(5), (2, 0, 10, 8))

    def test_the_three_readings_of_rest(self):
        self.screen(item("w.t32", key(0, alpha=0), key(60, alpha=200)),
                    item("w.t32", key(0, x=8, alpha=0), key(10, x=8), key(40, x=8), key(60, x=8, alpha=0)),
                    item("w.t32", key(0, x=16, alpha=0), key(10, x=16)))
        for args, want in (((), 100), (("--assume", "rest=last"), 200), (("--assume", "rest=nothing"), 0)):
            self.assertEqual(self.frame("rest", *args)[0, :24:8, 0].tolist(), [want, 255, 255])
            self.assertIn("rest", self.assumed)
        self.assertEqual(self.frame(30, "--assume", "rest=last")[0, 0, 0], 100)
        self.assertNotIn("rest", self.assumed)
        self.assertIn("the readings of rest differ on: w.t32\n", self.blitref("info", "s.prt").stdout)

    def test_a_scene_with_no_clock_has_no_rest_and_no_hold(self):
        for args in (("-t", "rest"), ("--hold", 3)):
            self.assert_refused(["trace", self.write_scene(), *args], "no clock")


class Assumptions(Screen):
    def test_a_wrong_name_or_value_suggests_the_nearest(self):
        self.screen()
        for text, hint in (("angle=shortest", '"angles"'), ("rest=lats", '"last"'), ("rest", "NAME=VALUE"),
                           ("rest=first", "rest=wait|last|nothing")):
            self.assert_refused(["trace", "s.prt", "--assume", text], hint)

    def test_green_and_blue(self):
        self.screen(item("w.t32", key(0, rgb=0), key(4, rgb=0x204080), key(8, rgb=0x204080)))
        self.assertEqual((self.frame(2)[0, 0].tolist(), self.assumed), ([16, 32, 64], {"green-blue"}))
        self.assertEqual(self.frame(2, "--assume", "green-blue=hold")[0, 0].tolist(), [16, 0, 0])
        self.assertEqual(self.caveats[0]["value"], "hold")
        self.assertEqual((self.frame(6)[0, 0].tolist(), self.assumed), ([32, 64, 128], set()))

    def test_angles_and_the_sign_of_roll(self):
        self.screen(item("w.t32", key(0, 20, 20), key(3, 20, 20, roll=270)))
        self.assertEqual((self.lit(0), self.assumed), ((20, 20, 28, 28), set()))
        self.assertEqual((self.lit(1), self.assumed),
                         ((12, 20, 20, 28), {"angles", "roll", "transform"}))
        self.assertEqual(self.lit(1, "--assume", "roll=counterclockwise"), (20, 12, 28, 20))
        self.assertEqual(self.column("rotate", "w.t32", "-t", 1, "--assume", "angles=shortest"), [-30])

    def test_filter_and_rounding(self):
        self.screen(item("two.t32", key(0, stretch=(400, 100))),
                    item("w.t32", key(0, x=20, alpha=100, rgb=0x646464)),
                    resources={"two.t32": sprite([[(0, 0, 0, 255), (200, 0, 0, 255)]])})
        self.assertEqual(self.frame(0)[0, 3, 0], 75)
        self.assertEqual(self.frame(0, "--assume", "filter=nearest")[0, 3, 0], 0)
        self.screen(item("w.t32", key(0, alpha=100, rgb=0x666666)),
                    item("w.t32", key(0, x=20, alpha=100, rgb=0x656565)))
        self.assertEqual((self.frame(0)[0, 20, 0], self.assumed), (39, {"rounding"}))
        self.assertEqual(self.frame(0, "--assume", "rounding=round")[0, 20, 0], 40)
        for pixel, want in (("20,0", ["rounding"]), ("0,0", [])):
            self.assertEqual([c["name"] for c in self.json("explain", "s.prt", "--pixel", pixel)["caveats"]],
                             want)
        self.assertEqual(self.blitref("trace", "s.prt").stderr, "")

    def test_a_sprite_made_for_another_screen(self):
        self.screen(item("r.t32", key(0, x=10)), resources={"r.t32": pure(RED, standard=(32, 48))})
        self.assertEqual(self.lit(0), (10, 0, 26, 8))
        self.assertEqual((self.lit(0, "--assume", "standard-size=ignore"), self.assumed),
                         ((10, 0, 18, 8), {"standard-size"}))

    def test_ignored_fields_are_reported_only_while_their_element_is_seen(self):
        self.screen(item("r.t32", key(0, alpha=0), key(1), key(2, x=99), button=3, master=0),
                    resources={"r.t32": pure(RED, status=0x100, placement=1)})
        for t, want in ((0, set()), (1, {"status-bits", "placement", "buttons", "object-bits"}), (2, set())):
            self.frame(t)
            self.assertEqual(self.assumed, want)

    def test_an_element_behind_an_opaque_one_reports_the_order_alone(self):
        behind = item("g.t32", key(0, x=4, y=4, roll=20), key(20, x=4, y=4, roll=30, rgb=0xFF8080), button=1)
        for alpha, size, hidden in ((255, 20, True), (254, 20, False), (255, 8, False)):
            self.screen(behind, item("top.t32"), resources={
                "g.t32": pure(GREEN, placement=1), "top.t32": solid((255, 0, 0, alpha), (size, size))})
            self.frame(10)
            seen = {"roll", "transform", "filter", "buttons", "placement", "green-blue"}
            self.assertEqual(self.assumed - {"rounding"}, {"order"} | (set() if hidden else seen))

    def test_the_order_is_reported_where_its_reverse_gives_the_same(self):
        resources = {"black.t32": solid((0, 0, 0, 255), (64, 48))}
        self.screen(item("black.t32"), item("w.t32"), item("black.t32"), resources=resources)
        self.assertIsNone(self.lit(0))
        self.assertEqual(self.assumed, {"order"})
        self.screen(item("black.t32"), item("black.t32"), resources=resources)
        self.frame(0)
        self.assertEqual(self.assumed, set())

    def test_additive_sprites_have_no_order_until_one_is_not(self):
        for status, assumed in ((2, set()), (0, {"order"})):
            self.screen(item("r.t32"), item("g.t32"),
                        resources={"r.t32": pure(RED, status=2), "g.t32": pure(GREEN, status=status)})
            self.frame(0)
            self.assertEqual(self.assumed, assumed)

    def test_roll_is_reported_where_only_its_other_sign_is_seen(self):
        self.screen(item("w.t32", key(0, roll=90)))
        self.assertIsNone(self.lit(0))
        self.assertEqual(self.assumed, set())
        self.screen(item("w.t32", key(0, y=8, roll=90)))
        self.assertIsNone(self.lit(0))
        self.assertEqual(self.assumed, {"roll"})
        self.assertEqual(self.lit(0, "--assume", "roll=counterclockwise"), (0, 0, 8, 8))

    def test_a_quarter_turn_or_a_mirror_is_not_filtered(self):
        for pose in ({"roll": 90}, {"roll": 180}, {"stretch": (-100, 100)}):
            self.screen(item("w.t32", key(0, x=20, y=20, **pose)))
            self.frame(0)
            self.assertEqual(self.assumed - {"roll"}, {"transform"})

    def test_what_cannot_be_drawn_is_named_and_exits_3(self):
        odd = b"\0\0\0\0\0\0\0\2"  # where a sprite has its additive bit
        for missing, name in ((item("fade.prm", key(0, alpha=0), key(1)), "prm"),
                              (item("gone.t32", key(0, alpha=0), key(1)), "unresolved"),
                              (item("book.pat", key(0, alpha=0), key(1)), "unreadable")):
            self.screen(missing, item("w.t32"),
                        resources={"fade.prm": odd, "book.pat": odd, "r.t32": pure(RED)})
            self.frame(0)
            self.assertEqual(self.lit(1, code=3), (0, 0, 8, 8))
            self.assertEqual([(c["kind"], c["name"]) for c in self.caveats], [("unknown", name)])
            self.assertIn("not drawn", self.blitref("render", "s.prt", "-t", 1, "-o", "a.png", code=3).stderr)
            for scene in ("s.prt", "s.json"):
                self.assertEqual(self.json("verify", scene, "a.png", "-t", 1, code=3)["verdict"],
                                 "undetermined")
            counts = self.json("info", "s.prt")["totals"]
            self.assertEqual((counts["not_drawable"], counts["additive"]), (1, 0))

    def test_the_rival_readings_draw_a_prm_and_a_tilt(self):
        self.screen(item("fade.prm", key(0, x=9, rgb=0xFF0000)))
        self.assertEqual((self.lit(0, "--assume", "prm=quad"), self.assumed), ((0, 0, 64, 48), {"prm"}))
        self.screen(item("w.t32", key(0, x=20, yaw=60), center=(4, 4)))
        self.assertEqual(self.lit(0), (22, 0, 26, 8))
        self.assertIn("tilt", self.assumed)
        self.frame(0, "--assume", "tilt=skip", code=3)
        self.assertIn(("unknown", "tilt"), [(c["kind"], c["name"]) for c in self.caveats])


class RandomScreens(Screen):
    def random_layout(self, rng, names):
        def random_key(pos):
            turn = rng.choice([0, 0, rng.randint(-400, 400)])
            return key(pos, rng.randint(-9, 50), rng.randint(-9, 40), rng.randrange(256), rng.getrandbits(24),
                       yaw=rng.choice([0] * 20 + [40]), roll=turn,
                       stretch=rng.choices([100, 100, -70, 133], k=2))

        return [item(rng.choice(names),
                     *map(random_key, sorted(rng.choices(range(-3, 40), k=rng.randrange(5)))),
                     parent=rng.choice([-1, -1, rng.randrange(6)]), state=rng.choice([0, 8]),
                     center=(rng.randrange(9), rng.randrange(9))) for _ in range(6)]

    def test_an_export_renders_the_same_bytes_with_the_same_caveats(self):
        for seed in range(25):
            rng = random.Random(seed)
            resources = {f"{n}.t32": solid(rng.choices(range(256), k=4), status=n & 2, at=(n, 2 * n),
                                           priority=rng.randrange(3), standard=(64 - 7 * (n == 3), 48))
                         for n in range(4)}
            for name in ("inner.rat", "outer.rat"):
                resources[name] = layout(self.random_layout(rng, list(resources)),
                                         rate=rng.choice([24, 60, 77]),
                                         frame=rng.randint(1, 30), wait=rng.randrange(30),
                                         end=rng.randrange(30))
            self.screen(*self.random_layout(rng, [*resources, "x.prm"]), resources=resources, wait=9, end=20)
            options = ["--hold", seed % 3, "--assume", "prm=quad", "--assume", "tilt=flat", "--assume",
                       rng.choice(["angles=shortest", "green-blue=hold", "order=descending",
                                   "rounding=round"])]
            self.blitref("export", "s.prt", "-o", "s.json", "--force", *options)
            source = self.blitref("render", "s.prt", "-o", "-", *options, binary=True)
            copy = self.blitref("render", "s.json", "-o", "-", binary=True)
            self.assertTrue(source.stdout == copy.stdout, f"seed {seed}")
            self.assertCountEqual(source.stderr.splitlines(), copy.stderr.splitlines(), f"seed {seed}")
