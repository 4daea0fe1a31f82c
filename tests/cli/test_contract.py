"""The contract's table, its vectors, and receipts of the probe."""

import copy
import json
import re

from support import direct3d
from support.command import DATA, ROOT, CommandTest

WINE_VECTORS = DATA / "direct3d" / "wine-vectors.json"


class JsonFiles(CommandTest):
    def write(self, name, value):
        (self.dir / name).write_text(json.dumps(value))
        return name


class Table(CommandTest):
    def test_an_unknown_cell_has_no_result_and_every_other_has_a_source(self):
        rules = self.json("contract")["rules"]
        self.assertEqual(
            {rule["status"] for rule in rules},
            {"native-tested", "documented", "vendor note", "implementations disagree", "unknown"},
        )
        self.assertEqual(len({rule["name"] for rule in rules}), len(rules))
        for rule in rules:
            self.assertEqual(rule["result"] is None, rule["status"] == "unknown", rule)
            self.assertTrue(rule["source"] or rule["status"] == "unknown", rule)

    def test_one_rule(self):
        self.assertEqual(self.json("contract", "alpha-palette-key")["readings"], ["drop", "zero", "ignore"])
        self.assertIn("no expected value", self.blitref("contract", "alpha-palette-non-key").stdout)
        self.assert_refused(["contract", "chek"], 'did you mean "check"')
        self.assert_refused(["contract", "vectors", "--device", "hal"], "does not take --device")

    def test_the_docs_hold_the_generated_table(self):
        table = self.blitref("contract", "--markdown").stdout
        self.assertTrue(
            (ROOT / "docs" / "direct3d.md").read_text().endswith("\n\n" + table),
            "end docs/direct3d.md with the output of `blitref contract --markdown`",
        )


class Vectors(JsonFiles):
    def exported(self):
        return json.loads(self.blitref("contract", "vectors").stdout)

    def grade(self, vectors, code, *args, **how):
        results = [direct3d.run_case(case, vectors["defaults"], **how) for case in vectors["cases"]]
        return self.json(
            "contract", "check", *args, "--results", self.write("results.json", results), code=code
        )

    def test_the_native_vectors_pass(self):
        report = self.json("contract", "check", WINE_VECTORS)
        self.assertEqual((report["passed"], report["failed"]), (102, 0))

    def test_a_wrong_colour_or_depth_fails(self):
        vectors = json.loads(WINE_VECTORS.read_text())
        vectors["cases"][0]["rgb"] = "fc0000"
        vectors["cases"][2]["depth_written"] = True
        report = self.json("contract", "check", self.write("v.json", vectors), code=1)
        self.assertEqual(
            [miss["id"] for miss in report["misses"]], [vectors["cases"][i]["id"] for i in (0, 2)]
        )

    def test_the_model_passes_the_native_vectors_and_the_exported_ones(self):
        self.assertEqual(self.grade(json.loads(WINE_VECTORS.read_text()), 0, WINE_VECTORS)["passed"], 102)
        vectors = self.exported()
        known = sum(case["rgb"] is not None for case in vectors["cases"])
        self.assertEqual(self.grade(vectors, 0)["passed"], known)

    def test_the_24_pairs(self):
        pairs = {
            match.groups(): case
            for case in self.exported()["cases"]
            if (match := re.fullmatch(r"dx7-pair-(\w+)-a(\d+)-index(\d)", case["id"]))
        }
        self.assertEqual(
            set(pairs),
            {
                (palette, str(alpha), index)
                for palette in ("ordinary", "alpha")
                for alpha in direct3d.ALPHAS
                for index in "78"
            },
        )
        for (palette, _, index), case in pairs.items():
            self.assertEqual({entry[2:] for entry in case["draws"][0]["palette"].values()}, {"c83264"})
            expected = (
                (None, None)
                if palette == "alpha"
                else ("209ad0", False)
                if index == "7"
                else ("c83264", True)
            )
            self.assertEqual((case["rgb"], case["depth_written"]), expected)

    def test_the_two_known_mistakes_fail(self):
        vectors = self.exported()
        for mistake, must_fail in [
            ("half-alpha", [f"dx7-keyoff-alpha-a{a}-index8" for a in (1, 64, 127)]),
            ("key-by-colour", ["dx7-pair-ordinary-a255-index8"]),
        ]:
            failed = {miss["id"] for miss in self.grade(vectors, 1, mistake=mistake)["misses"]}
            self.assertLessEqual(set(must_fail), failed)

    def test_results_with_no_depth_are_said_to_pass_on_colour_alone(self):
        known = [case for case in self.exported()["cases"] if case["rgb"]]
        about_depth = sum(case["depth_written"] is not None for case in known)
        for fields, count in [(("id", "rgb", "depth_written"), 0), (("id", "rgb"), about_depth)]:
            (self.dir / "mine.json").write_text(json.dumps([{f: case[f] for f in fields} for case in known]))
            self.assertEqual(self.json("contract", "check", "--results", "mine.json")["no_depth"], count)
        text = self.blitref("contract", "check", "--results", "mine.json").stdout
        self.assertIn(f"{about_depth} passed on colour alone", text)

    def test_unknown_cells_are_not_graded_but_tell_the_reading(self):
        vectors = self.exported()
        for reading in ("drop", "zero", "ignore"):
            report = self.grade(vectors, 0, reading=reading)
            self.assertEqual(
                [
                    tally["reading"]
                    for tally in report["readings"]
                    if tally["assumption"] == "alpha-palette-key" and not tally["disagree"]
                ],
                [reading],
            )

    def test_a_value_for_an_unknown_cell_cannot_be_checked_without_assuming(self):
        vectors = self.exported()
        case = next(case for case in vectors["cases"] if case["id"] == "dx7-pair-alpha-a64-index7")
        name = self.write("v.json", {**vectors, "cases": [{**case, **case["readings"]["drop"]}]})
        self.assertIn("alpha-palette-key", self.blitref("contract", "check", name, code=3).stdout)
        self.assertEqual(
            self.json("contract", "check", name, "--assume", "alpha-palette-key=drop")["assumed"], 1
        )
        self.blitref("contract", "check", name, "--assume", "alpha-palette-key=zero", code=1)

    def test_a_check_that_could_not_fail_does_not_pass(self):
        self.blitref("contract", "check", self.write("v.json", {"schema": 1, "cases": []}), code=3)
        self.blitref("contract", "check", "--results", self.write("r.json", {"results": []}), code=3)
        one = [{"id": "dx7-pair-ordinary-a0-index7", "rgb": "209AD0"}]
        self.assertEqual(
            self.json("contract", "check", "--results", self.write("r.json", one), code=3)["passed"], 1
        )
        self.assert_refused(["contract", "check"], "cannot fail")

    def test_bad_files(self):
        vectors = json.loads(WINE_VECTORS.read_text())
        for change, part in [
            ({"format": "A8R8G8"}, "A8R8G8B8"),
            ({"format": "R5G6B5"}, "16 bits"),
            ({"texel": "red"}, "hex"),
            ({"format": "P8", "texel": "1"}, "palette"),
            ({"states": {"ZENABEL": 1}}, "ZENABLE"),
            ({"states": {"BLENDOP": 2}}, "dx7 has no"),
        ]:
            case = copy.deepcopy(vectors["cases"][0])
            case["draws"][0].update(change)
            self.assert_refused(
                ["contract", "check", self.write("v.json", {**vectors, "cases": [case]})],
                "v.json: cases[0].draws[0]",
                part,
            )
        stray = {"id": "other", "rgb": "000000"}
        for results, part in [
            ([stray], "not a case"),
            ([stray, stray], "twice"),
            ([{"id": "x", "rgb": 0}], "RRGGBB"),
        ]:
            self.assert_refused(
                ["contract", "check", "--results", self.write("r.json", results)], "r.json", part
            )


class Receipts(JsonFiles):
    @classmethod
    def setUpClass(cls):
        cls.devices = {
            reading: direct3d.device(reading) for reading in ("drop", "zero", "ignore", "hidden test")
        }

    def device(self, reading="drop", **changes):
        return {**copy.deepcopy(self.devices[reading]), **changes}

    def imported(self, *devices, code=0, args=()):
        return self.json(
            "contract", "import", self.write("r.json", direct3d.receipt(*devices)), *args, code=code
        )

    def keyed_pixel(self, api, code):
        """The keyed index with its alpha forced to 255, then with its own: no two readings agree on both."""
        (self.dir / "t.dds").write_bytes(direct3d.dds("P8", [[1]], [(0, 0, 0, 0), (200, 0, 0, 255)]))
        states = {"COLORKEYENABLE": 1, "ALPHABLENDENABLE": 1, "SRCBLEND": 5, "DESTBLEND": 6}
        scene = self.write_scene(
            api=api,
            size=[2, 1],
            sprites={"t": {"file": "t.dds", "key": 1, "palette_alpha": True}},
            elements=[
                {
                    "name": "e",
                    "sprite": "t",
                    "states": {**states, "S0_ALPHAOP": op},
                    "keys": [{"t": 0, "x": x}],
                }
                for x, op in enumerate((3, 2))
            ],
        )
        done = self.blitref("render", scene, "-o", "out.png", "--contract", "r.contract.json", code=code)
        return self.read_picture("out.png")[0, :, 0].tolist(), done.stderr

    def test_the_three_readings_are_told_apart_and_bound_to_their_driver(self):
        for reading, reds in [("drop", [0, 0]), ("zero", [200, 0]), ("ignore", [200, 200])]:
            report = self.imported(self.device(reading))
            self.assertEqual(
                (report["devices"][0]["reading"], report["native"], report["failed"]), (reading, False, 0)
            )
            found, said = self.keyed_pixel("dx7", 0)
            self.assertEqual(found, reds)
            for part in (f"alpha-palette-key={reading}", "Model card", "synthetic: not evidence"):
                self.assertIn(part, said)
        self.assertIn("does not cover", self.keyed_pixel("dx6", 3)[1])
        self.blitref("render", "scene.json", "-o", "out.png", code=3)
        self.assertIsNone(self.json("contract", "alpha-palette-key")["result"])

    def test_a_16_bit_target(self):
        self.assertEqual(
            self.imported(direct3d.device("zero", target="R5G6B5"))["devices"][0]["reading"], "zero"
        )

    def test_a_hidden_test_fits_no_reading(self):
        self.assertIsNone(self.imported(self.device("hidden test"), code=1)["devices"][0]["reading"])
        self.keyed_pixel("dx7", 3)

    def test_hardware_and_software_are_two_drivers(self):
        devices = self.device("zero", device="rgb"), self.device("drop")
        for args, reds in [((), [0, 0]), (("--device", "rgb"), [200, 0])]:
            self.imported(*devices, args=args)
            self.assertEqual(self.keyed_pixel("dx7", 0)[0], reds)

    def test_a_limitation_is_never_an_answer(self):
        unlisted, no_cap, no_control, no_flag = (self.device() for _ in range(4))
        unlisted["formats"].pop()
        no_cap["caps"]["texture"] = "0"
        no_control["sheets"]["ordinary palette"]["limitation"] = "the texture was rejected"
        no_flag["sheets"]["alpha palette"]["sweeps"][0]["palette_flags"] = "44"
        for device in (unlisted, no_cap, no_control, no_flag):
            found = self.imported(device, code=3)["devices"][0]
            self.assertIsNone(found["reading"])
            self.assertTrue(found["sheets"][4]["limitation"])
            self.keyed_pixel("dx7", 3)

    def test_a_true_colour_cell_that_disagrees_is_a_finding(self):
        device = self.device()
        rows = device["sheets"]["A8R8G8B8"]["sweeps"][3]["cells"]
        rows[0] = rows[0][:-1] + "+"
        self.assertEqual(self.imported(device, code=1)["failed"], 1)

    def test_a_failed_control_is_refused(self):
        def sweep(device, sheet):
            return device["sheets"][sheet]["sweeps"][8]

        def copy_row(device, sheet, to, start):
            sweep(device, sheet)["cells"][to] = sweep(device, sheet)["cells"][start]

        for spoil in [
            lambda d: copy_row(d, "ordinary palette", 1, 0),  # the key matches by colour
            lambda d: copy_row(d, "ordinary palette", 0, 1),  # the key does not work at all
            lambda d: copy_row(d, "alpha palette", 0, 1),  # the palette's alpha is not the one set
            lambda d: sweep(d, "alpha palette").update(controls="0000ff00-00ff0000-00ff0000-"),
            lambda d: sweep(d, "alpha palette").update(key_high="00000008"),
            lambda d: sweep(d, "alpha palette")["palette"].reverse(),
            lambda d: d["states"]["COLORKEYENABLE"].reverse(),
            lambda d: d.update(states_misread=1),
        ]:
            device = self.device()
            spoil(device)
            self.assert_refused(
                ["contract", "import", self.write("r.json", direct3d.receipt(device))],
                "r.json: dx7-hal",
                "a control failed",
            )
            self.assertFalse((self.dir / "r.contract.json").exists())

    def test_an_altered_receipt_is_refused(self):
        for alter, place in [
            (lambda r: r["system"].update(origin="native"), "system"),
            (lambda r: r.update(devices=[self.device("zero")]), "devices"),
            (lambda r: r.pop("hashes"), "system"),
        ]:
            receipt = direct3d.receipt(self.device())
            alter(receipt)
            self.assert_refused(["contract", "import", self.write("r.json", receipt)], place, "altered")

    def test_the_layout_of_a_receipt_does_not_count(self):
        text = json.dumps(direct3d.receipt(self.device()), indent=1).replace("\n", "\r\n")
        (self.dir / "r.json").write_text("\ufeff" + text)
        self.blitref("contract", "import", "r.json")
        self.assert_refused(["contract", "import", "r.json", "-o", "r.json"], "r.json")
        self.assert_refused(
            ["render", self.write_scene(), "-o", "x.png", "--contract", "r.json"], "contract import"
        )
