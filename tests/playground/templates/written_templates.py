"""Chat templates that write any format: the built-in writer, behind a few lines of Jinja."""

import re

from parsers import write
from parsers.inspection import get_format
from playground.templates.template import ChatTemplate

SOURCE = """
{%- for message in messages %}
{%- if message.role == "assistant" %}{{ header }}{{ turn(message) }}
{%- else %}<|who|>{{ message.role }}: {{ message.content }}<|said|>{% endif %}
{%- endfor %}
{%- if add_generation_prompt %}{{ header }}{{ opener }}{% endif %}"""


def template_for(name, respell=str):
    """`respell` changes the text that the format writes."""
    format = get_format(name)
    opened = format.starts_in_reasoning
    opener = "".join(format.layout.reasoning[0]) if opened else ""
    between = format.layout.between
    header = "".join(between[1:] or between) or "<|who|>model\n"

    def turn(message):
        text = write(
            name,
            reasoning=message.get("reasoning_content") if format.thinking else None,
            content=message.get("content") or None,
            tool_calls=message.get("tool_calls", ()),
        )
        stops = format.stops or ("<|done|>",)
        stop = stops[0] if "tool_calls" in message or not between else stops[-1]
        return respell(opener + text + stop)

    variables = {"turn": turn, "header": respell(header), "opener": respell(opener)}
    return ChatTemplate(SOURCE, variables)


def respeller(name):
    """Gives a new spelling to each word in the format's markers, and to nothing else."""
    format = get_format(name)
    markers = sorted((m for m in {*format.markers, *format.stops} if not m.isalpha()), key=len)[
        ::-1
    ]
    pattern = re.compile("|".join(map(re.escape, markers)))

    def respell_marker(found):
        return re.sub(r"[^\W\d_]{2,}", lambda word: word[0][::-1] + "x", found[0])

    return lambda text: pattern.sub(respell_marker, text)
