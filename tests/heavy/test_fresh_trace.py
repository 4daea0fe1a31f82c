"""A program of our own is traced now, by the installed apitrace, and held against what Mesa drew."""

import os
import subprocess
import sys

from support.command import ROOT, CommandTest


class FreshTraceTest(CommandTest):
    def record(self, blend):
        trace, shot = self.dir / f"{blend}.trace", self.dir / f"{blend}.png"
        subprocess.run(["xvfb-run", "--auto-servernum", "apitrace", "trace", "-o", trace, sys.executable,
                        "-B", "-m", "bench.games.menu", "11", "--blend", blend, "--shot", shot],
                       cwd=ROOT, env={**os.environ, "LIBGL_ALWAYS_SOFTWARE": "1"}, check=True,
                       capture_output=True)
        return trace, shot

    def test_the_right_program_passes_and_the_wrong_blend_is_named_with_its_call(self):
        (right, right_shot), (wrong, wrong_shot) = self.record("add"), self.record("over")
        scene = self.write_scene(
            size=[640, 360], background="#283c78",
            sprites={"glow": {"file": str(ROOT / "examples/title/glow.png"), "blend": "add"}},
            elements=[{"name": "glow", "sprite": "glow",
                       "keys": [{"t": 0, "x": 0, "y": 20, "alpha": 100}, {"t": 10, "x": 20, "alpha": 200}]}])
        self.assertIn("t=10", self.blitref("verify", right, right_shot).stdout)
        self.blitref("verify", scene, right)
        for reference, capture in (right, wrong_shot), (scene, wrong), (right, wrong):
            cause = self.json("verify", reference, capture, code=1)["causes"][0]
            self.assertEqual(cause["cause"], "blend")
            dump = subprocess.run(["apitrace", "dump", "--color=never", f"--calls={cause['call']}",
                                   wrong if capture == wrong else right], capture_output=True, text=True)
            self.assertIn("glDrawArrays", dump.stdout)
