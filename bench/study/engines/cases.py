"""The cases of one engine: each a random menu, drawn right and drawn with one plain mistake."""

import json
import random
from pathlib import Path

from ..cases import plainly_differ
from . import menus
from .players import play
from .players.native import load


def make(engine: str, seed: int, folders: dict[int, Path], game_art: list[Path], work: Path) -> None:
    """Fills each folder with scene.json, right.png and wrong.png, and last with mistake.json."""
    waiting = {}
    for number, folder in folders.items():
        folder.mkdir(parents=True, exist_ok=True)
        rng = random.Random(f"{seed}/{engine}/{number}")
        waiting[folder] = rng, menus.compose(rng, folder, game_art)
        menus.write_scene(waiting[folder][1], folder / "scene.json")
    frames = {folder / "right.png": menu for folder, (_, menu) in waiting.items()}
    while waiting:
        made = {}
        for folder, (rng, menu) in waiting.items():
            cause = rng.choice(menus.MISTAKES)
            frames[folder / "wrong.png"], element = menus.spoil(rng, menu, cause)
            made[folder] = {"cause": cause, "element": element}
        play(engine, frames, work)
        frames = {}
        for folder, mistake in made.items():
            if plainly_differ(*(load(str(folder / name))[..., :3] for name in ("right.png", "wrong.png"))):
                (folder / "mistake.json").write_text(json.dumps(mistake))
                del waiting[folder]
