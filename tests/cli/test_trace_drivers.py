"""What real programs do, and what correct drivers may make of it: each kind in a trace of a few calls."""
import struct

import numpy as np

from support.command import CommandTest
from support.trace import (
    BLEND, DEPTH_TEST, FRAMEBUFFER, LIGHTING, LINE_SMOOTH, QUADS, RGBA, TEXTURE_2D, UNSIGNED_BYTE, Trace,
    number)

RED, GREEN, BLUE, WHITE = [255, 0, 0], [0, 255, 0], [0, 0, 255], [255, 255, 255]


def cleared(color=(0, 0, 0), width=16, height=16):
    trace = Trace(width, height)
    trace.clear(*color)
    return trace


class TraceTest(CommandTest):
    def frame(self, trace, t=0, *options, code=0):
        trace.save(self.dir / "game.trace")
        self.blitref("render", "game.trace", "-t", t, "-o", "out.png", *options, code=code)
        return self.read_picture("out.png").copy()

    def verify(self, shot, *options, code=0):
        return self.json("verify", "game.trace", self.write_picture("shot.png", shot), *options, code=code)


class Freedoms(TraceTest):
    def test_a_colour_between_two_levels_may_be_either(self):
        trace = Trace()
        trace.glClearColor(0.5, 0.5, 0.5, 1.0)
        trace.glClear(0x4000)
        trace.glColor3f(0.3, 0.3, 0.3)
        trace.glRecti(0, 0, 8, 8)
        trace.quad(8, 8, 8, 8, (77, 77, 77, 255))
        trace.swap()
        shot = self.frame(trace)
        shot[shot == 128], shot[:8, :8] = 127, 76
        self.verify(shot, "-t", 0)
        shot[8:, 8:] = 76
        self.verify(shot, "-t", 0, code=1)

    def test_a_quad_may_be_cut_along_either_diagonal(self):
        def gradient(mode, order):
            trace = cleared()
            trace.glBegin(mode)
            for corner in order:
                trace.glColor3ub(*(RED, GREEN, BLUE, WHITE)[corner])
                trace.glVertex2i(*((0, 0), (16, 0), (16, 16), (0, 16))[corner])
            trace.glEnd()
            trace.swap()
            return self.frame(trace)

        fanned = gradient(4, (0, 1, 2, 0, 2, 3))
        gradient(4, (0, 1, 3, 1, 2, 3))
        self.verify(fanned, "-t", 0, code=1)
        gradient(QUADS, range(4))
        self.verify(fanned, "-t", 0)

    def test_a_smooth_line_may_be_sharp_or_soft_but_not_elsewhere_or_missing(self):
        trace = cleared()
        trace.blend()
        trace.glEnable(LINE_SMOOTH)
        trace.line(0, 4.25, 16, 4.25)
        trace.swap()
        self.assertEqual(self.frame(trace)[2:6, 8, 0].tolist(), [0, 64, 191, 0])
        for rows, code in (({4: 255}, 0), ({3: 90, 4: 140, 5: 20}, 0), ({7: 255}, 1), ({}, 1)):
            shot = np.zeros((16, 16, 3), np.uint8)
            for row, level in rows.items():
                shot[row] = level
            self.verify(shot, "-t", 0, code=code)

    def test_a_multisampled_or_smooth_edge_may_cover_any_share_of_a_pixel_that_it_crosses(self):
        for samples, smooth, code in ((4, False, 0), (0, True, 0), (0, False, 1)):
            trace = Trace(samples=samples)
            trace.clear(0, 0, 0)
            if smooth:
                trace.glEnable(0xB41)
            trace.quad(2.25, 0, 8, 16)
            trace.swap()
            shot = self.frame(trace)
            shot[:, 2], shot[:, 10] = 191, 64
            self.verify(shot, "-t", 0, code=code)
            shot[:, 11] = 64
            self.verify(shot, "-t", 0, code=1)

    def test_a_smooth_line_of_no_length_may_leave_a_dot(self):
        trace = cleared()
        trace.glEnable(LINE_SMOOTH)
        trace.line(4.5, 4.5, 4.5, 4.5)
        trace.quad(8, 8, 4, 4)
        trace.swap()
        shot = self.frame(trace)
        for x, code in (4, 0), (9, 1):
            shot[4, x] = 255
            self.verify(shot, "-t", 0, code=code)

    def test_the_outline_of_a_polygon_is_unknown_to_its_full_width(self):
        trace = cleared()
        trace.glPolygonMode(0x408, 0x1B01)
        trace.glLineWidth(3.0)
        trace.quad(4, 4, 4, 4)
        trace.swap()
        shot = self.frame(trace, code=3)
        shot[3, 3:9] = 255
        self.verify(shot, "-t", 0, code=3)

    def test_a_position_made_of_a_sines_last_bits_is_unknown(self):
        for offset, code in ("sin(gl_Vertex.x) * .1", 0), ("fract(sin(gl_Vertex.x + 1.) * 43758.5) * .5", 3):
            trace = cleared()
            trace.shader(f"void main() {{ gl_Position = ftransform(); gl_Position.y += {offset};"
                         "gl_FrontColor = gl_Color; }", stage=0x8B31)
            trace.quad(2, 6, 4, 4)
            trace.swap()
            shot = self.frame(trace, code=code)
            shot[8, 15] = 255
            self.verify(shot, "-t", 0, code=1)

    def test_srgb_in_a_window_that_did_not_ask_for_it_is_an_assumption(self):
        trace = Trace()
        trace.glEnable(0x8DB9)
        trace.clear(51, 51, 51)
        trace.swap()
        self.assertEqual(self.frame(trace, 0, "--assume", "window-srgb=no")[0, 0, 0], 51)
        self.assertEqual(self.frame(trace)[0, 0, 0], 124)
        self.assertIn("window-srgb=yes", self.blitref("render", "game.trace", "-o", "%d.png").stderr)

    def test_a_wide_line_may_hang_over_the_viewport(self):
        trace = cleared()
        trace.glViewport(0, 0, 8, 16)
        trace.glLineWidth(3.0)
        trace.line(15, 0, 15, 16)
        trace.swap()
        shot = self.frame(trace)
        self.assertEqual(shot[8, 5:10, 0].tolist(), [0, 255, 255, 0, 0])
        shot[:, 8] = 255
        self.verify(shot, "-t", 0)
        shot[:, 12] = 255
        self.verify(shot, "-t", 0, code=1)

    def test_an_anisotropic_filter_may_blur(self):
        for anisotropy, code in ((8, 0), (1, 1)):
            trace = cleared()
            trace.texture(1, 16, 16, (bytes([0, 0, 0, 255]) * 8 + bytes([255] * 32)) * 16)
            trace.glTexParameteri(TEXTURE_2D, 0x84FE, anisotropy)
            trace.glEnable(TEXTURE_2D)
            trace.quad(0, 0, 16, 16)
            trace.swap()
            shot = self.frame(trace)
            shot[:, 7], shot[:, 8] = 40, 215
            self.verify(shot, "-t", 0, code=code)

    def test_state_that_changes_nothing_leaves_a_draw_known(self):
        for units, x, size, code in ((0.0, 0, 8, 0), (1.0, 0, 8, 3), (0.0, 0, 1e12, 3), (0.0, 1e12, 1e12, 0)):
            trace = cleared()
            trace.glEnable(DEPTH_TEST)
            trace.glEnable(0x8037)
            trace.glPolygonOffset(0.0, units)
            trace.call("glPointParameterf", (0x8DA0, float(0x8CA1)))
            trace.quad(x, 0, size, 8)
            trace.swap()
            self.frame(trace, code=code)

    def test_a_shader_may_count_rows_from_the_top(self):
        trace = cleared(width=1, height=4)
        trace.shader("layout(origin_upper_left, pixel_center_integer) in vec4 gl_FragCoord;"
                     "void main() { gl_FragColor = vec4(gl_FragCoord.y / 255.); }")
        trace.quad(0, 0, 1, 4)
        trace.swap()
        self.assertEqual(self.frame(trace)[:, 0, 0].tolist(), [0, 1, 2, 3])


class Windows(TraceTest):
    def trail(self, frames):
        """It clears once, and then draws only what has changed."""
        trace = cleared(BLUE)
        trace.blend()
        for frame in range(frames):
            trace.quad(0, 8, 16, 8, (255, 0, 0, 40))
            trace.quad(frame % 16, frame // 16, 1, 1, GREEN + [255])
            trace.swap()
        return trace

    def test_a_window_that_kept_its_picture_matches_and_one_that_did_not_is_undetermined(self):
        for t in (3, 60):
            shot = self.frame(self.trail(64), t, "--assume", "back-buffer=kept")
            self.assertEqual(shot[:8].reshape(-1, 3).tolist(), [GREEN] * (t + 1) + [BLUE] * (127 - t))
            self.assertIn("back-buffer", str(self.verify(shot, "-t", t)["caveats"]))
            self.assertEqual(self.verify(shot)["verdict"], "match")
            shot[7, 15] = 0
            self.verify(shot, "-t", t, code=3)
        self.frame(self.trail(4), 3, code=3)

    def test_a_viewport_may_hang_over_the_window(self):
        for viewport in ((12, 12, 8, 8), (0, -4, 16, 24)):
            trace = cleared(BLUE)
            trace.glViewport(*viewport)
            trace.quad(0, 0, 16, 16)
            trace.swap()
            self.assertEqual(self.frame(trace).shape, (16, 16, 3))

    def test_a_screenshot_settles_the_size_of_a_window_that_shrank(self):
        def menu(size):
            trace = Trace(size, size)
            trace.glViewport(0, 0, 16, 16)
            trace.clear(*BLUE)
            trace.quad(0, 0, size / 2, size / 4)
            trace.swap()
            return self.frame(trace)

        shot = menu(16)
        self.assertEqual(menu(24).shape, (24, 24, 3))
        self.verify(shot)
        shot[:4, :8] = BLUE
        self.verify(shot, "-t", 0, code=1)

    def test_a_frame_with_nothing_drawn_or_of_another_size_excuses_no_screenshot(self):
        trace = Trace(8, 8)
        trace.clear(*RED)
        trace.swap()
        trace.glViewport(0, 0, 16, 16)
        trace.swap()
        for _ in range(2):
            trace.clear(*BLUE)
            trace.quad(0, 0, 4, 4)
            trace.swap()
        self.assertEqual(self.frame(trace, 0).shape, (8, 8, 3))
        shot = self.frame(trace, 2)
        shot[12:, 12:] = np.random.default_rng(1).integers(0, 256, (4, 4, 3))
        self.verify(shot, code=1)

    def test_a_fault_with_no_name_beside_an_unknown_draw_differs(self):
        trace = cleared(BLUE)
        trace.glEnable(LIGHTING)
        trace.quad(0, 0, 8, 8)
        trace.swap()
        shot = self.frame(trace, code=3)
        shot[12, 12] = RED
        self.verify(shot, "-t", 0, code=1)

    def test_no_cause_explains_a_draw_by_putting_it_under_an_unknown_one(self):
        trace = Trace()
        trace.quad(0, 0, 4, 4)
        trace.quad(8, 8, 4, 4)
        trace.swap()
        self.frame(trace, code=3)
        noise = np.random.default_rng(1).integers(0, 200, (16, 16, 3))
        self.assertNotIn("order", [cause["cause"] for cause in self.verify(noise, "-t", 0, code=1)["causes"]])

    def test_an_unknown_window_that_is_covered_is_no_excuse_for_a_missing_draw(self):
        trace = Trace()
        trace.blend()
        trace.texture(1, 1, 2, bytes([200, 200, 200, 255]) * 2)
        trace.glEnable(TEXTURE_2D)
        trace.quad(0, 0, 16, 8)
        trace.quad(0, 8, 16, 8)
        trace.swap()
        causes = self.verify(self.frame(trace) // 2, "-t", 0, code=1)["causes"]
        self.assertNotIn("missing", [cause["cause"] for cause in causes])

    def test_a_target_that_is_never_cleared_keeps_only_what_still_shows(self):
        for alpha, draws in ((255, 1), (254, 5)):
            trace = Trace()
            trace.texture(1, 16, 16, None)
            for _ in range(5):
                trace.glBindFramebuffer(FRAMEBUFFER, 1)
                trace.glFramebufferTexture2D(FRAMEBUFFER, 0x8CE0, TEXTURE_2D, 1, 0)
                trace.glDisable(TEXTURE_2D)
                trace.blend()
                trace.quad(0, 0, 16, 16, (9, 9, 9, alpha))
                trace.glBindFramebuffer(FRAMEBUFFER, 0)
                trace.glEnable(TEXTURE_2D)
                trace.glDisable(BLEND)
                trace.quad(0, 0, 16, 16)
                trace.swap()
            self.frame(trace, 4)
            said = self.blitref("explain", "game.trace", "-t", 4, "--pixel", "1,1").stdout
            self.assertEqual(said.count("(call "), draws)

    def test_hidden_draws_that_wrote_depths_go_too_and_a_test_that_needs_them_is_unknown(self):
        trace = Trace()
        trace.texture(1, 16, 16, None)
        trace.glBindFramebuffer(FRAMEBUFFER, 1)
        trace.glFramebufferTexture2D(FRAMEBUFFER, 0x8CE0, TEXTURE_2D, 1, 0)
        trace.glFramebufferRenderbuffer(FRAMEBUFFER, 0x8D00, 0x8D41, 1)
        trace.glClear(0x4100)
        for tested in True, False, False, True:
            trace.glBindFramebuffer(FRAMEBUFFER, 1)
            trace.quad(0, 0, 16, 16, BLUE + [255])
            if tested:
                trace.glEnable(DEPTH_TEST)
                trace.quad(0, 0, 4, 4)
                trace.glDisable(DEPTH_TEST)
            trace.glBindFramebuffer(0x8CA9, 0)
            trace.glBlitFramebuffer(0, 0, 16, 16, 0, 0, 16, 16, 0x4000, 0x2600)
            trace.swap()
        self.frame(trace, 2)
        said = self.blitref("explain", "game.trace", "-t", 2, "--pixel", "1,1").stdout
        self.assertEqual(said.count("(call "), 1)
        said = self.blitref("render", "game.trace", "-o", "%d.png", code=3).stderr
        self.assertRegex(said, "what an earlier frame left .* of frame 3 ")


class Reading(TraceTest):
    def test_one_frame_is_the_same_alone_even_where_it_copies_an_earlier_window(self):
        trace = cleared(RED)
        trace.quad(0, 0, 8, 8, GREEN + [255])
        trace.texture(1, 16, 16, None)
        trace.glCopyTexSubImage2D(TEXTURE_2D, 0, 0, 0, 0, 0, 16, 16)
        trace.swap()
        trace.glEnable(TEXTURE_2D)
        trace.quad(0, 0, 16, 16)
        trace.swap()
        for t in (1, 99):
            self.assertEqual(self.frame(trace, t)[[0, 15], 0].tolist(), [RED, GREEN])

    def test_a_clip_plane_stays_where_the_modelview_matrix_put_it(self):
        trace = cleared()
        trace.glMatrixMode(0x1700)
        trace.glTranslatef(4.0, 0.0, 0.0)
        trace.glClipPlane(0x3001, [-1.0, 0.0, 0.0, 2.0])
        trace.glLoadIdentity()
        trace.glEnable(0x3001)
        trace.quad(0, 0, 16, 16)
        trace.swap()
        self.assertEqual(self.frame(trace)[8, :, 0].tolist(), [255] * 6 + [0] * 10)

    def test_a_member_of_a_uniform_block_may_have_an_offset(self):
        trace = cleared()
        trace.shader("layout(std140, binding = 0) uniform B { float a; layout(offset = 12) float b; };"
                     "void main() { gl_FragColor = vec4(a, b, 0, 1); }")
        trace.glBindBufferBase(0x8A11, 0, 1)
        trace.glBufferData(0x8A11, 16, struct.pack("<4f", 0.2, 0, 0, 0.4), 0x88E4)
        trace.quad(0, 0, 16, 16)
        trace.swap()
        self.assertEqual(self.frame(trace)[0, 0].tolist(), [51, 102, 0])

    def test_swapped_bytes_reverse_a_packed_texel(self):
        for swaps, color in (0, [4, 3, 2]), (1, [1, 2, 3]):
            trace = cleared()
            trace.texture(1, 1, 1, None)
            trace.glPixelStorei(0xCF0, swaps)
            trace.glTexSubImage2D(TEXTURE_2D, 0, 0, 0, 1, 1, RGBA, 0x8035, bytes([1, 2, 3, 4]))
            trace.glEnable(TEXTURE_2D)
            trace.quad(0, 0, 16, 16)
            trace.swap()
            self.assertEqual(self.frame(trace)[0, 0].tolist(), color)

    def test_a_glyph_cache_is_not_copied_for_each_glyph_and_keeps_its_names(self):
        trace = Trace(64, 1)
        trace.texture(1, 4096, 4096, None)
        trace.glEnable(TEXTURE_2D)
        for frame in range(2):
            trace.clear(*BLUE)
            for i in range(64):
                x = 100 + 64 * frame + i
                trace.glTexSubImage2D(TEXTURE_2D, 0, x, 9, 1, 1, RGBA, UNSIGNED_BYTE, bytes([x, 0, 0, 255]))
                trace.glBegin(QUADS)
                for u, v in ((0, 0), (1, 0), (1, 1), (0, 1)):
                    trace.glTexCoord2f((x + u) / 4096, (9 + v) / 4096)
                    trace.glVertex2i(i + u, v)
                trace.glEnd()
            trace.swap()
        self.assertEqual(self.frame(trace, 1)[0, :, 0].tolist(), list(range(164, 228)))
        name = self.blitref("trace", "game.trace", "--frames", "1:1").stdout.splitlines()[1].split(",")[1]
        self.assertRegex(name, r"^tex\w{4}\+164\+9$")
        self.assertIn(name, self.blitref("explain", "game.trace", "-t", 1, "--pixel", "0,0").stdout)

    def test_each_draw_has_its_own_uniforms_and_each_frame_its_own_shader(self):
        trace = Trace(4, 1)
        trace.shader("uniform float k;"
                     "void main() { gl_FragColor = vec4(floor(gl_FragCoord.x) * k / 255.); }")
        trace.glGetUniformLocation(2, "k", result=0)
        trace.glMatrixMode(0x1700)
        for first in (10.0, 10.0, 30.0):
            trace.clear(*BLUE)
            for x, k in ((0.0, 1.0), (1.0, first), (2.0, 20.0), (3.0, first)):
                trace.glLoadIdentity()
                trace.glTranslatef(x, 0.0, 0.0)
                trace.glUniform1f(0, k)
                trace.quad(0, 0, 1, 1)
            trace.swap()
        self.blitref("render", trace.save(self.dir / "game.trace"), "-o", "%d.png", "--threads", 1)
        self.assertEqual([self.read_picture(f"{t}.png")[0, :, 0].tolist() for t in range(3)],
                         [[0, 10, 40, 30], [0, 10, 40, 30], [0, 30, 40, 90]])

    def test_snappy_copies_of_every_short_distance_overlap_rightly(self):
        rng = np.random.default_rng(1)
        texels, elements = bytearray(), b""
        for distance in range(1, 33):
            pattern = rng.bytes(distance)
            texels += (pattern * 64)[:64]
            elements += bytes([distance - 1 << 2]) + pattern + bytes([63 - distance << 2 | 2, distance, 0])
        trace = cleared(width=16, height=32)
        trace.texture(1, 16, 32, bytes(texels))
        trace.glEnable(TEXTURE_2D)
        trace.quad(0, 0, 16, 32)
        trace.swap()
        before, after = (b"\xfc" + struct.pack("<I", len(part) - 1) + part
                         for part in trace.data.split(texels))
        block = number(len(trace.data)) + before + elements + after
        (self.dir / "packed.trace").write_bytes(b"at" + struct.pack("<I", len(block)) + block)
        self.blitref("render", "packed.trace", "-o", "out.png")
        np.testing.assert_array_equal(self.read_picture("out.png"), np.reshape(texels, (32, 16, 4))[..., :3])
