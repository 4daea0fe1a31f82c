"""Draws the headline ratios, from the results that the benchmarks kept, as speed.svg."""

from dataclasses import replace

from .table import Row, rows_of_run
from .timing import work_folder

# The label, then the table, the job and the peer that it comes from; no peer means the fastest.
HEADLINES = [
    ("Draw a 720p title frame", "Frames", "Title frame", "SDL 3"),
    ("Draw a 720p title frame", "Frames", "Title frame", "pixman"),
    ("Draw a 720p title frame", "Frames", "Title frame", "Skia"),
    ("The worst of 8 seeded frames", "Frames", "Seeded frames, the worst", ""),
    ("The best of 8 seeded frames", "Frames", "Seeded frames, the best", ""),
    ("Render a timeline, raw", "Render", "Raw, every pixel moving", "pixman's loop"),
    ("Render to PNG files", "Render", "PNG files", "libpng, level 1"),
    ("Diff two PNGs", "diff", "1280x720, one sprite differs", "odiff"),
    ("Verify a still, with loading", "verify", "A match, with loading and blind spots", "odiff"),
]
LEFT, BARS, STEP = 330, 340, 26


def headline_rows() -> list[Row]:
    kept = {(title, row.job, peer): row for title, row in rows_of_run() for peer in (row.peer, "")}
    return [replace(kept[title, job, peer], job=label)
            for label, title, job, peer in HEADLINES if (title, job, peer) in kept]


def svg(rows: list[Row]) -> str:
    scale, height = BARS / max(1, *(row.ratio for row in rows)), STEP * (len(rows) + 2)
    parts = [f'<rect width="100%" height="100%" rx="6" fill="#fff"/>'
             f'<text x="{LEFT}" y="20" fill="#555">Times as fast as the peer; the line is a tie</text>']
    for i, row in enumerate(rows, 1):
        y, width = STEP * i + 8, row.ratio * scale
        parts.append(f'<text x="12" y="{y + 14}">{row.job}</text>'
                     f'<text x="{LEFT - 8}" y="{y + 14}" text-anchor="end" fill="#555">{row.peer}</text>'
                     f'<rect x="{LEFT}" y="{y}" width="{width:.1f}" height="18" fill="#3b74d9"/>'
                     f'<text x="{LEFT + max(width, scale) + 6:.1f}" y="{y + 14}">{row.ratio:.1f}×</text>')
    parts.append(f'<path d="M{LEFT + scale:.1f} {STEP + 2}V{height - 20}" stroke="#111"/>')
    return (f'<svg xmlns="http://www.w3.org/2000/svg" width="{LEFT + BARS + 60}" height="{height}" '
            'font-family="sans-serif" font-size="13">\n' + "\n".join(parts) + "\n</svg>\n")


def main() -> None:
    rows, path = headline_rows(), work_folder("results") / "speed.svg"
    if len(rows) == len(HEADLINES):
        path.write_text(svg(rows), encoding="utf-8")
        print(f"\nThe chart is {path}")


if __name__ == "__main__":
    main()
