"""The Windows build under Wine: each command must print and write what it does here, byte for byte."""

import os
import random
import re
import shutil
import struct
import subprocess
import tempfile
import zipfile
from pathlib import Path

from PIL import Image

from support.command import BLITREF, DATA, ROOT, CommandTest
from support.consumer import TITLE, run
from support.sylpheed import item, key, layout, solid, write_archive, z1

BUILT = BLITREF.parent / "windows"


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


class Windows(CommandTest):
    @classmethod
    def setUpClass(cls):
        run("make", "-C", ROOT, "windows", f"BUILD={BLITREF.parent}", "CMAKE_FLAGS=-DBLITREF_WERROR=ON")
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        with zipfile.ZipFile(max(BUILT.glob("blitref-*.zip"))) as package:
            package.extractall(folder.name)
        [cls.installed] = Path(folder.name).iterdir()
        cls.environment = {
            **os.environ,
            "WINEPREFIX": f"{folder.name}/wine",
            "WINEDEBUG": "-all",
            "DISPLAY": "",
            "WINEDLLOVERRIDES": "mscoree=;mshtml=;winemenubuilder.exe=",
            "LC_ALL": "C.UTF-8",
        }
        # Wine's services would hold the pipes of the first program that started them.
        os.mkdir(cls.environment["WINEPREFIX"])
        for command in (["wineserver", "-p600"], ["wine", "wineboot"]):
            subprocess.run(
                command, env=cls.environment, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
            )
        cls.addClassCleanup(run, "sh", "-c", "wineserver -k; wineserver -w", env=cls.environment)

    def setUp(self):
        super().setUp()
        self.there, self.dir = self.dir / "windows", self.dir / "linux"
        shutil.copytree(TITLE, self.dir / "題名 title")
        shutil.copytree(DATA / "sylpheed" / "csharp", self.dir / "game")
        self.scene, self.capture = "題名 title/scene.json", "題名 title/capture.png"

    def wine(self, *args, program="bin/blitref.exe", stdin=b""):
        if not self.there.exists():
            shutil.copytree(self.dir, self.there)
        return subprocess.run(
            ["wine", self.installed / program, *map(str, args)],
            cwd=self.there,
            input=stdin,
            capture_output=True,
            env=self.environment,
            timeout=600,
        )

    def assert_same(self, *args, code=0, stdin=b""):
        there = self.wine(*args, stdin=stdin)
        here = self.blitref(*args, code=code, stdin=stdin, binary=True)
        self.assertEqual((there.returncode, there.stderr.decode()), (code, here.stderr))
        self.assertEqual(there.stdout, here.stdout)
        ours, theirs = contents(self.dir), contents(self.there)
        self.assertEqual([name for name in {*ours, *theirs} if ours.get(name) != theirs.get(name)], [])
        return here.stdout

    def test_the_pinned_checksum_on_every_path(self):
        done = self.wine(program=BUILT / "tests/checksum/checksum.exe")
        self.assertEqual(done.returncode, 0, done.stdout)
        self.assertEqual(done.stdout.decode().splitlines()[:2], ["scalar same", "sse2 same"])

    def test_render_and_pipes(self):
        self.assert_same("render", self.scene, "--frames", "20:23", "-o", "新しい/frames/%04d.png")
        self.assert_same("render", self.scene, "-t", 150, "-o", "新しい/frames/0020.png")
        raw = self.assert_same("render", self.scene, "--frames", "20:22", "-o", "-")
        self.assert_same("motion", "-", "--size", "1280x720", stdin=raw)
        self.assert_same("fit", "-", "--keys", "0:0,4:6.4", stdin=b"0\n1.6\n3.2\n4.8\n6.4\n")

    def test_verify_diff_and_suite(self):
        Image.open(self.dir / self.capture).save(self.dir / "saved.jpg", quality=95)
        (self.dir / "suite.json").write_text('[{"reference": "game/t32.png", "capture": "game/t32.png"}]')
        self.assert_same("verify", self.scene, self.capture, "-t", 150, "--json", code=1)
        self.assert_same("diff", self.capture, "saved.jpg", "-o", "heat.png", code=1)
        self.assert_same("suite", "suite.json")

    def test_game_files_with_japanese_names_and_float_keys(self):
        choose = random.Random(1).randrange
        # Slow moves far from 0 are where a multiply-add that rounds twice goes wrong.
        items = [item("光.t32", key(0, 1200), key(choose(30, 60), choose(1190, 1210))) for _ in range(50)]
        write_archive(
            self.dir / "GP.pak", {"画面.prt": z1(layout(items)), "光.t32": z1(solid((9, 99, 199, 255)))}
        )
        self.assert_same("trace", "GP.pak+画面.prt")
        self.assert_same("info", "game", "--json")
        self.assert_same("export", "game/demo_ui.pak", "-o", "exported")

    def test_contract_and_claims(self):
        shutil.copytree(ROOT / "examples" / "claims", self.dir / "notes")
        self.assert_same("contract", "vectors")
        self.assert_same("claims", "notes", "--json")

    def test_receipts_made_on_windows_hold_here(self):
        made = [
            self.wine("verify", self.scene, self.capture, "-t", 150, "--receipt", "r/verify.receipt.json"),
            self.wine("trace", self.scene, "-t", 3, "--receipt", "r/trace.receipt.json"),
        ]
        self.assertEqual([done.returncode for done in made], [1, 0])
        (self.there / "notes.md").write_text(
            "- [settled] The glow is wrong [via: capture], by [this](r/verify.receipt.json).\n"
            "- [settled] It fades [via: disc], by [this](r/trace.receipt.json).\n"
        )
        self.assertIn(
            "0 changed, 2 hold", self.blitref("claims", "check", self.there / "notes.md", "--all").stdout
        )
        self.assertIn(b"0 changed, 2 hold", self.wine("claims", "check", "notes.md", "--all").stdout)

    def test_paths_as_windows_writes_them(self):
        self.there.mkdir()
        scene = "Z:" + str(self.dir / self.scene).replace("/", "\\")
        self.assertEqual(self.wine("render", scene, "-t", 30, "-o", r"new\folder\a.png").returncode, 0)
        self.blitref("render", self.scene, "-t", 30, "-o", "a.png")
        self.assertEqual(contents(self.there), {Path("new/folder/a.png"): (self.dir / "a.png").read_bytes()})

    def test_an_output_never_replaces_an_input(self):
        done = self.wine("render", self.scene, "-t", 0, "-o", r"game\..\題名 title\SKY.PNG")
        self.assertEqual(done.returncode, 2)
        self.assertIn(b"this is an input", done.stderr)
        self.assertEqual(contents(self.there), contents(self.dir))

    def test_a_closed_pipe_ends_it_quietly(self):
        command = ["wine", self.installed / "bin/blitref.exe", "render", self.scene, "-o", "-"]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        with subprocess.Popen(command, cwd=self.dir, env=self.environment, **pipes) as process:
            self.assertTrue(process.stdout.read(3))
            process.stdout.close()
            self.assertEqual((process.stderr.read(), process.wait()), (b"", 2))

    def test_recordings_of_each_common_kind(self):
        shutil.copy(ROOT / "examples/splash/splash.json", self.dir)
        self.blitref("render", "splash.json", "-o", "録画.mkv")
        kinds = {"a.mp4": ["libx264"], "a.webm": ["libvpx-vp9", "-deadline", "realtime"],
                 "a.mov": ["libx265", "-x265-params", "log-level=none", "-pix_fmt", "yuv420p"],
                 "a.avi": ["utvideo"], "a.gif": ["gif"]}
        for name, codec in kinds.items():
            run("ffmpeg", "-v", "error", "-i", "録画.mkv", "-c:v", *codec, name, cwd=self.dir)
        run("ffmpeg", "-v", "error", "-i", "録画.mkv", "-vf", "fps=15,fps=60", "steps.mp4", cwd=self.dir)
        self.assertIn(b"exact", self.assert_same("verify", "splash.json", "録画.mkv"))
        self.assertIn(b'"steps"', self.assert_same("verify", "splash.json", "steps.mp4", "--json", code=1))
        self.assert_same("motion", *kinds, "--json")

    def test_the_videos_that_it_writes_are_right_here(self):
        shutil.copy(ROOT / "examples/splash/splash.json", self.dir)
        for name in "a.mkv", "a.apng", "a.mp4", "a.gif":
            self.assertEqual(self.wine("render", "splash.json", "-o", name).stderr, b"")
        for name, exact in ("a.mkv", True), ("a.apng", True), ("a.mp4", False):
            self.assertEqual(self.json("verify", "splash.json", self.there / name)["exact"], exact)
        self.assertGreater(self.json("motion", self.there / "a.gif")["distinct_states"], 10)
        done = self.wine("render", "splash.json", "-o", "a.webm")
        self.assertEqual(done.returncode, 2)
        self.assertIn(b"no libvpx-vp9 encoder", done.stderr)

    def test_dxt_textures_and_the_pictures_that_ffmpeg_reads(self):
        header = struct.pack("<4s7I44x2I4s20xI16x", b"DDS ", 124, 0x81007, 16, 16, 256, 0, 0, 32, 4, b"DXT5",
                             0x1000)
        (self.dir / "a.dds").write_bytes(header + random.Random(1).randbytes(256))
        self.write_scene(size=[16, 16], sprites={"a": {"file": "a.dds"}},
                         elements=[{"name": "a", "sprite": "a"}])
        self.blitref("render", "scene.json", "-t", 0, "-o", "a.png")
        kinds = "tga", "pcx", "tiff", "ppm", "webp"
        for kind in kinds:
            Image.open(self.dir / "a.png").save(self.dir / f"b.{kind}", lossless=True)
        self.assert_same("render", "scene.json", "-t", 0, "-o", "again.png")
        for kind in kinds:
            self.assert_same("diff", "a.png", f"b.{kind}")

    def test_traces(self):
        shutil.copytree(DATA / "traces", self.dir / "traces")
        for name, frame in ("godot3", 19), ("imgui-d3d9", 20), ("keyed-d3d7", 11), ("sprites-d3d8", 15):
            self.assert_same("verify", f"traces/{name}.trace", f"traces/{name}.f{frame}.png", "-t", frame,
                             "--json")
        self.assert_same("diff", "traces/keyed-d3d7.trace", "traces/keyed-d3d7.trace")

    def test_a_missing_dll_costs_only_the_video(self):
        alone = self.dir.parent / "alone"
        shutil.copytree(self.installed / "bin", alone, ignore=shutil.ignore_patterns("avcodec*"))
        done = self.wine("render", self.scene, "-o", "a.mkv", program=alone / "blitref.exe")
        self.assertEqual(done.returncode, 2)
        self.assertIn(b"or a DLL that it needs, is missing", done.stderr)
        self.assertEqual(self.wine("info", self.scene, program=alone / "blitref.exe").returncode, 0)

    def test_ffmpeg_is_under_the_lgpl_and_comes_with_its_source(self):
        licences = self.installed / "share/doc/blitref/licences"
        self.assertIn("LESSER GENERAL PUBLIC LICENSE", (licences / "ffmpeg.txt").read_text())
        self.assertTrue(list(licences.glob("ffmpeg-source/ffmpeg_*.orig.tar.xz")))
        self.assertIn("./configure", (licences / "ffmpeg-source/build.sh").read_text())
        [codecs] = self.installed.glob("bin/avcodec-*.dll")
        self.assertIn(b"libavcodec license: LGPL version 2.1 or later", codecs.read_bytes())

    def test_the_package_holds_the_licence_of_each_library_in_it(self):
        built = {module.stem for module in (BUILT / "libraries/lib/pkgconfig").iterdir()}
        built = {"ffmpeg" if name.startswith(("libav", "libsw")) else name for name in built}
        for library in (*built, "zlib", "xxhash", "mingw-w64", "gcc-runtime"):
            [licence] = (self.installed / "share/doc/blitref/licences").glob(f"{library}*.txt")
            self.assertIn("copyright", licence.read_text().lower())

    def test_the_dll_serves_the_emulator_example_and_needs_only_windows(self):
        run(
            "x86_64-w64-mingw32-gcc",
            ROOT / "examples/emulator/main.c",
            "-I",
            self.installed / "include",
            self.installed / "lib/libblitref.dll.a",
            "-o",
            self.installed / "bin/emulator.exe",
        )
        self.assertEqual(self.wine(program="bin/emulator.exe").stdout.strip(), b"60 frames match")
        for name in ("libblitref.dll", "blitref.exe"):
            imports = re.findall(
                r"DLL Name: (\S+)", run("x86_64-w64-mingw32-objdump", "-p", self.installed / "bin" / name)
            )
            self.assertLessEqual(
                {dll.lower() for dll in imports}, {"kernel32.dll", "msvcrt.dll", "advapi32.dll"}
            )
