"""What a port shows on each frame of a recording: rightly, or with one mistake of drawing or of time."""

import math
import random
from dataclasses import dataclass, field
from typing import Callable, Optional

import numpy as np

from ..study import mistakes
from ..study.programs import Port
from ..study.scenes import Scene
from .saving import Frames, Size

TICKS_A_SECOND = 60
RUN_ON = 12  # the most ticks that a recording goes on after the scene's end


@dataclass
class Film:
    """Draws the scene with the port, at every `step` ticks."""
    port: Port
    scene: Scene
    size: Size
    length: int
    style: list[str]
    step: float

    def draw(self, *options: object, speed: float = 1) -> Frames:
        scratch = self.scene.path.with_name("scratch.rgb")
        last = math.ceil((self.length + RUN_ON) / (self.step * speed))
        self.port.run([self.scene.path, "--frames", f"0:{last}", "--speed", self.step * speed, *self.style,
                       *options, "-o", scratch])
        frames = np.fromfile(scratch, np.uint8).reshape(-1, self.size[1], self.size[0], 3)
        scratch.unlink()
        return frames


@dataclass
class Schedule:
    """Which frame of the film is due on each frame of the recording."""
    stride: float  # frames of the film to one of the recording
    start: float
    end: float

    def due(self, stretch: float = 1) -> list[int]:
        count = int((self.end - self.start) * stretch / self.stride) + 1
        return [int(self.start + i * self.stride + 1e-6) for i in range(count)]


@dataclass
class Playback:
    due: list[int]
    shown: list[int]
    mistake: str = ""  # in words
    names: set[str] = field(default_factory=set)  # the causes that are true of it
    target: Optional[str] = None
    options: list[str] = field(default_factory=list)  # for the port
    speed: float = 1
    slack: Optional[int] = 2  # in frames of the recording; None for a mistake of drawing
    enough: int = 3  # wrong frames that make it plain


def speed(rng: random.Random, film: Film, schedule: Schedule) -> Playback:
    factor = rng.choice([0.5, 0.8, 5 / 6, 1.2, 1.25, 1.5, 2])
    due = schedule.due(min(1 / factor, 1.5))
    if rng.random() < 0.5:
        return Playback(due, due, f"time runs at {factor:.3g}", {"clock"}, speed=factor)
    return Playback(due, [int(at * factor) for at in due], f"whole ticks run at {factor:.3g}", {"clock"})


def stall(rng: random.Random, film: Film, schedule: Schedule) -> Playback:
    tick, ticks = rng.randint(12, film.length * 2 // 3), rng.randint(16, 40)
    start, frames = int(tick / film.step), math.ceil(ticks / film.step)
    due = schedule.due(1 + ticks / film.length)
    shown = [at if at < start else max(start, at - frames) for at in due]
    return Playback(due, shown, f"stalls at tick {tick} for {ticks}", {"clock"})


def early_stop(rng: random.Random, film: Film, schedule: Schedule) -> Playback:
    tick = rng.choice([film.length - rng.randint(2, 6), *rng.sample(range(30, film.length - 6), 2)])
    due = Schedule(schedule.stride, schedule.start, (film.length + RUN_ON) / film.step).due()
    return Playback(due, [min(at, int(tick / film.step)) for at in due], f"stops at tick {tick}", {"clock"})


def steps(rng: random.Random, film: Film, schedule: Schedule) -> Playback:
    every = rng.randint(3, 6) * math.ceil(max(schedule.stride, 1 / film.step))
    due = schedule.due()
    return Playback(due, [at - at % every for at in due], f"updates every {every * film.step:.3g} ticks",
                    {"steps"}, slack=0, enough=6)


def flash(rng: random.Random, film: Film, schedule: Schedule) -> Playback:
    due = Schedule(schedule.stride, 0, schedule.end).due()
    count, tick = rng.randint(1, 3), rng.randint(film.length // 2, film.length - 1)
    return Playback(due, [int(tick / film.step)] * count + due[count:],
                    f"tick {tick} on the first {count} frames", {"clock"}, enough=1)


def skipped_opening(rng: random.Random, film: Film, schedule: Schedule) -> Playback:
    due = Schedule(schedule.stride, 0, schedule.end).due()
    tick = rng.randint(36, film.length - 15)
    to = int(tick / film.step)
    if rng.random() < 0.6:
        return Playback(due, [max(at, to) for at in due], f"shows tick {tick} until it is due", {"clock"})
    shown = due[:3] + [at for at in due if at >= to + due[2]]
    return Playback(due[:len(shown)], shown, f"leaps {tick} ticks after three frames", {"clock"})


def last_frame(rng: random.Random, film: Film, schedule: Schedule) -> Playback:
    due = Schedule(schedule.stride, schedule.start, (film.length - 1) / film.step).due()
    return Playback(due, [*due[:-1], 0], "the last frame shows tick 0", {"clock"}, enough=1)


def late_group(rng: random.Random, film: Film, schedule: Schedule) -> Playback:
    target = rng.choice(["buttons", rng.choice([e.name for e in film.scene.elements if mistakes.moving(e)])])
    switch = f"clock={rng.choice([-1, -1, 1]) * rng.randint(4, 24)}@{target}"
    return Playback(schedule.due(), schedule.due(), switch, {"clock"}, target, ["-m", switch], slack=1)


OF_TIME: dict[str, Callable[[random.Random, Film, Schedule], Playback]] = {
    "speed": speed, "stall": stall, "early-stop": early_stop, "late-group": late_group, "steps": steps,
    "flash": flash, "skipped-opening": skipped_opening, "last-frame": last_frame,
}
OF_KEYS = ["easing", "hold"]
OF_DRAWING = [switch for switch in mistakes.KINDS if switch not in (*OF_KEYS, "clock")]

# A general name is true of its special cases.
ALSO_TRUE = {"half-pixel": {"offset"}, "alpha-128": {"alpha"}}


def choose(rng: random.Random, film: Film, schedule: Schedule, kind: str) -> Optional[Playback]:
    """None if nothing in the scene could suffer this kind of mistake."""
    if kind in OF_TIME:
        return OF_TIME[kind](rng, film, schedule)
    mistake = mistakes.choose(rng, film.scene, kind)
    if mistake is None:
        return None
    return Playback(schedule.due(), schedule.due(), str(mistake), {mistake.cause, *ALSO_TRUE.get(kind, ())},
                    mistake.target, ["-m", str(mistake)], slack=1 if kind in OF_KEYS else None)


def capture_slips(rng: random.Random, count: int) -> list[int]:
    """The frames that a busy recorder keeps: up to three are lost, doubled, or replaced by the one before."""
    kept = list(range(count))
    places = range(4, count - 4, 5)
    for at in sorted(rng.sample(places, min(rng.randint(1, 3), count // 25, len(places))), reverse=True):
        kept[at:at + 1] = rng.choice([[], [at, at], [at - 1]])
    return kept
