"""`render` on traces: real games beside glretrace, and the last frame of 1 GB beside unpacking it."""

import ctypes
import math
import os
import struct
import subprocess
import sys
import time
from pathlib import Path

from .games.programs import Program
from .games.record import display, record
from .table import Row, report
from .timing import Cost, blitref, cost_once, fastest, work_folder

GAMES = [Program("blobby", "blobby", 4), Program("dreamchess", "dreamchess", 4),
         Program("blastem", "blastem", 4), Program("pingus", "pingus --renderer opengl", 4),
         Program("teeworlds", "teeworlds 'gfx_fullscreen 0;gfx_screen_width 800;gfx_screen_height 600'", 4),
         Program("trackballs", "trackballs -w -m", 4)]
# The frames and options that make about 1 GB of calls with games/menu.py.
LONG = {"video": ["4000", "--video"], "small draws": ["4000", "--glyphs", "1000"]}


def game_row(game: Program, env: dict[str, str]) -> Row:
    folder = work_folder("traces") / game.name
    trace = folder / "game.trace"
    if not (folder / "shot.png").exists() and not record(game, folder):
        raise RuntimeError(f"{game.name} showed nothing; see {folder}/log.txt")
    peer = ["env", *(f"{name}={value}" for name, value in env.items()), "glretrace", "-b", str(trace)]
    # Exit 3 is for a first frame that the game does not clear.
    ours, theirs = fastest([blitref("render", trace, "-o", "-", "--threads", 1), peer], 2, (0, 3))
    return Row(f"Every frame of {game.name}", ours, "glretrace", theirs, 2)


def unpack(trace: Path) -> tuple[Cost, int]:
    """With libsnappy, as apitrace does. Also gives the unpacked size."""
    snappy, out = ctypes.CDLL("libsnappy.so.1"), ctypes.create_string_buffer(1 << 21)
    start, total = time.perf_counter(), 0
    with trace.open("rb") as file:
        file.read(2)
        while header := file.read(4):
            block, size = file.read(*struct.unpack("<I", header)), ctypes.c_size_t(len(out))
            if snappy.snappy_uncompress(block, ctypes.c_size_t(len(block)), out, ctypes.byref(size)):
                raise RuntimeError(f"{trace} is damaged")
            total += size.value
    return Cost(time.perf_counter() - start), total


def long_row(name: str, words: list[str], env: dict[str, str]) -> Row:
    trace = work_folder("traces") / f"{name}.trace"
    if not trace.exists():
        # The driver need not draw for the calls to be recorded.
        menu = [sys.executable, "-B", "-m", "bench.games.menu", *words]
        subprocess.run(["apitrace", "trace", "-o", str(trace), *menu],
                       env={**os.environ, **env, "GALLIUM_NOOP": "1"}, check=True, capture_output=True)
    theirs, size = min(unpack(trace) for _ in range(2))
    ours = cost_once(blitref("render", trace, "-t", int(words[0]) - 1, "-o", "-", "--threads", 1))
    return Row(f"The last frame of {size / 1e9:.1f} GB of {name}", ours, "libsnappy", theirs, 0.5)


def mean(costs: list[Cost]) -> Cost:
    return Cost(math.prod(cost.seconds for cost in costs) ** (1 / len(costs)))


def main() -> None:
    with display() as env:
        rows = [game_row(game, env) for game in GAMES]
        rows.append(Row("Their geometric mean", mean([row.ours for row in rows]), "glretrace",
                        mean([row.theirs for row in rows]), 5))
        report("Traces", rows + [long_row(name, words, env) for name, words in LONG.items()])


if __name__ == "__main__":
    main()
