"""cairo's image backend."""

import math

import numpy as np

from .native import frames, library, save

RGB24, OVER, ADD, PAD = 1, 2, 12, 3

cairo = library("libcairo.so.2", "cairo_")
for frame in frames():
    pixels = np.zeros((*frame["size"][::-1], 4), np.uint8)
    pixels[...] = (*frame["background"][::-1], 255)
    target = cairo("image_surface_create_for_data", pixels, RGB24, *frame["size"], pixels.strides[0])
    for draw in frame["draws"]:
        context = cairo("create", target)
        left, top, width, height = map(float, draw["rect"])
        cairo("translate", context, draw["x"] + draw["width"] / 2, draw["y"] + draw["height"] / 2)
        cairo("rotate", context, math.radians(draw["degrees"]))
        cairo("scale", context, draw["width"] / width, draw["height"] / height)
        cairo("translate", context, -width / 2, -height / 2)
        cairo("set_source_rgb", context, *(level / 255 for level in draw["color"]))
        if draw["picture"]:
            whole = cairo("image_surface_create_from_png", draw["picture"].encode())
            part = cairo("surface_create_for_rectangle", whole, left, top, width, height)
            cairo("set_source_surface", context, part, 0.0, 0.0)
            cairo("pattern_set_extend", cairo("get_source", context), PAD)
            cairo("surface_destroy", part)
            cairo("surface_destroy", whole)
        cairo("set_operator", context, ADD if draw["additive"] else OVER)
        cairo("rectangle", context, 0.0, 0.0, width, height)
        cairo("clip", context)
        cairo("paint_with_alpha", context, draw["alpha"] / 255)
        cairo("destroy", context)
    cairo("surface_destroy", target)
    save(pixels[..., 2::-1], frame["output"])
