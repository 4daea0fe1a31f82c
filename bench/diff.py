"""`diff` as a whole command, beside odiff."""

import shutil
from pathlib import Path

import numpy as np
from PIL import Image

from .study.programs import PEERS
from .table import Row, report
from .timing import Cost, build_folder, fastest, npm_install, work_folder

EXIT_CODES = (0, 1, 22)  # odiff says 22 for a difference
PAIRS = 20


def save_screen(path: Path, seed: int, width: int, height: int, wrong: bool = False, wash: int = 0) -> Path:
    """Smooth light with some grain, which packs about as a game's title screen does."""
    rng = np.random.default_rng(seed)
    light = Image.fromarray(rng.integers(0, 200, (9, 16, 3), dtype=np.uint8)).resize((width, height),
                                                                                     Image.BICUBIC)
    pixels = np.array(light).clip(0, 240) + rng.integers(0, 3, (height, width, 1), dtype=np.uint8) + wash
    if wrong:
        pixels[height // 3:height // 2, width // 3:width // 2] ^= 64
    path.parent.mkdir(exist_ok=True)
    Image.fromarray(pixels.astype(np.uint8)).save(path)
    return path


def file_rows(blitref: Path, odiff: Path, work: Path, width: int, height: int) -> list[Row]:
    reference = save_screen(work / "reference.png", 0, width, height)
    jobs = [("one sprite differs", save_screen(work / "sprite.png", 0, width, height, wrong=True), 1),
            ("every pixel differs", save_screen(work / "wash.png", 0, width, height, wash=2), 1),
            ("the same bytes", shutil.copyfile(reference, work / "copy.png"), 5)]
    rows = []
    for job, capture, target in jobs:
        ours, theirs = fastest([[blitref, "diff", reference, capture], [odiff, reference, capture]], 20,
                               EXIT_CODES)
        rows.append(Row(f"{width}x{height}, {job}", ours, "odiff", theirs, target if height == 720 else None))
    return rows


def folder_row(blitref: Path, odiff: Path, work: Path) -> Row:
    pairs = [[save_screen(work / side / f"{i}.png", i, 1280, 720, wrong=side == "b" and i % 10 == 0)
              for side in "ab"]
             for i in range(PAIRS)]
    ours, *theirs = fastest([[blitref, "diff", work / "a", work / "b"], *([odiff, *pair] for pair in pairs)],
                            3,
                            EXIT_CODES)
    return Row(f"two folders of {PAIRS}, nine pairs in ten the same", ours, "odiff, a pair at a time",
               Cost(sum(cost.seconds for cost in theirs)), 5)


def verify_rows(blitref: Path, odiff: Path, work: Path) -> list[Row]:
    original = save_screen(work / "original.png", 0, 1280, 720)
    jobs = [("they match", save_screen(work / "port.png", 0, 1280, 720, wash=1), 0.5),
            ("one sprite differs", save_screen(work / "wrong.png", 0, 1280, 720, wrong=True, wash=1), 0.05)]
    rows = []
    for job, port, target in jobs:
        ours, theirs = fastest([[blitref, "verify", original, port], [odiff, original, port]], 20, EXIT_CODES)
        rows.append(Row(f"1280x720, {job}", ours, "odiff", theirs, target))
    return rows


def main() -> None:
    blitref, work = build_folder() / "blitref", work_folder("diff")
    odiff = next(npm_install(*PEERS).glob("node_modules/@odiff/*/odiff"))
    rows = [row for size in [(320, 240), (1280, 720), (3840, 2160)]
            for row in file_rows(blitref, odiff, work, *size)]
    report("diff", [*rows, folder_row(blitref, odiff, work)])
    report("verify of two pictures", verify_rows(blitref, odiff, work))


if __name__ == "__main__":
    main()
