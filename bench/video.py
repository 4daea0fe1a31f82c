"""`verify` on recordings and `motion`, as whole commands, beside ffmpeg's filters; and aligning recordings.

With BLITREF_BENCH_LONG=1 it also measures the memory that ten minutes of 720p take, which is slow.
"""

import json
import os
import subprocess
from pathlib import Path

import numpy as np
from PIL import Image

from . import seeded
from .table import Row, report
from .timing import (Command, Cost, build_folder, call, call_cost, fastest, last_peak, on_cores, watched,
                     work_folder)

FRAMES = 90
FFMPEG = ["ffmpeg", "-nostdin", "-v", "error"]
DISCARD = ["-f", "null", "-"]


def write_scene(work: Path, length: int) -> Path:
    """A 720p title screen that moves on every frame: a backdrop, and glows that drift and fade."""
    rng = np.random.default_rng(1)
    Image.fromarray(rng.integers(0, 160, (9, 16, 3), dtype=np.uint8)).resize((1280, 720), Image.BICUBIC).save(
        work / "sky.png"
    )
    across = np.linspace(-1, 1, 256)
    falloff = 1 - np.hypot(across, across[:, None]).clip(0, 1)
    Image.fromarray(np.dstack([np.full((256, 256, 3), 200), 255 * falloff]).astype(np.uint8)).save(
        work / "glow.png"
    )
    glows = [
        {
            "name": f"glow{i}",
            "sprite": "glow",
            "loop": period,
            "keys": [
                {"t": 0, "x": 150 * i, "y": 60 * i, "alpha": 60},
                {"t": period, "x": 150 * i + period, "alpha": 255},
            ],
        }
        for i, period in enumerate([97, 113, 151, 181, 211, 239])
    ]
    scene = work / f"scene-{length}.json"
    scene.write_text(
        json.dumps(
            {
                "blitref": 1,
                "size": [1280, 720],
                "length": length,
                "elements": [{"name": "sky", "sprite": "sky"}, *glows],
                "sprites": {"sky": {"file": "sky.png"}, "glow": {"file": "glow.png", "blend": "add"}},
            }
        )
    )
    return scene


def peak_megabytes(blitref: Path, scene: Path, command: Command) -> float:
    """Of `command`, reading the scene's raw frames from a pipe."""
    with subprocess.Popen([blitref, "render", scene, "-o", "-"], stdout=subprocess.PIPE) as source:
        subprocess.run(watched([blitref, *command]), stdin=source.stdout, capture_output=True, check=True)
    return last_peak() / 1024


def alignment_costs(blitref: Path, frames: int) -> list[Cost]:
    """For a recording that starts late and drops frames. They are small, so that pixels count for little."""
    scene = seeded.write_scene(seeded.Shape("aligned", 96, 64, 5, frames), seeded.seed())
    whole, part = scene.with_name("whole.mkv"), scene.with_name("part.mkv")
    subprocess.run([blitref, "render", scene, "-o", whole], check=True, stdout=subprocess.DEVNULL)
    subprocess.run([*FFMPEG, "-y", "-i", whole, "-vf", "select='gte(n,37)*mod(n,50)',setpts=N/FRAME_RATE/TB",
                    "-c:v", "libx264rgb", "-preset", "ultrafast", "-qp", "0", part], check=True)
    calls = call("recording", scene=scene, path=part), call("recordings", path=whole, other=part)
    return [call_cost(on_cores(1, each)) for each in calls]


def alignment_rows(blitref: Path, frames: int) -> list[Row]:
    """A ratio of 1 is linear."""
    shorter, longer = alignment_costs(blitref, frames), alignment_costs(blitref, 10 * frames)
    return [Row(f"{job}, {10 * frames:,} frames", long, f"ten times {frames:,}", short.times(10))
            for job, short, long in zip(("Against its scene", "Against another"), shorter, longer)]


def main() -> None:
    blitref, work = build_folder() / "blitref", work_folder("video")
    scene = write_scene(work, FRAMES)
    lossless, lossy = work / "title.mkv", work / "title.mp4"
    for video in lossless, lossy:
        subprocess.run([blitref, "render", scene, "-o", video], check=True, stdout=subprocess.DEVNULL)
    scaled = work / "title-1080p.mp4"
    subprocess.run([*FFMPEG, "-y", "-i", lossless, "-vf", "scale=1920:1080", "-pix_fmt", "yuv420p", scaled],
                   check=True)
    rows = []
    for name, video in ("lossless H.264", lossless), ("H.264", lossy), ("H.264, scaled to 1080p", scaled):
        one: Command = ["-threads", "1", "-i", video]
        verify, psnr, motion, freeze, decode = fastest(
            [
                [blitref, "verify", scene, video, "--threads", "1"],
                [*FFMPEG, *one, *one, "-filter_complex_threads", "1", "-lavfi", "psnr", *DISCARD],
                [blitref, "motion", video, "--threads", "1"],
                [*FFMPEG, *one, "-filter_threads", "1", "-vf", "freezedetect", *DISCARD],
                [*FFMPEG, *one, *DISCARD],
            ],
            2,
        )
        job = f"{FRAMES} frames of 720p {name}"
        rows += [
            Row(f"verify {job}", verify, "ffmpeg psnr", psnr, 1.7 if video == lossless else 1),
            Row(f"motion {job}", motion, "ffmpeg freezedetect", freeze, 1),
            Row(f"motion {job}", motion, "decoding alone", decode, 0.87),
        ]
    report("video", rows)
    report("Alignment", alignment_rows(blitref, 500))
    for length in (600, 36000) if os.environ.get("BLITREF_BENCH_LONG") else (600,):
        long = write_scene(work, length)
        verify_peak = peak_megabytes(blitref, long, ["verify", long, "-"])
        motion_peak = peak_megabytes(blitref, long, ["motion", "-", "--size", "1280x720"])
        print(f"peak, {length} frames of 720p: verify {verify_peak:.1f} MB, motion {motion_peak:.1f} MB")


if __name__ == "__main__":
    main()
