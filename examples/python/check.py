"""Checks a frame that is in Python's memory against a scene, through ctypes: check.py SCENE CAPTURE TICK

Each structure mirrors the one of the same name in <blitref.h>.
"""

import sys
from ctypes import (
    CDLL,
    POINTER,
    Structure,
    byref,
    c_bool,
    c_char,
    c_char_p,
    c_double,
    c_int,
    c_int32,
    c_int64,
    c_size_t,
    c_ssize_t,
    c_uint32,
    c_uint64,
    c_void_p,
)
from typing import Any

from PIL import Image as Pillow

RGB = 2


class Error(Structure):
    _fields_ = [("status", c_int), ("message", c_char * 1024)]


class Image(Structure):
    _fields_ = [
        ("pixels", c_char_p),
        ("width", c_int32),
        ("height", c_int32),
        ("stride", c_ssize_t),
        ("format", c_int),
    ]


class Observed(Structure):
    # The fields after the image describe a lossy frame. Zeros mean a lossless one, so spare ones do no harm.
    _fields_ = [("image", Image), ("lossless", c_char * 256)]


class Check(Structure):
    _fields_ = [
        ("passed", c_bool),
        ("exact", c_bool),
        ("wrong_pixels", c_int64),
        ("worst", c_int32),
        ("box", c_int32 * 4),
    ]


class Cause(Structure):
    _fields_ = [
        ("kind", c_int),
        ("element", c_uint32),
        ("elements", c_void_p),
        ("element_count", c_size_t),
        ("amounts", c_double * 3),
        ("amount_count", c_int32),
        ("group", c_int32),
        ("explained", c_double),
        ("box", c_int32 * 4),
        ("sentence", c_char_p),
        ("hint", c_char_p),
        ("mistake", c_void_p),
        ("lead", c_char_p),
        ("has_call", c_bool),
        ("call", c_uint64),
    ]


class Causes(Structure):
    _fields_ = [("items", POINTER(Cause)), ("count", c_size_t), ("accepted", c_uint64), ("cut_short", c_bool)]


library = CDLL("libblitref.dll" if sys.platform == "win32" else "libblitref.so.1")


def call(name: str, *args: Any) -> None:
    error = Error()
    if getattr(library, name)(*args, byref(error)) != 0:
        raise RuntimeError(error.message.decode(errors="replace"))


def mistakes(scene_path: str, pixels: bytes, width: int, height: int, tick: float) -> list[str]:
    """A sentence for each cause; none if the packed RGB `pixels` are what the scene declares at `tick`."""
    if len(pixels) != 3 * width * height:
        raise ValueError("the pixels are not of that size")
    scene, checker, check, causes = c_void_p(), c_void_p(), Check(), Causes()
    frame = Observed(Image(pixels, width, height, 0, RGB))
    try:
        call("blitref_scene_load", scene_path.encode(), None, byref(scene))
        call("blitref_checker_create", scene, None, byref(checker))
        call("blitref_check_frame", checker, byref(frame), c_double(tick), byref(check))
        if not check.passed:
            call("blitref_diagnose", checker, byref(frame), c_double(tick), byref(causes))
        return [cause.sentence.decode() for cause in causes.items[: causes.count]]
    finally:
        library.blitref_causes_free(byref(causes))
        library.blitref_checker_free(checker)
        library.blitref_scene_free(scene)


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    capture = Pillow.open(sys.argv[2]).convert("RGB")
    found = mistakes(sys.argv[1], capture.tobytes(), capture.width, capture.height, float(sys.argv[3]))
    print("\n".join(found) or "match")
    sys.exit(bool(found))
