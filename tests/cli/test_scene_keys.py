"""Curves, tracks, and the size and the sprite in keys."""

import csv
import io
import math

import numpy as np

from support.command import CommandTest


def bounce_out(p):
    for end, top, height in [(1, 0, 0), (2, 1.5, 0.75), (2.5, 2.25, 0.9375), (3, 2.625, 0.984375)]:
        if p < end / 2.75:
            return 7.5625 * (p - top / 2.75) ** 2 + height


# In the forms that engines use, which are not the reference's own.
CURVES = {
    "linear": lambda p: p,
    "step": lambda p: 0,
    "sine-in-out": lambda p: (1 - math.cos(math.pi * p)) / 2,
    "cubic-out": lambda p: 1 - (1 - p) ** 3,
    "exponential-in": lambda p: 2 ** (10 * p - 10),
    "back-out": lambda p: 1 + 2.70158 * (p - 1) ** 3 + 1.70158 * (p - 1) ** 2,
    "back-in-out": lambda p: (
        (2 * p) ** 2 * (3.5949095 * 2 * p - 2.5949095) / 2
        if p < 0.5
        else ((2 * p - 2) ** 2 * (3.5949095 * (2 * p - 2) + 2.5949095) + 2) / 2
    ),
    "elastic-out": lambda p: 2 ** (-10 * p) * math.sin((10 * p - 0.75) * 2 * math.pi / 3) + 1,
    "elastic-in-out": lambda p: (-(2 ** (20 * p - 10)) if p < 0.5 else 2 ** (10 - 20 * p))
    * math.sin((20 * p - 11.125) * 2 * math.pi / 4.5)
    / 2
    + (p >= 0.5),
    "bounce-out": bounce_out,
    "bounce-in": lambda p: 1 - bounce_out(1 - p),
}


class Keys(CommandTest):
    def traced(self, *columns, **element):
        scene = self.write_scene(elements=[{"name": "e", "fill": [1, 1], **element}])
        rows = list(csv.DictReader(io.StringIO(self.blitref("trace", scene).stdout)))
        values = [[float(row[column]) for row in rows] for column in columns]
        return values if len(columns) > 1 else values[0]

    def frame(self, t, **fields):
        self.blitref("render", self.write_scene(**fields), "-t", t, "-o", "out.png")
        return self.read_picture("out.png")[:, :, 0]

    def test_named_curves(self):
        for name, shape in CURVES.items():
            with self.subTest(name):
                x = self.traced("x", keys=[{"t": 0, "curve": name}, {"t": 20, "x": 100}])
                np.testing.assert_allclose(
                    x, [0, *(100 * shape(t / 20) for t in range(1, 20)), 100], atol=1e-3
                )

    def test_a_curve_leads_to_the_next_key_alone(self):
        keys = [{"t": 0, "curve": "step"}, {"t": 2, "x": 2}, {"t": 4, "x": 4}]
        self.assertEqual(self.traced("x", keys=keys), [0, 0, 2, 3, 4])

    def test_bezier(self):
        s = np.linspace(0, 1, 100001)
        for curve, (x1, y1, x2, y2) in [
            ("ease", (0.25, 0.1, 0.25, 1)),
            ({"bezier": [0, -1, 1, 2]}, (0, -1, 1, 2)),
        ]:
            time, way = (
                3 * (1 - s) ** 2 * s * a + 3 * (1 - s) * s**2 * b + s**3 for a, b in [(x1, x2), (y1, y2)]
            )
            x = self.traced("x", keys=[{"t": 0, "curve": curve}, {"t": 10, "x": 100}])
            np.testing.assert_allclose(x, 100 * np.interp(np.arange(11) / 10, time, way), atol=1e-3)

    def test_hermite_slopes_are_in_units_a_tick(self):
        curve = {"hermite": [0, 8]}  # t squared
        x, y = self.traced("x", "y", keys=[{"t": 0, "y": 5, "curve": curve}, {"t": 4, "x": 16}])
        self.assertEqual((x, y), ([0, 1, 4, 9, 16], [5] * 5))
        hop = [{"t": 0, "y": 0, "curve": {"hermite": [4, -4]}}, {"t": 4, "y": 0}]
        self.assertEqual(self.traced("y", tracks=[hop]), [0, 3, 4, 3, 0])

    def test_an_overshoot_of_alpha_is_clamped(self):
        alpha = self.traced(
            "alpha", keys=[{"t": 0, "alpha": 0, "curve": "back-in-out"}, {"t": 10, "alpha": 255}]
        )
        self.assertEqual(alpha[:3] + alpha[8:], [0] * 3 + [255] * 3)

    def test_a_port_may_cut_a_whole_eased_alpha_to_one_less(self):
        """Half way it is exactly 25, which floats may leave a hair short. Eight layers add the level up."""
        layers = [{"name": "e", "fill": [8, 8], "blend": "add"}] * 8
        keys = [{"t": 0, "alpha": 0, "curve": "quadratic-in"}, {"t": 2, "alpha": 100}]
        scene = self.write_scene(elements=[{"name": "all", "children": layers, "keys": keys}])
        for alpha, code in [(24, 0), (26, 1)]:
            self.write_picture("port.png", np.full((8, 8, 3), 8 * alpha))
            self.blitref("verify", scene, "port.png", "-t", 1, code=code)

    def test_each_track_keeps_its_own_times(self):
        x, y, alpha = self.traced(
            "x",
            "y",
            "alpha",
            keys=[{"t": 0, "y": 7}],
            tracks=[
                [{"t": 0, "x": 0, "curve": "quadratic-in"}, {"t": 4, "x": 16}],
                [{"t": 1, "alpha": 0}, {"t": 3, "alpha": 100}, {"t": 5, "alpha": 0}],
            ],
        )
        self.assertEqual((x, y, alpha), ([0, 1, 4, 9, 16, 16], [7] * 6, [0, 0, 50, 100, 50, 0]))

    def test_a_size_grows_a_fill_and_stretches_a_sprite(self):
        sprites = {"s": {"file": self.write_picture("s.png", [[[255] * 3] * 3])}}
        keys = [{"t": 0, "size": [0, 2]}, {"t": 4, "size": [8, 2]}]
        for content in ({"fill": [1, 1]}, {"sprite": "s"}):
            frame = self.frame(3, sprites=sprites, elements=[{"name": "e", **content, "keys": keys}])
            self.assertEqual((frame[:2, :6].min(), frame.sum()), (255, 12 * 255))

    def test_a_flip_book(self):
        sprites = {str(n): {"file": self.write_picture(f"{n}.png", [[[10 * n] * 3] * n])} for n in (1, 2, 3)}
        book = {
            "name": "e",
            "sprite": "1",
            "loop": 6,
            "keys": [{"t": 0}, {"t": 2, "sprite": "2"}, {"t": 4, "sprite": "3"}],
        }
        rows = [self.frame(t, sprites=sprites, elements=[book])[0, :3].tolist() for t in (1, 2, 3.9, 5, 6)]
        self.assertEqual(rows, [[10, 0, 0], [20, 20, 0], [20, 20, 0], [30, 30, 30], [10, 0, 0]])
        self.assertIn("(sprite 3,", self.blitref("explain", "scene.json", "-t", 5, "--pixel", "0,0").stdout)

    def test_a_panel_keeps_its_corners(self):
        picture = np.arange(10, 130, 10).reshape(3, 4)
        sprites = {"s": {"file": self.write_picture("s.png", np.dstack([picture] * 3))}}
        panel = {
            "name": "e",
            "sprite": "s",
            "slices": [2, 1, 1, 1],
            "keys": [{"t": 0}, {"t": 2, "size": [8, 7]}],
        }
        for t, width, height in [(0, 4, 3), (1, 6, 5), (2, 8, 7)]:
            want = np.zeros((8, 8))
            want[:height, :width] = picture.repeat([1, height - 2, 1], 0).repeat([1, 1, width - 3, 1], 1)
            np.testing.assert_array_equal(self.frame(t, sprites=sprites, elements=[panel]), want)
        self.assertIn("e.bottom-right,7,6,", self.blitref("trace", "scene.json", "-t", 2).stdout)

    def test_a_panel_that_is_smaller_than_its_margins_shrinks_them(self):
        sprites = {"s": {"file": self.write_picture("s.png", [[[n] * 3 for n in (9, 9, 50, 99, 99)]])}}
        panel = {"name": "e", "sprite": "s", "slices": [2, 0, 2, 0], "keys": [{"t": 0, "size": [2, 1]}]}
        self.assertEqual(self.frame(0, sprites=sprites, elements=[panel])[0, :3].tolist(), [9, 99, 0])

    def test_mistakes_are_named_with_their_place(self):
        file = self.write_picture("s.png", [[[9] * 3] * 2])
        sprites = {"s": {"file": file}, "glow": {"file": file, "blend": "add"}}
        for element, *parts in [
            ({"keys": [{"t": 0, "curve": "cubic-ot"}]}, "keys[0].curve", '"cubic-out"'),
            ({"keys": [{"t": 0, "curve": {"bezier": [2, 0, 1, 1]}}]}, "keys[0].curve", "from 0 to 1"),
            ({"keys": [{"t": 0, "x": 1}], "tracks": [[{"t": 0, "x": 2}]]}, "tracks[0][0]", "another track"),
            ({"tracks": [[{"t": 2, "x": 1}, {"t": 1}]]}, "tracks[0][1]", "ascend"),
            ({"tracks": [[{"t": 2}]]}, "tracks[0]", "no field"),
            ({"keys": [{"t": 0, "sprite": "glo"}]}, "keys[0].sprite", '"glow"'),
            ({"keys": [{"t": 0, "sprite": "glow"}]}, "blend differently"),
            ({"slices": [1, 0, 1, 0]}, "no centre", "2x1"),
            ({"slices": [0, 0, 0, 0], "keys": [{"t": 0, "sprite": "s"}]}, "change its sprite"),
        ]:
            with self.subTest(parts):
                scene = self.write_scene(sprites=sprites, elements=[{"name": "e", "sprite": "s", **element}])
                self.assert_refused(["trace", scene], "elements[0]", *parts)
