"""The picture formats that games write their screenshots in, and telling a still from an animation."""

import zlib

import numpy as np
from PIL import Image

from support.video import VideoTest


class OtherPictures(VideoTest):
    def setUp(self):
        super().setUp()
        self.pixels = np.random.default_rng(2).integers(0, 4, (21, 34, 4), dtype=np.uint8) * 85
        self.rgba = Image.fromarray(self.pixels)
        self.rgb = self.rgba.convert("RGB")
        self.indexed = self.rgb.quantize(64)

    def each_file(self):
        """Its name, and what Pillow, an independent encoder, was given."""
        for name, picture, options in [
            ("a.tga", self.rgb, {}), ("rle.tga", self.rgba, {"compression": "tga_rle", "orientation": 1}),
            ("indexed.tga", self.indexed, {}), ("a.pcx", self.rgb, {}), ("indexed.pcx", self.indexed, {}),
            ("a.tif", self.rgba, {}), ("grey.pgm", self.rgb.convert("L"), {}), ("a.ppm", self.rgb, {}),
            ("a.webp", self.rgba, {"lossless": True, "exact": True}), ("a.gif", self.indexed, {}),
        ]:
            picture.save(self.dir / name, **options)
            yield name, picture
        yield self.encode("a.qoi", self.pixels[None, ..., :3], "-c:v", "qoi"), self.rgb

    def test_each_format_gives_its_pixels_and_is_refused_when_cut_off(self):
        for name, picture in self.each_file():
            with self.subTest(name):
                picture.convert("RGBA").save(self.dir / "expected.png")
                self.blitref("diff", "expected.png", name, "--alpha")
                self.cut(name, 0.7)
                self.assert_refused(["diff", "expected.png", name], name)

    def test_a_tiff_that_libav_would_read_as_black_is_refused(self):
        self.rgb.save(self.dir / "a.tif", compression="jpeg")
        self.assert_refused(["diff", "a.tif", "a.tif"], "a.tif", "JPEG compression")

    def test_they_serve_as_sprites_captures_and_frames(self):
        self.indexed.save(self.dir / "sprite.pcx")
        self.write_scene(size=[34, 21], sprites={"a": {"file": "sprite.pcx"}},
                         elements=[{"name": "a", "sprite": "a"}])
        (self.dir / "frames").mkdir()
        for name in "frames/1.tga", "frames/2.tga", "shot.gif":
            self.indexed.save(self.dir / name)
            self.assertNotIn("frames", self.json("verify", "scene.json", name, "-t", 0))
        self.assertEqual(self.json("motion", "frames")["frames"], 2)

    def test_an_animated_png_is_known_by_its_chunks(self):
        def with_comment(name, text):
            data, chunk = (self.dir / name).read_bytes(), b"tEXtComment\0" + text
            chunk = (len(chunk) - 4).to_bytes(4, "big") + chunk + zlib.crc32(chunk).to_bytes(4, "big")
            (self.dir / name).write_bytes(data[:33] + chunk + data[33:])
            return name

        self.rgb.save(self.dir / "still.png")
        self.assertNotIn("frames", self.json("diff", "still.png", with_comment("still.png", b"no acTL here")))
        self.rgb.save(self.dir / "b.png", save_all=True, append_images=[self.rgb.rotate(180)], duration=100)
        self.assertEqual(self.json("diff", "b.png", with_comment("b.png", b"x" * 5000))["frames"], 2)
