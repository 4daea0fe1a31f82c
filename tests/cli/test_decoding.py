"""Videos as recorders really write them arrive with the values, the times and the way up that they have."""

import subprocess

import numpy as np
from PIL import Image

from support.video import VideoTest

WIDTH, HEIGHT = 64, 32
ACCURATE = "flags=accurate_rnd+full_chroma_inp"

# How Pillow, an independent reader, shows a picture with each EXIF orientation.
SHOWN = {2: Image.FLIP_LEFT_RIGHT, 3: Image.ROTATE_180, 4: Image.FLIP_TOP_BOTTOM, 5: Image.TRANSPOSE,
         6: Image.ROTATE_270, 7: Image.TRANSVERSE, 8: Image.ROTATE_90}
# The same turns as an MP4's display matrix (a, b, c, d).
MATRICES = {2: (-1, 0, 0, 1), 3: (-1, 0, 0, -1), 4: (1, 0, 0, -1), 5: (0, 1, 1, 0), 6: (0, 1, -1, 0),
            7: (0, -1, -1, 0), 8: (0, -1, 1, 0)}


def turned(pixels, orientation):
    return np.array(Image.fromarray(pixels).transpose(SHOWN[orientation]))


class Decoding(VideoTest):
    def setUp(self):
        super().setUp()
        self.random = np.random.default_rng(1)
        self.noise = self.random.integers(0, 256, (3, HEIGHT, WIDTH, 3), dtype=np.uint8)
        colors = [[255 * (i >> bit & 1) for bit in range(3)] for i in range(8)] + [[200, 90, 30]]
        self.flat = np.broadcast_to(np.uint8(colors)[:, None, None], (len(colors), HEIGHT, WIDTH, 3))

    def assert_gives(self, name, frames, tolerance=0):
        (self.dir / "expected.rgb").write_bytes(np.ascontiguousarray(frames).tobytes())
        size = f"{frames.shape[2]}x{frames.shape[1]}"
        options = "--size", size, "--rate", 60, "--tolerance", tolerance
        self.assertEqual(self.json("diff", "expected.rgb", name, *options)["frames"], len(frames))

    def wrap(self, name, samples, pixels, matrix):
        """Puts full-range samples into a file just as they are."""
        tags = "-colorspace", matrix, "-color_range", "pc"
        subprocess.run(["ffmpeg", "-v", "error", "-y", "-f", "rawvideo", "-pix_fmt", pixels, "-s", "64x32",
                        "-r", "60", *tags, "-i", "-", "-c:v", "ffv1", *tags, self.dir / name],
                       input=samples, check=True)

    def source(self, name, *options):
        return self.json("motion", name, *options)["source"]

    def test_rgb_of_any_depth_is_exact(self):
        frames = np.concatenate([self.flat, self.noise])
        for pixels in "gbrp10le", "gbrp16be", "gbrap12le", "rgb48le", "rgba64be", "gbrap", "0bgr":
            with self.subTest(pixels):
                self.encode("a.nut", frames, "-c:v", "rawvideo", "-pix_fmt", pixels)
                self.assert_gives("a.nut", frames)

    def test_rgb_that_was_widened_by_the_standard_is_exact(self):
        frames = np.concatenate([self.flat, self.noise])
        planes = np.moveaxis(frames[..., [1, 2, 0]], 3, 1).astype("<u2") * 257
        self.wrap("a.mkv", planes.tobytes(), "gbrp16le", "rgb")
        self.assert_gives("a.mkv", frames)

    def test_a_few_stray_samples_do_not_decide_how_rgb_was_widened(self):
        planes = np.moveaxis(self.noise[..., [1, 2, 0]], 3, 1).astype("<u2") << 8
        planes[:, 0, 0, :4] += 90
        self.wrap("a.mkv", planes.tobytes(), "gbrp16le", "rgb")
        self.assert_gives("a.mkv", self.noise)

    def test_a_16_bit_png_from_ffmpeg_is_exact(self):
        self.encode("deep.png", self.noise[:1], "-pix_fmt", "rgb48be")
        self.blitref("diff", "deep.png", self.write_picture("plain.png", self.noise[0]))

    def test_grey_is_exact(self):
        frames = self.noise[..., [0, 0, 0]]
        for pixels in "gray", "gray10le", "gray16be", "ya8":
            with self.subTest(pixels):
                self.encode("a.nut", frames, "-c:v", "rawvideo", "-pix_fmt", pixels)
                self.assert_gives("a.nut", frames)

    def test_saturated_colours_survive_each_layout_of_ycbcr(self):
        for pixels, tolerance in (("nv12", 1), ("nv21", 1), ("uyvy422", 1), ("yuv410p", 1), ("yuva420p", 1),
                                  ("yuv420p10le", 0), ("yuv422p12be", 0), ("yuv444p16le", 0)):
            with self.subTest(pixels):
                self.encode("a.nut", self.flat, "-vf", f"scale={ACCURATE},format={pixels}", "-c:v",
                            "rawvideo")
                self.assert_gives("a.nut", self.flat, tolerance)

    def test_chroma_is_interpolated_between_its_samples(self):
        for pixels, across, down in ("yuv420p", 2, 2), ("yuv411p", 4, 1), ("yuv440p", 1, 2):
            with self.subTest(pixels):
                sizes = [(HEIGHT, WIDTH)] + [(HEIGHT // down, WIDTH // across)] * 2
                planes = [self.random.integers(90, 160, size, dtype=np.uint8) for size in sizes]
                self.wrap("a.mkv", b"".join(plane.tobytes() for plane in planes), pixels, "bt470bg")
                whole = [Image.fromarray(plane).resize((WIDTH, HEIGHT), Image.BILINEAR) for plane in planes]
                self.assert_gives("a.mkv", np.array(Image.merge("YCbCr", whole).convert("RGB"))[None], 3)

    def test_ycgco_is_not_taken_for_bt_601(self):
        r, g, b = np.moveaxis(self.noise.astype(float), 3, 0)
        planes = np.stack([r / 4 + g / 2 + b / 4, g / 2 - r / 4 - b / 4 + 128, r / 2 - b / 2 + 128], axis=1)
        self.wrap("a.mkv", planes.round().clip(0, 255).astype(np.uint8).tobytes(), "yuv444p", "ycgco")
        self.assert_gives("a.mkv", self.noise, 2)
        self.assertEqual(self.source("a.mkv")["yuv"]["matrix"], 8)

    def test_a_matrix_that_is_not_linear_is_refused(self):
        self.encode("a.mkv", self.flat, "-vf", "format=yuv444p,setparams=colorspace=ictcp", "-colorspace",
                    "ictcp", "-c:v", "ffv1")
        self.assert_refused(["motion", "a.mkv"], "ictcp")

    def test_tags_that_change_in_the_middle_are_followed(self):
        stream = b""
        for matrix, span in ("bt709", "tv"), ("bt709", "pc"), ("smpte170m", "tv"):
            convert = f"scale={ACCURATE}:out_color_matrix={matrix}:out_range={span},format=yuv420p"
            self.encode("part.h264", self.flat, "-vf", convert, "-qp", "0", "-colorspace", matrix,
                        "-color_range", span)
            stream += (self.dir / "part.h264").read_bytes()
        (self.dir / "a.h264").write_bytes(stream)
        self.assert_gives("a.h264", np.concatenate([self.flat] * 3), 2)

    def test_a_stream_without_timestamps_obeys_the_rate(self):
        for name, own in ("a.mjpeg", None), ("a.h264", 24):
            with self.subTest(name):
                self.encode(name, self.flat, "-pix_fmt", "yuvj420p", rate=24)
                told = self.json("motion", name, "--rate", 3)
                self.assertEqual((told["seconds"], told["source"]["rate_assumed"]), (3, False))
                untold = self.source(name)
                self.assertEqual((untold["rate"], untold["rate_assumed"]), (own or 60, not own))
        self.assertEqual(self.source(self.encode("a.mkv", self.flat, rate=24), "--rate", 3)["rate"], 24)

    def test_a_jpeg_stream_whose_bytes_happen_to_look_like_mpeg(self):
        stream = self.dir / self.encode("a.mjpeg", self.flat, "-pix_fmt", "yuvj420p")
        comment = b"\xff\xfe\x01\x42" + (b"\0\0\1\xe0\0\x0a\x80" + bytes(9)) * 20
        stream.write_bytes(stream.read_bytes().replace(b"\xff\xd8", b"\xff\xd8" + comment))
        self.assertEqual(self.json("motion", stream)["frames"], len(self.flat))

    def test_a_video_is_turned_as_its_tag_says(self):
        for options in ("-c:v", "png"), ("-qp", "0", "-pix_fmt", "yuv422p"):
            self.encode("a.mp4", self.noise // 4 + 96, *options)
            stored = (self.dir / "a.mp4").read_bytes()
            frames, at = self.decode("a.mp4", WIDTH, HEIGHT, "bilinear"), stored.rindex(b"tkhd") + 44
            for orientation, (a, b, c, d) in MATRICES.items():
                with self.subTest(options=options, orientation=orientation):
                    matrix = (np.array([a, b, 0, c, d]) << 16).astype(">i4").tobytes()
                    (self.dir / "b.mp4").write_bytes(stored[:at] + matrix + stored[at + len(matrix):])
                    shown = np.array([turned(frame, orientation) for frame in frames])
                    self.assert_gives("b.mp4", shown, 0 if "png" in options else 2)

    def test_a_picture_is_turned_as_its_exif_block_says(self):
        for orientation in SHOWN:
            exif = Image.Exif()
            exif[0x112] = orientation
            expected = self.write_picture("expected.png", turned(self.noise[0], orientation))
            with self.subTest(orientation=orientation):
                Image.fromarray(self.noise[0]).save(self.dir / "a.png", exif=exif)
                self.blitref("diff", expected, "a.png")
                Image.fromarray(self.noise[0]).save(self.dir / "a.jpg", exif=exif, quality=80, subsampling=1)
                self.write_scene(size=[32, 64] if orientation > 4 else [64, 32],
                                 sprites={"all": {"file": expected}},
                                 elements=[{"name": "all", "sprite": "all"}])
                self.blitref("verify", "scene.json", "a.jpg", "-t", 0)

    def test_a_file_that_is_cut_off_is_known_to_be(self):
        frames = self.random.integers(0, 256, (40, HEIGHT, WIDTH, 3), dtype=np.uint8)
        h264 = ("-c:v", "libx264", "-preset", "ultrafast", "-g", "5")
        for name, options in {
            "a.mkv": h264, "live.mkv": (*h264, "-live", "1"), "a.mp4": (*h264, "-movflags", "faststart"),
            "fragments.mp4": (*h264, "-movflags", "frag_keyframe+empty_moov"), "a.avi": h264, "a.flv": h264,
            "a.ts": h264, "a.nut": h264, "a.wmv": ("-g", "5"), "a.ogv": ("-g", "5"), "a.mpg": ("-g", "5"),
            "a.ivf": ("-deadline", "realtime"), "a.y4m": ("-pix_fmt", "yuv420p"), "a.gif": ("-r", "50"),
            "a.apng": ("-c:v", "apng"), "a.mjpeg": ("-c:v", "mjpeg"),
        }.items():
            with self.subTest(name):
                self.assertFalse(self.source(self.encode(name, frames, *options))["cut_off"])
                self.cut(name, 0.8)
                self.assertTrue(self.source(name)["cut_off"])
