"""Direct3D's formats and states beside the same frames as a plain scene, and `contract` beside start-up."""

import json
import struct
from pathlib import Path

import numpy as np

from bench.timing import Row, build_folder, fastest, report, work_folder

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
]


def write_texture(folder: Path, name: str) -> None:
    random = np.random.default_rng(1)
    flags, bits, *masks = (0x20, 8, 0, 0, 0, 0) if name == "P8" else (0x41, 16, 0x7C00, 0x3E0, 0x1F, 0x8000)
    texels = random.integers(0, 1 << bits, (HEIGHT, WIDTH)) * (random.random((HEIGHT, WIDTH)) < 0.7)
    header = struct.pack(
        "<4s7I44x8I20x", b"DDS ", 124, 0x1007, HEIGHT, WIDTH, 0, 0, 0, 32, flags, 0, bits, *masks
    )
    palette = random.bytes(1024) if name == "P8" else b""
    (folder / f"{name}.dds").write_bytes(header + palette + texels.astype(f"<u{bits // 8}").tobytes())


def write_scene(path: Path, texture: str, states: States) -> Path:
    """Four layers of the canvas's size, each moving in every frame."""
    keys = [{"t": 0}, {"t": FRAMES - 1, "x": FRAMES - 1}]
    layer: dict[str, object] = {
        "name": "layer",
        "sprite": "t",
        "keys": keys,
        **({"states": states} if states else {}),
    }
    path.write_text(
        json.dumps(
            {
                "blitref": 1,
                "size": [WIDTH, HEIGHT],
                **({"api": "dx7"} if states else {}),
                "sprites": {"t": {"file": f"{texture}.dds", "key": 0}},
                "elements": [layer] * 4,
            }
        )
    )
    return path


def main() -> None:
    folder, blitref = work_folder("direct3d"), build_folder() / "blitref"
    rows = []
    for job, texture, states in CASES:
        write_texture(folder, texture)
        scenes = [
            write_scene(folder / "states.json", texture, states),
            write_scene(folder / "plain.json", texture, {}),
        ]
        ours, plain = fastest(
            [[blitref, "render", scene, "--threads", "1", "-o", "-"] for scene in scenes], 3
        )
        rows.append(Row(job, ours, "no states", plain))
    vectors = folder / "vectors.json"
    written, checked, start = fastest(
        [
            [blitref, "contract", "vectors", "-o", vectors],
            [blitref, "contract", "check", vectors],
            [blitref, "--version"],
        ]
    )
    rows += [
        Row("contract vectors", written, "start-up", start),
        Row("contract check, those vectors", checked, "start-up", start),
    ]
    report("Direct3D", rows)


if __name__ == "__main__":
    main()
