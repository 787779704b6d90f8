"""A conversation in OpenAI's shape is reshaped for a template that wants another."""

import pytest

from playground.templates.adapting import render_adapted
from playground.templates.template import ChatTemplate, TemplateError

CALL = {"id": "call_1", "function": {"name": "tide", "arguments": '{"port": "Brest"}'}}
MESSAGES = [
    {"role": "system", "content": "Be brief."},
    {"role": "user", "content": "Tide?"},
    {"role": "assistant", "content": None, "tool_calls": [CALL]},
    {"role": "tool", "tool_call_id": "call_1", "content": "High."},
]
TOOLS = [{"type": "function", "function": {"name": "tide", "parameters": {}}}]


def each_call(body):
    return "{% for m in messages %}{% for c in m.tool_calls %}" + body + "{% endfor %}{% endfor %}"


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (each_call("{{ c.function.arguments | tojson }}"), '{"port": "Brest"}'),
        (each_call("{{ c.function.arguments }}"), '{"port": "Brest"}'),
        (each_call("{{ c.name }}"), "tide"),
        (
            each_call("{{ c.id if c.id | length == 9 else raise_exception('No.') }}")
            + "={{ messages[-1].tool_call_id }}",
            "call00000=call00000",
        ),
        ("{% for tool in xml_tools %}{{ tool.function.name }}{% endfor %}", "tide"),
        ("{{ messages[0].content[0].text.strip() }}", "Be brief."),
        (
            "{{ messages[0].content if messages[0].role == 'user' else raise_exception('No.') }}",
            "Be brief.\n\nTide?",
        ),
    ],
)
def test_a_template_gets_the_shape_that_it_wants(source, expected):
    assert render_adapted(ChatTemplate(source), MESSAGES, TOOLS) == expected


def test_a_template_that_refuses_every_shape_gives_its_reason():
    with pytest.raises(TemplateError, match="Never"):
        render_adapted(ChatTemplate("{{ raise_exception('Never.') }}"), MESSAGES, TOOLS)
