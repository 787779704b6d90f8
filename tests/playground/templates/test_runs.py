"""What a chat template decides about a run, and the faults that it is found to have."""

import json

import pytest

from playground.analysis.template import disagreements
from playground.engines import registry
from playground.model.errors import InputError
from playground.model.settings import Settings
from playground.service.runs import parse_source, trace_source
from playground.service.templates import infer_format
from tests.playground.page_requests import ask
from tests.playground.templates import own_templates as own
from tests.playground.templates.own_templates import CALL, HERMES, TERN, THINKS, request, template

BREST = '{"port": "Brest"}'


def run(chat_template, output=CALL, **settings):
    return trace_source(output, Settings(chat_template=chat_template, **settings))


def faults(trace):
    return [(finding["kind"], finding["cause"]) for finding in trace["findings"]]


def test_a_sound_template_shows_its_prompt_and_adds_no_finding():
    trace = run(HERMES, tools=request(BREST))
    assert (trace["format"], trace["verdict"], faults(trace)) == ("hermes", "sound", [])
    assert f"<|im_start|>assistant\n{CALL}<|im_end|>\n<|im_start|>tool\nNoon." in trace["prompt"]
    assert trace["prompt"].endswith("<|im_start|>assistant\n")


def test_an_unknown_format_is_read_by_its_template_and_saved_whole():
    trace = run(TERN, CALL.replace("<tool_call>", "<|peck|>").replace("</tool_call>", "<|/peck|>"))
    assert trace["message"]["tool_calls"][0]["arguments"] == BREST
    again = trace_source(json.dumps(trace), Settings(chunking="chars:1"))
    assert again["result"] == trace["result"]


@pytest.mark.parametrize(
    ("fields", "reasoning"),
    [
        ({}, "Hm."),
        ({"chat_template_kwargs": {"enable_thinking": False}}, None),
        ({"extra_body": {"chat_template_kwargs": {"enable_thinking": False}}}, None),
    ],
)
def test_the_request_decides_whether_the_output_starts_in_reasoning(fields, reasoning):
    assert run(THINKS, "Hm.", tools=request(**fields))["message"]["reasoning"] == reasoning


def test_a_message_that_the_model_goes_on_with_may_open_the_block():
    messages = [{"role": "user", "content": "Hi"}, {"role": "assistant", "content": "<think>So"}]
    trace = run(HERMES, "Hm.", tools=request(messages=messages, continue_final_message=True))
    assert trace["starts_in_reasoning"]
    assert trace["prompt"].endswith("<think>So")


@pytest.mark.parametrize(
    ("parts", "body", "kind", "said"),
    [
        ({"tools": ""}, request(), "drops_tools", "'tide', 'moon'"),
        ({"tools": "{{ tools[0] }}"}, request(), "drops_tools", "some of the tools"),
        ({"calls": "[]"}, request(BREST), "drops_calls", "call to 'tide'"),
        ({"calls": "[]"}, request(), "drops_calls", "its calls"),
        ({"calls": "(message.tool_calls or [])[:1]"}, request("{}", "{}"), "drops_calls", "tide"),
        (
            {"arguments": "call.function.arguments | tojson | tojson"},
            request(BREST),
            "encodes_twice",
            "quoted string",
        ),
        ({}, request(json.dumps(BREST)), "encodes_twice", "In the request"),
        (
            {"start": "{{ raise_exception('No tides') if 'water' in messages[0].content }}"},
            request(),
            "refuses",
            "No tides",
        ),
    ],
)
def test_a_fault_of_the_template_is_the_set_ups(parts, body, kind, said):
    trace = run(template(**parts), tools=body)
    assert (faults(trace), trace["verdict"]) == ([(f"template_{kind}", "setup")], "unchecked")
    assert said in trace["summary"]
    _, notes = parse_source(CALL, Settings(chat_template=template(**parts), tools=body))
    assert said in notes[0]


def test_encoding_twice_shows_without_any_request():
    twice = template(arguments="call.function.arguments | tojson | tojson")
    assert faults(run(twice)) == [("template_encodes_twice", "setup")]
    assert faults(run(own.NO_CALLS, "Hello.")) == []


def test_no_call_is_no_all_clear_if_the_template_could_not_be_read():
    trace = run(template(arguments="call.function.arguments | dictsort | string"), "Hello.")
    assert trace["verdict"] == "unchecked"


def test_a_bare_file_may_use_tokens_that_it_does_not_name():
    assert faults(run("{{ bos_token + '\\n' }}" + HERMES, tools=request())) == []


def test_a_template_that_takes_only_text_arguments_has_no_fault():
    assert faults(run(template(arguments="call.function.arguments"), tools=request(BREST))) == []


@pytest.mark.parametrize(
    ("chat_template", "settings", "said"),
    [
        (HERMES, {"format": "mistral"}, "mistral misreads the calls"),
        (TERN, {"format": "hermes"}, "a format of its own"),
        (THINKS, {"starts_in_reasoning": False}, "The prompt opens"),
    ],
)
def test_a_choice_that_goes_against_the_template_leads_the_findings(chat_template, settings, said):
    trace = run(chat_template, "Hello.", **settings)
    assert ("template_mismatch", "setup") in faults(trace)
    assert said in trace["summary"]


@pytest.mark.parametrize(
    ("parsers", "said"),
    [
        ({"tool_parser": "qwen3_json", "reasoning_parser": "deepseek_r1"}, None),
        ({"tool_parser": "from_a_plugin"}, None),
        ({"tool_parser": "qwen3_coder"}, "is for qwen3_coder"),
        ({"reasoning_parser": "mistral"}, "waits for [/THINK]"),
        ({"reasoning_parser": "none"}, "no reasoning parser runs"),
    ],
)
def test_an_engines_parsers_are_held_against_the_template(parsers, said):
    inferred = infer_format(THINKS, None, None)["inferred"]
    found = list(disagreements(inferred, True, None, Settings(**parsers), registry.get("vllm")))
    assert [said in each.message for each in found] == [True] * bool(said)
    assert all("--tool-call-parser hermes" in each.remedy for each in found)


@pytest.mark.slow
@pytest.mark.parametrize(
    "source",
    [
        "{% for _ in range(99999) %}{% for _ in range(99999) %}{% endfor %}{% endfor %}",
        "{{ (messages | length * 9) ** 9999999999 }}",
        "{{ messages | string * 9999999999 }}",
    ],
    ids=["loop", "power", "memory"],
)
def test_an_endless_template_is_refused_and_the_next_one_runs(source):
    with pytest.raises(InputError, match=r"was stopped|without end"):
        run(source)
    assert run(HERMES)["verdict"] == "sound"


def test_a_template_in_place_of_output_is_never_called_sound():
    trace = trace_source(own.NO_CALLS, Settings())
    assert trace["verdict"] == "unchecked"
    assert "This is a chat template" in trace["summary"]


def test_a_public_server_loads_only_its_listed_models(tmp_path):
    (tmp_path / "chat_template.jinja").write_text(HERMES)
    assert ask("infer", tokenizer=str(tmp_path))["inferred"]["format"] == "hermes"
    assert "public server" in ask("infer", tokenizer=str(tmp_path), public=True)["error"]
