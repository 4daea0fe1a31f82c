"""For each limit in docs/limits.md, inputs that lie just past it."""

import io
import json
import os
import struct
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Union

from PIL import Image

from .sylpheed import item, key, layout, tiled, write_archive, z1

# A file's bytes, what makes them, or the length of a file of zeros.
Content = Union[bytes, Callable[[], bytes], int]


@dataclass
class Refusal:
    limit: str
    what: str
    command: str
    message: str  # a part of it
    files: dict[str, Content] = field(default_factory=dict)
    entries: dict[str, Callable[[], bytes]] = field(default_factory=dict)  # of the archive a.pak
    code: int = 2
    large: bool = False  # it takes a second or so to write and to refuse

    def write(self, folder: Path) -> None:
        for name, content in self.files.items():
            (folder / name).write_bytes(b"" if isinstance(content, int) else
                                        content if isinstance(content, bytes) else content())
            if isinstance(content, int):
                os.truncate(folder / name, content)
        if self.entries:
            write_archive(folder / "a.pak", {name: make() for name, make in self.entries.items()})


def text(value: Any) -> bytes:
    return json.dumps(value).encode()


def scene(**fields: Any) -> bytes:
    return text({"blitref": 1, "size": [1, 1], **fields})


def png(side: int) -> bytes:
    content = io.BytesIO()
    Image.new("1", (side, side)).save(content, "png")
    return content.getvalue()


def nested(depth: int) -> list[Any]:
    return [{"name": str(depth), "children": nested(depth - 1)}] if depth else []


def repeated(times: int, inner: bytes) -> bytes:
    return layout([item("a.rat")] * times, {"a.rat": inner})


def bare_sprite(side: int) -> bytes:
    header = b"T8aD" + struct.pack(">10i", 0, 0, 0, 0, side, side, 1, 0, 0, 0)
    return tiled(header, ">", [(0, 0, 1, 1, bytes(4))])


def scenes() -> Iterator[Refusal]:
    def refusal(limit: str, what: str, message: str, content: Content, large: bool = False) -> Refusal:
        return Refusal(limit, what, "render a.json -t 0 -o out.png", message,
                       {"a.json": content, "dot.png": png(1)}, large=large)

    def fill(**pose: float) -> bytes:
        return scene(elements=[{"name": "a", "fill": [2, 1], "keys": [{"t": 0, **pose}]}])

    yield refusal("SIDE", "a canvas", "16384", scene(size=[16385, 1]))
    yield refusal("PIXELS", "a canvas", "67108864", scene(size=[8193, 8192]))
    yield Refusal("PIXELS", "a PNG", "info a.png", "67108864", {"a.png": lambda: png(8193)})
    yield Refusal("LOCATE_PIXELS", "a screenshot", "locate a.png a.png", "16777216", large=True,
                  files={"a.png": lambda: png(4097)})
    yield Refusal("SCENE_TEXELS", "a scene", "info a.json", "268435456", {
        "a.json": scene(sprites={str(i): {"file": f"{i}.png"} for i in range(5)}),
        **{f"{i}.png": lambda: png(8192) for i in range(4)}, "4.png": png(1)}, large=True)
    yield refusal("ELEMENTS", "a scene", "262144 elements", lambda: scene(
        elements=[{"name": str(i), "fill": [1, 1]} for i in range(262145)]), large=True)
    yield refusal("ELEMENTS", "sprites", "262144 sprites", lambda: scene(
        sprites={str(i): {"file": "dot.png"} for i in range(262145)}), large=True)
    yield Refusal("KERNING", "a font", "info a.json", "4194304 kerning pairs", large=True, files={
        "a.json": scene(fonts={"f": {"file": "f.fnt"}}),
        "f.fnt": lambda: b"BMF\3\5" + struct.pack("<I", 41943050) + struct.pack("<IIh", 65, 65, 1) * 4194305})
    yield Refusal("FILE_BYTES", "fonts", "info a.json", "512 MiB", large=True, files={
        "a.json": scene(fonts={str(i): {"file": "f.fnt"} for i in range(16)}),
        "f.fnt": lambda: b"BMF\3\4" + struct.pack("<II16xBI", 20, 32, 1, 32 << 20) + bytes(32 << 20)})
    yield refusal("NESTING", "a scene", "64", scene(elements=nested(65)))
    yield refusal("TICK", "a key", "100000000", fill(t=100000001))
    yield refusal("COORDINATE", "a quad", "2097152", fill(scale=1048577))
    yield refusal("JSON_BYTES", "a scene", "64 MiB", (64 << 20) + 1)
    yield refusal("JSON_VALUES", "a scene", "4194304 JSON values", lambda: b"[" + b"0," * (1 << 22) + b"0]")


def game_files() -> Iterator[Refusal]:
    def refusal(limit: str, what: str, message: str, content: Content, large: bool = False) -> Refusal:
        return Refusal(limit, what, "info a.bin", message, {"a.bin": content}, large=large)

    def deep(depth: int) -> bytes:
        return repeated(1, deep(depth - 1)) if depth else layout([])

    sprites = {f"{i}.t32": bare_sprite(8192 if i else 1) for i in range(5)}
    yield refusal("SCENE_TEXELS", "a layout", "268435456", layout([item(name) for name in sprites], sprites))
    yield refusal("ELEMENTS", "nested layouts", "262144 elements", repeated(513, layout([item("a")] * 511)))
    yield refusal("KEYS", "nested layouts", "layouts, more than the limit of 4194304 keys",
                  repeated(1024, layout([item("a", *[key(0)] * 4097)])))
    yield refusal("KEYS", "a layout", "4194304 keys", lambda: layout(
        [item("a", *[key(0)] * (1 << 22)), item("b", key(0))]), large=True)
    yield refusal("NESTING", "layouts", "64", deep(65))
    yield refusal("FILE_BYTES", "a file", "512 MiB", (512 << 20) + 1)
    yield Refusal("FILE_BYTES", "a packed entry", "info a.pak+0", "512 MiB",
                  entries={"a": lambda: b"Z1" + struct.pack(">II", (512 << 20) + 1, 0)})
    yield Refusal("FILE_BYTES", "a screen's entries", "info a.pak+a.prt", "512 MiB", large=True, entries={
        "a.prt": lambda: layout([item("b"), item("c")]),
        **{name: lambda: z1(bytes(256 << 20), level=1) for name in "bc"}})
    count = (1 << 20) + 1
    yield refusal("ENTRIES", "an archive", "1048576",
                  lambda: b"IPFB" + struct.pack(">III", count, 0, 0) + b"\1" * 12 * count)
    yield refusal("ENTRIES", "a table", "1048576",
                  lambda: b"IDXD" + struct.pack(">II", 0, count) + bytes(12 * count + 4))
    yield refusal("ENTRIES", "a layout", "1048576",
                  lambda: layout([])[:-4] + b"opt \0\0\0\1a\0\0\0\0" * count)
    yield refusal("NAME_BYTES", "a resource", "1024", layout([], {"a" * 1025: b""}))
    yield refusal("GLYPHS", "a font", "65536", lambda: b"LSTA" + struct.pack(">I", 65537) + bytes(32 * 65537))


def recordings() -> Iterator[Refusal]:
    frames = (1 << 24) + 1
    yield Refusal("SOURCE_FRAMES", "raw frames", "verify a.json a.rgb", "16777216",
                  {"a.json": scene(), "a.rgb": 3 * frames})
    yield Refusal("SOURCE_FRAMES", "a scene", "motion a.json", "16777216", {"a.json": scene(length=frames)})
    yield Refusal("FRAME_RATE", "an option", "motion a.rgb --size 1x1 --rate 10001", "10000", {"a.rgb": 3})
    yield Refusal("RECORDED_TICKS", "a scene", "verify a.json a.rgb", "2097152",
                  {"a.json": scene(length=(1 << 21) + 1), "a.rgb": 3})
    yield Refusal("THREADS", "an option", "info a.json --threads 257", "256", {"a.json": scene()})


def texts() -> Iterator[Refusal]:
    yield Refusal("CASES", "a suite", "suite a.json", "1048576", {"a.json": lambda: text(
        {"defaults": {"scene": "b.json"}, "cases": [{"capture": "b.png"}] * ((1 << 20) + 1)})}, large=True)
    yield Refusal("SERIES", "numbers", "fit a.txt", "a.txt: line 262145: more than the limit of 262144",
                  {"a.txt": b"0\n" * 262145})
    yield Refusal("SERIES", "32 MiB of them", "fit a.txt", "a.txt: line 263169",
                  {"a.txt": lambda: b"0\n" * (1 << 24)})
    yield Refusal("FIT_VALUE", "a number", "fit a.txt", "1000000001, is past", {"a.txt": b"0\n1000000001\n"})
    yield Refusal("NOTE_BYTES", "a note", "claims a.md", "32 MiB", {"a.md": (32 << 20) + 1})
    yield Refusal("NOTE_BLOCKS", "a list", "claims a.md", "1048576",
                  {"a.md": lambda: b"- [open] a\n" * ((1 << 20) + 1)}, large=True)
    yield Refusal("CLAIM_INSTRUMENTS", "a claim", "claims a.md", "64",
                  {"a.md": b"[open]" + b"".join(b" [via: a%d]" % i for i in range(65))})
    yield Refusal("RECEIPT_ARGUMENTS", "a receipt", "claims check a.md", "4096", code=3, files={
        "a.md": b"[open] [it](a.receipt)",
        "a.receipt": text({"blitref_receipt": 1, "command": "diff", "arguments": [{"value": "a"}] * 4097,
                           "inputs": [], "fingerprints": {}, "result": {"rmse": 0}})})
    yield Refusal("VECTOR_DRAWS", "a vector", "contract check a.json", "1 to 8 draws", {"a.json": text(
        {"cases": [{"id": "a", "api": "dx7", "background": "00000000", "rgb": None, "draws": [{}] * 9}]})})


def refusals() -> list[Refusal]:
    return [*scenes(), *game_files(), *recordings(), *texts()]
