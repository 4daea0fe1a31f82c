"""Each batch job on two cores, beside the same on one. Exporting a disc is in disc.py."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Iterator

from . import seeded
from .table import Row, report
from .timing import Command, blitref, fastest, on_cores, output_of

SCREENS, CASES_A_SCREEN, RECEIPTS = 4, 6, 12


def write_suite(scene: Path) -> Path:
    screens = [scene.with_name(f"screen{i}.json") for i in range(SCREENS)]
    for screen in screens:
        screen.write_text(scene.read_text())
    suite = scene.with_name("suite.json")
    suite.write_text(json.dumps([{"scene": screen.name, "capture": f"frames/{t}.png", "t": t}
                                 for screen in screens for t in range(CASES_A_SCREEN)]))
    return suite


def write_receipts(scene: Path) -> Path:
    for t in range(RECEIPTS):
        output_of(blitref("verify", scene, scene.with_name("frames") / f"{t}.png", "-t", t,
                          "--receipt", scene.with_name(f"{t}.receipt")))
    note = scene.with_name("note.md")
    note.write_text("".join(f"- ✅ [receipt]({t}.receipt)\n" for t in range(RECEIPTS)))
    return note


def jobs(scene: Path, frames: int) -> Iterator[tuple[str, Command]]:
    """Each is run before the next is made, which may read what it wrote."""
    pngs, later = scene.with_name("frames"), scene.with_name("later")
    yield "render PNGs", blitref("render", scene, "-o", pngs / "%d.png")
    for video in scene.with_suffix(".mkv"), scene.with_suffix(".mp4"):
        yield f"render {video.suffix}", blitref("render", scene, "-o", video)
        yield f"verify {video.suffix}", blitref("verify", scene, video)
        yield f"motion {video.suffix}", blitref("motion", video)
    yield "motion, a scene", blitref("motion", scene)
    later.mkdir(exist_ok=True)
    for t in range(frames):
        (later / f"{t}.png").write_bytes((pngs / f"{(t + 1) % frames}.png").read_bytes())
    yield "diff of folders", blitref("diff", pngs, later)
    yield "suite", blitref("suite", write_suite(scene))
    yield "claims check --all", blitref("claims", "check", "--all", write_receipts(scene))


def rows_of(shape: seeded.Shape) -> list[Row]:
    rows = []
    for job, command in jobs(seeded.write_scene(shape, seeded.seed()), shape.frames):
        two, one = fastest([on_cores(2, command), on_cores(1, command)], 3, (0, 1), patience=1)
        rows.append(Row(job, two, "one core", one, 1.6))
    return rows


if __name__ == "__main__":
    report("Two cores", rows_of(replace(seeded.USUAL, name="cores", frames=90)))
