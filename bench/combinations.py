"""Each blend, filter and kind of arithmetic, beside plain `over` in the same pose; layers by size."""

import itertools
import json
import random
from typing import Any

from . import seeded
from .study import art
from .table import Row, report
from .timing import Cost, call, call_cost, on_cores, work_folder

Fields = dict[str, Any]

WIDTH, HEIGHT = 1280, 720
LAYERS = [(WIDTH, HEIGHT), (320, 240), (80, 80), (16, 16), (8, 8)]
POSES: dict[str, dict[str, float]] = {"1:1": {}, "scaled": {"scale": 1.3}, "rotated": {"rotate": 20}}

# What each case changes: in the scene, the element and its key.
CASES: dict[str, tuple[Fields, Fields, Fields]] = {
    "over": ({}, {}, {}),
    "add": ({}, {"blend": "add"}, {}),
    "nearest": ({}, {"filter": "nearest"}, {}),
    "tinted, rounding": ({"arithmetic": "round"}, {}, {"tint": "#80c0ff"}),
    "multiply": ({}, {"blend": ["DESTCOLOR", "ZERO"]}, {}),
    "premultiplied art": ({}, {"blend": ["ONE", "INVSRCALPHA"]}, {}),
    "subtract, rounding": ({"arithmetic": "round"}, {"blend": ["SRCALPHA", "ONE", "REVSUBTRACT"]}, {}),
    "maximum": ({}, {"blend": ["ONE", "ONE", "MAX"]}, {}),
}


def write_art(width: int, height: int) -> None:
    rng = random.Random(seeded.seed())
    alpha = 0.1 + 0.8 * art.noise(rng, width, height, 9)
    art.save_painted(rng, alpha, work_folder("combinations") / "art.png")


def drawing_cost(elements: list[Fields], **scene: Any) -> Cost:
    path = work_folder("combinations") / "scene.json"
    path.write_text(json.dumps({
        "blitref": 1, "size": [WIDTH, HEIGHT], "sprites": {"art": {"file": "art.png"}}, **scene,
        "elements": [{"name": "layer", "sprite": "art", **element} for element in elements]}))
    return call_cost(on_cores(1, call("draw", scene=path)))


def combination_rows() -> list[Row]:
    write_art(256, 256)
    costs = {}
    for (pose, placed), (case, (scene, element, key)) in itertools.product(POSES.items(), CASES.items()):
        keys: list[Fields] = [{"t": 0, "x": 100, "alpha": 200, **placed, **key}]
        costs[pose, case] = drawing_cost([{"keys": keys, **element}] * 50, **scene)
    return [Row(f"{pose}, {case}", cost, "over", costs[pose, "over"], 0.33)
            for (pose, case), cost in costs.items() if case != "over"]


def layer_rows(sizes: list[tuple[int, int]]) -> list[Row]:
    """The canvas, covered once by layers of each size."""
    costs = []
    for width, height in sizes:
        write_art(width, height)
        costs.append(drawing_cost([{"keys": [{"t": 0, "x": x, "y": y, "alpha": 200}]}
                                   for y in range(0, HEIGHT, height) for x in range(0, WIDTH, width)]))
    return [Row(f"A canvas of {width}x{height} layers", cost, "one full-screen layer", costs[0])
            for (width, height), cost in zip(sizes[1:], costs[1:])]


if __name__ == "__main__":
    report("Combinations", combination_rows())
    report("Layers", layer_rows(LAYERS))
