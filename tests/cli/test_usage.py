"""The help, the suggestions for what is mistyped, and colour."""

import os
import pty
import re
import subprocess

from support.command import BLITREF, CommandTest


class Usage(CommandTest):
    def commands(self):
        overview = self.blitref("--help").stdout
        names = [line.split()[0] for line in overview.split("Commands\n")[1].split("\n\n")[0].splitlines()]
        self.assertIn("render", names)
        return names

    def test_every_command_has_help_with_an_example(self):
        for name in self.commands():
            self.assertIn(f"blitref {name}", self.blitref(name, "--help").stdout.split("Examples\n")[1])
        self.assertRegex(self.blitref("--version").stdout, r"^blitref \d+\.\d+\.\d+\n$")

    def test_every_command_and_option_is_found_from_two_swapped_letters(self):
        def swapped(word):
            return word[1] + word[0] + word[2:]
        for name in self.commands():
            self.assert_refused([swapped(name)], f'did you mean "{name}"?')
            listed = self.blitref(name, "--help").stdout.split("Options\n")[1]
            for option in re.findall(r"^  (?:-\w,|   ) --([\w-]+)", listed, re.M):
                self.assert_refused([name, "--" + swapped(option)], f"did you mean --{option}?")

    def test_other_slips(self):
        scene = self.write_scene()
        for args, hint in ((["--versoin"], '"--version"'), (["--hlep"], '"--help"'),
                           (["version"], '"--version"'), (["--json", "render"], "a command comes before"),
                           (["render", scene, "-output", "x.png"], "did you mean --output?"),
                           (["verify", "--re"], "--resize or --report"),
                           (["claims", "chek", "."], '"check"'), (["claims", "stael", "x", "."], '"stale"'),
                           (["contract", "vector"], '"vectors"')):
            with self.subTest(args=args):
                self.assert_refused(args, hint)

    def test_a_word_far_from_any_gets_no_guess(self):
        self.assert_refused(["compare", "a", "b"], "--help` lists them")
        self.assert_refused(["verify", "--zzzzzz"], "--help lists the options")

    def test_colour_shows_on_a_terminal_unless_turned_off(self):
        picture = self.write_picture("a.png", [[[1, 2, 3]]])
        self.assertEqual(self.blitref("diff", picture, picture).stdout[:7], "match: ")
        for no_color, line in (("", b"\x1b[1;32mmatch\x1b[0m: exact"), ("1", b"match: exact")):
            ours, theirs = pty.openpty()
            subprocess.run([BLITREF, "diff", picture, picture], cwd=self.dir, stdout=theirs, check=True,
                           env={**os.environ, "NO_COLOR": no_color})
            self.assertEqual(os.read(ours, 1000)[:len(line)], line)
            os.close(ours)
            os.close(theirs)
