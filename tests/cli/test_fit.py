import math
import random

from support.command import CommandTest

KEYS = "0:0,15:255,30:212,45:0"
# Captured from Project Sylpheed's publisher logo.
GAME = [
    34,
    85,
    204,
    221,
    238,
    254,
    249,
    246,
    243,
    237,
    232,
    229,
    226,
    223,
    214,
    211,
    197,
    169,
    141,
    127,
    113,
    98,
    84,
    70,
    56,
    42,
    28,
    14,
]


def series(shape, ticks=range(46), rounding=math.floor, keys=((0, 0), (15, 255), (30, 212), (45, 0))):
    def value(t):
        for (t0, a), (t1, b) in zip(keys, keys[1:]):
            if t < t1:
                return rounding(a + (b - a) * shape((t - t0) / (t1 - t0)) + 1e-9)
        return keys[-1][1]

    return [value(t) for t in ticks]


def linear(p):
    return p


class Fit(CommandTest):
    def fit(self, values, *options, code=0):
        return self.json("fit", "-", *options, code=code, stdin=" ".join(map(str, values)).encode())

    def test_the_games_series(self):
        result = self.fit(GAME, "--keys", KEYS)
        self.assertEqual(
            [result[key] for key in ("law", "rounding", "samples", "explained", "skipped", "hold_values")],
            ["linear", "down", 28, 28, 15, 3],
        )
        self.assertEqual(
            [(round(s["predicted_step"], 2), s["modal_step"], s["modal_count"]) for s in result["segments"]],
            [(17, 17, 2), (-2.87, -3, 6), (-14.13, -14, 9)],
        )

    def test_a_series_longer_than_what_is_remembered_of_a_law(self):
        rng = random.Random(1)
        keys = [(12 * i, rng.randrange(400) + 600 * (i % 2)) for i in range(200)]
        ticks = [t for t in range(12 * 199) if t % 50 != 25]
        result = self.fit(series(linear, ticks, keys=keys), "--keys", ",".join(f"{t}:{v}" for t, v in keys))
        self.assertEqual([result[key] for key in ("law", "explained", "skipped")], ["linear", len(ticks), 48])

    def test_each_law(self):
        for law, curve, shape in [
            ("hold", "hold", lambda p: 0),
            ("eased", "smoothstep", lambda p: p * p * (3 - 2 * p)),
            ("eased", "quadratic-in", lambda p: p * p),
            ("eased", "cubic-out", lambda p: 1 - (1 - p) ** 3),
            ("eased", "quartic-in", lambda p: p**4),
            ("eased", "circular-in", lambda p: 1 - math.sqrt(1 - p * p)),
            ("eased", "sine-in-out", lambda p: (1 - math.cos(p * math.pi)) / 2),
        ]:
            for options in ("--keys", KEYS), ():
                with self.subTest(curve=curve, options=options):
                    result = self.fit(series(shape), *options)
                    self.assertEqual((result["law"], result["curve"], result["explained"]), (law, curve, 46))

    def test_one_phase_skips_and_rounding(self):
        ticks = [t + 0.37 for t in range(45) if t % 7 != 3]
        result = self.fit(series(linear, ticks, round), "--keys", KEYS)
        self.assertEqual((result["law"], result["explained"], result["skipped"]), ("linear", len(ticks), 6))
        self.assertAlmostEqual(result["phase"], 0.37, delta=0.05)

    def test_a_slow_easing_is_not_a_line_with_skips(self):
        values = series(lambda p: p * p, range(301), keys=((0, 0), (300, 255)))
        self.assertEqual(self.fit(values, "--keys", "0:0,300:255")["law"], "eased")

    def test_decimals_and_tolerance(self):
        values = series(linear, rounding=lambda v: round(v / 255, 3))[:-1]
        self.assertEqual(self.fit(values, "--keys", f"0:0,15:1,30:{212 / 255},45:0")["explained"], 45)
        rough = [v + (t % 3 - 1) for t, v in enumerate(series(linear))]
        self.assertEqual(self.fit(rough, "--keys", KEYS, code=1)["law"], "none")
        self.assertEqual(self.fit(rough, "--keys", KEYS, "--tolerance", 1)["law"], "linear")

    def test_noise_does_not_fit(self):
        rng = random.Random(5)
        for case in range(12):
            noise = [rng.randrange(256) for _ in range(rng.randrange(10, 60))]
            shaped = sorted(noise[::2]) + sorted(noise[1::2], reverse=True)
            for values in noise, shaped:
                for options in ("--keys", KEYS), ():
                    with self.subTest(case=case, options=options):
                        self.assertEqual(self.fit(values, *options, code=1)["law"], "none")

    def test_sorted_noise_is_no_evidence_for_a_line_that_has_every_value(self):
        values = sorted(random.Random(1).sample(range(256), 28))
        self.assertEqual(self.fit(values, "--keys", "0:0,255:255", code=3)["law"], "none")

    def test_samples_in_a_hold_could_not_have_failed(self):
        self.assertEqual(
            self.fit([255] * 40, "--keys", "0:0,15:255,200:255", code=3)["verdict"], "undetermined"
        )

    def test_proposes_the_fewest_keys(self):
        self.assertEqual(self.fit(series(linear))["keys"], [[0, 0], [15, 255], [30, 212], [45, 0]])

    def test_keys_of_an_element_and_a_column_of_trace(self):
        keys = [{"t": 0, "x": 0, "alpha": 0}, {"t": 20, "x": 7, "alpha": 255}]
        scene = self.write_scene(elements=[{"name": "a", "fill": [2, 2], "keys": keys}])
        (self.dir / "t.csv").write_text(self.blitref("trace", scene).stdout)
        for field in "x", "alpha":
            result = self.json(
                "fit", "t.csv", "--column", field, "--scene", scene, "--element", "a", "--field", field
            )
            self.assertEqual((result["law"], result["explained"]), ("linear", 21))
        self.assert_refused(["fit", "t.csv", "--column", "x", "--scene", scene, "--element", "a"], "--field")
        self.assert_refused(["fit", "t.csv", "--keys", KEYS], "t.csv", "--column")

    def test_files_as_people_save_them(self):
        rows = [(i, v) for i, v in enumerate(GAME)]
        for text in [
            "\ufeff" + "\r\n".join(map(str, GAME)) + "\r\n\r\n",
            ", ".join(map(str, GAME)),
            "Capture 3, of the logo\n# alpha\n" + "\n".join(map(str, GAME)),
            "frame,alpha\n" + "".join(f"{i},{v}\n" for i, v in rows),
            "Logo, 2010\n\nFrame;Alpha\n" + "".join(f"{i};{v},0\n;\n" for i, v in rows),
            '"tick"\t"alpha"\n' + "".join(f'"{i}"\t"{v}"\n' for i, v in rows),
        ]:
            with self.subTest(text=text[:30]):
                (self.dir / "s.csv").write_bytes(text.encode())
                result = self.json("fit", "s.csv", "--keys", KEYS)
                self.assertEqual((result["samples"], result["explained"]), (28, 28))

    def test_a_row_of_units_and_decimal_commas(self):
        for text in (b"t,x\ns,px\n0,0\n1,1.250\n2,2.5", b't,x\n0,0\n1,"1,250"\n2,"2,5"',
                     b"t;x\n0;0\n1;1,250\n2;2,500"):
            result = self.json("fit", "-", "--column", "x", "--keys", "0:0,2:2.5", stdin=text, code=3)
            self.assertEqual((result["samples"], result["explained"]), (3, 3), text)

    def test_a_bad_cell_is_no_title_and_no_comment(self):
        for text, place in (("t,x\n0,12 px\n1,2\n2,3", "line 2, column 2"),
                            ("0;?\n1;2\n2;3", "line 1, column 2"), ("t x\n0 ?\n1 2\n2 3", "line 2, column 2"),
                            ('t,x\n0,900\n1,"1,200"', "thousands")):
            self.assert_refused(["fit", "-", "--column", 2], place, stdin=text.encode())
        for text, place in ("-nan\n1\n2", "line 1"), ("x\nNaN\n1\n2", "line 2"), ("1\n#N/A\n3", "line 2"):
            self.assert_refused(["fit", "-"], place, "expected a number", stdin=text.encode())

    def test_a_lost_number_in_any_spelling_is_refused(self):
        for lost in "1.#INF00", "-1.#IND00", "-nan(ind)", "#NV", "#ZAHL!", "#NAME?", "#N/A ":
            for text, line in (f"{lost}\n1\n2", 1), (f"0\n{lost}\n2", 2), (f"0 1 2 3 4\n5 {lost} 7", 2):
                self.assert_refused(["fit", "-"], f"line {line}", "expected a number", stdin=text.encode())

    def test_titles_with_numbers_and_a_column_that_starts_late(self):
        for text, column in (("2026,first run\nt,x\n0,0\n1,5\n2,10", "x"),
                             ("2026,\nt,x\n0,0\n1,5\n2,10", "x"),
                             ("Logo fade\n60 fps\nt x\n0 0 #why?\n1 5\n2 10", "x"),
                             ("t,a,x\n0,1,\n1,1,\n2,1,0\n3,1,5\n4,1,10", "x"),
                             ("t,a,x\n0,1,\n1,1,0\n2,1,5\n3,1,10\n4,1,", 3)):
            result = self.json("fit", "-", "--column", column, "--keys", "0:0,2:10", stdin=text.encode(),
                               code=3)
            self.assertEqual((result["samples"], result["explained"]), (3, 3), text)
        for text in "t,x\n0,0\n1,\n2,10", "t x\n0 0\n5":
            self.assert_refused(["fit", "-", "--column", "x"], "line 3, column 2", stdin=text.encode())

    def test_bad_input(self):
        for text, part in [
            (b"", "no numbers"),
            (b"1\n2\nx3\n4", "line 3"),
            (b"1 2 nan 4", "nan"),
            (b"0,5\n1,5\n2,5\n", "--column"),
            ("1 2".encode("utf-16"), "UTF-16"),
        ]:
            with self.subTest(text=text):
                self.assert_refused(["fit", "-"], part, stdin=text)
        self.assert_refused(["fit", "-", "--keys", "0:0,15"], "key 2", stdin=b"1 2")
        self.assert_refused(["fit", "-", "--keys", "9:0,5:1"], "earlier", stdin=b"1 2")
