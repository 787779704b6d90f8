"""Derives the syntaxes in which each argument stands between tags."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from playground.templates.adapting import Json

from .call_text import CallText, Frame, frames
from .lexemes import (
    KEY,
    NAME,
    TYPE,
    VALUE,
    first_pieces,
    is_marker,
    last_pieces,
    pieces,
    shared_end,
    shared_start,
    squeezed,
)
from .markers import given, marker, pair
from .turns import KEYS, VALUES

_NUMBER = 70707
_ONE_ARGUMENT = re.compile(f"([^{NAME}]*){NAME}(.*?){KEY}([^{KEY}]*){VALUE}(.*)", re.DOTALL)


class _Tags(NamedTuple):
    """The text of a call, from its name to the end of its last argument."""

    after_name: str
    before_key: str
    before_value: str
    after_value: str
    separator: str


def tag_calls(text: CallText) -> Iterator[Json]:
    one = _ONE_ARGUMENT.fullmatch(text.one)
    both = (text.of(dict(zip(KEYS, VALUES, strict=True))) or "").split(VALUE)
    if not one or len(both) != 3:
        return
    first, to_key, to_value, rest = one.groups()
    to_next_key = both[1].rpartition(KEY)[0]
    for tags in _readings(to_key, to_value, to_next_key, rest):
        last = rest[len(tags.after_value) :]
        between = text.two and text.two.split(VALUE)[1][len(tags.after_value) :].rpartition(NAME)[0]
        arguments = _arguments(text, tags)
        for frame in frames(first, between, last):
            framing = "newlines" if "\n" in frame.between else text.framing
            common = given(framing=framing, line_breaks=last.startswith("\n"))
            for calls in _calls(text, frame, tags):
                if KEY not in tags.after_value:
                    yield calls | {"arguments": arguments} | common
                elif calls["syntax"] == "nested_tags":
                    named = {"syntax": "tags_named_by_key", "arguments": _elements(text, tags)}
                    yield calls | named | common


def _readings(to_key: str, to_value: str, to_next_key: str, rest: str) -> Iterator[_Tags]:
    """Where one argument's closer ends and the next one's opener starts."""
    closer = shared_start(to_next_key, rest).rstrip()
    opener = shared_end(to_key, to_next_key).lstrip()
    splits = [
        (shared_end(to_key, to_next_key[len(closer) :]).lstrip(), closer),
        (opener, shared_start(to_next_key.removesuffix(opener), rest).rstrip()),
    ]
    for opener, closer in dict.fromkeys(splits):
        separator = to_next_key[len(closer) :].removesuffix(opener)
        if opener and closer:
            yield _Tags(to_key.removesuffix(opener), opener, to_value, closer, separator.strip())


def _arguments(text: CallText, tags: _Tags) -> Json:
    opener, types = _with_type(text, tags)
    closer = tags.after_value
    is_json = opener.endswith('"') and closer.startswith('"') and _escapes(text)
    if is_json:
        opener, closer = opener[:-1], closer[1:]
    on_own_lines = opener.endswith("\n") and closer.startswith("\n")
    value_open = last_pieces(opener).strip()
    if not (is_marker(value_open) and len(pieces(opener.rpartition(KEY)[2])) > 1):
        value_open = ""
    # A blank before the value is part of the tag, or it would be part of the value.
    padding = "" if on_own_lines else opener[len(opener.rstrip()) :]
    opening = _padded(marker(opener.rstrip().removesuffix(value_open)), padding * (not value_open))
    separator = [{"optional": ["{blanks}", marker(tags.separator)]}] if tags.separator else []
    closing = marker(closer)
    if closer.startswith("\n") and not on_own_lines:
        closing = ["{newline}", closing]
    return given(
        open=opening,
        value_open=value_open and _padded(marker(value_open), padding),
        close=[closing, *separator] if separator else closing,
        on_own_lines=on_own_lines,
        types=types,
        json_values=is_json,
        **_escaping(text),
    )


def _elements(text: CallText, tags: _Tags) -> Json:
    """Tags that are named after their keys may nest, with a fixed name for a list's entries."""
    opener = (tags.before_key + KEY + tags.before_value).strip()
    entry = re.escape(opener).replace(KEY, r"(\w+)") + VALUE
    item = re.search(entry, text.of({KEYS[0]: [VALUES[0]]}) or "")
    sides = {"open": opener, "close": tags.after_value}
    named = {side: marker(tag, "tag_name") for side, tag in sides.items()}
    return named | given(item=item and item[1])


def _escaping(text: CallText) -> Json:
    """How a value that holds markup is kept apart from the tags."""
    plain = text.one.partition(VALUE)
    held = text.of({KEYS[0]: f"{VALUES[0]} <&\n{VALUES[1]}"}) or ""
    opener = held.partition(VALUE)[0].removeprefix(plain[0])
    closer = held.rpartition(VALUE)[2].removesuffix(plain[2])
    is_set_off = opener and closer and NAME not in opener
    return given(
        verbatim=is_set_off and {"open": opener, "close": closer}, entities="&amp;" in held
    )


def _padded(spelled: Any, blanks: str) -> Any:
    return [spelled, blanks] if blanks else spelled


def _escapes(text: CallText) -> bool:
    return "one\\ntwo" in (text.of({KEYS[0]: "one\ntwo"}) or "")


def _with_type(text: CallText, tags: _Tags) -> tuple[str, Json]:
    """An argument's opener, with a slot for the word that changes with its value's type."""
    opener = tags.before_key + KEY + tags.before_value
    before = text.one.partition(VALUE)[0]
    words = re.split(r"(\w+)", before)
    others = []
    for value, spelling in ((_NUMBER, str(_NUMBER)), ([_NUMBER], "[")):
        other = text.of({KEYS[0]: value}) or ""
        others.append(re.split(r"(\w+)", other[: other.find(spelling, other.find(KEY))]))
    if any(len(other) != len(words) for other in others):
        return opener, {}
    changed = [n for n in range(1, len(words), 2) if words[n] != others[0][n]]
    if len(changed) != 1:
        return opener, {}
    [at] = changed
    after = "".join(words[at + 1 :])
    typed = opener[: max(len(opener) - len(after) - len(words[at]), 0)] + TYPE + after
    number, array = (other[at] for other in others)
    return typed, given(string=words[at], other=number == array and number)


def _calls(text: CallText, frame: Frame, tags: _Tags) -> Iterator[Json]:
    opener, closer = frame.open + NAME + tags.after_name, frame.close
    wrapper = frame.wrapper()
    if not tags.after_name.strip():
        yield given(syntax="name_then_tags", wrapper=wrapper, call=frame.call(frame.open, closer))
    empty = text.of({}) or ""
    if not wrapper and len(pieces(frame.open)) > 1 and len(pieces(closer)) > 1:
        outer_open, outer_close = first_pieces(frame.open), last_pieces(closer)
        inner = opener[len(outer_open) :], closer.removesuffix(outer_close)
        yield {
            "syntax": "nested_tags",
            "wrapper": pair(outer_open, outer_close),
            "wrapper_per_call": True,
            **_call_tags(*inner, empty.strip()[len(outer_open.strip()) :], outer_close),
        }
    alone = _call_tags(opener, closer, empty.strip()[len(frame.begin.strip()) :], frame.end)
    yield given(syntax="nested_tags", wrapper=wrapper) | alone
    yield given(syntax="nested_tags", wrapper=wrapper, call=frame.call(opener, closer))


def _call_tags(opener: str, closer: str, empty: str, after: str) -> Json:
    """`empty` is a call with no arguments, with the text `after` it."""
    empty = empty.strip().removesuffix(after.strip())
    tags = {"call": pair(opener, closer)}
    if NAME not in empty or squeezed(empty) == squeezed(opener + closer):
        return tags
    # Tags around all the arguments may be left out when there are none.
    start, end = shared_start(opener.strip(), empty).rstrip(), shared_end(closer, empty.rstrip())
    if end.strip() and squeezed(empty) == squeezed(start + end):
        inner_open, inner_close = opener.strip()[len(start) :], closer.removesuffix(end)
        opening = [marker(start), {"optional": ["{blanks}", marker(inner_open)]}]
        closing = {"one_of": [[marker(inner_close), "{blanks}", marker(end)], marker(end)]}
        return {"call": {"open": opening, "close": closing if inner_close.strip() else marker(end)}}
    return tags | {"empty_call": marker(empty)}
