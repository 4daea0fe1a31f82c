"""Random scenes in the manner of game screens: a backdrop, panels, glows, icons and groups, many moving."""

import json
import random
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Optional

from . import art

SIZES = [(160, 120), (256, 192), (256, 224), (320, 180), (320, 240), (301, 173)]
RARE_BLENDS = [["DESTCOLOR", "ZERO"], ["ONE", "INVSRCCOLOR"], ["SRCALPHA", "INVSRCALPHA"],
               ["SRCALPHA", "ONE"]]
LENGTH = 60


@dataclass
class Element:
    fields: dict[str, Any]  # as in the scene file
    sprite: Optional[art.Sprite] = None
    children: list["Element"] = field(default_factory=list)

    @property
    def name(self) -> str:
        return str(self.fields["name"])

    @property
    def blend(self) -> Any:
        """None for a group."""
        inherited = self.sprite.fields.get("blend", "over") if self.sprite else "over"
        return None if self.children else self.fields.get("blend", inherited)

    def family(self) -> list["Element"]:
        return [self, *(member for child in self.children for member in child.family())]

    def declares(self, name: str) -> bool:
        return any(name in key for key in self.fields["keys"])


@dataclass
class Scene:
    path: Path
    t: float
    elements: list[Element]  # nested ones too


def random_color(rng: random.Random, low: int = 0, high: int = 255) -> str:
    return "#" + bytes(rng.randint(low, high) for _ in range(3)).hex()


class Composer:
    def __init__(self, rng: random.Random, folder: Path, game_art: list[Path]) -> None:
        self.rng, self.folder, self.game_art = rng, folder, game_art
        self.sprites: dict[str, art.Sprite] = {}
        self.count = 0

    def chance(self, share: float) -> bool:
        return self.rng.random() < share

    def sprite(self) -> str:
        rng = self.rng
        reusable = [name for name in self.sprites if name != "backdrop"]
        if reusable and self.chance(0.2):
            return rng.choice(reusable)
        name = f"picture{len(self.sprites)}"
        stem = self.folder / name
        if self.game_art and self.chance(0.8):
            self.sprites[name] = art.game_sprite(rng, self.game_art, stem, rng.choice([48, 64, 128]))
        elif self.chance(0.25):
            self.sprites[name] = art.pixel_art(rng, stem, rng.randint(12, 48), rng.randint(12, 48))
        else:
            self.sprites[name] = art.painted_sprite(rng, stem, rng.randint(8, 110), rng.randint(8, 80))
        return name

    def value(self, name: str, near: dict[str, float]) -> Any:
        rng = self.rng
        if name in near:
            whole = round(near[name] + rng.uniform(-30, 30))
            return whole + rng.choice([0] * 8 + [0.5, round(rng.random(), 2)])
        if name == "scale":
            factor = rng.choice([0.5, 1, 1.5, 2, 3, round(rng.uniform(0.4, 2), 2),
                                 round(rng.uniform(0.8, 1.3), 2)])
            return rng.choice([factor] * 6 + [[factor, round(rng.uniform(0.5, 2), 2)], [-factor, factor]])
        if name == "rotate":
            return rng.choice([0, 45, 90, 180, 360, rng.randint(-180, 180), round(rng.uniform(-30, 30), 1)])
        if name == "alpha":
            return rng.choice([0, 128, 255, 255, *(rng.randint(40, 255) for _ in range(5))])
        return random_color(rng, 40)

    def keys(self, x: float, y: float, tinted: bool) -> list[dict[str, Any]]:
        rng, near = self.rng, {"x": x, "y": y}
        shares = {"x": 1, "y": 1, "scale": 0.35, "rotate": 0.25, "alpha": 0.5, "tint": 1 if tinted else 0.25}
        used = [name for name, share in shares.items() if self.chance(share)]
        moving = rng.sample(used, rng.randint(1, min(3, len(used)))) if self.chance(0.55) else []
        times = sorted(rng.sample(range(1, LENGTH), rng.randint(1, 3))) if moving else []
        return [{"t": t, **{name: self.value(name, near) for name in (moving if t else used)}}
                for t in [0, *times]]

    def element(self, x: float, y: float, depth: int = 0) -> Element:
        """An element with its centre near (x, y)."""
        rng = self.rng
        self.count += 1
        kind = rng.choices(["sprite", "fill", "group"], [75, 12, 13 if depth < 2 else 0])[0]
        element = Element({"name": f"{kind}{self.count}"})
        fields, width, height = element.fields, 0, 0
        if kind == "group":
            element.children = [self.element(rng.uniform(-25, 25), rng.uniform(-20, 20), depth + 1)
                                for _ in range(rng.randint(2, 3))]
            fields["children"] = [child.fields for child in element.children]
        elif kind == "fill":
            width, height = fields["fill"] = [rng.randint(3, 140), rng.randint(2, 50)]
        else:
            fields["sprite"] = self.sprite()
            element.sprite = self.sprites[fields["sprite"]]
            width, height = element.sprite.width, element.sprite.height
            if self.chance(0.15):
                fields["filter"] = rng.choice(["nearest", "nearest", "bilinear"])
        if kind != "group" and self.chance(0.08):
            fields["blend"] = rng.choice(["add", "add", "over", *RARE_BLENDS])
        fields["keys"] = self.keys(x - width / 2, y - height / 2, kind == "fill")
        if (element.declares("scale") or element.declares("rotate")) and self.chance(0.8):
            center = [width / 2, height / 2]
            fields["pivot"] = rng.choice([center] * 3 + [[rng.randint(0, 30), rng.randint(0, 30)]])
        if fields["keys"][-1]["t"] > 5 and self.chance(0.2):
            fields["loop"] = fields["keys"][-1]["t"]
        return element


def compose(rng: random.Random, folder: Path, game_art: list[Path]) -> Scene:
    """Writes scene.json and its pictures into `folder`. With `game_art`, most sprites come from it."""
    composer = Composer(rng, folder, game_art)
    width, height = rng.choice(SIZES)
    top = []
    if composer.chance(0.65):
        shrink = rng.choice([1, 1, 1, 2, 4])
        sprite = art.backdrop(rng, folder / "backdrop", -(-width // shrink), -(-height // shrink))
        composer.sprites["backdrop"] = sprite
        keys = [{"t": 0, "scale": shrink}]
        top.append(Element({"name": "backdrop", "sprite": "backdrop", "keys": keys}, sprite))
    for _ in range(rng.randint(20, 30) if composer.chance(0.05) else rng.randint(3, 11)):
        top.append(composer.element(rng.uniform(0.1, 0.9) * width, rng.uniform(0.1, 0.9) * height))
    document = {
        "blitref": 1, "size": [width, height], "length": LENGTH,
        "background": rng.choice(["#000000", random_color(rng, 0, 80), random_color(rng)]),
        "arithmetic": "round" if composer.chance(0.15) else "truncate",
        "sprites": {name: sprite.fields for name, sprite in composer.sprites.items()},
        "elements": [element.fields for element in top],
    }
    path = folder / "scene.json"
    path.write_text(json.dumps(document, indent=1))
    t = rng.randrange(3, 45) + rng.choice([0] * 9 + [0.5])
    return Scene(path, t, [member for element in top for member in element.family()])
