"""Compressed DDS files and the DX10 header, against Pillow's decoder."""

import io

import numpy as np
from PIL import Image

from support.command import CommandTest
from support.direct3d import numbered_dds as dds


class Dds(CommandTest):
    def decoded(self, content):
        (self.dir / "t.dds").write_bytes(content)
        (self.dir / "t.png").unlink(missing_ok=True)
        self.blitref("export", "t.dds", "-o", "t.png")
        return self.read_picture("t.png", "RGBA")

    def test_dxt_of_a_size_that_is_not_whole_blocks(self):
        blocks = np.random.default_rng(5).bytes(16 * 6 * 5)
        for letters, number in [(b"DXT1", 71), (b"DXT3", 74), (b"DXT5", 78)]:
            with self.subTest(letters):
                got = self.decoded(dds(22, 17, letters, blocks))
                want = np.array(Image.open(io.BytesIO(dds(22, 17, letters, blocks))).convert("RGBA"))
                self.assertLessEqual(abs(got - want).max(), 1)
                np.testing.assert_array_equal(self.decoded(dds(22, 17, number, blocks)), got)

    def test_plain_formats_under_a_dx10_header(self):
        for number, want in [
            (28, [1, 2, 3, 4]),
            (29, [1, 2, 3, 4]),
            (91, [3, 2, 1, 4]),
            (93, [3, 2, 1, 255]),
        ]:
            self.assertEqual(self.decoded(dds(1, 1, number, bytes([1, 2, 3, 4])))[0, 0].tolist(), want)

    def test_bad_files(self):
        for content, *parts in [
            (dds(8, 8, b"DXT1", bytes(31)), "byte 128", "cut off"),
            (dds(4, 4, 98, bytes(16)), "DXGI number 98"),
        ]:
            (self.dir / "t.dds").write_bytes(content)
            self.assert_refused(["info", "t.dds"], "t.dds", *parts)
