"""Saved traces with hostile text in their strings, made from real ones, field by field."""

import json
import re
from functools import cache
from pathlib import Path

from playground.inputs.forms.saved import maybe_trace
from playground.model.errors import InputError
from playground.model.settings import Settings
from playground.service.runs import trace_source
from tests.playground.traced_source import trace_with_lines

FROZEN = Path(__file__).parents[1] / "frozen"

# Each way out of a terminal's line, a Markdown fence, HTML, a Python string and a folder.
HOSTILE = (
    "\x1b]0;pwned\x07\x1b[2J\x9b31m\r\x08\x00\u202e\u2066\u200f\ud83d[bold]"
    "\n```\n````\n# pwned [pwned](//pwned.invalid) www.pwned.invalid @pwned\n"
    "</script><!--<img src=x onerror=window.pwned=1>${pwned}{0}"
    "'''\"\"\"\npwned()\n../../pwned\\"
)
ACTIVE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u200f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def samples():
    """Every frozen trace, one of today's with a request and a finding, and one with lines."""
    tools = {"tools": [{"name": "tide", "parameters": {}}], "tool_choice": "required"}
    today = trace_source("<think>Hm.</think>[moon(a=1)]", Settings(tools=json.dumps(tools)))
    frozen = {path.stem: json.loads(path.read_bytes()) for path in FROZEN.glob("trace-*.json")}
    frozen["with-lines"] = trace_with_lines()
    return {"today": json.loads(json.dumps(today)), **dict(sorted(frozen.items()))}


@cache
def fields(name):
    """The sample, and each of its strings' fields that may hold any text."""
    trace = samples()[name]
    found = set()
    _mapped(trace, lambda field, text: found.add(field) or text)
    return trace, [each for each in sorted(found) if _opens(with_text(trace, [each], HOSTILE))]


def hostile(name, *, but=(), text=HOSTILE):
    trace, open_fields = fields(name)
    return with_text(trace, [each for each in open_fields if not each.startswith(but)], text)


def with_text(trace, chosen, hostile_text):
    """The model's output is added to, since the steps' offsets must still fit it."""

    def change(field, text):
        return text if field not in chosen else text * (field == ".text") + hostile_text

    return _mapped(trace, change)


def _mapped(value, change, field=""):
    if isinstance(value, dict):
        mapped = {key: _mapped(each, change, f"{field}.{key}") for key, each in value.items()}
        is_a_map = field.endswith((".changed", ".properties"))
        return {change(f"{field} key", key) if is_a_map else key: mapped[key] for key in mapped}
    if isinstance(value, list):
        return [_mapped(each, change, f"{field}[]") for each in value]
    return change(field, value) if isinstance(value, str) else value


def _opens(trace):
    try:
        return maybe_trace(json.dumps(trace)) is not None
    except InputError:
        return False
