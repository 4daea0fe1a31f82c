import numpy as np

from support.video import SPLASH, VideoTest, h264

FIGURES = ("frames", "moving_percent", "longest_frozen_seconds", "distinct_states")


def flat(levels):
    return np.array([np.full((16, 16, 3), level) for level in levels], dtype=np.uint8)


class Motion(VideoTest):
    def figures(self, *args, **options):
        result = self.json("motion", *args, **options)
        return [round(result[key], 3) for key in FIGURES]

    def test_every_kind_of_source_gives_the_same(self):
        frames = flat([0, 1, 1, 1, 2, 0, 3, 4, 5, 6, 7])
        expected = [11, 80, 0.1, 8]
        self.assertEqual(self.figures(self.encode("a.mkv", frames, rate=30)), expected)
        self.assertEqual(self.figures(self.write_frames("f", frames), "--rate", 30), expected)
        self.assertEqual(self.figures("f/frame%d.png", "--rate", 30), expected)
        self.assertEqual(self.figures("-", "--size", "16x16", "--rate", 30, stdin=frames.tobytes()), expected)
        self.assertIn("60 frames a second assumed", self.blitref("motion", "f").stdout)

    def test_alpha_is_ignored(self):
        frames = np.random.default_rng(1).integers(0, 256, (3, 4, 4, 4), dtype=np.uint8)
        frames[..., :3] = 9
        self.assertEqual(self.figures(self.write_frames("f", frames))[3], 1)

    def test_one_level_in_one_pixel_counts_and_a_region_leaves_it_out(self):
        frames = flat([9] * 4)
        frames[2, 15, 15, 2] += 1
        self.encode("a.mkv", frames)
        self.assertEqual(self.figures("a.mkv")[1:], [66.667, 0.033, 2])
        self.assertEqual(self.figures("a.mkv", "--region", "0,0,15,16")[3], 1)
        self.assertEqual(self.figures("a.mkv", "--frames", "2:3")[:2], [2, 100])
        self.assert_refused(["motion", "a.mkv", "--region", "8,8,9,9"], "16x16")
        self.assert_refused(["motion", "a.mkv", "--frames", "4:9"], "frame 4")

    def test_frozen_runs_go_by_timestamps(self):
        self.encode(
            "a.mkv",
            flat([0, 1] + [2] * 30 + [3, 4]),
            "-vf",
            "select='lt(n,3)+gt(n,31)'",
            "-fps_mode",
            "vfr",
            "-c:v",
            "ffv1",
        )
        self.assertEqual(self.figures("a.mkv")[::2], [5, 0.5])

    def test_a_slow_fade_moves_and_a_key_frame_does_not(self):
        frames = np.repeat(np.random.default_rng(2).integers(0, 256, (1, 96, 128, 3)), 70, axis=0)
        for index, frame in enumerate(frames):
            frame[16:64, 32:96] = 40 + 3 * min(max(index - 20, 0), 20)
        result = self.json("motion", self.encode("a.mp4", frames, *h264(), "-g", "12"))
        self.assertGreater(result["threshold"], 0)
        self.assertAlmostEqual(result["distinct_states"], 21, delta=2)
        self.assertAlmostEqual(result["longest_frozen_seconds"], 0.5, delta=0.04)
        still = self.encode("b.mp4", frames[:20], *h264(), "-g", "6")
        self.assertGreater(len({frame.tobytes() for frame in self.decode(still, 128, 96)}), 1)
        self.assertEqual(self.figures(still)[1:], [0, 0.333, 1])

    def test_a_lossy_loop_returns_to_its_states(self):
        name = self.encode("a.mp4", flat([20, 60, 100, 140, 180] * 6), *h264())
        self.assertEqual(self.figures(name)[1::2], [100, 5])

    def test_the_splash(self):
        frames = self.rendered(SPLASH, 320, 180)[:, 60:120, 96:224]
        ticks = np.arange(255)
        self.encode("port.mkv", frames[ticks // 4 * 4])
        self.encode("late.mkv", frames[20::2], rate=30)
        self.encode("short.mkv", np.delete(frames, range(100, 160), axis=0))
        scene, port, late, short = self.json("motion", SPLASH, "port.mkv", "late.mkv", "short.mkv")["sources"]
        self.assertEqual((scene["distinct_states"], port["distinct_states"]), (16, 10))
        self.assertEqual([run["declared"] for run in port["frozen"] if run["seconds"] > 3], [True])
        self.assertEqual(
            [
                (r["shown_states"], r["declared_states"], r["lacks_states"])
                for r in port["against_scene"]["ramps"]
            ],
            [(5, 15, True)] * 2,
        )
        self.assertAlmostEqual(late["against_scene"]["offset"], 20, delta=1)
        self.assertEqual([r["lacks_states"] for r in late["against_scene"]["ramps"]], [False] * 2)
        self.assertEqual([run["declared"] for run in short["frozen"] if run["seconds"] > 2], [False])
        self.assertIn(
            "the holds are right, and the ramps lack states",
            self.blitref("motion", SPLASH, "port.mkv").stdout,
        )

    def test_a_recording_that_is_cut_off(self):
        frames = np.random.default_rng(3).integers(0, 256, (40, 32, 32, 3), dtype=np.uint8)
        self.assertFalse(self.json("motion", self.encode("a.mkv", frames))["source"]["cut_off"])
        self.encode("a.mp4", frames, *h264(), "-movflags", "faststart")
        self.write_frames("f", frames)
        self.cut("f/frame39.png", 0.5)
        (self.dir / "a.rgb").write_bytes(frames.tobytes())
        for name in "a.mkv", "a.mp4", "a.rgb":
            self.cut(name, 0.61)
        for name in "a.mkv", "a.mp4", "a.rgb", "f":
            with self.subTest(name):
                result = self.json("motion", name, "--size", "32x32")
                self.assertTrue(result["source"]["cut_off"])
                self.assertIn(result["frames"], range(10, 40))

    def test_a_transport_stream_that_is_cut_off(self):
        frames = np.random.default_rng(3).integers(0, 256, (12, 64, 64, 3), dtype=np.uint8)
        for name, packet in ("a.ts", 188), ("a.m2ts", 192):
            whole = (self.dir / self.encode(name, frames, *h264(), "-bf", "0")).read_bytes()
            self.assertFalse(self.json("motion", name)["source"]["cut_off"])
            starts = [at for at in range(0, len(whole), packet) if b"\0\0\1\xe0" in whole[at:at + 32]]
            for size, threads in ((starts[8] + 50, 1), (starts[8] + 3 * packet, 1), (starts[8] + 3 * packet,
                                                                                     3)):
                with self.subTest(name, size=size, threads=threads):
                    (self.dir / name).write_bytes(whole[:size])
                    result = self.json("motion", name, "--threads", threads)
                    self.assertEqual((result["source"]["cut_off"], result["frames"]), (True, 8))

    def test_bad_sources(self):
        (self.dir / "junk.mkv").write_bytes(b"not a video" * 9)
        self.assert_refused(["motion", "junk.mkv"], "junk.mkv", "not a video")
        self.assert_refused(["motion", "none.mp4"], "none.mp4", "No such file")
        self.assert_refused(["motion", "-"], "--size")
        self.write_frames("f", flat([1, 2]))
        self.write_picture("f/frame2.png", np.zeros((4, 4, 3)))
        self.assert_refused(["motion", "f"], "frame 2 is 4x4")
        self.write_picture("f/shot1.png", np.zeros((4, 4, 3)))
        self.assert_refused(["motion", "f"], "not of one sequence")

    def test_the_offset_is_found_wherever_the_recording_starts(self):
        keys = [(0, 0), (100, 200), (130, 200), (140, 100), (147, 100), (170, 250), (230, 250), (250, 10)]
        element = {"name": "a", "fill": [8, 8], "keys": [{"t": t, "alpha": alpha} for t, alpha in keys]}
        scene = self.write_scene(elements=[element])
        frames = self.rendered(scene, 8, 8)
        spans = {0: 251, 20: 145, 110: 251, 135: 200, -40: 160}
        names = [f"from{start}.rgb" for start in spans]
        for name, span in zip(names, spans.items()):
            (self.dir / name).write_bytes(frames[np.maximum(range(*span), 0)].tobytes())
        sources = self.json("motion", scene, *names, "--size", "8x8")["sources"]
        self.assertEqual([source["against_scene"]["offset"] for source in sources[1:]], list(spans))

    def test_the_offset_is_found_among_hundreds_of_holds(self):
        lengths = np.random.default_rng(4).integers(4, 12, 400)
        ends = np.cumsum(lengths).tolist()
        keys = [{"t": end, "alpha": 50 + index * 37 % 200, "curve": "hold"} for index, end in enumerate(ends)]
        scene = self.write_scene(elements=[{"name": "a", "fill": [8, 8], "keys": keys}])
        frames = self.rendered(scene, 8, 8)
        (self.dir / "a.rgb").write_bytes(frames[900:].tobytes())
        against = self.json("motion", scene, "a.rgb", "--size", "8x8")["sources"][1]["against_scene"]
        self.assertEqual(against["offset"], 900)
        self.assertTrue(all(hold["right"] for hold in against["holds"]))
