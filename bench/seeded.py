"""Inputs that nobody has tuned to: scenes of any size, fresh from a seed."""

import json
import os
import random
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from .study import art
from .timing import work_folder


def seed() -> int:
    """run.sh chooses one, unless SEED is in the environment."""
    return int(os.environ["SEED"])


@dataclass
class Shape:
    name: str
    width: int
    height: int
    elements: int
    frames: int
    notes: int = 0  # pages of claims


SMALL = Shape("small", 320, 240, 5, 10, 2)
USUAL = Shape("usual", 1280, 720, 50, 60, 20)
LARGE = Shape("large", 3840, 2160, 5000, 10, 2000)
LONG = Shape("long", 320, 240, 5, 36000)
SHAPES = [SMALL, USUAL, LARGE, LONG]


def write_scene(shape: Shape, seed: int) -> Path:
    """A backdrop, up to twenty sprites that move, turn and fade, and 8x8 glyphs for the rest."""
    rng, folder = random.Random(seed), work_folder(f"seeded/{shape.name}")
    sprites = {"backdrop": art.backdrop(rng, folder / "backdrop", shape.width, shape.height).fields}
    for i in range(4):
        side = rng.randrange(shape.height // 8, shape.height // 3)
        sprites[f"art{i}"] = art.painted_sprite(rng, folder / f"art{i}", side, side).fields
    art.save_painted(rng, art.lettering(rng, 8 * 64, 8), folder / "font.png")
    sprites |= {f"glyph{i}": {"file": "font.png", "rect": [8 * i, 0, 8, 8]} for i in range(64)}

    def place() -> dict[str, float]:
        return {"x": rng.randrange(shape.width * 7 // 8), "y": rng.randrange(shape.height * 7 // 8)}

    elements: list[dict[str, object]] = [{"name": "backdrop", "sprite": "backdrop"}]
    for i in range(1, shape.elements):
        keys: list[dict[str, float]] = [{"t": 0, **place()}]
        if i <= 20:
            keys += [{"t": t, "x": keys[0]["x"] + rng.randrange(40), "alpha": rng.randrange(100, 256),
                      "rotate": rng.randrange(60) * (i % 3 == 0), "scale": 1 + rng.random() * (i % 4 == 0)}
                     for t in np.linspace(0, shape.frames, 2 + shape.frames // 30)[1:].round()]
        sprite = f"art{i % 4}" if i <= 20 else f"glyph{rng.randrange(64)}"
        elements.append({"name": f"e{i}", "sprite": sprite, "keys": keys})
    path = folder / "scene.json"
    path.write_text(json.dumps({"blitref": 1, "size": [shape.width, shape.height], "length": shape.frames,
                                "sprites": sprites, "elements": elements}))
    return path
