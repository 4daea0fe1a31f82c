"""Writes Project Sylpheed's formats from their description, sharing no code with the readers."""

import struct
import zlib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

Pair = tuple[int, int]
Item = tuple[bytes, Sequence[bytes]]


def name_hash(name: str) -> int:
    stored = name.lower().encode("cp932")
    return int.from_bytes(stored, "big") % 0xFFF9D7 | (sum(stored) & 0xFF) << 24


def z1(data: bytes, level: int = 6) -> bytes:
    return b"Z1" + struct.pack(">II", len(data), zlib.adler32(data)) + zlib.compress(data, level)


def write_archive(path: Path, entries: Mapping[str, bytes], part_size: int = 1 << 28) -> list[str]:
    """`entries` maps names to stored bytes. Returns the names in the order of the index."""
    path.parent.mkdir(parents=True, exist_ok=True)
    names = sorted(entries, key=name_hash)
    index, parts = b"IPFB" + struct.pack(">III", len(names), 0x800, 1 << 28), [bytearray()]
    for name in names:
        if parts[-1] and len(parts[-1]) + len(entries[name]) > part_size:
            parts.append(bytearray())
        parts[-1] += bytes(-len(parts[-1]) % 0x800)
        location = (len(parts) - 1) << 28 | len(parts[-1])
        index += struct.pack(">III", name_hash(name), location, len(entries[name]))
        parts[-1] += entries[name]
    path.write_bytes(index)
    for number, part in enumerate(parts):
        path.with_suffix(f".p{number:02}").write_bytes(part)
    return names


def table(sections: Mapping[str, Sequence[tuple[str | int, str]]], wide: bool = False) -> bytes:
    """`sections` maps names to lists of (key, value); a key is a string or a number."""
    encoding, unit = ("utf-16-be", 2) if wide else ("cp932", 1)
    pool, heads = bytearray(), []
    pairs: list[bytes] = []

    def pointer(text: str) -> int:
        at = len(pool) // unit
        pool.extend((text + "\0").encode(encoding))
        return at

    for name, rows in sections.items():
        heads.append(struct.pack(">4I", 0, pointer(name), len(pairs), len(pairs) + len(rows)))
        for key, value in rows:
            number, at = (key, -1) if isinstance(key, int) else (0, pointer(key))
            pairs.append(struct.pack(">IiI", number, at, pointer(value)))
    return b"".join([b"IXUD" if wide else b"IDXD", struct.pack(">I", len(heads)), *heads,
                     struct.pack(">I", len(pairs)), *pairs, struct.pack(">I", len(pool) // unit), pool])


def tiled(header: bytes, order: str, tiles: Sequence[tuple[int, int, int, int, bytes]]) -> bytes:
    """`tiles` is a list of (x, y, width, height, bytes)."""
    bodies = [struct.pack(order + "4i", *tile[:4]) + tile[4] for tile in tiles]
    offsets = np.cumsum([len(header) + 4 * len(tiles)] + [len(body) for body in bodies[:-1]])
    return b"".join([header, struct.pack(f"{order}{len(tiles)}I", *offsets), *bodies])


def sprite(rgba: ArrayLike, status: int = 0, priority: int = 0, at: Pair = (0, 0), standard: Pair = (64, 48),
           placement: int = 0) -> bytes:
    """A T8aD in tiles of 256."""
    argb = np.roll(np.asarray(rgba, dtype=np.uint8), 1, axis=2)
    height, width = argb.shape[:2]
    parts = [(x, y, argb[y:y + 256, x:x + 256])
             for y in range(0, height, 256) for x in range(0, width, 256)]
    header = b"T8aD" + struct.pack(">IIiiiiIIii", status, priority, *at, width, height, len(parts), placement,
                                   *standard)
    return tiled(header, ">", [(x, y, part.shape[1], part.shape[0], part.tobytes()) for x, y, part in parts])


def solid(color: Sequence[int], size: Pair = (8, 8), **fields: Any) -> bytes:
    return sprite(np.full((size[1], size[0], 4), color), **fields)


def key(pos: int, x: int = 0, y: int = 0, alpha: int = 255, rgb: int = 0xFFFFFF, yaw: int = 0, pitch: int = 0,
        roll: int = 0, stretch: Pair = (100, 100)) -> bytes:
    return struct.pack(">iI8i", pos, alpha << 24 | rgb, yaw, pitch, roll, *stretch, -1, x, y)


def item(name: str, *keys: bytes, parent: int = -1, master: int = -1, state: int = 0, button: int = -1,
         center: Pair = (0, 0)) -> Item:
    """One object of a layout, with its keys."""
    return struct.pack(">32siiIi3i", name.encode("cp932"), parent, master, state, button, *center, 0), keys


def layout(items: Sequence[Item], resources: Mapping[str, bytes] | None = None, rate: int = 60,
           frame: int = 60, wait: int = 30, end: int = 59, priority: int = 0, size: Pair = (64, 48)) -> bytes:
    pieces = [b"RATC" + struct.pack(">HHIHHIIii", rate, 0, frame, wait, end, priority, len(items), *size)]
    pieces += [record for record, _ in items]
    # Key sets go last to first: a reader must go by their owners.
    pieces += [struct.pack(">II", owner, len(keys)) + b"".join(keys)
               for owner, (_, keys) in reversed(list(enumerate(items)))]
    for name, data in (resources or {}).items():
        stored = name.encode("cp932")
        pieces += [b"opt ", struct.pack(">I", len(stored)), stored, struct.pack(">I", len(data)), data]
    return b"".join(pieces) + b"end "
