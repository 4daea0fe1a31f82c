"""Each command on seeded inputs of several sizes, beside its floor: the least that its job could cost."""

import json
import subprocess
from pathlib import Path
from typing import Iterator

from . import seeded
from .timing import Command, Row, build_folder, fastest, peak_memory, report

BLITREF = build_folder() / "blitref"
EXIT_CODES = (0, 1)

Job = tuple[str, Command, str, Command]


def blitref(*words: object) -> Command:
    return [BLITREF, *map(str, words)]


def prepare(command: Command) -> None:
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)


def with_a_mistake(scene: Path) -> Path:
    document = json.loads(scene.read_text())
    for key in document["elements"][1]["keys"]:
        key["x"] += 3
    wrong = scene.with_name("wrong.json")
    wrong.write_text(json.dumps(document))
    return wrong


def still_jobs(scene: Path) -> Iterator[Job]:
    right, wrong, suite = (scene.with_name(name) for name in ("right.png", "wrong.png", "suite.json"))
    prepare(blitref("render", scene, "-t", 5, "-o", right))
    prepare(blitref("render", with_a_mistake(scene), "-t", 5, "-o", wrong))
    suite.write_text(json.dumps([{"scene": scene.name, "capture": right.name, "t": 5}] * 4))
    check = blitref("verify", scene, right, "-t", 5)
    for job, command in [
        ("render a PNG", blitref("render", scene, "-t", 5, "-o", scene.with_name("out.png"))),
        ("render a sheet", blitref("render", scene, "--sheet", "-o", scene.with_name("out.png"))),
        ("explain", blitref("explain", scene, "-t", 5, "--pixel", "99,99")),
        ("info", blitref("info", scene)),
        ("export", blitref("export", scene, "-o", scene.with_name("exported"))),
        ("verify, a match", check),
        ("verify, a mistake", blitref("verify", scene, wrong, "-t", 5)),
        ("verify, no time given", blitref("verify", scene, right)),
        ("verify, with a page", [*check, "--report", scene.with_name("page.html")]),
    ]:
        yield job, command, "one frame", blitref("render", scene, "-t", 5, "-o", "-")
    yield "diff", blitref("diff", right, wrong), "decoding both", blitref("info", right, wrong)
    yield "suite of 4", blitref("suite", suite), "one case", check


def timeline_jobs(scene: Path, frames: int) -> Iterator[Job]:
    raw = blitref("render", scene, "-o", "-")
    yield "trace", blitref("trace", scene), "all frames", raw
    yield "motion, a scene", blitref("motion", scene), "all frames", raw
    series = scene.with_name("series.csv")
    series.write_bytes(subprocess.run(blitref("trace", scene, "-e", "e1"), stdout=subprocess.PIPE).stdout)
    fit = blitref("fit", series, "--column", "alpha", "--scene", scene, "--element", "e1",
                  "--field", "alpha")
    yield "fit", fit, "its trace", blitref("trace", scene, "-e", "e1")
    if frames > 100:
        return
    pattern = scene.with_name("frames") / "%d.png"
    yield "render PNGs", blitref("render", scene, "-o", pattern), "all frames", raw
    for kind in ("mkv", "mp4"):
        video = scene.with_suffix(f".{kind}")
        yield f"render .{kind}", blitref("render", scene, "-o", video), "all frames", raw
        decode: Command = ["ffmpeg", "-i", video, "-f", "null", "-"]
        yield f"motion, .{kind}", blitref("motion", video), "decoding", decode
        yield f"verify, .{kind}", blitref("verify", scene, video), "decoding", decode


def main() -> None:
    rows, seed = [], seeded.seed()
    for shape in (seeded.SMALL, seeded.USUAL, seeded.LARGE, seeded.LONG):
        scene = seeded.write_scene(shape, seed)
        for job, command, floor, floor_command in [*still_jobs(scene), *timeline_jobs(scene, shape.frames)]:
            kilobytes = peak_memory(command, EXIT_CODES)
            ours, least = fastest([command, floor_command], 5 if shape is seeded.SMALL else 1, EXIT_CODES)
            rows.append(Row(f"{job}, {shape.name}", ours, floor, least, kilobytes=kilobytes))
    report("Commands", sorted(rows, key=lambda row: row.ratio))


if __name__ == "__main__":
    main()
