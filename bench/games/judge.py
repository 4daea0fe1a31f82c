"""Holds a trace against pictures that the driver drew of it."""

import json
import re
import subprocess
from pathlib import Path
from typing import NamedTuple, Optional

from .record import display

REPLAYED = (2, 12, 30)  # frames; glretrace may draw the first before its window has the right size


class Verdict(NamedTuple):
    code: int
    reason: str


def verify(blitref: Path, trace: Path, picture: Path, frame: Optional[int] = None) -> Verdict:
    time = [] if frame is None else ["-t", str(frame)]
    done = subprocess.run([str(blitref), "verify", str(trace), str(picture), "--json", *time],
                          capture_output=True, text=True)
    if done.returncode not in (1, 3):
        return Verdict(done.returncode, done.stderr.strip())
    found = json.loads(done.stdout)
    reasons = [cause["sentence"] for cause in found["causes"]][:1]
    reasons += [caveat["text"] for caveat in found["caveats"] if caveat["name"] == "not-modelled"]
    return Verdict(done.returncode, " | ".join(reasons) or str(found.get("doubt")))


def swaps(trace: Path, count: int) -> list[int]:
    """The numbers of the calls that end the first frames."""
    found: list[int] = []
    with subprocess.Popen(["apitrace", "dump", "--color=never", "--calls=*/frame", str(trace)], text=True,
                          stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as dump:
        assert dump.stdout
        for line in dump.stdout:
            found += map(int, re.findall(r"^(\d+) \w*SwapBuffers", line))
            if len(found) == count:
                break
        dump.terminate()
    return found


def replay(trace: Path, api: str) -> dict[int, Path]:
    """glretrace's pictures of a few frames, which are kept beside the trace."""
    calls = swaps(trace, REPLAYED[-1] + 1)
    frames = {min(frame, len(calls) - 1) for frame in REPLAYED if len(calls) > 1}
    pictures = {frame: trace.with_name(f"call{calls[frame]:010}.png") for frame in sorted(frames)}
    if not all(picture.exists() for picture in pictures.values()):
        with display() as env:
            subprocess.run(["eglretrace" if api == "egl" else "glretrace", "-s", f"{trace.parent}/call", "-S",
                            ",".join(str(calls[frame]) for frame in pictures), str(trace)],
                           env=env, capture_output=True)
    return {frame: picture for frame, picture in pictures.items() if picture.exists()}
