"""Our sandbox renders what transformers renders, and nothing more."""

import pytest
from tokenizers import Tokenizer, models
from transformers import PreTrainedTokenizerFast

from playground.templates.rendering import render
from playground.templates.template import ChatTemplate, RunawayError, TemplateError
from tests.playground.templates.own_templates import HERMES, THINKS, TOOLS

CALL = {"id": "a", "type": "function", "function": {"name": "t", "arguments": {"é": "<'&'>"}}}
MESSAGES = [
    {"role": "user", "content": "Tide?"},
    {"role": "assistant", "content": None, "reasoning": "Ask.", "tool_calls": [CALL]},
    {"role": "tool", "content": "Noon.", "tool_call_id": "a"},
]
SOURCES = [
    HERMES,
    THINKS,
    "{{ bos_token }}{{ eos_token }}{{ pad_token is defined }}{{ documents }}{{ mood }}\n",
    "  {% for m in messages %}\n  {{ m.role }}\r\n  {% endfor %}\n\n",
    "{% for m in messages %}{{ m | dictsort }}{{ 'content' in m }}{% endfor %}",
    "{{ messages[1].tool_calls | tojson }}{{ tools | tojson(indent=2, sort_keys=true) }}",
    "{{ messages[1].tool_calls | tojson(true, separators=(',', ':')) }}{{ tools | string }}",
    "{% for m in messages %}{% if loop.first %}{% continue %}{% endif %}x{% break %}{% endfor %}",
    "{% set n = 1 %}{% generation %}{% set n = 2 %} a{{ n }} {% endgeneration %}{{ n }}",
    "{% set ns = namespace(self=1) %}{% set ns.b = dict(c=2) %}{{ ns.self }}{{ ns.b }}",
    "{{ dict.fromkeys('ab') }}{{ strftime_now('%Y') | length }}{{ add_generation_prompt }}",
]


@pytest.fixture(scope="module")
def tokenizer():
    backend = Tokenizer(models.WordLevel({"<s>": 0, "</s>": 1}, unk_token="<s>"))
    return PreTrainedTokenizerFast(tokenizer_object=backend, bos_token="<s>", eos_token="</s>")


@pytest.mark.slow
@pytest.mark.parametrize("tools", [TOOLS, None])
def test_it_equals_transformers(tokenizer, tools):
    options = {"add_generation_prompt": True, "mood": "calm"}
    for source in SOURCES:
        theirs = tokenizer.apply_chat_template(
            MESSAGES, tools=tools, chat_template=source, tokenize=False, **options
        )
        template = ChatTemplate(source, {"bos_token": "<s>", "eos_token": "</s>"})
        assert render(template, MESSAGES, tools, **options) == theirs, source


@pytest.mark.parametrize(
    ("source", "said"),
    [
        ("{{ raise_exception('Roles must alternate') }}", "Roles must alternate"),
        ("a\n{% if %}", "not valid Jinja at line 2"),
        ("{{ messages.append(1) }}", "unsafe"),
        ("{{ messages.__class__.__name__ }}", "unsafe"),
        ("{{ dict.clear(messages[0]) }}", "no attribute 'clear'"),
        ("{{ namespace(__html__=1) }}", "cannot hold __html__"),
        ("{% include 'other.jinja' %}", "no loader"),
    ],
)
def test_a_refusal_names_its_cause(source, said):
    with pytest.raises(TemplateError, match=said):
        render(ChatTemplate(source), MESSAGES)


@pytest.mark.parametrize(
    "source",
    [
        "{% macro again() %}{{ again() }}{% endmacro %}{{ again() }}",
        "{% for _ in range(9999) %}{{ 'a' * 9999 }}{% endfor %}",
        "{{ " + "(" * 5000 + "1" + ")" * 5000 + " }}",
    ],
    ids=["recursion", "output", "nesting"],
)
def test_a_runaway_is_told_from_a_refusal(source):
    with pytest.raises(RunawayError):
        render(ChatTemplate(source), MESSAGES)
