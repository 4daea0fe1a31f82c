"""Runs the study on real engines: python3 -m bench.study.engines. Each case that goes wrong gets a line.

The pictures stay in the work folder, and a later run only judges them again.
"""

import argparse
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from .. import art, tables
from . import cases
from .judge import Outcome, judge
from .players import ENGINES

HEADER = ["Engine", "Menus", "Right ports with only true conventions", "Mistakes caught",
          "Right cause first, or tied", "A false cause", "Named without `--accept`"]


def row(title: str, outcomes: list[Outcome]) -> list[object]:
    return [title, len(outcomes), *(sum(getattr(outcome, score) for outcome in outcomes)
                                    for score in ("right", "caught", "first", "false", "among"))]


def study(options: argparse.Namespace, engine: str) -> list[Outcome]:
    root = options.work / f"engines-{options.seed}{'-no-game-art' * options.no_game_art}" / engine
    folders = {number: root / str(number) for number in range(options.cases)}
    lacking = {number: folder for number, folder in folders.items() if not (folder / "mistake.json").exists()}
    cases.make(engine, options.seed, lacking, options.game_art, options.work)
    with ThreadPoolExecutor(options.jobs) as pool:
        judge_one = partial(judge, options.build, ENGINES[engine].conventions)
        outcomes = list(pool.map(judge_one, folders.values()))
    for number, outcome in enumerate(outcomes):
        if not outcome.flawless:
            print(f"{engine} {number}: {outcome.account}", file=sys.stderr)
    return outcomes


def main() -> None:
    parser = argparse.ArgumentParser(prog="python3 -m bench.study.engines", description=__doc__)
    parser.add_argument("--engines", nargs="+", choices=list(ENGINES), default=list(ENGINES))
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--cases", type=int, default=100, help="for each engine")
    parser.add_argument("--no-game-art", action="store_true", help="download no art")
    parser.add_argument("--build", type=Path, default=Path("build"), help="holds blitref")
    parser.add_argument("--work", type=Path, help="for the cases and downloads (default: BUILD/study)")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    options = parser.parse_args()
    options.work = (options.work or options.build / "study").resolve()
    options.game_art = [] if options.no_game_art else art.fetch_game_art(options.work / "art")
    studied = {ENGINES[engine].title: study(options, engine) for engine in options.engines}
    studied["**All**"] = [outcome for outcomes in studied.values() for outcome in outcomes]
    print(tables.table(HEADER, [row(title, outcomes) for title, outcomes in studied.items()]), end="")


main()
