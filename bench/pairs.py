"""The study of two pictures: an original and a port with up to two faults, saved as people save them."""

import argparse
import json
import random
import shutil
import subprocess
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Optional

import numpy as np
from PIL import Image

from .recordings.menus import Menu
from .study import mistakes, programs
from .study.art import fetch_game_art
from .study.cases import STYLES, Pixels
from .study.scenes import Scene
from .study.tables import table

Box = tuple[int, int, int, int]  # left, top, right, bottom

OF_A_SPRITE = ["offset", "scale", "flip", "missing", "extra", "tint", "alpha", "filter", "replaced"]
OF_THE_WHOLE = ["gamma", "limited-range", "channel-swap", "16-bit"]
SAVINGS = {"png": 5, "jpeg": 1, "doubled": 1, "scaled in bars": 1, "frame of a video": 1}

# With no layers, a sprite that is nearly clear is missing, and on black a grey tint is an alpha.
ALSO_TRUE = {"alpha": {"missing", "extra", "tint"}}


@dataclass
class Fault:
    kind: str
    box: Optional[Box]  # of what it changes; None for the whole picture


def plain_box(a: Pixels, b: Pixels) -> Optional[Box]:
    """Around the pixels that are 8 levels off, if 40 are 32 levels off."""
    gap = (np.maximum(a, b) - np.minimum(a, b)).max(axis=2)
    rows, columns = np.nonzero(gap >= 8)
    return (columns.min(), rows.min(), columns.max() + 1, rows.max() + 1) if (gap >= 32).sum() >= 40 else None


def overlap(a: Box, b: Box, margin: int = 0) -> int:
    width, height = (max(0, min(a[i + 2], b[i + 2]) - max(a[i], b[i]) + margin) for i in (0, 1))
    return width * height


class Case:
    def __init__(self, rng: random.Random, folder: Path, art: list[Path], port: programs.Port) -> None:
        self.rng, self.folder, self.port = rng, folder, port
        menu = Menu(rng, folder, art, 120)
        self.scene: Scene = menu.write(False)
        self.size, self.t = (menu.width, menu.height), rng.randint(60, 100)
        self.style = [word for word in STYLES if rng.random() < 0.3]
        self.original = json.loads(self.scene.path.read_text())
        self.ported = json.loads(self.scene.path.read_text())
        self.switches: list[str] = []
        self.faults: list[Fault] = []

    def draw(self, document: Any, switches: list[str]) -> Pixels:
        (self.folder / "port.json").write_text(json.dumps(document))
        words = [word for switch in switches for word in ("-m", switch)]
        self.port.run([self.folder / "port.json", "-t", self.t, *self.style, *words,
                       "-o", self.folder / "a.rgb"])
        return np.fromfile(self.folder / "a.rgb", np.uint8).reshape(self.size[1], self.size[0], 3)

    def stand_in(self, own: str, other: str) -> dict[str, Any]:
        """The other sprite's picture at this one's size."""
        pictures = []
        for fields in (self.original["sprites"][name] for name in (own, other)):
            picture = Image.open(self.folder / fields["file"]).convert("RGBA")
            x, y, width, height = fields.get("rect", (0, 0, *picture.size))
            pictures.append(picture.crop((x, y, x + width, y + height)))
        pictures[1].resize(pictures[0].size).save(self.folder / f"{other} for {own}.png")
        return {"file": f"{other} for {own}.png", "blend": self.original["sprites"][own].get("blend", "over")}

    def add_fault(self, kind: str) -> None:
        """Tries a few times for one that is plain, and clear of the other."""
        before, rng = self.draw(self.ported, self.switches), self.rng
        for _ in range(8):
            ported, switches = json.loads(json.dumps(self.ported)), list(self.switches)
            victim = rng.choice([e for e in self.scene.elements if e.sprite and e.name != "backdrop"])
            others = [name for name in ported["sprites"] if name != "backdrop"]
            if kind == "extra":
                place = {"t": 0, "x": rng.randrange(self.size[0] - 30), "y": rng.randrange(self.size[1] - 30)}
                ported["elements"].append({"name": "extra", "sprite": rng.choice(others), "keys": [place]})
            elif kind == "replaced":
                own = victim.fields["sprite"]
                other = rng.choice([name for name in others if name != own])
                ported["sprites"][own] = self.stand_in(own, other)
            else:
                value = mistakes.KINDS[kind].value(rng)
                target = victim.name if kind in OF_A_SPRITE else None
                switches.append(str(mistakes.Mistake(kind, str(value), target)))
            box = plain_box(before, self.draw(ported, switches))
            clear = box and not any(f.box and overlap(f.box, box, 24) for f in self.faults)
            if kind in OF_THE_WHOLE or clear:
                self.ported, self.switches = ported, switches
                self.faults.append(Fault(kind, None if kind in OF_THE_WHOLE else box))
                return


def save(rng: random.Random, path: Path, saving: str) -> Path:
    picture = Image.open(path).convert("RGB")
    if saving == "jpeg":
        picture.save(path.with_suffix(".jpg"), quality=rng.choice([75, 85, 92]))
        return path.with_suffix(".jpg")
    if saving == "doubled":
        picture = picture.resize((2 * picture.width, 2 * picture.height), Image.NEAREST)
    elif saving == "scaled in bars":
        scaled = picture.resize((picture.width * 3 // 2, picture.height * 3 // 2), Image.BICUBIC)
        picture = Image.new("RGB", (scaled.width + 120, scaled.height))
        picture.paste(scaled, (60, 0))
    picture.save(path, compress_level=1)
    if saving == "frame of a video":
        video = path.with_suffix(".mp4")
        subprocess.run(["ffmpeg", "-v", "error", "-i", path, "-pix_fmt", "yuv420p", video], check=True)
        subprocess.run(["ffmpeg", "-v", "error", "-y", "-i", video, path], check=True)
    return path


def is_true(cause: dict[str, Any], fault: Fault, fitting: bool) -> bool:
    """With `fitting` the box and the fault's must also share half of their union, or else just touch."""
    if cause["cause"] not in (fault.kind, *(() if fitting else ALSO_TRUE.get(fault.kind, ()))):
        return False
    x, y, width, height = cause["box"]
    box = (x, y, x + width, y + height)
    if fault.box is None:
        return True
    shared = overlap(box, fault.box)
    union = overlap(box, box) + overlap(fault.box, fault.box) - shared
    return 2 * shared >= union if fitting else shared > 0


def run_case(options: argparse.Namespace, art: list[Path], port: programs.Port,
             number: int) -> tuple[Counter[str], tuple[Path, Path]]:
    rng = random.Random(f"pairs/{options.seed}/{number}")
    folder = options.build.resolve() / "pairs" / str(number)
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    case = Case(rng, folder, art, port)
    kinds = rng.sample(OF_A_SPRITE, rng.choices([0, 1, 2], [30, 50, 20])[0])
    if kinds and rng.random() < 0.25:
        kinds[-1] = rng.choice(OF_THE_WHOLE)
    for kind in kinds:
        case.add_fault(kind)
    # The original is drawn by the reference renderer and the port by the driver, as by two GPUs.
    paths = [folder / "original.png", folder / "port.png"]
    programs.render(options.build, case.scene.path, paths[0], case.t)
    Image.fromarray(case.draw(case.ported, case.switches)).save(paths[1], compress_level=1)
    first, second = (np.asarray(Image.open(path).convert("RGB"), int) for path in paths)
    gaps = np.abs(first - second).max(axis=2)
    rounding = np.bincount(np.minimum(gaps, 9).ravel()) if not case.faults else np.zeros(0, int)
    saving, side = rng.choices(list(SAVINGS), list(SAVINGS.values()))[0], rng.randrange(2)
    saving = "png" if "16-bit" in kinds else saving
    paths[side] = save(rng, paths[side], saving)

    command = [options.build / "blitref", "verify", *paths, "--json", "--threads", "1"]
    result = json.loads(subprocess.run(command, capture_output=True).stdout or '{"verdict": "error"}')
    stated = [cause for cause in result.get("causes", []) if cause["cause"] != "unexplained"]
    true_groups = {c["group"] for c in stated for fault in case.faults if is_true(c, fault, False)}
    false = any(cause["group"] not in true_groups for cause in stated)
    named = [any(is_true(cause, fault, True) for cause in stated) for fault in case.faults]
    differs = result["verdict"] == "differs"
    if false or not all(named) or differs != bool(case.faults) or result["verdict"] == "error":
        said = [(cause["cause"], cause["box"]) for cause in result.get("causes", [])[:4]]
        print(f"{number}: {saving}; made {[(f.kind, f.box) for f in case.faults]} {case.switches}; "
              f"{result['verdict']}{' with a false cause' * false} {said}", flush=True)
    counts = Counter({"right": not case.faults, "alarm": not case.faults and result["verdict"] != "match",
                      "wrong": bool(case.faults), "caught": bool(case.faults) and differs,
                      "false": bool(case.faults) and false, "faults": len(named), "named": sum(named)})
    counts.update({f"{levels} levels": int(count) for levels, count in enumerate(rounding)})
    for fault, hit in zip(case.faults, named):
        counts.update({fault.kind: 1, f"named {fault.kind}": hit})
    return counts, (paths[0], paths[1]) if saving in ("png", "frame of a video") else (folder, folder)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python3 -m bench.pairs", description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--cases", type=int, default=300)
    parser.add_argument("--peers", action="store_true", help="also ask odiff and pixelmatch")
    parser.add_argument("--build", type=Path, default=Path("build"), help="holds blitref and gles-port")
    options = parser.parse_args()
    art, port = fetch_game_art(options.build / "study" / "art"), programs.Port(options.build, False)
    results = [run_case(options, art, port, number) for number in range(options.cases)]
    total: Counter[str] = sum((counts for counts, _ in results), Counter())
    print(table(["", "Count", "Of"], [
        ["Right pairs that fail", total["alarm"], total["right"]],
        ["Wrong pairs that exit 1", total["caught"], total["wrong"]],
        ["Wrong pairs with a false cause", total["false"], total["wrong"]],
        ["Faults with the right kind and a box that fits", total["named"], total["faults"]],
        *([f"`{kind}`", total[f"named {kind}"], total[kind]] for kind in OF_A_SPRITE + OF_THE_WHOLE)]))
    print("Pixels of the right pairs that are 0, 1, ... 8, and more levels apart:",
          *(total[f"{levels} levels"] for levels in range(10)))
    # The peers take only two PNGs of one size.
    asked = [(counts, pair) for counts, pair in results if pair[0].is_file()]
    peers = (options.build / "study" / "peers").resolve()
    answers = programs.ask_peers(peers, [pair for _, pair in asked]) if options.peers else {}
    for name, says in {"blitref": [bool(c["alarm"] or c["caught"]) for c, _ in asked], **answers}.items():
        right, wrong = ([said for said, (c, _) in zip(says, asked) if c[key]] for key in ("right", "wrong"))
        print(f"{name}, on PNGs of one size: fails {sum(right)} of {len(right)} right pairs, and "
              f"{sum(wrong)} of {len(wrong)} wrong ones.")


if __name__ == "__main__":
    main()
