"""The study's results, as Markdown."""

from typing import Callable

from .judge import Outcome
from .mistakes import KINDS


def table(header: list[str], rows: list[list[object]]) -> str:
    lines = [header, ["---"] * len(header), *([str(cell) for cell in row] for row in rows)]
    return "".join("| " + " | ".join(line) + " |\n" for line in lines)


def share(outcomes: list[Outcome], test: Callable[[Outcome], bool]) -> str:
    count = sum(map(test, outcomes))
    return f"{count} of {len(outcomes)} ({100 * count / max(len(outcomes), 1):.1f}%)"


def summary(outcomes: list[Outcome]) -> tuple[str, bool]:
    """The table of targets, and whether all are met."""
    peers = list(outcomes[0].peers)
    correct = [outcome for outcome in outcomes if not outcome.made]
    plain = [outcome for outcome in outcomes if outcome.plain]
    faint = [outcome for outcome in outcomes if outcome.made and not outcome.plain]
    failed = [outcome for outcome in outcomes if outcome.made and outcome.failed]
    pairs = [outcome for outcome in plain if len(outcome.made) == 2 and outcome.each_plain]
    met = [all(outcome.verdict == "match" for outcome in correct),
           all(outcome.failed for outcome in plain),
           sum(outcome.tied_first for outcome in plain) >= 0.98 * len(plain),
           sum(outcome.wrong for outcome in failed) < 0.005 * max(len(failed), 1),
           sum(outcome.all_named for outcome in pairs) >= 0.99 * len(pairs)]
    targets = [f"{target}: {'met' if ok else '**missed**'}"
               for target, ok in zip(["none", "all", "98%", "under 0.5%", "99%"], met)]
    blank = [""] * len(peers)
    rows: list[list[object]] = [
        ["Correct ports that fail", targets[0], share(correct, lambda outcome: outcome.verdict != "match"),
         *(share(correct, lambda outcome: outcome.peers[peer]) for peer in peers)],
        ["Plain mistakes caught", targets[1], share(plain, lambda outcome: outcome.failed),
         *(share(plain, lambda outcome: outcome.peers[peer]) for peer in peers)],
        ["Right cause first, or tied for first", targets[2],
         share(plain, lambda outcome: outcome.tied_first), *blank],
        ["The same, with ties counted against it", "", share(plain, lambda outcome: outcome.first), *blank],
        ["A wrong cause stated", targets[3], share(failed, lambda outcome: outcome.wrong), *blank],
        ["Both of two plain mistakes named", targets[4], share(pairs, lambda outcome: outcome.all_named),
         *blank],
        ["Faint mistakes caught", "", share(faint, lambda outcome: outcome.failed),
         *(share(faint, lambda outcome: outcome.peers[peer]) for peer in peers)],
    ]
    return table(["", "Target", "blitref", *peers], rows), all(met)


def row(title: str, outcomes: list[Outcome], peers: list[str]) -> list[object]:
    plain = [outcome for outcome in outcomes if outcome.plain]
    faint = [outcome for outcome in outcomes if not outcome.plain]
    return [title, len(plain), sum(outcome.failed for outcome in plain),
            *(sum(outcome.peers[peer] for outcome in plain) for peer in peers),
            sum(outcome.tied_first for outcome in plain),
            len(faint), sum(outcome.failed for outcome in faint),
            sum(outcome.tied_first for outcome in faint), sum(outcome.wrong for outcome in outcomes)]


def by_cause(outcomes: list[Outcome]) -> str:
    peers = list(outcomes[0].peers)
    single = [outcome for outcome in outcomes if len(outcome.made) == 1]
    rows = [row("`flip`, the frame" if switch == "frame-flip" else f"`{switch}`",
                [outcome for outcome in single if outcome.made[0].switch == switch], peers)
            for switch in KINDS]
    rows.append(row("Two mistakes", [outcome for outcome in outcomes if len(outcome.made) == 2], peers))
    rows.append(row("**All**", [outcome for outcome in outcomes if outcome.made], peers))
    return table(["Cause", "Plain", "Caught", *peers, "Named first", "Faint", "Caught", "Named first",
                  "Wrong cause"], rows)
