"""The tags that constrain a format's calls."""

from itertools import takewhile
from typing import Any

from ..format import Format
from ..schema import Schema
from ..spelling import ARGUMENTS, Keys, Slot, text_of
from .elements import fit_to_elements
from .nodes import (
    BLANKS,
    Node,
    Part,
    Tag,
    either,
    joined,
    json_schema,
    regex,
    separated,
    sequence,
)
from .nodes import whitespace as ws
from .python import call_list
from .schemas import Definitions, closed_object

Tool = dict[str, Any]

# The spellings of arguments, other than JSON, that xgrammar can fit to a schema, and its names
# for them. It has their markers built in, and allows blanks between the tags.
_STYLES = {
    "<parameter={key}>{value}</parameter>": "qwen_xml",
    '<parameter name="{key}">{value}</parameter>': "minimax_xml",
    "<arg_key>{key}</arg_key><arg_value>{value}</arg_value>": "glm_xml",
    '<｜DSML｜parameter name="{key}" string="{type}">{value}</｜DSML｜parameter>': "deepseek_xml",
    '<｜DSML｜ parameter name="{key}" string="{type}">{value}</｜DSML｜ parameter>': (
        "deepseek_v4_1_xml"
    ),
    '<|open|>argument key="{key}" type="{type}"<|sep|>{value}<|close|>argument<|sep|>': (
        "kimi_k3_xml"
    ),
    "]<]minimax[>[<{key}>{value}]<]minimax[>[</{key}>": "minimax_m3_xml",
    '<|"|>': "gemma",
}
# xgrammar refuses endless repetition in a tag that has no end. No real turn has this many calls.
MAX_OPEN_CALLS = 128
_COUNTERS = {"id": "[A-Za-z0-9_-]{1,64}", "index": "0|[1-9][0-9]{0,8}", "number": "[1-9][0-9]{0,8}"}


def call_tags(
    format: Format, tools: list[Tool], *, one: bool = False, loosely: bool = False
) -> list[Tag]:
    """With `one`, a tag holds one call. `loosely` leaves free what xgrammar cannot constrain."""
    spelling = format.spelling
    begin, end = text_of(spelling.begin).strip(BLANKS), text_of(spelling.end).strip(BLANKS)
    trigger = _trigger(format)
    if spelling.dialect.python:
        return [Tag(trigger, begin, {"type": "grammar", "grammar": call_list(format, tools)}, end)]
    if spelling.array:
        return [_array_tag(format, tools, trigger, begin, end, one)]
    calls = _calls(format, tools, loosely)
    if not begin:
        return [_tag(trigger, parts) for parts in calls]
    call = either([sequence(*parts) for parts in calls])
    separator = text_of(spelling.between).strip(BLANKS)
    most = 1 if one else None if end else MAX_OPEN_CALLS
    return [Tag(trigger, begin, separated(call, separator, most), end)]


def runs_to_the_end(format: Format) -> bool:
    """Nothing closes the list of calls, so free text after one could hold a second, unchecked."""
    spelling = format.spelling
    return bool(spelling.begin) and not (spelling.end or spelling.array)


def _trigger(format: Format) -> str:
    """The token that opens calls, or their whole opening if no token does only that."""
    spelling, layout = format.spelling, format.layout
    fixed = takewhile(lambda part: isinstance(part, str), spelling.begin or spelling.call)
    opening = text_of(tuple(fixed)).strip(BLANKS)
    others = [text_of(marker) for marker in (*layout.content, *(layout.reasoning or ()))]
    tokens = [token for token in format.tokens if opening.startswith(token)]
    if tokens and not any(other.startswith(max(tokens, key=len)) for other in others):
        return max(tokens, key=len)
    if not opening or (spelling.dialect.python and not tokens):
        raise ValueError(
            f"{format.name} has no structural tag for calls: no marker announces them, so "
            "nothing could trigger it. Use its EBNF grammar instead."
        )
    return opening


def _array_tag(
    format: Format, tools: list[Tool], trigger: str, begin: str, end: str, one: bool
) -> Tag:
    definitions = Definitions()
    entry = _envelopes(format, tools, definitions)
    if trigger.isalpha():
        # A plain word also occurs in prose. It announces calls only together with the bracket.
        calls = separated(json_schema(definitions.attached_to(entry)), ",", 1 if one else None)
        return Tag(f"{begin}[", f"{begin}[", calls, f"]{end}")
    counts = {"minItems": 1, **({"maxItems": 1} if one else {})}
    array = definitions.attached_to({"type": "array", "items": entry, **counts})
    return Tag(trigger, begin, sequence(ws(), json_schema(array), ws()), end)


def _tag(trigger: str, parts: list[Part]) -> Tag:
    begin, *content = parts
    end = content.pop() if isinstance(content[-1], str) else ""
    return Tag(trigger, str(begin), sequence(*content), str(end))


def _calls(format: Format, tools: list[Tool], loosely: bool) -> list[list[Part]]:
    """The ways to write one call."""
    if format.spelling.keys:
        definitions = Definitions()
        body = json_schema(definitions.attached_to(_envelopes(format, tools, definitions)))
        return [_call(format, "", body)]
    arguments = _arguments_or_any_text if loosely else _arguments
    return [_call(format, tool["name"], arguments(format, tool)) for tool in tools]


def _arguments_or_any_text(format: Format, tool: Tool) -> Node:
    try:
        return _arguments(format, tool)
    except ValueError:
        template = format.spelling.call
        after = template[template.index(ARGUMENTS) + 1 :] or format.spelling.between[:1]
        closer = text_of(after).strip(BLANKS)
        return {"type": "any_text", "excludes": [closer] if closer else []}


def _call(format: Format, name: str, body: Node) -> list[Part]:
    """Any blanks may stand around the body, in place of those that the template writes."""
    template = format.spelling.call
    at = template.index(Slot("envelope") if format.spelling.keys else ARGUMENTS)
    before = joined(_filled(part, name) for part in template[:at])
    if before and isinstance(before[-1], str):
        before[-1] = before[-1].rstrip(BLANKS)
    after = text_of(template[at + 1 :]).lstrip(BLANKS)
    return joined([*before, ws(), body, ws(), after]) if before or after else [body]


def _filled(part: str | Slot, name: str) -> Part:
    if isinstance(part, str):
        return part
    if part.name in _COUNTERS:
        return regex(_COUNTERS[part.name])
    for written, meaning in reversed(part.escapes):
        name = name.replace(meaning, written)
    return name


def _arguments(format: Format, tool: Tool) -> Node:
    spelling = format.spelling
    written = text_of(spelling.argument).replace("\n", "") or spelling.dialect.token
    if spelling.item not in ("", "item"):
        written += f" and lists of {spelling.item}"
    if spelling.json_values:
        written += " around JSON"
    if written and written not in _STYLES:
        raise ValueError(
            f"{format.name} has no structural tag for calls: its arguments are not JSON, and "
            f"xgrammar cannot fit a schema to arguments written with {written}. "
            f"It knows: {', '.join(_STYLES)}."
        )
    # Templates that quote with a token also sort the keys.
    definitions = Definitions(sort_keys=bool(spelling.dialect.token))
    schema = definitions.followed(definitions.adopt_parameters(tool))
    if spelling.item:
        refusal = f"{format.name} has no structural tag for the tool {tool['name']!r}"
        fit_to_elements(schema, definitions.by_name.values(), refusal)
    return json_schema(definitions.attached_to(schema), _STYLES.get(written))


def _envelopes(format: Format, tools: list[Tool], definitions: Definitions) -> Schema:
    keys = format.spelling.keys or Keys()
    options = []
    for tool in tools:
        name, parameters = tool["name"], definitions.adopt_parameters(tool)
        fields = {keys.id[0]: _id(format)} if keys.id_is_written else {}
        if keys.name:
            named = {keys.name[0]: {"const": name}, keys.arguments[0]: parameters}
            fields |= {keys.nested_under: closed_object(named)} if keys.nested_under else named
        options.append(closed_object(fields or {name: parameters}))
    return options[0] if len(options) == 1 else {"anyOf": options}


def _id(format: Format) -> Schema:
    counts = format.ids.length is None
    return {"type": "string", "pattern": "^[0-9]+$"} if counts else {"type": "string"}
