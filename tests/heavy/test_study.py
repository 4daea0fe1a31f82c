"""A short run of the seeded study."""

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
        done = subprocess.run([sys.executable, "-B", "-m", "bench.study.engines", "--cases", "3",
                               "--no-game-art", "--build", BLITREF.parent, "--work", self.dir],
                              cwd=ROOT, capture_output=True, text=True)
        for engine in "sdl-gl", "cairo":
            self.assertIn(f"| {engine} | 3 | 3 | 3 | 3 | 0 |", done.stdout, done.stderr)
        # This one misses its targets for causes (docs/study.md), but its mistakes are caught.
        self.assertRegex(done.stdout, r"\| sdl-software \| 3 \| \d \| 3 \|")
