"""Paints this folder's pictures from formulas. They are committed, so the demo does not need this script."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

Plane = NDArray[np.float64]
Color = tuple[int, int, int]

FOLDER = Path(__file__).parent
RANDOM = np.random.default_rng(7)

# Each letter is strokes on a grid 6 wide and 8 high; each pair of digits is a point.
LETTERS: dict[str, list[str]] = {
    "A": ["080220406268", "0565"], "B": ["00506163540408586765540400"], "C": ["601001071868"],
    "E": ["60000868", "0454"], "F": ["600008", "0454"], "I": ["0008"], "L": ["000868"],
    "P": ["08005061645505"], "R": ["08005061645505", "3568"], "S": ["60100103145465675808"],
    "T": ["0060", "3038"], "X": ["0068", "6008"], " ": [],
}

SHIP = ["..##............",
        "..#oo#..........",
        "*+.#ooo###......",
        "**+#wwwwbb##....",
        "**+#wwwwbbbw###.",
        "*+.#oowwwwwwwww#",
        "..#oo##########.",
        "..###..........."]
SHIP_COLORS = {".": (255, 0, 255), "#": (20, 24, 52), "o": (255, 122, 60), "w": (226, 232, 250),
               "b": (70, 200, 255), "+": (255, 240, 170), "*": (255, 150, 60)}


def grid(width: int, height: int) -> tuple[Plane, Plane]:
    """Pixel centres, from the picture's middle."""
    x, y = np.meshgrid(np.arange(width) + 0.5 - width / 2, np.arange(height) + 0.5 - height / 2)
    return x, y


def ramp(share: Plane, *stops: tuple[float, Color]) -> Plane:
    return np.dstack([np.interp(share, [at for at, _ in stops], [c[i] for _, c in stops]) for i in range(3)])


def clouds(width: int, height: int, cell: int) -> Plane:
    total = np.zeros((height, width))
    for octave in range(6):
        coarse = RANDOM.normal(size=(2 + (height << octave) // cell, 2 + (width << octave) // cell))
        smooth = Image.fromarray(coarse.astype(np.float32)).resize((width, height), Image.BICUBIC)
        total += np.asarray(smooth) / 1.8**octave
    return total


def save(name: str, color: Plane, alpha: Plane) -> None:
    pixels = np.dstack([color, alpha * 255]).round().clip(0, 255).astype(np.uint8)
    Image.fromarray(pixels[..., :3] if pixels[..., 3].min() == 255 else pixels).save(
        FOLDER / f"{name}.png", optimize=True)


def save_light(name: str, strength: Plane) -> None:
    """White, for the scene to tint."""
    save(name, np.full((*strength.shape, 3), 255.0), strength)


def distance_to_text(text: str, size: tuple[int, int], unit: tuple[float, float], gap: float,
                     slant: float) -> Plane:
    x, y = grid(*size)
    widths = [0 if letter == "I" else 6 for letter in text]
    left = -(sum(widths) + gap * (len(text) - 1)) / 2
    points = x + slant * y + 1j * y
    nearest = np.full(x.shape, np.inf)
    for letter, width in zip(text, widths):
        for stroke in LETTERS[letter]:
            pairs = [(int(stroke[i]), int(stroke[i + 1])) for i in range(0, len(stroke), 2)]
            corners = [complex((left + u) * unit[0], (v - 4) * unit[1]) for u, v in pairs]
            for a, b in zip(corners, corners[1:]):
                along = ((points - a) / (b - a)).real.clip(0, 1)
                nearest = np.minimum(nearest, np.abs(points - a - along * (b - a)))
        left += width + gap
    return nearest


def paint_sky() -> None:
    x, y = grid(1280, 720)
    band = np.exp(-(((y + 0.32 * x + 30) / 260) ** 2))
    dust = (0.42 + 0.2 * clouds(1280, 720, 330)).clip(0, 1) * (0.25 + 0.75 * band)
    color = ramp(dust, (0, (3, 4, 16)), (0.25, (15, 14, 52)), (0.5, (52, 24, 98)), (0.85, (150, 56, 138)))
    color += (band * (0.2 * clouds(1280, 720, 420) - x / 1600).clip(0, 1))[..., None] * (0, 62, 84)
    for _ in range(520):
        column, row, power = RANDOM.integers(4, 1276), RANDOM.integers(4, 716), RANDOM.random() ** 4
        star = np.exp(-np.hypot(*grid(7, 7)) ** 2 / (0.4 + 1.3 * power)) * (50 + 220 * power)
        color[row - 3:row + 4, column - 3:column + 4] += star[..., None]
    save("sky", color, np.ones(x.shape))


def paint_planet() -> None:
    x, y = grid(1280, 280)
    depth = 1500 - np.hypot(x, y - 1420)
    lit = np.exp(-((x / 560) ** 2))
    ground = ramp(0.5 + 0.2 * clouds(1280, 1120, 260)[::4], (0.2, (3, 7, 22)), (0.9, (16, 36, 74)))
    air = ramp(lit, (0, (40, 70, 200)), (0.7, (70, 170, 255)), (1, (200, 235, 255)))
    rim = (0.6 * np.exp(-depth.clip(0) / 7) + 0.4 * np.exp(-depth.clip(0) / 48)) * (0.35 + 0.65 * lit)
    halo = np.exp(depth.clip(None, 0) / 13) * (0.3 + 0.55 * lit) * (1 + depth / 60).clip(0, 1)
    solid = (depth + 0.5).clip(0, 1)
    save("planet", np.where(depth[..., None] > 0, ground + air * rim[..., None], air),
         np.maximum(solid, halo))


def paint_lights() -> None:
    x, y = grid(256, 256)
    fall = (1 - np.hypot(x, y) / 128).clip(0, 1)
    save_light("glow", 0.55 * fall**3 + 0.6 * fall**14)
    angle = np.arctan2(y, x)
    save_light("rays", (0.5 + 0.3 * np.sin(9 * angle) + 0.2 * np.sin(23 * angle + 1)) ** 3 * fall**1.6)
    x, y = grid(72, 72)
    ring = (3.2 - np.abs(np.hypot(x, y) - 26)).clip(0, 1) + 0.35 * np.exp(-(((np.hypot(x, y) - 26) / 5) ** 2))
    save_light("spinner", ring.clip(0, 1) * (np.arctan2(y, x) / (2 * np.pi) + 0.5) ** 2)


def paint_lettering() -> None:
    size = (960, 260)
    distance = distance_to_text("BLITREF", size, (13.5, 13), 3.3, 0.2)
    steel = ramp(grid(*size)[1], (-64, (255, 255, 255)), (-2, (150, 214, 255)), (2, (52, 84, 190)),
                 (36, (214, 120, 220)), (64, (255, 226, 190)))
    face, edge = (10.5 - distance).clip(0, 1)[..., None], (12.5 - distance).clip(0, 1)[..., None]
    save("logo", (steel * face + 255 * (1 - face)) * edge + np.array((8, 8, 34)) * (1 - edge),
         (16 - distance).clip(0, 1))
    save_light("logo_glow", np.interp(distance, (12, 74), (1, 0)) ** 3)
    save_light("subtitle", (1.9 - distance_to_text("BIT EXACT", (420, 32), (2.6, 2), 10, 0.2)).clip(0, 1))
    save_light("prompt", (2.2 - distance_to_text("PRESS START", (320, 36), (2.6, 2.5), 4, 0)).clip(0, 1))


def paint_ship() -> None:
    """Indexed, with index 0 as the colour key."""
    ship = Image.frombytes("P", (len(SHIP[0]), len(SHIP)),
                           bytes(list(SHIP_COLORS).index(c) for c in "".join(SHIP)))
    ship.putpalette(bytes(channel for color in SHIP_COLORS.values() for channel in color))
    ship.save(FOLDER / "ship.bmp")


if __name__ == "__main__":
    paint_sky()
    paint_planet()
    paint_lights()
    paint_lettering()
    paint_ship()
