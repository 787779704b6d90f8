"""Writes a message as a format's model would."""

import json
from collections.abc import Iterable, Mapping
from itertools import repeat
from typing import Any, NamedTuple

from .format import Format
from .formats import FormatSpec, resolve_format
from .loading import SpelledNumber, check_depth, load
from .message import Message, ToolCall
from .readers.dialects import Dialect
from .readers.entities import encoded
from .readers.scalars import excerpt
from .schema import TYPE_OF_VALUE
from .shapes import schema_for
from .spelling import Keys, Spelling, Template
from .stream import parse

# Templates do not tell integers from other numbers.
_TYPES = TYPE_OF_VALUE | {int: "number", SpelledNumber: "number"}
# What the formats and the other APIs call a call's arguments.
_ARGUMENT_KEYS = ("arguments", "parameters", "input", "args")


class _Call(NamedTuple):
    name: str
    arguments: dict[str, Any]
    id: str


def write(
    format: FormatSpec,
    *,
    reasoning: str | None = None,
    content: str | None = None,
    tool_calls: Iterable[ToolCall | Mapping[str, Any]] = (),
    starts_in_reasoning: bool | None = None,
) -> str:
    """The text of one turn, from where the prompt stops and without the end-of-turn token.

    Raises `ValueError`, with the reason, if the text would not parse back to the same message.
    """
    spec = resolve_format(format)
    if reasoning and not spec.thinking:
        raise ValueError(f"{spec.name} cannot represent reasoning: it has no thinking block.")
    calls = [_read_call(call, index) for index, call in enumerate(tool_calls)]
    opened = spec.starts_in_reasoning if starts_in_reasoning is None else starts_in_reasoning
    text = _turn(spec, reasoning or "", content or "", calls, opened)
    tools = _tools_for(calls, at_every_depth=bool(spec.spelling.item))
    parsed = parse(text, spec, tools=tools, starts_in_reasoning=opened)
    if reason := _maybe_difference(spec, parsed, reasoning or None, content or None, calls):
        raise ValueError(f"{spec.name} cannot represent {reason}.")
    return text


def spell_turn(format: Format, content: str, tool_calls: Iterable[Mapping[str, Any]]) -> str:
    """A turn with no reasoning, unchecked, so that no parser has to be built."""
    calls = [_read_call(call, index) for index, call in enumerate(tool_calls)]
    return _turn(format, "", content, calls, opened=False)


def spell_call(format: Format, call: ToolCall) -> str:
    """A turn's first call alone, unchecked."""
    return _call(format.spelling, _read_call(call, 0), 0)


def tools_for(
    tool_calls: Iterable[Mapping[str, Any]], format: Format | None = None
) -> list[dict[str, Any]]:
    """Tools with which the written calls parse back."""
    calls = [_read_call(call, index) for index, call in enumerate(tool_calls)]
    return _tools_for(calls, at_every_depth=bool(format and format.spelling.item))


def _read_call(call: ToolCall | Mapping[str, Any], index: int) -> _Call:
    fields = vars(call) if isinstance(call, ToolCall) else dict(call)
    if isinstance(fields.get("function"), Mapping):
        fields = {**fields, **fields["function"]}
    name, what = fields.get("name"), f"the arguments of call {index}"
    given = next(filter(None, map(fields.get, _ARGUMENT_KEYS)), None)
    arguments = load(given, what, exact=True) or {}
    if not isinstance(name, str) or not isinstance(arguments, dict):
        raise ValueError(
            f"Call {index} needs a string for its name and an object for its arguments."
        )
    check_depth(arguments, what)
    try:
        json.dumps(arguments, allow_nan=False)
        arguments = load(_json(arguments), what, exact=True)
    except (TypeError, ValueError) as error:
        raise ValueError(f"JSON cannot hold {what}: {error}.") from None
    return _Call(name, arguments, str(fields.get("id") or index))


# Text.


def _turn(format: Format, reasoning: str, content: str, calls: list[_Call], opened: bool) -> str:
    layout = format.layout
    parts = []
    if layout.reasoning and (reasoning or opened):
        opener, closer = layout.reasoning
        parts.append(_fill(() if opened else opener) + reasoning + _fill(closer))
    if calls and layout.calls_in_content:
        content += layout.gap * bool(content) + _calls(format.spelling, calls)
        calls = []
    if content or layout.always_content:
        opener, closer = layout.content
        opener = (calls and layout.before_calls) or opener
        parts.append(_fill(opener) + content + _fill(closer) + layout.gap * bool(calls))
    if calls:
        parts.append(_calls(format.spelling, calls))
    return _fill(layout.between).join(parts) + _fill(layout.end)


def _fill(template: Template, **slots: str) -> str:
    parts = []
    for part in template:
        text = part if isinstance(part, str) else slots[part.name]
        for written, meaning in () if isinstance(part, str) else reversed(part.escapes):
            text = text.replace(meaning, written)
        parts.append(text)
    return "".join(parts)


def _calls(spelling: Spelling, calls: list[_Call]) -> str:
    opener, between, closer = spelling.array or ("", _fill(spelling.between), "")
    written = between.join(
        _fill(spelling.header, name=call.name) + _call(spelling, call, index)
        for index, call in enumerate(calls)
    )
    return _fill(spelling.begin) + opener + written + closer + _fill(spelling.end)


def _call(spelling: Spelling, call: _Call, index: int) -> str:
    if spelling.keys:
        envelope = _json(_envelope(spelling.keys, call), compact=spelling.keys.compact)
        return _fill(spelling.call, envelope=envelope)
    arguments = _arguments(spelling, call.arguments)
    counters = {"id": call.id, "index": str(index), "number": str(index + 1)}
    return _fill(spelling.call, name=call.name, arguments=arguments, **counters)


def _envelope(keys: Keys, call: _Call) -> dict[str, Any]:
    if not keys.name:
        return {call.name: call.arguments}
    identity = {keys.id[0]: call.id} if keys.id_is_written else {}
    fields = {keys.name[0]: call.name, keys.arguments[0]: call.arguments}
    return {**identity, **({keys.nested_under: fields} if keys.nested_under else fields)}


def _arguments(spelling: Spelling, arguments: dict[str, Any]) -> str:
    if spelling.argument:
        tags = [_tag(spelling, key, value) for key, value in arguments.items()]
        return "".join(tags) or spelling.no_arguments
    dialect = spelling.dialect
    if dialect.python:
        return ", ".join(f"{key}={_literal(value, dialect)}" for key, value in arguments.items())
    return _literal(arguments, dialect)


def _tag(spelling: Spelling, key: str, value: object) -> str:
    kind = _TYPES[type(value)]
    if spelling.item and isinstance(value, dict | list):
        inner = value.items() if isinstance(value, dict) else zip(repeat(spelling.item), value)
        text = "".join([_tag(spelling, *pair) for pair in inner])
    else:
        raw = value if isinstance(value, str) and not spelling.json_values else _json(value)
        text = _protected(spelling, raw)
    return _fill(spelling.argument, key=key, type=dict(spelling.types).get(kind, kind), value=text)


def _protected(spelling: Spelling, text: str) -> str:
    if not spelling.verbatim:
        return encoded(text) if spelling.entities else text
    opener, closer = spelling.verbatim
    if {opener[0], "<", "&", "\n"}.isdisjoint(text):
        return text
    # The closer itself can only be written in two sections.
    return opener + text.replace(closer, closer[:-1] + closer + opener + closer[-1]) + closer


def _literal(value: object, dialect: Dialect) -> str:
    if dialect.token:
        return _with_bare_keys(value, dialect.token)
    return {"json": _json, "repr": repr, "python": _python}[dialect.written_as](value)


def _json(value: object, compact: bool = False) -> str:
    """As `json.dumps`, which cannot be told to keep a number's spelling."""
    comma, colon = (",", ":") if compact else (", ", ": ")
    if isinstance(value, list | tuple):
        return f"[{comma.join(_json(item, compact) for item in value)}]"
    if isinstance(value, dict):
        keys = (_json(key if isinstance(key, str) else _json(key)) for key in value)
        items = (_json(item, compact) for item in value.values())
        return "{" + comma.join(map(colon.join, zip(keys, items, strict=True))) + "}"
    if isinstance(value, SpelledNumber):
        return repr(value)
    return json.dumps(value, ensure_ascii=False)


def _python(value: object) -> str:
    """Python's words, and strings in double quotes."""
    if isinstance(value, list):
        return f"[{', '.join(map(_python, value))}]"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_json(k)}: {_python(item)}" for k, item in value.items()) + "}"
    return _json(value) if isinstance(value, str) else repr(value)


def _with_bare_keys(value: object, quote: str) -> str:
    if isinstance(value, list):
        return f"[{','.join(_with_bare_keys(item, quote) for item in value)}]"
    if isinstance(value, dict):
        return (
            "{" + ",".join(f"{k}:{_with_bare_keys(value[k], quote)}" for k in sorted(value)) + "}"
        )
    return quote + value + quote if isinstance(value, str) else _json(value)


# Checking.


def _tools_for(calls: list[_Call], *, at_every_depth: bool) -> list[dict[str, Any]]:
    """Tools whose schemas give each value its type, which some formats do not write."""
    values: dict[str, dict[str, list[object]]] = {}
    for call in calls:
        by_key = values.setdefault(call.name, {})
        for key, value in call.arguments.items():
            by_key.setdefault(key, []).append(value)
    describe = schema_for if at_every_depth else _outer_schema
    return [
        {"name": name or "_", "parameters": {"properties": {k: describe(v) for k, v in by.items()}}}
        for name, by in values.items()
    ]


def _outer_schema(values: list[object]) -> dict[str, Any]:
    return {"type": [_TYPES[type(value)] for value in values]}


def _maybe_difference(
    format: Format, parsed: Message, reasoning: str | None, content: str | None, calls: list[_Call]
) -> str | None:
    if parsed.reasoning != reasoning:
        return f"the reasoning: {_cause(format, reasoning)}"
    wrong_calls = _maybe_wrong_call(format, parsed.tool_calls, calls)
    if parsed.content != content and (not wrong_calls or _marker_in(format, content)):
        return f"the content: {_cause(format, content)}"
    return wrong_calls


def _maybe_wrong_call(format: Format, parsed: list[ToolCall], calls: list[_Call]) -> str | None:
    for index, call in enumerate(calls):
        read = parsed[index] if index < len(parsed) else ToolCall("", "", "null")
        if (read.name, _canonical(json.loads(read.arguments))) == (
            call.name,
            _canonical(call.arguments),
        ):
            continue
        if marker := _marker_in(format, _json(call.arguments).replace('\\"', '"')):
            return f"the call to {excerpt(call.name)}: it holds {marker}, which nothing escapes"
        return f"the call to {excerpt(call.name)}: its name, a key or a type would be lost"
    return "the content: part of it would be read as a call" if parsed[len(calls) :] else None


def _canonical(value: object) -> str:
    return json.dumps(value, sort_keys=True)


def _marker_in(format: Format, text: str | None) -> str | None:
    found = [
        marker
        for marker in format.literals
        if len(marker) > 2 and not marker[0].isalpha() and marker in (text or "")
    ]
    return max(found, key=len, default=None)


def _cause(format: Format, text: str | None) -> str:
    if marker := _marker_in(format, text):
        return f"it holds {marker}, which would be read as a marker"
    if text and text != text.strip():
        return "blanks at its edge would be read as framing"
    return "part of the message would be read as markup"
