"""What inference makes of the habits that real chat templates have."""

import pytest

from parsers import parse
from parsers.inspection import definition_of
from playground.templates.inference import infer
from playground.templates.template import ChatTemplate, RunawayError, TemplateError
from tests.parsers.support import calls, tool

ENVELOPE = '{"name": "{{ f.name }}", "arguments": {{ f.arguments | tojson }}}'
ACT = f"<act>{ENVELOPE}</act>"
HERMES = '{{ "<tool_call>\\n" }}' + ENVELOPE + '{{ "\\n</tool_call>" }}'
MOON = '<act>{"name": "moon", "arguments": {}}</act>'


def chat(call=ACT, *, lead="", content="{{ m.content }}", end="<over>", prompt="", **known):
    source = (
        "{% for m in messages %}<turn>{{ m.role }}<says>{% if m.role == 'assistant' %}"
        + (lead + content)
        + "{% for c in m.tool_calls %}{% set f = c.function %}"
        + (call + "{% endfor %}{% else %}{{ m.content }}{% endif %}" + end)
        + ("{% endfor %}{% if add_generation_prompt %}<turn>assistant<says>" + prompt)
        + "{% endif %}"
    )
    return infer(ChatTemplate(source, **known))


def tags(argument, line=""):
    loop = "{% for k, v in f.arguments.items() %}" + argument + line + "{% endfor %}"
    return loop.replace("VALUE", "{{ v if v is string else v | tojson }}")


def read(text, result):
    assert result["outcome"] in ("defined", "built_in"), result["summary"]
    message = parse(text, result["definition"], tools=[tool("moon"), tool("find", q="string")])
    assert message.diagnostics == []
    return message.reasoning, message.content, calls(message)


def test_a_built_in_format_is_named_with_its_flags():
    result = chat(HERMES, end="<|im_end|>")
    assert (result["outcome"], result["definition"]) == ("built_in", definition_of("hermes"))
    assert result["flags"]["vllm"] == "--enable-auto-tool-choice --tool-call-parser hermes"


def test_a_built_in_format_takes_the_templates_prompt():
    result = chat(HERMES, end="<|im_end|>", prompt="<think>")
    assert (result["format"], result["starts_in_reasoning"]) == ("hermes", True)
    assert read("Hm.</think>Yes.", result) == ("Hm.", "Yes.", [])
    assert "--reasoning-parser" in result["flags"]["sglang"]


@pytest.mark.parametrize(
    ("changes", "difference"),
    [
        ({"end": "</s>"}, "At the end of a turn it writes `</s>`"),
        ({"end": "<|im_end|>", "prompt": "<muse></muse>"}, "Around reasoning it writes `<muse>"),
        (
            {"end": "<|im_end|>", "content": "{% if m.content %}<a>{{ m.content }}</a>{% endif %}"},
            "Around an answer it writes `<a>…</a>`",
        ),
    ],
)
def test_known_calls_in_another_turn_are_not_the_built_in_format(changes, difference):
    result = chat(HERMES, **changes)
    assert (result["outcome"], result["flags"]) == ("defined", {})
    assert any(sentence.startswith(difference) for sentence in result["differences"])


@pytest.mark.parametrize(("line", "name"), [('{{ "\\n" }}', "glm45"), ("", "glm47")])
def test_the_templates_newlines_decide_between_siblings(line, name):
    arguments = tags(f"<arg_key>{{{{ k }}}}</arg_key>{line}<arg_value>VALUE</arg_value>", line)
    call = f"<tool_call>{{{{ f.name }}}}{line}{arguments}</tool_call>"
    assert chat(call, end="<|endoftext|>")["format"] == name


SHOWN = "<muse>{{ m.reasoning_content }}<done>"
CUT = "{{ m.content.split('<done>')[-1] }}"


@pytest.mark.parametrize(
    ("changes", "opened"),
    [
        ({"lead": SHOWN}, False),
        ({"lead": SHOWN, "prompt": "<muse>"}, True),
        ({"lead": SHOWN, "prompt": "<muse><done>"}, False),
        ({"lead": "{% if ponder %}" + SHOWN + "{% endif %}"}, False),
        ({"lead": "{% if m.plan %}<muse>{{ m.plan }}<done>{% endif %}"}, False),
        ({"content": CUT, "prompt": "<muse>"}, True),
        ({"prompt": "<muse>{% if enable_thinking is false %}<done>{% endif %}"}, True),
        ({"prompt": "{% if enable_thinking is false %}<muse><done>{% endif %}"}, False),
        ({"prompt": "{% if thinking %}<muse>{% else %}<done>{% endif %}"}, False),
        ({"lead": "<done>", "prompt": "{% if thinking %}<muse>{% else %}<done>{% endif %}"}, False),
        ({"lead": "<muse><done>", "prompt": "<muse>{% if not deep %}<done>{% endif %}"}, False),
        (
            {
                "prompt": "<muse>",
                "response_template": {
                    "fields": {"thinking": {"open": "<muse>", "close": "<done>"}}
                },
            },
            True,
        ),
    ],
)
def test_the_thinking_block_is_found_wherever_it_shows(changes, opened):
    result = chat(**changes)
    assert result["starts_in_reasoning"] == opened
    text = "<muse>" * (not opened) + f"Hm.<done>Yes.{MOON}<over>"
    assert read(text, result) == ("Hm.", "Yes.", [("moon", {})])


def test_a_closer_that_is_never_shown_is_called_a_guess():
    assert "never writes </muse>" in chat(prompt="<muse>")["losses"][0]


def test_the_end_of_a_turn_comes_from_the_tokenizer_or_is_said_to_be_unknown():
    assert "eos_token" in chat(end="{{ eos_token }}")["losses"][0]
    result = chat(end="{{ eos_token }}", named_tokens={"eos_token": "<fin>"})
    assert (result["definition"]["stops"], result["losses"]) == (["<fin>"], [])


def test_calls_may_end_a_turn_with_another_token():
    result = chat(end="{{ '<wait>' if m.tool_calls else '<over>' }}")
    assert read(MOON + "<wait>", result) == (None, None, [("moon", {})])


def test_what_the_template_adds_after_an_unended_call_is_no_part_of_it():
    source = (
        "{% for m in messages %}<turn>{{ m.role }}<says>{{ m.content }}"
        "{% for c in m.tool_calls %}{% set f = c.function %}" + ACT + "{% else %}<over>{% endfor %}"
        "{% endfor %}<turn>system<says>Be brief.<over>"
        "{% if add_generation_prompt %}<turn>assistant<says>{% endif %}"
    )
    result = infer(ChatTemplate(source))
    assert result["definition"]["calls"]["call"] == {"open": "<act>", "close": "</act>"}
    assert result["definition"]["stops"] == ["<over>"]


def test_a_stop_token_may_be_part_of_a_calls_opener():
    result = chat("<over>action<says>" + ENVELOPE)
    text = 'Yes.<over>action<says>{"name": "moon", "arguments": {}}<over>'
    assert read(text, result) == (None, "Yes.", [("moon", {})])


@pytest.mark.parametrize(
    ("argument", "written"),
    [
        ("<with {{ k }}>{{ v | tojson }}</with>", '<with q>"a < b"</with>'),
        (
            "<with {{ k }}>{{ (v if v is string else v | tojson) | e }}</with>",
            "<with q>a &lt; b</with>",
        ),
        ("<with {{ k }}><![CDATA[VALUE]]></with>", "<with q><![CDATA[a < b]]></with>"),
        ("<with {{ k }}>VALUE</with>{% if not loop.last %};{% endif %}", "<with q>a < b</with>"),
    ],
)
def test_each_way_to_write_a_value_between_tags_is_read(argument, written):
    result = chat("<use {{ f.name }}>" + tags(argument) + "</use>")
    assert read(f"<use find>{written}</use>", result) == (None, None, [("find", {"q": "a < b"})])


def test_arguments_that_are_a_string_of_json_are_read():
    assert chat(ACT.replace("| tojson", "| tojson | tojson"))["outcome"] == "defined"


def test_special_tokens_come_from_the_tokenizer():
    result = chat(added_tokens=("<act>", "</act>", "<pad>"), special_tokens=("<act>", "<pad>"))
    assert result["definition"]["special_tokens"] == ["<act>"]


@pytest.mark.parametrize(
    "demand",
    [
        "{% if not tools %}{{ raise_exception('Give tools.') }}{% endif %}",
        "{% if c.id | length != 9 %}{{ raise_exception('Bad id.') }}{% endif %}",
        "{% if messages[0].role != 'system' %}{{ raise_exception('No system.') }}{% endif %}",
        "{% if not loop.first %}{{ raise_exception('One call only.') }}{% endif %}",
    ],
)
def test_a_fussy_template_is_still_read(demand):
    assert read(MOON, chat(demand + ACT)) == (None, None, [("moon", {})])


def test_arguments_are_given_as_text_to_a_template_that_prints_them():
    assert chat(ACT.replace(" | tojson", ""))["losses"] == []


def test_calls_are_found_that_need_both_null_content_and_arguments_as_text():
    call = (
        "{% if m.content is none %}{{ '<act>' + f.name + '<with>' + f.arguments }}</act>{% endif %}"
    )
    result = chat(call, content="{{ m.content or '' }}")
    assert read("<act>moon<with>{}</act>", result) == (None, None, [("moon", {})])


def test_an_end_that_is_written_only_after_several_calls_is_added_and_reported():
    call = "{{ '<all>' if loop.first }}" + ACT + "{{ '</all><over>' if not loop.first }}"
    result = chat(call, end="{{ '<over>' if not m.tool_calls }}")
    assert read(f"<all>{MOON}</all><over>", result) == (None, None, [("moon", {})])
    assert "</all><over> after two calls but not after one" in result["losses"][0]


def test_a_limit_of_the_format_is_a_loss():
    call = "<use {{ f.name }}>" + tags("<with {{ k }}>{{ v | string | trim }}</with>") + "</use>"
    result = chat(call)
    assert result["outcome"] == "defined"
    assert (
        "A string with spaces at its ends does not survive: "
        'the template writes it exactly as it writes "low water".'
    ) in result["losses"]


def test_a_definition_that_misreads_a_value_is_not_proven():
    value = "{{ v | string | replace('&', '&&') }}"
    result = chat("<use {{ f.name }}>" + tags(f"<with {{{{ k }}}}>{value}</with>") + "</use>")
    assert result["outcome"] == "unproven"
    assert "a string with markup" in result["summary"]


def test_calls_that_no_syntax_fits_are_not_proven():
    result = chat("Use {{ f.name }} with " + tags("{{ k }} as VALUE and "))
    assert result["outcome"] == "unproven"


def test_a_template_that_writes_no_calls_gets_a_plain_answer():
    result = chat("")
    assert (result["outcome"], result["definition"]) == ("no_calls", None)


def test_calls_that_only_the_response_template_describes_give_a_draft():
    described = {"fields": {"tool_calls": {"open": "<act>", "close": "</act>", "content": "json"}}}
    result = chat("", response_template=described)
    assert result["outcome"] == "unproven"
    assert calls(parse(MOON, result["definition"])) == [("moon", {})]


def test_what_is_no_template_or_never_ends_is_refused():
    with pytest.raises(TemplateError, match="not valid Jinja"):
        chat("{% if %}")
    with pytest.raises(RunawayError):
        chat("{% macro again() %}{{ again() }}{% endmacro %}{{ again() }}")
