"""Screens to make faults in. Each has the original's picture, and draws the port with another renderer."""

import json
import random
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Iterator, Optional, Protocol

import numpy as np
from PIL import Image

from ..recordings.menus import Menu
from ..study import mistakes, programs
from ..study.cases import STYLES, Pixels

Box = tuple[int, int, int, int]  # left, top, right, bottom
Fields = dict[str, Any]


@dataclass
class PortState:
    scene: Fields
    switches: list[str]

    def copy(self) -> "PortState":
        return PortState(json.loads(json.dumps(self.scene)), list(self.switches))


class Screen(Protocol):
    original: Path
    right: PortState

    def draw(self, state: PortState) -> Pixels:
        """The port's picture."""

    def spoil(self, state: PortState, kind: str) -> None:
        """Puts a fault of that kind into one thing on the screen."""


def changed_box(a: Pixels, b: Pixels) -> Optional[Box]:
    """Around the pixels that are 8 levels off, if 40 are 32 levels off."""
    gaps = np.maximum(a, b) - np.minimum(a, b)
    gap = np.maximum(np.maximum(gaps[..., 0], gaps[..., 1]), gaps[..., 2])
    if np.count_nonzero(gap >= 32) < 40:
        return None
    rows, columns = np.flatnonzero((gap >= 8).any(axis=1)), np.flatnonzero((gap >= 8).any(axis=0))
    return int(columns[0]), int(rows[0]), int(columns[-1]) + 1, int(rows[-1]) + 1


def load_scene(path: Path) -> Fields:
    """With its pictures named in full, so that a copy can be kept anywhere."""
    scene: Fields = json.loads(path.read_text())
    for sprite in scene["sprites"].values():
        sprite["file"] = str(path.parent.resolve() / sprite["file"])
    return scene


def picture_of(sprite: Fields) -> Image.Image:
    picture = Image.open(sprite["file"]).convert("RGBA")
    x, y, width, height = sprite.get("rect", (0, 0, *picture.size))
    return picture.crop((x, y, x + width, y + height))


def plain_sprites(scene: Fields) -> Fields:
    """Pillow reads few of the pixel formats that a DDS file may have."""
    return {name: sprite for name, sprite in scene["sprites"].items() if not sprite["file"].endswith(".dds")}


def pictured(elements: list[Fields]) -> Iterator[Fields]:
    for element in elements:
        yield from pictured(element.get("children", []))
        if "sprite" in element and element["name"] != "backdrop":
            yield element


def add_extra(rng: random.Random, scene: Fields) -> None:
    width, height = scene["size"]
    names = [name for name, sprite in plain_sprites(scene).items()
             if picture_of(sprite).width < width * 2 // 3]
    place = {"t": 0, "x": rng.randrange(width - 30), "y": rng.randrange(height - 30)}
    if names:
        scene["elements"].append({"name": "extra", "sprite": rng.choice(names), "keys": [place]})


def replace_sprite(rng: random.Random, scene: Fields, element: Fields, folder: Path) -> None:
    """The element gets another sprite's picture, at the size of its own."""
    own = scene["sprites"][element["sprite"]]
    if element["sprite"] not in plain_sprites(scene):
        return
    other = rng.choice([sprite for name, sprite in plain_sprites(scene).items() if name != "backdrop"])
    # A blank stand-in would make it a missing sprite, and a copy of the screen a scaled one.
    if not picture_of(other).getchannel("A").getbbox() or picture_of(other).width >= scene["size"][0]:
        return
    path = folder / f"stand-in {rng.getrandbits(32)}.png"
    picture_of(other).resize(picture_of(own).size).save(path, compress_level=1)
    scene["sprites"]["stand-in"] = {"file": str(path), "blend": own.get("blend", "over")}
    element["sprite"] = "stand-in"


class PortedScene:
    """A scene that the OpenGL ES port draws."""

    def __init__(self, rng: random.Random, folder: Path, port: programs.Port, scene: Path, t: int,
                 original: Path) -> None:
        self.rng, self.folder, self.port, self.t, self.original = rng, folder, port, t, original
        self.style = [word for word in STYLES if rng.random() < 0.3]
        self.right = PortState(load_scene(scene), [])

    def draw(self, state: PortState) -> Pixels:
        scene, output = self.folder / "port.json", self.folder / "port.rgb"
        scene.write_text(json.dumps(state.scene))
        words = [word for switch in state.switches for word in ("-m", switch)]
        self.port.run([scene, "-t", self.t, *self.style, *words, "-o", output])
        return np.fromfile(output, np.uint8).reshape(state.scene["size"][1], -1, 3)

    def spoil(self, state: PortState, kind: str) -> None:
        # A line of text would otherwise get most of the faults.
        family = self.rng.choice([e for e in state.scene["elements"] if any(pictured([e]))])
        victim = self.rng.choice(list(pictured([family])))
        if kind == "extra":
            add_extra(self.rng, state.scene)
        elif kind == "replaced":
            replace_sprite(self.rng, state.scene, victim, self.folder)
        else:
            value = str(mistakes.KINDS[kind].value(self.rng))
            state.switches.append(str(mistakes.Mistake(kind, value, victim["name"])))


def random_menu(rng: random.Random, folder: Path, build: Path, port: programs.Port,
                art: list[Path]) -> Screen:
    """The reference renderer draws its original."""
    scene, t = Menu(rng, folder, art, 120).write(False).path, rng.randint(60, 100)
    programs.render(build, scene, folder / "reference.png", t)
    return PortedScene(rng, folder, port, scene, t, folder / "reference.png")


class TracedFrame:
    """A frame of a game. A driver drew the original, and the reference renderer draws the traced calls."""

    def __init__(self, rng: random.Random, folder: Path, build: Path, trace: Path, t: int,
                 original: Path) -> None:
        self.rng, self.folder, self.build, self.original = rng, folder, build, original
        exported = build / "pairs" / "frames" / f"{trace.stem}-{t}"
        if not exported.exists():
            partial = exported.with_name("partial")
            shutil.rmtree(partial, ignore_errors=True)
            subprocess.run([build / "blitref", "export", trace, "-t", str(t), "-o", partial], check=True,
                           capture_output=True)
            partial.rename(exported)
        self.right = PortState(load_scene(next(exported.glob("*.json"))), [])

    def draw(self, state: PortState) -> Pixels:
        scene = self.folder / "port.json"
        scene.write_text(json.dumps(state.scene))
        command = [self.build / "blitref", "render", scene, "-t", "0", "-o", "-", "--threads", "1"]
        drawn = subprocess.run(list(map(str, command)), check=True, capture_output=True)
        return np.frombuffer(drawn.stdout, np.uint8).reshape(state.scene["size"][1], -1, 3)

    def things(self, scene: Fields) -> list[list[Fields]]:
        """Draws that follow each other from one picture and in one row, as a line of text does, are one."""
        things: list[list[Fields]] = []
        last = ("", 0.0)
        for element in (element for element in scene["elements"] if "sprite" in element):
            own = (scene["sprites"][element["sprite"]]["file"], element.get("keys", [{}])[0].get("y", 0))
            if own[0] != last[0] or abs(own[1] - last[1]) > 8:
                things.append([])
            things[-1].append(element)
            last = own
        return things

    def centre_of(self, state: PortState, thing: list[Fields]) -> list[float]:
        elements = state.scene["elements"]
        without = {**state.scene, "elements": [element for element in elements if element not in thing]}
        box = changed_box(self.draw(state), self.draw(PortState(without, []))) or (0, 0, 0, 0)
        return [(box[0] + box[2]) / 2, (box[1] + box[3]) / 2]

    def pose(self, kind: str) -> Fields:
        value = str(mistakes.KINDS[kind].value(self.rng)) if kind != "missing" else "0"
        if kind == "flip":
            return {"scale": [-1, 1] if value == "x" else [1, -1]}
        numbers = [float(word) for word in value.split(",") if not word.isalpha()]
        if not numbers:
            return {}
        if kind == "tint":
            return {"tint": "#" + bytes(int(number) for number in numbers).hex()}
        if kind in ("alpha", "missing"):
            return {"alpha": int(numbers[0])}
        return {"scale": numbers} if kind == "scale" else {"x": numbers[0], "y": numbers[1]}

    def spoil(self, state: PortState, kind: str) -> None:
        things, elements = self.things(state.scene), state.scene["elements"]
        if not things:
            return
        thing = self.rng.choice(things)
        if kind == "extra":
            add_extra(self.rng, state.scene)
        elif kind == "replaced":
            replace_sprite(self.rng, state.scene, self.rng.choice(thing), self.folder)
        elif kind == "filter":
            for element in thing:
                element["filter"] = "bilinear" if element.get("filter") == "nearest" else "nearest"
        else:
            pose = self.pose(kind)
            pivot = self.centre_of(state, thing) if "scale" in pose else [0, 0]
            for element in thing:
                elements[elements.index(element)] = {
                    "name": f"around {element['name']}", "children": [element], "pivot": pivot,
                    "keys": [{"t": 0, **pose}]}
