"""Runs the blitref command in a scratch folder, as a user would."""

import hashlib
import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

import numpy as np
from PIL import Image

ROOT = Path(__file__).resolve().parents[2]
DATA = ROOT / "tests" / "data"
BLITREF = Path(os.environ.get("BLITREF", ROOT / "build" / "blitref"))


class CommandTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.dir = Path(folder.name)
        if "BLITREF_SEEDS" in os.environ:
            self.addCleanup(self.keep_small_files, Path(os.environ["BLITREF_SEEDS"]))

    def keep_small_files(self, folder):
        """What the tests write is the fuzzers' starting point."""
        for path in self.dir.rglob("*"):
            if path.is_file() and path.stat().st_size < 16384:
                content = path.read_bytes()
                (folder / hashlib.sha1(content).hexdigest()).write_bytes(content)

    def blitref(self, *args, code=0, env=None, stdin=b"", binary=False):
        """Runs the command and checks its exit code. Its output is text unless `binary`."""
        done = subprocess.run([BLITREF, *map(str, args)], cwd=self.dir, input=stdin, capture_output=True,
                              env={**os.environ, **(env or {})}, timeout=600)
        done.stderr = done.stderr.decode(errors="replace")
        if not binary:
            done.stdout = done.stdout.decode()
        self.assertEqual(done.returncode, code, f"{args}\n{done.stdout[:2000]}\n{done.stderr}")
        return done

    def json(self, *args, **options):
        return json.loads(self.blitref(*args, "--json", **options).stdout)

    def assert_refused(self, args, *parts, **options):
        """The command exits 2 with one line that holds each of `parts`."""
        message = self.blitref(*args, code=2, **options).stderr
        self.assertEqual(message.count("\n"), 1, message)
        for part in parts:
            self.assertIn(part, message)

    def write_scene(self, name="scene.json", **fields):
        (self.dir / name).write_text(json.dumps({"blitref": 1, "size": [8, 8], **fields}))
        return name

    def write_picture(self, name, pixels):
        Image.fromarray(np.array(pixels, dtype=np.uint8)).save(self.dir / name)
        return name

    def read_picture(self, name, mode="RGB"):
        """The pixels as Pillow, an independent decoder, reads them."""
        with Image.open(self.dir / name) as picture:
            return np.array(picture.convert(mode)).astype(int)
