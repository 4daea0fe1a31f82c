"""A case on each side of the thresholds in src/verify/diagnose/thresholds.h."""

import numpy as np

from support.everyday import texture
from support.video import VideoTest

SIDE = 64


def fill(width, height, name="fill", **key):
    return {"name": name, "fill": [width, height], "keys": [{"t": 0, **key}]}


def noise(*shape):
    return np.random.default_rng(1).normal(size=(*shape, 3))


def blocks():
    """Flat blocks of 4x4, whose levels spread by 30."""
    return 128 + 30 * np.random.default_rng(2).normal(size=(8, 8, 3)).repeat(4, 0).repeat(4, 1)


class Case(VideoTest):
    def draw(self, *elements, size=(SIDE, SIDE), **fields):
        """The last scene that is drawn is the declared one."""
        self.write_scene(size=list(size), elements=list(elements), **fields)
        return self.rendered("scene.json", *size)[0].astype(float)

    def draw_picture(self, pixels, size=(SIDE, SIDE), **key):
        file = self.write_picture("a.png", np.clip(np.round(pixels), 0, 255))
        return self.draw({"name": "a", "sprite": "a", "keys": [{"t": 0, **key}]}, size=size,
                         sprites={"a": {"file": file}})

    def verify(self, pixels, *options, code=1):
        capture = self.write_picture("capture.png", np.clip(np.round(pixels), 0, 255))
        return self.json("verify", "scene.json", capture, "-t", 0, *options, code=code)

    def accepts(self, pixels, convention, passes):
        self.verify(pixels, "--accept", convention, code=0 if passes else 1)

    def names(self, pixels, cause, named):
        said = [each["cause"] for each in self.verify(pixels)["causes"]]
        self.assertEqual(cause in said, named, said)


class Bounds(Case):
    def test_engine_level_play(self):
        frame = self.draw_picture(np.full((16, 16, 4), (199, 199, 199, 128)), scale=4)
        for level, passes in (102, True), (103, False):
            self.accepts(np.full_like(frame, level), "premultiplied-filter", passes)

    def test_coarse_weight_play(self):
        step = np.array([0, 0, 255, 255])[None, :, None].repeat(3, 2)
        for texels, passes in (0.055, True), (0.09, False):
            moved = self.draw_picture(step, scale=[20, SIDE], x=20 * texels - 8)
            self.draw_picture(step, scale=[20, SIDE], x=-8)
            self.accepts(moved, "rounding", passes)

    def test_upright_cover_play(self):
        frame = self.draw(fill(SIDE, SIDE, x=8.5))
        for cover, passes in (0.62, True), (0.66, False):
            frame[:, 8] = 255 * cover
            self.accepts(frame, "smooth-edges", passes)

    def test_slanted_cover_play(self):
        self.draw(fill(200, 200, y=-20, rotate=45))
        y, x = np.mgrid[:SIDE, :SIDE]
        for grown, passes in (0.27, True), (0.36, False):
            cover = np.clip((y + 20 - x) / np.sqrt(2) + 0.5 + grown, 0, 1)
            self.accepts(255 * cover[..., None].repeat(3, 2), "smooth-edges", passes)

    def test_snapped_turn_play_and_shift(self):
        for by, passes in (-2.55, False), (-2.2, True), (1, True), (1.35, False):
            moved = self.draw(fill(200, 200, x=20 + by, y=-20, rotate=2))
            self.draw(fill(200, 200, x=20, y=-20, rotate=2))
            self.accepts(moved, "whole-pixels", passes)

    def test_block_level_play(self):
        frame = self.draw_picture(blocks(), size=(32, 32))
        for levels, named in (7, True), (11, False):
            self.names(frame + levels * np.sign(noise(32, 32)), "texture-compression", named)


class Conventions(Case):
    def smooth_edge(self, width=SIDE):
        """Of 128 pixels, in the column 8."""
        frame = self.draw(fill(width, 128, x=8.5), size=(width, 128))
        frame[:, 8] = 128
        return frame

    def test_convention_share(self):
        for columns, named in (10, True), (28, False):
            frame = self.smooth_edge()
            frame[:, 30:30 + columns] = 128 + 30 * noise(128, columns)
            self.names(frame, "smooth-edges", named)

    def test_convention_clearance(self):
        for rows, named in (9, True), (22, False):
            frame = self.smooth_edge()
            frame[:rows, 9] = 128 + 30 * noise(rows)
            self.names(frame, "smooth-edges", named)

    def test_convention_reach(self):
        for column, named in (10, False), (11, True):
            frame = self.smooth_edge()
            frame[:, column] = 128 + 30 * noise(128)
            self.names(frame, "smooth-edges", named)


class Mistakes(Case):
    def test_fewest_fixed(self):
        for pixels, named in (6, False), (7, True):
            self.names(self.draw(fill(pixels, 1)) * 0.3, "alpha", named)

    def test_fewest_fixed_in_doubt(self):
        for pixels, named in (11, False), (12, True):
            frame = self.draw(fill(pixels, 1), fill(4, 4, "other", x=40)) * (np.arange(SIDE) > 30)[:, None]
            frame[60, 60] = (0, 90, 0)
            self.names(frame, "missing", named)

    def test_least_scale_change(self):
        for factor, named in (1.0003, False), (1.0008, True):
            scaled = self.draw_picture(texture(1, 1200, 8), size=(1200, 8), scale=factor)
            self.draw_picture(texture(1, 1200, 8), size=(1200, 8))
            self.names(scaled, "scale", named)

    def test_least_level_change(self):
        frame = self.draw_picture(texture(1, SIDE, SIDE))
        for power, named in (0.99, False), (0.98, True):
            self.names(np.ceil(255 * (frame / 255) ** power), "gamma", named)

    def test_fewest_for_last_resort(self):
        for rows, named in (6, False), (10, True):
            frame = self.draw_picture(blocks(), size=(32, 32))
            frame[:rows] += 7 * np.sign(noise(rows, 32))
            self.names(frame, "texture-compression", named)

    def test_blurred_and_sharpened_correlation(self):
        detail = noise(32, 32)[..., :1]
        frame = self.draw_picture(128 + 25 * detail.repeat(3, 2), size=(32, 32))
        for share, named in (-0.4, False), (-0.15, True), (0.42, True), (0.7, False):
            error = share * detail + np.sqrt(1 - share**2) * np.roll(detail, (7, 11), (0, 1))
            self.names(frame + np.clip(4 * error, -7, 7), "texture-compression", named)

    def test_fewest_tones(self):
        for tones, named in (18, False), (30, True):
            levels = np.random.default_rng(1).choice(np.linspace(0, 255, tones), (SIDE, SIDE, 3))
            bent = np.interp(self.draw_picture(levels), [0, 100, 150, 255], [0, 50, 200, 255])
            self.names(bent, "gamma", named)

    def test_sure_levels(self):
        for blue, sure in (40, True), (20, False):
            pixels = texture(1, SIDE, SIDE)[..., :3] * [1, 1, 0] + [0, 0, blue]
            tinted = self.draw_picture(pixels, tint="#c06080")
            self.draw_picture(pixels)
            self.assertEqual("value" in self.verify(tinted)["causes"][0], sure)

    def test_sure_steps(self):
        for spare, sure in (3, True), (6, False):
            stripes = texture(1, 8, 16)[:, :1].repeat(SIDE + spare, 1)
            moved = self.draw_picture(stripes, x=-1, y=13)
            self.draw_picture(stripes, x=-1, y=10)
            self.assertEqual("by" in self.verify(moved)["causes"][0], sure)


class Regions(Case):
    def patch(self, side, levels):
        frame = self.draw(fill(4, 4), background="#808080")
        frame[20:20 + side, 20:20 + side] += levels * np.sign(noise(side, side))
        return frame

    def instead(self, pixels):
        frame = self.draw_picture(blocks())
        frame[:32, :32] = pixels
        return frame

    def test_fewest_described(self):
        for side, named in (6, False), (8, True):
            self.names(self.patch(side, 60), "extra", named)

    def test_extra_levels(self):
        for levels, named in (11, False), (16, True):
            self.names(self.patch(12, levels), "extra", named)

    def test_wrong_element_density(self):
        for share, named in (0.28, False), (0.55, True):
            chosen = np.random.default_rng(3).random((32, 32, 1)) < share
            self.names(self.instead(blocks() + 14 * np.sign(noise(32, 32)) * chosen), "replaced", named)

    def test_correlations(self):
        for correlation, named in (0.3, True), (0.5, False), (0.82, False), (0.94, True):
            mixed = 128 + correlation * (blocks() - 128) + np.sqrt(1 - correlation**2) * 30 * noise(32, 32)
            self.names(self.instead(mixed), "replaced", named)

    def test_resampled_bias(self):
        for levels, named in (6, True), (16, False):
            self.names(self.instead(blocks() + 9 * noise(32, 32) + levels), "replaced", named)

    def test_most_absent(self):
        for rows, named in (5, True), (12, False):
            self.names(self.instead((128 + 30 * noise(32, 32)) * (np.arange(32) >= rows)[:, None, None]),
                       "replaced", named)

    def test_lead_share(self):
        for side, lead in (20, True), (26, False):
            frame = self.draw(fill(8, 8, x=4, y=4))
            frame[:side, :side] = 128 + 30 * noise(side, side)
            frame[4:12, 4:12] = 0
            self.assertEqual(bool(self.verify(frame)["causes"][0].get("lead")), lead)
