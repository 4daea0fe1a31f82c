"""The Debian package of this build, unpacked by dpkg into a root of its own, and the examples on it."""

import os
import re
import sys
import tempfile
import xml.etree.ElementTree as ElementTree
from pathlib import Path

from support.command import BLITREF, ROOT
from support.consumer import TITLE, ConsumerTest, run
from support.port import PORT


class Package(ConsumerTest):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        root = Path(folder.name)
        run("cpack", "--config", BLITREF.with_name("CPackConfig.cmake"), "-B", root / "made")
        [cls.package] = root.glob("made/*.deb")
        (root / "var/lib/dpkg").mkdir(parents=True)
        run(
            "dpkg",
            "--root",
            root,
            "--log",
            root / "log",
            "--force-not-root",
            "--force-bad-path",
            "--unpack",
            cls.package,
        )
        cls.usr = root / "usr"
        [cls.lib] = {path.parent for path in cls.usr.rglob("libblitref.so")}
        cls.examples = cls.usr / "share/doc/blitref/examples"
        cls.command = cls.usr / "bin/blitref"

    def options(self, command):
        return set(re.findall(r"^ +(?:-\w, )?(--[\w-]+)", run(self.command, command, "--help"), re.M))

    def commands(self):
        names = re.findall(
            r"^  (\w+)", run(self.command, "--help").split("\nCommands")[1].split("\n\n")[0], re.M
        )
        self.assertIn("verify", names)
        return names

    def test_it_depends_on_what_the_video_module_links_too(self):
        depends = run("dpkg-deb", "--field", self.package, "Depends")
        for library in ("libjansson", "libgomp", "libavformat"):
            self.assertIn(library, depends)

    def test_the_command_works_through_a_link(self):
        (self.dir / "link").symlink_to(self.command)
        self.assert_command_works(self.dir / "link")

    def test_find_package(self):
        self.assert_each_library_works(f"-DCMAKE_PREFIX_PATH={self.usr}")

    def test_pkg_config(self):
        def link(source, *query):
            flags = run(
                "pkg-config", "--cflags", "--libs", *query, env={"PKG_CONFIG_PATH": self.lib / "pkgconfig"}
            )
            flags = flags.replace("-lblitref ", "-l:libblitref.a ") if "--static" in query else flags
            run("cc", ROOT / "tests/heavy/consumer" / source, "-o", self.dir / "program", *flags.split())
            return self.dir / "program"

        self.assert_consumer_works(link("main.c", "blitref"), env={"LD_LIBRARY_PATH": self.lib})
        self.assert_consumer_works(link("main.c", "--static", "blitref"))
        self.assertEqual(run(link("core.c", "blitref-core")), "128\n")

    def test_the_libraries_export_only_their_own_names(self):
        def names(library, *flags):
            return set(
                run("nm", "--defined-only", "--extern-only", "--just-symbols", *flags, library).split()
            )

        headers = "".join(path.read_text() for path in self.usr.glob("include/blitref/*.h"))
        declared = set(re.findall(r"^BLITREF_API[^(;]*?(\w+)\(", headers, re.M))
        self.assertEqual(names(self.lib / "libblitref.so", "--dynamic"), declared)
        self.assertEqual(
            names(self.lib / "blitref/libblitref-av.so", "--dynamic") - declared, {"blitref_av_module"}
        )
        for archive in ("libblitref.a", "libblitref-core.a"):
            # OpenMP's locks have a prefix of their own before the lock's name.
            strays = [
                name for name in names(self.lib / archive) if not re.match(r"(\.gomp_\w+_)?blitref_", name)
            ]
            self.assertEqual(strays, [])

    def test_the_header_compiles_as_c_plus_plus(self):
        run(
            "clang",
            "-x",
            "c++",
            "-Wall",
            "-Wpedantic",
            "-Werror",
            "-fsyntax-only",
            "-I",
            self.usr / "include",
            "-",
            input="#include <blitref.h>",
        )

    def test_the_man_page_is_clean_and_has_every_option_and_example(self):
        [page] = self.usr.glob("share/man/man1/blitref.1*")
        self.assertEqual(run("sh", "-c", 'groff -Kutf8 -man -Tutf8 -ww -z "$0" 2>&1', page), "")
        text = run("groff", "-Kutf8", "-man", "-Tutf8", "-P-cbou", "-rLL=300n", page)
        for command in self.commands():
            examples = run(self.command, command, "--help").split("\nExamples\n")[1].splitlines()
            for part in [*self.options(command), *map(str.strip, examples)]:
                self.assertIn(part, text)

    def completions(self, shell, line):
        share = self.usr / "share"
        if shell == "fish":
            script = "source $argv[1]; complete --do-complete $argv[2] | cut -f 1"
            command = [
                "fish",
                "--no-config",
                "-c",
                script,
                share / "fish/vendor_completions.d/blitref.fish",
                line,
            ]
        elif shell == "bash":
            script = """source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
                        _blitref blitref "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[@]}" """
            command = ["bash", "-c", script, share / "bash-completion/completions/blitref", *line.split(" ")]
        else:
            command = [
                "zsh",
                "-f",
                ROOT / "tests/support/complete.zsh",
                share / "zsh/vendor-completions",
                line,
            ]
        return set(run(*command, cwd=self.dir, env={"HOME": self.usr.parent}, timeout=300).split())

    def test_each_shell_completes_commands_options_and_verbs(self):
        for shell in ("bash", "zsh", "fish"):
            with self.subTest(shell):
                self.assertLessEqual(set(self.commands()), self.completions(shell, "blitref "))
                self.assertEqual(self.completions(shell, "blitref claims st"), {"stale"})
                for command in self.commands():
                    self.assertEqual(self.completions(shell, f"blitref {command} --"), self.options(command))

    def test_the_schemas_are_there(self):
        self.assertEqual(
            {path.name for path in self.usr.glob("share/blitref/schemas/*")},
            {"result.schema.json", "scene.schema.json", "suite.schema.json"},
        )

    def test_the_api_page_compiles_and_names_real_calls(self):
        page = (self.usr / "share/doc/blitref/docs/api.md").read_text()
        run(
            "cc",
            "-Wall",
            "-Werror",
            "-fsyntax-only",
            "-I",
            self.usr / "include",
            "-x",
            "c",
            "-",
            input=re.search(r"```c\n(.*?)```", page, re.S)[1],
        )
        headers = "".join(path.read_text() for path in self.usr.glob("include/blitref/*.h"))
        self.assertLessEqual(set(re.findall(r"blitref_\w+", page)), set(re.findall(r"\w+", headers)))

    def test_the_emulator_example(self):
        emulator = self.build(self.examples / "emulator", f"-DCMAKE_PREFIX_PATH={self.usr}") / "emulator"
        self.assertEqual(run(emulator), "60 frames match\n")
        self.assertRegex(run(emulator, "--bug", code=1), "^frame 0: blend: .*flare")

    def test_the_python_example(self):
        def check(capture, code):
            return run(
                sys.executable,
                self.examples / "python/check.py",
                TITLE / "scene.json",
                capture,
                150,
                code=code,
                env={"LD_LIBRARY_PATH": self.lib},
            )

        self.blitref("render", TITLE / "scene.json", "-t", 150, "-o", "right.png")
        self.assertEqual(check(self.dir / "right.png", 0), "match\n")
        causes = self.json("verify", TITLE / "scene.json", TITLE / "capture.png", "-t", 150, code=1)["causes"]
        self.assertEqual(
            check(TITLE / "capture.png", 1).splitlines(), [cause["sentence"] for cause in causes]
        )

    def test_the_ci_job_example(self):
        def failures(*port, code):
            run(
                self.examples / "ci/check-port.sh",
                TITLE,
                self.dir,
                *port,
                code=code,
                env={"PATH": f"{self.command.parent}:{os.environ['PATH']}"},
            )
            return [
                ElementTree.tostring(failure, "unicode")
                for failure in ElementTree.parse(self.dir / "results.xml").iter("failure")
            ]

        self.assertEqual(failures(PORT, code=0), [])
        self.assertIn("logo_glow", failures(PORT, "-m", "blend=over@logo_glow", code=1)[-1])
        self.assertTrue(failures("true", code=1), "a port that writes nothing passed")
