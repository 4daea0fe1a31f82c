"""suite: a file of cases, and two folders."""

import json
import shutil
import xml.etree.ElementTree as xml

from support.command import DATA, CommandTest

CAPTURES = DATA / "captures"
RIGHT = {"scene": "screens/title.json", "capture": "right.png", "t": 5}
WRONG = {"scene": "screens/title.json", "capture": "wrong.png", "t": 5}


def box(name, x):
    return {"name": name, "fill": [8, 8],
            "keys": [{"t": 0, "x": x, "y": 2, "tint": "#c08040"}, {"t": 20, "y": 22}]}


class SuiteTest(CommandTest):
    def setUp(self):
        super().setUp()
        (self.dir / "screens").mkdir()
        (self.dir / "shots").mkdir()
        self.write_scene("screens/title.json", size=[40, 32], elements=[box("left", 2), box("right", 22)])
        self.write_scene("port.json", size=[40, 32], elements=[box("left", 2)])
        self.blitref("render", "screens/title.json", "-t", 5, "-o", "right.png")
        self.blitref("render", "port.json", "-t", 5, "-o", "wrong.png")

    def suite(self, content):
        (self.dir / "suite.json").write_text(json.dumps(content))
        return "suite.json"

    def outcomes(self, *args, code):
        return {case["name"]: case["outcome"] for case in self.json("suite", *args, code=code)["cases"]}


class FileTest(SuiteTest):
    def test_verify_and_diff_cases_share_one_table(self):
        suite = self.suite([RIGHT, WRONG, {"name": "pair", "reference": "right.png", "capture": "wrong.png"}])
        result = self.json("suite", suite, code=1)
        self.assertEqual((result["passed"], result["failed"], result["undetermined"]), (1, 2, 0))
        self.assertEqual(result["cases"][2]["differing_pixels"], 64)
        self.assertEqual(result, self.json("suite", suite, "--threads", 1, code=1))
        table = self.blitref("suite", suite, code=1).stdout
        self.assertRegex(table, r"wrong.png +differs +missing right +deep")
        self.assertRegex(table, rf"right.png +match +- +- +{len(result['cases'][0]['blind_spots'])}\n")

    def test_expectations(self):
        cases = {"expected": {**WRONG, "cause": "missing", "element": "right"},
                 "wrong cause": {**WRONG, "cause": "missing", "element": "left"},
                 "unexpected pass": {**RIGHT, "expect": "differs"},
                 "missing": {**WRONG, "capture": "absent.png", "expect": "differs"},
                 "error": {**WRONG, "capture": "port.json", "expect": "differs"}}
        (self.dir / "port.json").write_bytes((self.dir / "right.png").read_bytes()[:60])
        for outcome, case in cases.items():
            found = self.outcomes(self.suite([{"name": "it", **case}]), code=int(outcome != "expected"))
            self.assertEqual(found, {"it": outcome})

    def test_a_case_overrides_the_defaults_and_they_the_command_line(self):
        suite = self.suite({"defaults": {"reference": "right.png", "capture": "wrong.png", "outliers": 64},
                            "cases": [{"name": "a"}, {"name": "b", "outliers": 63},
                                      {"name": "c", "outliers": 0, "crop": [0, 0, 20, 32]}]})
        self.assertEqual(self.outcomes(suite, "--outliers", 1, code=1),
                         {"a": "passed", "b": "failed", "c": "passed"})
        self.assertEqual(self.json("suite", suite, "--tolerance", 255, code=3)["undetermined"], 3)

    def test_paths_start_from_the_file_and_may_come_from_windows(self):
        text = json.dumps([{"scene": "..\\Screens\\TITLE.json", "capture": "../right.png"}], indent=1)
        (self.dir / "shots" / "suite.json").write_bytes(b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode())
        self.assertEqual(self.json("suite", "shots/suite.json")["cases"][0]["t"], 5)

    def test_mistakes_in_the_file_name_their_place(self):
        for content, *parts in [([], "empty"), ({"cases": []}, "empty"),
                                ([RIGHT, {**RIGHT, "tolerence": 1}], "[1]", "tolerance"),
                                ([{"capture": "right.png"}], "[0]", "scene"),
                                ([{"scene": "screens/title.json"}], "capture"),
                                ([{**RIGHT, "reference": "right.png"}], "not both"),
                                ([{**RIGHT, "undo": True}], "undo", "reference"),
                                ([{**WRONG, "cause": "mising"}], "mising", "missing")]:
            self.assert_refused(["suite", self.suite(content)], *parts)

    def test_shards_run_each_case_once(self):
        suite = self.suite([{**RIGHT, "name": str(i)} for i in range(7)])
        shards = [list(self.outcomes(suite, "--shard", f"{k}/3", code=0)) for k in (1, 2, 3)]
        self.assertEqual(shards, [["0", "3", "6"], ["1", "4"], ["2", "5"]])
        self.assertIn("0 of the 7", self.blitref("suite", suite, "--shard", "9/9").stdout)
        for shard in "0/3", "4/3", "2":
            self.assert_refused(["suite", suite, "--shard", shard], "shard")

    def test_junit_keeps_names_as_text(self):
        name = '<a href="x">&\n題'
        suite = self.suite([{**WRONG, "name": name + "\x01"}, RIGHT,
                            {**WRONG, "expect": "differs", "reason": "]]>"},
                            {**RIGHT, "tolerance": 255}])
        self.blitref("suite", suite, "--junit", "out/junit.xml", code=1)
        results = xml.parse(self.dir / "out" / "junit.xml").find("testsuite")
        self.assertEqual([results.get(key) for key in ("tests", "failures", "errors")], ["4", "1", "1"])
        self.assertEqual(results[0].get("name"), name + "?")
        self.assertIn("right", results[0].find("failure").get("message"))
        self.assertIn("]]>", results[2].find("system-out").text)
        for taken in suite, "right.png", "screens/title.json":
            self.assert_refused(["suite", suite, "--junit", taken], "is an input")

    def test_the_captures_of_a_real_gpu(self):
        cases = [{"capture": str(CAPTURES / case["file"]), "t": case["frame"],
                  **{key: case[key] for key in ("cause", "element") if key in case}}
                 for case in json.loads((CAPTURES / "cases.json").read_text())[:7]]
        suite = self.suite({"defaults": {"scene": str(CAPTURES / "scene.json")}, "cases": cases})
        self.assertEqual(list(self.outcomes(suite, code=0).values()), ["passed"] * 3 + ["expected"] * 4)

    def test_a_screen_in_an_archive(self):
        archive = DATA / "sylpheed" / "csharp" / "demo_ui.pak"
        screen = f"{archive}+eng/demo_screen.prt"
        self.blitref("render", screen, "-t", "rest", "-o", "shots/demo_screen.png")
        self.blitref("suite",
                     self.suite([{"scene": screen, "capture": "shots/demo_screen.png", "t": "rest"}]))
        (self.dir / "names.txt").write_text("eng/demo_screen.prt\n")
        result = self.json("suite", archive, "shots", "-t", "rest", "--names", "names.txt", code=1)
        self.assertEqual([case["name"] for case in result["cases"] if case["outcome"] == "passed"],
                         ["demo_screen"])


class FoldersTest(SuiteTest):
    def shoot(self, picture, name):
        shutil.copy(self.dir / picture, self.dir / "shots" / name)

    def test_screens_take_the_captures_of_their_name(self):
        shutil.copy(self.dir / "port.json", self.dir / "screens" / "menu.json")
        for name in "TITLE.PNG", "title@5.png", "title@12.png", "titel.png":
            self.shoot("right.png", name)
        self.assertEqual(self.outcomes("screens", "shots", code=1),
                         {"TITLE": "passed", "title@5": "passed", "title@12": "failed", "menu": "missing"})
        self.assertIn("not checked: shots/titel.png",
                      self.blitref("suite", "screens", "shots", code=1).stdout)

    def test_a_short_name_that_two_screens_share_pairs_with_neither(self):
        for language in "eng", "jpn":
            (self.dir / "screens" / language).mkdir()
            shutil.copy(self.dir / "port.json", self.dir / "screens" / language / "menu.json")
        self.shoot("wrong.png", "menu.png")
        self.assertEqual(self.json("suite", "screens", "shots", code=1)["strays"], ["shots/menu.png"])

    def test_recordings(self):
        self.blitref("render", "screens/title.json", "-o", "shots/title/%d.png")
        self.blitref("render", "port.json", "-o", "shots/title.mkv")
        cases = self.json("suite", "screens", "shots", code=1)["cases"]
        self.assertEqual([(case["moving"], case["outcome"]) for case in cases],
                         [(True, "passed"), (True, "failed")])
        self.blitref("suite", self.suite([{"reference": "shots/title.mkv", "capture": "shots/title.mkv"}]))

    def test_a_bad_screen_fails(self):
        self.shoot("right.png", "title.png")
        (self.dir / "screens" / "broken.json").write_text('{"blitref": 1, "size": [8')
        self.assertIn("broken", self.blitref("suite", "screens", "shots", code=1).stdout)

    def test_no_screen_is_an_error(self):
        self.assert_refused(["suite", "shots", "shots"], "shots")
        self.assert_refused(["suite", "screens"], "captures")
        self.assert_refused(["suite", "screens", "absent"], "absent")
