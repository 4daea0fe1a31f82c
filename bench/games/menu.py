"""A small SDL program to trace: a glow that drifts and fades in, with text or video beside it."""

import argparse
from ctypes import byref, c_int, c_void_p
from pathlib import Path

import numpy as np
from PIL import Image

from ..study.engines.players.native import library, load

WIDTH, HEIGHT, VIDEO_SIDE = 640, 360, 256
GLOW = Path(__file__).parents[2] / "examples" / "title" / "glow.png"
ABGR8888, BLENDS = 0x16762004, {"over": 1, "add": 2}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("frames", type=int)
    parser.add_argument("--blend", choices=BLENDS, default="add")
    parser.add_argument("--glyphs", type=int, default=0, help="each is a draw call of its own")
    parser.add_argument("--video", action="store_true", help="upload a picture of noise in each frame")
    parser.add_argument("--shot", type=Path, help="save the last frame, as the driver drew it")
    args = parser.parse_args()
    sdl = library("libSDL2-2.0.so.0", "SDL_")
    sdl("SetHint", b"SDL_RENDER_DRIVER", b"opengl")
    window, renderer = c_void_p(), c_void_p()
    sdl("CreateWindowAndRenderer", WIDTH, HEIGHT, 0, byref(window), byref(renderer))
    texels = load(str(GLOW))
    glow = sdl("CreateTexture", renderer, ABGR8888, 0, texels.shape[1], texels.shape[0])
    sdl("UpdateTexture", glow, None, texels, 4 * texels.shape[1])
    sdl("SetTextureBlendMode", glow, BLENDS[args.blend])
    video = sdl("CreateTexture", renderer, ABGR8888, 0, VIDEO_SIDE, VIDEO_SIDE)
    noise = np.random.default_rng(1).integers(0, 256, (2 * VIDEO_SIDE, VIDEO_SIDE, 4), np.uint8)
    glyphs = [(c_int * 4)(8 * (i % 80), 8 * (i // 80), 8, 8) for i in range(args.glyphs)]
    shot = np.zeros((HEIGHT, WIDTH, 4), np.uint8)
    for frame in range(args.frames):
        sdl("SetRenderDrawColor", renderer, 40, 60, 120, 255)
        sdl("RenderClear", renderer)
        if args.video:
            sdl("UpdateTexture", video, None, noise[frame % VIDEO_SIDE:], 4 * VIDEO_SIDE)
            sdl("RenderCopy", renderer, video, None, (c_int * 4)(380, 100, VIDEO_SIDE, VIDEO_SIDE))
        for glyph in glyphs:
            sdl("RenderCopy", renderer, video, glyph, glyph)
        sdl("SetTextureAlphaMod", glow, 100 + 10 * (frame % 16))
        sdl("RenderCopy", renderer, glow, None, (c_int * 4)(2 * (frame % 16), 20, *texels.shape[1::-1]))
        if args.shot and frame == args.frames - 1:
            sdl("RenderReadPixels", renderer, None, ABGR8888, shot, 4 * WIDTH)
            Image.fromarray(shot[..., :3]).save(args.shot)
        sdl("RenderPresent", renderer)
    sdl("Quit")


if __name__ == "__main__":
    main()
