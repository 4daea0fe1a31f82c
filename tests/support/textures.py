"""Smooth random pictures."""

import numpy as np
from PIL import Image


def texture(seed, width, height, cell, low=0, high=256):
    shape = (height // cell + 2, width // cell + 2, 3)
    coarse = np.random.default_rng(seed).integers(low, high, shape, np.uint8)
    return np.array(Image.fromarray(coarse).resize((width, height), Image.BICUBIC))
