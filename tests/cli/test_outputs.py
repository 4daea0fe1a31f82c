"""Every command that writes, on a full disk, under Ctrl-C, aimed at its own input, and into a closed pipe."""

import fcntl
import json
import os
import resource
import shutil
import signal
import subprocess

from support import direct3d
from support.command import BLITREF, DATA, ROOT, CommandTest

RENDERS = ["x.png", "%d.png", "x.mkv", "x.mp4", "x.webm", "x.gif", "x.apng", "x.html"]
CHECKS = [
    "verify scene.json frames/2.png -t 1",
    "verify scene.json frames",
    "diff frames/1.png frames/2.png",
    "suite suite.json",
    "motion frames",
    "fit alphas.txt",
]
# Each command, the name of its output, and a file that it reads but is not given by name if there is one.
WRITERS = [
    *((f"render scene.json {'-t 0' * (name == 'x.png')} -o", name, "colour.png") for name in RENDERS),
    ("render scene.json --sheet -o", "x.png", "colour.png"),
    ("export scene.json -o", "x.json", "colour.png"),
    ("export demo_halo.t32 -o", "x.png", "demo_halo.t32"),
    ("diff frames/1.png frames/2.png -o", "x.png", "frames/2.png"),
    ("suite suite.json --junit", "x.xml", "frames/2.png"),
    ("contract import probe.json -o", "x.json", "probe.json"),
    ("contract vectors -o", "x.json", None),
    *((f"{check} {option}", name, "alphas.txt" if "fit" in check else "frames/2.png")
      for check in CHECKS for option, name in (("--report", "x.html"), ("--receipt", "x.json"))),
    ("suite suite.json --junit /dev/null --report", "x.html", "frames/2.png"),
    ("trace scene.json --receipt", "x.json", "colour.png"),
    ("explain scene.json -t 0 --pixel 5,7 --receipt", "x.json", "colour.png"),
]


def files_in(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


class Outputs(CommandTest):
    @classmethod
    def setUpClass(cls):
        cls.probe = json.dumps(direct3d.receipt(direct3d.device("drop")))

    def setUp(self):
        super().setUp()
        shutil.copytree(DATA / "small", self.dir, dirs_exist_ok=True)
        shutil.copy(ROOT / "examples/splash/alphas.txt", self.dir)
        shutil.copy(DATA / "sylpheed/python/ring.t32", self.dir / "demo_halo.t32")
        (self.dir / "probe.json").write_text(self.probe)
        (self.dir / "suite.json").write_text('[{"scene": "scene.json", "capture": "frames/2.png", "t": 2}]')
        self.blitref("render", "scene.json", "-o", "frames/%d.png")
        self.out = self.dir / "out"

    def each_writer(self):
        for command, name, source in WRITERS:
            shutil.rmtree(self.out, ignore_errors=True)
            self.out.mkdir()
            yield [*command.split(), f"out/{name}"], self.out / name.replace("%d", "0"), source

    def start(self, args, prepare=None, stdout=subprocess.DEVNULL, **options):
        return subprocess.run([BLITREF, *args], cwd=self.dir, preexec_fn=prepare, stdout=stdout,
                              stderr=subprocess.PIPE, text=True, **options)

    def test_a_full_disk_leaves_the_old_file(self):
        # A coverage build could not write its counts either: it would cut them short, and say so.
        uncounted = {**os.environ, "GCOV_PREFIX": str(self.dir / "counts"), "GCOV_ERROR_FILE": os.devnull}
        for args, output, _ in self.each_writer():
            with self.subTest(args):
                output.write_bytes(b"old")
                done = self.start(args, lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (64, 64)),
                                  env=uncounted)
                self.assertEqual(done.returncode, 2, done.stderr)
                self.assertRegex(done.stderr, r"\Ablitref: .*out/.*File too large\n\Z")
                self.assertEqual(files_in(self.out), {output.name: b"old"})

    def interrupt_at_first_file(self):
        """Has the kernel send SIGINT as soon as a file is made in the folder."""
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        folder = os.open(self.out, os.O_RDONLY)
        os.set_inheritable(folder, True)
        fcntl.fcntl(folder, fcntl.F_SETSIG, signal.SIGINT)
        fcntl.fcntl(folder, fcntl.F_NOTIFY, fcntl.DN_CREATE)

    def test_ctrl_c_leaves_no_part_of_a_file(self):
        for args, _, _ in self.each_writer():
            with self.subTest(args):
                done = self.start(args, self.interrupt_at_first_file, close_fds=False)
                self.assertEqual((done.returncode, done.stderr), (-signal.SIGINT, ""))
                left = files_in(self.out)
                if left:
                    self.start(args)
                for name, content in left.items():
                    self.assertNotIn(".part", name)
                    if "suite" not in args:  # its outputs hold the time that it took
                        self.assertEqual(content, (self.out / name).read_bytes(), name)

    def test_ctrl_c_does_not_wait_for_work_that_writes_nothing(self):
        scene = self.write_scene(size=[1280, 720], elements=[{"name": "a", "fill": [4, 4]}])
        for args in ["verify", scene, "-"], ["trace", scene, "--element", "a", "--from", "-"]:
            with subprocess.Popen([BLITREF, *args], cwd=self.dir, stdin=subprocess.PIPE, bufsize=0,
                                  preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as process:
                # More than a frame and a pipe hold, and less than two frames.
                process.stdin.write(bytes(5_000_000))
                process.send_signal(signal.SIGINT)
                self.assertEqual(process.wait(60), -signal.SIGINT)

    def test_no_input_is_replaced_under_another_name(self):
        for args, output, source in self.each_writer():
            with self.subTest(args):
                if source:
                    output.symlink_to(self.dir / source)
                    before = output.read_bytes()
                    done = self.start(args)
                    after = output.read_bytes()
                    output.write_bytes(before)
                    self.assertEqual((done.returncode, after), (2, before))
                    self.assertIn("input", done.stderr)

    def test_a_closed_pipe_is_quiet_even_if_the_parent_ignores_its_signal(self):
        commands = [*CHECKS, "render scene.json -o -", "trace scene.json", "info scene.json --json",
                    "explain scene.json -t 0 --pixel 5,7", "contract vectors", "--help"]
        for command in commands:
            with self.subTest(command):
                reading, writing = os.pipe()
                os.close(reading)
                done = self.start(command.split(), stdout=writing, restore_signals=False)
                os.close(writing)
                self.assertEqual((done.returncode, done.stderr), (-signal.SIGPIPE, ""))
