"""`verify` on a second renderer: the OpenGL ES port, on llvmpipe."""

import itertools
import json
import re

import numpy as np

from support.command import DATA, CommandTest
from support.port import port

CAPTURES = DATA / "captures"
SCENE = CAPTURES / "scene.json"

# The switch that repeats each mistaken capture of the real GPU, from capture-03 on.
AS_ON_THE_GPU = [
    "blend@logo_glow", "missing@shine", "alpha=150@flare_right", "offset=2,-1@logo", "half-pixel=0.5,0.5",
    "filter@badge", "premultiplied-twice", "not-premultiplied@plate", "linear-light", "hold", "clock=-3",
    "order=1@plate", "rotation@spinner", "pivot@flare_left", "key-by-color@icon", "key-ignored@icon",
    "channel-swap", "limited-range",
]

# Other elements and amounts than the GPU's, at another time. The target is what must be named.
MISTAKES = [
    "blend@spinner", "missing@badge", "alpha=90@bar", "tint@flare_right", "offset=-5,3@badge",
    "scale=1.2,1.2@logo", "rotation=7@badge", "pivot@spinner", "flip=x@logo", "order=front@logo_glow",
    "filter@icon", "wrap@badge", "half-pixel", "premultiplied-twice@logo", "not-premultiplied@logo",
    "alpha-128", "alpha-test=100@logo_glow", "key-ignored@icon", "key-by-color@icon", "palette@icon",
    "hold@flare_left", "easing=in@flare_left", "clock=4", "linear-light", "gamma=1.2", "channel-swap=gbr",
    "limited-range=stretched", "frame-flip", "16-bit=555-shifted",
]


def expected(mistake):
    switch, _, element = mistake.partition("@")
    return switch.partition("=")[0].removeprefix("frame-"), element or None


class PortTest(CommandTest):
    def draw(self, t, *options, mistakes=()):
        port(SCENE, "-t", t, *options, *(f"-m{mistake}" for mistake in mistakes), "-o", self.dir / "port.png")
        return "port.png"

    def causes(self, t, *mistakes):
        result = self.json("verify", SCENE, self.draw(t, mistakes=mistakes), "-t", t, code=1)
        return [(cause["cause"], cause["element"]) for cause in result["causes"]]

    def test_it_draws_what_the_real_gpu_drew(self):
        cases = json.loads((CAPTURES / "cases.json").read_text())
        for case, mistakes in zip(cases, [[]] * 3 + [[mistake] for mistake in AS_ON_THE_GPU], strict=True):
            with self.subTest(case["file"]):
                drawn = self.read_picture(self.draw(case["frame"], "--y-down", mistakes=mistakes))
                error = np.abs(drawn - self.read_picture(CAPTURES / case["file"]))
                # Half a pixel puts nearest samples between texels, where drivers choose differently.
                ties = 200 if case.get("cause") == "half-pixel" else 0
                self.assertLessEqual((error.max(axis=2) > 3).sum(), ties)

    def test_correct_ports_pass(self):
        styles = [[], ["--float-color"], ["--straight"], ["--y-down"], ["--float-color", "--straight"]]
        for t, style in zip([0, 3, 7.5, 12, 19, 27, 44, 58, 91, 119], itertools.cycle(styles)):
            with self.subTest(t=t, style=style):
                result = self.json("verify", SCENE, self.draw(t, *style), "-t", t)
                self.assertEqual(result["verdict"], "match")

    def test_each_mistake_is_named(self):
        switches = re.findall(r"^  ([a-z0-9][a-z0-9-]+) ", port("--help").decode(), re.MULTILINE)
        self.assertEqual([re.split("[=@]", mistake)[0] for mistake in MISTAKES], switches)
        for mistake in MISTAKES:
            with self.subTest(mistake):
                self.assertEqual(self.causes(26, mistake)[0], expected(mistake))

    def test_a_mistake_of_a_class_is_said_once(self):
        self.assertEqual(self.causes(26, "blend=over@:add"), [("blend", None)])

    def test_three_mistakes_are_all_named(self):
        mistakes = ["blend@flare_right", "offset=3,0@badge", "key-ignored@icon"]
        self.assertCountEqual(self.causes(26, *mistakes)[:3], map(expected, mistakes))

    def test_frames_follow_the_clock_options(self):
        def frames(*options):
            return np.frombuffer(port(SCENE, *options, "-o", "-"), dtype=np.uint8).reshape(-1, 360, 640, 3)

        plain = frames("--frames", "0:8")
        self.assertTrue((plain[5] == self.read_picture(self.draw(5))).all())
        self.assertTrue((frames("--frames", "1:4", "--speed", "2") == plain[2::2]).all())
        self.assertTrue((frames("--frames", "2:5", "--every", "4") == plain[[0, 0, 4, 4]]).all())
