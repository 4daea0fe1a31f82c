"""Checks a frame that is in Python's memory against a scene, through ctypes: check.py SCENE CAPTURE TICK

`run` is a whole binding: it takes the words of any command, and gives what that prints under --json.
The two structures are those that <blitref.h> promises never to change.
"""

import json
import sys
from ctypes import CDLL, Structure, byref, c_char, c_char_p, c_int, c_int32, c_size_t, c_ssize_t, c_void_p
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


library = CDLL("libblitref.dll" if sys.platform == "win32" else "libblitref.so.1")
library.blitref_result_json.restype = c_char_p


def run(*words: str, frame: Image | None = None) -> Any:
    encoded = (c_char_p * len(words))(*(word.encode() for word in words))
    result, error = c_void_p(), Error()
    pixels = byref(frame) if frame else None
    if library.blitref_run_command(encoded, c_size_t(len(words)), pixels, byref(result), byref(error)) != 0:
        raise RuntimeError(error.message.decode(errors="replace"))
    try:
        return json.loads(library.blitref_result_json(result))
    finally:
        library.blitref_result_free(result)


def verify(scene_path: str, pixels: bytes, width: int, height: int, tick: float) -> Any:
    """The result of holding packed RGB `pixels` against what the scene declares at `tick`."""
    if len(pixels) != 3 * width * height:
        raise ValueError("the pixels are not of that size")
    return run("verify", "-t", str(tick), "--", scene_path, "-", frame=Image(pixels, width, height, 0, RGB))


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    capture = Pillow.open(sys.argv[2]).convert("RGB")
    found = verify(sys.argv[1], capture.tobytes(), capture.width, capture.height, float(sys.argv[3]))
    print("\n".join(cause["sentence"] for cause in found["causes"]) or found["doubt"] or "match")
    sys.exit({"match": 0, "differs": 1, "undetermined": 3}[found["verdict"]])
