"""One pair of pictures and the truth about it. It depends on nothing but the seed and its number."""

import json
import random
import shutil
import subprocess
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Optional

import numpy as np
from PIL import Image

from ..study.cases import Pixels
from .screens import Box, Screen, changed_box

OF_A_SPRITE = ["offset", "scale", "flip", "missing", "extra", "tint", "alpha", "filter", "replaced"]
OF_THE_WHOLE = ["gamma", "limited-range", "channel-swap", "16-bit"]
SAVINGS = {"png": 5, "jpeg": 1, "doubled": 1, "scaled in bars": 1, "frame of a video": 1,
           "frame of a video in bars": 1}
TRIES = 8


@dataclass
class Fault:
    kind: str
    box: Optional[Box]  # of what it changes; None for the whole picture


@dataclass
class Case:
    source: str
    files: list[str]  # the original and the port
    savings: list[str]
    faults: list[Fault]
    rounding: list[int]  # of a right pair, unsaved: the pixels that are 0, 1, ... 9 or more levels apart

    def write(self, folder: Path) -> None:
        (folder / "case.json").write_text(json.dumps(asdict(self)))

    @staticmethod
    def read(folder: Path) -> "Case":
        fields = json.loads((folder / "case.json").read_text())
        fields["faults"] = [Fault(**fault) for fault in fields["faults"]]
        return Case(**fields)


def overlap(a: Box, b: Box, margin: int = 0) -> int:
    width, height = (max(0, min(a[i + 2], b[i + 2]) - max(a[i], b[i]) + margin) for i in (0, 1))
    return width * height


def spoil_whole(rng: random.Random, pixels: Pixels, kind: str) -> Pixels:
    levels = np.arange(256.0)
    if kind == "channel-swap":
        return pixels[..., rng.choice([[2, 1, 0]] * 3 + [[1, 2, 0], [2, 0, 1], [1, 0, 2], [0, 2, 1]])]
    if kind == "gamma":
        power = rng.choice([2.2, 1 / 2.2, rng.uniform(0.7, 0.92), rng.uniform(1.08, 1.4)])
        curve = 255 * (levels / 255) ** power
    elif kind == "limited-range":
        curve = rng.choice([16 + levels * 219 / 255, (levels - 16) * 255 / 219])
    else:
        curve = rng.choice([levels // 8 * 8, np.rint(levels * 31 / 255) * 255 / 31])
    spoilt: Pixels = np.rint(curve).clip(0, 255).astype(np.uint8)[pixels]
    return spoilt


def draw_port(rng: random.Random, screen: Screen) -> tuple[Pixels, list[Fault]]:
    """A fault is tried a few times, until it is plain and clear of the other."""
    kinds = rng.sample(OF_A_SPRITE, rng.choices([0, 1, 2], [30, 50, 20])[0])
    whole = rng.choice(OF_THE_WHOLE) if kinds and rng.random() < 0.25 else None
    state, pixels = screen.right, screen.draw(screen.right)
    faults: list[Fault] = []
    for kind in kinds[:-1] if whole else kinds:
        for _ in range(TRIES):
            tried = state.copy()
            screen.spoil(tried, kind)
            drawn = screen.draw(tried)
            box = changed_box(pixels, drawn)
            if box and not any(fault.box and overlap(fault.box, box, 24) for fault in faults):
                state, pixels = tried, drawn
                faults.append(Fault(kind, box))
                break
    return (spoil_whole(rng, pixels, whole), [*faults, Fault(whole, None)]) if whole else (pixels, faults)


def save(rng: random.Random, pixels: Pixels, stem: Path, saving: str) -> str:
    picture, path = Image.fromarray(pixels), stem.with_suffix(".jpg" if saving == "jpeg" else ".png")
    if saving == "doubled":
        picture = picture.resize((2 * picture.width, 2 * picture.height), Image.NEAREST)
    elif saving.endswith("in bars"):
        scaled = picture.resize((picture.width * 3 // 2, picture.height * 3 // 4 * 2), Image.BICUBIC)
        picture = Image.new("RGB", (scaled.width + 120, scaled.height))
        picture.paste(scaled, (60, 0))
    picture.save(path, compress_level=1, quality=rng.choice([75, 85, 92]))
    if saving.startswith("frame of a video"):
        video = stem.with_suffix(".mp4")
        ffmpeg = ["ffmpeg", "-v", "error", "-y", "-threads", "1", "-i"]
        subprocess.run([*ffmpeg, str(path), "-pix_fmt", "yuv420p", "-threads", "1", str(video)], check=True)
        subprocess.run([*ffmpeg, str(video), "-compression_level", "1", str(path)], check=True)
        video.unlink()
    return path.name


def make(rng: random.Random, source: str, screen: Screen, folder: Path, scratch: Path) -> None:
    port, faults = draw_port(rng, screen)
    original = np.asarray(Image.open(screen.original).convert("RGB"))
    gaps = (np.maximum(original, port) - np.minimum(original, port)).max(axis=2)
    rounding = [] if faults else [int(count) for count in np.bincount(np.minimum(gaps, 9).ravel())]
    savings = [rng.choices(list(SAVINGS), list(SAVINGS.values()))[0], "png"]
    if savings[0] != "png" and rng.random() < 0.2:
        savings[1] = rng.choice(["jpeg", "frame of a video"])
    rng.shuffle(savings)
    if any(fault.kind == "16-bit" for fault in faults):  # Any loss hides it.
        savings = ["png", "png"]
    shutil.rmtree(scratch)
    folder.mkdir(parents=True, exist_ok=True)
    files = [save(rng, pixels, folder / name, saving)
             for pixels, name, saving in zip((original, port), ("original", "port"), savings)]
    Case(source, files, savings, faults, rounding).write(folder)
