"""Pictures for random scenes: made from the seed, or taken from Debian's games."""

import random
import shutil
import subprocess
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Callable

import numpy as np
from numpy.typing import NDArray
from PIL import Image

Plane = NDArray[np.float64]

GAME_ART = {
    "kobodeluxe-data": ["kobo-deluxe/gfx/*.png"],
    "chromium-bsu-data": ["games/chromium-bsu/png/*.png"],
    "neverball-common": ["games/neverball/png/*sun.png", "games/neverball/png/[jm]???*.png"],
    "freedink-data": ["games/dink/dink/graphics/inter/arrow/*.bmp", "games/dink/dink/Tiles/Splash.bmp"],
}


@dataclass
class Sprite:
    width: int
    height: int
    fields: dict[str, Any] = field(default_factory=dict)  # as in the scene file
    indexed: bool = False


def fetch_game_art(folder: Path) -> list[Path]:
    """Unpacks the packages under `folder`, once, and lists the pictures that scenes may use."""
    files = []
    for package, patterns in GAME_ART.items():
        root = folder / package
        if not root.exists():
            partial = folder / "partial"
            shutil.rmtree(partial, ignore_errors=True)
            partial.mkdir(parents=True)
            subprocess.run(["apt-get", "-qq", "download", package], cwd=partial, check=True)
            subprocess.run(["dpkg", "-x", next(partial.glob("*.deb")), partial], check=True)
            (partial / "usr/share").rename(root)
            shutil.rmtree(partial)
        files += sorted(path for pattern in patterns for path in root.glob(pattern) if path.is_file())
    return files


def game_sprite(rng: random.Random, art: list[Path], stem: Path, side: int) -> Sprite:
    source = rng.choice(art)
    copy = Path(shutil.copyfile(source, stem.with_suffix(source.suffix)))
    with Image.open(copy) as picture:
        full_width, full_height = picture.size
        indexed = picture.mode == "P"
    sprite = Sprite(min(full_width, side), min(full_height, side), {"file": copy.name}, indexed)
    if (sprite.width, sprite.height) != (full_width, full_height):
        sprite.fields["rect"] = [(full_width - sprite.width) // 2, (full_height - sprite.height) // 2,
                                 sprite.width, sprite.height]
    if source.name.startswith("Arow"):
        sprite.fields["key"] = 0
    elif rng.random() < 0.35:
        sprite.fields["blend"] = "add"
    return sprite


def noise(rng: random.Random, width: int, height: int, cell: float) -> Plane:
    """Smooth noise in 0..1, with features about `cell` pixels wide."""
    size = (int(width / cell) + 2, int(height / cell) + 2)
    coarse = Image.frombytes("L", size, rng.randbytes(size[0] * size[1]))
    return np.asarray(coarse.resize((width, height), Image.BICUBIC), dtype=np.float64) / 255


def radius(width: int, height: int, power: float = 2) -> Plane:
    """0 at the centre and 1 at the middle of each side. A high power makes it square."""
    x, y = np.meshgrid(np.linspace(-1, 1, width), np.linspace(-1, 1, height))
    distance: Plane = (np.abs(x) ** power + np.abs(y) ** power) ** (1 / power)
    return distance


def glow(rng: random.Random, width: int, height: int) -> Plane:
    falloff = np.clip(1 - radius(width, height), 0, 1) ** rng.uniform(0.6, 2)
    return falloff * (1 - rng.choice([0, 0.6]) * noise(rng, width, height, 9))


def plate(rng: random.Random, width: int, height: int) -> Plane:
    edge = (1 - radius(width, height, rng.choice([2, 4, 12]))) * rng.uniform(4, 30)
    return np.clip(edge, 0, 1) * rng.choice([1, 1, 0.8, 0.5])


def lettering(rng: random.Random, width: int, height: int) -> Plane:
    return np.clip((noise(rng, width, height, rng.uniform(2, 7)) - 0.5) * 8, 0, 1)


def tile(rng: random.Random, width: int, height: int) -> Plane:
    return np.full((height, width), rng.choice([1.0, 1.0, 0.7]))


def save_painted(rng: random.Random, alpha: Plane, path: Path, brightness: float = 1) -> None:
    height, width = alpha.shape
    cell, contrast = rng.choice([2, 6, 20, 80]), rng.choice([0, 0.3, 0.7, 1])
    planes = [brightness * (rng.random() * (1 - contrast) + contrast * noise(rng, width, height, cell))
              for _ in range(3)]
    pixels = np.rint(np.dstack([*planes, alpha]) * 255).astype(np.uint8)
    if rng.random() < 0.5:  # Many tools store black under clear texels; others leave the colour there.
        pixels[pixels[..., 3] == 0] = 0
    Image.fromarray(pixels).save(path, compress_level=1)


def painted_sprite(rng: random.Random, stem: Path, width: int, height: int) -> Sprite:
    shapes: list[Callable[[random.Random, int, int], Plane]] = [glow, plate, lettering, tile]
    shape = rng.choice(shapes)
    path = stem.with_suffix(".png")
    save_painted(rng, shape(rng, width, height), path)
    sprite = Sprite(width, height, {"file": path.name})
    if rng.random() < (0.75 if shape is glow else 0.12):
        sprite.fields["blend"] = "add"
    if min(width, height) > 24 and rng.random() < 0.15:
        x, y = rng.randrange(8), rng.randrange(8)
        sprite.width, sprite.height = width - 12, height - 12
        sprite.fields["rect"] = [x, y, sprite.width, sprite.height]
    return sprite


def backdrop(rng: random.Random, stem: Path, width: int, height: int) -> Sprite:
    path = stem.with_suffix(".png")
    save_painted(rng, np.ones((height, width)), path, rng.choice([0.25, 0.6, 1]))
    return Sprite(width, height, {"file": path.name})


def pixel_art(rng: random.Random, stem: Path, width: int, height: int) -> Sprite:
    """Indexed and keyed. Often a second index has the key's colour, and sometimes the palette has alpha."""
    colors = rng.choice([4, 8, 16, 64])
    key, twin = rng.sample(range(colors), 2)
    palette = [rng.randbytes(3) for _ in range(colors)]
    palette[key] = rng.choice([b"\xff\x00\xff", b"\x00\x00\x00", palette[key]])
    if rng.random() < 0.75:
        palette[twin] = palette[key]
    indices = (noise(rng, width, height, rng.uniform(2, 8)) * (colors - 0.01)).astype(np.uint8)
    indices[noise(rng, width, height, 5) > 0.8] = twin
    indices[radius(width, height) + 0.5 * noise(rng, width, height, 6) > 1.2] = key
    picture = Image.frombytes("P", (width, height), indices.tobytes())
    picture.putpalette(b"".join(palette))

    kind = rng.choice(["png", "png", "bmp", "alpha", "color"])
    path = stem.with_suffix(".bmp" if kind == "bmp" else ".png")
    if kind == "color":
        picture.convert("RGB").save(path)
        return Sprite(width, height, {"file": path.name, "key": "#" + palette[key].hex()})
    if kind == "alpha":
        picture.info["transparency"] = bytes(rng.choice([255, 200, 128, 60]) for _ in range(colors))
    picture.save(path)
    return Sprite(width, height, {"file": path.name, "key": key}, indexed=True)
