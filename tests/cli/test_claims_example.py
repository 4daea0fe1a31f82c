"""The worked example in examples/claims."""

import subprocess

from support.command import BLITREF, ROOT, CommandTest


class ClaimsExampleTest(CommandTest):
    def test_exactly_the_claims_that_rested_on_the_blend_open_again(self):
        done = subprocess.run([ROOT / "examples/claims/run.sh", BLITREF, self.dir], capture_output=True,
                              text=True)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        result = self.json("claims", "check", "notes.md", code=1)
        self.assertEqual({claim["line"]: claim["check"]
                          for claim in result["claims"]}, {
                              5: "unchecked",
                              6: "holds",
                              10: "changed",
                              11: "changed",
                              17: "changed",
                              18: "holds"
                          })
        self.assertEqual(result["claims"][4]["through"], {"file": "notes.md", "line": 10})
        fade, glow, _, bar = result["receipts"]
        self.assertEqual((fade["repeated"], bar["repeated"]), (False, True))
        self.assertEqual((glow["old"]["verdict"], glow["new"]["verdict"]), ("differs", "match"))
