"""Each player draws lists of sprites in its engine's natural way.

A player is a program. It is given a JSON file with a list of frames, each with its `size`, `background`,
`draws` and the `output` to write. A draw has the fields of `menus.Draw`.
"""

import json
import os
import subprocess
import sys
from dataclasses import asdict, dataclass
from pathlib import Path

from ..menus import HEIGHT, WIDTH, Menu

HERE = Path(__file__).resolve().parent
SKIA = "@napi-rs/canvas@1.2.1"


@dataclass(frozen=True)
class Engine:
    title: str
    command: list[str]
    conventions: set[str]  # those that it truly has
    needs_display: bool = False


def python(module: str, *arguments: str) -> list[str]:
    return [sys.executable, "-B", "-m", f"{__name__}.{module}", *arguments]


CANVAS = {"atlas-bleed", "premultiplied-filter", "color-profile", "smooth-edges", "mipmap", "rounding"}
ENGINES = {
    "sdl-gl": Engine("SDL, OpenGL ES", python("sdl", "opengles2"), {"atlas-bleed"}),
    "sdl-software": Engine("SDL, software", python("sdl", "software"), {"whole-pixels", "rounding"}),
    "love": Engine("LÖVE", ["love", str(HERE / "love")], {"atlas-bleed"}, True),
    "sfml": Engine("SFML", python("sfml"), {"atlas-bleed"}, True),
    "godot": Engine("Godot", ["godot3-runner", "--path", str(HERE / "godot"), "--audio-driver", "Dummy",
                              "-s", "play.gd"], {"atlas-bleed"}, True),
    "allegro": Engine("Allegro", python("allegro"), {"atlas-bleed", "premultiplied-filter", "rounding"},
                      True),
    "cairo": Engine("cairo", python("cairo"), {"premultiplied-filter", "smooth-edges", "mipmap", "rounding"}),
    "qt": Engine("Qt", python("qt"),
                 {"atlas-bleed", "premultiplied-filter", "smooth-edges", "rounding", "whole-pixels"}),
    "skia": Engine("Skia", ["node", str(HERE / "skia.cjs")], CANVAS),
    "chromium": Engine("Chromium", python("chromium"), CANVAS),
}


def play(name: str, frames: dict[Path, Menu], work: Path) -> None:
    """Draws each menu into its PNG, all in one process."""
    engine = ENGINES[name]
    if name == "skia" and not (work / "node_modules").exists():
        subprocess.run(["npm", "install", "--silent", "--prefer-offline", "--prefix", work, SKIA], check=True)
    jobs = work / f"{name}.json"
    jobs.write_text(json.dumps([{"size": [WIDTH, HEIGHT], "output": output, **asdict(menu)}
                                for output, menu in frames.items()], default=str))
    display = ["xvfb-run", "-a", "-f", str(work / "xauthority")] * engine.needs_display
    done = subprocess.run([*display, *engine.command, jobs], capture_output=True, text=True,
                          env={**os.environ, "LIBGL_ALWAYS_SOFTWARE": "1", "LP_NUM_THREADS": "0",
                               "HOME": str(work), "NODE_PATH": str(work / "node_modules")})
    if done.returncode != 0:
        raise SystemExit(f"{name}: {done.stdout}{done.stderr}")
