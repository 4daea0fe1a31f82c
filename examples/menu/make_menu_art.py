"""Paints this folder's pictures and its font. They are committed, so the example runs without it."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

Plane = NDArray[np.float64]

FOLDER = Path(__file__).parent
RANDOM = np.random.default_rng(11)

# Seven rows of five dots, each row a digit in base 32.
LETTERS = {
    "A": "ehhvhhh", "B": "uhhuhhu", "C": "ehggghe", "D": "uhhhhhu", "E": "vgguggv", "F": "vgguggg",
    "G": "ehgnhhf", "H": "hhhvhhh", "I": "e44444e", "J": "72222ic", "K": "hikokih", "L": "ggggggv",
    "M": "hrllhhh", "N": "hpljhhh", "O": "ehhhhhe", "P": "uhhuggg", "Q": "ehhhlid", "R": "uhhukih",
    "S": "fgge11u", "T": "v444444", "U": "hhhhhhe", "V": "hhhhha4", "W": "hhhllrh", "X": "hha4ahh",
    "Y": "hha4444", "Z": "v1248gv", "0": "ehjlphe", "1": "4c4444e", "2": "eh1248v", "3": "u11e11u",
    "4": "26aiv22", "5": "vgu11he", "6": "68guhhe", "7": "v124888", "8": "ehhehhe", "9": "ehhf12c",
    ".": "0000004",
}


def grid(width: int, height: int) -> tuple[Plane, Plane]:
    """Pixel centres, from the picture's middle."""
    x, y = np.meshgrid(np.arange(width) + 0.5 - width / 2, np.arange(height) + 0.5 - height / 2)
    return x, y


def inside(distance: Plane) -> Plane:
    """1 where `distance` is below 0, with an edge one pixel wide."""
    return np.clip(0.5 - distance, 0, 1)


def paint(color: tuple[int, int, int], light: Plane, alpha: Plane) -> Plane:
    return np.dstack([*(channel * light for channel in color), 255 * alpha])


def save(name: str, pixels: Plane) -> None:
    Image.fromarray(pixels.round().clip(0, 255).astype(np.uint8)).save(FOLDER / name, optimize=True)


def paint_font() -> None:
    page = np.zeros((64, 256, 4))
    lines = ['info face="Dots" size=14 unicode=1',
             "common lineHeight=24 base=14 scaleW=256 scaleH=64 pages=1",
             'page id=0 file="font.png"', f"chars count={len(LETTERS) + 1}",
             "char id=32 x=0 y=0 width=0 height=0 xoffset=0 yoffset=0 xadvance=8 page=0 chnl=15"]
    page[:, :, :3] = 255
    for index, (letter, rows) in enumerate(LETTERS.items()):
        dots = np.array([[int(row, 32) >> bit & 1 for bit in range(4, -1, -1)] for row in rows])
        glyph = np.kron(dots[:, dots.any(axis=0)], np.ones((2, 2)))
        x, y, width = 2 + index % 16 * 16, 2 + index // 16 * 20, glyph.shape[1]
        page[y:y + 14, x:x + width, 3] = 255 * glyph
        lines.append(f"char id={ord(letter)} x={x} y={y} width={width} height=14 xoffset=0 yoffset=0 "
                     f"xadvance={width + 2} page=0 chnl=15")
    lines += ["kernings count=1", f"kerning first={ord('L')} second={ord('T')} amount=-2"]
    save("font.png", page)
    (FOLDER / "font.fnt").write_text("\n".join(lines) + "\n")


def paint_stars() -> None:
    x, y = grid(256, 256)
    light = np.zeros((256, 256))
    for u, v, size in RANDOM.uniform([-124, -124, 0.4], [124, 124, 1.1], (60, 3)):
        light += size * np.exp(-((x - u)**2 + (y - v)**2) / (2 * size**2))
    save("stars.png", paint((220, 230, 255), np.ones_like(light), light))


def paint_floor() -> None:
    x, y = grid(64, 64)
    light = np.exp(-np.minimum(abs(x), abs(y))**2 / 4)
    save("floor.png", paint((90, 200, 255), np.ones_like(light), 0.08 + 0.92 * light))


def paint_atlas() -> None:
    """A frame, a glow, and four views of a spinning coin."""
    atlas = np.zeros((64, 192, 4))
    x, y = grid(48, 48)
    edge = np.hypot((abs(x) - 13).clip(0), (abs(y) - 13).clip(0)).astype(np.float64) - 10
    rim = 1 - inside(edge + 3)
    light = 0.16 + rim * (0.64 - y / 120)
    atlas[:48, :48] = paint((120, 170, 255), light, inside(edge) * (0.86 + 0.14 * rim))
    x, y = grid(64, 64)
    radius = np.hypot(x, y) / 31
    rays = 1 + 0.8 * radius * np.cos(7 * np.arctan2(y, x))
    atlas[:, 56:120] = paint((255, 255, 255), np.ones_like(x), np.maximum(1 - radius, 0)**2 * rays)
    x, y = grid(24, 24)
    for frame, width in enumerate([1.0, 0.7, 0.2, 0.7]):
        radius = np.hypot(x / width, y)
        light = 0.85 + (-1)**(frame // 3) * x / width / 60 - 0.25 * inside(abs(radius - 7) - 0.8)
        top, left = 26 * (frame // 2), 128 + 26 * (frame % 2)
        atlas[top:top + 24, left:left + 24] = paint((255, 205, 70), light, inside((radius - 11) * width))
    save("atlas.png", atlas)


if __name__ == "__main__":
    paint_font()
    paint_stars()
    paint_floor()
    paint_atlas()
