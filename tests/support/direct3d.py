"""A second statement of the Direct3D rules, in real numbers, and the files that tests feed to blitref.

Receipts made here say "synthetic". They test the importer and are evidence of nothing.
"""

import hashlib
import itertools
import json
import struct

import numpy as np

ALPHAS = [0, 1, 64, 127, 128, 255]

# Bits, then the masks of red, green, blue and alpha.
RGB_FORMATS = {
    "R8G8B8": (24, 0xFF0000, 0xFF00, 0xFF, 0),
    "A8R8G8B8": (32, 0xFF0000, 0xFF00, 0xFF, 0xFF000000),
    "X8R8G8B8": (32, 0xFF0000, 0xFF00, 0xFF, 0),
    "R5G6B5": (16, 0xF800, 0x7E0, 0x1F, 0),
    "X1R5G5B5": (16, 0x7C00, 0x3E0, 0x1F, 0),
    "A1R5G5B5": (16, 0x7C00, 0x3E0, 0x1F, 0x8000),
    "A4R4G4B4": (16, 0xF00, 0xF0, 0xF, 0xF000),
    "X4R4G4B4": (16, 0xF00, 0xF0, 0xF, 0),
}
# Bits, and the DDPF flags.
INDEXED_FORMATS = {"P1": (1, 0x800), "P2": (2, 0x1000), "P4": (4, 0x8), "P8": (8, 0x20), "A8P8": (16, 0x21)}


def dds(name, rows, palette=(), pad=1, mipmaps=0, extra=b""):
    """A file of raw texels. The palette holds (r, g, b, fourth byte), and is filled up with zeros."""
    if name in INDEXED_FORMATS:
        (bits, flags), masks = INDEXED_FORMATS[name], (0, 0, 0, 0)
    else:
        bits, *masks = RGB_FORMATS.get(name, name)
        flags = 0x41 if masks[3] else 0x40
    lines = []
    for row in rows:
        if bits < 8:
            line = np.packbits([int(bit) for texel in row for bit in f"{texel:0{bits}b}"]).tobytes()
        else:
            line = b"".join(int(texel).to_bytes(bits // 8, "little") for texel in row)
        lines.append(line + b"\xee" * (-len(line) % pad))
    entries = b"".join(map(bytes, palette)).ljust(4 << min(bits, 8) if palette else 0, b"\0")
    header = struct.pack(
        "<4s7I44x8I5I",
        b"DDS ",
        124,
        0x100F,
        len(rows),
        len(rows[0]),
        len(lines[0]),
        0,
        mipmaps,
        32,
        flags,
        0,
        bits,
        *masks,
        0x1000,
        0,
        0,
        0,
        0,
    )
    return header + entries + b"".join(lines) + extra


def unpack(name, raw):
    return np.array([(raw & mask) / mask if mask else 1.0 for mask in RGB_FORMATS[name][1:]])


def color(text):
    return unpack("A8R8G8B8", int(text, 16))


def passes(function, a, b):
    return [False, a < b, a == b, a <= b, a > b, a != b, a >= b, True][function - 1]


def sample(draw, raw):
    if draw["format"] in RGB_FORMATS:
        return unpack(draw["format"], raw)
    texel = color(draw["palette"][str(raw & 255)])
    texel[3] = (raw >> 8) / 255 if draw["format"] == "A8P8" else texel[3] if draw["palette_alpha"] else 1
    return texel


def legacy(mode, t, v, has_alpha):
    bit = round(t[3] * 255) & 1
    rgb, alpha = {
        1: (t, t),
        2: (t * v, t if has_alpha else v),
        3: (v * (1 - t[3]) + t * t[3], v),
        4: (t * v, t * v),
        5: (t if bit else v, v),
        6: (t * v if bit else v, v),
        7: (t, t),
        8: (t + v, v),
    }[mode]
    return np.clip([*rgb[:3], alpha[3]], 0, 1)


def combine(states, prefix, sources):
    def argument(number):
        code = states.get(f"{prefix}ARG{number}", 1)
        value = sources[code & 15]
        value = np.full(4, value[3]) if code & 0x20 else value
        return 1 - value if code & 0x10 else value

    def mix(share):
        return a * share + b * (1 - share)

    c, a, b = map(argument, range(3))
    diffuse, current, texel, factor = sources
    return np.clip(
        {
            1: current,
            2: a,
            3: b,
            4: a * b,
            5: 2 * a * b,
            6: 4 * a * b,
            7: a + b,
            8: a + b - 0.5,
            9: 2 * (a + b - 0.5),
            10: a - b,
            11: a + b - a * b,
            12: mix(diffuse[3]),
            13: mix(texel[3]),
            14: mix(factor[3]),
            15: a + b * (1 - texel[3]),
            16: mix(current[3]),
            18: a + a[3] * b,
            19: a * b + a[3],
            20: a + (1 - a[3]) * b,
            21: (1 - a) * b + a[3],
            24: np.full(4, 4 * ((a - 0.5) * (b - 0.5))[:3].sum()),
            25: c + a * b,
            26: mix(c),
        }[states[prefix + "OP"]],
        0,
        1,
    )


def shade(api, draw, states, texel):
    vertex = current = color(draw["diffuse"])
    if texel is None and states["S1_COLOROP"] == 1 and states["S0_COLORARG1"] == 2:
        return vertex
    if states["TEXTUREMAPBLEND"] or api == "dx5":
        return legacy(states["TEXTUREMAPBLEND"] or 2, texel, vertex, draw["format"].startswith("A"))
    for stage in ("S0_", "S1_"):
        if states[stage + "COLOROP"] == 1:
            break
        sources = [vertex, current, vertex if texel is None else texel, color(states["TEXTUREFACTOR"])]
        rgb = combine(states, stage + "COLOR", sources)
        alpha = (
            rgb
            if api == "d3d9" and states[stage + "COLOROP"] == 24
            else combine(states, stage + "ALPHA", sources)
        )
        current = np.array([*rgb[:3], alpha[3]])
    return current


def blend(states, s, d):
    constant = color(states.get("BLENDFACTOR", "ffffffff"))
    factors = {
        1: 0,
        2: 1,
        3: s,
        4: 1 - s,
        5: s[3],
        6: 1 - s[3],
        7: d[3],
        8: 1 - d[3],
        9: d,
        10: 1 - d,
        11: np.array([min(s[3], 1 - d[3])] * 3 + [1]),
        14: constant,
        15: 1 - constant,
    }
    pair = {12: (5, 6), 13: (6, 5)}.get(states["SRCBLEND"], (states["SRCBLEND"], states["DESTBLEND"]))
    a, b = s * factors[pair[0]], d * factors[pair[1]]
    return np.clip(
        [a + b, a - b, b - a, np.minimum(s, d), np.maximum(s, d)][states.get("BLENDOP", 1) - 1], 0, 1
    )


def run_case(case, defaults, reading="drop", mistake=None):
    """The result of one vector. `mistake` is one that emulators make: half-alpha or key-by-colour."""
    pixel, depth, written = color(case["background"]), 1.0, []
    for draw in case["draws"]:
        states = {**defaults, **draw["states"]}
        pixel[3] = pixel[3] if case["target"] == "A8R8G8B8" else 1
        texel = sample(draw, int(draw["texel"], 16)) if draw["format"] else None
        written.append(False)
        member = states["COLORKEYENABLE"] and draw["key"] is not None and draw["key"] == draw["texel"]
        if mistake == "key-by-colour" and states["COLORKEYENABLE"] and draw["key"]:
            member = (sample(draw, int(draw["key"], 16)) == texel).all()
        action = (reading if draw["palette_alpha"] else "drop") if member else "ignore"
        if action == "drop" or (mistake == "half-alpha" and texel is not None and texel[3] < 0.5):
            continue
        if action == "zero":
            texel[3] = 0
        source = shade(case["api"], draw, states, texel)
        if states["ALPHATESTENABLE"] and not passes(
            states["ALPHAFUNC"], round(source[3] * 255), states["ALPHAREF"] & 255
        ):
            continue
        if states["ZENABLE"] and not passes(states["ZFUNC"], draw["z"], depth):
            continue
        if states["ZENABLE"] and states["ZWRITEENABLE"]:
            depth, written[-1] = draw["z"], True
        pixel = blend(states, source, pixel) if states["ALPHABLENDENABLE"] else source
    return {
        "id": case["id"],
        "rgb": "".join(f"{round(x * 255):02x}" for x in pixel[:3]),
        "depth_written": written[0],
    }


# Key, alpha test (function, reference), stage alpha forced, blending, depth write: the probe's order.
SETTINGS = list(itertools.product([0, 1], [None, (8, 0), (5, 0), (5, 127)], [0, 1], [0, 1], [0, 1]))


def states_read_back():
    fixed = {
        "ZENABLE": 1,
        "ZFUNC": 4,
        "SRCBLEND": 5,
        "DESTBLEND": 6,
        "DITHERENABLE": 0,
        "S0_COLOROP": 2,
        "S0_COLORARG1": 2,
        "S0_ALPHAARG1": 2,
        "S0_ALPHAARG2": 0,
        "S1_COLOROP": 1,
    }
    rows = [
        {
            "COLORKEYENABLE": key,
            "ALPHATESTENABLE": int(bool(test)),
            "ALPHAFUNC": (test or (8, 0))[0],
            "ALPHAREF": (test or (8, 0))[1],
            "S0_ALPHAOP": 2 + forced,
            "ALPHABLENDENABLE": blending,
            "ZWRITEENABLE": write,
            **fixed,
        }
        for key, test, forced, blending, write in SETTINGS
    ]
    return {name: [row[name] for row in rows] for name in rows[0]}


def cell_text(rgb, written, target):
    r, g, b = rgb
    raw = r << 16 | g << 8 | b if target == "X8R8G8B8" else r >> 3 << 11 | g >> 2 << 5 | b >> 3
    return f"{raw:08x}{'+' if written else '-'}"


def cells(rgb, alpha, on_key, target):
    """One texel under every setting. With the key on, it does `on_key`."""
    text = ""
    for key, test, forced, blending, write in SETTINGS:
        action = on_key if key else "ignore"
        a = 255 if forced else 0 if action == "zero" else alpha
        drawn = action != "drop" and (not test or passes(test[0], a, test[1]))
        share = 0 if not drawn else a / 255 if blending else 1
        text += cell_text(
            [round(s * share + d * (1 - share)) for s, d in zip(rgb, (0, 255, 0))], drawn and write, target
        )
    return text


def sweeps(sheet, reading, target):
    indexed = "palette" in sheet
    for pair in itertools.product(ALPHAS, ALPHAS):
        stored, colors = [*pair, 255], [(255, 0, 255), (255, 0, 255), (0, 0, 7)]
        argb = [f"{a:02x}{bytes(rgb).hex()}" for a, rgb in zip(stored, colors)]
        actions = ["drop", "drop" if not indexed and pair[0] == pair[1] else "ignore", "ignore"]
        if sheet == "alpha palette":
            hidden_test = reading == "hidden test"
            actions[:2] = (
                "drop" if hidden_test else reading,
                "drop" if hidden_test and pair[1] < 128 else "ignore",
            )
        key = "00000007" if indexed else argb[0]
        flags = "00000444" if sheet == "alpha palette" else "00000044"
        yield {
            **({"palette_flags": flags, "palette": argb} if indexed else {}),
            "key_low": key,
            "key_high": key,
            "controls": "".join(
                cell_text(*control, target)
                for control in [((0, 255, 0), False), ((255, 0, 0), False), ((255, 0, 0), True)]
            ),
            "cells": [
                cells(rgb, 255 if sheet == "ordinary palette" else a, action, target)
                for rgb, a, action in zip(colors, stored, actions)
            ],
        }


def device(reading, api="dx7", kind="hal", target="X8R8G8B8"):
    return {
        "api": api,
        "device": kind,
        "runtime": {"file": "ddraw.dll", "version": "0.0.0.0"},
        "driver": {"description": "Model card", "file": "model.drv", "version": "1.0.0.0"},
        "target": target,
        "caps": {"texture": "00000080"},
        "formats": [{"name": "A8R8G8B8"}, {"name": "P8"}],
        "sheets": {
            sheet: {"sweeps": list(sweeps(sheet, reading, target)), "limitation": None}
            for sheet in ("A8R8G8B8", "ordinary palette", "alpha palette")
        },
        "states": states_read_back(),
        "states_misread": 0,
        "limitation": None,
    }


def receipt(*devices):
    def hash_so_far():
        return hashlib.sha256(json.dumps(made, separators=(",", ":"))[:-1].encode()).hexdigest()

    made = {"blitref_probe": 1, "system": {"origin": "synthetic", "wine": None, "os": "a model in the tests"}}
    system_hash = hash_so_far()
    made["devices"] = list(devices)
    made["hashes"] = {"system": system_hash, "results": hash_so_far()}
    return made


def numbered_dds(width, height, kind, data, levels=1):
    """`kind` is four letters, or a DXGI number."""
    numbered = isinstance(kind, int)
    header = struct.pack(
        "<4s7I44x2I4s20xI16x",
        b"DDS ",
        124,
        0x21007,
        height,
        width,
        0,
        0,
        levels,
        32,
        4,
        b"DX10" if numbered else kind,
        0x1000,
    )
    return header + (struct.pack("<5I", kind, 3, 0, 1, 0) if numbered else b"") + data
