"""Inputs for the fuzz targets: seeds from the tests, words from the source, and changes to JSON."""

import ast
import json
from contextlib import suppress
from pathlib import Path

ROOT = Path(__file__).parents[2]
MAX_LENGTH = 4096
ODD_VALUES = [
    None,
    True,
    0,
    -1,
    1.5,
    1e308,
    10**30,
    "",
    "x",
    "\ud83d",
    "²",
    [],
    {},
    [[]],
    [None],
    [{}],
    ["a", 1],
]
ODD_TEXTS = [
    *"\ufeff\u200e\u202f\u200d\u2028\x85\x1c²९😀₹ि्İß",
    *(
        "\n====\n",
        "\r\n",
        "B-PER",
        "I-PER",
        "\tO\n",
        "\\ud83d",
        "1e999",
        "NaN",
        "9" * 30,
        '""',
        "%d",
        "%Y",
        "%z",
    ),
]


def strings_in(*patterns):
    files = (file for pattern in patterns for file in ROOT.glob(pattern))
    nodes = (node for file in files for node in ast.walk(ast.parse(file.read_bytes())))
    return sorted(
        {node.value for node in nodes if isinstance(node, ast.Constant) and type(node.value) is str}
    )


def seeds():
    """Each starts with the byte that picks the default options."""
    files = [*ROOT.glob("tests/inputs/*"), *ROOT.glob("tests/model/stored/*/model.json")]
    texts = strings_in(
        "tests/sources/*.py", "tests/formats/*.py", "tests/rules/*.py", "tests/test_submission.py"
    )
    texts += strings_in("tests/names/test_name_file.py")
    texts.append("11\t7\tkal Virat Kohli\\nGoa mein\n====\n11\t7\tPERSON\tVirat Kohli\t4\t11\n")
    contents = [file.read_bytes() for file in sorted(files)]
    contents += [text.encode(errors="replace") for text in texts if len(text) > 9]
    return [b"\0" + content[: MAX_LENGTH - 1] for content in contents]


def keywords():
    """The field names and signs that the parsers look for."""
    strings = strings_in(
        "mlner/files/*.py", "mlner/sources/**/*.py", "mlner/formats/**/*.py", "mlner/names/*.py"
    )
    short = (text for text in strings if len(text) < 40 and " " not in text and text.isprintable())
    return sorted({word for text in short for word in (text, *text.split(".")) if word}) + ODD_TEXTS


def with_changed_json(data, random, words):
    """`data` with one key or value changed, or None. Changed bytes are rarely still JSON."""
    with suppress(ValueError, IndexError, RecursionError):
        text = data[1:].decode()
        start = min(text.index(bracket) for bracket in "{[" if bracket in text)
        value, end = json.JSONDecoder().raw_decode(text, start)
        slots = list(_slots(value))
        (node, key), (other, other_key) = random.choice(slots), random.choice(slots)
        new = random.choice(
            [*random.sample(ODD_VALUES, 2), other[other_key], [node[key]], random.choice(words)]
        )
        new, chance = json.loads(json.dumps(new)), random.random()
        if chance < 0.15:
            del node[key]
        else:
            node[random.choice(words) if chance < 0.45 and isinstance(node, dict) else key] = new
        return data[:1] + (text[:start] + json.dumps(value) + text[end:]).encode()
    return None


def _slots(node):
    for key in node if isinstance(node, dict) else range(len(node) if isinstance(node, list) else 0):
        yield node, key
        yield from _slots(node[key])
