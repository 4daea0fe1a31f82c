"""Clips, corner colours, meshes, UVs, atlases, mipmaps, linear light and perspective in a scene file."""

import math

import numpy as np

from support.command import CommandTest
from support.direct3d import numbered_dds


def at(**pose):
    return {"keys": [{"t": 0, **pose}]}


class Shapes(CommandTest):
    def frame(self, *elements, t=0, options=(), **fields):
        scene = self.write_scene(elements=[{"name": "e", **element} for element in elements], **fields)
        self.blitref("render", scene, "-t", t, *options, "-o", "out.png")
        return self.read_picture("out.png")[:, :, 0]

    def sprite(self, rows, **fields):
        return {"s": {"file": self.write_picture("s.png", np.dstack([rows] * 3)), **fields}}

    def lit(self, *elements, **options):
        y, x = np.nonzero(self.frame(*elements, **options))
        return (x.min(), y.min(), x.max() + 1, y.max() + 1) if len(x) else None

    def test_a_clip_moves_with_its_element_and_holds_its_children(self):
        wide = {"name": "wide", "fill": [99, 99], **at(x=-20, y=-20)}
        group = {"clip": [1, 0, 3, 2], "children": [wide], **at(x=1.4, y=1.6)}
        self.assertEqual(self.lit(group), (2, 2, 5, 4))
        self.assertEqual(self.lit(group, options=["--size", "80x80"]), (24, 16, 54, 36))
        self.assertEqual(self.lit({**group, "children": [{**wide, "clip": [22, 0, 9, 21]}]}), (3, 2, 5, 3))
        self.assertIsNone(self.lit({**group, "children": [{**wide, "clip": [0, 0, 9, 9]}]}))
        self.assertEqual(
            self.lit({"fill": [8, 8], "clip": [0, 0, 1, 2], **at(x=6, scale=[-2, 2])}), (4, 0, 6, 4)
        )

    def test_corner_colours(self):
        ramp = self.frame({"fill": [8, 8], "corners": ["#000000", "#800000", "#000000", "#800000"]})
        np.testing.assert_array_equal(ramp, [8 + 16 * np.arange(8)] * 8)
        fade = self.frame({"fill": [8, 8], "corners": ["#ffffff80"] * 2 + ["#ffffff00"] * 2})
        np.testing.assert_array_equal(fade[:, 0], 120 - 16 * np.arange(8))

    def test_a_mesh(self):
        corners = [{"x": 8 * u, "y": 8 * v, "u": 1 - u, "v": v} for v in (0, 1) for u in (0, 1)]
        self.assertEqual(np.count_nonzero(self.frame({"mesh": {"vertices": corners[:3]}})), 28)
        art = np.arange(64).reshape(8, 8)
        mirrored = {"sprite": "s", "mesh": {"vertices": corners, "triangles": [[0, 1, 2], [1, 2, 3]]}}
        np.testing.assert_array_equal(self.frame(mirrored, sprites=self.sprite(art)), art[:, ::-1])

    def test_uvs_scroll_and_wrap_within_the_rect(self):
        sprites = self.sprite([[99, 10, 20, 30, 40, 99]], rect=[1, 0, 4, 1])
        keys = [{"t": 0, "size": [8, 1], "uv_scale": [2, 1]}, {"t": 4, "uv_offset": [1, 0]}]
        for wrap, want in [
            ({}, [20, 30] + [40] * 6),
            ({"wrap": "repeat"}, [20, 30, 40, 10] * 2),
            ({"wrap": ["mirror", "clamp"]}, [20, 30, 40, 40, 30, 20, 10, 10]),
            ({"wrap": "border", "border": "#050000"}, [20, 30, 40] + [5] * 5),
        ]:
            frame = self.frame({"sprite": "s", "keys": keys, **wrap}, t=1, sprites=sprites)
            self.assertEqual(frame[0].tolist(), want)

    def test_bleed_reads_the_neighbours_of_a_rect_a_slice_and_a_glyph(self):
        sprites = self.sprite([[200, 0, 0, 40]], rect=[1, 0, 2, 1])
        fonts = {"f": {"file": "s.png", "glyphs": {"b": {"rect": [1, 0, 2, 1]}}}}
        for content in ({"sprite": "s"}, {"sprite": "s", "slices": [1, 0, 0, 0]}, {"text": "b", "font": "f"}):
            for bleed, want in [(False, [0] * 4), (True, [50, 0, 0, 10])]:
                frame = self.frame({**content, **at(scale=2)}, sprites=sprites, fonts=fonts, bleed=bleed)
                self.assertEqual(frame[0, :4].tolist(), want)

    def test_mipmaps(self):
        stripes, small = [[255, 0, 0, 255] * 2] * 8, {"sprite": "s", **at(scale=0.25)}
        self.assertEqual(self.frame(small, sprites=self.sprite(stripes))[0, 0], 0)
        self.assertEqual(self.frame(small, sprites=self.sprite(stripes, mipmaps=True))[0, 0], 128)
        levels = b"".join(bytes([red, 0, 0, 255]) * side**2 for red, side in [(10, 4), (20, 2), (90, 1)])
        (self.dir / "s.dds").write_bytes(numbered_dds(4, 4, 28, levels, 3))
        own = {"sprites": {"s": {"file": "s.dds"}}, "mipmaps": True}
        between = {"sprite": "s", **at(scale=2**-1.2)}
        self.assertEqual(self.frame(between, **own)[0, 0], 34)
        self.assertEqual(self.frame({**between, "mip_filter": "nearest"}, **own)[0, 0], 20)

    def test_a_gpu_may_decode_dxt_a_little_differently(self):
        (self.dir / "s.dds").write_bytes(numbered_dds(4, 4, b"DXT1", b"\xff\xff\0\0" + b"\xaa" * 4))
        frame = self.frame({"sprite": "s"}, sprites={"s": {"file": "s.dds"}}, size=[4, 4])
        for error, code in [(7, 0), (16, 1)]:
            self.write_picture("gpu.png", np.dstack([frame + error] * 3))
            self.blitref("verify", "scene.json", "gpu.png", "-t", 0, code=code)

    def test_linear_light(self):
        half = {"fill": [1, 1], **at(alpha=128)}
        self.assertEqual(self.frame(half, linear_light=True)[0, 0], 188)
        self.assertEqual(self.frame({**half, "linear_light": False}, linear_light=True)[0, 0], 128)

    def test_perspective_passes_to_children(self):
        yaw, pitch, eye = math.radians(50), math.radians(-20), 90
        x, y = np.array([[20, 30, 20, 30], [-10, -10, 25, 25]])  # from the pivot
        y, z = y * math.cos(pitch), y * math.sin(pitch)
        x, z = x * math.cos(yaw) + z * math.sin(yaw), z * math.cos(yaw) - x * math.sin(yaw)
        x, y = 45 + x / (1 - z / eye), 40 + y / (1 - z / eye)
        child = {"name": "child", "fill": [5, 35], **at(x=25, y=-10, scale=[2, 1])}
        card = {"children": [child], "pivot": [5, 0], **at(x=40, y=40, yaw=50, pitch=-20)}
        for declared, options in [({"perspective": eye}, []), ({}, ["--assume", "tilt=perspective"])]:
            box = self.lit({**card, **declared}, size=[eye, 80], options=options)
            np.testing.assert_allclose(box, [x.min(), y.min(), x.max(), y.max()], atol=1.5)
            caveats = self.json("render", "scene.json", "-o", "out.png", *options)["caveats"]
            self.assertEqual(len(caveats), 0 if declared else 1)

    def test_mistakes_are_named_with_their_place(self):
        three = [{"x": 0, "y": 0}] * 3
        for element, *parts in [
            ({"fill": [1, 1], "clip": [0, 0, -1, 1]}, "clip", "not negative"),
            ({"fill": [1, 1], "corners": ["#fff"] * 4}, "corners[0]", "#rrggbbaa"),
            ({"fill": [1, 1], "wrap": "repeat"}, '"wrap" has no effect'),
            ({"fill": [1, 1], **at(uv_scale=[2, 2])}, "needs a plain sprite"),
            ({"mesh": {"vertices": three, "triangles": [[0, 1, 3]]}}, "mesh.triangles[0][2]", "found 3"),
            ({"mesh": {"vertices": three[:2]}}, "mesh.vertices", "3 or more"),
            ({"mesh": {"vertices": three}, "children": []}, "exactly one"),
        ]:
            with self.subTest(parts):
                scene = self.write_scene(elements=[{"name": "e", **element}])
                self.assert_refused(["trace", scene], "elements[0]", *parts)
