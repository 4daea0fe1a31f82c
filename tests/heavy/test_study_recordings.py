"""The study of recordings makes the same case again, and its judge tells true answers from false ones."""

import json
import subprocess
import sys

from support.command import BLITREF, ROOT, CommandTest


class StudyOfRecordings(CommandTest):
    def study(self, *options):
        return subprocess.run([sys.executable, "-B", "-m", "bench.recordings", "--no-game-art", "--build",
                               BLITREF.parent, "--work", self.dir, *options],
                              cwd=ROOT, capture_output=True, text=True)

    def judge_one_that_says(self, code, *causes):
        answer = json.dumps({"causes": [{"cause": cause, "element": None, "group": 0} for cause in causes]})
        (self.dir / "stand-in").write_text(f"#!/bin/sh\necho '{answer}'\nexit {code}\n")
        (self.dir / "stand-in").chmod(0o755)
        return self.study("judge", "--blitref", self.dir / "stand-in").stdout

    def test_making_and_judging(self):
        self.assertEqual(self.study("make", "--cases", "0,4").stderr, "")
        path = self.dir / "1/0/truth.json"
        before = path.read_text()
        self.assertEqual((json.loads(before)["causes"], json.loads(before)["plain"]), (["flip"], True))
        path.unlink()
        self.study("make", "--cases", "0")
        self.assertEqual(path.read_text(), before)

        self.assertRegex(self.judge_one_that_says(0), r"^0: missed: .*\n\n")
        self.assertRegex(self.judge_one_that_says(1, "flip"), r"^4: false alarm: .*\n\n")
        self.assertRegex(self.judge_one_that_says(1, "gamma"), r"^0: false cause: ")
        self.assertRegex(self.judge_one_that_says(3), r"^4: undecided: ")
