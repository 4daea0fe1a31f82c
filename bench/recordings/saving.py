"""How a screen's frames become a file: the scale, what surrounds them, and the codec. ffmpeg does it all."""

import random
import subprocess
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from ..study.scenes import random_color

Frames = NDArray[np.uint8]  # frame, row, column, channel
Size = tuple[int, int]


@dataclass(frozen=True)
class Codec:
    extension: str
    pixels: str
    options: str
    tagged: bool = False  # the file can say which matrix and range it has
    exact: bool = False
    weight: float = 1


CODECS = {
    "lossless-rgb": Codec("mkv", "rgb24", "-c:v libx264rgb -qp 0 -preset ultrafast", exact=True, weight=3),
    "lossless-gbrp10": Codec("mkv", "gbrp10le", "-c:v ffv1", weight=0.4),
    "lossless-rgb48": Codec("mkv", "rgb48le", "-c:v ffv1 -strict -2", weight=0.3),
    "lossless-nv12": Codec("nut", "nv12", "-c:v rawvideo", weight=0.7),
    "lossless-yuv420p10": Codec("mkv", "yuv420p10le", "-c:v ffv1", tagged=True, weight=0.7),
    "h264-crf18": Codec("mp4", "yuv420p", "-c:v libx264 -crf 18 -preset veryfast", tagged=True),
    "h264-crf23": Codec("mp4", "yuv420p", "-c:v libx264", tagged=True, weight=2),
    "h264-crf28": Codec("mkv", "yuv420p", "-c:v libx264 -crf 28 -preset veryfast", tagged=True),
    "h264-10bit": Codec("mkv", "yuv420p10le", "-c:v libx264 -preset veryfast", tagged=True),
    "hevc": Codec("mp4", "yuv420p", "-c:v libx265 -x265-params log-level=none:pools=none:frame-threads=1",
                  tagged=True),
    "vp8-fast": Codec("webm", "yuv420p", "-c:v libvpx -deadline realtime -cpu-used -8 -b:v 600k"),
    "vp9": Codec("webm", "yuv420p", "-c:v libvpx-vp9 -cpu-used 5 -crf 32 -b:v 0", tagged=True),
    "av1": Codec("mkv", "yuv420p", "-c:v libaom-av1 -usage realtime -cpu-used 8 -crf 32", tagged=True),
    "mpeg4": Codec("avi", "yuv420p", "-c:v mpeg4 -q:v 5"),
    "mjpeg": Codec("avi", "yuvj420p", "-c:v mjpeg -q:v 4", weight=0.6),
    "mjpeg-raw": Codec("mjpeg", "yuvj422p", "-c:v mjpeg -q:v 3", weight=0.4),
    "gif": Codec("gif", "pal8", ""),
}

# The scaler's words for a matrix and a range, and the tags that say so.
COLORS = {
    "untagged": ("", ""),
    "bt601": ("out_color_matrix=bt601:out_range=tv", "-colorspace smpte170m -color_range tv"),
    "bt709": ("out_color_matrix=bt709:out_range=tv", "-colorspace bt709 -color_range tv"),
    "bt709-full": ("out_color_matrix=bt709:out_range=pc", "-colorspace bt709 -color_range pc"),
}

SCALES = {"1": 42, "whole": 14, "1.5": 14, "odd": 14, "smaller": 12, "double-width": 4}
RATES = {60: 40, 59.94: 12, 30: 22, 50: 10, 25: 9, 120: 7}


@dataclass
class Saving:
    codec: str
    color: str
    rate: float
    scale: str
    scaler: str
    surround: str  # none, bars or window
    lead_in: str  # none, black or desktop
    leading: int  # frames
    size: Size
    viewport: tuple[int, int, int, int]

    @property
    def exact(self) -> bool:
        """Every pixel of the screen is in the file as it was."""
        whole = self.scale in ("whole", "double-width") and self.scaler == "neighbor"
        return CODECS[self.codec].exact and (self.scale == "1" or whole)

    @property
    def file_name(self) -> str:
        return f"recording.{CODECS[self.codec].extension}"

    @property
    def options(self) -> list[str]:
        """What a user would have to tell `verify`: a file with no timestamps needs its rate."""
        return ["--rate", str(self.rate)] if self.codec == "mjpeg-raw" else []


def even(value: float) -> int:
    return 2 * round(value / 2)


def choose(rng: random.Random, screen: Size, rate: float, stretch: float) -> Saving:
    """`stretch` widens the picture alone, which is a mistake unless it is 1."""
    # A GIF counts time in hundredths of a second.
    names = [name for name in CODECS if name != "gif" or rate in (25, 50)]
    codec = rng.choices(names, [5 if name == "gif" else CODECS[name].weight for name in names])[0]
    scale = rng.choices(list(SCALES), list(SCALES.values()))[0] if stretch == 1 else "odd"
    factor = {"whole": 2, "1.5": 1.5, "odd": rng.uniform(1.05, 1.7), "smaller": rng.uniform(0.6, 0.9)}
    down = factor.get(scale, 1)
    across = 2 if scale == "double-width" else down * stretch
    width, height = even(screen[0] * across), even(screen[1] * down)
    scalers = ["bilinear", "bicubic", "lanczos", "area" if down < 1 else "neighbor"]
    scaler = rng.choice(scalers + ["neighbor"] * (3 if scale in ("whole", "double-width") else 0))

    surround = rng.choices(["none", "bars", "window"], [65, 22, 13])[0]
    left = top = right = bottom = 0
    if surround == "bars":
        bar = rng.randint(4, 40)
        left, top = right, bottom = rng.choice([(bar, 0), (0, bar), (bar, rng.randint(4, 24))])
    elif surround == "window":
        left, top, right, bottom = (rng.randint(low, low + 24) for low in (4, 24, 4, 4))
    size = (even(left + width + right + 0.5), even(top + height + bottom + 0.5))
    lead_in = rng.choices(["none", "black", "desktop"], [70, 15, 15])[0]
    leading = 0 if lead_in == "none" else max(1, round(rng.uniform(0.03, 0.4) * rate))
    color = rng.choice(list(COLORS)) if CODECS[codec].tagged else "untagged"
    return Saving(codec, color, rate, scale, "none" if scale == "1" else scaler, surround, lead_in, leading,
                  size, (left, top, width, height))


def paint_desktop(rng: random.Random, size: Size) -> Image.Image:
    picture = Image.linear_gradient("L").resize(size).convert("RGB")
    picture = Image.blend(picture, Image.new("RGB", size, random_color(rng, 20, 200)), 0.8)
    pen = ImageDraw.Draw(picture)
    for y in range(6, size[1] - 40, 44):
        pen.rectangle((8, y, 32, y + 24), random_color(rng))
        pen.text((4, y + 26), rng.choice(["Games", "Trash", "Notes", "Home"]), "white")
    pen.rectangle((size[0] // 3, 30, size[0] - 20, size[1] // 2), "#202020", "#c0c0c0", 2)
    pen.text((size[0] // 3 + 6, 36), "$ ./port\nloading menu", "#d0d0d0")
    pen.rectangle((0, size[1] - 14, *size), "#c0c0c0")
    return picture.convert("RGBA")


def paint_window(rng: random.Random, desktop: Image.Image, saving: Saving) -> Image.Image:
    """The desktop with a window's frame on it, and a clear hole for the screen."""
    x, y, width, height = saving.viewport
    picture = desktop.copy()
    pen = ImageDraw.Draw(picture)
    border = rng.randint(1, 4)
    pen.rectangle((x - border, y - 20, x + width + border - 1, y + height + border - 1),
                  rng.choice(["#d4d0c8", "#2d2d2d", "#0a246a", "#f0f0f0"]))
    pen.text((x + 4, y - 16), "Port", "#808080")
    pen.rectangle((x + width - 16, y - 16, x + width - 4, y - 5), "#c03030")
    pen.rectangle((x, y, x + width - 1, y + height - 1), (0, 0, 0, 0))
    return picture


def ffmpeg(arguments: list[str], data: bytes = b"") -> bytes:
    command = ["ffmpeg", "-v", "error", "-y", "-filter_complex_threads", "1", "-filter_threads", "1"]
    return subprocess.run(command + arguments, input=data, stdout=subprocess.PIPE, check=True).stdout


def save(rng: random.Random, frames: Frames, saving: Saving, path: Path) -> None:
    codec, (x, y, width, height) = CODECS[saving.codec], saving.viewport
    rate = "60000/1001" if saving.rate == 59.94 else str(saving.rate)
    inputs = ["-f", "rawvideo", "-pix_fmt", "rgb24", "-s", f"{frames.shape[2]}x{frames.shape[1]}", "-r", rate,
              "-i", "-"]
    graph = "[0]null" if saving.scale == "1" else f"[0]scale={width}:{height}:flags={saving.scaler}"
    graph += f",format=rgb24,pad={saving.size[0]}:{saving.size[1]}:{x}:{y}"

    desktop, overlays = paint_desktop(rng, saving.size), []
    if saving.surround == "window":
        overlays.append((paint_window(rng, desktop, saving), "1"))
    if saving.lead_in == "desktop":
        overlays.append((desktop, f"lt(t,{(saving.leading - 0.5) / saving.rate})"))
    for number, (picture, when) in enumerate(overlays, 1):
        picture.save(path.with_name(f"overlay{number}.png"), compress_level=1)
        inputs += ["-i", str(path.with_name(f"overlay{number}.png"))]
        graph += f"[under{number}];[under{number}][{number}]overlay=format=rgb:enable='{when}',format=rgb24"

    conversion, tags = COLORS[saving.color]
    if saving.codec == "gif":
        graph += ",split[a][b];[a]palettegen[colors];[b][colors]paletteuse"
    else:
        graph += f",scale=iw:ih:{conversion}".rstrip(":") + f",format={codec.pixels}"
    black = bytes(frames[0].size * saving.leading)
    ffmpeg([*inputs, "-filter_complex", graph, "-threads", "1", *codec.options.split(), *tags.split(),
            "-r", rate, str(path)], black + frames.tobytes())


def read_back(saving: Saving, screen: Size, path: Path) -> Frames:
    """The screen's frames as the file has them, at the screen's size."""
    x, y, width, height = saving.viewport
    graph = f"format=rgb24,crop={width}:{height}:{x}:{y},scale={screen[0]}:{screen[1]}"
    bare = ["-f", "mjpeg"] if saving.codec == "mjpeg-raw" else []
    data = ffmpeg([*bare, "-threads", "1", "-i", str(path), "-vf", graph, "-vsync", "passthrough",
                   "-f", "rawvideo", "-pix_fmt", "rgb24", "-"])
    frames: Frames = np.frombuffer(data, np.uint8).reshape(-1, screen[1], screen[0], 3)[saving.leading:]
    return frames
