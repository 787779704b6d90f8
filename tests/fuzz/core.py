"""Fuzzes the core. Run as `python -m tests.fuzz.core`, with libFuzzer's flags.

The promise: no output raises, and the parser's rules hold in every format and with every option.
An input is four bytes (format, options, tools, seed of the chunking), and then the output.
"""

import json
import random
from itertools import pairwise

import atheris

with atheris.instrument_imports(include=["parsers"]):
    from parsers import Content, StreamParser, detect, format_names, openai_delta, parse

from tests.fuzz import seeds
from tests.fuzz.runner import fuzz
from tests.parsers.support import TOOLS, is_json, random_chunks, stream, tool

FORMATS = list(format_names())
HEADER = 4
ORDINARY = -1
# Detection parses in many formats, so one input in this many pays for it.
DETECTION_SHARE = 8

_TYPES = ("null", "integer", "number", "boolean", "object", "array", "string")
TOOL_SETS = (
    None,
    TOOLS,
    [tool("tide", port={"type": [*_TYPES]}, days={"type": ["integer", "null"]})],
    *([tool("tide", port=kind, days=kind), tool("f", s=kind)] for kind in _TYPES),
    [
        {"name": name, **rest}
        for name, rest in json.loads(
            (seeds.ROOT / "assets/example-tools.json").read_text("utf-8")
        ).items()
    ],
)


def check(data):
    if len(data) < HEADER:
        return
    format, bits, seed = FORMATS[data[0] % len(FORMATS)], data[1], data[3]
    text, tools = seeds.as_text(data[HEADER:]), TOOL_SETS[data[2] % len(TOOL_SETS)]
    finish_reason = "length" if bits & 1 else "stop"
    options = {
        "tools": tools,
        "starts_in_reasoning": bool(bits & 4) if bits & 2 else None,
        "stream_arguments": not bits & 8,
        "unknown_tools": "drop" if bits & 16 else "keep",
        "parse_calls": not bits & 32,
    }
    if bits & 64:
        check_token_ids(text, format, finish_reason, options, random.Random(seed))
    else:
        check_chunkings(text, format, finish_reason, options, seed)
    if seed % DETECTION_SHARE == 1:
        check_detection(text, tools)


def check_chunkings(text, format, finish_reason, options, seed):
    expected = parse(text, format, finish_reason=finish_reason, id_seed=0, **options)
    chunks = list(text) if seed % 4 == 0 else random_chunks(text, seed)
    whole = stream([text], format, finish_reason, **options)
    assert whole[0] == expected
    assert stream(chunks, format, finish_reason, **options) == whole, chunks


def check_token_ids(text, format, finish_reason, options, rng):
    special = {
        token: number for number, token in enumerate(dict.fromkeys(seeds.TOKEN.findall(text)))
    }
    options = {**options, "special_tokens": {number: token for token, number in special.items()}}
    types_markers, as_bytes = rng.random() < 0.3, rng.random() < 0.3
    tokens, start = [], 0
    for match in seeds.TOKEN.finditer(text):
        if not (types_markers and rng.random() < 0.5):
            tokens += _ordinary(text[start : match.start()], as_bytes)
            tokens.append(
                (match[0].encode(errors="replace") if as_bytes else match[0], special[match[0]])
            )
            start = match.end()
    tokens += _ordinary(text[start:], as_bytes)
    if as_bytes and any(token != token.encode(errors="replace").decode() for token in special):
        return  # No tokenizer's bytes spell a lone surrogate.
    singly = _fed([(piece, [id]) for piece, id in tokens], format, finish_reason, options)
    cuts = [0, *(n for n in range(1, len(tokens)) if rng.random() < 0.2), len(tokens)]
    groups = [zip(*tokens[a:b], strict=True) for a, b in pairwise(cuts) if a < b]
    pieces = [((b"" if as_bytes else "").join(texts), ids) for texts, ids in groups]
    grouped = _fed(pieces, format, finish_reason, options)
    # Within one chunk, a special token can only be told from its typed double by a guess.
    assert types_markers or _unordered(grouped) == _unordered(singly), pieces


def _ordinary(text, as_bytes):
    pieces = [bytes([byte]) for byte in text.encode(errors="replace")] if as_bytes else text
    return [(piece, ORDINARY) for piece in pieces]


def _unordered(message):
    return {**message.to_dict(), "diagnostics": sorted(message.diagnostics)}


def _fed(pieces, format, finish_reason, options):
    parser = StreamParser(format, id_seed=0, **options)
    events = [event for text, ids in pieces for event in parser.feed(text, token_ids=ids)]
    events += parser.finish(finish_reason)
    message = parser.message
    json.dumps(openai_delta(events))
    assert "".join(e.text for e in events if isinstance(e, Content)) == (message.content or "")
    assert all(is_json(call.arguments) for call in message.tool_calls)
    assert not any(is_json(call.arguments) for call in message.unfinished)
    return message


def check_detection(text, tools):
    ranking = detect(text, tools=tools)
    names = [detection.format for detection in ranking]
    assert len(set(names)) == len(names)
    assert set(names) <= set(FORMATS)
    json.dumps([detection.to_dict() for detection in ranking])


def _seeds():
    for number, (format, text) in enumerate(seeds.outputs()):
        if format in FORMATS:
            header = [FORMATS.index(format), 64 * (number % 4 == 3), 1, number % 256]
            yield bytes(header) + seeds.as_bytes(text)


if __name__ == "__main__":
    fuzz("core", check, _seeds(), seeds.words(), max_length=700)
