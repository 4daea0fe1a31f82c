"""The OpenGL ES port of tests/port, for heavy tests. `gles-port --help` lists its mistakes."""

import os
import subprocess

from support.command import BLITREF

PORT = BLITREF.with_name("gles-port")


def port(*args, cwd=None):
    """Runs the port and returns what it wrote to standard output."""
    # The driver keeps its context until the program ends, which a leak checker would report.
    return subprocess.run([PORT, *map(str, args)], cwd=cwd, stdout=subprocess.PIPE, check=True,
                          env={**os.environ, "ASAN_OPTIONS": "detect_leaks=0"}).stdout
