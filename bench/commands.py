"""Each command on seeded inputs of several sizes, beside its floor, and its library call beside it."""

import json
from pathlib import Path
from typing import Iterator, NamedTuple, Optional

from . import seeded
from .evidence import write_notes
from .table import Row, report
from .timing import Command, blitref, call, call_cost, fastest, output_of

EXIT_CODES = (0, 1)
TIME = 5
MOST_ENCODED_FRAMES = 100


class Job(NamedTuple):
    name: str
    command: Command
    floor: tuple[str, Command]  # the least that its job could cost
    call: Optional[Command] = None


def with_a_mistake(scene: Path) -> Path:
    document = json.loads(scene.read_text())
    for key in document["elements"][1]["keys"]:
        key["x"] += 3
    wrong = scene.with_name("wrong.json")
    wrong.write_text(json.dumps(document))
    return wrong


def still_jobs(scene: Path) -> Iterator[Job]:
    right, wrong, suite, out, page = map(scene.with_name,
                                         ("right.png", "wrong.png", "suite.json", "out.png", "page.html"))
    output_of(blitref("render", scene, "-t", TIME, "-o", right))
    output_of(blitref("render", with_a_mistake(scene), "-t", TIME, "-o", wrong))
    suite.write_text(json.dumps([{"scene": scene.name, "capture": right.name, "t": TIME}] * 4))
    check, exported = blitref("verify", scene, right, "-t", TIME), scene.with_name("exported")
    frame = "one frame", blitref("render", scene, "-t", TIME, "-o", "-")
    pictures = "decoding its pictures", blitref("info", *sorted(
        {scene.with_name(sprite["file"]) for sprite in json.loads(scene.read_text())["sprites"].values()}))
    yield Job("render a frame, raw", frame[1], pictures, call("draw", scene=scene, t=TIME))
    yield Job("render a PNG", blitref("render", scene, "-t", TIME, "-o", out), frame,
              call("render", scene=scene, t=TIME, out=out))
    yield Job("render a sheet", blitref("render", scene, "--sheet", "-o", out), frame,
              call("sheet", scene=scene, out=out))
    yield Job("explain", blitref("explain", scene, "-t", TIME, "--pixel", "99,99"), pictures,
              call("explain", scene=scene, t=TIME))
    yield Job("info", blitref("info", scene), pictures, call("info", path=scene))
    yield Job("export", blitref("export", scene, "-o", exported), pictures,
              call("save", scene=scene, out=exported / "saved.json"))
    yield Job("verify, a match", check, frame, call("verify", scene=scene, capture=right, t=TIME))
    yield Job("verify, a mistake", blitref("verify", scene, wrong, "-t", TIME), frame,
              call("verify", scene=scene, capture=wrong, t=TIME))
    yield Job("verify, no time given", blitref("verify", scene, right), frame,
              call("verify", scene=scene, capture=right))
    yield Job("verify, with a page", [*check, "--report", page], ("no page", check),
              call("verify", scene=scene, capture=right, t=TIME, out=page))
    yield Job("diff", blitref("diff", right, wrong), ("decoding both", blitref("info", right, wrong)),
              call("diff", path=right, other=wrong))
    yield Job("suite of 4", blitref("suite", suite), ("one case", check), call("suite", path=suite))


def timeline_jobs(scene: Path) -> Iterator[Job]:
    raw = "all frames", blitref("render", scene, "-o", "-")
    series, one_trace = scene.with_name("series.csv"), blitref("trace", scene, "-e", "e1")
    series.write_text(output_of(one_trace))
    frame = "one frame", blitref("render", scene, "-t", TIME, "-o", "-")
    yield Job("render all frames, raw", raw[1], frame, call("raw", scene=scene))
    yield Job("trace", blitref("trace", scene), raw, call("trace", scene=scene))
    yield Job("motion, a scene", blitref("motion", scene), raw, call("motion", scene=scene))
    fit = blitref("fit", series, "--column=alpha", "--scene", scene, "--element=e1", "--field=alpha")
    yield Job("fit", fit, ("its trace", one_trace), call("fit", scene=scene, series=series, element="e1"))


def encoded_jobs(scene: Path) -> Iterator[Job]:
    raw = "all frames", blitref("render", scene, "-o", "-")
    pattern, page = scene.with_name("frames") / "%d.png", scene.with_name("player.html")
    pngs = blitref("render", scene, "-o", pattern)
    yield Job("render PNGs", pngs, raw, call("render", scene=scene, out=pattern))
    yield Job("render a page", blitref("render", scene, "-o", page), ("PNGs", pngs),
              call("player", scene=scene, out=page))
    for video in scene.with_suffix(".mkv"), scene.with_suffix(".mp4"):
        decode: tuple[str, Command] = "decoding", ["ffmpeg", "-i", video, "-f", "null", "-"]
        yield Job(f"render {video.suffix}", blitref("render", scene, "-o", video), raw,
                  call("render", scene=scene, out=video))
        yield Job(f"motion, {video.suffix}", blitref("motion", video), decode, call("motion", path=video))
        yield Job(f"verify, {video.suffix}", blitref("verify", scene, video), decode,
                  call("recording", scene=scene, path=video))


def claims_jobs(notes: Path, files: int) -> Iterator[Job]:
    write_notes(notes, files)
    # With its output discarded grep stops at the first match, so it is given one that never comes.
    grep: tuple[str, Command] = "grep", ["grep", "-r", "⟨nothing⟩", notes]
    yield Job(f"claims, {50 * files:,}", blitref("claims", notes), grep, call("claims", path=notes))
    yield Job(f"claims stale, {50 * files:,}", blitref("claims", "stale", "renderer", notes), grep)


def jobs_of_one_size(folder: Path) -> Iterator[Job]:
    start, vectors = ("start-up", blitref("--version")), folder / "vectors.json"
    yield Job("start-up", start[1], ("an empty program", ["true"]))
    yield Job("contract", blitref("contract"), start)
    yield Job("contract vectors", blitref("contract", "vectors", "-o", vectors), start, call("vectors"))
    yield Job("contract check", blitref("contract", "check", vectors), start, call("check_vectors"))


def measure(jobs: list[Job], size: str) -> list[Row]:
    """In the jobs' order, since some read what others wrote."""
    commands = list(dict.fromkeys(tuple(command) for job in jobs for command in (job.command, job.floor[1])))
    costs = dict(zip(commands, fastest(commands, 7, EXIT_CODES, patience=0.2)))
    rows = []
    for job in jobs:
        whole = costs[tuple(job.command)]
        rows.append(Row(f"{job.name}, {size}", whole, job.floor[0], costs[tuple(job.floor[1])]))
        if job.call:
            rows.append(Row(f"{job.name}, {size}, in the library", call_cost(job.call), "the command", whole))
    return rows


def rows_of(shape: seeded.Shape) -> list[Row]:
    scene = seeded.write_scene(shape, seeded.seed())
    jobs = [*still_jobs(scene), *timeline_jobs(scene)]
    if shape.notes:
        jobs += claims_jobs(scene.with_name("notes"), shape.notes)
    if shape.frames <= MOST_ENCODED_FRAMES:
        jobs += encoded_jobs(scene)
    if shape is seeded.SMALL:
        jobs += jobs_of_one_size(scene.parent)
    return measure(jobs, shape.name)


if __name__ == "__main__":
    report("Commands", [row for shape in seeded.SHAPES for row in rows_of(shape)])
