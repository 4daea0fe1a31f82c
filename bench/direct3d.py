"""Direct3D's states beside the same frames as a plain scene, and each texel format beside A8R8G8B8."""

import json
import struct
from pathlib import Path

import numpy as np

from . import seeded
from .table import Row, report
from .timing import Cost, blitref, fastest, work_folder

WIDTH, HEIGHT, FRAMES = 640, 480, 60
States = dict[str, object]
KEY: States = {"COLORKEYENABLE": 1}
BLEND: States = {"ALPHABLENDENABLE": 1, "SRCBLEND": "SRCALPHA", "DESTBLEND": "INVSRCALPHA"}
CASES: list[tuple[str, str, States]] = [
    ("P8, keyed, blended", "P8", {**KEY, **BLEND}),
    ("P8, keyed, blending off", "P8", KEY),
    ("P8, keyed, one depth", "P8", {**KEY, **BLEND, "ZENABLE": 1}),
    ("A1R5G5B5, key 0, alpha test", "A1R5G5B5", {**KEY, "ALPHATESTENABLE": 1, "ALPHAFUNC": "GREATER"}),
    ("P8, keyed, depth test", "P8", {**KEY, **BLEND, "ZENABLE": 1, "ZFUNC": "LESS"}),
    ("P8, stage ADD", "P8", {**KEY, **BLEND, "S0_COLOROP": "ADD"}),
    ("P8, two stages, depth test", "P8",
     {**KEY, **BLEND, "ZENABLE": 1, "ZFUNC": "LESS", "S0_COLOROP": "ADD", "S1_COLOROP": "MODULATE2X",
      "S1_COLORARG1": "CURRENT", "S1_ALPHAOP": "SELECTARG2"}),
]
# A DDS file's flags, its bits and its masks.
FORMATS = {
    "A8R8G8B8": (0x41, 32, 0xFF0000, 0xFF00, 0xFF, 0xFF000000),
    "X8R8G8B8": (0x40, 32, 0xFF0000, 0xFF00, 0xFF, 0),
    "R8G8B8": (0x40, 24, 0xFF0000, 0xFF00, 0xFF, 0),
    "R5G6B5": (0x40, 16, 0xF800, 0x7E0, 0x1F, 0),
    "A1R5G5B5": (0x41, 16, 0x7C00, 0x3E0, 0x1F, 0x8000),
    "X1R5G5B5": (0x40, 16, 0x7C00, 0x3E0, 0x1F, 0),
    "A4R4G4B4": (0x41, 16, 0xF00, 0xF0, 0xF, 0xF000),
    "X4R4G4B4": (0x40, 16, 0xF00, 0xF0, 0xF, 0),
    "A8P8": (0x21, 16, 0, 0, 0, 0xFF00),
    "P8": (0x20, 8, 0, 0, 0, 0),
    "P4": (0x8, 4, 0, 0, 0, 0),
    "P2": (0x1000, 2, 0, 0, 0, 0),
    "P1": (0x800, 1, 0, 0, 0, 0),
}


def write_texture(path: Path, name: str) -> None:
    """Noise, in which three texels in ten are 0."""
    random = np.random.default_rng(seeded.seed())
    flags, bits, *masks = FORMATS[name]
    kept = random.random((HEIGHT, WIDTH, 1)) < 0.7
    texels = random.integers(0, 2, (HEIGHT, WIDTH, bits), np.uint8) * kept
    header = struct.pack("<4s7I44x8I20x", b"DDS ", 124, 0x1007, HEIGHT, WIDTH, 0, 0, 0,
                         32, flags, 0, bits, *masks)
    palette = random.bytes(4 << min(bits, 8)) if "P" in name else b""
    path.write_bytes(header + palette + np.packbits(texels).tobytes())


def costs_of(*scenes: tuple[str, States]) -> list[Cost]:
    """Of rendering four layers of the canvas's size, each moving in every frame."""
    commands = []
    for i, (texture, states) in enumerate(scenes):
        path = work_folder("direct3d") / f"{i}.json"
        write_texture(path.with_suffix(".dds"), texture)
        keys = [{"t": 0}, {"t": FRAMES - 1, "x": FRAMES - 1}]
        layer: States = {"name": "layer", "sprite": "t", "keys": keys}
        if states:
            layer["states"] = states
        path.write_text(json.dumps({
            "blitref": 1, "size": [WIDTH, HEIGHT], **({"api": "dx7"} if states else {}),
            "sprites": {"t": {"file": f"{i}.dds", "key": 0}}, "elements": [layer] * 4}))
        commands.append(blitref("render", path, "--threads", 1, "-o", "-"))
    return fastest(commands, 5)


def main() -> None:
    rows = []
    for job, texture, states in CASES:
        ours, plain = costs_of((texture, states), (texture, {}))
        rows.append(Row(job, ours, "no states", plain, 0.33))
    report("Direct3D", rows)
    scenes: list[tuple[str, States]] = [(name, {}) for name in FORMATS]
    costs = dict(zip(FORMATS, costs_of(*scenes)))
    usual = costs.pop("A8R8G8B8")
    report("Texel formats", [Row(name, cost, "A8R8G8B8", usual, 0.33) for name, cost in costs.items()])


if __name__ == "__main__":
    main()
