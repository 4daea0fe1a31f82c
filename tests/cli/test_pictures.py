"""PNG and BMP, against Pillow and against files built here byte by byte."""

import struct

import numpy as np
from PIL import Image

from support.command import CommandTest


def bmp(width, height, bits, pixels, compression=0, tables=b"", colors=0):
    header = struct.pack("<IiiHHIIiiII", 40, width, height, 1, bits, compression, 0, 0, 0, colors, 0) + tables
    return struct.pack("<2sI4xI", b"BM", 14 + len(header) + len(pixels), 14 + len(header)) + header + pixels


GREYS = b"".join(bytes([10 * i] * 3 + [0]) for i in range(4))


class PictureTest(CommandTest):
    def scene_of(self, name, size):
        return self.write_scene(size=size, sprites={"s": {"file": name, "blend": ["ONE", "ZERO"]}},
                                elements=[{"name": "e", "sprite": "s"}])

    def decoded(self, name, size):
        raw = self.blitref("render", self.scene_of(name, size), "-o", "-", binary=True).stdout
        return np.frombuffer(raw, np.uint8).reshape(size[1], size[0], 3)

    def test_what_pillow_writes(self):
        noise = Image.fromarray(np.random.default_rng(1).integers(0, 256, (7, 13, 4), dtype=np.uint8))
        for mode in ("1", "L", "P", "RGB", "RGBA"):
            for name in ("x.png", "x.bmp"):
                with self.subTest(f"{mode} {name}"):
                    noise.convert(mode).save(self.dir / name)
                    np.testing.assert_array_equal(self.decoded(name, [13, 7]), self.read_picture(name))

    def test_sixteen_bits_round_to_eight(self):
        Image.fromarray(np.array([[0, 128, 129, 257 * 200, 65535]], dtype=np.uint16)).save(self.dir / "x.png")
        self.assertEqual(self.decoded("x.png", [5, 1])[0, :, 0].tolist(), [0, 0, 1, 200, 255])

    def test_bmp_variants(self):
        for data, want in [
            (bmp(3, -2, 4, b"\x01\x20\0\0\x32\x10\0\0", tables=GREYS, colors=4), [[0, 10, 20], [30, 20, 10]]),
            (bmp(5, 2, 8, b"\x02\x03\0\x03\1\2\1\0\0\0\0\2\3\0\2\2\0\1", 1, GREYS, 4), [[0, 0, 0, 20, 20],
                                                                                        [30, 30, 10, 20,
                                                                                         10]]),
            (bmp(6, 1, 4, b"\x03\x12\0\x03\x32\x10\0\1", 2, GREYS, 4), [[10, 20, 10, 30, 20, 10]]),
            (bmp(2, 1, 16, struct.pack("<2H", 31 << 10, 16 << 10)), [[255, 132]]),
            (bmp(1, 1, 32, struct.pack("<I", 77 << 4), 3, struct.pack("<3I", 0xFF0, 0xFF000000,
                                                                      0xFF0000)), [[77]]),
        ]:
            (self.dir / "x.bmp").write_bytes(data)
            self.assertEqual(self.decoded("x.bmp", [len(want[0]), len(want)])[..., 0].tolist(), want)

    def test_bad_bmps(self):
        for data, part in [(bmp(1, 1, 8, b"\x04\0\0\0", tables=GREYS, colors=4), "index 4"),
                           (bmp(4, 4, 24, b"\0" * 20), "cut off"), (bmp(1 << 30, 1, 24, b""), "limit"),
                           (bmp(1, 1, 24, b"", 4), "compression 4"), (b"BM", "cut off")]:
            (self.dir / "x.bmp").write_bytes(data)
            self.assert_refused(["render", self.scene_of("x.bmp", [1, 1]), "-o", "-"], "x.bmp", part)
