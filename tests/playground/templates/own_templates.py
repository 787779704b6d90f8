"""Small chat templates with one fault each, and a request for them."""

import json

_FRAME = """\
{%- if tools %}<|im_start|>system
TOOLS<|im_end|>
{% endif %}
{%- for message in messages %}
{{- '<|im_start|>' + message.role + '\\n' }}
{%- if message.reasoning_content %}
{{- '<think>\\n' + message.reasoning_content + '\\n</think>\\n\\n' }}
{%- endif %}
{{- message.content or '' }}
{%- for call in CALLS %}
{%- if message.content or not loop.first %}{{ '\\n' }}{% endif %}
{{- 'OPEN\\n{"name": "' + call.function.name + '", "arguments": ' + ARGUMENTS + '}\\nCLOSE' }}
{%- endfor %}
{{- '<|im_end|>\\n' }}
{%- endfor %}
{%- if add_generation_prompt %}{{ '<|im_start|>assistant\\n' }}START{% endif %}"""
_USUAL = {
    "TOOLS": "{{ tools | tojson }}",
    "CALLS": "message.tool_calls or []",
    "ARGUMENTS": "call.function.arguments | tojson",
    "OPEN": "<tool_call>",
    "CLOSE": "</tool_call>",
    "START": "",
}


def template(**parts):
    text = _FRAME
    for slot, usual in _USUAL.items():
        text = text.replace(slot, parts.get(slot.lower(), usual))
    return text


HERMES = template()
THINKS = template(start="{% if enable_thinking is not false %}{{ '<think>\\n' }}{% endif %}")
TERN = template(open="<|peck|>", close="<|/peck|>")
NO_CALLS = template(calls="[]")

CALL = '<tool_call>\n{"name": "tide", "arguments": {"port": "Brest"}}\n</tool_call>'
TOOLS = [
    {"type": "function", "function": {"name": name, "parameters": {"type": "object"}}}
    for name in ("tide", "moon")
]


def request(*arguments, **fields):
    """A body whose history has one call to `tide` for each of `arguments`."""
    calls = [
        {"id": f"call0000{n}", "type": "function", "function": {"name": "tide", "arguments": text}}
        for n, text in enumerate(arguments)
    ]
    messages = [{"role": "user", "content": "When is high water?"}]
    if calls:
        messages.append({"role": "assistant", "content": None, "tool_calls": calls})
        messages += [{"role": "tool", "tool_call_id": c["id"], "content": "Noon."} for c in calls]
    return json.dumps({"messages": messages, "tools": TOOLS, **fields})
