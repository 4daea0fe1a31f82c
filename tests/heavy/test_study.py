"""A short run of the seeded study, which must meet the full study's targets."""

import subprocess
import sys

from support.command import BLITREF, ROOT, CommandTest


class StudyTest(CommandTest):
    def study(self, *options):
        done = subprocess.run([sys.executable, "-B", "-m", "bench.study", "--quick", "--no-game-art",
                               "--build", BLITREF.parent, "--work", self.dir, *options],
                              cwd=ROOT, capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done.stdout

    def test_the_targets_are_met_and_a_case_replays(self):
        self.assertIn("150 cases", self.study())
        capture = self.dir / "cases" / "77" / "capture.png"
        before = capture.read_bytes()
        capture.unlink()
        self.assertIn("case 77: ", self.study("--replay", "77"))
        self.assertEqual(capture.read_bytes(), before)
