"""What `motion` takes for an encoder's noise: a case on each side of each threshold, and real encoders."""

import numpy as np

from support.video import VideoTest, h264


def flat(levels):
    return np.array([np.full((32, 32, 3), level) for level in levels], dtype=np.uint8)


def held(*steps, frames=30):
    """Each level stays for so many frames."""
    return [level for level in steps for _ in range(frames)]


class Thresholds(VideoTest):
    def measure(self, frames, keys=()):
        """The stream counts as lossy but keeps flat blocks, so the case itself says what the noise is."""
        forced = "+".join(f"eq(n,{n})" for n in (0, *keys))
        name = self.encode("a.mkv", frames, "-c:v", "libx264rgb", "-preset", "ultrafast", "-qp", "1",
                           "-i_qfactor", "1", "-g", "999", "-force_key_frames", f"expr:{forced}")
        return self.json("motion", name)

    def moves(self, frames, keys=()):
        result = self.measure(frames, keys)
        return round(result["moving_percent"] * (result["frames"] - 1) / 100)

    def test_a_lone_change_must_be_over_two_levels(self):
        self.assertEqual(self.moves(flat(held(100, 102, 105))), 1)

    def test_a_small_block_must_change_by_more(self):
        frames = flat(held(100, 100, 100))
        frames[30:, :8, :8] += 4
        frames[60:, :8, :8] += 6
        self.assertEqual(self.moves(frames), 1)

    def test_small_steps_add_up_within_sixteen_frames(self):
        self.assertEqual(self.moves(flat(held(*range(100, 116), frames=3))), 15)
        self.assertEqual(self.moves(flat(held(*range(100, 116), frames=4))), 0)

    def test_half_a_level_is_a_step_and_a_quarter_is_none(self):
        for parts, expected in (2, 23), (4, 0):
            frames = flat([100] * 24)
            for index in range(1, 24):
                rows = (np.arange(32) // 2 % 4 if parts == 4 else np.arange(32) // 4 % 2) == index % parts
                frames[index:, rows] += 1
            self.assertEqual(self.moves(frames), expected)

    def test_the_threshold_follows_the_noise_of_a_held_picture_up_to_a_limit(self):
        for noise, period, expected in (1, 60, 2), (1, 20, 4), (2, 20, 6):
            levels = [100 + noise * (index % period == 10) for index in range(120)]
            result = self.measure(flat(levels))
            self.assertEqual((result["threshold"], result["distinct_states"]), (expected, 1))

    def test_a_key_frame_may_change_more_but_not_as_much_as_a_cut(self):
        self.assertEqual(self.moves(flat(held(100, 112)), keys=[30]), 0)
        self.assertEqual(self.moves(flat(held(100, 113)), keys=[30]), 1)

    def test_a_key_frame_settles_within_two_frames(self):
        for delay, expected in (2, 0), (3, 1):
            self.assertEqual(self.moves(flat([100] * 30 + [108] * delay + [100] * 30), keys=[30]), expected)

    def test_a_fade_may_start_on_a_key_frame(self):
        self.assertEqual(self.moves(flat(held(100) + [104, 108, 112] + held(116)), keys=[30]), 4)

    def test_a_far_smaller_change_finishes_the_step_before(self):
        self.assertEqual(self.moves(flat(held(100) + [107] + held(109))), 1)
        self.assertEqual(self.moves(flat(held(100) + [105] + held(107))), 2)
        self.assertEqual(self.moves(flat(held(100) + [200] + held(206))), 1)
        self.assertEqual(self.moves(flat(held(100) + [200] + held(207))), 2)
        self.assertEqual(self.moves(flat(held(100) + [200, 204, 208, 212] + held(216))), 5)

    def test_so_does_one_that_comes_late(self):
        fade = held(100) + list(range(101, 110))
        self.assertEqual(self.moves(flat(fade + [109] + held(110))), 10)
        self.assertEqual(self.moves(flat(fade + [109] * 3 + held(110))), 9)

    def test_a_picture_returns_within_the_noise_and_within_its_step(self):
        for away, back, states in (160, 106, 2), (160, 107, 3), (110, 103, 2), (110, 104, 3):
            self.assertEqual(self.measure(flat(held(100, away, back)))["distinct_states"], states, back)


class Encoders(VideoTest):
    def test_refining_a_held_picture_is_no_change(self):
        rng = np.random.default_rng(13)
        picture = np.kron(rng.integers(0, 256, (12, 16, 3)), np.ones((4, 4, 1)))
        frames = [picture * share + 0.5 for share in np.clip((np.arange(70) - 15) / 20, 0, 1)]
        for options in (
            h264(18),
            (*h264(23), "-g", "25"),
            ("-c:v", "libvpx", "-deadline", "realtime", "-cpu-used", "-8", "-threads", "1"),
            ("-c:v", "mpeg4", "-q:v", "4"),
        ):
            with self.subTest(options):
                result = self.json("motion", self.encode("a.mkv", frames, *options))
                self.assertEqual(result["distinct_states"], 21)
                runs = [(run["first"], run["frames"]) for run in result["frozen"]]
                self.assertEqual(runs, [(0, 16), (35, 35)])
