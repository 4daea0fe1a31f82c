"""CPU time and peak memory at a usual size and at ten times it, and of refusing what is past each limit."""

import json
import os
import resource
import subprocess
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from tests.support.past_limits import refusals
from tests.support.sylpheed import item, key, layout, solid, write_archive, z1

from .evidence import write_notes
from .timing import build_folder, cost_once, work_folder

BLITREF = build_folder() / "blitref"
MOST_SECONDS, MOST_MIB = 5, 1024


@contextmanager
def scratch() -> Iterator[None]:
    before = Path.cwd()
    with tempfile.TemporaryDirectory(dir=work_folder("scale")) as folder:
        os.chdir(folder)
        yield
        os.chdir(before)


def cost(command: str, code: int = 0) -> tuple[float, float]:
    """CPU seconds and peak MiB."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    kilobytes = cost_once([BLITREF, *command.split()], (code,)).kilobytes
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, kilobytes / 1024


def write_scene(size: Sequence[int], elements: list[Any], capture: str = "a.png") -> None:
    Path("a.json").write_text(json.dumps({"blitref": 1, "size": size, "elements": elements}))
    words = ["-t", "30", "-o", capture] if capture == "a.png" else ["-o", "-"]
    with open(os.devnull if capture == "a.png" else capture, "wb") as output:
        subprocess.run([str(BLITREF), "render", "a.json", *words], stdout=output, check=True)


def box(number: int, side: float, places: Sequence[tuple[float, float, float]]) -> dict[str, Any]:
    tint = f"#{number * 0x9E3779 % 0x1000000 | 0x404040:06x}"
    return {"name": f"box{number}", "fill": [side, side],
            "keys": [{"t": t, "x": x, "y": y, "alpha": 200, "tint": tint} for t, x, y in places]}


def elements(count: int) -> None:
    spots = [(i * 613 % 1240, i * 277 % 700) for i in range(count)]
    write_scene([1280, 720], [box(i, 16, [(0, x, y), (60, x + 20, y)]) for i, (x, y) in enumerate(spots)])


def keys(count: int) -> None:
    write_scene([1280, 720], [box(i, 32, [(t, 100 * i + t % 50, t % 600) for t in range(count // 10)])
                              for i in range(10)])


def frames(count: int) -> None:
    turns = range(count // 60 + 1)
    write_scene([160, 90], [box(1, 24, [(60 * n, n % 2 * 120, n * 7 % 60) for n in turns])], "a.rgb")


def pixels(count: int) -> None:
    unit = (count / (16 * 9)) ** 0.5
    write_scene([round(16 * unit), round(9 * unit)],
                [box(i, round(4 * unit), [(0, round(i * unit), round(i * unit / 3))]) for i in range(12)])


def entries(count: int) -> None:
    dot, stored = z1(solid((200, 90, 9, 255), (32, 32))), {}
    for screen in range(count // 10):
        names = [f"s{screen}_{i}.t32" for i in range(9)]
        stored[f"eng\\s{screen}.prt"] = z1(layout([item(name, key(0), key(30, 9)) for name in names]))
        stored.update({f"eng\\{name}": dot for name in names})
    write_archive(Path("a.pak"), stored)


def cases(count: int) -> None:
    write_scene([320, 180], [box(i, 40, [(0, 30 * i, 15 * i), (60, 30 * i + 20, 0)]) for i in range(8)])
    Path("suite.json").write_text(json.dumps([{"scene": "a.json", "capture": "a.png", "t": 30}] * count))


def misnamed(count: int) -> None:
    for i in range(count):
        Path(f"S{i}.T32").write_bytes(solid((200, 90, 9, 255)))
    Path("a.prt").write_bytes(layout([item(f"s{i}.t32", key(0)) for i in range(count)]))


def claims(count: int) -> None:
    write_notes(Path("notes"), count // 50)


STILL = ["render a.json -t 30 -o out.png", "verify a.json a.png -t 30"]
JOBS: list[tuple[str, int, Callable[[int], None], list[str]]] = [
    ("Elements", 1000, elements, STILL),
    ("Keys", 10000, keys, STILL),
    ("Frames", 600, frames, ["render a.json -o -", "verify a.json a.rgb", "motion a.rgb --size 160x90"]),
    ("Pixels", 1280 * 720, pixels, STILL),
    ("Archive entries", 1000, entries, ["info a.pak", "export a.pak -o out"]),
    ("Files named in another letter case", 500, misnamed, ["info a.prt"]),
    ("Suite cases", 100, cases, ["suite suite.json"]),
    ("Claims", 10000, claims, ["claims notes", "claims stale renderer notes"]),
]


def measure_growth() -> None:
    print("\n| What | Usual | Command | CPU ms | At ten times | Ratio | MiB | At ten times |")
    print("|---|--:|---|--:|--:|--:|--:|--:|")
    for what, usual, write, commands in JOBS:
        costs = []
        for count in (usual, 10 * usual):
            with scratch():
                write(count)
                costs.append([min(cost(f"{words} --threads 1") for _ in range(2)) for words in commands])
        for command, (seconds, mib), (more_seconds, more_mib) in zip(commands, *costs):
            name = "claims stale" if " stale " in command else command.split()[0]
            print(f"| {what} | {usual:,} | `{name}` | {seconds * 1e3:,.0f} | {more_seconds * 1e3:,.0f} | "
                  f"{more_seconds / seconds:.1f} | {mib:.0f} | {more_mib:.0f} |", flush=True)


def measure_refusals() -> None:
    print("\n| Just past | In | CPU s | MiB |\n|---|---|--:|--:|")
    for refusal in refusals():
        with scratch():
            refusal.write(Path.cwd())
            seconds, mib = cost(refusal.command, refusal.code)
        missed = " MISSED" if seconds >= MOST_SECONDS or mib >= MOST_MIB else ""
        print(f"| `{refusal.limit}` | {refusal.what} | {seconds:.2f} | {mib:.0f} |{missed}", flush=True)


if __name__ == "__main__":
    measure_growth()
    measure_refusals()
