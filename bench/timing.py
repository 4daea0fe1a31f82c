"""What the benchmarks share: their folders, timing whole commands, and the table."""

import json
import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Optional, Sequence, Union

Command = Sequence[Union[str, Path]]


def build_folder() -> Path:
    return Path(sys.argv[1] if len(sys.argv) > 1 else "build").resolve()


def work_folder(name: str) -> Path:
    """For inputs and downloads, kept between runs."""
    folder = build_folder() / "bench-work" / name
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def npm_install(*packages: str) -> Path:
    """Gives the folder that holds node_modules."""
    folder = work_folder("npm")
    subprocess.run(["npm", "install", "--silent", "--prefer-offline", "--prefix", folder, *packages],
                   check=True)
    return folder


def seconds_once(command: Command, codes: Sequence[int] = (0,)) -> float:
    """Its output is discarded. Any other exit code than `codes` is an error: it may have done no work."""
    words = [str(word) for word in command]
    discard = [(os.POSIX_SPAWN_OPEN, stream, os.devnull, os.O_RDWR, 0) for stream in (0, 1, 2)]
    start = time.perf_counter()
    _, status = os.waitpid(os.posix_spawnp(words[0], words, os.environ, file_actions=discard), 0)
    elapsed = time.perf_counter() - start
    if os.waitstatus_to_exitcode(status) not in codes:
        raise RuntimeError(f"exit {os.waitstatus_to_exitcode(status)}: {' '.join(words)}")
    return elapsed


def fastest(commands: Sequence[Command], rounds: int = 10, codes: Sequence[int] = (0,)) -> list[float]:
    """The best time of each command. They take turns, so that a disturbance falls on all alike."""
    times = [[seconds_once(command, codes) for command in commands] for _ in range(rounds)]
    return [min(column) for column in zip(*times)]


def peak_memory(command: Command, codes: Sequence[int] = (0,)) -> int:
    """In kilobytes. A child of this process would be charged with Python's memory, so `time` starts it."""
    log = work_folder("results") / "memory.txt"
    seconds_once(["/usr/bin/time", "-qf", "%M", "-o", log, *command], codes)
    return int(log.read_text())


@dataclass
class Row:
    job: str
    seconds: float
    peer: str
    peer_seconds: float
    target: Optional[float] = None
    kilobytes: Optional[int] = None

    @property
    def ratio(self) -> float:
        return self.peer_seconds / self.seconds


def report(title: str, rows: Sequence[Row]) -> None:
    """Prints the rows, and keeps them as JSON under the title. At a ratio above 1, blitref is faster."""
    job_width, peer_width = max(len(row.job) for row in rows), max(len(row.peer) for row in rows)
    print(f"\n{title:<{job_width}}  {'blitref':>12}  {'peer':<{peer_width}}  {'':>12}  {'ratio':>7}  target")
    for row in rows:
        target = f"{row.target:g}x{'  MISSED' * (row.ratio < row.target)}" if row.target else ""
        memory = f"  peak {row.kilobytes / 1024:.0f} MiB" if row.kilobytes else ""
        print(f"{row.job:<{job_width}}  {row.seconds * 1e3:9.3f} ms  {row.peer:<{peer_width}}  "
              f"{row.peer_seconds * 1e3:9.3f} ms  {row.ratio:6.2f}x  {target}{memory}", flush=True)
    (work_folder("results") / f"{title}.json").write_text(json.dumps([vars(row) for row in rows], indent=1))
