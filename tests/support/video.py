"""Recordings for tests, made with NumPy and ffmpeg."""

import subprocess

import numpy as np

from support.command import ROOT, CommandTest

SPLASH = ROOT / "examples" / "splash" / "splash.json"

LOSSLESS = ("-c:v", "ffv1")


def h264(crf=23, matrix="bt709", full=False, tagged=True):
    span = "pc" if full else "tv"
    tags = ("-colorspace", matrix, "-color_range", span) if tagged else ()
    return (
        "-vf",
        f"scale=out_color_matrix={matrix}:out_range={span},format=yuv420p",
        "-c:v",
        "libx264",
        "-crf",
        str(crf),
        "-threads",
        "1",
        *tags,
    )


class VideoTest(CommandTest):
    def encode(self, name, frames, *options, rate=60):
        frames = np.asarray(frames, dtype=np.uint8)
        size = f"{frames.shape[2]}x{frames.shape[1]}"
        subprocess.run(
            [
                "ffmpeg",
                "-v",
                "error",
                "-y",
                "-f",
                "rawvideo",
                "-pix_fmt",
                "rgb24",
                "-s",
                size,
                "-r",
                str(rate),
                "-i",
                "-",
                *(options or LOSSLESS),
                self.dir / name,
            ],
            input=frames.tobytes(),
            check=True,
        )
        return name

    def decode(self, name, width, height, chroma="bicubic"):
        done = subprocess.run(
            [
                "ffmpeg",
                "-v",
                "error",
                "-i",
                self.dir / name,
                "-fps_mode",
                "passthrough",
                "-sws_flags",
                f"{chroma}+accurate_rnd+full_chroma_int",
                "-f",
                "rawvideo",
                "-pix_fmt",
                "rgb24",
                "-",
            ],
            capture_output=True,
            check=True,
        )
        return np.frombuffer(done.stdout, np.uint8).reshape(-1, height, width, 3)

    def rendered(self, scene, width, height, *options):
        raw = self.blitref("render", scene, *options, "-o", "-", binary=True).stdout
        return np.frombuffer(raw, np.uint8).reshape(-1, height, width, 3)

    def write_frames(self, folder, frames, pattern="frame{}.png"):
        (self.dir / folder).mkdir()
        for index, frame in enumerate(frames):
            self.write_picture(f"{folder}/{pattern.format(index)}", frame)
        return folder

    def cut(self, name, share):
        data = (self.dir / name).read_bytes()
        (self.dir / name).write_bytes(data[: int(len(data) * share)])
