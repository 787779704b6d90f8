"""The least Go template from which Ollama learns a format's tags.

For a model with no built-in parser, Ollama takes the text after `if .ToolCalls` as the opener of a
call, and the texts around `.Thinking` as the thinking block's. It reads only calls that are JSON.
"""

import re
from functools import cache
from string import Template

from parsers import write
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
    keys, layout = format.spelling.keys, format.layout
    is_plain = keys and "name" in keys.name and keys.arguments[0] in ("arguments", "parameters")
    if not is_plain or any(layout.content) or layout.between:
        return ()
    calls = {} if format.definition else definition_of(format.name)["calls"]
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
    opener = maybe_opener_in(text, format) or openers_of(format)[0]
    return opener or ("[" if format.spelling.array else "{")


def template_for(text: str, format: Format, *, opens_thinking: bool) -> str:
    """Old releases also learn a call's keys from it, by rendering one."""
    assert format.spelling.keys
    opener, closer = thinking_tags(text, format)
    keys = format.spelling.keys.arguments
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
