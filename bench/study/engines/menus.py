"""Random menus as lists of sprites, and the mistakes that a port may make in one."""

import json
import random
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Optional

from PIL import Image

from .. import art

WIDTH, HEIGHT = 320, 240
Color = tuple[int, int, int]


@dataclass(frozen=True)
class Draw:
    """A rect of a picture, or a fill of that size, stretched over a box and turned about its centre."""
    name: str
    picture: Optional[Path]
    rect: tuple[int, int, int, int]
    x: float
    y: float
    width: float
    height: float
    degrees: float = 0
    alpha: int = 255
    additive: bool = False
    color: Color = (255, 255, 255)

    def scaled(self, factor: float) -> "Draw":
        return replace(self, x=self.x + self.width * (1 - factor) / 2, width=self.width * factor,
                       y=self.y + self.height * (1 - factor) / 2, height=self.height * factor)


@dataclass(frozen=True)
class Menu:
    background: Color
    draws: tuple[Draw, ...]


def sprite(rng: random.Random, folder: Path, name: str, game_art: list[Path]) -> Draw:
    pictures = [path for path in game_art if path.suffix == ".png"]
    if pictures and rng.random() < 0.6:
        made = art.game_sprite(rng, pictures, folder / name, rng.randint(24, 96))
    else:
        made = art.painted_sprite(rng, folder / name, rng.randint(26, 90), rng.randint(26, 90))
    left, top = made.fields.get("rect", [0, 0])[:2]
    moving = rng.random() < 0.3
    x, y = (round(rng.uniform(0, side - 70), 2 if moving else 0) for side in (WIDTH, HEIGHT))
    scale = rng.choice([1, 1, 1, 2, 1.5, 0.5, round(rng.uniform(0.35, 1.8), 2)])
    stretched = rng.random() < 0.1  # as the side of a panel is
    return Draw(name, folder / made.fields["file"], (left, top, made.width, made.height), x, y,
                rng.randint(100, 200) if stretched else made.width * scale, made.height * scale,
                rng.randint(-80, 80) if rng.random() < 0.2 else 0,
                rng.choice([255, 255, rng.randint(90, 240)]), made.fields.get("blend") == "add")


def label(rng: random.Random, folder: Path) -> list[Draw]:
    """A row of glyphs from one atlas."""
    width, height, cells = rng.randint(8, 12), rng.randint(12, 16), 16
    art.save_painted(rng, art.lettering(rng, width * cells, height), folder / "font.png")
    x, y = rng.randrange(WIDTH - 120), rng.randrange(HEIGHT - height)
    return [Draw(f"glyph{i}", folder / "font.png", (rng.randrange(cells) * width, 0, width, height),
                 x + i * width, y, width, height) for i in range(rng.randint(4, 10))]


def compose(rng: random.Random, folder: Path, game_art: list[Path]) -> Menu:
    draws = [sprite(rng, folder, f"sprite{i}", game_art) for i in range(rng.randint(4, 9))]
    color = (rng.randrange(256), rng.randrange(256), rng.randrange(256))
    size = rng.randint(60, 200), rng.randint(10, 30)
    bar = Draw("bar", None, (0, 0, *size), rng.randrange(100), rng.randrange(200) + rng.choice([0, 0, 0.3]),
               *size, alpha=rng.randint(60, 255), color=color)
    draws.insert(rng.randrange(len(draws)), bar)
    draws += label(rng, folder)
    if rng.random() < 0.6:
        size = WIDTH, HEIGHT - 40
        art.backdrop(rng, folder / "backdrop", *size)
        draws.insert(0, Draw("backdrop", folder / "backdrop.png", (0, 0, *size), 0, 0, *size))
    return Menu((rng.randrange(64), rng.randrange(64), rng.randrange(96)), tuple(draws))


def write_scene(menu: Menu, path: Path) -> None:
    elements = []
    for draw in menu.draws:
        width, height = draw.rect[2:]
        key = {"t": 0, "x": draw.x + (draw.width - width) / 2, "y": draw.y + (draw.height - height) / 2,
               "scale": [draw.width / width, draw.height / height], "rotate": draw.degrees,
               "alpha": draw.alpha, "tint": "#" + bytes(draw.color).hex()}
        shown: dict[str, Any] = {"sprite": draw.name} if draw.picture else {"fill": [width, height]}
        elements.append({"name": draw.name, **shown, "pivot": [width / 2, height / 2], "keys": [key],
                         "blend": "add" if draw.additive else "over"})
    sprites = {draw.name: {"file": draw.picture.name, "rect": draw.rect}
               for draw in menu.draws if draw.picture}
    path.write_text(json.dumps({"blitref": 1, "size": [WIDTH, HEIGHT], "sprites": sprites,
                                "elements": elements, "background": "#" + bytes(menu.background).hex()}))


MISTAKES = ["missing", "blend", "alpha", "offset", "scale", "rotation", "twice", "order", "sprite",
            "source-rect", "background"]


def spoil(rng: random.Random, menu: Menu, cause: str) -> tuple[Menu, Optional[str]]:
    """The menu with that mistake, and the element that has it. It may change nothing."""
    if cause == "background":
        return replace(menu, background=(rng.randrange(256), rng.randrange(256), rng.randrange(256))), None
    sprites = [draw for draw in menu.draws if draw.name.startswith("sprite")]
    draw, other = rng.sample(sprites, 2)
    assert draw.picture
    left, top, width, height = draw.rect
    with Image.open(draw.picture) as picture:
        step = min(picture.width - left - width, 2)
    instead: dict[str, list[Draw]] = {
        "missing": [],
        "order": [],
        "blend": [replace(draw, additive=not draw.additive)],
        "alpha": [replace(draw, alpha=int(draw.alpha * rng.uniform(0.3, 0.7)))],
        "offset": [replace(draw, x=draw.x + rng.choice([-9, -3, 2, 5]), y=draw.y + rng.randint(-4, 4))],
        "scale": [draw.scaled(rng.choice([0.5, 0.8, 1.25, 1.5]))],
        "rotation": [replace(draw, degrees=draw.degrees + rng.choice([-30, -8, 12, 45]))],
        "twice": [draw, draw],
        "sprite": [draw if draw.degrees else replace(draw, picture=other.picture, rect=other.rect,
                                                     width=draw.width * other.rect[2] / width,
                                                     height=draw.height * other.rect[3] / height)],
        "source-rect": [replace(draw, rect=(left + step, top, width, height))],
    }
    draws = [new for old in menu.draws for new in (instead[cause] if old is draw else [old])]
    return replace(menu, draws=(*draws, *[draw] * (cause == "order"))), draw.name
