"""Runs `verify` on a case that was made, and holds its answer against the truth."""

import json
import os
import shlex
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Callable

from ..study.tables import table

SECONDS = 300  # after which a run counts as an error


@dataclass
class Outcome:
    folder: Path
    truth: dict[str, Any]
    command: list[str]
    code: int
    causes: list[dict[str, Any]]
    seconds: float  # of CPU

    @property
    def right(self) -> bool:
        return bool(self.truth["kind"] == "right")

    @property
    def plain(self) -> bool:
        return bool(self.truth["plain"])

    def is_true(self, cause: dict[str, Any]) -> bool:
        elements = self.truth["elements"]
        placed = elements is None or cause.get("element") in (None, *elements)
        return cause["cause"] in self.truth["causes"] and placed

    @property
    def named(self) -> bool:
        return any(map(self.is_true, self.causes))

    @property
    def false_cause(self) -> bool:
        """A cause is stated that is not true, nor listed as giving the same pixels as one that is."""
        true_groups = {cause["group"] for cause in self.causes if self.is_true(cause)}
        return self.code == 1 and any(cause["cause"] != "unexplained" and cause["group"] not in true_groups
                                      for cause in self.causes)

    @property
    def fault(self) -> str:
        if self.code not in (0, 1, 3):
            return "error"
        if self.right:
            return {0: "", 1: "false alarm", 3: "undecided"}[self.code]
        if self.false_cause:
            return "false cause"
        return "missed" if self.plain and self.code == 0 else ""

    def describe(self) -> str:
        truth = self.truth
        made = f"{truth['kind']} ({truth['mistake']}{'' if self.plain else ', faint'})"
        traits = [truth["codec"], f"{truth['rate']} fps", f"scale {truth['scale']}", truth["scaler"],
                  truth["surround"], f"{truth['lead_in']} lead-in" if truth["leading"] else "none",
                  *(trait for trait in ("slow_fade", "slips") if truth[trait])]
        said = [f"{cause['cause']}@{cause.get('element')}".removesuffix("@None") for cause in self.causes]
        verdict = self.fault or ("fine" if self.right or self.named else "not named")
        return (f"{self.folder.name}: {verdict}: {'right' if self.right else made}; "
                f"{', '.join(trait for trait in traits if trait != 'none')}; "
                f"{' '.join([f'exit {self.code}', *said[:4]])}; {shlex.join(self.command)}")


def run(blitref: Path, folder: Path) -> Outcome:
    truth = json.loads((folder / "truth.json").read_text())
    command = [str(blitref), "verify", str(folder / "scene.json"), str(folder / truth["recording"]),
               *truth["options"]]
    before = os.times().children_user
    try:
        done = subprocess.run([*command, "--json", "--threads", "1"], capture_output=True, timeout=SECONDS)
        code, causes = done.returncode, json.loads(done.stdout or "{}").get("causes", [])
    except subprocess.TimeoutExpired:
        code, causes = -1, []
    return Outcome(folder, truth, command, code, causes, os.times().children_user - before)


def summary(outcomes: list[Outcome]) -> tuple[str, bool]:
    """The table of targets, and whether all are met."""
    right = [outcome for outcome in outcomes if outcome.right]
    plain = [outcome for outcome in outcomes if outcome.plain]
    failed = [outcome for outcome in outcomes if outcome.code == 1]
    # A limit of 0 allows none, and one of 1 is no target.
    figures: list[tuple[str, list[Outcome], Callable[[Outcome], bool], float]] = [
        ("Right recordings that exit 1", right, lambda outcome: outcome.code == 1, 0),
        ("Plain mistakes that exit 0", plain, lambda outcome: outcome.code == 0, 0),
        ("Failures that state a false cause", failed, lambda outcome: outcome.false_cause, 0.005),
        ("Right recordings that exit 3", right, lambda outcome: outcome.code == 3, 0.03),
        ("Refusals and crashes", outcomes, lambda outcome: outcome.fault == "error", 0),
        ("Plain mistakes that exit 3", plain, lambda outcome: outcome.code == 3, 1),
        ("Plain mistakes whose cause is named", plain, lambda outcome: outcome.named, 1),
    ]
    rows: list[list[object]] = []
    all_met = True
    for title, among, test, limit in figures:
        count = sum(map(test, among))
        met = limit == 1 or count == 0 or count < limit * len(among)
        target = f"{f'under {100 * limit:g}%' if limit else 'none'}: {'met' if met else '**missed**'}"
        rows.append([title, "" if limit == 1 else target,
                     f"{count} of {len(among)} ({100 * count / max(len(among), 1):.1f}%)"])
        all_met &= met
    return table(["", "Target", "blitref"], rows), all_met


def breakdown(outcomes: list[Outcome], trait: str) -> str:
    rows: list[list[object]] = []
    for value in sorted({str(outcome.truth[trait]) for outcome in outcomes}):
        these = [outcome for outcome in outcomes if str(outcome.truth[trait]) == value]
        right = [outcome.code for outcome in these if outcome.right]
        plain = [outcome.code for outcome in these if outcome.plain]
        rows.append([value, len(right), right.count(1), right.count(3), len(plain), plain.count(0),
                     plain.count(3), sum(outcome.plain and outcome.named for outcome in these),
                     len(these) - len(right) - len(plain), sum(outcome.false_cause for outcome in these)])
    return table([trait, "Right", "Exit 1", "Exit 3", "Plain", "Exit 0", "Exit 3", "Named", "Faint",
                  "False cause"], rows)
