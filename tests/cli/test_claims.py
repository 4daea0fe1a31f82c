"""`claims` and `claims stale` on notes as people write them."""

import os

from support.command import CommandTest

BLENDS = """\
# How the glow is blended

**Status:** ✅ confirmed.
**Instrument:** ⟨capture⟩

The bit is at +4. No mark, so no claim.

- ✅ The glow is additive ⟨render-vs-capture⟩
- 🟡 It pulses twice,
  over two lines `⟨disc⟩` ⟨Our-Renderer⟩
  - ❔ A nested question ⟨debugger⟩
- 🔴 Important, and it has no tag
1. ~~🟡 Bit 2 is a blend~~ REFUTED ⟨our-renderer⟩

| ✅ or 🟡 | Finding |
|---|---|
| ✅ | Keys are linear ⟨capture, disc⟩ |
| | No mark |

## Rotation is clockwise 🟡 ⟨our-renderer⟩

```
- ✅ in a code block ⟨capture⟩
```

    ✅ in an indented block

<!-- ✅ in a comment -->

> A quoted paragraph, [settled] in ASCII [via: disc].

See REFUTED.md, UNREFUTED claims, flags[open] and [open](elsewhere.html).
"""

EXPECTED = [
    (3, "settled", ["capture"], False),
    (8, "settled", ["render-vs-capture"], False),
    (9, "open", ["disc", "our-renderer"], False),
    (11, "unknown", ["debugger"], False),
    (12, "flagged", ["capture"], True),
    (13, "refuted", ["our-renderer"], False),
    (17, "settled", ["capture", "disc"], False),
    (20, "open", ["our-renderer"], False),
    (30, "settled", ["disc"], False),
]


def outline(result):
    return [(c["line"], c["status"], c["instruments"], c["inherited"]) for c in result["claims"]]


class ClaimsTest(CommandTest):
    def note(self, name, text):
        path = self.dir / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return name

    def stale(self, instrument):
        claims = self.json("claims", "stale", instrument, ".")["claims"]
        return {f"{c['file']}:{c['line']}": c["stale"] for c in claims}

    def test_a_page_gives_its_instrument_however_its_head_is_laid_out(self):
        for head in [
                "# T\n\n- **Status:** ✅\n- **Instrument:** ⟨disc⟩",
                "# T\n\n- Instrument: ⟨disc⟩\n- Date: May\n- Status: ✅",
                "# T\n\n✅ **Status**: done. Instrument: ⟨disc⟩",
                "# T\n\n**Date:** May · **Status:** ✅ · **Instrument:** ⟨disc⟩",
                "---\nauthor: me\nstatus: ✅\ninstrument: ⟨disc⟩\n---\n# T",
        ]:
            claims = self.json("claims", self.note("a.md", head + "\n\n## More\n\n- 🟡 One"))["claims"]
            self.assertEqual([(c["text"], c["instruments"]) for c in claims], [("T", ["disc"]),
                                                                               ("🟡 One", ["disc"])], head)
        self.note("a.md", "# T\n\nStatus: draft. Instrument: ⟨disc⟩\n\n- 🟡 One")
        self.assertEqual(outline(self.json("claims", "a.md")), [(5, "open", ["disc"], True)])

    def test_a_status_inside_a_finding_is_not_the_pages(self):
        self.note("a.md", "# T\n\nThe loader's status: ✅ ⟨disc⟩\n\nIt stops. Status: ✅ ⟨disc⟩\n\n"
                  "- It turns.\n  Status: ✅ ⟨disc⟩\n- 🟡 One\n\n## ✅ Two\n\nInstrument: ⟨capture⟩")
        self.assertEqual([c["instruments"] for c in self.json("claims", "a.md")["claims"]],
                         [["disc"]] * 3 + [[], ["capture"]])

    def test_blank_lines_may_be_left_out(self):
        text = ("So far:\n| What | Status |\n|---|---|\n| a | ✅ |\n| - | - |\n| b | 🟡 |\n\n"
                "<details>\n<summary>Old</summary>\n- ❔ c\n</details>\n\n🔴 d")
        for ending in ["\n", "\r\n", "\r"]:
            self.note("a.md", text.replace("\n", ending))
            self.assertEqual([claim[:2] for claim in outline(self.json("claims", "a.md"))],
                             [(4, "settled"), (6, "open"), (10, "unknown"), (13, "flagged")])

    def test_a_tag_lists_its_instruments_with_any_usual_separator(self):
        self.note("a.md", "✅ ⟨a + b; c / d & c++, x86/64⟩")
        self.assertEqual(
            self.json("claims", "a.md")["claims"][0]["instruments"], ["a", "b", "c", "d", "c++", "x86/64"])

    def test_html_links_and_links_with_no_extension_spread(self):
        self.note("b.md", "✅ ⟨capture⟩")
        self.note("a.md", '- ✅ <a href="b.md">b</a>\n- ✅ [b](b)\n- ✅ [c](c)')
        self.assertEqual(self.stale("capture"), {"a.md:1": "by-link", "a.md:2": "by-link", "b.md:1": "alone"})

    def test_each_kind_of_claim_is_found_and_nothing_else(self):
        result = self.json("claims", self.note("blends.md", BLENDS))
        self.assertEqual(outline(result), EXPECTED)
        texts = [claim["text"] for claim in result["claims"]]
        self.assertEqual(texts[0], "How the glow is blended")
        self.assertEqual(texts[2], "🟡 It pulses twice, over two lines ⟨disc⟩ ⟨Our-Renderer⟩")
        self.assertEqual(texts[6], "✅ | Keys are linear ⟨capture, disc⟩")
        self.assertEqual(result["by_status"], {
            "settled": 4,
            "open": 2,
            "unknown": 1,
            "flagged": 1,
            "refuted": 1
        })
        self.assertEqual(result["by_instrument"]["capture"], 3)
        self.assertEqual((self.dir / "blends.md").read_text(), BLENDS)

    def test_the_listing_gives_places_counts_and_inheritance(self):
        text = self.blitref("claims", self.note("blends.md", BLENDS)).stdout
        self.assertIn("9 claims in 1 file\n", text)
        self.assertIn("settled 4, open 2", text)
        self.assertRegex(text, r"blends.md:12 +flagged .*\[capture; inherited\]")

    def test_files_as_people_save_them(self):
        for name, data in [("crlf", BLENDS.replace("\n", "\r\n")), ("cr", BLENDS.replace("\n", "\r")),
                           ("bom", "\ufeff" + BLENDS), ("selector", BLENDS.replace("✅", "✅\ufe0f")),
                           ("look-alike", BLENDS.replace("⟨", "\u3008").replace("⟩", "\u3009")),
                           ("no last line end", BLENDS.rstrip())]:
            with self.subTest(name):
                self.assertEqual(outline(self.json("claims", self.note("メモ 1.MD", data))), EXPECTED)
        self.assert_refused(["claims", self.note("wide.md", BLENDS.encode("utf-16"))], "wide.md", "UTF-16")
        latin = self.json("claims", self.note("latin.md", b"- [open] caf\xe9 [via: disc]"))
        self.assertEqual(outline(latin), [(1, "open", ["disc"], False)])

    def test_several_marks_in_one_claim(self):
        self.note("a.md",
                  "- 🔴 REFUTED: x\n- ✅ x, later REFUTED\n- 🟡 again, once REFUTED\n- 🔴 and 🟡\n- ~~✅ x~~\n")
        claims = self.json("claims", "a.md")["claims"]
        self.assertEqual([c["status"] for c in claims], ["refuted", "refuted", "open", "flagged", "settled"])
        self.assertEqual(claims[2]["marks"], ["open", "refuted"])

    def test_an_item_takes_in_its_paragraphs_and_unmarked_items(self):
        self.note("a.md",
                  "- A finding\n\n  that is ✅\n\n  - seen in ⟨capture⟩\n  - 🟡 apart ⟨disc⟩\n\n- other ⟨x⟩\n")
        self.assertEqual(outline(self.json("claims", "a.md")), [(1, "settled", ["capture"], False),
                                                                (6, "open", ["disc"], False)])

    def test_a_status_under_a_subheading_speaks_for_its_section_only(self):
        self.note(
            "a.md", "# Page\n## One\nStatus: ✅\n\nInstrument: ⟨disc⟩\n\n- 🟡 a\n\n"
            "## Two\nStatus: 🟡 Instrument: ⟨capture⟩\n\n- 🟡 b\n## Three\n- 🟡 c\n")
        self.assertEqual([(c["text"], c["instruments"]) for c in self.json("claims", "a.md")["claims"]],
                         [("One", ["disc"]), ("🟡 a", ["disc"]), ("Two", ["capture"]), ("🟡 b", ["capture"]),
                          ("🟡 c", [])])

    def test_weak_findings_are_listed(self):
        self.note(
            "a.md", "- ✅ bare\n- ✅ ⟨our-renderer⟩ ⟨render-vs-capture⟩\n- ✅ ⟨our-renderer⟩ ⟨disc⟩\n"
            "- ✅ ours truncates ⟨our-renderer⟩ [about: renderer]\n- ✅ ⟨port⟩\n")
        result = self.json("claims", "a.md")
        self.assertEqual(result["no_instrument"], [{"file": "a.md", "line": 1}])
        self.assertEqual(result["renderer_alone"], [{"file": "a.md", "line": 2}])
        result = self.json("claims", "a.md", "--renderer", "port")
        self.assertEqual(result["renderer_alone"], [{"file": "a.md", "line": 5}])

    def test_stale_tells_one_leg_from_two(self):
        self.note("b.md", BLENDS)
        self.assertEqual(self.stale("⟨Capture⟩"), {
            "b.md:3": "alone",
            "b.md:12": "alone",
            "b.md:17": "another-leg"
        })
        self.assertEqual(self.stale("render-vs-capture"), {"b.md:8": "alone"})
        whole = {"b.md:8": "alone", "b.md:9": "another-leg", "b.md:13": "alone", "b.md:20": "alone"}
        self.assertEqual(self.stale("our-renderer"), whole)
        self.assertEqual(self.stale("renderer"), whole)
        self.assert_refused(["claims", "stale", "captrue", "."], '"captrue"', 'did you mean "capture"')

    def test_staleness_spreads_along_links_and_no_further(self):
        self.note(
            "re/a b.md", "# A\nStatus: ✅ Instrument: ⟨disc⟩\n\n## The `add` bit ✅ ⟨probe⟩\n\n## Keys\n"
            '- ✅ sound ⟨disc⟩\n- <a id="k2"></a>✅ ⟨probe⟩\n## Keys\n- ✅ ⟨disc⟩\n')
        self.note(
            "b.md", "".join(f"- ✅ [x]({target}) ⟨disc⟩\n" for target in [
                "re/a%20b.md#the-add-bit--probe", "re/a%20b.md#keys", "re/a%20b.md#k2", "re/A%20B.md#L8",
                "c.md", "re/a%20b.md", "re/a%20b.md#keys-1", "re/a%20b.md#L7", "https://example.org/c.md",
                "gone.md", "c.md#gone"
            ]))
        self.note("c.md", "# C\nStatus: 🟡 as [that][r] and [this](#c). Instrument: ⟨disc⟩\n\n[r]: b.md#L1\n")
        self.assertEqual(
            self.stale("probe"), {
                "re/a b.md:4": "alone",
                "re/a b.md:8": "alone",
                "c.md:2": "by-link",
                **{f"b.md:{line}": "by-link"
                   for line in range(1, 6)}
            })
        result = self.json("claims", "stale", "probe", ".")
        self.assertEqual(result["claims"][4]["through"], {"file": "c.md", "line": 2})
        self.assertEqual([link["target"] for link in result["loose_links"]], ["gone.md", "c.md#gone"])

    def test_folders_are_searched_once(self):
        for name in ["n/b.md", "n/deep/a.markdown", "n/.git/x.md", "n/node_modules/x.md", "n/x.txt"]:
            self.note(name, "✅")
        os.symlink("..", self.dir / "n" / "deep" / "up")
        files = [claim["file"] for claim in self.json("claims", "n", "n/b.md", "./n/")["claims"]]
        self.assertEqual(files, ["n/b.md", "n/deep/a.markdown"])

    def test_bad_arguments(self):
        (self.dir / "empty").mkdir()
        self.assert_refused(["claims", "empty"], "empty", "no Markdown file")
        self.assert_refused(["claims", "gone.md"], "gone.md")
        self.assert_refused(["claims", "stale", "capture"], "usage")
        self.assert_refused(["claims", "check"], "usage")
        self.assert_refused(
            ["claims", self.note("a.md", "✅" + "".join(f"⟨i{n}⟩" for n in range(65)))], "a.md: line 1")

    def test_many_links_to_a_long_page(self):
        self.note("long.md", "- ✅ ⟨disc⟩\n" * 20000 + "- ✅ ⟨probe⟩\n")
        self.note("links.md", "- ✅ [all](long.md)\n" * 20000)
        self.assertIn("opens 20001 of 40001", self.blitref("claims", "stale", "probe", ".").stdout[:100])

    def test_entities_and_line_breaks_of_html_are_read_as_their_text(self):
        (self.dir / "a.md").write_text("- [open] 1 &lt; 2,<br>so &copy; &lang;disc&rang;")
        [claim] = self.json("claims", "a.md")["claims"]
        self.assertEqual((claim["text"], claim["instruments"]), ("[open] 1 < 2, so &copy; ⟨disc⟩", ["disc"]))
