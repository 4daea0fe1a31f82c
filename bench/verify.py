"""`verify` on the OpenGL ES port's stills: the command beside odiff, and the library beside a render."""

import json
import random
import subprocess
from pathlib import Path

from . import game_scenes
from .study.programs import PEERS
from .timing import Command, Row, build_folder, fastest, npm_install, report, work_folder

TIME = "100"
EXIT_CODES = (0, 1, 22)  # odiff says 22 for a difference

# The job, the port's mistakes, and the causes that must be named for the time to count.
MISTAKES = [
    ("one blend", ["blend@3"], {"blend"}),
    ("one offset", ["offset=5,-3@9"], {"offset"}),
    ("the clock", ["clock=-3"], {"clock"}),
    ("the whole frame", ["limited-range"], {"limited-range"}),
    ("linear light", ["linear-light"], {"linear-light"}),
    ("two mistakes", ["alpha=90@2", "missing@7"], {"alpha", "missing"}),
]


def capture(scene: Path, name: str, mistakes: list[str]) -> Path:
    path = work_folder("verify") / f"{scene.stem}-{name.replace(' ', '-')}.png"
    switches = [word for mistake in mistakes for word in ("-m", mistake)]
    subprocess.run([build_folder() / "gles-port", scene, "-t", TIME, *switches, "-o", path], check=True)
    return path


def verify(scene: Path, picture: Path, causes: set[str], find_time: bool = False) -> Command:
    """The command, once it has given the right answer."""
    time = [] if find_time else ["-t", TIME]
    command: Command = [build_folder() / "blitref", "verify", scene, picture, *time]
    result = json.loads(subprocess.run([*command, "--json"], stdout=subprocess.PIPE).stdout)
    said = {cause["cause"] for cause in result["causes"]}
    if not causes <= said or (said and not causes) or "unexplained" in said:
        raise SystemExit(f"{picture}: expected {causes or 'a match'}, got {said}")
    return command


def library_seconds(scene: Path, picture: Path) -> dict[str, float]:
    command: Command = [build_folder() / "bench/bench-check", scene, picture, TIME]
    seconds: dict[str, float] = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    return seconds


def crowd(count: int) -> Path:
    """A backdrop under `count` small sprites that move, turn and fade."""
    rng = random.Random(count)
    layers: list[tuple[game_scenes.Fields, game_scenes.Fields]] = [
        ({"file": game_scenes.art("screen2.png")}, {"keys": [{"t": 0, "scale": [2, 1.5]}]})]
    for i in range(count):
        start = {"x": rng.randrange(1240), "y": rng.randrange(680), "scale": 0.5,
                 "alpha": rng.randint(128, 255)}
        end = {"x": start["x"] + 30, "rotate": rng.choice([0, 90]), "alpha": 255}
        layers.append(({"file": game_scenes.art("enemyExplo.png"), "blend": "add" if i % 2 else "over"},
                       game_scenes.moving(start, end)))
    return game_scenes.write_scene(f"crowd-{count}", layers, game_scenes.TITLE_FRAMES)


def command_rows(scene: Path, correct: Path, reference: Path) -> list[Row]:
    odiff = next(npm_install(*PEERS).glob("node_modules/@odiff/*/odiff"))
    wrong = [verify(scene, capture(scene, job, mistakes), causes) for job, mistakes, causes in MISTAKES]
    right = [verify(scene, correct, set()), verify(scene, correct, set(), find_time=True)]
    theirs, match, no_time, *named = fastest([[odiff, reference, correct], *right, *wrong], 5, EXIT_CODES)
    return [Row("A match, with loading and blind spots", match, "odiff", theirs, 0.5),
            Row("A match, with the time to find", no_time, "a match", match),
            *(Row(f"Name the cause: {job}", seconds, "a match", match, 0.1)
              for (job, _, _), seconds in zip(MISTAKES, named))]


def library_rows(scene: Path, correct: Path, reference: Path) -> list[Row]:
    rows = []
    for job, picture in (("the reference's bytes", reference), ("llvmpipe's", correct)):
        seconds = library_seconds(scene, picture)
        rows.append(Row(f"A frame in memory, {job}", seconds["check"], "a render", seconds["render"], 0.25))
    few, many = (library_seconds(each, capture(each, "offset", ["offset=3,2@7"]))
                 for each in (crowd(50), crowd(500)))
    return rows + [Row(f"{job}, 500 elements", many[key], "50 elements", few[key], 0.1)
                   for job, key in (("Diagnosis", "diagnose"), ("Blind spots", "blind_spots"))]


def main() -> None:
    subprocess.run(["cmake", "--build", build_folder(), "-j", "2", "--target", "gles-port", "bench-check"],
                   check=True, stdout=subprocess.DEVNULL)
    scene, reference = game_scenes.title(False), work_folder("verify") / "reference.png"
    subprocess.run([build_folder() / "blitref", "render", scene, "-t", TIME, "-o", reference], check=True,
                   capture_output=True)
    correct = capture(scene, "correct", [])
    report("verify", command_rows(scene, correct, reference) + library_rows(scene, correct, reference))


if __name__ == "__main__":
    main()
