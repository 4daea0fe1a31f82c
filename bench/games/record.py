"""Runs a program under apitrace, with no sound and no network, and takes a screenshot as a user would."""

import os
import re
import shlex
import signal
import struct
import subprocess
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Iterator, Optional

from PIL import Image

from .programs import Program

SCREEN = "1400x900x24"
PATIENCE = 12  # seconds until a window must show something
QUIET = {"SDL_AUDIODRIVER": "dummy", "ALSOFT_DRIVERS": "null", "LIBGL_ALWAYS_SOFTWARE": "1",
         "LP_NUM_THREADS": "0", "MESA_SHADER_CACHE_DISABLE": "true"}


@contextmanager
def display() -> Iterator[dict[str, str]]:
    """Gives the environment of a program that draws there."""
    with subprocess.Popen(["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", SCREEN],
                          stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            assert server.stdout
            yield {"PATH": os.environ["PATH"] + ":/usr/games", "LANG": "C.UTF-8", "USER": "player", **QUIET,
                   "DISPLAY": ":" + server.stdout.readline().strip()}
        finally:
            server.terminate()


def largest_window(env: dict[str, str]) -> Optional[str]:
    listed = subprocess.run(["xwininfo", "-root", "-children"], env=env, capture_output=True, text=True)
    windows = re.findall(r"(0x\w+) .* (\d+)x(\d+)[+-]", listed.stdout)
    return max(windows, key=lambda window: int(window[1]) * int(window[2]))[0] if windows else None


def screenshot(env: dict[str, str]) -> Optional[Image.Image]:
    """Of the largest window, which is first moved so that all of it is on the screen."""
    window = largest_window(env)
    if not window:
        return None
    subprocess.run(["xdotool", "windowmove", window, "0", "0"], env=env, capture_output=True)
    dump = subprocess.run(["xwd", "-silent", "-nobdrs", "-id", window], env=env, capture_output=True).stdout
    if not dump:
        return None
    width, height, stride = struct.unpack_from(">16xII24xI", dump)
    return Image.frombytes("RGB", (width, height), dump[-stride * height:], "raw", "BGRX", stride)


def wait_for_picture(game: "subprocess.Popen[bytes]", env: dict[str, str]) -> bool:
    deadline = time.monotonic() + PATIENCE
    while game.poll() is None and time.monotonic() < deadline:
        time.sleep(0.5)
        shot = screenshot(env)
        if shot and shot.getbbox():
            return True
    return False


def wait_for_group(game: "subprocess.Popen[bytes]") -> None:
    """The program is apitrace's child, and may outlive it."""
    deadline = time.monotonic() + 3
    with suppress(ProcessLookupError):
        while time.monotonic() < deadline:
            game.poll()
            os.killpg(game.pid, 0)
            time.sleep(0.1)


def record(program: Program, folder: Path) -> bool:
    """Leaves game.trace and shot.png in the folder. False if the program showed nothing."""
    home = folder / "home"
    home.mkdir(parents=True, exist_ok=True)
    (folder / "game.trace").unlink(missing_ok=True)
    for name, text in program.files.items():
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).write_text(text)
    shot = None
    with display() as env, (folder / "log.txt").open("w") as log:
        command = ["unshare", "--net", "--map-user=1000", "--map-group=1000", "env", *program.environment,
                   "apitrace", "trace", "--api", program.api, "-o", str(folder / "game.trace"),
                   *shlex.split(program.command)]
        game = subprocess.Popen(command, env={**env, "HOME": str(home)}, cwd=home, stdin=subprocess.DEVNULL,
                                stdout=log, stderr=log, start_new_session=True)
        try:
            if wait_for_picture(game, env):
                time.sleep(program.seconds)
                if program.key:
                    subprocess.run(["xdotool", "key", program.key], env=env, capture_output=True)
                    time.sleep(1)
                shot = screenshot(env)
        finally:
            # The tracer writes out what it holds when the program is asked to end.
            for request in signal.SIGTERM, signal.SIGKILL:
                time.sleep(0.4)
                with suppress(ProcessLookupError):
                    os.killpg(game.pid, request)
                wait_for_group(game)
            game.wait()
    if shot:
        shot.save(folder / "shot.png", compress_level=1)
    return shot is not None and (folder / "game.trace").exists()
