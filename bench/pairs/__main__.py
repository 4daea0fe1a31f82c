"""Makes the pairs that are not yet on the disk, judges them all, and prints the tables."""

import argparse
import json
import random
import shutil
from collections import Counter
from pathlib import Path

from ..study import programs
from ..study.art import fetch_game_art
from ..study.tables import table
from . import cases
from .judge import judge
from .screens import PortedScene, Screen, TracedFrame, random_menu

SOURCES = ["random menus", "games' frames", "engines' ports"]


def make_missing(options: argparse.Namespace, folders: list[Path]) -> None:
    build, scratch = options.build, options.build / "pairs" / "scratch"
    art, port = fetch_game_art(build / "study" / "art"), programs.Port(build, False)
    listed = json.loads(options.screens.read_text()) if options.screens else []
    for folder in folders:
        rng = random.Random(f"pairs/{options.seed}/{folder.name}")
        shutil.rmtree(scratch, ignore_errors=True)
        scratch.mkdir(parents=True)
        screen: Screen
        if not listed or rng.random() < 1 / 3:
            source, screen = SOURCES[0], random_menu(rng, scratch, build, port, art)
        else:
            entry = rng.choice(listed)
            scene, original = (options.screens.parent / entry[key] for key in ("scene", "capture"))
            if scene.suffix == ".trace":
                source, screen = SOURCES[1], TracedFrame(rng, scratch, build, scene, entry["t"], original)
            else:
                source, screen = SOURCES[2], PortedScene(rng, scratch, port, scene, entry["t"], original)
        cases.make(rng, source, screen, folder, scratch)


def print_peers(options: argparse.Namespace, results: dict[Path, Counter[str]]) -> None:
    """They take only two PNGs of one size."""
    asked = {folder: counts for folder, counts in results.items()
             if {*cases.Case.read(folder).savings} <= {"png", "frame of a video"}}
    answers = programs.ask_peers(options.build / "study" / "peers",
                                 [(folder / "original.png", folder / "port.png") for folder in asked])
    own = [bool(counts["alarm"] or counts["caught"]) for counts in asked.values()]
    for name, says in {"blitref": own, **answers}.items():
        right, wrong = ([said for said, counts in zip(says, asked.values()) if counts[key]]
                        for key in ("right", "wrong"))
        print(f"{name}, on PNGs of one size: fails {sum(right)} of {len(right)} right pairs, and "
              f"{sum(wrong)} of {len(wrong)} wrong ones.")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python3 -m bench.pairs", description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--cases", type=int, default=300)
    parser.add_argument("--only", type=int, nargs="+", metavar="N", help="these cases alone")
    parser.add_argument("--screens", type=Path, help="a JSON list of real screens, for two cases in three: "
                        "each has a `scene` or trace, the tick `t`, and a `capture` of it")
    parser.add_argument("--peers", action="store_true", help="also ask odiff and pixelmatch")
    parser.add_argument("--build", type=Path, default=Path("build"), help="holds blitref and gles-port")
    options = parser.parse_args()
    options.build = options.build.resolve()
    name = f"{options.seed}-{options.screens.stem}" if options.screens else str(options.seed)
    numbers = options.only or range(options.cases)
    folders = [options.build / "pairs" / name / str(number) for number in numbers]
    missing = [folder for folder in folders if not (folder / "case.json").exists()]
    if missing:
        make_missing(options, missing)

    results = {folder: judge(options.build / "blitref", folder) for folder in folders}
    total: Counter[str] = sum(results.values(), Counter())
    kinds = [*cases.OF_A_SPRITE, *cases.OF_THE_WHOLE, *SOURCES, "lossless", "lossy"]
    print(table(["", "Count", "Of"], [
        ["Right pairs that fail", total["alarm"], total["right"]],
        ["Wrong pairs that exit 1", total["caught"], total["wrong"]],
        ["Wrong pairs with a false cause", total["false"], total["wrong"]],
        ["Faults with a box that fits", total["boxed"], total["faults"]],
        ["Faults with the right kind and a box that fits", total["named"], total["faults"]],
        ["The same, with that kind first among its rivals", total["first"], total["faults"]],
        *([kind, total[f"named {kind}"], total[kind]] for kind in kinds if total[kind])]))
    print("Pixels of the right pairs that are 0, 1, ... 8, and more levels apart:",
          *(total[f"{levels} levels"] for levels in range(10)))
    if options.peers:
        print_peers(options, results)


if __name__ == "__main__":
    main()
