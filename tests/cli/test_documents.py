"""In vectors, results, contracts and receipts, a value of the wrong kind or a missing field is named."""

import copy
import json
import shutil

from support import direct3d
from support.command import DATA, CommandTest

GONE = object()


def places(value, path=()):
    """The way to each field, through the first item of each array."""
    if isinstance(value, list):
        children = list(enumerate(value))[:1]
    else:
        children = value.items() if isinstance(value, dict) else ()
    for name, child in children:
        yield (*path, name), child
        yield from places(child, (*path, name))


def changed(document, path, value):
    document = copy.deepcopy(document)
    owner = document
    for name in path[:-1]:
        owner = owner[name]
    if value is GONE:
        del owner[path[-1]]
    else:
        owner[path[-1]] = value
    return document


class Documents(CommandTest):
    def complaint(self, document, command, code):
        (self.dir / "a.json").write_text(json.dumps(document))
        done = self.blitref(*command.split(), code=code)
        return done.stdout + done.stderr

    def assert_each_field_is_checked(self, document, command, required, unread=(), code=2):
        """`unread` fields are for people. A field is required where its name is in `required`."""
        for path, value in places(document):
            if set(path) & set(unread):
                continue
            name = [part for part in path if isinstance(part, str)][-1]
            with self.subTest(path):
                wrong = -1.5 if isinstance(value, (list, dict)) else [[]]
                self.assertIn(name, self.complaint(changed(document, path, wrong), command, code))
                if path[-1] in required:
                    self.assertIn(name, self.complaint(changed(document, path, GONE), command, code))

    def vectors(self):
        draw = {"format": "P8", "texel": "00000007", "palette": {"7": "40c83264"}, "palette_alpha": False,
                "key": "00000001", "diffuse": "ffffffff", "specular": "00000000", "z": 0.25,
                "states": {"ZENABLE": True}}
        case = {"id": "a", "api": "dx7", "rule": "layout", "target": "X8R8G8B8", "background": "00209ad0",
                "draws": [draw], "tolerance": 0, "rgb": "#C83264", "depth_written": True}
        return {"schema": 1, "defaults": {"ZFUNC": 4}, "cases": [case]}

    def test_vectors(self):
        check, vectors = "contract check a.json", self.vectors()
        self.complaint(vectors, check, 0)
        self.assert_each_field_is_checked(vectors, check, {"cases", "id", "api", "background", "draws", "rgb",
                                                           "texel", "palette"})
        draw = ("cases", 0, "draws", 0)
        for path, value, part in (
                ((*draw, "palette"), {"256": "00000000"}, "from 0 to 255"),
                ((*draw, "palette"), {"7th": "00000000"}, "from 0 to 255"),
                ((*draw, "palette"), {"6": "00000000"}, "no entry 7"),
                ((*draw, "states"), {"ZENABLE": 1, "D3DRS_ZENABLE": 1}, "ZENABLE"),
                ((*draw, "colour"), 1, "unknown field"),
                (("cases", 0, "rgb"), "c8326g", "RRGGBB"),
                (("cases",), vectors["cases"] * 2, "stands twice")):
            self.assertIn(part, self.complaint(changed(vectors, path, value), check, 2))

    def test_results(self):
        alternative = {"rgb": "000010", "tolerance": 1}
        vectors = changed(self.vectors(), ("cases", 0, "alternatives"), [{"rgb": None}, alternative])
        (self.dir / "vectors.json").write_text(json.dumps(vectors))
        check = "contract check vectors.json --results a.json"
        for rgb, code in ("c83264", 0), ("000011", 0), ("000012", 1), (None, 3):
            self.complaint([{"id": "a", "rgb": rgb}], check, code)
        results = {"results": [{"id": "a", "rgb": "c83264", "depth_written": True}]}
        self.assert_each_field_is_checked(results, check, {"id", "rgb"})
        self.assertIn("not a case of vectors.json", self.complaint([{"id": "b", "rgb": None}], check, 2))

    def test_a_contract(self):
        contract = {"blitref_contract": 1, "origin": "native", "system": "Windows 98", "driver": "A card",
                    "device": "hal", "receipt_sha256": "0", "alpha-palette-key": {"dx6": None, "dx7": "drop"}}
        render = f"render {self.write_scene(api='dx7')} -t 0 -o out.png --contract a.json"
        self.complaint(contract, render, 0)
        self.assert_each_field_is_checked(contract,
                                          render,
                                          set(contract),
                                          unread={"device", "receipt_sha256"})

    def test_a_receipt(self):
        shutil.copytree(DATA / "small", self.dir, dirs_exist_ok=True)
        self.blitref("explain", "scene.json", "-t", 2, "-p", "6,7", "--receipt", "a.json")
        (self.dir / "notes.md").write_text("[open] [It](a.json)")
        receipt = json.loads((self.dir / "a.json").read_text())
        receipt["arguments"].sort(key=lambda argument: "option" not in argument)
        self.assert_each_field_is_checked(
            {**receipt, "result": {"rmse": 0}}, "claims check notes.md",
            {"command", "arguments", "inputs", "fingerprints", "result", "path", "sha256"},
            unread={"written_by", "assumptions", "rmse", "bytes"}, code=3)

    def test_a_probe_s_receipt(self):
        device = direct3d.device("drop")
        device["formats"] = [{"name": "P8"}]
        sweep = ("sheets", "ordinary palette", "sweeps", 0)
        for path, value, part in ((("api", ), "dx5", "dx6, dx7 and d3d9 only"), (("api", ), 7, "api"),
                                  (("device", ), GONE, "device"), (("device", ), "ref", "ref"),
                                  (("target", ), GONE, "target"), (("caps", "texture"), [], "texture"),
                                  (("states", "ZFUNC", 0), "4",
                                   "not read back"), (("states_misread", ), None,
                                                      "not read back"), (sweep[:-1], [], "36 sweeps"),
                                  ((*sweep, "key_low"), "0",
                                   "key_low"), ((*sweep, "palette_flags"), "00000444",
                                                "palette_flags"), ((*sweep, "palette", 0), [], "palette[0]"),
                                  ((*sweep, "controls"), "0000ff00-",
                                   "3 cells"), ((*sweep, "cells", 1), None,
                                                "64 cells"), ((*sweep, "cells", 1), "0000ff00?" * 64,
                                                              "64 cells")):
            with self.subTest(path):
                receipt = direct3d.receipt(changed(device, path, value))
                self.assertIn(part, self.complaint(receipt, "contract import a.json", 2))
        idle = {"api": "d3d9", "device": "hal", "limitation": "no such device"}
        for receipt, words, code, part in ((direct3d.receipt(idle), "", 3,
                                            "no such device"), (direct3d.receipt(idle, idle), "", 2, "twice"),
                                           (direct3d.receipt(idle, device), "", 0,
                                            "Model card"), (direct3d.receipt(), "", 2, "no device"),
                                           (direct3d.receipt(idle), "--device rgb", 2, 'no device "rgb"'), ({
                                               **direct3d.receipt(idle), "blitref_probe":
                                               2
                                           }, "", 2, "blitref_probe"), ({
                                               **direct3d.receipt(idle), "notes": ""
                                           }, "", 2, "unknown field"),
                                           (changed(direct3d.receipt(idle), ("system", ),
                                                    GONE), "", 2, "system")):
            with self.subTest(part):
                self.assertIn(part, self.complaint(receipt, f"contract import a.json {words}", code))
