"""Random definitions, made from the language's own table, and random output for them.

Markers are drawn from a few characters, so that they overlap each other and the text of calls.
"""

from contextlib import suppress

from parsers import write
from parsers.definition import kinds
from parsers.definition.channel_language import SYNTAXES_IN_MESSAGES
from parsers.definition.language import CHANNEL_FORMAT_LACKS, FORMAT
from parsers.definition.placeholders import CLASSES, FILLERS, FIXED_SLOTS
from parsers.inspection import resolve_format
from tests.parsers.support import MOON, TIDE, TOOLS, random_chunks, stream

CHARACTERS = "<<<>>>aab|/é{}[]()\"',;:=1"
NOISE = [*" \n\t\\", "\n\n", "moon", "tide", "port", '"name"', "{}", "()", "true", "0:[1]", "x="]
WORDS = ["name", "arguments", "id", "type", "fn", "true", "string", "port"]
CALLS = [{"name": name, "arguments": arguments} for name, arguments in (TIDE, MOON)]


def random_definition(rng):
    """It may break a rule of the language, and so be refused."""
    definition = _value(rng, FORMAT)
    if definition["calls"]["syntax"] not in SYNTAXES_IN_MESSAGES:
        definition.pop("messages", None)
    if definition["calls"]["syntax"] == "channels" or "messages" in definition:
        definition = {k: v for k, v in definition.items() if k not in CHANNEL_FORMAT_LACKS}
    return definition | {"version": 2}


def accepted_definition(rng):
    while True:
        with suppress(ValueError):
            return resolve_format(random_definition(rng))


def random_output(rng, format):
    """What the format's writer gives, or its markers at random, with a few edits."""
    fragments = [*format.literals, *format.literals, *NOISE]
    text = "".join(rng.choices(fragments, k=rng.randint(1, 16)))
    with suppress(ValueError):
        if rng.random() < 0.7:
            reasoning = "Hm." if format.thinking else None
            text = write(format, reasoning=reasoning, tool_calls=CALLS)
    for _ in range(rng.randint(0, 3)):
        start = rng.randint(0, len(text))
        text = text[:start] + rng.choice(fragments) + text[start + rng.choice([0, 1, 5, 999]) :]
    return text


def check_rules(rng, format):
    text = random_output(rng, format)
    options = {
        "tools": rng.choice([None, TOOLS]),
        "finish_reason": rng.choice(["stop", "length"]),
        "starts_in_reasoning": rng.choice([None, None, True]),
        "parse_calls": rng.random() < 0.9,
    }
    whole = stream([text], format, **options)
    for chunks in (list(text), random_chunks(text, rng.random())):
        assert stream(chunks, format, **options) == whole, (format.definition, chunks, options)


def _value(rng, kind):
    match kind:
        case kinds.Marker():
            return _marker(rng, kind)
        case kinds.ListOf():
            return [_value(rng, kind.item) for _ in range(rng.randint(kind.least, 2))]
        case kinds.MapOf():
            return {"engine": _value(rng, kind.value)}
        case kinds.Variants():
            name = rng.choice(list(kind.sections))
            return {kind.selector: name, **_value(rng, kind.sections[name])}
        case kinds.Section():
            present = {n: k for n, k in kind.keys.items() if k.required or rng.random() < 0.45}
            return {name: _value(rng, key.kind) for name, key in present.items()}
    return _scalar(rng, kind)


def _scalar(rng, kind):
    match kind:
        case kinds.Flag():
            return rng.random() < 0.5
        case kinds.Number():
            return rng.randint(kind.least, kind.most)
        case kinds.Option():
            return rng.choice(list(kind.meanings))
        case kinds.Literal():
            return _text(rng)
    return rng.choice(["", "\n", " \n"] if "newlines" in kind.expected else WORDS)


def _text(rng):
    return "".join(rng.choices(CHARACTERS, k=rng.choice([1, 2, 3, 3, 4, 6])))


def _marker(rng, kind):
    parts = [_part(rng) for _ in range(rng.choice([0, 0, 0, 1, 2]))]
    for slot in (*kind.needs, *(slot for slot in kind.allows if rng.random() < 0.15)):
        named = slot not in FIXED_SLOTS and rng.random() < 0.5
        placeholder = f"{{{slot}:{rng.choice(list(CLASSES))}}}" if named else f"{{{slot}}}"
        parts.insert(rng.randint(0, len(parts)), [placeholder, _text(rng) * (rng.random() < 0.8)])
    if not kind.is_header or rng.random() < 0.5:
        parts.insert(0, "{newline}" * (rng.random() < 0.1) + _text(rng))
    if kind.is_header and rng.random() < 0.3:
        parts.append({"followed_by": [_part(rng), _text(rng)]})
    return parts[0] if len(parts) == 1 else parts


def _part(rng):
    filler = f"{{{rng.choice(list(FILLERS))}}}"
    options = {"one_of": [_text(rng), _text(rng) + filler, ""][: rng.randint(2, 3)]}
    return rng.choice([filler, filler, _text(rng), " ", "\n", {"optional": _text(rng)}, options])
