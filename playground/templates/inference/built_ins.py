"""Holds a template against the built-in formats: which one it is, or is nearest to."""

import re
from difflib import SequenceMatcher

from parsers.inspection import (
    Format,
    all_formats,
    as_spelled_in,
    definition_of,
    spell,
    spell_turn,
)
from playground.templates.adapting import Json

from .markers import given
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

_TWO_ARGUMENTS = Turn(calls=(Call(NAMES[0], dict(zip(KEYS, VALUES, strict=True))),))
_PLACES = (
    ("Before a call's name", "", NAMES[0]),
    ("Between the name and the first key", NAMES[0], KEYS[0]),
    ("Between a key and its value", KEYS[0], VALUES[0]),
    ("Between two arguments", VALUES[0], KEYS[1]),
    ("After the last value", VALUES[1], ""),
)


def candidates(speaker: Speaker) -> list[Format]:
    """The formats that have the template's markers, the one that writes most like it first."""
    formats = [format for format in _as_spelled(speaker) if _has_the_markers(format, speaker)]
    return sorted(formats, key=lambda format: -_likeness(format, speaker))


def nearest(speaker: Speaker) -> Format:
    return max(_as_spelled(speaker), key=lambda format: _likeness(format, speaker))


def definition_for(format: Format, speaker: Speaker) -> Json:
    """The format's own, unless the template settles something that it has otherwise."""
    changes: Json = {}
    if prompt_difference(format, speaker):
        changes["starts_in_reasoning"] = speaker.starts_in_reasoning
    if format.suffix and format.suffix.written:
        suffix = definition_of(format.name)["token_suffix"]
        changes["token_suffix"] = suffix | {"written": format.suffix.written}
    if not format.stops and (stops := [stop for stop in speaker.stops if stop != UNKNOWN_END]):
        changes["stops"] = stops
    return definition_of(format.name) | changes | given(name=changes and f"custom_{format.name}")


def _as_spelled(speaker: Speaker) -> list[Format]:
    text = speaker.output(CALLING) or ""
    return [as_spelled_in(text, format) for format in all_formats()]


def _has_the_markers(format: Format, speaker: Speaker) -> bool:
    if format.stops and not {*speaker.stops} <= {*format.stops, UNKNOWN_END}:
        return False
    if speaker.thinking and not format.thinking:
        return False
    text = speaker.body(CALLING) or ""
    is_marked = any(marker in text for marker in format.markers if marker not in format.stops)
    if not is_marked and format.start == "CONTENT":
        return False
    # A format may tolerate what its own template never writes: a bare answer, or JSON for tags.
    wrappers = written(format, ANSWER).replace(CONTENT, " ").split()
    is_bare = (speaker.body(ANSWER) or "").strip() == CONTENT
    if is_bare and not all(wrapper in speaker.template.source for wrapper in wrappers):
        return False
    return not (format.spelling.argument and re.search(rf'"{KEYS[0]}"\s*:', text))


def written(format: Format, turn: Turn) -> str:
    """As `Speaker.body` would give it."""
    calls = [call._asdict() | {"id": IDS[0]} for call in turn.calls]
    return spell_turn(format, turn.content, calls)


def _likeness(format: Format, speaker: Speaker) -> float:
    """Calls count most. The rest of a turn decides between formats with the same calls."""

    def ratio(turn: Turn) -> float:
        theirs, ours = (_grains(text or "") for text in (written(format, turn), speaker.body(turn)))
        return SequenceMatcher(None, theirs, ours, autojunk=False).ratio()

    thinking = format.thinking and speaker.thinking
    same_thinking = thinking and format.thinking and spell(format.thinking.closer) == thinking.close
    same_end = bool({*speaker.stops} & {*format.stops})
    calls = ratio(_TWO_ARGUMENTS)
    return 100 * calls + 10 * ratio(ANSWER) + bool(same_thinking) + same_end


def _grains(text: str) -> list[str]:
    return re.findall(r"\w+|\W", text.strip())


def differences(format: Format, speaker: Speaker) -> list[str]:
    """A sentence for each place where the template writes something else."""
    ours, theirs = speaker.body(_TWO_ARGUMENTS) or "", written(format, _TWO_ARGUMENTS)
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
