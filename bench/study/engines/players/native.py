"""What the players that are written in Python share."""

import ctypes
import json
import sys
from pathlib import Path
from typing import Any, Callable

import numpy as np
from numpy.typing import NDArray
from PIL import Image


def frames() -> Any:
    return json.loads(Path(sys.argv[-1]).read_text())


def load(path: str) -> NDArray[np.uint8]:
    with Image.open(path) as picture:
        return np.array(picture.convert("RGBA"))


def save(pixels: NDArray[np.uint8], path: str) -> None:
    Image.fromarray(pixels[..., :3]).save(path, compress_level=1)


def library(name: str, prefix: str, real: Any = ctypes.c_double) -> Callable[..., ctypes.c_void_p]:
    """Calls a C function. Python's floats are of type `real`, arrays are pointers, and so is every result."""
    loaded = ctypes.CDLL(name)

    def call(function: str, *arguments: Any) -> ctypes.c_void_p:
        target = getattr(loaded, prefix + function)
        target.restype = ctypes.c_void_p
        return ctypes.c_void_p(target(*(
            real(each) if isinstance(each, float) else
            ctypes.c_void_p(each.ctypes.data) if isinstance(each, np.ndarray) else each
            for each in arguments)))
    return call


def struct(kind: Any, *values: Any) -> ctypes.Structure:
    """A C struct whose members are all of one type, to pass by value."""
    fields = [(f"member{i}", kind) for i in range(len(values))]
    made: ctypes.Structure = type("Struct", (ctypes.Structure,), {"_fields_": fields})(*values)
    return made
