"""Traces each program, checks its screenshot as a user would, and prints a row for it.

A trace that is in the folder already is only judged again.
"""

import argparse
import subprocess
from pathlib import Path

from .judge import replay, verify
from .programs import ROUNDS, Program
from .record import record

INSTALL = ["apt-get", "install", "--yes", "--quiet=2", "--no-install-recommends"]


def judge(program: Program, folder: Path, blitref: Path, replays: bool) -> str:
    trace, shot = folder / "game.trace", folder / "shot.png"
    if not (shot.exists() and trace.exists()) and not record(program, folder):
        return "no picture from OpenGL"
    verdict = verify(blitref, trace, shot)
    pictures = replay(trace, program.api) if replays else {}
    codes = "".join(f", frame {t} exit {verify(blitref, trace, picture, t).code}"
                    for t, picture in pictures.items())
    return f"exit {verdict.code}{codes}  {verdict.reason}".rstrip()


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench.games", description=__doc__)
    parser.add_argument("names", nargs="*", help="programs, or the numbers of rounds (default: all)")
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--folder", type=Path, help="for the traces (default: BUILD/bench-work/games)")
    parser.add_argument("--install", action="store_true", help="install the programs first, as root")
    parser.add_argument("--replay", action="store_true", help="also check three of glretrace's pictures")
    args = parser.parse_args()
    programs = [program for number, listed in enumerate(ROUNDS, 1) for program in listed
                if not args.names or {str(number), program.name} & set(args.names)]
    if not programs:
        parser.error("no program has that name")
    if args.install:
        subprocess.run([*INSTALL, *" ".join(program.packages for program in programs).split()], check=True)
    folder = (args.folder or args.build / "bench-work" / "games").resolve()
    for program in programs:
        found = judge(program, folder / program.name, args.build / "blitref", args.replay)
        print(f"{program.name:<20}{found}", flush=True)


if __name__ == "__main__":
    main()
