"""What programs do to a screen before they save it."""

import numpy as np


def enlarged(pixels, scale):
    return pixels.repeat(scale, axis=0).repeat(scale, axis=1)


def framed(pixels, left, top, right, bottom):
    """Between black bars of those widths."""
    return np.pad(pixels, ((top, bottom), (left, right), (0, 0)))
