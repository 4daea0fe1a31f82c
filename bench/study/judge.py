"""Holds what `verify` said against what the port did."""

from dataclasses import dataclass, field, replace
from typing import Any

from .cases import Case, plainly_differ
from .mistakes import KINDS, Mistake, members
from .programs import Port


@dataclass
class Outcome:
    made: list[Mistake]
    verdict: str
    said: list[str]
    plain: bool  # the capture is plainly not the correct port's
    each_plain: bool  # and would plainly change without any one of the mistakes
    first: bool  # the very first cause is a mistake that was made
    tied_first: bool  # that, or one that is listed as giving the same pixels
    all_named: bool
    wrong: bool  # a cause is stated, and neither it nor one with the same pixels was made
    peers: dict[str, bool] = field(default_factory=dict)  # whether each finds a difference

    @property
    def failed(self) -> bool:
        return self.verdict == "differs"

    @property
    def fault(self) -> str:
        """What `verify` got wrong here, if anything."""
        if self.verdict == "error":
            return "error"
        if not self.made:
            return "" if self.verdict == "match" else "false alarm"
        if self.wrong:
            return "wrong cause"
        if self.plain and not self.failed:
            return "missed"
        if self.plain and not self.tied_first:
            return "not named"
        return "one of two" if self.each_plain and not self.all_named else ""


def changes_places_with(case: Case, mistake: Mistake, name: str) -> bool:
    """Moving one quad past another is also moving the other past it, so either may be named."""
    quads = [element.name for element in case.scene.elements if not element.children]
    moved = {element.name for element in members(case.scene, mistake.target)}
    step = {"front": len(quads), "back": -len(quads), "reversed": 0}.get(mistake.value)
    step = int(mistake.value) if step is None else step
    passed = {other for i, quad in enumerate(quads) if quad in moved
              for other in quads[max(0, i + min(step, 0)):i + max(step, 0) + 1]}
    return any(element.name in passed for element in members(case.scene, name))


def names(case: Case, port: Port, cause: dict[str, Any], mistake: Mistake) -> bool:
    """It must be said of the port's target, of one of that class, or where it gives the same picture."""
    if cause["cause"] != mistake.cause:
        return False
    element = cause["element"]
    if element == mistake.target or (element is None and str(mistake.target).startswith(":")):
        return True
    if mistake.cause == "order" and element:
        return changes_places_with(case, mistake, element)
    if KINDS[mistake.switch].fits is None:
        return False
    if mistake.target in (None, ":add") and element in [m.name for m in members(case.scene, mistake.target)]:
        return True
    targets = [element] if element else cause.get("elements") or [None]
    instead = [other for other in case.made if other != mistake]
    instead += [replace(mistake, target=target) for target in targets]
    return not plainly_differ(case.draw(port, instead), case.draw(port, case.made))


def judge(case: Case, port: Port, result: dict[str, Any]) -> Outcome:
    causes = result.get("causes", [])
    stated = [cause for cause in causes if cause["cause"] != "unexplained"]
    hits = [(cause, mistake) for cause in stated for mistake in case.made
            if names(case, port, cause, mistake)]
    right_groups = {cause["group"] for cause, _ in hits}

    pixels = case.draw(port, case.made)
    others = [[other for other in case.made if other != mistake] for mistake in case.made]
    plain = bool(case.made) and plainly_differ(pixels, case.draw(port, []))
    return Outcome(
        made=case.made,
        verdict=result["verdict"],
        said=[f"{cause['cause']}@{cause['element']}".removesuffix("@None") for cause in causes],
        plain=plain,
        each_plain=plain and all(plainly_differ(pixels, case.draw(port, rest)) for rest in others if rest),
        first=bool(hits) and hits[0][0] is causes[0],
        tied_first=bool(hits) and causes[0]["group"] in right_groups,
        all_named={mistake for _, mistake in hits} == set(case.made),
        wrong=any(cause["group"] not in right_groups for cause in stated),
    )
