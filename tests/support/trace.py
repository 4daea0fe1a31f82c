"""Writes apitrace's format, so that a test can spell out its calls."""
import struct

BLEND, SCISSOR_TEST, TEXTURE_2D, LIGHTING, STENCIL_TEST = 0xBE2, 0xC11, 0xDE1, 0xB50, 0xB90
RGBA, UNSIGNED_BYTE, QUADS, PROJECTION, FRAMEBUFFER = 0x1908, 0x1401, 7, 0x1701, 0x8D40
LINES, LINE_SMOOTH, DEPTH_TEST = 1, 0xB20, 0xB71
ONE, SRC_ALPHA, ONE_MINUS_SRC_ALPHA = 1, 0x302, 0x303


def number(value):
    return bytes([value & 127 | 128]) + number(value >> 7) if value > 127 else bytes([value])


def string(data):
    return number(len(data)) + data


def value_bytes(value):
    if value is None:
        return b"\0"
    if isinstance(value, int):
        return (b"\3" if value < 0 else b"\4") + number(abs(value))
    if isinstance(value, float):
        return b"\5" + struct.pack("<f", value)
    if isinstance(value, list):
        return b"\x0b" + number(len(value)) + b"".join(map(value_bytes, value))
    return b"\7" + string(value.encode()) if isinstance(value, str) else b"\x08" + string(value)


def snappy(data):
    """The container, with one block that is one literal."""
    block = number(len(data)) + b"\xfc" + struct.pack("<I", len(data) - 1) + data
    return b"at" + struct.pack("<I", len(block)) + block


class Trace:
    """An OpenGL program with a window whose first row is the top one. `trace.glEnable(BLEND)` adds a call."""

    def __init__(self, width=16, height=16, samples=0):
        self.data, self.signatures, self.calls, self.size = bytearray(b"\6\6\0"), {}, 0, (width, height)
        if samples:
            self.glXChooseVisual(1, 0, [100001, samples, 0])
        self.glXCreateContext(1, 1, None, 1, result=5)
        self.glXMakeCurrent(1, 9, 5, result=1)
        self.glViewport(0, 0, width, height)
        self.glMatrixMode(PROJECTION)
        self.glOrtho(0, width, height, 0, -1, 1)

    def __getattr__(self, name):
        return lambda *args, **named: self.call(name, args, **named)

    def call(self, name, args, result=None, **named):
        """Gives the call's number."""
        names = [f"a{i}" for i in range(len(args))] + list(named)
        new = name not in self.signatures
        self.data += b"\0\0" + number(self.signatures.setdefault(name, len(self.signatures)))
        if new:
            self.data += (
                string(name.encode()) + number(len(names)) + b"".join(string(n.encode()) for n in names)
            )
        for index, value in enumerate([*args, *named.values()]):
            self.data += b"\1" + number(index) + value_bytes(value)
        self.data += b"\0\1" + number(self.calls) + b"\2" + value_bytes(result) + b"\0"
        self.calls += 1
        return self.calls - 1

    def clear(self, *color):
        self.glClearColor(*(channel / 255 for channel in color), 1.0)
        self.glClear(0x4100)

    def texture(self, name, width, height, texels):
        self.glBindTexture(TEXTURE_2D, name)
        self.glTexParameteri(TEXTURE_2D, 0x2800, 0x2600)
        self.glTexParameteri(TEXTURE_2D, 0x2801, 0x2600)
        self.glTexImage2D(TEXTURE_2D, 0, RGBA, width, height, 0, RGBA, UNSIGNED_BYTE, texels)

    def quad(self, x, y, width, height, color=(255, 255, 255, 255)):
        self.glColor4ub(*color)
        self.glBegin(QUADS)
        for u, v in ((0, 0), (1, 0), (1, 1), (0, 1)):
            self.glTexCoord2i(u, v)
            self.glVertex2f(float(x + u * width), float(y + v * height))
        return self.glEnd()

    def blend(self):
        self.glEnable(BLEND)
        self.glBlendFunc(SRC_ALPHA, ONE_MINUS_SRC_ALPHA)

    def line(self, *ends):
        self.glBegin(LINES)
        self.glVertex2f(*map(float, ends[:2]))
        self.glVertex2f(*map(float, ends[2:]))
        return self.glEnd()

    def shader(self, source, stage=0x8B30):
        """A program with this shader, by default for fragments. The other stage is the fixed one."""
        self.glCreateShader(stage, result=1)
        self.glShaderSource(1, 1, [source], None)
        self.glCreateProgram(result=2)
        self.glAttachShader(2, 1)
        self.glLinkProgram(2)
        self.glUseProgram(2)

    def swap(self):
        self.glXSwapBuffers(1, 9)

    def save(self, path):
        path.write_bytes(snappy(self.data))
        return path
