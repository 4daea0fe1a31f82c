"""The bounds of meshes, samplers and targets hold for Mesa's two software drivers."""

import json
import os
import subprocess
import unittest

from support.command import BLITREF


class DriverTest(unittest.TestCase):
    def check(self, driver, count, first=0, caught=0.6):
        env = {**os.environ, "GALLIUM_DRIVER": driver, "ASAN_OPTIONS": "detect_leaks=0"}
        done = subprocess.run([BLITREF.with_name("gles-lists"), str(first), str(count)], env=env, check=True,
                              capture_output=True, text=True)
        result = json.loads(done.stdout)
        self.assertIn(driver, result["renderer"])
        self.assertEqual(result["outside"], 0, done.stderr)
        self.assertGreaterEqual(result["nudges_caught"], caught * count)

    def test_llvmpipe(self):
        self.check("llvmpipe", 150)  # it compiles a shader for each draw

    def test_softpipe_on_lines(self):
        self.check("softpipe", 1, 501984, 0)  # a colour that runs on past the end, under a tint
        self.check("softpipe", 1, 502684, 0)  # the level of detail at 45 degrees

    def test_softpipe(self):
        self.check("softpipe", 1000)
