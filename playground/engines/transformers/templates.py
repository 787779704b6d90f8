"""The response template with which transformers reads each of our formats.

transformers has no parser for a format: a checkpoint describes its own output. Where
`transformers serve` ships a template for a model of the format, that one runs. Otherwise one is
derived from the way that the format's chat template writes a turn.
"""

import re

from parsers.inspection import (
    ARGUMENTS,
    ENVELOPE,
    VALUE,
    Format,
    Slot,
    Spelling,
    Template,
)

Field = dict[str, object]

# A `model_type` for which `transformers serve` has a template of its own.
_SHIPPED = {"hermes": "qwen3", "qwen3_coder": "qwen3_5", "gemma4": "gemma4"}

_SLOTS = {
    "name": r'(?P<name>[^\s<>"{}()\[\]:]+)',
    "id": r'[^\s<>"{}()\[\]]+',
    "key": r"(?P<key>[^<>\n]+?)",
    "type": r"(?P<type>\w+)",
    "value": r"(?P<value>.*?)",
    "index": r"\d+",
    "number": r"\d+",
}
# A list whose first entry is a call with a keyword argument, or with none.
_PYTHON_LIST = r"(?=\[\s*[\w.-]+\(\s*(?:\w+\s*=|\)))"
_VERBATIM = {"repeats": True, "join": "", "content_args": {"strip": False}}
# Only the prompt's last turn is passed as the prefix, so the message starts where that does.
_ANCHOR = r"\A"


def obstacle(format: Format) -> str | None:
    """Why no response template can express the format, if none can."""
    spelling = format.spelling
    if format.needs_token_ids:
        return "its markers decode to no text, and a template reads only text"
    if spelling.keys and not spelling.keys.name:
        return "a call's name is a key of its JSON object, and a template can only pick values"
    if spelling.item:
        return "its tags nest, and a template reads only a flat run of them"
    if spelling.argument.count(Slot("key")) > 1:
        return "its closing tags repeat the key, which a template can pick only once"
    if spelling.verbatim or spelling.entities:
        return "its values are escaped as in XML, which a template cannot undo"
    if spelling.dialect.python and not _text(spelling.begin).endswith("["):
        return "its Python calls are not in a list, the only form that a template reads"
    if spelling.call == (ENVELOPE,) and not spelling.array:
        return "no marker separates its calls, and a template cannot find the end of a JSON object"
    if not (spelling.keys or spelling.dialect.python or "name" in _slot_names(spelling.call)):
        return "a call's name has no place of its own for a template to pick"
    return None


def maybe_template(format: Format) -> dict[str, object] | None:
    """A response template, or `{"model_type": ...}` to name one that transformers ships."""
    if obstacle(format):
        return None
    if model_type := _shipped_for(format):
        return {"model_type": model_type}
    fields = {**_reasoning(format), "tool_calls": _calls(format), "content": _content(format)}
    return {"start_anchor_pattern": _ANCHOR, "fields": fields}


def template_notes(format: Format) -> list[str]:
    """Where the template came from, and what follows from its shape."""
    if model_type := _shipped_for(format):
        return [f"The response template is the one that transformers ships for {model_type}."]
    spelling = format.spelling
    notes = [
        f"transformers ships no response template for {format.name}, so Chunkscope derived one "
        "from the format's usual spelling. A checkpoint's own template may differ."
    ]
    if not _closer(spelling):
        notes.append(
            "No marker closes these calls, so the template reads any text after them as theirs."
        )
    if _is_list(spelling):
        notes.append(
            "The template reads a list of calls as one region, which transformers serve cannot "
            "stream. Its calls are passed to the server's code one at a time."
        )
    return notes


def _shipped_for(format: Format) -> str | None:
    """Only a built-in format, or an unchanged copy of one, has a built-in format's name."""
    return _SHIPPED.get(format.name)


def _reasoning(format: Format) -> dict[str, Field]:
    if not format.layout.reasoning:
        return {}
    opener, closer = (_text(part).strip() for part in format.layout.reasoning)
    closers = [closer or _text(format.layout.between), *format.stops]
    return {"reasoning_content": {"open": opener, "close": closers, **_VERBATIM}}


def _content(format: Format) -> Field:
    """The field that takes all other text. It closes at, and so drops, markers that only frame."""
    layout, spelling = format.layout, format.spelling
    frames = [*layout.content, layout.before_calls, layout.between, layout.end]
    if not _is_list(spelling):
        frames += [spelling.begin, spelling.between, spelling.end]
    markers = [_text(frame).strip() for frame in frames]
    # A stop token that starts a frame may already have closed a call.
    markers += [marker.removeprefix(stop) for marker in markers for stop in format.stops]
    closers = list(dict.fromkeys(filter(None, [*markers, *format.stops])))
    return {"close": closers, **_VERBATIM} if closers else dict(_VERBATIM)


def _calls(format: Format) -> Field:
    spelling = format.spelling
    if opener := _opener(spelling):
        header = _pattern(spelling.header).replace("?P<name>", "?:")
        field: Field = {
            "open_pattern": (rf"\s*(?:{header})?" if header else "") + r"\s*" + _pattern(opener)
        }
    else:
        field = {"open_pattern": _PYTHON_LIST}
    if closer := _closer(spelling):
        field["close_pattern"] = _pattern(closer)
    else:
        following = [f"(?={_pattern(opener[:1])})"] if opener and not _is_list(spelling) else []
        if spelling.argument and format.layout.between:  # Raw values run to the message's end.
            following = [f"(?={_pattern(format.layout.between)})"]
        if endings := [*following, *map(re.escape, format.stops)]:
            field["close_pattern"] = "|".join(endings)
    return field | _body(spelling) | _transform(spelling)


def _is_list(spelling: Spelling) -> bool:
    """Whether a turn's calls are one value, and so one region."""
    return spelling.array is not None or spelling.dialect.python


def _opener(spelling: Spelling) -> Template:
    if _is_list(spelling):
        return tuple(filter(None, [_text(spelling.begin).removesuffix("[")]))
    return spelling.call[: _body_index(spelling)]


def _closer(spelling: Spelling) -> Template:
    if _is_list(spelling):
        return tuple(filter(None, [_text(spelling.end).removeprefix("]")]))
    return spelling.call[_body_index(spelling) + 1 :]


def _body_index(spelling: Spelling) -> int:
    return spelling.call.index(ENVELOPE if spelling.keys else ARGUMENTS)


def _body(spelling: Spelling) -> Field:
    if spelling.dialect.python:
        return {"content": "python-call-list"}
    if spelling.argument:
        return {"content": "xml-inline", "content_args": _tags(spelling)}
    if quote := spelling.dialect.token:
        arguments = {"unquoted_keys": True, "string_delims": [[quote, quote]]}
        return {"content": "json", "content_args": arguments}
    return {"content": "json"}


def _tags(spelling: Spelling) -> Field:
    """How to read raw values. Without a `type` attribute, transformers goes by the schema."""
    at = spelling.argument.index(VALUE)
    before, after = spelling.argument[:at], spelling.argument[at + 1 :]
    newline = r"\n?" if _text(before).endswith("\n") else ""
    parts = (_pattern(before), _SLOTS["value"], _pattern(after))
    tags: Field = {"tag_pattern": newline.join(parts)}
    if spelling.json_values:
        tags["value_parser"] = {"name": "json"}
    elif "type" in _slot_names(before):
        string = dict(spelling.types).get("string", "string")
        verbatim = {"name": "text", "args": {"strip": False}}
        tags["value_parser"] = {"name": "json", "args": {"allow_non_json": True}}
        tags["value_parser_by"] = {"group": "type", "parsers": {string: verbatim}}
    return tags


def _transform(spelling: Spelling) -> Field:
    keys = spelling.keys
    if _is_list(spelling):
        paths = (keys.name[0], keys.arguments[0]) if keys else ("name", "arguments")
    elif keys:
        paths = (f"content.{keys.name[0]}", f"content.{keys.arguments[0]}")
    else:
        paths = ("name", "content")
    function = {"name": f"{{{paths[0]}}}", "arguments": f"{{{paths[1]}}}"}
    many = "transform_each" if _is_list(spelling) else "repeats"
    return {many: True, "transform": {"type": "function", "function": function}}


def _pattern(template: Template) -> str:
    """A regular expression for the template, indifferent to blanks and without those around it."""
    parts = [
        _SLOTS[part.name]
        if isinstance(part, Slot)
        else r"\s*".join(map(re.escape, re.split(r"\s+", part)))
        for part in template
    ]
    return re.sub(r"^(\\s\*)+|(\\s\*)+$", "", "".join(parts))


def _slot_names(template: Template) -> set[str]:
    return {part.name for part in template if isinstance(part, Slot)}


def _text(template: Template) -> str:
    return "".join(part for part in template if isinstance(part, str))
