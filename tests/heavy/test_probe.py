"""The Windows probe: what the 32-bit program needs to start, and the 64-bit one run under Wine."""

import hashlib
import json
import os
import re
import subprocess
import tempfile
from pathlib import Path

from support.command import ROOT, CommandTest

# All of these are in Windows 98. Check that before adding one.
WINDOWS_98 = {
    "kernel32.dll": {
        "CloseHandle",
        "CreateFileA",
        "DeleteFileA",
        "ExitProcess",
        "GetCommandLineA",
        "GetFullPathNameA",
        "GetModuleFileNameA",
        "GetModuleHandleA",
        "GetProcAddress",
        "GetSystemDirectoryA",
        "GetTempPathA",
        "GetVersionExA",
        "LoadLibraryA",
        "ReadFile",
        "SetErrorMode",
        "SetUnhandledExceptionFilter",
        "WriteFile",
        "lstrcmpA",
        "lstrcpyA",
    },
    "user32.dll": {"CreateWindowExA", "MessageBoxA", "wsprintfA"},
    "version.dll": {"GetFileVersionInfoA", "VerQueryValueA"},
}


def output(*command, **options):
    return subprocess.run(command, check=True, capture_output=True, text=True, **options).stdout


class Probe(CommandTest):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.built = Path(folder.name)
        output("make", "-C", ROOT / "probe", f"OUT={cls.built}")

    def test_its_header_and_imports_are_those_of_windows_98(self):
        header = output("i686-w64-mingw32-objdump", "-p", self.built / "blitref-probe.exe")
        for line in (
            r"file format pei-i386",
            r"MajorOSystemVersion\s+4",
            r"MajorSubsystemVersion\s+4",
            r"Windows GUI",
        ):
            self.assertRegex(header, line)
        libraries = re.findall(r"DLL Name: (\S+)\n.*\n((?:.+\n)+)", header)
        self.assertEqual({name.lower() for name, _ in libraries}, set(WINDOWS_98))
        for name, rows in libraries:
            self.assertLessEqual({row.split()[-1] for row in rows.splitlines()}, WINDOWS_98[name.lower()])

    def assembles_for_a_486(self, instructions):
        source = "\n".join(instructions) + "\n"
        return subprocess.run(
            ["i686-w64-mingw32-as", "-march=i486+387", "-o", self.dir / "code.o"],
            input=source,
            capture_output=True,
            text=True,
        )

    def test_its_instructions_are_those_of_a_486(self):
        listing = output(
            "i686-w64-mingw32-objdump",
            "-d",
            "--no-show-raw-insn",
            "--no-addresses",
            self.built / "blitref-probe.exe",
        )
        lines = [line.strip() for line in listing.splitlines() if line.startswith("\t")]
        # The linker ends the section with two empty tables of constructors, 0xffffffff then 0.
        code = [re.sub(r"^(j\w+|call)$", r"\1 .", line) for line in lines[: lines.index("(bad)")]]
        self.assertGreater(len(code), len(lines) - 20)
        done = self.assembles_for_a_486(code)
        self.assertEqual(done.returncode, 0, done.stderr)
        for later in ("cmove %eax,%ebx", "movss (%eax),%xmm0", "fcomip %st(1),%st"):
            self.assertNotEqual(self.assembles_for_a_486([later]).returncode, 0)

    def test_under_wine_true_colour_agrees_and_p8_is_a_limitation(self):
        program = self.built / "blitref-probe64.exe"
        environment = {
            **os.environ,
            "WINEPREFIX": str(self.dir / "prefix"),
            "WINEDEBUG": "-all",
            "WINE_D3D_CONFIG": "csmt=0",  # its second thread spins, which is very slow on a busy machine
            "PROBE": str(program),
            "LIBGL_ALWAYS_SOFTWARE": "1",
            "WINEDLLOVERRIDES": "mscoree=;mshtml=;winemenubuilder.exe=",
        }
        output(
            "xvfb-run",
            "-a",
            "-f",
            self.dir / "xauthority",
            "sh",
            "-c",
            'wine "$PROBE" "the receipt.json"; s=$?; wineserver -w; exit $s',
            cwd=self.dir,
            env=environment,
            timeout=900,
        )
        receipt = json.loads((self.dir / "the receipt.json").read_text())
        self.assertEqual(
            receipt["system"]["program"]["sha256"], hashlib.sha256(program.read_bytes()).hexdigest()
        )

        report = self.json("contract", "import", "the receipt.json", "-o", "wine.json", code=3)
        self.assertEqual((report["origin"], report["native"], report["failed"]), ("wine", False, 0))
        self.assertEqual(
            [f"{device['api']}-{device['device']}" for device in report["devices"]],
            ["dx6-rgb", "dx7-rgb", "dx6-hal", "dx7-hal", "d3d9-hal"],
        )
        for device in report["devices"]:
            settings = 32 if device["api"] == "d3d9" else 64
            self.assertEqual(
                [sheet["passed"] + sheet["slips"] for sheet in device["sheets"][:3]],
                [sweeps * settings * 3 for sweeps in (36, 36, 4)],
            )
            self.assertEqual(
                {sheet["limitation"] for sheet in device["sheets"][3:]}, {"the format is not enumerated"}
            )
        self.assertEqual(
            json.loads((self.dir / "wine.json").read_text())["alpha-palette-key"], {"dx6": None, "dx7": None}
        )
