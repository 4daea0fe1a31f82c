"""Claims, receipts and report pages, each beside the least that its job could cost."""

import random
from pathlib import Path

from bench.timing import Command, Row, build_folder, fastest, report, work_folder

CAPTURES = Path(__file__).resolve().parents[1] / "tests" / "data" / "captures"
WORDS = "the glow logo key alpha blend header bit tick sprite  is of at in `0x02` **draws** under".split(
)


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
    seconds, floor_seconds = fastest([command, floor_command], rounds=5, codes=(0, 1))
    return Row(job, seconds, floor, floor_seconds)


def main() -> None:
    blitref, work = build_folder() / "blitref", work_folder("evidence")
    rows = []
    for files in (20, 2000):
        notes = work / f"notes-{files}"
        write_notes(notes, files)
        # With its output discarded grep stops at the first match, so it is given one that never comes.
        count: Command = ["grep", "-r", "⟨nothing⟩", notes]
        rows.append(beside(f"claims, {50 * files}", [blitref, "claims", notes], "grep", count))
        stale: Command = [blitref, "claims", "stale", "renderer", notes]
        rows.append(beside(f"claims stale, {50 * files}", stale, "grep", count))

    scene = CAPTURES / "scene.json"
    verify: Command = [blitref, "verify", scene, CAPTURES / "capture-03.png", "-t", "30"]
    for option, name in [("--receipt", "receipt.json"), ("--report", "page.html")]:
        rows.append(beside(f"verify {option}", [*verify, option, work / name], "verify alone", verify))
    (work / "note.md").write_text("✅ [receipt](receipt.json)")
    rows.append(
        beside("claims check, fresh", [blitref, "claims", "check", work / "note.md"], "verify alone", verify))
    rows.append(
        beside("render a player", [blitref, "render", scene, "-o", work / "player.html"], "render PNG files",
               [blitref, "render", scene, "-o", work / "frames" / "%d.png"]))
    report("Evidence", rows)


if __name__ == "__main__":
    main()
