"""The programs that the study runs: the port, blitref and the two peers."""

import json
import os
import subprocess
from pathlib import Path
from typing import Any, Iterable

PEERS = ["odiff-bin@4.5.0", "pixelmatch@8.0.0"]


class Port:
    """One running gles-port, so that the driver starts and compiles once."""

    def __init__(self, build: Path, hardware: bool) -> None:
        self.process = subprocess.Popen(
            [str(build / "gles-port"), "--batch", *["--hardware"] * hardware],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True,
            env={**os.environ, "LP_NUM_THREADS": "0", "ASAN_OPTIONS": "detect_leaks=0"})
        self.renderer = self.answer()

    def answer(self) -> str:
        assert self.process.stdout
        line: str = self.process.stdout.readline()
        if not line:
            raise RuntimeError("gles-port stopped")
        return line.strip()

    def run(self, arguments: Iterable[object]) -> None:
        print(*arguments, sep="\t", file=self.process.stdin, flush=True)
        self.answer()


def verify_command(build: Path, scene: Path, capture: Path, t: float) -> list[str]:
    return [str(word) for word in (build / "blitref", "verify", scene, capture, "-t", t)]


def verify(build: Path, scene: Path, capture: Path, t: float) -> dict[str, Any]:
    """A refusal or a crash has the verdict "error"."""
    done = subprocess.run([*verify_command(build, scene, capture, t), "--json", "--threads", "1"],
                          stdout=subprocess.PIPE)
    result: dict[str, Any] = json.loads(done.stdout) if done.returncode in (0, 1, 3) else {"verdict": "error"}
    return result


def render(build: Path, scene: Path, output: Path, t: float) -> None:
    subprocess.run([build / "blitref", "render", scene, "-t", str(t), "-o", output, "--threads", "1"],
                   check=True, capture_output=True)


def ask_peers(folder: Path, pairs: list[tuple[Path, Path]]) -> dict[str, list[bool]]:
    """For each peer at its defaults, whether it finds each pair of PNGs different."""
    subprocess.run(["npm", "install", "--silent", "--prefix", folder, *PEERS], check=True)
    odiff = next(folder.glob("node_modules/@odiff/*/odiff"))
    odiff_says = {0: False, 22: True}
    script = Path(__file__).with_name("pixelmatch.mjs").read_text()
    counts = subprocess.check_output(["node", "--input-type=module", "-e", script], cwd=folder, text=True,
                                     input=json.dumps(pairs, default=str))
    return {
        "odiff": [odiff_says[subprocess.run([odiff, *pair], capture_output=True).returncode]
                  for pair in pairs],
        "pixelmatch": [count > 0 for count in json.loads(counts)],
    }
