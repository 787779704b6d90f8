"""Writes a chat template for a format, for when the user has none to give.

It writes a turn as `parsers.write` does. The rest of it is the least that a template can be. It
keeps to the Jinja that all of llama.cpp's releases know.
"""

from dataclasses import replace

from parsers.inspection import ENVELOPE, Format, Slot, Spelling, Template, text_of
from playground.engines.llama_cpp.handlers import handler_for
from playground.model.recording import Recording

_ROLE = "<|role|>"
_ESCAPES = {"\\": "\\\\", "'": "\\'", "\n": "\\n", "\r": "\\r", "\t": "\\t"}
_JINJA_ESCAPES = str.maketrans(_ESCAPES)
_TESTS_OF_TYPES = {
    "string": "value is string",
    "null": "value is none",
    "boolean": "value is boolean",
    "number": "value is number",
    "object": "value is mapping",
}
_ENTITIES = (("&", "&amp;"), ("<", "&lt;"))
_CALL_SLOTS = {
    "name": "call.name",
    "id": "each.id",
    "index": "(loop.index0 | string)",
    "number": "(loop.index | string)",
}


def format_as_written(recording: Recording) -> Format:
    """Some of a format's models leave out its opening marker, and so do their templates."""
    format, ours = recording.format, recording.reading().message
    begin = format.spelling.begin
    is_bare = (ours.tool_calls or ours.unfinished) and text_of(begin).strip() not in recording.text
    if is_bare and format.spelling.call[:1] == (ENVELOPE,) and not format.spelling.end:
        return replace(format, spelling=format.spelling._replace(begin=()))
    return format


def written_template(format: Format, opens_reasoning: bool) -> str:
    handler, end = handler_for(format), _say(_end_of_turn(format))
    opener = _opener(format, opens_reasoning)
    assistant = _say(handler.header) + _turn(format) + end
    other = _say(_ROLE) + _print("message.role") + _say("\n") + _print("message.content") + end
    tool = _say(f"{_ROLE}tool\n") + _print("tool.function.name") + end
    return "".join(
        [
            f"{{#- {' '.join(handler.signs)} -#}}" if handler.signs else "",
            _macros(format.spelling),
            _if("tools", _for("tool in tools", tool)),
            _for("message in messages", _if("message.role == 'assistant'", assistant, other)),
            _if("add_generation_prompt", _say(handler.header + opener)),
        ]
    )


def written_prompt(format: Format, opens_reasoning: bool, tools: list[str], question: str) -> str:
    """What that template makes of a user's question and of tools with these names."""
    messages = [*(f"tool\n{name}" for name in tools), f"user\n{question}"]
    asked = "".join(_ROLE + message + _end_of_turn(format) for message in messages)
    return asked + handler_for(format).header + _opener(format, opens_reasoning)


def _end_of_turn(format: Format) -> str:
    return handler_for(format).end or next(iter(format.stops), "<|end_of_turn|>")


def _opener(format: Format, opens_reasoning: bool) -> str:
    markers = format.layout.reasoning
    return text_of(markers[0]) if markers and opens_reasoning else ""


def _turn(format: Format) -> str:
    layout, calls = format.layout, _calls(format.spelling)
    has_thoughts = "message.reasoning_content" if layout.reasoning else "false"
    has_calls = "message.tool_calls"
    has_content = "true" if layout.always_content else "message.content"
    content = _if("message.content", _print("message.content"))
    opener, closer = map(_fill, layout.content)
    between, gap = _fill(layout.between), _say(layout.gap)
    if layout.calls_in_content:
        content += _if(has_calls, _if("message.content", gap) + calls)
        has_content, has_calls = f"({has_content} or {has_calls})", "false"
    if layout.before_calls:
        opener = _if(has_calls, _fill(layout.before_calls), opener)
    thoughts = ""
    if layout.reasoning:
        reasoning = _print("message.reasoning_content")
        thoughts = _if(has_thoughts, reasoning.join(map(_fill, layout.reasoning)))
    answer = _if(has_thoughts, between) + opener + content + closer + _if(has_calls, gap)
    calls = _if(f"{has_thoughts} or {has_content}", between) + calls
    return thoughts + _if(has_content, answer) + _if(has_calls, calls) + _fill(layout.end)


def _calls(spelling: Spelling) -> str:
    opener, between, closer = map(_say, spelling.array or ("", "", ""))
    slots = {name: _print(value) for name, value in _CALL_SLOTS.items()}
    slots |= {"arguments": _arguments(spelling), "envelope": _envelope(spelling)}
    call = _fill(spelling.header, **slots) + _fill(spelling.call, **slots)
    between = between if spelling.array else _fill(spelling.between)
    each = _tag("set call = each.function") + _if("not loop.first", between) + call
    calls = _for("each in message.tool_calls", each)
    return _fill(spelling.begin) + opener + calls + closer + _fill(spelling.end)


def _envelope(spelling: Spelling) -> str:
    if not (keys := spelling.keys):
        return ""
    comma, colon = (",", ":") if keys.compact else (", ", ": ")
    name, arguments = _print("call.name | tojson"), _json("call.arguments", keys.compact)

    def pairs(*fields: tuple[str, str]) -> str:
        written = (_say(f'"{key}"{colon}') + value for key, value in fields)
        return _say("{") + _say(comma).join(written) + _say("}")

    if not keys.name:
        return _say("{") + name + _say(colon) + arguments + _say("}")
    identity = [(keys.id[0], _print("each.id | tojson"))] if keys.id_is_written else []
    fields = [(keys.name[0], name), (keys.arguments[0], arguments)]
    return pairs(
        *identity, *([(keys.nested_under, pairs(*fields))] if keys.nested_under else fields)
    )


def _arguments(spelling: Spelling) -> str:
    pairs = "key, value in call.arguments | items"
    if spelling.argument:
        tags = _for(pairs, _print("argument(key, value)"))
        return _if("call.arguments", tags, _say(spelling.no_arguments))
    if spelling.dialect.python:
        return _joined(pairs, _print("key") + _say("=") + _print("literal(value)"), ", ")
    return _print("literal(call.arguments)") if _macros(spelling) else _json("call.arguments")


def _macros(spelling: Spelling) -> str:
    dialect = spelling.dialect
    if spelling.argument:
        return _block("macro argument(key, value)", _argument(spelling))
    if dialect.python or dialect.token or dialect.written_as != "json":
        return _block("macro literal(value)", _literal(spelling))
    return ""


def _argument(spelling: Spelling) -> str:
    """One that is written as tags around a raw value."""
    value = _json("value")
    if not spelling.json_values:
        value = _if("value is string", _print("value"), value)
    if spelling.verbatim or spelling.entities:
        value = _tag("set text = value if value is string else value | tojson") + _protected(
            spelling
        )
    if spelling.item:
        fields = _for("name, item in value | items", _print("argument(name, item)"))
        entries = _for("item in value", _print(f"argument({_quoted(spelling.item)}, item)"))
        value = _if("value is mapping", fields, _if(_is_list("value"), entries, value))
    names = dict(spelling.types)
    kind = _say(names.get("array", "array"))
    for name, test in reversed(_TESTS_OF_TYPES.items()):
        kind = _if(test, _say(names.get(name, name)), kind)
    return _fill(spelling.argument, key=_print("key"), type=kind, value=value)


def _protected(spelling: Spelling) -> str:
    if not spelling.verbatim:
        return _print(_replacing("text", _ENTITIES))
    opener, closer = spelling.verbatim
    has_markup = " or ".join(f"{_quoted(sign)} in text" for sign in (opener[0], "<", "&", "\n"))
    inside = _replacing("text", ((closer, closer[:-1] + closer + opener + closer[-1]),))
    return _if(has_markup, _say(opener) + _print(inside) + _say(closer), _print("text"))


def _literal(spelling: Spelling) -> str:
    """A value in Python's words, or with bare keys and a token for quotes."""
    dialect, item = spelling.dialect, _print("literal(item)")
    comma, order, key = ", ", "items", _print("literal(key)") + _say(": ")
    string = scalar = _json("value")
    if dialect.token:
        comma, order, key = ",", "dictsort", _print("key") + _say(":")
        string = _say(dialect.token) + _print("value") + _say(dialect.token)
    elif dialect.written_as != "json":
        words = _if("value is boolean", _if("value", _say("True"), _say("False")), scalar)
        scalar = _if("value is none", _say("None"), words)
    if dialect.written_as == "repr":
        string = _say("'") + _print(_replacing("value", tuple(_ESCAPES.items()))) + _say("'")
    fields = _say("{") + _joined(f"key, item in value | {order}", key + item, comma) + _say("}")
    entries = _say("[") + _joined("item in value", item, comma) + _say("]")
    others = _if(_is_list("value"), entries, scalar)
    return _if("value is string", string, _if("value is mapping", fields, others))


def _fill(template: Template, **slots: str) -> str:
    """`slots` are pieces of Jinja."""

    def filled(slot: Slot) -> str:
        if not slot.escapes:
            return slots[slot.name]
        escapes = tuple((meaning, written) for written, meaning in reversed(slot.escapes))
        return _block("set part", slots[slot.name]) + _print(_replacing("part", escapes))

    return "".join(_say(part) if isinstance(part, str) else filled(part) for part in template)


# Jinja.


def _quoted(text: str) -> str:
    return f"'{text.translate(_JINJA_ESCAPES)}'"


def _say(text: str) -> str:
    return _print(_quoted(text)) if text else ""


def _print(expression: str) -> str:
    return f"{{{{- {expression} -}}}}\n"


def _tag(statement: str) -> str:
    return f"{{%- {statement} -%}}\n"


def _block(statement: str, body: str) -> str:
    return _tag(statement) + body + _tag(f"end{statement.split(maxsplit=1)[0]}")


def _if(condition: str, then: str, otherwise: str = "") -> str:
    if condition in ("true", "false") or then == otherwise:
        return then if condition == "true" else otherwise
    return _block(f"if {condition}", then + (otherwise and _tag("else") + otherwise))


def _for(loop: str, body: str) -> str:
    return _block(f"for {loop}", body)


def _joined(loop: str, body: str, separator: str) -> str:
    return _for(loop, _if("not loop.first", _say(separator)) + body)


def _json(value: str, compact: bool = False) -> str:
    return _print(f"{value} | tojson" + "(separators=(',', ':'))" * compact)


def _is_list(value: str) -> str:
    return f"{value} is iterable and {value} is not string"


def _replacing(value: str, pairs: tuple[tuple[str, str], ...]) -> str:
    return value + "".join(f" | replace({_quoted(old)}, {_quoted(new)})" for old, new in pairs)
