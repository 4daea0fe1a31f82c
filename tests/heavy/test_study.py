"""A short run of the seeded study."""

import shutil
import subprocess
import sys

from support.command import BLITREF, ROOT, CommandTest


class StudyTest(CommandTest):
    def study(self, *options):
        return subprocess.run([sys.executable, "-B", "-m", "bench.study", "--quick", "--no-game-art",
                               "--build", BLITREF.parent, "--work", self.dir, *options],
                              cwd=ROOT, capture_output=True, text=True)

    def test_the_targets_are_met_and_a_case_replays(self):
        done = self.study()
        for target in ["none: met", "all: met", "98%: met"]:
            self.assertIn(target, done.stdout, done.stderr)
        # So few cases cannot tell 0.5% from 1%.
        self.assertLessEqual(done.stderr.count("wrong cause"), 2, done.stderr)

        capture = self.dir / "cases" / "77" / "capture.png"
        before = capture.read_bytes()
        capture.unlink()
        self.assertIn("case 77: ", self.study("--replay", "77").stdout)
        self.assertEqual(capture.read_bytes(), before)

    def test_real_engines(self):
        command = [sys.executable, "-B", "-m", "bench.study.engines", "--cases", "3", "--no-game-art",
                   "--build", BLITREF.parent, "--work", self.dir]
        done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
        self.assertIn("| **All** | 30 | 30 | 30 | 30 | 0 | 30 |", done.stdout, done.stderr)

        # The pictures are kept, so a second run judges what is there.
        case = self.dir / "engines-1-no-game-art" / "cairo" / "0"
        shutil.copyfile(case / "right.png", case / "wrong.png")
        done = subprocess.run([*command, "--engines", "cairo"], cwd=ROOT, capture_output=True, text=True)
        self.assertIn("| cairo | 3 | 3 | 2 | 2 | 0 | 2 |", done.stdout, done.stderr)
