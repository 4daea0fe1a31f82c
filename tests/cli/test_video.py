import json
import os
import socket
import subprocess

import numpy as np

from support.command import BLITREF, DATA
from support.sylpheed import layout, write_archive
from support.video import VideoTest, h264

COLORS = ["#ff0000", "#00ff00", "#2040ff", "#808080"]


class Video(VideoTest):
    def setUp(self):
        super().setUp()
        bars = [
            {"name": color, "fill": [16, 32], "keys": [{"t": 0, "x": 16 * i, "tint": color}]}
            for i, color in enumerate(COLORS)
        ]
        mover = {"name": "mover", "fill": [4, 4], "keys": [{"t": 0}, {"t": 29, "x": 58}]}
        self.scene = self.write_scene(size=[64, 32], rate=30, elements=[*bars, mover])
        self.frames = self.rendered(self.scene, 64, 32)

    def probe(self, name):
        done = subprocess.run(
            ["ffprobe", "-v", "error", "-show_streams", "-show_format", "-of", "json", self.dir / name],
            capture_output=True,
            check=True,
        )
        result = json.loads(done.stdout)
        return {**result["format"], **result["streams"][0]}

    def test_lossless_outputs_have_the_same_bytes(self):
        for name in "a.mkv", "a.apng", "a.gif":
            with self.subTest(name):
                self.blitref("render", self.scene, "-o", name)
                np.testing.assert_array_equal(self.decode(name, 64, 32), self.frames)

    def test_lossy_outputs_are_tagged_and_keep_their_colours(self):
        for name in "a.mp4", "a.WEBM":
            with self.subTest(name):
                self.blitref("render", self.scene, "-o", name)
                tags = self.probe(name)
                self.assertEqual(
                    (tags["color_space"], tags["color_range"], float(tags["duration"])), ("bt709", "tv", 1)
                )
                error = self.decode(name, 64, 32)[:, 24, 8::16].astype(int) - self.frames[:, 24, 8::16]
                self.assertLessEqual(abs(error).max(), 4)

    def test_odd_and_tiny_sizes_and_a_fast_gif(self):
        for size in [1, 1], [33, 17]:
            scene = self.write_scene("odd.json", size=size, length=30)
            for name in "a.mkv", "a.mp4", "a.webm", "a.gif":
                with self.subTest(name, size=size):
                    self.blitref("render", scene, "-o", name)
                    tags = self.probe(name)
                    self.assertEqual([tags["width"], tags["height"], float(tags["duration"])], [*size, 0.5])

    def test_threads_do_not_change_the_bytes(self):
        for kind in "mkv", "mp4", "webm":
            for threads in 1, 3:
                self.blitref("render", self.scene, "--threads", threads, "-o", f"{threads}.{kind}")
            self.assertEqual(
                (self.dir / f"1.{kind}").read_bytes(), (self.dir / f"3.{kind}").read_bytes(), kind
            )

    def test_an_archive_gives_a_video_for_each_screen(self):
        archive = DATA / "sylpheed" / "csharp" / "demo_ui.pak"
        done = subprocess.run(
            [BLITREF, "render", archive, "--frames", "0:1", "-o", "out/%s.mp4", "--json"],
            cwd=self.dir,
            capture_output=True,
        )
        outputs = {screen["output"] for screen in json.loads(done.stdout)["screens"]}
        self.assertIn("out/demo_loop.mp4", outputs)
        self.assertEqual({str(path.relative_to(self.dir)) for path in self.dir.rglob("*.mp4")}, outputs)

    def test_the_module_is_found_through_a_link_and_is_missed_clearly(self):
        (self.dir / "link").symlink_to(BLITREF)
        subprocess.run(
            ["link", "render", self.scene, "-o", "a.mkv"],
            executable=self.dir / "link",
            cwd=self.dir,
            check=True,
            capture_output=True,
        )
        alone = self.dir / "alone"
        alone.write_bytes(BLITREF.read_bytes())
        alone.chmod(0o755)
        done = subprocess.run(
            [alone, "render", self.scene, "-o", "b.mkv"], cwd=self.dir, capture_output=True, text=True
        )
        self.assertEqual(done.returncode, 2)
        self.assertIn("libblitref-av", done.stderr)
        self.assertNotIn("b.mkv", os.listdir(self.dir))

    def test_only_local_files_are_opened(self):
        with socket.create_server(("127.0.0.1", 0)) as server:
            server.setblocking(False)
            url = f"http://127.0.0.1:{server.getsockname()[1]}/a.ts"
            (self.dir / "list.mp4").write_text(
                f"#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{url}\n#EXT-X-ENDLIST\n"
            )
            self.assert_refused(["motion", url])
            self.assert_refused(["motion", "list.mp4"])
            self.assertRaises(BlockingIOError, server.accept)
        self.assertEqual(self.json("motion", self.encode("tcp:a.mkv", self.frames))["frames"], 30)

    def test_diff_aligns_a_late_start_drops_and_repeats(self):
        self.encode("a.mkv", self.frames)
        shown = self.frames[[4, 5, 6, 8, 9, 10, 10, *range(11, 20), *range(21, 28)]]
        self.write_frames("a", self.frames)
        for reference, capture in ("a.mkv", self.encode("b.mkv", shown)), (
            "a",
            self.write_frames("b", shown),
        ):
            result = self.json("diff", reference, capture)
            self.assertEqual(result["timing"], {"offset": 4, "dropped": 2, "repeated": 1})
            self.assertEqual(result["not_compared"], {"reference": 6, "capture": 0})
        self.assertEqual(
            self.json("diff", "a.mkv", "-", "--size", "64x32", stdin=shown.tobytes())["frames"], len(shown)
        )

    def test_diff_takes_drops_in_either_recording(self):
        self.frames = self.frames // 2 + 4 * np.arange(30, dtype=np.uint8)[:, None, None, None]
        self.encode("a.mkv", np.delete(self.frames, [9, 20], axis=0))
        result = self.json("diff", "a.mkv", self.encode("b.mkv", np.delete(self.frames, 14, axis=0)))
        self.assertEqual((result["timing"]["dropped"], result["not_compared"]["capture"]), (3, 2))
        damaged = np.delete(self.frames, 14, axis=0)
        damaged[9] = damaged[8]
        damaged[9, 20, 60, 1] += 1
        self.json("diff", "a.mkv", self.encode("c.mkv", damaged), code=1)

    def test_diff_takes_gaps_in_the_first_one_s_timestamps(self):
        gaps = ("-vf", "select='not(between(n,8,19))'", "-fps_mode", "vfr", "-c:v", "ffv1")
        self.encode("a.mkv", self.frames, *gaps)
        result = self.json("diff", "a.mkv", self.encode("b.mkv", self.frames))
        self.assertEqual((result["frames"], result["timing"]["dropped"]), (18, 12))

    def test_diff_of_folders_takes_no_doubled_picture_for_a_repeat(self):
        self.write_frames("a", self.frames[:8])
        self.write_frames("b", self.frames[[0, 1, 1, 3, 4, 6, 6, 7]])
        self.assertEqual(self.json("diff", "a", "b", code=1)["verdict"], "differs")

    def test_diff_finds_one_level_in_any_frame(self):
        self.encode("a.mkv", self.frames)
        for index in 0, 13, 29:
            frames = self.frames.copy()
            frames[index, 20, 60, 1] += 1
            result = self.json("diff", "a.mkv", self.encode("b.mkv", frames), code=1)
            self.assertEqual(
                (result["differing_pixels"], result["max_error"], result["worst"]["capture"]), (1, 1, index)
            )
        self.blitref("diff", "a.mkv", "b.mkv", "--tolerance", 1)
        self.blitref("diff", "a.mkv", "b.mkv", "--tolerance", 255, code=3)

    def test_diff_of_two_rates_and_of_a_lossy_copy(self):
        self.encode("a.mkv", self.frames)
        self.encode("half.mkv", self.frames[3::2], rate=30)
        self.assertEqual(
            self.json("diff", "a.mkv", "half.mkv")["timing"], {"offset": 3, "dropped": 0, "repeated": 0}
        )
        self.assertEqual(self.json("diff", "half.mkv", "a.mkv")["frames"], 14)
        lossy = self.json("diff", "a.mkv", self.encode("b.mp4", self.frames[5:], *h264(18)), code=1)
        self.assertEqual(lossy["timing"], {"offset": 5, "dropped": 0, "repeated": 0})

    def test_diff_does_not_align_away_steps_or_speed(self):
        self.encode("a.mkv", self.frames)
        self.assertIn(
            "under half",
            self.json("diff", "a.mkv", self.encode("b.mkv", self.frames[np.arange(30) // 4 * 4]), code=1)[
                "reason"
            ],
        )
        self.assertIn(
            "speed", self.json("diff", "a.mkv", self.encode("c.mkv", self.frames[::2]), code=1)["reason"]
        )
        self.assert_refused(["diff", "a.mkv", self.encode("d.mkv", self.frames[:, :16])], "64x32", "64x16")

    def test_each_way_to_store_pixels_gives_them_back(self):
        self.write_frames("a", self.frames[:4])
        for options in ("png rgb24", "png rgba", "png rgb48be", "ffv1 bgra", "rawvideo bgr24",
                        "utvideo gbrp"):
            with self.subTest(options):
                codec, pixels = options.split()
                self.encode("a.avi", self.frames[:4], "-c:v", codec, "-pix_fmt", pixels)
                self.blitref("diff", "a.avi", "a")

    def test_each_colour_matrix_is_taken_from_its_tag(self):
        self.write_frames("a", self.frames[:4])
        for matrix, tag, number in ("bt2020", "bt2020nc", 2020), ("smpte240m", "smpte240m", 240):
            self.encode("a.mkv", self.frames[:4], "-vf", f"scale=out_color_matrix={matrix},format=yuv444p",
                        "-colorspace", tag, "-c:v", "ffv1")
            self.assertEqual(self.json("motion", "a.mkv")["source"]["yuv"]["matrix"], number)
            self.blitref("diff", "a.mkv", "a", "--tolerance", 2)

    def test_sound_is_passed_over_and_is_no_video(self):
        sound = ("-f", "lavfi", "-i", "anullsrc=d=0.5")
        self.assertEqual(
            self.json("motion", self.encode("a.mkv", self.frames, *sound, "-c:v", "ffv1"))["frames"], 30)
        self.assert_refused(["motion", self.encode("b.mkv", self.frames, *sound, "-vn")], "holds no video")

    def test_an_archive_s_outputs_go_into_a_folder_or_take_an_extension(self):
        write_archive(self.dir / "a.pak", {"a": layout([])})
        for output, written in ("one", "one/0.mkv"), ("two/", "two/0.mkv"), ("three.png", "three/0.png"):
            self.blitref("render", "a.pak", "-t", 0, "-o", output)
            self.assertTrue((self.dir / written).exists(), written)
