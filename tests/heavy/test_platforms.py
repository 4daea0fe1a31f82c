"""The pinned checksum on other CPUs and from another compiler."""

import platform
import subprocess
import unittest

from support.command import BLITREF, ROOT


class PlatformTest(unittest.TestCase):
    def build(self, name, *flags):
        folder = BLITREF.parent / "platforms" / name
        subprocess.run(["cmake", "-S", ROOT, "-B", folder, "-DBLITREF_CORE_ONLY=ON", "-DBLITREF_TESTS=OFF",
                        "-DBLITREF_WERROR=ON", *flags], check=True, stdout=subprocess.DEVNULL)
        subprocess.run(["cmake", "--build", folder, "--target", "checksum"], check=True)
        return folder / "tests" / "checksum" / "checksum"

    def paths(self, *command):
        return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout.splitlines()

    def test_neon_under_qemu(self):
        program = self.build("arm64", "-DCMAKE_SYSTEM_NAME=Linux", "-DCMAKE_SYSTEM_PROCESSOR=aarch64",
                             "-DCMAKE_C_COMPILER=aarch64-linux-gnu-gcc")
        self.assertEqual(self.paths("qemu-aarch64", "-L", "/usr/aarch64-linux-gnu", program),
                         ["scalar same", "neon same"])

    @unittest.skipUnless(platform.machine() == "x86_64", "needs an x86-64 compiler")
    def test_clang_and_a_cpu_with_nothing_past_sse2(self):
        program = self.build("clang", "-DCMAKE_C_COMPILER=clang")
        self.assertEqual(self.paths(program)[:2], ["scalar same", "sse2 same"])
        self.assertEqual(self.paths("qemu-x86_64", "-cpu", "Opteron_G1", program),
                         ["scalar same", "sse2 same"])
