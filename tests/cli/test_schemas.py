"""The JSON Schemas, held to the readers: each field of a document is changed in turn, and both must agree."""

import copy
import json
import re
import subprocess

from jsonschema import Draft202012Validator
from PIL import Image

from support.command import BLITREF, ROOT, CommandTest

WRONG_TYPES = [None, True, 0.5, "?", [], {}]


def places(value, path=()):
    yield path, value
    if isinstance(value, (dict, list)):
        for step in value if isinstance(value, dict) else range(len(value)):
            yield from places(value[step], (*path, step))


def changed(document, path, *value):
    """A copy with `value` at `path`; with no value, without that place."""
    result = owner = copy.deepcopy(document)
    for step in path[:-1]:
        owner = owner[step]
    if value:
        owner[path[-1]] = value[0]
    else:
        del owner[path[-1]]
    return result


class HeldToReader:
    """A subclass gives the schema's `name`, a `full` document, the reader's `sources` and `command`, and
    `beyond_a_schema`: its messages about what a schema does not see, such as files and other fields."""

    def setUp(self):
        super().setUp()
        self.schema = json.loads((ROOT / "schemas" / f"{self.name}.schema.json").read_text())
        Draft202012Validator.check_schema(self.schema)
        self.validator = Draft202012Validator(self.schema)
        Image.new("RGB", (8, 8)).save(self.dir / "a.png")

    def complaint(self, document):
        (self.dir / "it.json").write_text(json.dumps(document))
        done = subprocess.run(
            [BLITREF, *self.command, "it.json"], cwd=self.dir, capture_output=True, text=True
        )
        self.assertIn(done.returncode, range(4), done.stderr)
        return done.stderr if done.returncode == 2 else ""

    def rules(self, path, rule=None):
        """Each part of the schema that may apply at `path`."""
        rule = self.schema if rule is None else rule
        if "$ref" in rule:
            yield from self.rules(path, self.schema["$defs"][rule["$ref"].split("/")[-1]])
        for choice in rule.get("anyOf", []):
            yield from self.rules(path, choice)
        if not path:
            yield rule
            return
        if isinstance(path[0], str):
            inner = rule.get("properties", {}).get(path[0], rule.get("additionalProperties"))
        else:
            inner = dict(enumerate(rule.get("prefixItems", []))).get(path[0], rule.get("items"))
        if inner:
            yield from self.rules(path[1:], inner)

    def objects(self):
        """For each kind of object with fixed fields: those, and a place where the document has one."""
        return {
            tuple(rule["properties"]): path
            for path, value in places(self.full)
            if isinstance(value, dict)
            for rule in self.rules(path)
            if "properties" in rule
        }

    def trials(self, path):
        values = list(WRONG_TYPES)
        for rule in self.rules(path):
            values += rule.get("enum", []) + rule.get("examples", [])
            if "minimum" in rule:
                low, high = rule["minimum"], rule["maximum"]
                values += [low, high, low - 1 if isinstance(low, int) else low / 2, high + 1]
        return [changed(self.full, path), *(changed(self.full, path, value) for value in values)]

    def test_the_full_document_is_valid_and_has_every_field(self):
        self.validator.validate(self.full)
        self.assertEqual(self.complaint(self.full), "")
        used = {
            (tuple(rule["properties"]), path[-1])
            for path, _ in places(self.full)
            if path
            for rule in self.rules(path[:-1])
            if path[-1] in rule.get("properties", {})
        }
        described = {
            (tuple(value), field)
            for path, value in places(self.schema)
            if path[-1:] == ("properties",)
            for field in value
        }
        self.assertEqual(used, described)

    def test_types_ranges_choices_and_required_fields_agree(self):
        kinds = {tuple(map(id, self.rules(path))): path for path, _ in places(self.full) if path}
        for path in kinds.values():
            for document in self.trials(path):
                complaint = self.complaint(document)
                with self.subTest(path=path, value=dict(places(document)).get(path, "removed")):
                    if not self.validator.is_valid(document):
                        self.assertTrue(complaint, "the schema refuses what the reader takes")
                    elif complaint:
                        self.assertRegex(complaint, self.beyond_a_schema)

    def test_the_reader_knows_no_other_field(self):
        sources = (ROOT / "src" / "formats").glob(self.sources)
        lists = [set(re.findall(r'[{,]\s*"([a-z_]+)"(?=,)', source.read_text())) for source in sources]
        for fields, path in self.objects().items():
            words = set().union(*(words for words in lists if set(fields) - {"$schema"} <= words))
            self.assertTrue(words, fields)
            for word in words - set(fields):
                with self.subTest(path=path, field=word):
                    self.assertRegex(
                        self.complaint(changed(self.full, (*path, word), 1)), "unknown field|not a suite"
                    )


class Scene(HeldToReader, CommandTest):
    name, sources, command = "scene", "scene_file/[nr]*.c", ["trace", "-t", "0"]
    beyond_a_schema = "|".join(
        [
            "cannot open",
            "unknown (sprite|font|sibling|reading)",
            "does not lie inside",
            "such texels",
            "raw texels",
            "has no colour key",
            "the timeline must be",
            "no clock around it",
            "needs? (the scene's|.target)",
            "no effect without",
            '"text" is required',
            r"states\.ALPHAREF",
            "not negative|from 0 to 2,|not drawn in linear light",
            "no glyph for|no cell left|leave no centre|shares of the time|set no field",
            'needs a (picture|"grid")|"file" is required|has no palette',
        ]
    )
    full = {
        "$schema": "scene.schema.json",
        "blitref": 1,
        "size": [8, 8],
        "rate": 30,
        "length": 9,
        "background": "#102030",
        "arithmetic": "round",
        "interpolation": "float",
        "hold": 0,
        "clock": {"loop": 4, "wait": 0, "end": 8},
        "assume": {"angles": "shortest"},
        "caveats": [{"name": "font", "value": "serif", "text": "a guess", "unknown": False}],
        "bleed": False,
        "mipmaps": False,
        "linear_light": False,
        "api": "dx7",
        "target": "A8R8G8B8",
        "background_alpha": 9,
        "sprites": {
            "indexed": {"file": "p.png", "palette": "p.pal", "palette_alpha": False},
            "plain": {
                "file": "a.png",
                "rect": [0, 0, 1, 1],
                "blend": "add",
                "premultiply": True,
                "key": "#000000",
                "format": "X8R8G8B8",
                "bleed": True,
                "mipmaps": True,
            },
        },
        "fonts": {
            "grid": {
                "file": "a.png",
                "grid": [2, 2],
                "characters": "ab",
                "blend": "add",
                "premultiply": True,
            },
            "codes": {"file": "a.png", "grid": [2, 2], "first": 48, "key": "#000000", "kerning": {"01": 1}},
            "table": {
                "file": "a.png",
                "line_height": 3,
                "bleed": True,
                "mipmaps": True,
                "glyphs": {
                    "a": {"rect": [0, 0, 1, 1], "offset": [0, 1]},
                    "b": {"sprite": "plain", "advance": 2},
                },
            },
        },
        "elements": [
            {
                "name": "shade",
                "fill": [2, 2],
                "corners": ["#00000080"] * 4,
                "clip": [0, 0, 1, 1],
                "linear_light": True,
                "perspective": 9,
            },
            {
                "name": "flag",
                "sprite": "plain",
                "wrap": ["border", "border"],
                "border": "#000000",
                "mip_filter": "linear",
                "mesh": {
                    "vertices": [{"x": 0, "y": 0, "u": 0, "v": 0, "w": 1, "color": "#ffffff"}] * 3,
                    "triangles": [[0, 1, 2]],
                },
                "keys": [{"t": 0, "uv_offset": [0, 0], "uv_scale": [1, 1]}],
            },
            {"name": "label", "text": "a", "font": "grid", "align": "left", "spacing": 1, "line_height": 2},
            {
                "name": "panel",
                "sprite": "indexed",
                "slices": [1, 1, 1, 1],
                "keys": [{"t": 0, "size": [9, 9]}],
            },
            {
                "name": "book",
                "sprite": "plain",
                "tracks": [
                    [{"t": 0, "sprite": "plain", "curve": {"hermite": [0, 1]}}],
                    [{"t": 0, "x": 1, "curve": {"bezier": [0, 0, 1, 1]}}],
                ],
            },
            {
                "name": "group",
                "children": [],
                "clock": {"rate": 30, "repeats": True, "loop": 4, "wait": 0, "end": 8},
            },
            {"name": "lit", "fill": [2, 2], "states": {"ALPHAREF": 1}, "z": 0.5, "specular": "0xff000000"},
            {
                "name": "picture",
                "sprite": "plain",
                "filter": "nearest",
                "pivot": [1, 1],
                "loop": 5,
                "follows": "lit",
                "zoom": [1, 1],
                "counter": "loop",
                "caveats": [],
                "premultiply": False,
                "blend": {"color": ["ONE", 2, "ADD"], "alpha": [1, 2], "constant": [0, 0, 0, 0]},
                "keys": [
                    {
                        "t": 0,
                        "x": 1,
                        "y": 1,
                        "scale": [1, 1],
                        "rotate": 0,
                        "alpha": 9,
                        "tint": "#ffffff",
                        "yaw": 0,
                        "pitch": 0,
                    }
                ],
            },
        ],
    }

    def setUp(self):
        super().setUp()
        indexed = Image.new("P", (8, 8))
        indexed.putpalette([0, 0, 0])
        indexed.save(self.dir / "p.png")
        (self.dir / "p.pal").write_bytes(bytes(1024))

    def test_the_examples_are_valid(self):
        scenes = [path for path in (ROOT / "examples").rglob("*.json") if '"blitref"' in path.read_text()]
        self.assertTrue(scenes)
        for path in scenes:
            self.validator.validate(json.loads(path.read_text()))


class Suite(HeldToReader, CommandTest):
    name, sources, command = "suite", "suite/file.c", ["suite"]
    beyond_a_schema = "|".join(
        ["a case needs", '"capture" is required', "unknown (reading|convention)", 'expects "differs"']
    )
    full = {
        "$schema": "suite.schema.json",
        "defaults": {"tolerance": 1},
        "cases": [
            {
                "reference": "a.png",
                "capture": "a.png",
                "alpha": True,
                "undo": False,
                "outliers": 1,
                "mask": "a.png",
                "crop": [0, 0, 4, 4],
                "viewport": [0, 0, 8, 8],
                "resize": False,
                "rate": 30,
                "ticks": [0, 9],
            },
            {
                "name": "menu",
                "scene": "scene.json",
                "capture": "a.png",
                "t": 0,
                "exact": True,
                "accept": [],
                "hold": 0,
                "names": "names.txt",
                "assume": {"angles": "shortest"},
                "expect": "differs",
                "cause": "blend",
                "element": "glow",
                "reason": "not ported yet",
            },
        ],
    }

    def test_the_schema_lists_every_cause(self):
        table = (ROOT / "src" / "verify" / "diagnose" / "causes.c").read_text()
        self.assertCountEqual(self.schema["$defs"]["case"]["properties"]["cause"]["enum"],
                              re.findall(r'\[BLITREF_CAUSE_\w+\] =\s*\{"([^"]+)"', table))

    def test_a_bare_list_of_cases_is_a_suite(self):
        self.validator.validate(self.full["cases"])
        self.assertEqual(self.complaint(self.full["cases"]), "")
