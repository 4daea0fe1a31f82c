"""For tests that use blitref as another project would, in a folder outside the checkout."""

import os
import shutil
import subprocess

from support.command import ROOT, CommandTest

TITLE = ROOT / "examples" / "title"


def run(*command, code=0, env=None, **options):
    """Returns the command's standard output. It does not join the jobs of a `make` that runs the tests."""
    done = subprocess.run(
        list(map(str, command)),
        capture_output=True,
        text=True,
        env={**os.environ, "MAKEFLAGS": "", **(env or {})},
        **options,
    )
    if done.returncode != code:
        raise AssertionError(
            f"{command} exited {done.returncode}\n{done.stdout[-4000:]}\n{done.stderr[-4000:]}"
        )
    return done.stdout


class ConsumerTest(CommandTest):
    def build(self, source, *flags):
        """Builds a copy of a CMake project, and returns its build folder."""
        shutil.copytree(source, self.dir / "source")
        run("cmake", "-S", self.dir / "source", "-B", self.dir / "build", *flags)
        run("cmake", "--build", self.dir / "build", "-j", os.cpu_count())
        return self.dir / "build"

    def assert_wrote_the_frames(self):
        """frame.png and video.mkv are what the command under test draws from tick 150 on."""
        self.blitref("render", TITLE / "scene.json", "--frames", "150:152", "-o", "want/%d.png")
        self.assertEqual((self.dir / "frame.png").read_bytes(), (self.dir / "want/150.png").read_bytes())
        run("ffmpeg", "-i", "video.mkv", "-start_number", 150, "-y", "got%d.png", cwd=self.dir)
        for tick in range(150, 153):
            self.assertTrue(
                (self.read_picture(f"got{tick}.png") == self.read_picture(f"want/{tick}.png")).all()
            )
        for written in [*self.dir.glob("*.png"), self.dir / "video.mkv"]:
            written.unlink()

    def assert_consumer_works(self, program, **options):
        verdicts = run(program, TITLE / "scene.json", TITLE / "capture.png", cwd=self.dir, **options)
        self.assertEqual(verdicts.split(), ["match", "blend"])
        self.assert_wrote_the_frames()

    def assert_command_works(self, command):
        scene = TITLE / "scene.json"
        run(command, "render", scene, "-t", 150, "-o", "frame.png", cwd=self.dir)
        run(command, "render", scene, "--frames", "150:152", "-o", "video.mkv", cwd=self.dir)
        self.assertIn("match", run(command, "verify", scene, "frame.png", "-t", 150, cwd=self.dir))
        self.assert_wrote_the_frames()

    def assert_each_library_works(self, *flags):
        built = self.build(ROOT / "tests" / "heavy" / "consumer", *flags)
        self.assert_consumer_works(built / "with-blitref")
        self.assert_consumer_works(built / "with-static")
        self.assertEqual(run(built / "with-core"), "128\n")
        return built
