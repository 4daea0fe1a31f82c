"""Drawing beside pixman, SDL 3, Skia and memcpy, and `render` as a whole command."""

import json
import os
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from . import game_scenes, seeded
from .table import Row, report
from .timing import Command, Cost, build_folder, call, call_cost, fastest, npm_install, on_cores, work_folder

RENDERERS = ["pixman", "SDL 3", "Skia"]
BEST = "best"
ROUNDS, SEEDED_FRAMES = 12, 8

# The job, its sprite, its element, its key, the peer, and the targets for the dense sprite and the logo.
SPRITE_CASES: list[tuple[str, dict[str, Any], dict[str, Any], dict[str, Any], str, tuple[float, float]]] = [
    ("1:1 over, alpha 255", {}, {}, {}, "memcpy", (0.65, 1)),
    ("1:1 over, alpha 128", {}, {}, {"alpha": 128}, "memcpy", (0.6, 1)),
    ("1:1 add, alpha 128", {"blend": "add"}, {}, {"alpha": 128}, "memcpy", (0.7, 1)),
    ("8-bit, keyed", {"key": 0}, {}, {}, "memcpy", (0.8, 1)),
    ("1.5x bilinear", {}, {}, {"scale": 1.5}, BEST, (3, 3)),
    ("30 degrees, nearest", {}, {"filter": "nearest"}, {"rotate": 30}, BEST, (3, 3)),
    ("30 degrees, bilinear", {}, {}, {"rotate": 30}, BEST, (4, 4)),
]


def run(command: Command, **options: Any) -> str:
    return str(subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout)


def build_peers() -> None:
    sdl = work_folder("peers") / "sdl3"
    if not sdl.exists():
        if not shutil.which("micromamba"):
            raise SystemExit(f"SDL 3 comes from conda-forge: install micromamba, or put SDL 3 in {sdl}")
        run(["micromamba", "create", "-qy", "-p", sdl, "-c", "conda-forge", "--no-deps", "sdl3", "libiconv"])
    run(["cmake", f"-DBLITREF_SDL3_PREFIX={sdl}", build_folder()])
    run(["cmake", "--build", build_folder(), "-j", "2", "--target", "bench-drawing", "bench-libpng"])


def check_pictures(folder: Path) -> None:
    """A peer that drew something else, or nothing, would make its time meaningless."""
    def pixels(name: str) -> Any:
        return np.array(Image.open(folder / f"{name}-0.png").convert("F").reduce(40))

    ours = pixels("blitref")
    for name in RENDERERS:
        if np.abs(pixels(name) - ours).sum() > 0.1 * ours.sum():
            raise SystemExit(f"{name} drew another picture; see {folder}")


def start(command: Command, **options: Any) -> "subprocess.Popen[str]":
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, **options)


def next_line(program: "subprocess.Popen[str]", ask: bool = False) -> str:
    assert program.stdin and program.stdout
    if ask:
        print(file=program.stdin, flush=True)
    return program.stdout.readline()


def time_scene(scene: Path, node_folder: Path) -> dict[str, Cost]:
    """Skia is in a process of its own, and takes its turn in each round as the others do."""
    folder = work_folder("pictures")
    with start([build_folder() / "bench/bench-drawing", scene, folder]) as others:
        (folder / "frames.json").write_text(next_line(others))
        with start(["node", Path(__file__).parent / "peers/skia.cjs", folder],
                   env={**os.environ, "NODE_PATH": str(node_folder / "node_modules")}) as skia:
            next_line(skia)
            rounds = [json.loads(next_line(others, ask=True)) | json.loads(next_line(skia, ask=True))
                      for _ in range(ROUNDS)]
    check_pictures(folder)
    return {name: Cost(min(seconds[name] for seconds in rounds)) for name in rounds[0]}


def sprite_rows(node_folder: Path) -> list[Row]:
    rows = []
    for job, sprite, element, key, peer, targets in SPRITE_CASES:
        for dense, target in zip((True, False), targets):
            picture = game_scenes.test_sprite(dense, "key" in sprite)
            x, y = (256, 256) if dense else (208, 62)
            placed = {"pivot": [x, y], **element, "keys": [{"t": 0, "x": 640 - x, "y": 360 - y, **key}]}
            costs = time_scene(game_scenes.write_scene("sprite", [(picture | sprite, placed)]), node_folder)
            name, best = f"{job}, {'dense' if dense else 'logo'}", min(RENDERERS, key=costs.__getitem__)
            rows.append(Row(name, costs["blitref"], best, costs[best], target if peer == BEST else None))
            if peer != BEST:
                rows.append(Row(name, costs["blitref"], peer, costs[peer], target))
    return rows


def frame_rows(costs: dict[str, Cost], still: Path) -> list[Row]:
    painted = call_cost(on_cores(1, call("paint", scene=still))).times(1 / game_scenes.TITLE_FRAMES)
    ours = costs["blitref"]
    return [
        Row("Title frame", ours, "Skia", costs["Skia"], 4),
        Row("Title frame", ours, "pixman", costs["pixman"], 7),
        Row("Title frame", ours, "SDL 3", costs["SDL 3"]),
        Row("Title frame", ours, "memcpy", costs["memcpy"]),
        Row("Title frame, painted over the last on a still background", painted, "memcpy", costs["memcpy"]),
        Row("Title frame, AVX2 only", costs["AVX2"], "Skia", costs["Skia"], 2.8),
        Row("Title frame, two threads", costs["two threads"], "one thread", ours, 1.6),
    ]


def seeded_rows(node_folder: Path) -> list[Row]:
    """The frames on which blitref gains the least and the most on the fastest peer."""
    frames = [time_scene(game_scenes.seeded_frame(f"{seeded.seed()} {i}"), node_folder)
              for i in range(SEEDED_FRAMES)]
    rows = []
    for name, label in (("blitref", ""), ("AVX2", ", AVX2 only")):
        each = [Row("", costs[name], peer, costs[peer], 2)
                for costs in frames for peer in [min(RENDERERS, key=costs.__getitem__)]]
        rows += [replace(pick(each, key=lambda row: row.ratio), job=f"Seeded frames, the {word}{label}")
                 for pick, word in ((min, "worst"), (max, "best"))]
    return rows


def command_rows(scrolling: Path, still: Path, pixman_frame: Cost) -> list[Row]:
    """Whole commands, loading included; the times are for one frame."""
    blitref, frames, pngs = build_folder() / "blitref", game_scenes.TITLE_FRAMES, 60
    rows = []
    folder = work_folder("frames")
    for threads, label in (("1", ""), ("2", ", two threads")):
        render: Command = [blitref, "render", "--threads", threads]
        moving, resting = fastest([[*render, scene, "-o", "-"] for scene in (scrolling, still)], 7)
        [encoding] = fastest([[*render, scrolling, "--frames", f"1:{pngs}", "-o", folder / "%02d.png"]], 3)
        sample = sorted(folder.glob("*.png"))[::10]
        libpng = json.loads(run([build_folder() / "bench/bench-libpng", *sample]))
        rows += [
            Row(f"Raw, every pixel moving{label}", moving.times(1 / frames), "pixman's loop",
                pixman_frame, 5),
            Row(f"Raw, still background{label}", resting.times(1 / frames), "pixman's loop",
                pixman_frame, 10),
            Row(f"PNG files{label}", encoding.times(1 / pngs), "libpng, level 1",
                Cost(libpng["level_1_seconds"]), 1.7 * int(threads)),
        ]
    size = sum(path.stat().st_size for path in sample) / len(sample) / libpng["default_bytes"]
    print(f"\nThe PNG files are {size:.3f} times the size of libpng's default (target: at most 1.15).")
    started, empty = fastest([[blitref, "--version"], ["true"]], 200)
    return rows + [Row("Start-up", started, "an empty program", empty, 0.25)]


def main() -> None:
    build_peers()
    node_folder = npm_install("@napi-rs/canvas@1.2.1")
    report("Sprites", sprite_rows(node_folder))
    scrolling, still = game_scenes.title(True), game_scenes.title(False)
    costs = time_scene(scrolling, node_folder)
    report("Frames", frame_rows(costs, still) + seeded_rows(node_folder))
    report("Render", command_rows(scrolling, still, costs["pixman"]))


if __name__ == "__main__":
    main()
