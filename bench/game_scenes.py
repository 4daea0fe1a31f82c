"""The scenes that are timed: single sprites, and a title screen made of Debian's game art."""

import json
import random
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from .study.art import fetch_game_art
from .timing import work_folder

TITLE_FRAMES = 600
SPRITES = ["stars1.png", "jupiter.png", "sun.png", "v-sun.png", "superBomb.png", "enemy05.png",
           "enemyExplo.png", "logo-outline.png", "deluxe.png", "loading3.png"]

Fields = dict[str, Any]


def art(name: str) -> Path:
    folder = work_folder("art")
    fetch_game_art(folder)
    return next(folder.glob(f"*/**/{name}"))


def write_scene(name: str, layers: list[tuple[Fields, Fields]], length: int = 1) -> Path:
    """Each layer is a sprite and the element that draws it."""
    path = work_folder("scenes") / f"{name}.json"
    path.write_text(json.dumps({
        "blitref": 1, "size": [1280, 720], "length": length,
        "sprites": {str(i): sprite for i, (sprite, _) in enumerate(layers)},
        "elements": [{"name": str(i), "sprite": str(i), **element} for i, (_, element) in enumerate(layers)],
    }, default=str))
    return path


def test_sprite(dense: bool, indexed: bool) -> Fields:
    """Dense is 512x512 noise with every alpha; the other is a real logo, 74% transparent."""
    noise = np.random.default_rng(1).integers(0, 256, (512, 512, 4), dtype=np.uint8)
    pixels = noise if dense else np.array(Image.open(art("logo-outline.png")))
    picture = Image.fromarray(pixels)
    if indexed:
        indices = np.where(pixels[..., 3] < (64 if dense else 1), 0, pixels[..., 1] | 1).astype(np.uint8)
        picture = Image.frombytes("P", picture.size, indices.tobytes())
        picture.putpalette(noise[0, :256, :3].tobytes())
    path = work_folder("scenes") / f"sprite-{dense}-{indexed}.png"
    picture.save(path)
    return {"file": path, **({"key": 0} if indexed else {})}


def moving(start: Fields, end: Fields, **element: Any) -> Fields:
    return {**element, "keys": [{"t": 0, **start}, {"t": element.get("loop", TITLE_FRAMES), **end}]}


def backdrop(width: int) -> Path:
    path = work_folder("scenes") / f"backdrop-{width}.png"
    Image.open(art("Splash.bmp")).convert("RGB").resize((width, 720), Image.BICUBIC).save(path)
    return path


def seeded_frame(seed: str) -> Path:
    """A backdrop and 4 to 20 sprites, of which a share that is chosen too is scaled or turned."""
    rng = random.Random(seed)
    transformed = rng.random() / 2
    layers: list[tuple[Fields, Fields]] = [({"file": backdrop(1280)}, {})]
    for name in rng.choices(SPRITES, k=rng.randint(4, 20)):
        key: Fields = {"t": 0, "x": rng.randrange(1100), "y": rng.randrange(600),
                       "alpha": rng.choice([255, rng.randrange(40, 255)])}
        if rng.random() < transformed:
            key |= {"scale": rng.uniform(0.7, 2), "rotate": rng.choice([0, 0, rng.randrange(360)])}
        layers.append(({"file": art(name), "blend": rng.choice(["over", "over", "add"])}, {"keys": [key]}))
    return write_scene("seeded-frame", layers)


def title(scrolling: bool) -> Path:
    """Thirteen sprites, most of them moving. A scrolling background changes every pixel of every frame."""
    background = backdrop(1280 + TITLE_FRAMES * scrolling)

    def over(name: str) -> Fields:
        return {"file": art(name)}

    def add(name: str) -> Fields:
        return {"file": art(name), "blend": "add"}

    return write_scene(f"title-{'scrolling' if scrolling else 'still'}", [
        ({"file": background}, moving({}, {"x": -TITLE_FRAMES * scrolling})),
        (add("stars1.png"), moving({"x": 40, "y": 20, "alpha": 160}, {})),
        (over("jupiter.png"), moving({"x": 800, "y": 260}, {})),
        (add("sun.png"),
         moving({"x": 140, "y": 90, "scale": 1.3, "alpha": 120}, {"scale": 1.7, "alpha": 255},
                pivot=[128, 128], loop=130)),
        (add("v-sun.png"), moving({"x": 940, "y": 40}, {"rotate": 360}, pivot=[128, 128], loop=240)),
        (add("superBomb.png"),
         moving({"x": 470, "y": 170, "scale": 1.5, "alpha": 255}, {"alpha": 40}, loop=70)),
        (add("superBomb.png"), moving({"x": 700, "y": 200, "alpha": 40}, {"alpha": 255}, loop=50)),
        (over("enemy05.png"), moving({"x": 60, "y": 470}, {"x": 660})),
        (add("enemyExplo.png"),
         moving({"x": 300, "y": 420, "alpha": 255}, {"rotate": 90, "scale": 2, "alpha": 30},
                pivot=[32, 32], loop=40)),
        (over("logo-outline.png"), moving({"x": 329, "y": 150, "scale": 1.5}, {})),
        (over("deluxe.png"), moving({"x": 500, "y": 350, "alpha": 60}, {"alpha": 255}, loop=60)),
        (over("loading3.png"), moving({"x": 390, "y": 500, "alpha": 170}, {})),
        ({**over("Arowl-01.bmp"), "key": 0}, moving({"x": 320, "y": 580}, {"x": 340}, loop=20)),
    ], TITLE_FRAMES)
