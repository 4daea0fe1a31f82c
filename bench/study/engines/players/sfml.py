"""SFML 2, through its C binding."""

import struct as packing
from ctypes import c_float, c_int, c_uint8

from .native import frames, library, struct

ONE, SRC_ALPHA, ONE_MINUS_SRC_ALPHA = 1, 6, 7

sf = library("libcsfml-graphics.so.2.5", "sf", c_float)
target = sf("RenderTexture_create", *frames()[0]["size"], False)
for frame in frames():
    sf("RenderTexture_clear", target, struct(c_uint8, *frame["background"], 255))
    for draw in frame["draws"]:
        width, height = draw["rect"][2:]
        shape, texture = sf("RectangleShape_create"), None
        sf("RectangleShape_setSize", shape, struct(c_float, width, height))
        sf("RectangleShape_setOrigin", shape, struct(c_float, width / 2, height / 2))
        sf("RectangleShape_setPosition", shape,
           struct(c_float, draw["x"] + draw["width"] / 2, draw["y"] + draw["height"] / 2))
        sf("RectangleShape_setScale", shape, struct(c_float, draw["width"] / width, draw["height"] / height))
        sf("RectangleShape_setRotation", shape, float(draw["degrees"]))
        sf("RectangleShape_setFillColor", shape, struct(c_uint8, *draw["color"], draw["alpha"]))
        if draw["picture"]:
            texture = sf("Texture_createFromFile", draw["picture"].encode(), None)
            sf("Texture_setSmooth", texture, True)
            sf("RectangleShape_setTexture", shape, texture, False)
            sf("RectangleShape_setTextureRect", shape, struct(c_int, *draw["rect"]))
        kept = ONE if draw["additive"] else ONE_MINUS_SRC_ALPHA
        # sfRenderStates: sfBlendAdd or sfBlendAlpha, no transform, no texture and no shader.
        states = packing.pack("6i9f2P", SRC_ALPHA, kept, 0, ONE, kept, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0)
        sf("RenderTexture_drawRectangleShape", target, shape, states)
        sf("RectangleShape_destroy", shape)
        sf("Texture_destroy", texture)
    sf("RenderTexture_display", target)
    image = sf("Texture_copyToImage", sf("RenderTexture_getTexture", target))
    sf("Image_saveToFile", image, frame["output"].encode())
    sf("Image_destroy", image)
