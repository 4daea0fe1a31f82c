"""What `verify` says about a pair, held against the truth."""

import json
import subprocess
from collections import Counter
from pathlib import Path
from typing import Any

from .cases import Case, Fault, overlap

# With no layers, a sprite that is nearly clear is missing, and on black a grey tint is an alpha.
ALSO_TRUE = {"alpha": {"missing", "extra", "tint"}}


def lies_on(cause: dict[str, Any], fault: Fault, fitting: bool) -> bool:
    """With `fitting` its box and the fault's must share half of their union, or else just touch."""
    x, y, width, height = cause["box"]
    box = (x, y, x + width, y + height)
    if fault.box is None:
        return bool(cause["cause"] == fault.kind)
    shared = overlap(box, fault.box)
    union = overlap(box, box) + overlap(fault.box, fault.box) - shared
    return 2 * shared >= union if fitting else shared > 0


def is_true(cause: dict[str, Any], fault: Fault, fitting: bool) -> bool:
    kinds = (fault.kind, *(() if fitting else ALSO_TRUE.get(fault.kind, ())))
    return cause["cause"] in kinds and lies_on(cause, fault, fitting)


def judge(program: Path, folder: Path) -> Counter[str]:
    """Prints a line for a pair that is not judged wholly right."""
    case = Case.read(folder)
    command = [program, "verify", *(folder / name for name in case.files), "--json", "--threads", "1"]
    result = json.loads(subprocess.run(list(map(str, command)), stdout=subprocess.PIPE).stdout or "{}")
    verdict, causes, faults = result.get("verdict", "error"), result.get("causes", []), case.faults
    stated = [cause for cause in causes if cause["cause"] != "unexplained"]
    true_groups = {cause["group"] for cause in stated for fault in faults if is_true(cause, fault, False)}
    false = any(cause["group"] not in true_groups for cause in stated)
    named = [any(is_true(cause, fault, True) for cause in stated) for fault in faults]
    if false or not all(named) or verdict != ("differs" if faults else "match"):
        said = [(cause["cause"], cause["box"]) for cause in causes[:4]]
        print(f"{folder.name}: {case.source}, {' and '.join(case.savings)}; "
              f"made {[(fault.kind, fault.box) for fault in faults]}; "
              f"{verdict}{' with a false cause' * false} {said}", flush=True)
    counts = Counter({"right": int(not faults), "alarm": not faults and verdict != "match",
                      "wrong": bool(faults), "caught": bool(faults) and verdict == "differs",
                      "false": bool(faults) and false, "faults": len(named), "named": sum(named)})
    firsts = {cause["group"]: cause for cause in reversed(stated)}.values()
    for fault in faults:
        counts.update(first=any(is_true(cause, fault, True) for cause in firsts),
                      boxed=any(lies_on(cause, fault, True) for cause in causes))
    counts.update({f"{levels} levels": count for levels, count in enumerate(case.rounding)})
    lossless = all(saving in ("png", "doubled") for saving in case.savings)
    for fault, hit in zip(faults, named):
        for key in fault.kind, case.source, "lossless" if lossless else "lossy":
            counts.update({key: 1, f"named {key}": hit})
    return counts
