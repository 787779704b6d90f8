"""Our own examples and cases, for the fuzzers to start from."""

import json
import re
from pathlib import Path

from tests.parsers.samples import SAMPLES

ROOT = Path(__file__).parents[2]
# What looks like a special token. No match can hold another.
TOKEN = re.compile(r"<[^<>\[\]\s]{1,40}>|\[[A-Z_]{1,40}\]")
_ODD = ("\ud83d", "\\ud83d", "\\ude00", "\\u0000", "\r\n", "1e999", "NaN", "0x1F", "null", "'''")


def outputs():
    """Pairs of a format and a model's output."""
    yield from SAMPLES.items()
    for path in sorted((ROOT / "assets/examples").glob("*.json")):
        for example in json.loads(path.read_text("utf-8")):
            yield path.stem, example.get("text") or "".join(example.get("chunks", ()))
    for path in sorted((ROOT / "tests/cases").glob("*.jsonl")):
        for line in filter(None, path.read_text("utf-8").split("\n")):
            case = json.loads(line)
            yield case["format"], case["output"]


def words():
    """Markers, and pieces of values that mutation would be slow to find."""
    return [*_ODD, *(token for _, text in outputs() for token in TOKEN.findall(text))]


def as_bytes(text):
    return text.encode(errors="surrogatepass")


def as_text(data):
    """Any bytes as text, keeping the lone surrogates of those that are otherwise UTF-8."""
    try:
        return data.decode(errors="surrogatepass")
    except UnicodeDecodeError:
        return data.decode(errors="replace")
