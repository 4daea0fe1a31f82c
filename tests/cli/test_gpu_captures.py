"""Correct captures from a real GPU that lie far from the reference's bytes."""

from support.command import DATA, CommandTest

TIMES = {"screen1": 13, "screen2": 20, "screen3": 10, "screen4": 32, "screen5": 5, "screen6": 29}


class GpuCapturesTest(CommandTest):
    def test_they_match_where_a_flat_tolerance_fails_them(self):
        for name, t in TIMES.items():
            with self.subTest(name):
                scene, capture = DATA / "gpu" / name / "scene.json", DATA / "gpu" / name / "capture.png"
                self.blitref("verify", scene, capture, "-t", t)
                self.blitref("render", scene, "-t", t, "-o", "reference.png")
                self.blitref("diff", "reference.png", capture, "--tolerance", 4, code=1)
