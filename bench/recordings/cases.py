"""Makes one case, which depends on nothing but the seed and its number: a scene, a recording, the truth."""

import json
import math
import random
import shutil
from dataclasses import asdict
from pathlib import Path
from typing import Any, Optional

import numpy as np

from ..study.cases import STYLES
from ..study.programs import Port
from ..study.scenes import Scene
from . import plain, playback, saving
from .menus import Menu
from .playback import RUN_ON, TICKS_A_SECOND, Film, Playback, Schedule
from .saving import Frames

TRIES = 4


def choose_kind(rng: random.Random) -> str:
    families = [["right"], playback.OF_DRAWING, [*playback.OF_TIME, *playback.OF_KEYS], ["aspect"]]
    return rng.choice(rng.choices(families, [48, 25, 26, 1])[0])


def choose_schedule(rng: random.Random, film: Film, rate: float) -> Schedule:
    start = rng.choice([0, 0, 0, rng.randint(1, 8)])
    end = film.length - 1 + rng.choice([0, rng.randint(1, RUN_ON)])
    return Schedule(TICKS_A_SECOND / rate / film.step, int(start / film.step), end / film.step)


def is_plain(played: Playback, shown: Frames, right: Frames, limits: Optional[plain.Blocks],
             stride: float) -> bool:
    """With no `limits` the saving is exact."""
    if played.slack is None:
        return plain.wrong_frames(shown, right[played.due], limits) >= played.enough
    if limits is None:
        limits = np.full((len(shown), 1, 1), plain.LEVELS, np.int16)
    slack = math.ceil(played.slack * max(stride, 1))
    return plain.mistimed_frames(shown, right, played.due, slack, limits) >= played.enough


def play_mistake(rng: random.Random, film: Film, schedule: Schedule, kind: str, right: Frames,
                 exact: bool) -> Optional[tuple[Playback, Frames]]:
    """Chooses again, a few times, until the mistake is likely to outlast the saving."""
    for attempt in range(TRIES):
        played = playback.choose(rng, film, schedule, kind)
        if played is None:
            return None
        redrawn = played.options or played.speed != 1
        frames = film.draw(*played.options, speed=played.speed) if redrawn else right
        shown = frames[np.minimum(played.shown, len(frames) - 1)]
        likely = None if exact else np.full((len(shown), 1, 1), 2 * plain.LEVELS, np.int16)
        due = np.minimum(played.due, len(right) - 1)
        last = attempt == TRIES - 1 and not np.array_equal(shown, right[due])
        if last or is_plain(played, shown, right, likely, schedule.stride):
            return played, shown
    return None


def relatives(scene: Scene, target: Optional[str]) -> Optional[list[str]]:
    """The elements that a true cause may name: the target, its members and its groups. None for any."""
    if target is None or target.startswith(":"):
        return None
    families = [[member.name for member in element.family()] for element in scene.elements]
    members = next(family for family in families if family[0] == target)
    return sorted({*members, *(family[0] for family in families if target in family)})


def attempt(rng: random.Random, kind: str, folder: Path, game_art: list[Path],
            port: Port) -> Optional[dict[str, Any]]:
    rate = rng.choices(list(saving.RATES), list(saving.RATES.values()))[0]
    menu = Menu(rng, folder, game_art, rng.randint(60, 70 if rate > 60 else 120))
    slow_fade = rng.random() < 0.15
    scene, screen = menu.write(slow_fade), (menu.width, menu.height)
    # A port either steps in whole ticks, or works each frame out for the moment that it is shown.
    step = TICKS_A_SECOND / rate if rng.random() < 0.4 else 1
    film = Film(port, scene, screen, menu.length, [word for word in STYLES if rng.random() < 0.3], step)
    schedule = choose_schedule(rng, film, rate)
    stretch = rng.choice([0.75, 0.875, 8 / 7, 4 / 3]) if kind == "aspect" else 1
    saved = saving.choose(rng, screen, rate, stretch)

    right, sound = film.draw(), kind in ("right", "aspect")
    played, shown = Playback(schedule.due(), schedule.due()), right[schedule.due()]
    if kind == "aspect":
        played.mistake, played.names = f"widened by {stretch:.3g}", {"aspect"}
    elif not sound:
        mistaken = play_mistake(rng, film, schedule, kind, right, saved.exact)
        if mistaken is None:
            return None
        played, shown = mistaken
        if 2 * plain.changes(shown) < plain.changes(right[schedule.due()]) and played.slack is not None:
            played.names.add("steps")
    slips = rng.random() < 0.3
    kept = playback.capture_slips(rng, len(shown)) if slips else list(range(len(shown)))
    shown, played.due = shown[kept], [played.due[at] for at in kept]
    path = folder / saved.file_name
    saving.save(rng, shown, saved, path)

    visible = kind == "aspect"
    if not sound:
        limits = None if saved.exact else plain.thresholds(shown, saving.read_back(saved, screen, path))
        visible = is_plain(played, shown, right, limits, schedule.stride)
    return {
        "kind": kind, "mistake": played.mistake, "plain": visible, "causes": sorted(played.names),
        "elements": None if kind == "order" else relatives(scene, played.target),
        "recording": path.name, "options": saved.options, **asdict(saved),
        "slow_fade": slow_fade, "slips": slips, "whole_ticks": step == 1, "style": film.style,
        "ticks": [round(played.shown[at] * step * played.speed, 3) for at in kept],
    }


def make(seed: int, number: int, folder: Path, game_art: list[Path], port: Port) -> None:
    """truth.json is written last, so a folder that has it is whole."""
    rng = random.Random(f"recordings/{seed}/{number}")
    kind = choose_kind(rng)
    while True:
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        truth = attempt(rng, kind, folder, game_art, port)
        if truth:
            (folder / "truth.part").write_text(json.dumps(truth))
            (folder / "truth.part").rename(folder / "truth.json")
            return
        kind = kind if rng.random() < 0.5 else choose_kind(rng)
