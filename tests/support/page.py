"""Reads the data and the pictures out of a report page."""

import base64
import io
import json
import re

import numpy as np
from PIL import Image


def page_data(path):
    return json.loads(
        re.search(r'<script id="data" type="application/json">(.*?)</script>', path.read_text())[1])


def compose(size, *pictures):
    """Lays pictures over one another as the page does. Gives RGB."""
    canvas = Image.new("RGBA", tuple(size))
    for picture in pictures:
        if picture:
            with Image.open(io.BytesIO(base64.b64decode(picture["png"], validate=True))) as part:
                canvas.alpha_composite(part.convert("RGBA"), (picture["x"], picture["y"]))
    return np.array(canvas.convert("RGB")).astype(int)
