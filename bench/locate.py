"""`locate` as a whole command, beside OpenCV's matchTemplate for each sprite."""

import json
import random
import subprocess
import sys
from pathlib import Path

from .collages import compose, cut_sprites
from .study.art import fetch_game_art
from .table import Row, report
from .timing import Cost, blitref, cost_once, work_folder

SPRITES = 200

# One position for each sprite, with neither order, blend, mirroring nor scale. A mask would make it slower.
PEER = """
import pathlib, sys, time, cv2
cv2.setNumThreads(1)
start = time.perf_counter()
screen = cv2.imread(sys.argv[1])
for path in sorted(pathlib.Path(sys.argv[2]).glob("*.png")):
    cv2.minMaxLoc(cv2.matchTemplate(screen, cv2.imread(str(path)), cv2.TM_SQDIFF))
print(time.perf_counter() - start)
"""


def row(job: str, folder: Path, plain: bool, withheld: int) -> Row:
    rng = random.Random(job)
    sprites = cut_sprites(rng, fetch_game_art(work_folder("art")), folder / "sprites", SPRITES, (1280, 720))
    scene = compose(rng, sprites, (1280, 720), 60, plain)
    (folder / "truth.json").write_text(json.dumps(scene))
    subprocess.run(blitref("render", folder / "truth.json", "-t", 0, "-o", folder / "screen.png"), check=True,
                   capture_output=True)
    for element in scene["elements"][1:1 + withheld]:
        (folder / scene["sprites"][element["sprite"]]["file"]).unlink(missing_ok=True)
    ours = cost_once(blitref("locate", folder / "screen.png", folder / "sprites", "--threads", 1), (0, 1))
    theirs = subprocess.check_output([sys.executable, "-c", PEER, folder / "screen.png", folder / "sprites"])
    return Row(job, ours, "matchTemplate", Cost(float(theirs)), 2)


def main() -> None:
    work = work_folder("locate")
    report(f"locate, {SPRITES} sprites, 60 draws at 720p",
           [row("as they are stored", work / "plain", True, 0),
            row("some tinted, added, mirrored or scaled", work / "varied", False, 0),
            row("the same, with three sprites not given", work / "withheld", False, 3)])


if __name__ == "__main__":
    main()
