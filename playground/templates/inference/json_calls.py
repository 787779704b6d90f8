"""Derives the syntaxes in which a call's name and arguments are one JSON object."""

import json
import re
from collections.abc import Iterator

from playground.templates.adapting import Json

from .call_text import CallText, Frame, frames, maybe_object
from .lexemes import ID, INDEX, KEY, NAME, NUMBER, OBJECT
from .markers import given, pair

_ARRAY_START = re.compile(r"\[\s*$")
_ARRAY_END = re.compile(r"^\s*\]")


def json_calls(text: CallText) -> Iterator[Json]:
    one, envelope = _without_envelopes(text.one)
    if one.count(OBJECT) != 1 or NAME in one:
        return
    first, last = one.split(OBJECT)
    gaps = _without_envelopes(text.two or "")[0].split(OBJECT)
    between = gaps[1] if len(gaps) == 3 else None
    common = given(keys=_keys(envelope), framing=text.framing)
    if _ARRAY_START.search(first) and _ARRAY_END.match(last):
        opener, closer = _ARRAY_START.sub("", first), _ARRAY_END.sub("", last)
        yield _array(opener.strip(), closer.strip(), "\n" in (between or "")) | common
    for frame in frames(first, between, last):
        framing = given(framing="\n" in frame.between and "newlines")
        yield _one_by_one(frame) | framing | common


def _without_envelopes(text: str) -> tuple[str, Json]:
    """The text with a slot for each object that holds a name and arguments, and the last one."""
    envelope: Json = {}
    start = 0
    while (start := text.find("{", start)) >= 0:
        found = maybe_object(text, start)
        if found and NAME in text[start : found[1]] and KEY in text[start : found[1]]:
            envelope, text = found[0], text[:start] + OBJECT + text[found[1] :]
        start += 1
    return text, envelope


def _keys(envelope: Json) -> Json:
    if NAME in envelope:
        return {"name_is_key": True}
    holders = [key for key, value in envelope.items() if isinstance(value, dict)]
    inner = next((key for key in holders if NAME in envelope[key].values()), None)
    fields = envelope | envelope[inner] if inner else envelope
    ids = [key for key, value in fields.items() if value in (ID, INDEX, NUMBER)]
    return given(
        name=[key for key, value in fields.items() if value == NAME][:1],
        arguments=[key for key, value in fields.items() if key != inner and _holds_key(value)][:1],
        id=ids[:1],
        id_is_written=bool(ids) and not _holds_key([*fields.values()][: [*fields].index(ids[0])]),
        nested_under=inner,
    )


def _holds_key(value: object) -> bool:
    return KEY in json.dumps(value, ensure_ascii=False)


def _array(opener: str, closer: str, line_breaks: bool) -> Json:
    if opener and closer:
        wrapper = pair(opener, closer)
        return given(syntax="array_in_tags", wrapper=wrapper, line_breaks=line_breaks)
    if opener:
        is_word = opener[0].isalpha()
        return given(syntax="array_after_marker", markers=[opener], ordinary_word=is_word)
    return {"syntax": "bare_array"}


def _one_by_one(frame: Frame) -> Json:
    wrapper = frame.wrapper()
    if frame.open.strip() and frame.close.strip():
        return given(
            syntax="json_in_tags",
            wrapper=wrapper,
            call=frame._replace(between="").call(frame.open, frame.close),
            separator=frame.between.strip(),
            line_breaks=frame.open.endswith("\n"),
        )
    if frame.open.strip() and not wrapper:
        return given(
            syntax="json_after_marker",
            marker=frame.open.strip(),
            no_space=not frame.open[-1].isspace(),
        )
    if wrapper:
        return given(
            syntax="array_in_tags",
            wrapper=wrapper,
            line_breaks="\n" in frame.between,
            no_brackets=True,
        )
    return given(syntax="bare_json", marker=frame.begin.strip())
