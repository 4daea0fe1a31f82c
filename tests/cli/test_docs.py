"""Runs the commands that the README and the manual show."""

import json
import os
import re
import shutil
import subprocess

from support import direct3d, sylpheed
from support.command import BLITREF, DATA, ROOT, CommandTest

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
COMMAND = re.compile(r"^(?:\$ )?(.*\bblitref [a-z]+ .*)\n((?:(?!.*\bblitref ).*\n)*)", re.M)
# What needs more than the command: the heavy tests run the port and the study.
ELSEWHERE = re.compile(r"gles-port|port\.(png|rgb)|^(make|cmake|parallel) ")


def commands_in(page):
    """Each command, with the lines that are shown as its output."""
    for language, block in re.findall(r"^```(\w*)\n(.*?)^```$", page.read_text(), re.M | re.S):
        for command, output in COMMAND.findall(block) if language in ("", "sh", "console") else []:
            if not ELSEWHERE.search(command):
                yield command, output


class Docs(CommandTest):
    def lay_out_the_readers_files(self):
        """Stand-ins for the files that the pages suppose the reader has."""
        for name in ("examples", "tests"):
            (self.dir / name).symlink_to(ROOT / name)
        shutil.copytree(DATA / "small", self.dir, dirs_exist_ok=True)
        shutil.copytree(DATA / "small", self.dir / "screens", ignore=shutil.ignore_patterns("direct3d.json"))
        shutil.copy(self.dir / "scene.json", self.dir / "title.json")
        shutil.copy(self.dir / "frame.jpg", self.dir / "screenshot.jpg")
        shutil.copy(ROOT / "examples/splash/splash.json", self.dir)
        for name in ("reference.png", "capture.png", "captures/scene.png"):
            self.blitref("render", "scene.json", "-t", 2, "-o", name)
        shutil.copy(self.dir / "capture.png", self.dir / "screenshot.png")
        (self.dir / "sprites").mkdir()
        shutil.copy(self.dir / "capture.png", self.dir / "sprites")
        self.blitref("render", "title.json", "-o", "recording.mp4")
        for name in ("game.mkv", "port.mkv", "port.mp4"):
            self.blitref("render", "splash.json", "-o", name)
        ring = sylpheed.layout([sylpheed.item("pgloading_ring.t32", sylpheed.key(0))],
                               {"pgloading_ring.t32": sylpheed.solid((9, 9, 9, 255))})
        sylpheed.write_archive(self.dir / "dat/GP_TITLE.pak",
                               {f"eng\\ptscr{i:02}.prt": ring for i in range(13)})
        (self.dir / "port").write_text("#!/bin/sh\nexec blitref render title.json -o -\n")
        (self.dir / "port").chmod(0o755)
        (self.dir / "suite.json").write_text('[{"scene": "scene.json", "capture": "capture.png"}]')
        (self.dir / "blitref-receipt.json").write_text(json.dumps(direct3d.receipt(direct3d.device("drop"))))
        self.blitref("contract", "vectors", "-o", "mine.json")

    def test_the_commands(self):
        self.lay_out_the_readers_files()
        env = {**os.environ, "PATH": f"{BLITREF.parent}{os.pathsep}{os.environ['PATH']}"}
        shown = [(page.name, *found) for page in PAGES for found in commands_in(page)]
        self.assertGreater(len(shown), 20)
        for page, command, output in shown:
            with self.subTest(page=page, command=command):
                done = subprocess.run(command, shell=True, cwd=self.dir, env=env,
                                      capture_output=True, text=True)
                self.assertIn(done.returncode, (0, 1, 3), done.stderr)
                self.assertEqual(done.stderr, "")
                if re.search(r"examples/|tests/", command):
                    for line in output.splitlines():
                        self.assertIn(line.removesuffix("..."), done.stdout)
