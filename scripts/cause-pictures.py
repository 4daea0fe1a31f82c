#!/usr/bin/python3
"""Makes the pictures of docs/causes.md: the reference beside a port's mistake.

Run it from the root, with build/blitref and build/gles-port built. It fails if `verify` does not name a
picture's cause; tests/cli/test_causes.py does that for those of the small menu.
"""

import importlib
import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from PIL import Image

sys.path.append("tests")
everyday = importlib.import_module("support.everyday")

Pixels = NDArray[np.uint8]

SCENE, TIME = "tests/data/captures/scene.json", "30"
OUT = Path("docs/images/causes")
WIDTH, HEIGHT, GAP = 96, 54, 4
WHOLE = 640

# The port's switch, and how many pixels across are shown.
MISTAKES = {
    "missing@icon": 192, "blend=over@logo_glow": 192, "alpha=90@icon": 192, "tint=255,90,60@logo": 384,
    "offset=12,8@icon": 192, "scale=0.6,0.6@icon": 192, "rotation=reversed@spinner": 192,
    "pivot=ignored@spinner": 384, "flip=y@logo": 384, "order=front@plate": 192, "filter=nearest@badge": 48,
    "wrap@badge": 32, "half-pixel=0.5,0.5@prompt": 32, "premultiplied-twice": 192,
    "not-premultiplied@logo": 192, "alpha-128=vertex": 384, "alpha-test=127": 192, "key-ignored@icon": 192,
    "key-by-color@icon": 96, "palette=swapped@icon": 192, "hold@spinner": 192, "easing=in@spinner": 192,
    "clock=-15@spinner": 192, "linear-light=all": 384, "gamma=2.2": WHOLE, "channel-swap=bgr": WHOLE,
    "limited-range=squeezed": WHOLE, "frame-flip=y": WHOLE, "16-bit=555": 96,
}
SUBTLE = {"atlas-bleed", "mipmap", "smooth-edges", "source-rect", "sprite", "texture-compression",
          "whole-pixels"}


def draw(path: Path, *command: str) -> Pixels:
    subprocess.run([*command, SCENE, "-t", TIME, "-o", path], check=True, stdout=subprocess.DEVNULL)
    return np.array(Image.open(path).convert("RGB"))


def require_cause(capture: Path, cause: str) -> None:
    command = ["build/blitref", "verify", SCENE, str(capture), "-t", TIME, "--json"]
    done = subprocess.run(command, capture_output=True)
    said = [each["cause"] for each in json.loads(done.stdout)["causes"]]
    if cause not in said:
        sys.exit(f"{cause}: verify says {said}")


def worst_window(right: Pixels, wrong: Pixels, width: int) -> tuple[int, int, int, int]:
    """Of the windows that hold nearly the most error, the middle one."""
    height = width * HEIGHT // WIDTH
    error = np.square(right.astype(int) - wrong).sum(axis=2)
    across = sliding_window_view(error, width, axis=1).sum(axis=2)
    sums = sliding_window_view(across, height, axis=0).sum(axis=2)
    places = np.argwhere(sums >= 0.98 * sums.max())
    y, x = map(int, places[np.square(places - places.mean(axis=0)).sum(axis=1).argmin()])
    return x, y, x + width, y + height


def save_pair(name: str, right: Pixels, wrong: Pixels, width: int) -> None:
    window = worst_window(right, wrong, width)
    pair = Image.new("RGB", (2 * WIDTH + GAP, HEIGHT), "white")
    for place, pixels in enumerate((right, wrong)):
        part = Image.fromarray(pixels).crop(window).resize((WIDTH, HEIGHT), Image.Resampling.BOX)
        pair.paste(part, (place * (WIDTH + GAP), 0))
    pair.save(OUT / f"{name}.png", optimize=True)


def main() -> None:
    OUT.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        capture = Path(folder, "capture.png")
        right = draw(capture, "build/blitref", "render")
        for mistake, width in MISTAKES.items():
            name = mistake.split("@")[0].split("=")[0]
            wrong = draw(capture, "build/gles-port", "-m", mistake)
            require_cause(capture, name.removeprefix("frame-"))
            save_pair(name, right, wrong, width)
        save_pair("frame-tint", right, (right // 2).astype(np.uint8), WHOLE)
        for name, _, port in reversed(everyday.PORTS):
            if not any(mistake.startswith(name) for mistake in MISTAKES):
                menu = everyday.Menu(Path("build/blitref").resolve(), Path(folder))
                wrong = port(menu).astype(np.uint8)
                menu.port = json.loads(menu.scene.read_text())
                save_pair(name, menu.draw().astype(np.uint8), wrong, 32 if name in SUBTLE else 64)


main()
