"""`locate` on real games' menus, from their own art. Its draws are held against a trace of the same run."""

import argparse
import json
import re
import shutil
import subprocess
import zipfile
from pathlib import Path
from typing import Any, Callable

import numpy as np
from PIL import Image, ImageColor

from ..study.tables import table
from .programs import Program
from .record import record

Box = tuple[float, float, float, float]  # left, top, right, bottom
Rects = dict[str, tuple[Path, list[int]]]


def describe_sheets(path: Path, rects: Rects) -> Path:
    sprites = {name: {"file": str(sheet), "rect": rect} for name, (sheet, rect) in rects.items()}
    path.write_text(json.dumps({"blitref": 1, "size": [1, 1], "sprites": sprites}))
    return path


def blobby_art(folder: Path) -> list[Path]:
    for name in "gfx", "backgrounds":
        zipfile.ZipFile(f"/usr/share/blobby/{name}.zip").extractall(folder)
    return [folder / "gfx", folder / "backgrounds"]


def pingus_art(folder: Path) -> list[Path]:
    """With the ASCII glyphs of two fonts, which the game describes in a format of its own."""
    images = Path("/usr/share/games/pingus/data/images")
    rects: Rects = {}
    for font in "chalk-40px", "pingus-small-20px":
        text = (images / "fonts" / f"{font}.font").read_text()
        for numbers in re.findall(r"\(unicode (\d+)\).*\(rect (\d+) (\d+) (\d+) (\d+)\)", text):
            code, left, top, right, bottom = map(int, numbers)
            if 32 < code < 127:
                rects[f"{font}-{code}"] = images / "fonts" / f"{font}.png", [left, top, right - left,
                                                                             bottom - top]
    return [images / "core/menu", images / "core/misc", describe_sheets(folder / "fonts.json", rects)]


def mrrescue_art(folder: Path) -> list[Path]:
    """With the glyphs of its font, which lie between columns of the first pixel's colour."""
    with zipfile.ZipFile("/usr/share/games/mrrescue/mrrescue.love") as game:
        game.extractall(folder, [name for name in game.namelist() if name.endswith(".png")])
    sheet = folder / "data" / "boldfont.png"
    pixels = np.asarray(Image.open(sheet).convert("RGBA"))
    bars = [int(x) for x in np.flatnonzero((pixels[0] == pixels[0, 0]).all(axis=1))]
    rects = {f"glyph-{left}": (sheet, [left + 1, 0, right - left - 1, len(pixels)])
             for left, right in zip(bars, bars[1:]) if right > left + 1}
    return [folder / "data", describe_sheets(folder / "font.json", rects)]


GAMES: list[tuple[Program, Callable[[Path], list[Path]]]] = [
    (Program("blobby", "blobby", 1, environment=("SDL_RENDER_DRIVER=opengl",)), blobby_art),
    (Program("mrrescue", "mrrescue", 12, key="Return"), mrrescue_art),
    (Program("pingus", "pingus -r opengl -g 800x600 -w -s -m", 1), pingus_art),
]


def run(blitref: Path, *words: object) -> dict[str, Any]:
    done = subprocess.run([str(word) for word in (blitref, *words, "--json")], capture_output=True)
    result: dict[str, Any] = json.loads(done.stdout)
    return result


def boxes_of(scene_file: Path) -> list[Box]:
    """Around the texels of each draw that are not clear, as far as they lie on the screen."""
    scene, boxes = json.loads(scene_file.read_text()), []
    for element in scene["elements"]:
        if "sprite" not in element:
            continue
        sprite, key = scene["sprites"][element["sprite"]], element.get("keys", [{}])[0]
        picture = Image.open(scene_file.parent / sprite["file"]).convert("RGBA")
        if "key" in sprite:
            pixels = np.array(picture)
            pixels[(pixels[..., :3] == ImageColor.getrgb(sprite["key"])).all(axis=2)] = 0
            picture = Image.fromarray(pixels)
        rect = np.array(sprite.get("rect", (0, 0, *picture.size)))
        first, texels = rect[:2] + rect[2:] * key.get("uv_offset", 0), rect[2:] * key.get("uv_scale", 1)
        (left, top), (right, bottom) = np.rint([first, first + texels])
        part = picture.crop((left, top, right, bottom))
        shown = part.getchannel("A").getbbox()
        if not shown:
            continue
        step = np.array(key.get("size", rect[2:])) / texels * key.get("scale", 1)
        ends = np.sort(np.reshape(shown, (2, 2)) * step + [key.get("x", 0), key.get("y", 0)], axis=0)
        (left, top), (right, bottom) = ends.clip(0, scene["size"])
        if right > left and bottom > top:
            boxes.append((left, top, right, bottom))
    return boxes


def count_among(boxes: list[Box], others: list[Box]) -> int:
    return sum(any(np.allclose(box, other, atol=0.1) for other in others) for box in boxes)


def study(blitref: Path, folder: Path, art: list[Path]) -> list[object]:
    trace, shot, traced = folder / "game.trace", folder / "shot.png", folder / "traced"
    found = run(blitref, "locate", shot, *art, "-o", folder / "found.json")
    shutil.rmtree(traced, ignore_errors=True)
    run(blitref, "export", trace, "-t", run(blitref, "verify", trace, shot)["time"], "-o", traced)
    placed, drawn = boxes_of(folder / "found.json"), boxes_of(next(traced.glob("*.json")))
    return [folder.name, found["searched"], f"{found['reproduced']:.2%}",
            f"{count_among(placed, drawn)} of {len(placed)}", f"{count_among(drawn, placed)} of {len(drawn)}"]


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench.games.menus", description=__doc__,
                                     epilog="Install blobby, mrrescue and pingus first.")
    parser.add_argument("names", nargs="*", help="games (default: all)")
    parser.add_argument("--build", type=Path, default=Path("build"))
    args = parser.parse_args()
    rows = []
    for program, find_art in GAMES:
        if args.names and program.name not in args.names:
            continue
        folder = (args.build / "bench-work" / "menus" / program.name).resolve()
        if not (folder / "shot.png").exists() and not record(program, folder):
            parser.error(f"{program.name} showed nothing")
        rows.append(study(args.build / "blitref", folder, find_art(folder)))
    print(table(["Game", "Sprites searched", "Pixels reproduced", "Draws placed that the trace has",
                 "Traced draws that are placed"], rows))


if __name__ == "__main__":
    main()
