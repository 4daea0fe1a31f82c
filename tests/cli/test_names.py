"""A control character in a user's name shows as '?' in all text: it breaks no row and drives no terminal."""

import json
import shutil

from support.command import CommandTest
from support.sylpheed import item, key, layout, solid, table, write_archive

# Each command and its exit code; NAME stands for the name.
COMMANDS = [
    ("info NAME.json NAME.png NAME.prt NAME.tbl", 0),
    ("info NAME.pak", 0),
    ("info . --find a", 0),
    ("info NAME.json --find nothing", 0),
    ("render NAME.json -t 0 -o out/NAME.png", 0),
    ("render NAME.prt -t 0 -o out/NAME.png", 3),
    ("render NAME.json -o captures/NAME/%d.png", 0),
    ("export NAME.prt -o out/NAME", 0),
    ("explain NAME.json -t 0 --pixel 1,1", 0),
    ("explain NAME.json -t 0 --pixel 1,1 --receipt NAME.receipt", 0),
    ("verify NAME.json captures/NAME/0.png -t 0", 0),
    ("verify NAME.json captures/NAME/0.png -t 3", 1),
    ("verify NAME.json captures/NAME", 0),
    ("verify NAME.json NAME.gone.png", 2),
    ("motion NAME.json captures/NAME", 0),
    ("diff captures out", 1),
    ("suite NAME.suite", 1),
    ("claims NAME.md", 0),
    ("claims check NAME.md --all", 0),
]


class Names(CommandTest):
    def write_files(self, name):
        self.write_picture(f"{name}.png", [[[200, 30, 90], [20, 230, 10]], [[9, 60, 250], [250, 250, 0]]])
        mover = {"name": name, "sprite": name, "keys": [{"t": 0}, {"t": 5, "x": 5}]}
        follower = {"name": f"{name}2", "fill": [1, 1], "follows": name, "keys": [{"t": 0, "y": 5}]}
        self.write_scene(f"{name}.json", sprites={name: {"file": f"{name}.png"}}, elements=[mover, follower])
        stored = name.replace("\x9b", "\x01\x02")  # the game's encoding lacks it
        screen = layout([item(stored, key(0)), item(f"{stored}.lost", key(0))],
                        {stored: solid((9, 9, 9, 255))})
        (self.dir / f"{name}.prt").write_bytes(screen)
        write_archive(self.dir / f"{name}.pak", {"a.prt": screen, stored: solid((1, 1, 1, 255))})
        (self.dir / f"{name}.tbl").write_bytes(table({name: [(name, name), (7, name)]}, wide=True))
        case = {"name": name, "scene": f"{name}.json", "capture": f"captures/{name}/0.png"}
        cases = [{**case, "t": 3}, {**case, "t": 3, "expect": "differs", "reason": name}]
        (self.dir / f"{name}.suite").write_text(json.dumps(cases))
        link = "".join(f"%{byte:02x}" for byte in name.encode())
        (self.dir / f"{name}.md").write_text(f"- [settled] So it is ([receipt]({link}.receipt)) [via: disc]")

    def said_with(self, name):
        shutil.rmtree(self.dir)
        self.dir.mkdir()
        self.write_files(name)
        for command, code in COMMANDS:
            done = self.blitref(*(word.replace("NAME", name) for word in command.split()), code=code)
            yield done.stdout + done.stderr

    def test_each_command_prints_what_it_would_for_question_marks(self):
        plain = list(self.said_with("a?b?[1mc?d?e"))
        for (command, _), expected, said in zip(COMMANDS, plain, self.said_with("a\nb\x1b[1mc\rd\x7fe")):
            with self.subTest(command):
                self.assertEqual(said, expected)

    def test_a_control_of_two_bytes(self):
        self.write_files("a\x9bb")
        self.assertIn("\na??b (sprite a??b",
                      self.blitref("explain", "a\x9bb.json", "-t", 0, "-p", "1,1").stdout)
