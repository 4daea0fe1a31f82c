"""Runs the study on real engines: python3 -m bench.study.engines. Each case that goes wrong gets a line."""

import argparse
import json
import random
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

from PIL import Image

from .. import art, programs, tables
from ..cases import Pixels, plainly_differ
from . import menus
from .players import PLAYERS

RIGHT, CAUGHT, FIRST, FALSE, AMONG = COLUMNS = [
    "Right ports with only true conventions", "Mistakes caught", "Right cause first, or tied",
    "A false cause", "Named without `--accept`"]


def verify(build: Path, capture: Path, pixels: Pixels, accept: list[str]) -> Any:
    Image.fromarray(pixels).save(capture, compress_level=1)
    command = [*programs.verify_command(build, capture.with_name("scene.json"), capture, 0), "--json",
               "--threads", "1", *["--accept", ",".join(accept)] * bool(accept)]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE).stdout)


def run_case(options: argparse.Namespace, engine: str, number: int) -> dict[str, bool]:
    """The right port, and then the same with one plain mistake, under what the first said to accept."""
    play, conventions = PLAYERS[engine]
    rng = random.Random(f"{options.seed}/{engine}/{number}")
    folder = options.work / engine / str(number)
    folder.mkdir(parents=True, exist_ok=True)
    menu = menus.compose(rng, folder, options.game_art)
    menus.write_scene(menu, folder / "scene.json")
    right = wrong = play(menu)
    found = verify(options.build, folder / "right.png", right, [])
    accept = found["accept"]
    passes = verify(options.build, folder / "right.png", right, accept)["verdict"] == "match"
    while not plainly_differ(right, wrong):
        cause = rng.choice(menus.MISTAKES)
        spoilt, element = menus.spoil(rng, menu, cause)
        wrong = play(spoilt)
    result, bare = (verify(options.build, folder / "wrong.png", wrong, names) for names in (accept, []))

    def groups_naming_it(causes: Any) -> set[int]:
        """Either of two elements that change places may be named."""
        return {each["group"] for each in causes if each["cause"] == cause and
                (cause == "order" or element == each["element"] or element in each["elements"])}

    groups = groups_naming_it(result["causes"])
    scores = {RIGHT: passes and {each["cause"] for each in found["causes"]} <= conventions,
              CAUGHT: result["verdict"] == "differs", FIRST: 0 in groups,
              AMONG: bool(groups_naming_it(bare["causes"])),
              FALSE: any(each["group"] not in groups and each["cause"] not in {"unexplained", *conventions}
                         for each in result["causes"])}
    faults = [name for name, score in scores.items() if score == (name == FALSE)]
    if faults:
        said = ["+".join(each["cause"] for each in answer["causes"]) for answer in (found, result, bare)]
        print(f"{engine} {number}: made {cause}@{element}; said {' / '.join(said)}", file=sys.stderr)
    return scores


def main() -> None:
    parser = argparse.ArgumentParser(prog="python3 -m bench.study.engines", description=__doc__)
    parser.add_argument("--engines", nargs="+", choices=list(PLAYERS), default=list(PLAYERS))
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--cases", type=int, default=100, help="for each engine")
    parser.add_argument("--no-game-art", action="store_true", help="download no art")
    parser.add_argument("--build", type=Path, default=Path("build"), help="holds blitref")
    parser.add_argument("--work", type=Path, help="for the cases and downloads (default: BUILD/study)")
    options = parser.parse_args()
    options.work = (options.work or options.build / "study").resolve()
    options.game_art = [] if options.no_game_art else art.fetch_game_art(options.work / "art")
    rows: list[list[object]] = []
    for engine in options.engines:
        counts: dict[str, int] = defaultdict(int)
        for number in range(options.cases):
            for name, score in run_case(options, engine, number).items():
                counts[name] += score
        rows.append([engine, options.cases, *(counts[name] for name in COLUMNS)])
    print(tables.table(["Engine", "Menus", *COLUMNS], rows), end="")


main()
