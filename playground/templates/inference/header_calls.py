"""Derives the syntaxes in which a header names the tool and one object holds the arguments."""

import re
from collections.abc import Iterator
from typing import Any

from playground.templates.adapting import Json

from .call_text import CallText, Frame, frames
from .lexemes import INDEX, KEY, NAME, OBJECT, SLOTS, VALUE, first_pieces, is_marker, pieces
from .markers import given, marker

_JSON = re.compile(rf'\{{\s*"{KEY}"\s*:\s*"{VALUE}"\s*\}}')
_BARE_KEYS = re.compile(rf"\{{\s*{KEY}\s*:\s*(?P<quote>\S+?){VALUE}(?P=quote)\s*\}}")
_FENCE = re.compile(r"\s*(?P<marker>`{3,}|~{3,})(?P<language>\w+)\s*$")
# A header such as functions.NAME:0 is also the call's id.
_AS_ID = re.compile(rf"([\w.]*{NAME}:{INDEX})")


def header_calls(text: CallText) -> Iterator[Json]:
    arguments = _JSON.search(text.one) or _BARE_KEYS.search(text.one)
    if not arguments or text.one[: arguments.start()].count(NAME) != 1:
        return
    call = re.compile(f"{NAME}.*?{OBJECT}", re.DOTALL)
    one, two = (arguments.re.sub(OBJECT, each or "") for each in (text.one, text.two))
    first, last = call.split(one, maxsplit=1)
    gaps = call.split(two)
    after_name = one[len(first) + 1 : one.index(OBJECT)]
    quote = arguments.groupdict().get("quote")
    style = {"style": "bare_keys", "quote": quote} if quote else None
    for frame in frames(first, gaps[1] if len(gaps) == 3 else None, last):
        framing = "newlines" if "\n" in frame.between else text.framing
        for calls in _readings(frame, after_name):
            yield calls | given(arguments=style, framing=framing)


def _readings(frame: Frame, after_name: str) -> Iterator[Json]:
    fence = _FENCE.search(after_name)
    closer = frame.close.strip()
    if fence and closer != fence["marker"]:
        after_name, closer = after_name[: fence.start()], closer.removeprefix(fence["marker"])
    opener = first_pieces(re.split(f"[{SLOTS}]", frame.open)[0])
    if not opener.strip():
        return
    header = _header(frame.open[len(opener) :] + NAME + after_name)
    tokens = [piece for piece in pieces(frame.open[len(opener) :] + after_name) if is_marker(piece)]
    if not closer.strip():
        yield given(
            syntax="array_or_header", marker=opener.strip(), header=header, header_tokens=tokens
        )
        return
    yield given(
        syntax="header_then_object",
        wrapper=frame.wrapper(),
        call=frame.call(opener, closer),
        header=header,
        fence=fence and closer != fence["marker"] and fence.groupdict(),
        line_breaks="\n" in frame.between,
    )


def _header(text: str) -> Any:
    text = text.strip()
    parts: list[Any] = []
    for index, part in enumerate(_AS_ID.split(text)):
        spelled = _with_blanks(part)
        parts += [{"id": spelled}] if index % 2 else [spelled] * bool(part)
    if text[-1] in SLOTS:
        parts.append({"followed_by": ["{blanks}", {"one_of": ["{", "`"]}]})
    return parts if len(parts) > 1 else parts[0]


def _with_blanks(text: str) -> Any:
    spelled = marker(text) if text.strip() else ""
    return ["{blanks}", spelled] if text[:1].isspace() else spelled
