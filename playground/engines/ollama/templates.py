"""The least Go template from which Ollama learns a format's tags.

For a model with no built-in parser, Ollama takes the text after `if .ToolCalls` as the opener of a
call, and the texts around `.Thinking` as the thinking block's. It reads only calls that are JSON.
"""

import json
import re
from collections.abc import Mapping, Sequence
from functools import cache
from string import Template
from typing import Any

from parsers import parse, write
from parsers.inspection import Format, definition_of, text_of

_TEMPLATE = Template(
    '{{ if .Tools }}{{ end }}{{ range .Messages }}{{ .Content }}{{ if eq .Role "assistant" }}'
    "$thinking{{ if .ToolCalls }}$tag{{ range .ToolCalls }}"
    '{"name": "{{ .Function.Name }}", "$arguments": {{ .Function.Arguments }}}'
    "{{ end }}{{ end }}{{ end }}{{ end }}$start"
)
_THINKING = Template("{{ if .Thinking }}$opener{{ .Thinking }}$closer{{ end }}")
_CALL = {"name": "tide", "arguments": {"port": "Brest"}}
_JSON_CALL = re.compile(r'\[?\s*\{\s*"name"')
# The first text inside `if .ToolCalls`, up to any JSON.
_TAG = re.compile(r"\bif\b[^{}]{0,200}\.ToolCalls[^{}]{0,200}\}\}(?:\s|\{\{[^{}]*\}\})*+([^{]*)")


@cache
def maybe_usual_opener(format: Format) -> str | None:
    """What its models write before a call that is JSON, which may be nothing."""
    written = write(format, tool_calls=[_CALL], starts_in_reasoning=False)
    found = _JSON_CALL.search(written)
    return written[: found.start()].strip() if found else None


@cache
def openers_of(format: Format) -> tuple[str, ...]:
    """All that may come before a JSON call, the usual first. Empty if no template can read it."""
    if not _argument_keys(format) or any(format.layout.content) or format.layout.between:
        return ()
    calls = _built_in_calls(format)
    others = [calls.get("marker"), *calls.get("markers", ()), calls.get("wrapper", {}).get("open")]
    openers = [maybe_usual_opener(format), *others]
    return tuple(dict.fromkeys(each for each in openers if isinstance(each, str)))


def maybe_opener_in(text: str, format: Format) -> str | None:
    """The marker that the output has before a JSON call."""
    for opener in filter(None, openers_of(format)):
        if re.search(rf"{re.escape(opener)}\s*[\[{{]", text):
            return opener
    return None


def call_tag(text: str, format: Format) -> str:
    """With no marker, it is the bracket that the JSON begins with."""
    return (
        maybe_opener_in(text, format) or _maybe_bare_start(format) or openers_of(format)[0] or "{"
    )


@cache
def _maybe_bare_start(format: Format) -> str | None:
    """The bracket of a call that needs no marker."""
    for bare in (json.dumps(_CALL), json.dumps([_CALL])):
        message = parse(bare, format, starts_in_reasoning=False)
        if message.tool_calls and not message.diagnostics:
            return bare[0]
    return None


def template_for(text: str, format: Format, *, opens_thinking: bool) -> str:
    """Old releases also learn a call's keys from it, by rendering one."""
    opener, closer = thinking_tags(text, format)
    keys = _argument_keys(format)
    return _TEMPLATE.substitute(
        thinking=_THINKING.substitute(opener=opener, closer=closer) if opener else "",
        tag=call_tag(text, format).removeprefix("{"),
        arguments=next((key for key in keys if f'"{key}"' in text), keys[0]),
        start=opener * opens_thinking,
    )


def thinking_tags(text: str, format: Format) -> tuple[str, str]:
    if not format.layout.reasoning:
        return "", ""
    pairs = [pair for block in format.thinking_blocks for pair in block.spellings]
    opener, closer = (text_of(each).strip() for each in format.layout.reasoning)
    return next((pair for pair in pairs if pair[1] in text), (opener, closer))


def tag_in(template: str) -> str:
    """What Ollama takes for the opener of a call, as far as a pattern can tell."""
    found = _TAG.search(template)
    return (found and found[1].strip()) or "{"


def _argument_keys(format: Format) -> Sequence[str]:
    """Those of its JSON calls, if these have the keys that Ollama looks for."""
    written = format.spelling.keys
    keys = written._asdict() if written else _built_in_calls(format).get("keys", {})
    arguments: Sequence[str] = keys.get("arguments", ())
    is_plain = "name" in keys.get("name", ()) and set(arguments) <= {"arguments", "parameters"}
    return arguments if is_plain else ()


def _built_in_calls(format: Format) -> Mapping[str, Any]:
    return {} if format.definition else definition_of(format.name)["calls"]
