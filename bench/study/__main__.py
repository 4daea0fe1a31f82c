"""Runs the study: python3 -m bench.study. Exits 1 if a target is missed."""

import argparse
import multiprocessing
import os
import shlex
import subprocess
import sys
from functools import cache, partial
from pathlib import Path

from . import art, cases, programs, tables
from .judge import Outcome, judge


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python3 -m bench.study", description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--cases", type=int, help="how many (default: 2000, or 150 with --quick)")
    parser.add_argument("--replay", type=int, metavar="NUMBER", help="make one case again, and show it")
    parser.add_argument("--quick", action="store_true", help="few cases, and no peers")
    parser.add_argument("--no-game-art", action="store_true", help="download no art; some cases then differ")
    parser.add_argument("--hardware", action="store_true", help="draw on a GPU, not llvmpipe")
    parser.add_argument("--build", type=Path, default=Path("build"), help="holds blitref and gles-port")
    parser.add_argument("--work", type=Path, help="for the cases and downloads (default: BUILD/study)")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    options = parser.parse_args()
    options.cases = options.cases or (150 if options.quick else 2000)
    options.work = (options.work or options.build / "study").resolve()
    options.game_art = [] if options.no_game_art else art.fetch_game_art(options.work / "art")
    return options


# Each worker process starts its own.
port_of = cache(programs.Port)


def run_case(options: argparse.Namespace, number: int) -> tuple[cases.Case, Outcome, str]:
    port = port_of(options.build, options.hardware)
    case = cases.make(options.seed, number, options.work / "cases" / str(number), options.game_art, port)
    if not options.quick:
        programs.render(options.build, case.scene.path, case.reference, case.scene.t)
    result = programs.verify(options.build, case.scene.path, case.capture, case.scene.t)
    return case, judge(case, port, result), port.renderer


def describe(number: int, outcome: Outcome) -> str:
    made = " + ".join(map(str, outcome.made)) or "nothing"
    faint = " (faint)" if outcome.made and not outcome.plain else ""
    said = ", ".join(outcome.said) or outcome.verdict
    return f"case {number}: {outcome.fault or 'right'}: made {made}{faint}; said {said}"


def replay(options: argparse.Namespace) -> None:
    case, outcome, _ = run_case(options, options.replay)
    command = programs.verify_command(options.build, case.scene.path, case.capture, case.scene.t)
    print(describe(options.replay, outcome))
    print("$", shlex.join([f"{options.build}/gles-port", *case.arguments(case.made, case.capture)]))
    print("$", shlex.join(command), flush=True)
    subprocess.run(command)


def study(options: argparse.Namespace) -> bool:
    outcomes, pairs = [], []
    with multiprocessing.Pool(options.jobs) as pool:
        results = pool.imap(partial(run_case, options), range(options.cases))
        for number, (case, outcome, renderer) in enumerate(results):
            outcomes.append(outcome)
            pairs.append((case.reference, case.capture))
            if outcome.fault:
                print(describe(number, outcome), file=sys.stderr)
    if not options.quick:
        for peer, answers in programs.ask_peers(options.work / "peers", pairs).items():
            for outcome, answer in zip(outcomes, answers):
                outcome.peers[peer] = answer
    summary, met = tables.summary(outcomes)
    print(f"{options.cases} cases from seed {options.seed}, drawn by {renderer}.\n")
    print(summary, tables.by_cause(outcomes), sep="\n", end="")
    return met


def main() -> None:
    options = parse()
    if options.replay is not None:
        replay(options)
    elif not study(options):
        sys.exit(1)


main()
