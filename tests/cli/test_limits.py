"""The table of limits is the headers' own, and a small file that asks for too much is refused cheaply."""

import io
import os
import re
import shutil
import subprocess

from PIL import Image

from support.command import BLITREF, ROOT, CommandTest
from support.past_limits import refusals

TABLES = (ROOT / "docs/limits.md").read_text().partition("\n## ")[0]
# No input can reach these.
PRIVATE_HEADERS = "evidence/claims/check.h", "evidence/direct3d/probe/contract.h", "verify/locate/locate.h"
ARRAY_SIZES = {"AMOUNTS", "ASSUMPTIONS", "READINGS", "BLITREF_D3D_MAX_STATES", "PROBE_DEVICES"}


def value_of(expression):
    value = 1
    for factor in expression.split("*"):
        base, _, shift = factor.partition("<<")
        value *= int(base) << int(shift or 0)
    return value


class Limits(CommandTest):
    def test_the_table_holds_every_limit_of_the_headers(self):
        paths = [*(ROOT / "include/blitref").glob("*.h"), *(ROOT / "src" / name for name in PRIVATE_HEADERS)]
        headers = "".join(path.read_text() for path in paths)
        declared = {name.removeprefix("BLITREF_MAX_"): value_of(expression)
                    for name, expression in re.findall(r"(BLITREF_\w*MAX_\w+) = ([\d <*]+)", headers)}
        rows = re.findall(r"\| ([\d,]+)( MiB)? \| `(\w+)` \|", TABLES)
        stated = {name: int(number.replace(",", "")) << (20 if unit else 0) for number, unit, name in rows}
        self.assertEqual(stated, {name: value for name, value in declared.items() if name not in ARRAY_SIZES})

    def test_each_limit_that_refuses_has_an_input_past_it(self):
        refusing = TABLES.partition("These refuse nothing")[0]
        self.assertEqual(set(re.findall(r"\| `(\w+)` \|", refusing)),
                         {refusal.limit
                          for refusal in refusals()})

    def test_an_input_just_past_a_limit_is_refused_by_it(self):
        """`make bench ONLY=scale` has the large ones too."""
        for refusal in (refusal for refusal in refusals() if not refusal.large):
            with self.subTest(refusal.limit, what=refusal.what):
                shutil.rmtree(self.dir)
                self.dir.mkdir()
                refusal.write(self.dir)
                self.assert_ends_cheaply(refusal.command.split(), refusal.message, refusal.code)

    def assert_refused_cheaply(self, scene, part):
        self.assert_ends_cheaply(["info", scene], part, 2)

    def assert_ends_cheaply(self, args, part, code):
        with subprocess.Popen([BLITREF, *args],
                              cwd=self.dir,
                              stdout=subprocess.PIPE,
                              stderr=subprocess.STDOUT,
                              text=True) as run:
            message = run.stdout.read()
            _, status, usage = os.wait4(run.pid, 0)
        self.assertEqual(os.waitstatus_to_exitcode(status), code, message)
        self.assertIn(part, message)
        self.assertLess(usage.ru_maxrss, 1 << 20, "KiB")

    def huge_picture(self, kind):
        content = io.BytesIO()
        Image.new("L" if kind == "jpeg" else "1", (8192, 8192)).save(content, kind)
        return content.getvalue()

    def test_many_huge_pictures(self):
        for kind in ("png", "bmp", "jpeg"):
            content = self.huge_picture(kind)
            for i in range(5):
                (self.dir / f"{i}.{kind}").write_bytes(content)
            for rect in ({}, {"rect": [0, 0, 1, 1]}):
                scene = self.write_scene(sprites={f"s{i}": {"file": f"{i}.{kind}", **rect} for i in range(5)})
                self.assert_refused_cheaply(scene, f'"4.{kind}", the pictures hold more than the limit')

    def test_many_cuts_of_one_picture(self):
        Image.new("1", (2048, 2048)).save(self.dir / "a.png")
        cuts = {f"s{i}": {"file": "a.png", "rect": [0, 0, 2048, 2048 - i]} for i in range(70)}
        self.assert_refused_cheaply(self.write_scene(sprites=cuts), "the pictures hold more than the limit")
        same = {f"s{i}": {"file": "a.png"} for i in range(70)}
        self.blitref("info", self.write_scene(sprites=same))

    def test_a_file_of_tiny_values(self):
        for value in ("{},", "0,"):
            items = value * ((1 << 26) // len(value) - 30)
            (self.dir / "scene.json").write_text('{"blitref": 1, "elements": [' + items + "0]}")
            self.assert_refused_cheaply("scene.json", "4194304 JSON values")

    def test_commas_in_text_are_not_values(self):
        self.blitref("info", self.write_scene(**{"$schema": '"' + "," * (1 << 22)}))
