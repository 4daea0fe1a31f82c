"""One case of the study, which depends on nothing but the seed and its number."""

import random
import shutil
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from . import mistakes, scenes
from .mistakes import Mistake
from .programs import Port

Pixels = NDArray[np.uint8]

PLAIN_PIXELS, PLAIN_LEVELS = 16, 8
STYLES = ["--float-color", "--straight", "--y-down"]


def plainly_differ(a: Pixels, b: Pixels) -> bool:
    moved = (np.maximum(a, b) - np.minimum(a, b) >= PLAIN_LEVELS).reshape(-1, 3)
    return np.count_nonzero(moved[:, 0] | moved[:, 1] | moved[:, 2]) >= PLAIN_PIXELS


@dataclass
class Case:
    scene: scenes.Scene
    style: list[str]
    made: list[Mistake] = field(default_factory=list)

    @property
    def capture(self) -> Path:
        return self.scene.path.with_name("capture.png")

    @property
    def reference(self) -> Path:
        return self.scene.path.with_name("reference.png")

    def arguments(self, made: list[Mistake], output: Path) -> list[str]:
        switches = [word for mistake in made for word in ("-m", str(mistake))]
        return [str(self.scene.path), "-t", str(self.scene.t), *self.style, *switches, "-o", str(output)]

    def draw(self, port: Port, made: list[Mistake]) -> Pixels:
        scratch = self.scene.path.with_name("scratch.rgb")
        port.run(self.arguments(made, scratch))
        pixels = np.fromfile(scratch, dtype=np.uint8)
        scratch.unlink()
        return pixels

    def add_mistake(self, rng: random.Random, port: Port, switch: str) -> bool:
        """Most mistakes are drawn again a few times until they show. The rest are left as they fall."""
        before = self.draw(port, self.made)
        for _ in range(6 if rng.random() < 0.9 else 1):
            mistake = mistakes.choose(rng, self.scene, switch)
            if mistake is None:
                return False
            if plainly_differ(before, self.draw(port, [*self.made, mistake])):
                break
        assert mistake
        self.made.append(mistake)
        return True


def make(seed: int, number: int, folder: Path, game_art: list[Path], port: Port) -> Case:
    """Writes the case's scene and its capture into `folder`."""
    rng = random.Random(f"{seed}/{number}")
    switches = rng.sample(list(mistakes.KINDS), rng.choices([0, 1, 2], [25, 55, 20])[0])
    art = game_art if rng.random() < 0.3 else []
    style = [option for option in STYLES if rng.random() < 0.3]
    while True:
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        case = Case(scenes.compose(rng, folder, art), style)
        if all(case.add_mistake(rng, port, switch) for switch in switches):
            port.run(case.arguments(case.made, case.capture))
            return case
