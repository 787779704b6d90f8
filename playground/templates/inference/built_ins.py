"""Holds a template against the built-in formats: which one it is, or is nearest to."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from difflib import SequenceMatcher
from functools import cache

from parsers import write
from parsers.inspection import Format, all_formats, as_spelled_in, get_format, spell

from .lexemes import squeezed
from .speaker import Speaker
from .turns import (
    ANSWER,
    CALLING,
    CONTENT,
    IDS,
    KEYS,
    NAMES,
    UNKNOWN_END,
    VALUES,
    Call,
    Turn,
)

_CALLS = (Call(NAMES[0], dict(zip(KEYS, VALUES, strict=True))), Call(NAMES[1], {KEYS[0]: "x"}))
_PLACES = (
    ("Before a call's name", "", NAMES[0]),
    ("Between the name and the first key", NAMES[0], KEYS[0]),
    ("Between a key and its value", KEYS[0], VALUES[0]),
    ("Between two arguments", VALUES[0], KEYS[1]),
    ("After the last value", VALUES[1], ""),
)


def candidates(speaker: Speaker) -> Iterator[Format]:
    """The formats that have the template's markers, the one that writes most like it first."""
    text = speaker.body(CALLING) or ""
    spelled = (as_spelled_in(text, format) for format in all_formats())
    formats = [format for format in spelled if _has_the_markers(format, speaker, text)]
    return iter(sorted(formats, key=lambda format: -_likeness(format, speaker)))


def nearest(speaker: Speaker) -> Format:
    return max(all_formats(), key=lambda format: _likeness(format, speaker))


def _has_the_markers(format: Format, speaker: Speaker, text: str) -> bool:
    if not {*speaker.stops} <= {*format.stops, UNKNOWN_END}:
        return False
    if speaker.thinking and not format.thinking:
        return False
    in_calls = (*format.spelling.begin, *format.spelling.call)
    is_bare = format.start != "CONTENT"
    if not is_bare and not any(m in text for m in format.markers if m not in format.stops):
        return False
    # A format may tolerate what its own template never writes.
    answer = squeezed(speaker.body(ANSWER) or "")
    wrappers = [part for side in format.layout.content for part in side if isinstance(part, str)]
    has_tags = bool(format.spelling.argument) and bool(in_calls)
    writes_json = re.search(rf'"{KEYS[0]}"\s*:', text)
    return all(squeezed(part) in answer for part in wrappers) and not (has_tags and writes_json)


def written(format: Format, turn: Turn) -> str:
    """As `Speaker.body` would give it, or nothing if the format cannot say it."""
    return _written(format.name, json.dumps(turn))


@cache
def _written(name: str, turn: str) -> str:
    reasoning, content, calls = json.loads(turn)
    given = [{"name": n, "arguments": a, "id": i} for (n, a), i in zip(calls, IDS, strict=False)]
    with suppress(ValueError):
        return write(
            name, reasoning=reasoning, content=content, tool_calls=given, starts_in_reasoning=False
        )
    return ""


def _likeness(format: Format, speaker: Speaker) -> float:
    """Calls count most. The rest of a turn decides between formats with the same calls."""

    def ratio(turn: Turn) -> float:
        theirs, ours = (_grains(text or "") for text in (written(format, turn), speaker.body(turn)))
        return SequenceMatcher(None, theirs, ours, autojunk=False).ratio()

    thinking = format.thinking and speaker.thinking
    same_thinking = thinking and format.thinking and spell(format.thinking.closer) == thinking.close
    same_end = bool({*speaker.stops} & {*format.stops})
    calls = ratio(Turn(calls=_CALLS[:1]))
    return 100 * calls + 10 * ratio(ANSWER) + bool(same_thinking) + same_end


def _grains(text: str) -> list[str]:
    return re.findall(r"\w+|\W", text.strip())


def differences(format: Format, speaker: Speaker) -> list[str]:
    """A sentence for each place where the template writes something else."""
    turn = Turn(calls=_CALLS[:1])
    ours, theirs = speaker.body(turn) or "", written(format, turn)
    found = [
        (place, _between(ours, start, end), _between(theirs, start, end))
        for place, start, end in _PLACES
    ]
    answer = _around(speaker.body(ANSWER) or "")
    found.append(("Around an answer", answer, _around(written(format, ANSWER))))
    if speaker.thinking:
        block = format.thinking and "…".join(spell(side).strip() for side in format.thinking[:2])
        found.append(("Around reasoning", "…".join(speaker.thinking[:2]), block or ""))
    ends = [stop for stop in speaker.stops if stop not in (*format.stops, UNKNOWN_END)]
    if ends:
        found.append(("At the end of a turn", ends[0], next(iter(format.stops), "")))
    sentences = [
        f"{place} it writes {_shown(own)}, where {format.name} writes {_shown(other)}."
        for place, own, other in found
        if own != other
    ]
    return sentences + prompt_difference(format, speaker)


def prompt_difference(format: Format, speaker: Speaker) -> list[str]:
    if not format.thinking or format.starts_in_reasoning == speaker.starts_in_reasoning:
        return []
    if speaker.starts_in_reasoning:
        return [f"Its prompt opens the thinking block, which {format.name}'s usually does not."]
    return [f"Its prompt does not open the thinking block, as {format.name}'s usually does."]


def _between(text: str, start: str, end: str) -> str:
    text = text.strip()
    text = text.partition(start)[2] if start else text
    return text.partition(end)[0] if end else text


def _around(text: str) -> str:
    return "" if text.strip() == CONTENT else text.strip().replace(CONTENT, "…")


def _shown(text: str) -> str:
    text = re.sub(r"qz[a-z]+", "…", text).replace("\n", "\\n")
    return f"`{text}`" if text else "nothing"


def flags(name: str, with_reasoning: bool) -> dict[str, str]:
    found = {}
    for engine, (tool_parsers, reasoning_parser) in get_format(name).engines.items():
        words = ["--enable-auto-tool-choice"] if engine == "vllm" else []
        words += ["--tool-call-parser", *tool_parsers[:1]]
        if with_reasoning and reasoning_parser:
            words += ["--reasoning-parser", reasoning_parser]
        if tool_parsers:
            found[engine] = " ".join(words)
    return found
