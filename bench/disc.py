"""Times a generated disc of real size: 40 archives, 2,000 sprites, 200 screens and a part over 100 MiB."""

import shutil
import tempfile
from pathlib import Path

import numpy as np
from numpy.random import Generator

from tests.support.sylpheed import item, key, layout, sprite, table, write_archive, z1

from .table import Row, report
from .timing import build_folder, cost_once, fastest, on_cores, work_folder

SCREEN = (1280, 720)
SCREENS_OF_ARCHIVES = [44] + [4] * 39
SMALL_SPRITES = 9  # on each screen, over one backdrop


def art(random: Generator, width: int, height: int, grain: int, backdrop: bool) -> bytes:
    """Smooth colour with some grain; all but a backdrop fades out towards its edge."""
    y, x = np.mgrid[-1:1:height * 1j, -1:1:width * 1j]  # type: ignore[misc]
    waves = [96 + 90 * np.sin(a * x + b * y) for a, b in random.uniform(-4, 4, (3, 2))]
    color = np.dstack(waves) + random.integers(0, grain + 1, (height, width, 3))
    alpha = np.full_like(x, 255) if backdrop else 255 * np.clip(1.5 - 1.5 * np.hypot(x, y), 0, 1)
    status, priority = (0, 0) if backdrop else (2 * int(random.random() < 0.3), int(random.integers(1, 99)))
    return z1(sprite(np.dstack([color, alpha]), status, priority, standard=SCREEN), level=1)


def screen(random: Generator, names: list[str]) -> bytes:
    items = [item(names[0], key(0))]
    for name in 4 * names[1:]:
        x, y, roll = (int(n) for n in random.integers(0, (1100, 600, 90)))
        items.append(item(name, key(0, x - 80, y, alpha=0, roll=roll), key(20, x, y), key(60, x, y),
                          key(90, x, y, alpha=0, stretch=(150, 150))))
    return z1(layout(items, frame=90, wait=45, end=89, size=SCREEN))


def write_disc(folder: Path, seed: int) -> list[str]:
    """Gives the path of each screen. Pictures repeat, to save time here; no reader can profit from that."""
    random = np.random.default_rng(seed)
    grainy, smooth = ([art(random, *SCREEN, grain, True) for _ in range(3)] for grain in (63, 1))
    small = [art(random, int(w), int(h), 3, False) for w, h in random.integers(32, 320, (60, 2))]
    paths, tables = [], {}
    for number, count in enumerate(SCREENS_OF_ARCHIVES):
        archive, entries = f"GP_{number:02}", {}
        for s in range(count):
            names = [f"s{s}_{i}.t32" for i in range(1 + SMALL_SPRITES)]
            pictures = [(smooth if number else grainy)[s % 3], *(small[i] for i in random.choice(60, 9))]
            entries.update({"eng\\" + name: data for name, data in zip(names, pictures)})
            entries[f"eng\\screen{s}.prt"] = screen(random, names)
            paths.append(f"{folder / archive}.pak+eng/screen{s}.prt")
        write_archive(folder / f"{archive}.pak", entries)
        rows = [(0, f"dat\\{archive}.pak+eng\\"), *((s + 1, f"screen{s}.prt") for s in range(count))]
        tables[f"eng\\{archive}.tbl"] = z1(table({archive: rows}))
    tables["files.tbl"] = z1(table({"parts": list(enumerate(tables))}))
    write_archive(folder / "tables.pak", tables)
    return paths


def measure(work: Path) -> list[Row]:
    blitref, disc = build_folder() / "blitref", work / "dat"
    paths = write_disc(disc, seed=1)
    assert max(part.stat().st_size for part in disc.glob("*.p00")) > 100 << 20
    [everything] = fastest([[blitref, "info", disc, "--threads", "1"]], rounds=2)
    rows = []
    for job, words in (("info", ["info"]), ("load with pixels", ["trace", "-t", "rest"])):
        times = fastest([[blitref, *words, path, "--threads", "1"] for path in paths[::20]], rounds=3)
        rows += [Row(f"{job}, {which} screen", taken, "info on all", everything, 50)
                 for which, taken in (("median", sorted(times)[len(times) // 2]), ("slowest", max(times)))]
    exports = []
    for cores in (1, 2):
        exports.append(cost_once(on_cores(cores, [blitref, "export", disc, "-o", work / "out"])))
        shutil.rmtree(work / "out")
    return rows + [Row("export all, two cores", exports[1], "one core", exports[0], 1.6)]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(dir=work_folder("disc")) as scratch:
        report("Disc", measure(Path(scratch)))
