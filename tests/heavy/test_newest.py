"""The newest FFmpeg, GCC and Clang, from conda-forge: rolling distributions have them long before Debian."""

import json
import os
import shlex
import shutil
import subprocess
import sys
import sysconfig
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from support.command import BLITREF, ROOT

FOLDER = BLITREF.parent / "newest"
TOOLS = FOLDER / "tools"
PACKAGES = FOLDER / "pkgconfig"
SYSTEM = sysconfig.get_config_var("MULTIARCH")
VIDEO_TESTS = "cli/test_decoding.py", "cli/test_other_pictures.py", "cli/test_video.py"


def run(*command, **options):
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, **options)
    if done.returncode:
        raise AssertionError(f"{command}\n{done.stdout}")


@unittest.skipUnless(shutil.which("micromamba"), "needs micromamba")
class Newest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        if not (TOOLS / "bin" / "clang").exists():
            run("micromamba", "create", "-y", "-p", TOOLS, "-c", "conda-forge", "ffmpeg>=8", "gcc", "clang",
                "llvm-openmp")
        # The other libraries are this system's, and these compilers look in their own folder first.
        for header in (TOOLS / "include").glob("*.h"):
            if any(Path("/usr/include", folder, header.name).exists() for folder in ("", SYSTEM)):
                header.unlink()
        PACKAGES.mkdir(exist_ok=True)
        for name in "avcodec", "avfilter", "avformat", "avutil", "swscale":
            (PACKAGES / f"lib{name}.pc").write_text(
                f"Name: {name}\nDescription:\nVersion:\nLibs: -L{TOOLS}/lib -l{name}\n")

    def configure(self, compiler):
        """Unoptimised, which takes a fraction of the time."""
        flags = f"--sysroot=/ -idirafter /usr/include/{SYSTEM} -B/usr/lib/{SYSTEM}"
        run("cmake", "-S", ROOT, "-B", FOLDER / compiler, f"-DCMAKE_C_COMPILER={TOOLS}/bin/{compiler}",
            f"-DCMAKE_C_FLAGS={flags}", f"-DCMAKE_LIBRARY_ARCHITECTURE={SYSTEM}", "-DCMAKE_BUILD_TYPE=None",
            "-DBLITREF_TESTS=OFF", "-DBLITREF_WERROR=ON",
            env={**os.environ, "PKG_CONFIG_PATH": str(PACKAGES)})
        return FOLDER / compiler

    def test_gcc_finds_nothing_to_warn_of(self):
        """It generates no code: for the vector kernels that takes minutes."""
        entries = json.loads((self.configure("gcc") / "compile_commands.json").read_text())
        commands = {entry["file"]: shlex.split(entry["command"]) for entry in entries
                    if entry["file"].startswith(str(ROOT / "src"))}
        self.assertGreater(len(commands), 100)
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            list(pool.map(lambda words: run(*words, "-fsyntax-only", cwd=FOLDER), commands.values()))

    def test_clang_builds_it_without_a_warning_and_the_video_tests_pass(self):
        folder = self.configure("clang")
        run("cmake", "--build", folder, "-j", str(os.cpu_count()), "--target", "blitref")
        run(sys.executable, "-B", "-m", "unittest", *VIDEO_TESTS, cwd=ROOT / "tests",
            env={**os.environ, "BLITREF": str(folder / "blitref")})
