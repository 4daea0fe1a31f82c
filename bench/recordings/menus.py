"""Random animated menus from games' art: a backdrop, a logo, a column of buttons, a cursor and effects."""

import json
import random
import shutil
from pathlib import Path
from typing import Any

from PIL import Image

from ..study import art
from ..study.scenes import Composer, Element, Scene, random_color

SIZES = [*[(320, 180)] * 4, (256, 224), (320, 240), (384, 216), (480, 270)]
BACKDROPS = ["Splash.bmp", "screen2.png", "flatstars1.png", "jupiter.png", "gndMetalBase01.png"]
LOGOS = ["logo-outline.png", "loading3.png", "enemy05.png", "enemy06.png", "mount1.png"]
LABELS = ["goldfont.png", "icefont2.png", "deluxe.png"]
CURSORS = ["Arowr-01.bmp", "crosshair.png", "life.png", "icon32.png", "useItem00.png"]
GLOWS = ["superBomb.png", "enemyExplo.png", "sun.png", "v-sun.png", "powerUpShield.png"]

Keys = list[dict[str, Any]]


class Menu:
    def __init__(self, rng: random.Random, folder: Path, game_art: list[Path], length: int) -> None:
        self.rng, self.folder, self.length = rng, folder, length
        self.composer = Composer(rng, folder, game_art)
        self.art = {path.name: path for path in game_art}
        self.width, self.height = rng.choice(SIZES)

    def sprite(self, name: str, files: list[str], width: int, height: int) -> art.Sprite:
        """At most that much of one of the files, or a painted picture where there is no game art."""
        rng, stem = self.rng, self.folder / name
        source = self.art.get(rng.choice(files))
        if source is None:
            sprite = art.painted_sprite(rng, stem, width, height)
        else:
            copy = Path(shutil.copyfile(source, stem.with_suffix(source.suffix)))
            with Image.open(copy) as picture:
                spare_x, spare_y = max(picture.width - width, 0), max(picture.height - height, 0)
                sprite = art.Sprite(picture.width - spare_x, picture.height - spare_y, {"file": copy.name},
                                    picture.mode == "P")
            sprite.fields["rect"] = [rng.randint(0, spare_x), spare_y // 2, sprite.width, sprite.height]
            if source.name.startswith("Arow"):
                sprite.fields["key"] = 0
        self.composer.sprites[name] = sprite
        return sprite

    def backdrop(self) -> Element:
        if self.art and self.rng.random() < 0.75:
            sprite = self.sprite("backdrop", BACKDROPS, self.width, self.height)
        else:
            sprite = art.backdrop(self.rng, self.folder / "backdrop", self.width, self.height)
            self.composer.sprites["backdrop"] = sprite
        keys = [{"t": 0, "scale": [self.width / sprite.width, self.height / sprite.height]}]
        return Element({"name": "backdrop", "sprite": "backdrop", "keys": keys}, sprite)

    def entrance(self, x: int, y: int, start: int) -> Keys:
        """Slides, fades or grows into its place."""
        rng = self.rng
        rest: dict[str, Any] = {"x": x, "y": y, "alpha": 255}
        away: dict[str, Any] = rng.choice([
            {"x": x + rng.choice([-1, 1]) * rng.randint(40, 200)}, {"y": y - rng.randint(30, 90)},
            {"alpha": 0}, {"alpha": 0, "y": y + rng.randint(8, 30)}, {"alpha": 0, "scale": 0.4}])
        arrival = min(start + rng.randint(15, 45), self.length - 1)
        return [{"t": start, **rest, **away}, {"t": arrival, **rest, **dict.fromkeys({"scale"} & {*away}, 1)}]

    def logo(self) -> Element:
        sprite = self.sprite("logo", LOGOS, self.width * 5 // 8, self.height // 3)
        keys = self.entrance((self.width - sprite.width) // 2, self.height // 16, self.rng.choice([0, 0, 6]))
        pivot = [sprite.width / 2, sprite.height / 2]
        return Element({"name": "logo", "sprite": "logo", "pivot": pivot, "keys": keys}, sprite)

    def buttons(self, x: int, y: int) -> Element:
        rng, children = self.rng, []
        plate = {"alpha": rng.choice([255, 200, 128]), "tint": random_color(rng, 0, 160)}
        for row in range(3):
            sprite = self.sprite(f"label{row}", LABELS, rng.randint(60, 104), 18)
            children += [
                Element({"name": f"plate{row}", "fill": [116, 22],
                         "keys": [{"t": 0, "y": 26 * row, **plate}]}),
                Element({"name": f"label{row}", "sprite": f"label{row}",
                         "keys": [{"t": 0, "x": 6, "y": 26 * row + 2}]}, sprite)]
        return Element({"name": "buttons", "children": [child.fields for child in children],
                        "keys": self.entrance(x, y, rng.randint(0, self.length // 2))}, children=children)

    def cursor(self, x: int, y: int) -> Element:
        sprite = self.sprite("cursor", CURSORS, 54, 32)
        start = self.rng.randint(self.length // 2, self.length - 16)
        keys = [{"t": start, "x": x - sprite.width - 4, "y": y}, {"t": start + 12, "y": y + 52}]
        return Element({"name": "cursor", "sprite": "cursor", "keys": keys}, sprite)

    def glow(self) -> Element:
        rng = self.rng
        sprite = self.sprite("glow", GLOWS, 128, 128)
        sprite.fields["blend"] = "add"
        period = rng.randint(30, self.length)
        place = {"x": rng.randint(-20, self.width - 90), "y": rng.randint(-20, self.height - 90)}
        keys = rng.choice([
            [{"t": 0, **place, "alpha": 60}, {"t": period // 2, "alpha": 255}, {"t": period, "alpha": 60}],
            [{"t": 0, **place, "rotate": 0}, {"t": period, "rotate": 360}]])
        return Element({"name": "glow", "sprite": "glow", "pivot": [sprite.width / 2, sprite.height / 2],
                        "loop": period, "keys": keys}, sprite)

    def fade(self, slow: bool) -> Element:
        rng, last = self.rng, self.length - 1
        if slow:
            first, second = rng.sample([0, rng.choice([60, 120, 255])], 2)
            alphas = [(0, first), (last, second)]
        else:
            opening, closing = [(0, 255), (rng.randint(8, 24), 0)], [(last - 15, 0), (last, 230)]
            alphas = rng.choice([opening, opening, closing, opening + closing])
        keys = [{"t": t, "tint": "#000000", "alpha": alpha} for t, alpha in alphas]
        return Element({"name": "fade", "fill": [self.width, self.height], "keys": keys})

    def elements(self, slow_fade: bool) -> list[Element]:
        rng = self.rng
        x, y = rng.randint(64, self.width - 124), self.height - rng.randint(84, 100)
        top = [self.backdrop()] if rng.random() < 0.85 else []
        top += [self.glow()] if rng.random() < 0.6 else []
        top += [self.logo(), self.buttons(x, y), self.cursor(x, y)]
        top += [self.composer.element(rng.uniform(0.1, 0.9) * self.width, rng.uniform(0.1, 0.9) * self.height)
                for _ in range(rng.randint(0, 3))]
        if slow_fade and rng.random() < 0.3:  # The fade is then the only sign of the time.
            for element in (member for element in top for member in element.family()):
                keys = element.fields["keys"]
                element.fields["keys"] = [{**{name: key[name] for key in keys for name in key}, "t": 0}]
        return top + ([self.fade(slow_fade)] if slow_fade or rng.random() < 0.4 else [])

    def write(self, slow_fade: bool) -> Scene:
        top = self.elements(slow_fade)
        document = {
            "blitref": 1, "size": [self.width, self.height], "length": self.length,
            "background": self.rng.choice(["#000000", random_color(self.rng, 0, 80)]),
            "sprites": {name: sprite.fields for name, sprite in self.composer.sprites.items()},
            "elements": [element.fields for element in top],
        }
        path = self.folder / "scene.json"
        path.write_text(json.dumps(document, indent=1))
        return Scene(path, 0, [member for element in top for member in element.family()])
