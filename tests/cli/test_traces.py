"""apitrace captures: real ones against their driver's pictures, and small ones against sums by hand."""
import ctypes
import gzip
from pathlib import Path

import numpy as np
from PIL import Image

from support.command import CommandTest
from support.trace import (
    BLEND,
    FRAMEBUFFER,
    LIGHTING,
    ONE,
    ONE_MINUS_SRC_ALPHA,
    SCISSOR_TEST,
    SRC_ALPHA,
    TEXTURE_2D,
    Trace,
    snappy,
)

DATA = Path(__file__).parent.parent / "data" / "traces"
RED, GREEN, BLUE = [255, 0, 0], [0, 255, 0], [0, 0, 255]


def moving(frames=3, blend=ONE_MINUS_SRC_ALPHA, late=0, start=0):
    """A green sprite that moves two pixels a frame and fades in, over blue."""
    trace = Trace(32, 16)
    trace.texture(1, 2, 2, bytes(GREEN + [255]) * 4)
    trace.glEnable(TEXTURE_2D)
    trace.glEnable(BLEND)
    trace.glBlendFunc(SRC_ALPHA, blend)
    for frame in range(-start, frames):
        trace.clear(*BLUE)
        tick = max(frame - late, 0)
        if frame >= 0:
            trace.quad(2 * tick, 4, 2, 2, (255, 255, 255, 100 + 10 * tick))
        trace.swap()
    return trace


class TraceTest(CommandTest):
    def save(self, trace, name="game.trace"):
        return trace.save(self.dir / name)

    def frame(self, trace, t=0, code=0):
        self.blitref(
            "render",
            self.save(trace) if isinstance(trace, Trace) else trace,
            "-t",
            t,
            "-o",
            "out.png",
            code=code,
        )
        return self.read_picture("out.png")


class Drivers(TraceTest):
    def test_frames_are_what_the_driver_drew(self):
        for name, t in (("godot3", 19), ("imgui-d3d9", 20), ("sprites-d3d8", 15), ("keyed-d3d7", 11)):
            with self.subTest(name):
                drawn = np.asarray(Image.open(DATA / f"{name}.f{t}.png").convert("RGB"), int)
                off = np.abs(self.frame(DATA / f"{name}.trace", t) - drawn).max(axis=2) > 3
                self.assertLess(off.mean(), 0.001)
                self.blitref("verify", DATA / f"{name}.trace", DATA / f"{name}.f{t}.png", "-t", t)

    def test_a_fault_is_named_with_its_call_and_an_unknown_draw_may_hold_anything(self):
        trace = Trace(32, 16)
        trace.clear(*BLUE)
        trace.glEnable(LIGHTING)
        trace.quad(0, 0, 8, 8)
        trace.glDisable(LIGHTING)
        call = trace.quad(16, 4, 8, 8, GREEN + [255])
        trace.swap()
        shot = self.frame(trace, code=3).copy()
        shot[:8, :8] = RED
        self.blitref("verify", "game.trace", self.write_picture("shot.png", shot), "-t", 0, code=3)
        shot[4:12, 16:24] = BLUE
        found = self.json("verify", "game.trace", self.write_picture("shot.png", shot), "-t", 0, code=1)
        self.assertEqual((found["causes"][0]["cause"], found["causes"][0]["call"]), ("missing", call))

    def test_a_window_grows_to_hold_each_viewport(self):
        trace = Trace(32, 16)
        trace.glViewport(0, 0, 20, 20)
        trace.clear(*BLUE)
        trace.swap()
        self.assertEqual(self.frame(trace).shape, (20, 32, 3))


class Containers(TraceTest):
    def test_each_gives_the_same_frames(self):
        data = bytes(moving().data)
        out = ctypes.create_string_buffer(2 * len(data))
        size = ctypes.CDLL("libzstd.so.1").ZSTD_compress(
            out, ctypes.c_size_t(len(out)), data, ctypes.c_size_t(len(data)), 1
        )
        stored = (
            ((len(data) - 1) << 4 | 1 << 20).to_bytes(3, "little") + data + b"\3"
        )  # Brotli, not compressed
        expected = self.frame(moving(), 2)
        for packed in (gzip.compress(data[:99]) + gzip.compress(data[99:]), out.raw[:size], stored):
            (self.dir / "unnamed").write_bytes(packed)
            np.testing.assert_array_equal(self.frame("unnamed", 2), expected)

    def test_a_trace_that_is_cut_gives_its_whole_frames_and_says_so(self):
        (self.dir / "cut.trace").write_bytes(snappy(moving().data)[:-30])
        result = self.json("render", "cut.trace", "-o", "%d.png")
        self.assertEqual(result["frames"], 2)
        self.assertIn("cut off", str(result))

    def test_bad_files(self):
        whole = moving().data
        for data, part in (
            (snappy(b"\7" + whole[1:]), "version"),
            (snappy(whole + b"\x09"), "call "),
            (b"", "no frame"),
            (snappy(Trace().data), "no frame"),
            (b"at\4\0\0\0\x09\x01\x01\x01", "damaged"),
        ):
            (self.dir / "bad.trace").write_bytes(data)
            self.assert_refused(["render", "bad.trace", "-o", "%d.png"], "bad.trace", part)


class OpenGL(TraceTest):
    def test_blend_scissor_and_display_list(self):
        trace = Trace()
        trace.glNewList(1, 0x1300)
        trace.quad(0, 0, 8, 16, (255, 0, 0, 51))
        trace.glEndList()
        trace.clear(0, 0, 100)
        trace.glPushAttrib(0xFFFFF)
        trace.glEnable(BLEND)
        trace.glBlendFunc(SRC_ALPHA, ONE_MINUS_SRC_ALPHA)
        trace.glEnable(SCISSOR_TEST)
        trace.glScissor(0, 0, 16, 4)
        trace.glCallList(1)
        trace.glPopAttrib()
        trace.quad(15, 0, 1, 1, (0, 255, 0, 0))
        trace.swap()
        frame = self.frame(trace)
        self.assertEqual(
            [frame[y, x].tolist() for x, y in ((7, 12), (7, 11), (8, 12), (15, 0))],
            [[51, 0, 80], [0, 0, 100], [0, 0, 100], GREEN],
        )

    def test_a_render_target_keeps_its_picture_for_later_frames(self):
        trace = Trace()
        trace.texture(1, 16, 16, None)
        trace.glBindFramebuffer(FRAMEBUFFER, 1)
        trace.glFramebufferTexture2D(FRAMEBUFFER, 0x8CE0, TEXTURE_2D, 1, 0)
        trace.clear(*RED)
        trace.quad(0, 0, 16, 8, GREEN + [255])
        trace.glBindFramebuffer(FRAMEBUFFER, 0)
        trace.glEnable(TEXTURE_2D)
        for size in (16, 8):
            trace.clear(*BLUE)
            trace.quad(0, 0, size, size)
            trace.swap()
        self.assertEqual(self.frame(trace, 0)[[3, 7, 8], 0].tolist(), [RED, RED, GREEN])
        self.assertEqual(self.frame(trace, 1)[[3, 7, 8], 0].tolist(), [RED, GREEN, BLUE])

    def test_what_is_not_modelled_is_unknown_until_it_is_covered(self):
        trace = Trace()
        calls = []
        for covered in (False, True):
            trace.clear(*BLUE)
            trace.glEnable(LIGHTING)
            calls.append(trace.quad(0, 0, 8, 8))
            trace.glDisable(LIGHTING)
            trace.quad(0, 0, 8, 8 if covered else 4)
            trace.swap()
        said = str(self.json("render", self.save(trace), "-t", 0, "-o", "out.png", code=3))
        self.assertIn(f"call {calls[0]}: lighting is not modelled; 87.5% of frame 0", said)
        self.frame(trace, 1)

    def test_an_unknown_call_and_a_window_that_is_never_cleared_are_not_guessed(self):
        for start, part in (
            (lambda t: (t.clear(*BLUE), t.glSomethingNew()), "glSomethingNew"),
            (lambda t: 0, "cleared"),
        ):
            trace = Trace()
            start(trace)
            trace.quad(0, 0, 4, 4)
            trace.swap()
            self.assertIn(part, str(self.json("render", self.save(trace), "-t", 0, "-o", "out.png", code=3)))


class Shaders(TraceTest):
    def shaded(self, source, code=0):
        trace = Trace(4, 1)
        trace.texture(1, 2, 1, bytes([200, 100, 50, 255]) * 2)
        trace.shader("uniform sampler2D s;\n#define TEXEL texture2D(s, gl_TexCoord[0].xy)\n" + source)
        trace.clear(*BLUE)
        trace.quad(0, 0, 4, 1, (255, 255, 0, 255))
        trace.swap()
        return self.frame(trace, code=code)[0].tolist()

    def test_what_they_compute(self):
        for source, pixels in (
            ("void main() { gl_FragColor = TEXEL.bgra * gl_Color; }", [[50, 100, 0]] * 4),
            (
                "void main() { gl_FragColor = vec4(vec3(dot(TEXEL.rgb, vec3(.5, .2, 0))), 1); }",
                [[120] * 3] * 4,
            ),
            (
                "void main() { if (gl_FragCoord.x > 2.) discard; gl_FragColor = TEXEL; }",
                [[200, 100, 50]] * 2 + [BLUE] * 2,
            ),
            (
                "struct S { float a; int b[2]; };\n#define TWICE(x) (2 * (x))\n"
                "#if defined(TWICE) && TWICE(2) == 4\n"
                "void count(inout S v, float to) { for (int i = 0; i < 9; i++) {"
                " if (float(i) > to) break; v.b[1] += 7 / 2; } }\n"
                "#endif\nfloat pick(int n) {"
                " switch (n) { case 3: return 1.; default: break; } return 0.; }\n"
                "void main() { S v = S(0., int[2](0, 0)); count(v, gl_FragCoord.x);\n"
                "gl_FragColor = vec4(float(TWICE(TWICE(v.b[1]))) / 255.,"
                " mat2(0, 1, 1, 0) * vec2(pick(v.b[1]), 0), 1); }",
                [[12, 0, 255], [24, 0, 0], [36, 0, 0], [48, 0, 0]],
            ),
        ):
            with self.subTest(source):
                self.assertEqual(self.shaded(source), pixels)

    def test_one_that_never_ends_or_is_not_understood_is_unknown(self):
        for source in (
            "void main() { while (true) gl_FragColor.r += 1.; }",
            "void main() { main(); }",
            "void main() { ? }",
            "void main() { gl_FragColor = dFdx(TEXEL); }",
        ):
            self.assertEqual(self.shaded(source, code=3), [BLUE] * 4)


class Commands(TraceTest):
    def test_info_trace_and_explain_name_the_draw_and_its_call(self):
        path = self.save(moving())
        self.assertNotIn("(fill)", self.blitref("info", path).stdout)
        self.assertIn("'length': 3", str(self.json("info", path)))
        rows = [line.split(",") for line in self.blitref("trace", path).stdout.splitlines()[1:]]
        name = rows[0][1]
        self.assertRegex(name, "^tex[0-9a-f]{4}$")
        self.assertEqual(
            [(row[1], float(row[2]), float(row[3]), float(row[7])) for row in rows],
            [(name, 0, 4, 100), (name, 2, 4, 110), (name, 4, 4, 120)],
        )
        self.assertRegex(
            self.blitref("explain", path, "--pixel", "2,4", "-t", 1).stdout, name + r" \(call \d+"
        )

    def test_frames_with_other_draws_or_backgrounds_are_told_apart_and_found(self):
        trace = Trace()
        colors = [BLUE, RED, RED, RED, RED]
        for color, count in zip(colors, (0, 0, 1, 2, 1)):
            trace.clear(*color)
            for i in range(count):
                trace.quad(4 * i, 0, 4, 4, GREEN + [255])
            trace.swap()
        self.blitref("render", self.save(trace), "-o", "%d.png", "--threads", 1)
        for t in range(len(colors)):
            np.testing.assert_array_equal(self.read_picture(f"{t}.png"), self.frame("game.trace", t))
        self.assertIn("t=3", self.blitref("verify", "game.trace", "3.png").stdout)

    def test_an_exported_frame_renders_the_same_bytes(self):
        for name, t in (("imgui-d3d9", 20), ("sprites-d3d8", 7)):
            self.blitref("export", DATA / f"{name}.trace", "-t", t, "-o", f"{name}.json")
            np.testing.assert_array_equal(self.frame(f"{name}.json"), self.frame(DATA / f"{name}.trace", t))
        self.assert_refused(["export", DATA / "sprites-d3d8.trace", "-o", "all.json"], "-t")


class Draws(TraceTest):
    def setUp(self):
        super().setUp()
        self.write_picture("green.png", np.full((2, 2, 4), GREEN + [255], np.uint8))
        self.write_scene(
            size=[32, 16],
            background="#0000ff",
            sprites={"green": {"file": "green.png"}},
            elements=[
                {
                    "name": "dot",
                    "sprite": "green",
                    "keys": [
                        {"t": 0, "x": 0, "y": 4, "alpha": 100},
                        {"t": 10, "x": 20, "y": 4, "alpha": 200},
                    ],
                }
            ],
        )

    def causes(self, reference, trace, code=1):
        found = self.json("verify", reference, self.save(trace), code=code)["causes"]
        return [(cause["cause"], cause["element"]) for cause in found]

    def test_a_right_port_passes_even_after_a_lead_in(self):
        self.assertEqual(self.causes("scene.json", moving(11, start=3), code=0), [])

    def test_too_little_of_the_timeline_is_undetermined(self):
        self.assertEqual(self.causes("scene.json", moving(2), code=3), [])

    def test_a_wrong_field_is_named_with_its_call(self):
        self.assertEqual(self.causes("scene.json", moving(11, blend=ONE)), [("blend", "dot")])
        self.assertRegex(
            self.blitref("verify", "scene.json", "game.trace", code=1).stdout, r"call \d+.*add.*over"
        )

    def test_two_traces(self):
        reference = self.save(moving(), "a.trace")
        self.assertEqual(self.causes(reference, moving(), code=0), [])
        self.assertEqual(self.causes(reference, moving(blend=ONE))[0][0], "blend")
        self.blitref("diff", reference, "game.trace", code=1)
