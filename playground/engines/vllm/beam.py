"""The response template that vLLM's `beam` parser expects to find in its model's tokenizer."""

import re

from parsers.inspection import ARGUMENTS, Template, get_format, text_of

_SLOTS = {"name": r"(?P<name>[^\s<]+)", "key": '(?P<key>[^"]+)', "value": "(?P<value>.*?)"}


def beam_template() -> dict[str, object]:
    """It follows from how the format is written."""
    format = get_format("beam")
    layout, spelling = format.layout, format.spelling
    assert layout.reasoning, "Beam has a channel for reasoning"
    end, *start = map(str, layout.between)
    next_message = text_of(layout.between)
    verbatim = {"name": "text", "args": {"strip": False}}
    call = {
        "open_pattern": _pattern(spelling.call[: spelling.call.index(ARGUMENTS)]),
        "close": [next_message, format.stops[0]],
        "repeats": True,
        "content": "xml-inline",
        "content_args": {"tag_pattern": _pattern(spelling.argument), "value_parser": verbatim},
        "transform": {"type": "function", "function": {"name": "{name}", "arguments": "{content}"}},
    }
    fields = {
        "thinking": {"open": text_of(layout.reasoning[0]), "close": next_message},
        "content": {"open": text_of(layout.content[0]), "close": [end, *format.stops]},
        "tool_calls": call,
    }
    return {"start_anchor": "".join(start), "fields": fields}


def _pattern(template: Template) -> str:
    return "".join(re.escape(p) if isinstance(p, str) else _SLOTS[p.name] for p in template)
