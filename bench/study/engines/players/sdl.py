"""SDL 2's renderer, with the driver that the first argument names."""

import os
import sys
from ctypes import byref, c_float, c_int, c_void_p

import numpy as np

from .native import frames, library, load, save

ABGR8888, BLEND, ADD = 0x16762004, 1, 2

os.environ.update(SDL_VIDEODRIVER="offscreen", SDL_FRAMEBUFFER_ACCELERATION="0")
sdl = library("libSDL2-2.0.so.0", "SDL_")
sdl("SetHint", b"SDL_RENDER_DRIVER", sys.argv[1].encode())
sdl("SetHint", b"SDL_RENDER_SCALE_QUALITY", b"linear")
width, height = frames()[0]["size"]
window, renderer = c_void_p(), c_void_p()
sdl("CreateWindowAndRenderer", width, height, 0, byref(window), byref(renderer))
if not renderer:
    sys.exit(f"SDL has no renderer {sys.argv[1]}")

for frame in frames():
    sdl("SetRenderDrawColor", renderer, *frame["background"], 255)
    sdl("RenderClear", renderer)
    for draw in frame["draws"]:
        place = (c_float * 4)(draw["x"], draw["y"], draw["width"], draw["height"])
        if not draw["picture"]:
            sdl("SetRenderDrawBlendMode", renderer, BLEND)
            sdl("SetRenderDrawColor", renderer, *draw["color"], draw["alpha"])
            sdl("RenderFillRectF", renderer, place)
            continue
        texels = load(draw["picture"])
        texture = sdl("CreateTexture", renderer, ABGR8888, 0, texels.shape[1], texels.shape[0])
        sdl("UpdateTexture", texture, None, texels, 4 * texels.shape[1])
        sdl("SetTextureBlendMode", texture, ADD if draw["additive"] else BLEND)
        sdl("SetTextureAlphaMod", texture, draw["alpha"])
        sdl("RenderCopyExF", renderer, texture, (c_int * 4)(*draw["rect"]), place, float(draw["degrees"]),
            None, 0)
        sdl("DestroyTexture", texture)
    pixels = np.zeros((height, width, 4), np.uint8)
    sdl("RenderReadPixels", renderer, None, ABGR8888, pixels, 4 * width)
    save(pixels, frame["output"])
