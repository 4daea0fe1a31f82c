"""Files copied from Windows or from a disc have their names in any letter case."""

import json
import shutil

from support.command import CommandTest
from support.sylpheed import item, key, layout, solid, table, write_archive

RED, GREEN = (255, 0, 0, 255), (0, 255, 0, 255)


class LetterCase(CommandTest):
    def write_game(self):
        screen = layout([item("logo.t32", key(0)), item("sub\\mark.t32", key(0, x=20))])
        write_archive(self.dir / "game/dat/gp.pak", {
            "jpn\\title.prt": screen, "jpn\\logo.t32": solid(GREEN), "eng\\logo.t32": solid(RED),
            "jpn\\sub\\mark.t32": solid(RED)})
        write_archive(self.dir / "game/dat/tables.pak", {"files.tbl": table({"a": [(0, "jpn\\title.prt")]})})
        (self.dir / "game/loose/sub").mkdir(parents=True)
        for name, content in ("title.prt", screen), ("logo.t32", solid(GREEN)), ("sub/mark.t32", solid(RED)):
            (self.dir / "game/loose" / name).write_bytes(content)
        self.write_scene("game/scene.json", size=[64, 48],
                         sprites={"a": {"file": "loose\\logo.t32"}, "b": {"file": "dat/gp.pak+eng/logo.t32"}},
                         elements=[{"name": "a", "sprite": "a"},
                                   {"name": "b", "sprite": "b", "keys": [{"t": 0, "x": 20}]}])
        self.blitref("render", "game/scene.json", "-t", 0, "-o", "game/shots/title.png")
        [entry] = [f["entry"] for f in self.json("info", "game/dat/gp.pak")["files"] if "title" in f["file"]]
        screens = ["scene.json", "loose/title.prt", "dat/gp.pak+jpn/title.prt", f"dat/gp.pak+{entry}"]
        cases = [{
            "scene": screen,
            "capture": "shots\\title.png",
            "t": 0,
            "exact": True
        } for screen in screens]
        (self.dir / "game/suite.json").write_text(json.dumps(cases))

    def recase(self, change):
        for path in sorted((self.dir / "game").rglob("*"), reverse=True):
            if path.name != "suite.json":
                path.rename(path.with_name(change(path.name)))

    def test_every_way_to_a_screen_gives_the_same_picture(self):
        self.write_game()
        totals = self.json("info", "game")["totals"]
        for change in str.upper, str.title:
            self.recase(change)
            self.assertEqual(self.json("suite", "game/suite.json")["passed"], 4)
            self.assertEqual(self.json("info", "game")["totals"], totals)

    def test_two_files_that_differ_only_in_case_are_not_guessed_between(self):
        self.write_game()
        self.recase(str.upper)
        shutil.copy(self.dir / "game/LOOSE/LOGO.T32", self.dir / "game/LOOSE/Logo.t32")
        for path in "game/scene.json", "game/loose/title.prt", "game/loose/logo.t32":
            self.assert_refused(["info", path], "LOGO.T32", "Logo.t32", "differ only in letter case")
