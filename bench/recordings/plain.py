"""Whether a mistake is plain to see in a recording, decided from the pictures alone."""

from typing import Optional

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from ..study.cases import plainly_differ
from .saving import Frames

Blocks = NDArray[np.int16]  # frame, block, channel

BLOCK = 8
LEVELS, TIMES_THE_ERROR, BLOCKS = 12, 4, 3


def block_means(frames: Frames) -> Blocks:
    count, height, width, _ = frames.shape
    stacked = frames[:, :height - height % BLOCK].reshape(-1, width, 3)
    return np.asarray(Image.fromarray(stacked).reduce(BLOCK), np.int16).reshape(count, -1, 3)


def thresholds(shown: Frames, saved: Frames) -> Blocks:
    """How far each block's mean must move to stand out from the error that the saving made in that block."""
    error = block_means(np.maximum(shown, saved) - np.minimum(shown, saved)).max(axis=2, keepdims=True)
    limits: Blocks = np.maximum(TIMES_THE_ERROR * error, LEVELS)
    return limits


def stand_out(a: Blocks, b: Blocks, limits: Blocks) -> NDArray[np.bool_]:
    moved = np.abs(a - b) >= limits
    frames: NDArray[np.bool_] = (moved[..., 0] | moved[..., 1] | moved[..., 2]).sum(axis=-1) >= BLOCKS
    return frames


def wrong_frames(shown: Frames, right: Frames, limits: Optional[Blocks]) -> int:
    """For a mistake of drawing. With no limits the saving is exact, and single pixels count."""
    if limits is None:
        return sum(plainly_differ(a, b) for a, b in zip(shown, right))
    return int(stand_out(block_means(shown), block_means(right), limits).sum())


def mistimed_frames(shown: Frames, film: Frames, due: list[int], slack: int, limits: Blocks) -> int:
    """For a mistake of time: the fewest frames that are wrong, at whatever time the recording began.

    Frame i is due to show film[due[i]], and may be `slack` frames of the film early or late. A flat frame
    never counts, since it may be a lead-in."""
    blocks, right = block_means(shown), block_means(film)
    differs = np.array([stand_out(frame, right, limit) for frame, limit in zip(blocks, limits)])
    differs[np.ptp(blocks, axis=1).max(axis=1) < LEVELS] = False
    rows = np.arange(len(due))[:, None]
    near = np.array(due)[:, None] + np.arange(-slack, slack + 1)
    return min(int(differs[rows, np.clip(near + start, 0, len(film) - 1)].all(axis=1).sum())
               for start in range(-len(film), len(film)))


def changes(frames: Frames) -> int:
    return sum(not np.array_equal(a, b) for a, b in zip(frames, frames[1:]))
