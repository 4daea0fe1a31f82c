"""Rows of results: printed, and kept for the chart and the summary."""

import json
from dataclasses import astuple, dataclass
from pathlib import Path
from typing import Optional, Sequence

from .timing import Cost, work_folder


@dataclass
class Row:
    job: str
    ours: Cost
    peer: str
    theirs: Cost
    target: Optional[float] = None

    @property
    def ratio(self) -> float:
        """Above 1, blitref is faster."""
        return self.theirs.seconds / self.ours.seconds


def log_path() -> Path:
    return work_folder("results") / "run.jsonl"


def print_rows(title: str, rows: Sequence[Row]) -> None:
    jobs, peers = max(len(title), *(len(row.job) for row in rows)), max(len(row.peer) for row in rows)
    print(f"\n{title:<{jobs}}  {'ms':>10}  {'MiB':>4}  {'peer':<{peers}}  {'ms':>10}  {'ratio':>9}  target")
    for row in rows:
        target = f"{row.target:g}{'  MISSED' * (row.ratio < row.target)}" if row.target else ""
        memory = round(row.ours.kilobytes / 1024) or "-"
        print(f"{row.job:<{jobs}}  {row.ours.seconds * 1e3:10.3f}  {memory:>4}  {row.peer:<{peers}}  "
              f"{row.theirs.seconds * 1e3:10.3f}  {row.ratio:9.3f}  {target}".rstrip(), flush=True)


def report(title: str, rows: Sequence[Row]) -> None:
    print_rows(title, rows)
    with log_path().open("a") as log:
        log.writelines(json.dumps([title, *astuple(row)]) + "\n" for row in rows)


def rows_of_run() -> list[tuple[str, Row]]:
    """Each with the title of its table."""
    lines = log_path().read_text().splitlines() if log_path().exists() else []
    return [(title, Row(job, Cost(*ours), peer, Cost(*theirs), target))
            for title, job, ours, peer, theirs, target in map(json.loads, lines)]
