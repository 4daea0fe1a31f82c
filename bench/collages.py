"""The study of `locate`: random screens of games' art, drawn by the port, with decoys among the sprites."""

import argparse
import json
import os
import random
import shutil
import subprocess
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from .recordings.menus import BACKDROPS
from .study.art import backdrop, fetch_game_art, painted_sprite
from .study.programs import Port
from .study.scenes import random_color
from .study.tables import table

Document = dict[str, Any]
Size = tuple[int, int]


def cut_sprites(rng: random.Random, art: list[Path], folder: Path, count: int, screen: Size) -> list[Path]:
    """A backdrop, and different pieces of the art that have some detail. Many are frames of one animation."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    with Image.open(rng.choice([path for path in art if path.name in BACKDROPS])) as backdrop:
        backdrop.convert("RGB").resize(screen, Image.BICUBIC).save(folder / "backdrop.png", compress_level=1)
    paths = [folder / "backdrop.png"]
    taken: set[tuple[str, int, int, int, int]] = set()
    while len(paths) < count:
        # The arrows to the left are mirror images of those to the right.
        source = rng.choice([path for path in art if not path.name.startswith("Arowl")])
        with Image.open(source) as picture:
            side = rng.choice([32, 64, 64, 128])
            width, height = min(side, picture.width), min(side, picture.height)
            x = width * rng.randrange(picture.width // width)
            y = height * rng.randrange(picture.height // height)
            piece = picture.convert("RGBA").crop((x, y, x + width, y + height))
        pixels = np.asarray(piece, np.float64)
        light = pixels[..., :3].mean(axis=2) * pixels[..., 3] / 255
        if min(width, height) >= 16 and light.std() > 12 and not any(
                name == source.name and x < right and left < x + width and y < bottom and top < y + height
                for name, left, top, right, bottom in taken):
            taken.add((source.name, x, y, x + width, y + height))
            paths.append(folder / f"{source.stem}-{x}-{y}.png")
            piece.save(paths[-1], compress_level=1)
    return paths


def paint_sprites(rng: random.Random, folder: Path, count: int, screen: Size) -> list[Path]:
    """Glows, plates, lettering and tiles, many of one flat colour."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    backdrop(rng, folder / "backdrop", *screen)
    for number in range(1, count):
        painted_sprite(rng, folder / f"painted{number}", rng.randint(16, 110), rng.randint(16, 80))
    return sorted(folder.glob("*.png"))


def compose(rng: random.Random, sprites: list[Path], screen: Size, draws: int, plain: bool) -> Document:
    used = rng.sample(sprites[1:], draws * 2 // 3)
    elements: list[Document] = [{"name": "backdrop", "sprite": "backdrop"}]
    for number in range(1, draws):
        key: Document = {"t": 0, "x": rng.randint(-8, screen[0] - 40), "y": rng.randint(-8, screen[1] - 40)}
        element = {"name": f"draw{number}", "sprite": rng.choice(used).stem, "keys": [key]}
        if not plain:
            if rng.random() < 0.2:
                element["blend"] = "add"
            if rng.random() < 0.25:
                key["alpha"] = rng.randint(90, 230)
            if rng.random() < 0.2:
                key["tint"] = random_color(rng, 90)
            scale = rng.choice([1] * 12 + [2, 1.5, round(rng.uniform(0.7, 1.8), 2)])
            key["scale"] = [scale * rng.choice([1] * 6 + [-1]), scale]
            key["x"] += 32 * scale * (key["scale"][0] < 0)
        elements.append(element)
    return {"blitref": 1, "size": screen, "elements": elements,
            "sprites": {path.stem: {"file": f"{path.parent.name}/{path.name}"} for path in sprites}}


def run_case(options: argparse.Namespace, art: list[Path], port: Port, number: int) -> Counter[str]:
    """In every third case one sprite is kept from `locate`, so that a decoy could take its place."""
    rng, folder = random.Random(f"collages/{options.seed}/{number}"), options.work / str(number)
    screen = rng.choice([(320, 240), (480, 270), (640, 360)])
    sprites = (paint_sprites(rng, folder / "sprites", 30, screen) if number % 2 else
               cut_sprites(rng, art, folder / "sprites", 30, screen))
    scene = compose(rng, sprites, screen, rng.randint(6, 16), False)
    (folder / "truth.json").write_text(json.dumps(scene))
    port.run([folder / "truth.json", "-t", 0, "-o", folder / "screen.png"])
    withheld = rng.choice(scene["elements"][1:])["sprite"] if number % 3 == 2 else None
    if withheld:
        (folder / "sprites" / f"{withheld}.png").rename(folder / f"{withheld}.png")
    command = [options.build / "blitref", "locate", folder / "screen.png", folder / "sprites"]
    result = json.loads(subprocess.run([*command, "--json", "--threads", "1"], stdout=subprocess.PIPE).stdout)

    def same(element: Document, placed: Document) -> bool:
        key = element.get("keys", [{"x": 0, "y": 0}])[0]
        width = placed["box"][2] if (key.get("scale", [1])[0] < 0) != (placed["scale"][0] < 0) else 0
        return bool(element["sprite"] == (placed["sprite"] or "").removesuffix("-keyed")
                    and abs(key["x"] - placed["x"]) <= width + 1 and abs(key["y"] - placed["y"]) <= 1)

    given = [element for element in scene["elements"] if element["sprite"] != withheld]
    lost = [element for element in given if not any(same(element, placed) for placed in result["placed"])]
    false = [placed for placed in result["placed"] if not any(same(element, placed) for element in given)]
    if false or (result["verdict"] != "match" and (lost or not withheld)):
        print(f"{folder}: {result['differing_pixels']} pixels left; not found {[e['name'] for e in lost]}; "
              f"not there {[placed['element'] for placed in false]}", flush=True)
    return Counter({"whole": not withheld, "matched": not withheld and result["verdict"] == "match",
                    "given": len(given), "found": len(given) - len(lost), "placed": len(result["placed"]),
                    "false": len(false)})


def main() -> None:
    parser = argparse.ArgumentParser(prog="python3 -m bench.collages", description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--cases", type=int, default=60)
    parser.add_argument("--build", type=Path, default=Path("build"), help="holds blitref and gles-port")
    options = parser.parse_args()
    options.work = (options.build / "collages").resolve()
    art, port = fetch_game_art(options.build / "study" / "art"), Port(options.build, False)
    total: Counter[str] = Counter()
    for number in range(options.cases):
        total.update(run_case(options, art, port, number))
    print(table(["", "Count", "Of"],
                [["Screens with all their sprites given that exit 0", total["matched"], total["whole"]],
                 ["Draws found within a pixel, hidden ones included", total["found"], total["given"]],
                 ["Draws placed that are not there", total["false"], total["placed"]]]))
    print(f"locate took {os.times().children_user:.0f} s of CPU.")


if __name__ == "__main__":
    main()
