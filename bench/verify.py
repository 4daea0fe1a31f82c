"""`verify` on the OpenGL ES port's stills: the command beside odiff, and the library beside a render."""

import json
import random
import subprocess
from pathlib import Path

from . import game_scenes, hard_frames
from .study.programs import PEERS
from .table import Row, report
from .timing import Command, Cost, build_folder, call, call_cost, fastest, npm_install, on_cores, work_folder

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
    if not causes <= said or (said and not causes) or "unexplained" in said - causes:
        raise SystemExit(f"{picture}: expected {causes or 'a match'}, got {said}")
    return command


def library(name: str, scene: Path, picture: Path) -> Cost:
    return call_cost(on_cores(1, call(name, scene=scene, capture=picture, t=TIME)))


def haze(count: int) -> Path:
    """`count` faint layers over one another, each scaled."""
    return game_scenes.write_scene(f"haze-{count}", [
        ({"file": game_scenes.art("jupiter.png")},
         {"keys": [{"t": 0, "x": 300 + 3 * i, "y": i, "scale": 1.25, "alpha": 12}]})
        for i in range(count)], game_scenes.TITLE_FRAMES)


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


def hard_commands(title: Path) -> dict[str, Command]:
    cases: dict[str, tuple[Path, Path, set[str]]] = {
        "Nothing explains it": (title, hard_frames.with_pictures(title, "rolled"), {"unexplained"}),
        "Another screen": (title, crowd(500), {"unexplained"}),
        "3,000 wrong glyphs": (hard_frames.glyphs(1), hard_frames.glyphs(2), {"unexplained"}),
        "DXT textures": (title, hard_frames.with_pictures(title, "compressed"), {"texture-compression"}),
        "Blind spots under 80 faint layers": (haze(80), haze(80), set())}
    return {job: verify(scene, capture(drawn, "correct", []), causes)
            for job, (scene, drawn, causes) in cases.items()}


def command_rows(scene: Path, correct: Path, reference: Path) -> list[Row]:
    odiff = next(npm_install(*PEERS).glob("node_modules/@odiff/*/odiff"))
    wrong = [verify(scene, capture(scene, job, mistakes), causes) for job, mistakes, causes in MISTAKES]
    right = [verify(scene, correct, set()), verify(scene, correct, set(), find_time=True)]
    hard = hard_commands(scene)
    theirs, match, no_time, *named = fastest([[odiff, reference, correct], *right, *wrong, *hard.values()], 5,
                                             EXIT_CODES)
    return [Row("A match, with loading and blind spots", match, "odiff", theirs, 0.5),
            Row("A match, with the time to find", no_time, "a match", match),
            *(Row(f"Name the cause: {job}", cost, "a match", match, 0.1)
              for (job, _, _), cost in zip(MISTAKES, named)),
            *(Row(job, cost, "odiff", theirs, 0.02) for job, cost in zip(hard, named[len(wrong):]))]


def check_row(job: str, scene: Path, picture: Path) -> Row:
    return Row(f"A frame in memory, {job}", library("check", scene, picture), "a render",
               library("draw", scene, picture), 0.25)


def growth_rows(few: int) -> list[Row]:
    small, large = ((each, capture(each, "offset", ["offset=3,2@7"])) for each in map(crowd, (few, 10 * few)))
    return [Row(f"{job}, {10 * few} elements", library(name, *large), f"{few} elements",
                library(name, *small), 0.1)
            for job, name in (("Diagnosis", "diagnose"), ("Blind spots", "blind_spots"))]


def overdraw_rows(job: str, scene: Path) -> list[Row]:
    picture = capture(scene, "correct", [])
    verify(scene, picture, set())
    check = check_row(job, scene, picture)
    match = library("verify", scene, picture)
    return [check, Row(f"A match with blind spots, {job}", match, "a render", check.theirs)]


def main() -> None:
    subprocess.run(["cmake", "--build", build_folder(), "-j", "2", "--target", "gles-port"],
                   check=True, stdout=subprocess.DEVNULL)
    scene, reference = game_scenes.title(False), work_folder("verify") / "reference.png"
    subprocess.run([build_folder() / "blitref", "render", scene, "-t", TIME, "-o", reference], check=True,
                   capture_output=True)
    correct = capture(scene, "correct", [])
    report("verify", [*command_rows(scene, correct, reference),
                      check_row("the reference's bytes", scene, reference),
                      check_row("llvmpipe's", scene, correct),
                      *growth_rows(50), *overdraw_rows("500 filtered sprites", crowd(500)),
                      *overdraw_rows("80 faint layers", haze(80))])


if __name__ == "__main__":
    main()
