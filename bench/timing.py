"""What the benchmarks share: their folders, and the cost of a command or of a library call."""

import os
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple, Sequence, Union

Command = Sequence[Union[str, Path]]


class Cost(NamedTuple):
    seconds: float
    kilobytes: int = 0  # at its peak; 0 where it shares a process with its peers

    def times(self, factor: float) -> "Cost":
        return Cost(self.seconds * factor, self.kilobytes)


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


def blitref(*words: object) -> Command:
    return [build_folder() / "blitref", *map(str, words)]


def output_of(command: Command) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def on_cores(count: int, command: Command) -> Command:
    """Unlike --threads, this also holds the video encoders to them."""
    return ["taskset", "-c", ",".join(map(str, sorted(os.sched_getaffinity(0))[:count])), *command]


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


def watched(command: Command) -> Command:
    """A child of this process would be charged with Python's memory, so `time` starts it."""
    return ["/usr/bin/time", "-qf", "%M", "-o", work_folder("results") / "memory.txt", *command]


def last_peak() -> int:
    """In kilobytes, of the last command that was watched."""
    return int((work_folder("results") / "memory.txt").read_text())


def cost_once(command: Command, codes: Sequence[int] = (0,)) -> Cost:
    return Cost(seconds_once(watched(command), codes), last_peak())


def fastest(commands: Sequence[Command], rounds: int = 10, codes: Sequence[int] = (0,),
            patience: float = 1.5) -> list[Cost]:
    """The best time of each command. They take turns, so that a disturbance falls on all alike; one that has
    had `patience` seconds sits out the rest."""
    first = [cost_once(command, codes) for command in commands]
    times = [[cost.seconds] for cost in first]
    for _ in range(rounds - 1):
        for command, own in zip(commands, times):
            if sum(own) < patience:
                own.append(seconds_once(command, codes))
    return [Cost(min(own), cost.kilobytes) for own, cost in zip(times, first)]


def call(name: str, **arguments: object) -> Command:
    """One of the library's calls, as calls.c names them."""
    return [build_folder() / "bench-call", name, *(f"{key}={value}" for key, value in arguments.items())]


def call_cost(command: Command) -> Cost:
    """The memory includes what was loaded beforehand."""
    return Cost(float(output_of(watched(command))), last_peak())
