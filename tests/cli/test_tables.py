"""Text tables, CSV files and notes, as people in other places write them."""

import json
import unicodedata

import numpy as np

from support.command import CommandTest

NAMES = ["plain", "タイトル画面", "ﾒﾆｭｰ", "cafe\u0301"]


def columns(text):
    return sum(0 if unicodedata.combining(c) else 1 + (unicodedata.east_asian_width(c) in "WF") for c in text)


class Tables(CommandTest):
    def assert_lined_up(self, text, word):
        lines = [line for line in text.splitlines() if word in line and any(name in line for name in NAMES)]
        self.assertEqual(len(lines), len(NAMES), text)
        self.assertEqual(len({columns(line[:line.index(word)]) for line in lines}), 1, text)

    def test_columns_line_up_with_japanese_names(self):
        for folder, level in ("a", 0), ("b", 9):
            (self.dir / folder).mkdir()
            for name in NAMES:
                self.write_picture(f"{folder}/{name}.png", np.full((4, 4, 3), level))
        self.assert_lined_up(self.blitref("diff", "a", "b", code=1).stdout, "16 ")
        cases = [{"name": name, "reference": f"a/{name}.png", "capture": f"b/{name}.png"} for name in NAMES]
        (self.dir / "suite.json").write_text(json.dumps(cases))
        self.assert_lined_up(self.blitref("suite", "suite.json", code=1).stdout, "differs")
        scenes = [self.write_scene(f"{name}.json", length=77) for name in NAMES]
        self.assert_lined_up(self.blitref("motion", *scenes).stdout, " 77 ")

    def test_a_csv_is_read_by_its_headings_in_any_order(self):
        for text in ("frame,alpha\n0,\n1,\n2,0\n3,10\n4,25", "alpha,frame\n,0\n,1\n0,2\n10,3\n25,4",
                     "alpha,note\n0,\n10,rising\n25,top", "alpha,frame\n25,2\n10,1\n0,0"):
            with self.subTest(text):
                result = self.json("fit", "-", "--keys", "0:0,1:10,2:25", stdin=text.encode(), code=3)
                self.assertEqual((result["samples"], result["explained"]), (3, 3))

    def test_notes_with_typed_bullets_and_unmarked_paragraphs(self):
        (self.dir / "a.md").write_text("Findings:\n• ✅ It fades ⟨capture⟩\n•\t✅ It loops ⟨disc⟩\n\n"
                                       "The hold is long ⟨stopwatch⟩.\n")
        self.assertEqual([claim["line"] for claim in self.json("claims", "a.md")["claims"]], [2, 3])
        stale = self.json("claims", "stale", "stopwatch", "a.md")
        self.assertEqual((stale["claims"], [paragraph["line"] for paragraph in stale["unmarked"]]), ([], [5]))
        self.assertIn("The hold is long", self.blitref("claims", "stale", "stopwatch", "a.md").stdout)
        self.assert_refused(["claims", "stale", "sundial", "a.md"], "unknown instrument")
