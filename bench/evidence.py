"""Receipts and report pages of a GPU's capture, each beside the least that its job could cost."""

import random
from pathlib import Path

from .table import Row, report
from .timing import Command, build_folder, fastest, work_folder

CAPTURES = Path(__file__).resolve().parents[1] / "tests" / "data" / "captures"
WORDS = "the glow logo key alpha blend header bit tick sprite  is of at in `0x02` **draws** under".split()


def write_notes(folder: Path, files: int) -> None:
    """Pages of 50 claims, each of which links to another page, with prose between them."""
    draw = random.Random(files)
    folder.mkdir(exist_ok=True)
    for number in range(files):
        lines = [f"# Page {number}", "Status: ✅ Instrument: ⟨disc⟩"]
        for _ in range(49):
            tag = draw.choice(["⟨capture⟩", "⟨our-renderer⟩", ""])
            lines.append(" ".join(draw.choices(WORDS, k=40)))
            lines.append(f"- 🟡 {' '.join(draw.choices(WORDS, k=12))} {tag} [see]({draw.randrange(files)}.md)")
        (folder / f"{number}.md").write_text("\n\n".join(lines))


def beside(job: str, command: Command, floor: str, floor_command: Command) -> Row:
    ours, least = fastest([command, floor_command], rounds=5, codes=(0, 1))
    return Row(job, ours, floor, least)


def main() -> None:
    blitref, work = build_folder() / "blitref", work_folder("evidence")
    rows = []
    scene = CAPTURES / "scene.json"
    verify: Command = [blitref, "verify", scene, CAPTURES / "capture-03.png", "-t", "30"]
    for option, name in [("--receipt", "receipt.json"), ("--report", "page.html")]:
        rows.append(beside(f"verify {option}", [*verify, option, work / name], "verify alone", verify))
    (work / "note.md").write_text("✅ [receipt](receipt.json)")
    rows.append(
        beside("claims check, fresh", [blitref, "claims", "check", work / "note.md"], "verify alone", verify))
    report("Evidence", rows)


if __name__ == "__main__":
    main()
