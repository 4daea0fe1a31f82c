"""`render`: its outputs, and its pixels against a GPU's."""

import os
import pty
import signal
import subprocess
import time

import numpy as np

from support.command import BLITREF, DATA, ROOT, CommandTest

CAPTURES = DATA / "captures"
TITLE = ROOT / "examples" / "title" / "scene.json"


def fading(*keys):
    return [{"name": "fade", "fill": [8, 8], "keys": [{"t": t, "alpha": alpha} for t, alpha in keys]}]


class RenderTest(CommandTest):
    def test_a_correct_gpu_lies_as_near_as_was_measured(self):
        for number, tick in enumerate((10, 30, 100)):
            self.blitref("render", CAPTURES / "scene.json", "-t", tick, "-o", "frame.png")
            error = self.read_picture(CAPTURES / f"capture-0{number}.png") - self.read_picture("frame.png")
            self.assertGreaterEqual(error.min(), -1)
            self.assertLessEqual(error.max(), 4)
            self.assertTrue(0.57 < (error == 0).all(axis=2).mean() < 0.70)

    def test_every_output_path_and_thread_count_gives_the_same_bytes(self):
        frames = [CAPTURES / "scene.json", "--frames", "18:21"]
        raw = self.blitref("render", *frames, "-o", "-", binary=True, env={"BLITREF_CPU": "scalar"}).stdout
        want = np.frombuffer(raw, np.uint8).reshape(4, 360, 640, 3)
        for threads in (1, 3):
            self.assertEqual(
                self.blitref("render", *frames, "-o", "-", "--threads", threads, binary=True).stdout, raw)
            self.blitref("render", *frames, "-o", f"new/{threads}/%04d.PNG", "--threads", threads)
            for i in range(4):
                np.testing.assert_array_equal(self.read_picture(f"new/{threads}/00{18 + i}.PNG"), want[i])
        self.assertFalse(np.array_equal(want[0], want[1]))

    def test_a_hold_is_counted_and_still_written(self):
        scene = self.write_scene(elements=fading((0, 0), (2, 200), (1500, 200), (1501, 0)))
        result = self.json("render", scene, "-o", "100% done/f%d.png")
        self.assertEqual((result["frames"], result["frozen"]), (1502, 1498))
        self.assertEqual(len(list((self.dir / "100% done").iterdir())), 1502)
        self.assertEqual(
            [self.read_picture(f"100% done/f{i}.png")[0, 0, 0] for i in (0, 1, 2, 1024, 1500, 1501)],
            [0, 100, 200, 200, 200, 0])

    def test_the_sheet_spreads_over_the_timeline(self):
        scene = self.write_scene(size=[640, 320], elements=[{
            **fading((0, 0), (30, 240))[0], "fill": [640, 320]
        }])
        self.blitref("render", scene, "--sheet", "--cells", 4, "-o", "sheet.png")
        sheet = self.read_picture("sheet.png")[..., 0]
        height, width = sheet.shape
        self.assertEqual([sheet[height * y // 4, width * x // 4] for y in (1, 3) for x in (1, 3)],
                         [0, 80, 160, 240])

    def test_bad_arguments(self):
        scene = self.write_scene(elements=fading((0, 0), (9, 255)))
        self.assert_refused(["render", scene, "-o", "x.png"], "10 frames", "-t")
        self.assert_refused(["render", scene, "-t", 1, "-o", "x.tiff"], "x.tiff")
        self.assert_refused(["render", scene, "-t", "1,5", "-o", "x.png"], "--time", "1,5")
        self.assert_refused(["render", scene, "--frames", "5:2", "-o", "-"], "before the first")
        self.assert_refused(["render", scene, "--frmaes", "1:2"], "did you mean --frames")
        self.assert_refused(["render", scene], "-o")
        self.assert_refused(["rendr"], '"render"')
        self.assert_refused(["render", scene, "-o", "-"], "BLITREF_CPU", "avx2", env={"BLITREF_CPU": "avx3"})
        self.assertEqual(os.listdir(self.dir), [scene])

    def test_an_output_never_replaces_an_input(self):
        self.write_picture("1.png", [[[1, 2, 3]]])
        before = (self.dir / "1.png").read_bytes()
        scene = self.write_scene(length=3, sprites={"s": {"file": "1.png"}})
        for output in (["-t", 0, "-o", "./1.png"], ["-o", "%d.png"], ["--sheet", "-o", "1.png"]):
            self.assert_refused(["render", scene, *output], "is an input")
        self.assertEqual((self.dir / "1.png").read_bytes(), before)
        self.assertEqual(sorted(os.listdir(self.dir)), ["1.png", scene])

    def test_a_full_disk_is_an_error_and_a_closed_pipe_is_quiet(self):
        command = [BLITREF, "render", TITLE, "-o", "-"]
        with open("/dev/full", "wb") as full:
            done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
        self.assertEqual(done.returncode, 2)
        self.assertIn("No space", done.stderr)
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
            process.stdout.close()
            self.assertEqual(process.stderr.read(), b"")

    def test_ctrl_c_leaves_only_whole_files(self):
        with subprocess.Popen([BLITREF, "render", TITLE, "-o", "%d.png"], cwd=self.dir,
                              preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as process:
            while not os.listdir(self.dir) and process.poll() is None:
                time.sleep(0.001)
            process.send_signal(signal.SIGINT)
        self.assertEqual(process.returncode, -signal.SIGINT)
        for name in os.listdir(self.dir):
            self.assertRegex(name, r"^\d+\.png$")
            self.assertEqual(self.read_picture(name).shape, (720, 1280, 3))

    def test_progress_shows_on_a_terminal_only(self):
        scene = self.write_scene(length=5)
        self.assertEqual(self.blitref("render", scene, "-o", "%d.png").stderr, "")
        ours, theirs = pty.openpty()
        subprocess.run([BLITREF, "render", scene, "-o", "%d.png"], cwd=self.dir, stdout=theirs, stderr=theirs,
                       check=True)
        self.assertIn(b"frame 1 of 5", os.read(ours, 1000))
        os.close(ours)
        os.close(theirs)
