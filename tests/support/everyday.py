"""A small menu, and ports of it that each have one everyday bug or one convention."""

import copy
import json
import struct
import subprocess
from pathlib import Path
from typing import Any, Callable, Optional

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFilter, PngImagePlugin

Pixels = NDArray[Any]
WIDTH, HEIGHT = 192, 108


def icc_profile(gamma: float, *primaries: tuple[float, float, float]) -> bytes:
    def xyz(values: tuple[float, ...]) -> bytes:
        return struct.pack(">8s3i", b"XYZ ", *(round(65536 * value) for value in values))

    curve, white = struct.pack(">8sIH6x", b"curv", 1, round(256 * gamma)), xyz((0.9642, 1, 0.8249))
    tags = {"wtpt": white, **{f"{name}TRC": curve for name in "rgb"},
            **{f"{name}XYZ": xyz(primary) for name, primary in zip("rgb", primaries)}}
    start = 132 + 12 * len(tags)
    header = struct.pack(">I4xI12s12x4s28x12s48xI", start + 20 * len(tags), 0x02100000, b"mntrRGB XYZ ",
                         b"acsp", white[8:], len(tags))
    table = [struct.pack(">4sII", name.encode(), start + 20 * i, 20) for i, name in enumerate(tags)]
    return b"".join([header, *table, *tags.values()])


ADOBE_RGB = icc_profile(2.2, (0.6097, 0.3111, 0.0195), (0.2053, 0.6257, 0.0609), (0.1492, 0.0632, 0.7446))


def texture(seed: int, width: int, height: int) -> Pixels:
    """Opaque blotches, two or three texels across."""
    rng = np.random.default_rng(seed)
    coarse = rng.integers(0, 256, (height * 2 // 5, width * 2 // 5, 3), dtype=np.uint8)
    return np.array(Image.fromarray(coarse).resize((width, height), Image.Resampling.BICUBIC).convert("RGBA"))


class Menu:
    """Writes the declared scene into `folder`. `port` is a copy of it to spoil."""

    def __init__(self, blitref: Path, folder: Path) -> None:
        self.blitref, self.folder = blitref, folder
        self.logo = texture(1, 48, 32)
        star = texture(2, 16, 16)
        star[np.hypot(*np.mgrid[-7.5:8, -7.5:8]) > 6] = (255, 0, 255, 0)
        for name, pixels in [("logo", self.logo), ("star", star), ("atlas", texture(3, 64, 32))]:
            self.save(name, pixels)
        linear = PngImagePlugin.PngInfo()
        linear.add(b"gAMA", (100000).to_bytes(4, "big"))
        Image.fromarray(texture(4, 20, 20)).save(folder / "photo.png", pnginfo=linear)
        cells = {f"cell{i}": {"file": "atlas.png", "rect": [8 + 8 * i, 8, 8, 12]} for i in range(3)}
        glyphs = [{"name": f"glyph{i}", "sprite": f"cell{i % 3}", "keys": [{"t": 0, "x": 9 * i}]}
                  for i in range(7)]
        self.declared: dict[str, Any] = {
            "blitref": 1, "size": [WIDTH, HEIGHT], "background": "#203050",
            "sprites": {**cells, **{name: {"file": f"{name}.png"} for name in ("logo", "star", "photo")}},
            "elements": [
                {"name": "logo", "sprite": "logo", "keys": [{"t": 0, "x": 8, "y": 6}]},
                {"name": "small", "sprite": "logo", "keys": [{"t": 0, "x": 70, "y": 8, "scale": 0.375}]},
                {"name": "photo", "sprite": "photo", "keys": [{"t": 0, "x": 100, "y": 8}]},
                {"name": "star", "sprite": "star",
                 "keys": [{"t": 0, "x": 132, "y": 4, "scale": 3, "alpha": 160}]},
                {"name": "tile", "sprite": "cell1", "keys": [{"t": 0, "x": 100, "y": 60, "scale": 3}]},
                {"name": "bar", "fill": [40, 30],
                 "keys": [{"t": 0, "x": 140.4, "y": 64.4, "tint": "#f0c040"}]},
                {"name": "label", "clip": [0, 0, 80, 9], "children": glyphs,
                 "keys": [{"t": 0, "x": 10, "y": 52}]},
            ]}
        self.scene = folder / "scene.json"
        self.scene.write_text(json.dumps(self.declared))
        self.port = copy.deepcopy(self.declared)

    def save(self, name: str, pixels: Pixels) -> None:
        Image.fromarray(pixels.astype(np.uint8)).save(self.folder / f"{name}.png")

    def element(self, name: str) -> Any:
        return next(each for top in self.port["elements"] for each in [top, *top.get("children", [])]
                    if each["name"] == name)

    def draw(self, *options: str) -> Pixels:
        (self.folder / "port.json").write_text(json.dumps(self.port))
        subprocess.run([self.blitref, "render", "port.json", "-t", "0", "-o", "port.png", *options],
                       cwd=self.folder, check=True, capture_output=True)
        return np.array(Image.open(self.folder / "port.png").convert("RGB")).astype(int)

    def draw_with(self, part: dict[str, Any], **fields: Any) -> Pixels:
        part.update(fields)
        return self.draw()

    def draw_with_picture(self, sprite: str, pixels: Pixels) -> Pixels:
        self.save("other", pixels)
        return self.draw_with(self.port["sprites"][sprite], file="other.png")

    def draw_over(self, x: int, y: int, pixels: Pixels) -> Pixels:
        frame = self.draw()
        frame[y:y + pixels.shape[0], x:x + pixels.shape[1]] = pixels[..., :3]
        return frame


def twice(menu: Menu) -> Pixels:
    menu.port["elements"].append({**menu.element("star"), "name": "again"})
    return menu.draw()


def spacing(menu: Menu) -> Pixels:
    for i in range(7):
        menu.element(f"glyph{i}")["keys"][0]["x"] += 2 * i
    return menu.draw()


def key_applied(menu: Menu) -> Pixels:
    indices = Image.fromarray(menu.logo[..., :3]).quantize(4)
    indices.save(menu.folder / "keyed.png")
    menu.port = {"blitref": 1, "size": [WIDTH, HEIGHT], "api": "dx7",
                 "sprites": {"logo": {"file": "keyed.png", "key": 0}},
                 "elements": [{**menu.element("logo"), "states": {"COLORKEYENABLE": 0}}]}
    menu.scene.write_text(json.dumps(menu.port))
    return menu.draw_with(menu.element("logo")["states"], COLORKEYENABLE=1)


def compressed(menu: Menu) -> Pixels:
    """Each block's colours go to the nearest of four between its darkest and its brightest."""
    pixels = menu.logo.astype(float)
    for y, x in np.ndindex(8, 12):
        block = pixels[4 * y:4 * y + 4, 4 * x:4 * x + 4, :3]
        colors = sorted(block.reshape(-1, 3).tolist(), key=sum)
        line = np.linspace(np.array(colors[0]) // 8 * 8, np.array(colors[-1]) // 8 * 8, 4)
        block[...] = line[np.square(block[:, :, None] - line).sum(axis=3).argmin(axis=2)]
    return menu.draw_with_picture("logo", pixels)


def premultiplied(menu: Menu) -> Pixels:
    """Pillow premultiplies before it resizes."""
    star = Image.open(menu.folder / "star.png").resize((48, 48), Image.Resampling.BILINEAR)
    menu.element("star")["keys"][0]["scale"] = 1
    return menu.draw_with_picture("star", np.array(star))


def profile(menu: Menu) -> Pixels:
    light = texture(4, 20, 20) / 255
    srgb = np.where(light <= 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)
    return menu.draw_over(100, 8, np.round(255 * srgb))


def smooth(menu: Menu) -> Pixels:
    cover = np.outer([0.6, *[1] * 29, 0.4], [0.6, *[1] * 39, 0.4])[..., None]
    return menu.draw_over(140, 64, np.round(cover * [0xf0, 0xc0, 0x40] + (1 - cover) * [0x20, 0x30, 0x50]))


def rounding(menu: Menu) -> Pixels:
    """The logo's texels are multiplied by a tint of 255, and divided by 256."""
    return menu.draw_over(8, 6, menu.logo.astype(int) * 255 >> 8)


def snapped(menu: Menu) -> Pixels:
    """The scene puts two sprites between pixels, and the port cuts their positions."""
    whole = menu.draw()
    menu.element("logo")["keys"][0].update(x=8.7, y=6.3)
    menu.element("photo")["keys"][0].update(x=100.2, y=8.6)
    menu.scene.write_text(json.dumps(menu.port))
    return whole


def bicubic(menu: Menu) -> Pixels:
    """Pillow has another rule at the edge, so the cell is padded."""
    cell = Image.fromarray(texture(3, 64, 32)[8:20, 16:24, :3])
    padded = Image.fromarray(np.pad(np.array(cell), ((2, 2), (2, 2), (0, 0)), "edge"))
    return menu.draw_over(100, 60, np.array(padded.resize((36, 48), Image.Resampling.BICUBIC))[6:-6, 6:-6])


def sharpened(menu: Menu) -> Pixels:
    return menu.draw_over(8, 6, np.array(Image.fromarray(menu.logo).filter(ImageFilter.UnsharpMask(1, 120))))


# The cause, its element, and the port's frame.
PORTS: list[tuple[str, Optional[str], Callable[[Menu], Pixels]]] = [
    ("background", None, lambda menu: menu.draw_with(menu.port, background="#502010")),
    ("twice", "star", twice),
    ("parent", "label", lambda menu: menu.draw_with(menu.element("label"), keys=[{"t": 0}])),
    ("clip", "label", lambda menu: menu.draw_with(menu.element("label"), clip=[0, 0, 80, 80])),
    ("clip", "label", lambda menu: menu.draw_with(menu.element("label"), clip=[0, 0, 80, 6])),
    ("key-applied", "logo", key_applied),
    ("source-rect", None, lambda menu: menu.draw_with(menu.port["sprites"]["cell0"], rect=[9, 8, 8, 12])),
    ("sprite", "glyph3", lambda menu: menu.draw_with(menu.element("glyph3"), sprite="cell2")),
    ("spacing", "label", spacing),
    ("texture-compression", None, compressed),
    ("replaced", "photo", lambda menu: menu.draw_over(100, 8, texture(9, 20, 20))),
    ("replaced", "logo", sharpened),
    ("extra", None, lambda menu: menu.draw_over(30, 76, texture(9, 24, 20))),
    ("filter", "tile", bicubic),
    ("gamma", None,
     lambda menu: np.round(np.interp(menu.draw(), [0, 64, 96, 192, 255], [0, 16, 32, 128, 255]))),
    ("16-bit", None, lambda menu: menu.draw() & 0xf0),
    ("atlas-bleed", None, lambda menu: menu.draw_with(menu.port, bleed=True)),
    ("premultiplied-filter", None, premultiplied),
    ("color-profile", None, profile),
    ("smooth-edges", None, smooth),
    ("mipmap", None, lambda menu: menu.draw_with(menu.port["sprites"]["logo"], mipmaps=True)),
    ("rounding", None, rounding),
    ("whole-pixels", None, snapped),
]
