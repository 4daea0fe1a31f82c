"""Each blend, filter and kind of arithmetic, beside plain `over` in the same pose."""

import itertools
import json
import random
from typing import Any

from . import seeded
from .study import art
from .timing import Row, build_folder, fastest, report, work_folder

FRAMES = 40
POSES: dict[str, dict[str, float]] = {"1:1": {}, "scaled": {"scale": 1.3}, "rotated": {"rotate": 20}}

# What each case changes: in the scene, the element and its key.
CASES: dict[str, tuple[dict[str, Any], dict[str, Any], dict[str, Any]]] = {
    "over": ({}, {}, {}),
    "add": ({}, {"blend": "add"}, {}),
    "nearest": ({}, {"filter": "nearest"}, {}),
    "tinted, rounding": ({"arithmetic": "round"}, {}, {"tint": "#80c0ff"}),
    "multiply": ({}, {"blend": ["DESTCOLOR", "ZERO"]}, {}),
    "premultiplied art": ({}, {"blend": ["ONE", "INVSRCALPHA"]}, {}),
    "subtract, rounding": ({"arithmetic": "round"}, {"blend": ["SRCALPHA", "ONE", "REVSUBTRACT"]}, {}),
    "maximum": ({}, {"blend": ["ONE", "ONE", "MAX"]}, {}),
}


def main() -> None:
    folder, rng = work_folder("combinations"), random.Random(seeded.seed())
    art.save_painted(rng, 0.1 + 0.8 * art.noise(rng, 256, 256, 9), folder / "art.png")
    commands: dict[tuple[str, str], list[str]] = {}
    for (pose, placed), (case, (scene, element, key)) in itertools.product(POSES.items(), CASES.items()):
        keys = [{"t": 0, "x": 100, "alpha": 200, **placed, **key}, {"t": FRAMES, "x": 100 + FRAMES}]
        path = folder / f"{len(commands)}.json"
        path.write_text(json.dumps({
            "blitref": 1, "size": [480, 340], "sprites": {"art": {"file": "art.png"}}, **scene,
            "elements": [{"name": "layer", "sprite": "art", "keys": keys, **element}] * 50}))
        commands[pose, case] = [str(build_folder() / "blitref"), "render", str(path), "--threads=1", "-o-"]
    seconds = dict(zip(commands, fastest(list(commands.values()), 3)))
    rows = [Row(f"{pose}, {case}", time, "over", seconds[pose, "over"], 0.33)
            for (pose, case), time in seconds.items() if case != "over"]
    report("Combinations", sorted(rows, key=lambda row: row.ratio))


if __name__ == "__main__":
    main()
