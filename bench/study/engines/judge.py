"""Holds what `verify` says of a case against what the engine and the port did."""

import json
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .. import programs


@dataclass
class Outcome:
    right: bool  # the right port gets only true conventions, and passes with what it is told to accept
    caught: bool
    first: bool  # the mistake is the first cause, or has the same pixels
    false: bool  # a cause is stated that the port does not have
    among: bool  # the mistake is named without `--accept` too
    account: str

    @property
    def flawless(self) -> bool:
        return self.right and self.caught and self.first and self.among and not self.false


def verify(build: Path, capture: Path, accept: list[str]) -> Any:
    command = [*programs.verify_command(build, capture.with_name("scene.json"), capture, 0), "--json",
               "--threads", "1", *["--accept", ",".join(accept)] * bool(accept)]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE).stdout)


def judge(build: Path, conventions: set[str], folder: Path) -> Outcome:
    cause, element = json.loads((folder / "mistake.json").read_text()).values()
    found = verify(build, folder / "right.png", [])
    accept = found["accept"]
    passes = (verify(build, folder / "right.png", accept) if accept else found)["verdict"] == "match"
    bare = verify(build, folder / "wrong.png", [])
    result = verify(build, folder / "wrong.png", accept) if accept else bare

    def groups_naming_it(answer: Any) -> set[int]:
        """Either of two elements that change places may be named."""
        return {each["group"] for each in answer["causes"] if each["cause"] == cause and
                (cause == "order" or element == each["element"] or element in each["elements"])}

    def untrue_groups(answer: Any) -> set[int]:
        """Causes of one group give the same pixels, so a group is true if one of them is."""
        return ({each["group"] for each in answer["causes"] if each["cause"] != "unexplained"} -
                {each["group"] for each in answer["causes"] if each["cause"] in conventions})

    said = ["+".join(each["cause"] for each in answer["causes"]) for answer in (found, result, bare)]
    return Outcome(right=passes and set(accept) <= conventions and not untrue_groups(found),
                   caught=result["verdict"] == "differs", first=0 in groups_naming_it(result),
                   false=bool(untrue_groups(result) - groups_naming_it(result)),
                   among=bool(groups_naming_it(bare)),
                   account=f"made {cause}@{element}; said {' / '.join(said)}")
