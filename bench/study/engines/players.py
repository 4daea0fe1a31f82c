"""Each draws a menu in its engine's natural way. Beside it stand the conventions that the engine has."""

import ctypes
import math
import os
from ctypes import byref, c_double, c_float, c_int, c_void_p
from pathlib import Path
from typing import Any, Callable

import numpy as np
from PIL import Image

from ..cases import Pixels
from .menus import HEIGHT, WIDTH, Menu


def load(path: Path) -> Pixels:
    with Image.open(path) as picture:
        return np.array(picture.convert("RGBA"))


def library(name: str, prefix: str) -> Callable[..., c_void_p]:
    """Calls a C function. Python's floats are doubles, arrays are pointers, and so is every result."""
    loaded = ctypes.CDLL(name)

    def call(function: str, *arguments: Any) -> c_void_p:
        target = getattr(loaded, prefix + function)
        target.restype = c_void_p
        return c_void_p(target(*(c_double(each) if isinstance(each, float) else
                                 c_void_p(each.ctypes.data) if isinstance(each, np.ndarray) else each
                                 for each in arguments)))
    return call


def play_sdl(menu: Menu, driver: bytes) -> Pixels:
    abgr8888, blend, add = 0x16762004, 1, 2
    os.environ.update(SDL_VIDEODRIVER="offscreen", LP_NUM_THREADS="0", SDL_FRAMEBUFFER_ACCELERATION="0")
    sdl = library("libSDL2-2.0.so.0", "SDL_")
    sdl("SetHint", b"SDL_RENDER_DRIVER", driver)
    sdl("SetHint", b"SDL_RENDER_SCALE_QUALITY", b"linear")
    window, renderer = c_void_p(), c_void_p()
    sdl("CreateWindowAndRenderer", WIDTH, HEIGHT, 0, byref(window), byref(renderer))
    if not renderer:
        raise RuntimeError(f"SDL has no renderer {driver.decode()}")
    sdl("SetRenderDrawColor", renderer, *menu.background, 255)
    sdl("RenderClear", renderer)
    for draw in menu.draws:
        place = (c_float * 4)(draw.x, draw.y, *draw.size)
        if not draw.picture:
            sdl("SetRenderDrawBlendMode", renderer, blend)
            sdl("SetRenderDrawColor", renderer, *draw.color, draw.alpha)
            sdl("RenderFillRectF", renderer, place)
            continue
        texels = load(draw.picture)
        texture = sdl("CreateTexture", renderer, abgr8888, 0, texels.shape[1], texels.shape[0])
        sdl("UpdateTexture", texture, None, texels, 4 * texels.shape[1])
        sdl("SetTextureBlendMode", texture, add if draw.additive else blend)
        sdl("SetTextureAlphaMod", texture, draw.alpha)
        sdl("RenderCopyExF", renderer, texture, (c_int * 4)(*draw.rect), place, float(draw.degrees), None, 0)
    frame = np.zeros((HEIGHT, WIDTH, 4), np.uint8)
    sdl("RenderReadPixels", renderer, None, abgr8888, frame, 4 * WIDTH)
    sdl("DestroyRenderer", renderer)
    sdl("DestroyWindow", window)
    return frame[..., :3]


def play_cairo(menu: Menu) -> Pixels:
    over, add, pad = 2, 12, 3
    cairo = library("libcairo.so.2", "cairo_")
    frame = np.zeros((HEIGHT, WIDTH, 4), np.uint8)
    frame[...] = (*menu.background[::-1], 255)
    target = cairo("image_surface_create_for_data", frame, 1, WIDTH, HEIGHT, 4 * WIDTH)
    for draw in menu.draws:
        context = cairo("create", target)
        left, top, width, height = map(float, draw.rect)
        cairo("translate", context, draw.x + draw.size[0] / 2, draw.y + draw.size[1] / 2)
        cairo("rotate", context, math.radians(draw.degrees))
        cairo("scale", context, float(draw.scale), float(draw.scale))
        cairo("translate", context, -width / 2, -height / 2)
        cairo("set_source_rgb", context, *(level / 255 for level in draw.color))
        if draw.picture:
            whole = cairo("image_surface_create_from_png", bytes(draw.picture))
            part = cairo("surface_create_for_rectangle", whole, left, top, width, height)
            cairo("set_source_surface", context, part, 0.0, 0.0)
            cairo("pattern_set_extend", cairo("get_source", context), pad)
            cairo("surface_destroy", part)
            cairo("surface_destroy", whole)
        cairo("set_operator", context, add if draw.additive else over)
        cairo("rectangle", context, 0.0, 0.0, width, height)
        cairo("clip", context)
        cairo("paint_with_alpha", context, draw.alpha / 255)
        cairo("destroy", context)
    cairo("surface_destroy", target)
    return frame[..., 2::-1]


PLAYERS: dict[str, tuple[Callable[[Menu], Pixels], set[str]]] = {
    "sdl-gl": (lambda menu: play_sdl(menu, b"opengles2"), {"atlas-bleed"}),
    "sdl-software": (lambda menu: play_sdl(menu, b"software"), {"whole-pixels", "rounding"}),
    "cairo": (play_cairo, {"premultiplied-filter", "smooth-edges", "mipmap", "rounding"}),
}
