"""720p frames that take the longest search: each a scene, and another scene that its port draws instead."""

import json
import random
from pathlib import Path

import numpy as np
from PIL import Image

from . import game_scenes
from .timing import work_folder


def glyphs(seed: int) -> Path:
    """3,000 cells of a font, in rows."""
    rng, font = random.Random(seed), game_scenes.art("goldfont.png")
    return game_scenes.write_scene(f"glyphs-{seed}", [
        ({"file": font, "rect": [12 * rng.randrange(60), 1, 12, 20]},
         {"keys": [{"t": 0, "x": 40 + i % 100 * 12, "y": 30 + i // 100 * 22}]})
        for i in range(3000)], game_scenes.TITLE_FRAMES)


def compress(picture: Image.Image) -> Image.Image:
    """As DXT does: each block's colours go to the nearest of four between its darkest and its brightest."""
    pixels = np.array(picture.convert("RGBA")).astype(np.float32)
    rows, columns = (side // 4 for side in pixels.shape[:2])
    whole = pixels[:4 * rows, :4 * columns, :3]
    blocks = whole.reshape(rows, 4, columns, 4, 3).swapaxes(1, 2).reshape(-1, 16, 3)
    each, brightness = np.arange(len(blocks)), blocks.sum(axis=2)
    ends = [np.round(blocks[each, end] * 31 / 255) * 255 / 31
            for end in (brightness.argmin(axis=1), brightness.argmax(axis=1))]
    line = np.linspace(ends[0], ends[1], 4, axis=1)
    nearest = np.square(blocks[:, :, None] - line[:, None]).sum(axis=3).argmin(axis=2)
    moved = line[each[:, None], nearest]
    whole[...] = moved.reshape(rows, columns, 4, 4, 3).swapaxes(1, 2).reshape(whole.shape)
    return Image.fromarray(pixels.round().astype(np.uint8))


def with_pictures(scene: Path, change: str) -> Path:
    """The scene with each picture that has no key `compressed`, or `rolled` by a third of its height."""
    fields = json.loads(scene.read_text())
    for name, sprite in fields["sprites"].items():
        if "key" not in sprite:
            picture = Image.open(sprite["file"]).convert("RGBA")
            sprite["file"] = str(work_folder("scenes") / f"{scene.stem}-{name}-{change}.png")
            (compress(picture) if change == "compressed" else
             Image.fromarray(np.roll(np.array(picture), picture.height // 3, 0))).save(sprite["file"])
    path = scene.with_name(f"{scene.stem}-{change}.json")
    path.write_text(json.dumps(fields))
    return path
