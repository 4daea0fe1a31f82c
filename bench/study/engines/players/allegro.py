"""Allegro 5 on OpenGL. It premultiplies pictures as it loads them, rounding down, and tints must match."""

import math
from ctypes import c_float

from .native import frames, library, struct

MIN_LINEAR, MAG_LINEAR, ADD, ONE, INVERSE_ALPHA = 0x40, 0x80, 0, 1, 3

al = library("liballegro.so.5.2", "al_", c_float)
image = library("liballegro_image.so.5.2", "al_")
primitives = library("liballegro_primitives.so.5.2", "al_", c_float)
al("install_system", al("get_allegro_version"), None)
image("init_image_addon")
primitives("init_primitives_addon")
al("create_display", *frames()[0]["size"])
al("set_new_bitmap_flags", MIN_LINEAR | MAG_LINEAR)
target = al("create_bitmap", *frames()[0]["size"])
for frame in frames():
    al("set_target_bitmap", target)
    al("clear_to_color", struct(c_float, *(level / 255 for level in frame["background"]), 1))
    for draw in frame["draws"]:
        x, y, alpha = float(draw["x"]), float(draw["y"]), draw["alpha"] / 255
        tint = struct(c_float, *(level / 255 * alpha for level in draw["color"]), alpha)
        al("set_blender", ADD, ONE, ONE if draw["additive"] else INVERSE_ALPHA)
        if not draw["picture"]:
            primitives("draw_filled_rectangle", x, y, x + draw["width"], y + draw["height"], tint)
            continue
        bitmap = al("load_bitmap", draw["picture"].encode())
        width, height = draw["rect"][2:]
        al("draw_tinted_scaled_rotated_bitmap_region", bitmap, *map(float, draw["rect"]), tint,
           width / 2, height / 2, x + draw["width"] / 2, y + draw["height"] / 2,
           draw["width"] / width, draw["height"] / height, math.radians(draw["degrees"]), 0)
        al("destroy_bitmap", bitmap)
    al("save_bitmap", frame["output"].encode(), target)
