"""Chromium's 2D canvas, without a GPU. The page prints each frame as a data URL."""

import base64
import json
import re
import subprocess
import sys
from pathlib import Path

from .native import frames

pictures = {draw["picture"] for frame in frames() for draw in frame["draws"] if draw["picture"]}
page = Path(sys.argv[-1]).with_suffix(".html")
page.write_text("".join(f'<img id="{path}" src="{Path(path).as_uri()}">' for path in pictures) + f"""<script>
{Path(__file__).with_name("canvas.js").read_text()}
onload = async () => {{
  for (const frame of {json.dumps(frames())}) {{
    const canvas = document.createElement("canvas");
    [canvas.width, canvas.height] = frame.size;
    await drawFrame(canvas, frame, path => document.getElementById(path));
    document.body.append(canvas.toDataURL() + " ");
  }}
}};
</script>""")
printed = subprocess.check_output(
    ["chromium", "--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking",
     "--disable-component-update", "--allow-file-access-from-files", "--dump-dom", page.as_uri()], text=True)
for frame, data in zip(frames(), re.findall(r"base64,(\S+)", printed), strict=True):
    Path(frame["output"]).write_bytes(base64.b64decode(data))
