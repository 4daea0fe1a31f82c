"""The study of recordings: `make` writes the cases once, and `judge` runs blitref on them."""

import argparse
import json
import multiprocessing
import sys
from functools import cache, partial
from pathlib import Path

from ..study import art, programs
from . import cases, judge


def numbers(text: str) -> list[int]:
    """Reads a list such as 0-19,44."""
    spans = [[int(end) for end in span.split("-")] for span in text.split(",")]
    return [number for span in spans for number in range(span[0], span[-1] + 1)]


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python3 -m bench.recordings", description=__doc__)
    parser.add_argument("steps", nargs="+", choices=["make", "judge"])
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--cases", type=numbers, help="such as 0-19,44 (default: make 0-599, judge all)")
    parser.add_argument("--build", type=Path, default=Path("build"), help="holds blitref and gles-port")
    parser.add_argument("--work", type=Path, help="case N is in WORK/SEED/N (default: BUILD/recordings)")
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--no-game-art", action="store_true", help="download no art; the cases then differ")
    parser.add_argument("--blitref", type=Path, help="the command to judge (default: BUILD/blitref)")
    parser.add_argument("--only", action="append", default=[], metavar="TRAIT=START,...",
                        help="only the cases whose truth.json has this, such as codec=h264,gif or kind=right")
    parser.add_argument("--by", default="codec,scale,kind", metavar="TRAIT,...", help="the tables to print")
    parser.add_argument("--verbose", action="store_true", help="a line for every case, not only for a miss")
    options = parser.parse_args()
    options.work = (options.work or options.build / "recordings").resolve()
    options.folder = options.work / str(options.seed)
    return options


# Each worker process starts its own.
port_of = cache(programs.Port)


def make_case(options: argparse.Namespace, game_art: list[Path], number: int) -> None:
    folder = options.folder / str(number)
    if not (folder / "truth.json").exists():
        cases.make(options.seed, number, folder, game_art, port_of(options.build, False))


def make(options: argparse.Namespace) -> None:
    game_art = [] if options.no_game_art else art.fetch_game_art(options.work / "art")
    with multiprocessing.Pool(options.jobs) as pool:
        list(pool.imap(partial(make_case, options, game_art), options.cases or range(600)))


def selected(options: argparse.Namespace) -> list[Path]:
    made = sorted(int(path.parent.name) for path in options.folder.glob("*/truth.json"))
    folders = [options.folder / str(number) for number in made if number in (options.cases or made)]
    for trait, _, starts in (text.partition("=") for text in options.only):
        folders = [folder for folder in folders
                   if str(json.loads((folder / "truth.json").read_text())[trait]).lower()
                   .startswith(tuple(starts.lower().split(",")))]
    return folders


def judge_all(options: argparse.Namespace) -> bool:
    folders, outcomes = selected(options), []
    if not folders:
        sys.exit(f"no such cases in {options.folder}")
    with multiprocessing.Pool(options.jobs) as pool:
        for outcome in pool.imap(partial(judge.run, options.blitref or options.build / "blitref"), folders):
            outcomes.append(outcome)
            if outcome.fault or options.verbose:
                print(outcome.describe(), flush=True)
    summary, met = judge.summary(outcomes)
    slowest = max(outcomes, key=lambda outcome: outcome.seconds)
    print(f"\n{len(outcomes)} cases from seed {options.seed} took {sum(o.seconds for o in outcomes):.1f} s "
          f"of CPU; the slowest, {slowest.folder.name}, took {slowest.seconds:.1f} s.\n")
    tables = [judge.breakdown(outcomes, trait) for trait in options.by.split(",") if trait]
    print(summary, *tables, sep="\n", end="")
    return met


def main() -> None:
    options = parse()
    if "make" in options.steps:
        make(options)
    if "judge" in options.steps and not judge_all(options):
        sys.exit(1)


main()
