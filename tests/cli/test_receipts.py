"""--receipt, and `claims check` on what it wrote."""

import hashlib
import json
import os
import re
import shutil

from support.command import CommandTest


def tree(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


class ReceiptTest(CommandTest):
    def setUp(self):
        super().setUp()
        (self.dir / "work").mkdir()
        self.write_picture("work/dot.png", [[[200, 100, 50]] * 4] * 4)
        self.write_picture("work/a.png", [[[10, 10, 10]] * 4] * 4)
        self.write_picture("work/b.png", [[[12, 10, 10]] * 4] * 4)
        for name, last in [("turn", {"rotate": 90}), ("fade", {"alpha": 0})]:
            self.write_scene(
                f"work/{name}.json", sprites={"dot": {
                    "file": "dot.png"
                }}, elements=[{
                    "name": "dot",
                    "sprite": "dot",
                    "keys": [{
                        "t": 0
                    }, {
                        "t": 9,
                        **last
                    }]
                }])

    def record(self, name, *args, code=0):
        """Measures with a receipt, and adds a claim that links to it."""
        self.blitref(*args, "--receipt", f"work/notes/{name}.json", code=code)
        with open(self.dir / "work/notes/notes.md", "a") as notes:
            notes.write(f"- ✅ {name} ⟨capture⟩ [receipt]({name}.json)\n")
        return self.receipt(name)

    def receipt(self, name, **changes):
        path = self.dir / f"work/notes/{name}.json"
        receipt = {**json.loads(path.read_text()), **changes}
        path.write_text(json.dumps(receipt))
        return receipt

    def check(self, *more, code=0, folder="work/notes"):
        return self.json("claims", "check", folder, *more, code=code)["receipts"]

    def test_it_records_arguments_hashes_fingerprints_and_the_result(self):
        receipt = self.record("r", "motion", self.dir / "work/turn.json", "--frames", "2:5", "--threads", "1")
        self.assertEqual(receipt["command"], "motion")
        self.assertEqual(receipt["arguments"], [{
            "path": "../turn.json"
        }, {
            "option": "frames",
            "value": "2:5"
        }])
        self.assertEqual(receipt["inputs"],
                         [{
                             "path": f"../{name}",
                             "sha256": hashlib.sha256((self.dir / "work" / name).read_bytes()).hexdigest()
                         } for name in ["dot.png", "turn.json"]])
        self.assertEqual(list(receipt["fingerprints"]), ["blend-over", "canvas", "keys", "rotation"])
        self.assertEqual(receipt["result"]["frames"], 4)

    def test_a_receipt_is_the_same_on_every_run(self):
        first = self.record("r", "motion", "work/turn.json")
        self.blitref("motion", "./work//turn.json", "--receipt", "work/notes/r.json", "--json",
                     env={"BLITREF_CPU": "scalar"})
        self.assertEqual(self.receipt("r"), first)

    def test_every_measuring_command_repeats_from_another_folder_and_writes_nothing(self):
        (self.dir / "work/series.txt").write_text(" ".join(str(17 * i) for i in range(16)))
        self.blitref("render", "work/fade.json", "-o", "work/frames/%02d.png")
        self.write_picture("work/mask.png", [[[0] * 3] * 4] * 3 + [[[255] * 3] * 4])
        self.record("diff", "diff", "work/a.png", "work/b.png", "--mask", "work/mask.png", "-o", "heat.png",
                    "--report", "page.html", code=1)
        self.record("folders", "diff", "work/frames", "work/frames/")
        self.record("motion", "motion", "work/fade.json", "work/frames/%02d.png")
        self.record("fit", "fit", "work/series.txt", "--keys", "0:0,15:255")
        self.record("explain", "explain", "work/fade.json", "-t", "3", "--pixel", "1,1")
        self.record("still", "verify", "work/fade.json", "work/frames/04.png")
        self.record("recording", "verify", "work/fade.json", "work/frames", "--report", "page.html")
        (self.dir / "work/suite.json").write_text(
            json.dumps([{
                "scene": "fade.json",
                "capture": "frames/04.png",
                "t": 4
            }, {
                "reference": "a.png",
                "capture": "a.png"
            }]))
        suite = self.record("suite", "suite", "work/suite.json", "--junit", "junit.xml")
        self.assertIn("../dot.png", [entry["path"] for entry in suite["inputs"]])
        self.record("trace", "trace", "work/turn.json")
        self.record("trace-from", "trace", "work/fade.json", "--from", "work/frames")
        shutil.move(self.dir / "work", self.dir / "moved")
        before = tree(self.dir)
        self.assertEqual({(r["check"], r["repeated"])
                          for r in self.check(folder="moved")}, {("holds", False)})
        self.assertEqual({(r["check"], r["repeated"])
                          for r in self.check("--all", folder="moved")}, {("holds", True)})
        self.assertEqual(*(self.check("--all", "--threads", n, folder="moved") for n in (1, 7)))
        self.assertEqual(tree(self.dir), before)

    def test_a_changed_input_gives_the_old_and_the_new_result(self):
        self.record("r", "diff", "work/a.png", "work/b.png", "--tolerance", "2")
        self.write_picture("work/b.png", [[[13, 10, 10]] * 4] * 4)
        [audit] = self.check(code=1)
        self.assertEqual((audit["check"], audit["stale"]), ("changed", "../b.png changed"))
        self.assertEqual((audit["old"]["max_error"], audit["new"]["max_error"]), (2, 3))
        self.assertIn('verdict: "match" -> "differs"', self.blitref("claims", "check", "work", code=1).stdout)

    def test_a_changed_input_with_the_same_result_holds(self):
        self.record("r", "motion", "work/fade.json")
        with open(self.dir / "work/fade.json", "a") as scene:
            scene.write("\n")
        self.assertEqual([(r["check"], r["repeated"]) for r in self.check()], [("holds", True)])

    def test_an_edited_receipt_is_repeated(self):
        made = self.record("r", "diff", "work/a.png", "work/b.png", "--tolerance", "2")
        for edit in [{"result": {**made["result"], "max_error": 0}}, {"arguments": made["arguments"][:2]}]:
            self.receipt("r", **{**made, **edit})
            [audit] = self.check(code=1)
            self.assertEqual((audit["check"], audit["stale"]), ("changed", "the receipt was edited"))
        (self.dir / "work/notes/r.json").write_text(json.dumps(made, sort_keys=True, indent=1))
        self.assertEqual([(r["check"], r["repeated"]) for r in self.check()], [("holds", False)])

    def test_a_frame_added_to_a_folder_or_a_pattern_is_seen(self):
        self.blitref("render", "work/fade.json", "-o", "work/frames/%02d.png")
        self.record("folder", "motion", "work/frames")
        self.record("pattern", "motion", "work/frames/%02d.png")
        shutil.copy(self.dir / "work/frames/00.png", self.dir / "work/frames/10.png")
        self.assertEqual([r["new"]["frames"] for r in self.check(code=1)], [11, 11])

    def test_a_pattern_with_another_percent_sign_names_the_frames_that_were_read(self):
        self.blitref("render", "work/fade.json", "-o", "work/50%dim-%02d.png")
        self.record("pattern", "motion", "work/50%dim-%02d.png")
        shutil.copy(self.dir / "work/50%dim-00.png", self.dir / "work/50%dim-10.png")
        self.assertEqual(self.check(code=1)[0]["new"]["frames"], 11)

    def test_a_capture_that_was_missing_is_seen_when_it_comes(self):
        (self.dir / "work/suite.json").write_text('[{"reference": "a.png", "capture": "late.png"}]')
        self.record("r", "suite", "work/suite.json", code=1)
        shutil.copy(self.dir / "work/a.png", self.dir / "work/late.png")
        self.assertEqual(self.check(code=1)[0]["new"]["passed"], 1)

    def test_it_records_the_assumptions_used(self):
        self.write_scene("work/d3d.json", api="dx7", elements=[{
            "name": "a",
            "fill": [8, 8],
            "states": {
                "DITHERENABLE": 1
            }
        }])
        receipt = self.record("r", "explain", "work/d3d.json", "--pixel", "1,1", "--assume", "dither=none")
        self.assertEqual(receipt["assumptions"], [{"name": "dither", "value": "none"}])
        self.assertIn("assume/dither", receipt["fingerprints"])

    def test_a_change_to_rotation_makes_stale_only_what_used_rotation(self):
        for name in ["turn", "fade"]:
            prints = self.record(name, "motion", f"work/{name}.json")["fingerprints"]
            self.receipt(
                name, written_by="blitref 0.0.1",
                fingerprints={key: "0" * 64 if key == "rotation" else value
                              for key, value in prints.items()})
        self.assertEqual([(r["stale"], r["repeated"]) for r in self.check()],
                         [("the renderer's rotation changed", True), (None, False)])

    def test_what_cannot_be_checked_is_exit_3(self):
        self.record("r", "diff", "work/a.png", "work/a.png")
        path = self.dir / "work/notes/r.json"
        whole = path.read_text()
        for text, problem in [(whole[:200], "not valid JSON"), ("", "not valid JSON"),
                              (whole.replace('"blitref_receipt": 1',
                                             '"blitref_receipt": 2'), "blitref_receipt"),
                              (whole.replace("a.png", "gone.png"), "gone.png"), (None, "cannot open")]:
            with self.subTest(problem):
                path.unlink() if text is None else path.write_text(text)
                [audit] = self.check(code=3)
                self.assertEqual(audit["check"], "unchecked")
                self.assertIn(problem, audit["problem"])

    def test_a_check_with_no_receipt_could_not_have_failed(self):
        (self.dir / "work/n.md").write_text("- ✅ see [the scene](turn.json) and ![it](dot.png) ⟨disc⟩\n")
        self.assertIn("could not have failed", self.blitref("claims", "check", "work/n.md", code=3).stdout)

    def test_a_scene_cannot_make_a_check_wait(self):
        self.record("r", "motion", "work/fade.json")
        os.mkfifo(self.dir / "work/pipe.png")
        for name in ["pipe.png", "PIPE.png"]:
            self.write_scene("work/fade.json", sprites={"s": {"file": name}}, elements=[{"sprite": "s"}])
            self.assertIn("not a stream", self.check(code=3)[0]["problem"])

    def test_a_receipt_cannot_write_or_wait(self):
        operands = self.record("r", "diff", "work/a.png", "work/b.png", code=1)["arguments"]
        os.mkfifo(self.dir / "work/notes/pipe")
        for command, arguments, problem in [("diff", operands + [{
                "option": "output",
                "value": "x.png"
        }], "may not hold --output"),
                                            ("diff", operands + [{
                                                "option": "rep",
                                                "value": "x.html"
                                            }], "may not hold --report"),
                                            ("diff", operands + [{
                                                "option": "receipt=x.json"
                                            }], "may not hold --receipt"),
                                            ("diff", [{
                                                "value": "-ox.png"
                                            }, *operands], "too many"),
                                            ("render", [{
                                                "path": "../turn.json"
                                            }, {
                                                "option": "output",
                                                "value": "%d.png"
                                            }], "not a measuring"),
                                            ("claims", [{
                                                "value": "check"
                                            }, {
                                                "path": "."
                                            }], "not a measuring"), ("touch x", [], "not a measuring"),
                                            ("motion", [{
                                                "value": "-"
                                            }], "not a stream"), ("fit", [{
                                                "path": "pipe"
                                            }], "not a stream")]:
            with self.subTest(problem):
                self.receipt("r", command=command, arguments=arguments, inputs=[{
                    "path": "pipe",
                    "sha256": ""
                }])
                before = tree(self.dir)
                self.assertIn(problem, self.check(code=3)[0]["problem"])
                self.assertEqual(tree(self.dir), before)

    def test_no_option_that_writes_can_be_repeated(self):
        """Guards the roles in the commands' option tables, by what each option's help says."""
        self.record("r", "diff", "work/a.png", "work/a.png")
        commands = re.findall(r"^  ([a-z]+) ",
                              self.blitref("--help").stdout.split("Commands")[1].split("\n\n")[0], re.M)
        tried = 0
        for command in commands:
            text = self.blitref(command, "--help").stdout
            writers = re.findall(r"--([a-z-]+) \S+ +(?:also )?(?:write|record|save)",
                                 text) if "--receipt" in text else []
            for option in writers:
                operands = [{"path": "../a.png"}] * (2 if command in ("diff", "verify") else 1)
                self.receipt("r", command=command, inputs=[], arguments=[{
                    "option": option,
                    "value": "x"
                }, *operands])
                self.assertIn(f"may not hold --{option}", self.check(code=3)[0]["problem"])
                tried += 1
        self.assertGreater(tried, 6)

    def test_an_output_never_replaces_an_input(self):
        self.blitref("render", "work/fade.json", "-o", "work/frames/%02d.png")
        before = tree(self.dir)
        for option in ["--receipt", "--report"]:
            self.assert_refused(["motion", "work/turn.json", option, "work/dot.png"], "is an input")
            self.assert_refused(["motion", "work/frames", option, "work/frames/03.png"], "is an input")
            self.assert_refused(["diff", "work/frames", "work/frames", option, "work/frames/03.png"],
                                "is an input")
            self.assert_refused(["diff", "work/a.png", "work/b.png", option, "work/b.png"], "is an input")
        self.assert_refused(["motion", "work/turn.json", "--receipt", "x", "--report", "./x"],
                            "the same file")
        self.assert_refused(["fit", "-", "--receipt", "r.json"], "not a stream", stdin=b"1 2 3")
        self.assertEqual(tree(self.dir), before)
