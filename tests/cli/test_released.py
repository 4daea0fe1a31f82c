"""What an earlier build read and wrote keeps opening. tests/data/released/README.md lists the files."""

import json
import lzma
import shutil

import numpy as np

from support import direct3d
from support.command import DATA
from support.video import VideoTest

# These judge a capture. A later build may measure its loss or its blind spots better, but finds the same.
JUDGED = ("verify", "suite", "motion-lossy")


def finding(result):
    causes = [(cause["cause"], cause["element"]) for cause in result.get("causes", [])]
    return causes, [result.get(key) for key in ("verdict", "passed", "distinct_states")]


class Released(VideoTest):
    def setUp(self):
        super().setUp()
        shutil.copytree(DATA / "released", self.dir, dirs_exist_ok=True)

    def load(self, name):
        return json.loads((self.dir / name).read_text())

    def audit(self, *options, code=0):
        receipts = self.json("claims", "check", "notes.md", *options, code=code)["receipts"]
        return {receipt["path"].split("/")[-1].removesuffix(".json"): receipt for receipt in receipts}

    def test_a_scene_gives_the_same_pixels(self):
        np.testing.assert_array_equal(self.rendered("scene.json", 64, 48), self.decode("right.mkv", 64, 48))

    def test_a_suite_has_the_same_outcomes(self):
        outcomes = [case["outcome"] for case in self.json("suite", "suite.json")["cases"]]
        self.assertEqual(outcomes, ["passed", "passed", "expected", "passed", "expected"])

    def test_every_vector_is_read(self):
        result = self.json("contract", "check", "vectors.json")
        self.assertEqual([result[key] for key in ("passed", "failed", "unanswered", "unknown")], [7, 0, 0, 6])

    def test_a_receipt_of_the_probe_gives_the_same_contract(self):
        (self.dir / "r.json").write_bytes(lzma.decompress((self.dir / "probe-receipt.json.xz").read_bytes()))
        self.blitref("contract", "import", "r.json", "-o", "again.json")
        self.assertLessEqual(self.load("contract.json").items(), self.load("again.json").items())

    def test_a_contract_decides_a_keyed_texel(self):
        (self.dir / "t.dds").write_bytes(direct3d.dds("P8", [[1]], [(0, 0, 0, 0), (200, 0, 0, 255)]))
        scene = self.write_scene(
            "keyed.json",
            api="dx7",
            sprites={"t": {"file": "t.dds", "key": 1, "palette_alpha": True}},
            elements=[{"name": "e", "sprite": "t", "states": {"COLORKEYENABLE": 1}}],
        )
        self.blitref("render", scene, "-o", "out.png", code=3)
        self.blitref("render", scene, "-o", "out.png", "--contract", "contract.json")
        self.assertEqual(self.read_picture("out.png").max(), 0)

    def test_no_receipt_is_stale(self):
        audits = self.audit()
        self.assertEqual(len(audits), 15)
        self.assertEqual({(a["check"], a["repeated"]) for a in audits.values()}, {("holds", False)})

    def test_repeating_them_finds_the_same_and_says_which_figures_changed(self):
        audits = self.audit("--all", code=1)
        for name, audit in audits.items():
            with self.subTest(name):
                old, new = audit["old"], audit["new"]
                self.assertEqual(old, self.load(f"receipts/{name}.json")["result"])
                self.assertLessEqual(old.keys(), new.keys())
                self.assertEqual(finding(new), finding(old))
                self.assertEqual(audit["check"], "changed" if audit["changes"] else "holds")
                if not name.startswith(JUDGED):
                    self.assertEqual(audit["changes"], [])
        # That build took the allowance from the codec's quantiser.
        changes = {change["field"]: change["old"] for change in audits["verify-lossy"]["changes"]}
        self.assertEqual(changes["allowance"], 9.5)

    def test_a_corrected_scene_changes_the_receipts_that_it_should(self):
        scene = self.dir / "scene.json"
        scene.write_text(scene.read_text().replace('"blend": "add"', '"blend": "over"'))
        audits = self.audit(code=1)
        for name in "verify-match", "verify-differs", "verify-wrong-recording", "suite", "explain":
            self.assertEqual(audits[name]["check"], "changed", name)
        for name, repeated in ("fit", True), ("trace", True), ("diff-pictures", False):
            self.assertEqual((audits[name]["check"], audits[name]["repeated"]), ("holds", repeated), name)
