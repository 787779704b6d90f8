"""Whole items and shortcuts change nothing that a caller can see, on sound or damaged output."""

import random

import pytest

from parsers import StreamParser, write
from parsers.inspection import Inspector
from parsers.readers.literal import LiteralReader
from parsers.readers.steps import MAX_DEPTH
from parsers.writing import tools_for

FORMATS = ["hermes", "pythonic", "qwen3_coder", "cohere_command4", "gemma4", "llama3_json"]
SCALARS = [0, -12, 3.5, 1e20, True, False, None, "", "Brest", 'a "b"\n\\', "é😀", "it's", "\t/\x01"]
DAMAGE = [
    *"\"',: \n{}[]()\\1-e.",
    *(
        '"a": 1, ',
        ', "name": "g"',
        "True",
        "null",
        '"""',
        'r"',
        "\\u00e9",
        " " * 70,
        "{1, 2}",
        '"x" "y"',
        "",
        "",
    ),
]


def value(rng, depth=0):
    kind, count = rng.random(), rng.randrange(4)
    if kind < 0.55 or depth > 3:
        return rng.choice(SCALARS)
    if kind < 0.8:
        return [value(rng, depth + 1) for _ in range(count)]
    return {rng.choice(["a", "port", 'k"', ""]): value(rng, depth + 1) for _ in range(count)}


def output(rng, format, calls):
    text = write(format, tool_calls=calls)
    comma, colon = rng.choice([(", ", ": "), (", ", ": "), (",", ":"), (" ,\n  ", " : ")])
    text = text.replace(", ", comma).replace(": ", colon)
    for _ in range(rng.choice([0, 0, 1, 2, 4])):
        at = rng.randrange(len(text))
        text = text[:at] + rng.choice(DAMAGE) + text[at + rng.randrange(3) :]
    return text


def check(text, format, rng, monkeypatch, **options):
    quick, plain = (StreamParser(format, id_seed=0, **options) for _ in range(2))
    Inspector(plain)
    most, looks, start, chunks = rng.choice([1, 4, 9, 40]), rng.random() < 0.3, 0, []
    while start < len(text):
        chunks.append(text[start : (start := start + rng.randint(1, most))])
    seen = [(quick.feed(c), looks and rng.random() < 0.3 and quick.snapshot()) for c in chunks]
    last = quick.finish()
    with monkeypatch.context() as by_steps_alone:
        by_steps_alone.setattr(LiteralReader, "take_plain", lambda _, __, pos: ("", pos, None))
        for chunk, (events, snapshot) in zip(chunks, seen, strict=True):
            assert plain.feed(chunk) == events, chunks
            assert snapshot in (False, plain.snapshot()), chunks
        assert (plain.finish(), plain.message) == (last, quick.message), chunks


@pytest.mark.parametrize("format", FORMATS)
def test_every_chunk_gives_the_same_events_and_state(format, monkeypatch):
    rng, checked = random.Random(format), 0
    for _ in range(150):
        keys = rng.sample(["a", "port", "days"], rng.randrange(4))
        calls = [{"name": "tide", "arguments": {key: value(rng) for key in keys}}] * 2
        try:
            text = output(rng, format, calls)
        except ValueError:  # Some formats cannot hold some keys.
            continue
        check(text, format, rng, monkeypatch, tools=tools_for(calls))
        checked += 1
    assert checked > 100


@pytest.mark.parametrize("depth", range(MAX_DEPTH - 2, MAX_DEPTH + 3))
@pytest.mark.parametrize("format", ["hermes", "pythonic"])
def test_the_limit_on_depth_is_the_same(format, depth, monkeypatch):
    text = write(format, tool_calls=[{"name": "f", "arguments": {"a": 7}}])
    nested = '[{"k": ' * (depth // 2) + "[7]"[1 - depth % 2 : 2 + depth % 2] + "}]" * (depth // 2)
    check(text.replace("7", nested), format, random.Random(depth), monkeypatch)


def test_many_items_in_one_chunk_are_one_event():
    rows = [[number, {"dry": False}] for number in range(2000)]
    text = write("hermes", tool_calls=[{"name": "f", "arguments": {"rows": rows}}])
    parser, middle = StreamParser("hermes"), text.index("[[") + 3
    parser.feed(text[:middle])
    (event,) = parser.feed(text[middle:-30])
    assert event.text == text[event.start : event.end]
    assert len(event.text) > 30_000
