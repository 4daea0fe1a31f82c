"""The mistakes to choose from: for each cause, which elements can suffer it, and how badly."""

import random
from dataclasses import dataclass
from typing import Callable, Optional

from .scenes import Element, Scene


@dataclass(frozen=True)
class Mistake:
    switch: str
    value: str
    target: Optional[str]  # an element or a class, as the port spells it; None: everything

    @property
    def cause(self) -> str:
        """What `verify` should call it."""
        return self.switch.removeprefix("frame-")

    def __str__(self) -> str:
        value = f"={self.value}" if self.value else ""
        return self.switch + value + (f"@{self.target}" if self.target else "")


@dataclass(frozen=True)
class Kind:
    value: Callable[[random.Random], object] = lambda rng: ""
    fits: Optional[Callable[[Element], object]] = None  # None: it is the whole frame's
    everywhere: float = 0.3  # how often all elements, or a class, suffer it and not one


def one_of(*values: object) -> Callable[[random.Random], object]:
    return lambda rng: rng.choice(values)


def anything(element: Element) -> bool:
    return True


def drawn(element: Element) -> bool:
    return not element.children


def pictured(element: Element) -> bool:
    return element.sprite is not None


def premultiplied(element: Element) -> bool:
    return element.blend in ("over", "add")


def keyed(element: Element) -> bool:
    return element.sprite is not None and "key" in element.sprite.fields


def indexed(element: Element) -> bool:
    return element.sprite is not None and element.sprite.indexed


def moving(element: Element) -> bool:
    return len(element.fields["keys"]) > 1


def offset(rng: random.Random) -> str:
    reach = rng.choice([2, 2, 6, 6, 24])
    x, y = rng.choice([-1, 1]) * rng.randint(1, reach), rng.randint(-reach, reach)
    return rng.choice([f"{x},{y}", f"{y},{x}"])


def scale(rng: random.Random) -> str:
    factor = rng.choice([0.5, 2, round(rng.uniform(0.7, 0.96), 2), round(rng.uniform(1.04, 1.4), 2)])
    return rng.choice(["ignored", f"{factor},{factor}", f"{factor},{factor}", f"{factor},1"])


def rotation(rng: random.Random) -> object:
    return rng.choice(["reversed", "reversed", "ignored", "radians", rng.randint(-40, 40)])


def tint(rng: random.Random) -> str:
    return rng.choice(["255,255,255", "swapped", ",".join(str(rng.randint(60, 255)) for _ in range(3))])


KINDS = {
    "blend": Kind(one_of(*["other"] * 5, "opaque"), premultiplied),
    "missing": Kind(fits=anything, everywhere=0.1),
    "alpha": Kind(lambda rng: rng.choice([255, rng.randint(20, 240), rng.randint(20, 240)]), anything, 0.1),
    "tint": Kind(tint, anything, 0.15),
    "offset": Kind(offset, anything, 0.15),
    "scale": Kind(scale, anything, 0.1),
    "rotation": Kind(rotation, lambda element: element.declares("rotate"), 0.2),
    "pivot": Kind(one_of("ignored", "ignored", "center", "origin"),
                  lambda element: element.declares("rotate") or element.declares("scale")),
    "flip": Kind(one_of("x", "y"), pictured),
    "order": Kind(one_of("front", "back", -3, -2, -1, 1, 2, 3), anything, 0.1),
    "filter": Kind(one_of("nearest", "bilinear"), pictured),
    "wrap": Kind(fits=pictured, everywhere=0.5),
    "half-pixel": Kind(one_of("-0.5,-0.5", "0.5,0.5"), drawn, 0.7),
    "premultiplied-twice": Kind(fits=premultiplied, everywhere=0.5),
    "not-premultiplied": Kind(fits=premultiplied, everywhere=0.5),
    "alpha-128": Kind(one_of("vertex", "texture", "halved"), drawn, 0.6),
    "alpha-test": Kind(lambda rng: rng.choice([127, 127, rng.randint(16, 220)]), pictured, 0.5),
    "key-ignored": Kind(fits=keyed),
    "key-by-color": Kind(fits=lambda element: keyed(element) and indexed(element)),
    "palette": Kind(one_of("swapped", "opaque", "6-bit", 1, -1), indexed),
    "hold": Kind(fits=moving, everywhere=0.5),
    "easing": Kind(one_of("smoothstep", "sine", "in", "out"), moving, 0.5),
    "clock": Kind(lambda rng: rng.choice([-1, 1]) * rng.randint(1, 10), moving, 0.5),
    "linear-light": Kind(one_of("all", "textures")),
    "gamma": Kind(lambda rng: rng.choice([2.2, 0.4545, round(rng.uniform(0.7, 0.92), 2),
                                          round(rng.uniform(1.08, 1.4), 2)])),
    "channel-swap": Kind(one_of("bgr", "bgr", "bgr", "gbr", "brg", "grb", "rbg")),
    "limited-range": Kind(one_of("squeezed", "stretched")),
    "frame-flip": Kind(one_of("y", "y", "x")),
    "16-bit": Kind(one_of("565", "555", "565-shifted", "555-shifted")),
}

# Done to every element, these would leave an empty screen or compound through the groups.
CLASS_ONLY = {"missing", "scale", "alpha"}


def members(scene: Scene, target: Optional[str]) -> list[Element]:
    """The elements that a mistake aimed at `target` reaches."""
    if target is None:
        return scene.elements
    if target == ":add":
        return [element for element in scene.elements if element.blend in ("add", ["SRCALPHA", "ONE"])]
    return next(element for element in scene.elements if element.name == target).family()


def choose(rng: random.Random, scene: Scene, switch: str) -> Optional[Mistake]:
    """A mistake of this kind, or None if nothing in the scene could suffer it."""
    kind = KINDS[switch]
    value = str(kind.value(rng))
    if kind.fits is None:
        return Mistake(switch, value, None)
    victims = [element for element in scene.elements if kind.fits(element)]
    if not victims:
        return None
    if rng.random() >= kind.everywhere:
        return Mistake(switch, value, rng.choice(victims).name)
    if switch == "order":
        return Mistake(switch, "reversed", None)
    additive = any(victim.blend == "add" for victim in victims)
    if switch == "blend":
        return Mistake(switch, "over", ":add") if additive else Mistake(switch, "add", None)
    if additive and (switch in CLASS_ONLY or rng.random() < 0.15):
        return Mistake(switch, value, ":add")
    return Mistake(switch, value, rng.choice(victims).name if switch in CLASS_ONLY else None)
