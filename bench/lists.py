"""Draw lists through the library: triangles beside llvmpipe, and each kind of target beside RGBA."""

import json
import os
import subprocess

from .table import Row, report
from .timing import Cost, build_folder


def timings(program: str) -> list[tuple[str, Cost, Cost]]:
    subprocess.run(["cmake", "--build", build_folder(), "-j", "2", "--target", program], check=True,
                   stdout=subprocess.DEVNULL)
    lines = subprocess.run([str(build_folder() / "bench" / program), os.environ.get("SEED", "0")], check=True,
                           stdout=subprocess.PIPE, text=True,
                           env={**os.environ, "GALLIUM_DRIVER": "llvmpipe", "LP_NUM_THREADS": "0"}).stdout
    return [(job, Cost(ours), Cost(theirs)) for job, ours, theirs in map(json.loads, lines.splitlines())]


def main() -> None:
    report("Triangles", [Row(job, ours, "llvmpipe", theirs, 3)
                         for job, ours, theirs in timings("bench-triangles")])
    report("Targets", [Row(job, ours, "RGBA, packed", theirs, 0.95 if "BGRA, packed" in job else None)
                       for job, ours, theirs in timings("bench-targets")])


if __name__ == "__main__":
    main()
