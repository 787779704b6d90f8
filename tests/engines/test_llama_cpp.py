"""llama.cpp's real server, as an engine."""

import json
from dataclasses import replace

import pytest

from parsers import write
from parsers.inspection import all_formats, resolve_format
from playground.analysis.audit.outcomes import outcome_of
from playground.engines import registry
from playground.engines.host import config
from playground.engines.llama_cpp import engine as llama_cpp
from playground.model.errors import InputError
from playground.model.settings import Settings
from playground.service.investigations import hunt_source
from playground.service.runs import trace_source

PARAMETERS = {"type": "object", "properties": {"port": {"type": "string"}}, "required": ["port"]}
TOOLS = [{"type": "function", "function": {"name": "tide", "parameters": PARAMETERS}}]
CALL = {"name": "tide", "arguments": {"port": "Brest"}}
HERMES = write("hermes", tool_calls=[CALL])
SETTINGS = Settings("hermes", json.dumps(TOOLS), engine="llama.cpp")
# It writes its calls on one line, and opens the thinking block unless thinking is turned off.
TEMPLATE = """{{ bos_token }}{% for tool in tools or [] %}{{ tool | tojson }}{% endfor %}
{%- for m in messages %}<|im_start|>{{ m.role + '\\n' }}
{%- if m.reasoning_content %}<think>{{ m.reasoning_content }}</think>{% endif %}
{{- m.content or '' }}
{%- for c in m.tool_calls or [] %}<tool_call>{"name": "{{ c.function.name }}", "arguments": {{
c.function.arguments | tojson }}}</tool_call>{% endfor %}{{ eos_token }}{% endfor %}
{%- if add_generation_prompt %}<|im_start|>{{ 'assistant\\n' }}<think>
{%- if enable_thinking is false %}</think>{% endif %}{% endif %}"""
OWN = json.dumps({"chat_template": TEMPLATE, "bos_token": "<s>", "eos_token": "<|im_end|>"})
ON_ONE_LINE = HERMES.replace("\n", "")


def run(source, **changes):
    text = source if isinstance(source, str) else json.dumps(source)
    return trace_source(text, replace(SETTINGS, **changes))


def asking(**fields):
    return json.dumps({"tools": TOOLS, **fields})


def calls(message):
    return [
        {"name": c["name"], "arguments": json.loads(c["arguments"])} for c in message["tool_calls"]
    ]


def causes(trace):
    return {finding["cause"] for finding in trace["findings"]}


def test_each_delta_is_tied_to_its_chunk():
    chunks = ["ha", "ha", "", "é😀", "<tool_call>", '\n{"name": "tide", "arguments": {"port": "']
    trace = run([*chunks, "Br", 'est"}}\n</tool_call>'])
    deltas = [step.get("delta", {}) for step in trace["steps"]]
    assert [delta.get("content") for delta in deltas[:5]] == ["ha", "ha", None, "é😀", None]
    sent = ["".join(c["function"]["arguments"] for c in d.get("tool_calls", ())) for d in deltas]
    assert sent[5:] == ['{"port": "', "Br", 'est"}', ""]
    assert calls(trace["result"]) == [CALL]
    assert (trace["verdict"], trace["message"]["finish_reason"]) == ("sound", "tool_calls")
    assert [log["message"][:17] for log in trace["steps"][5]["logs"]] == ["Grammar triggered"]
    assert "the model's own may behave differently" in " ".join(trace["notes"])


@pytest.mark.parametrize("format", all_formats(), ids=lambda format: format.name)
def test_it_reads_the_formats_that_it_says_and_no_others(format, monkeypatch):
    is_read = registry.get("llama.cpp").reads(format)
    text = write(format, tool_calls=[CALL])
    if not is_read:
        with pytest.raises(InputError, match="Give the model's own chat template"):
            run(text, format=format.name, raw=True)
        monkeypatch.setattr(llama_cpp, "UNREAD", ())
    try:
        verdict = run(text, format=format.name, raw=True)["verdict"]
    except InputError:
        verdict = "unchecked"
    assert verdict == ("sound" if is_read else "unchecked")


def test_a_users_own_format_gets_a_template_too():
    renamed = {"<tool_call>": "<act>", "</tool_call>": "</act>"}
    own = json.dumps({"version": 2, "name": "mine", "extends": "hermes", "rename": renamed})
    trace = run(write(resolve_format(own), tool_calls=[CALL]), format=own)
    assert (trace["verdict"], calls(trace["message"])) == ("sound", [CALL])


@pytest.mark.parametrize(
    ("text", "changes", "words"),
    [
        (HERMES.replace("tide", "moon"), {}, "write ': \"m'"),
        (HERMES.replace("tide", "moon"), {"chunking": "whole"}, "also starts the grammar"),
        (HERMES.removesuffix("\n</tool_call>"), {}, "end its turn"),
        (HERMES.replace('"port": ', '"port":   '), {"chunking": "markers:1"}, "write ' '"),
        (f"{HERMES}\nDone.", {}, "write '\\nDon'"),
        ("Hi", {"tools": asking(tool_choice="required")}, "demands a call"),
        ("Hi<|im_end|>there", {}, "ends the turn at '<|im_end|>'"),
    ],
    ids=["unknown tool", "in one chunk", "no closer", "spacing", "after", "required", "stop"],
)
def test_a_run_stops_where_the_server_would_not_generate_the_output(text, changes, words):
    trace = run(text, **changes)
    assert (trace["failure"]["kind"], trace["verdict"]) == ("departure", "unchecked")
    assert words in trace["summary"]
    assert "parser" not in causes(trace)
    assert trace["result"] is None
    assert trace["failure"]["step"] == len(trace["steps"]) - 1
    # Nothing that the server made up in its place is shown.
    assert "delta" not in trace["steps"][-1]
    assert {call["name"] for call in trace["message"]["tool_calls"]} <= {"tide"} & set(
        text.split('"')
    )


def test_a_real_fault_is_held_against_it():
    trace = run("<|tool_call_start|>[tide(neap=True)]<|tool_call_end|>", format="lfm2", tools=None)
    assert trace["verdict"] == "faulty"
    assert trace["message"]["tool_calls"][0]["arguments"] == '{"neap":True}'


def test_it_is_not_blamed_for_what_the_written_template_may_have_caused():
    other_spelling = run(ON_ONE_LINE)
    two_calls = run(write("minimax_m2", tool_calls=[CALL, CALL]), format="minimax_m2")
    for trace, why in ((other_spelling, "another way"), (two_calls, "two calls")):
        assert trace["verdict"] == "unchecked"
        assert why in trace["summary"]


def test_a_call_with_no_opening_marker_gets_a_template_with_none():
    trace = run('{"name": "tide", "parameters": {"port": "Brest"}}', format="llama3_json")
    assert (trace["verdict"], calls(trace["message"])) == ("sound", [CALL])


def test_the_users_template_makes_the_parser_and_is_kept_for_another_run():
    trace = run(f"Hm.</think>{ON_ONE_LINE}", format="auto", chat_template=OWN)
    assert (trace["verdict"], trace["message"]["reasoning"]) == ("sound", "Hm.")
    assert trace["chat_template"]["named_tokens"]["bos_token"] == "<s>"
    again = trace_source(json.dumps(trace), Settings(engine="llama.cpp", chunking="whole"))
    assert (again["verdict"], calls(again["message"])) == ("sound", [CALL])
    assert again["chat_template"] == trace["chat_template"]
    trace["chat_template"]["source"] = "{% macro f() %}{{ f() }}{% endmacro %}{{ f() }}"
    with pytest.raises(InputError, match="without end"):
        trace_source(json.dumps(trace), Settings(engine="llama.cpp"))


def test_reasoning_is_not_expected_of_a_template_that_has_none():
    without = OWN.replace("<think>", "").replace("</think>", "")
    trace = run("<think>\nHm.\n</think>\n\nHi", chat_template=without)
    assert (trace["verdict"], causes(trace)) == ("unchecked", {"setup"})
    assert "the chat template has none" in trace["stand_in"]


def test_it_says_which_special_tokens_its_parser_never_saw():
    template = json.dumps({**json.loads(OWN), "additional_special_tokens": ["<|x|>"]})
    trace = run("Hm.</think>Hi<|x|>", chat_template=template, chunking="whole")
    assert "never saw <|x|>" in trace["stand_in"]
    assert (trace["verdict"], "parser" in causes(trace)) == ("unchecked", False)


def test_thinking_is_turned_off_for_an_output_that_has_none():
    trace = run(ON_ONE_LINE, chat_template=OWN, starts_in_reasoning=False)
    assert (trace["message"]["reasoning"], calls(trace["message"])) == (None, [CALL])
    assert "To fit the output, the request turns thinking off." in trace["notes"]


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"chat_template": "{{ range .Messages }}{{ .Content }}{{ end }}"}, "this one is in Go"),
        (
            {"chat_template": "{% with a = 1 %}{{ messages[0].content }}{% endwith %}"},
            "template: Unknown statement",
        ),
        ({"tool_parser": "hermes"}, "no named parsers"),
        ({"tools": json.dumps(TOOLS).replace('"string"', '"string", "pattern": "a"')}, "Pattern"),
    ],
    ids=["go", "jinja that it lacks", "parser", "schema"],
)
def test_what_it_cannot_take_is_refused_with_the_cause(changes, words):
    with pytest.raises(InputError, match=words):
        run(HERMES, **changes)


def test_the_requests_fields_reach_the_server():
    as_content = run(HERMES, tools=asking(tool_choice="none"))
    assert (as_content["message"]["content"], causes(as_content)) == (HERMES, {"setup"})
    two = write("qwen3_coder", tool_calls=[CALL, CALL])
    assert calls(run(two, format="qwen3_coder")["message"]) == [CALL, CALL]
    one = asking(parallel_tool_calls=False)
    assert "it allows one call" in run(two, format="qwen3_coder", tools=one)["summary"]
    assert "the client gets them all" in run(f"{HERMES}\n{HERMES}", tools=one)["summary"]


def test_an_output_ends_as_it_did():
    cut_off = run(HERMES[:-18], finish_reason="length")
    assert (cut_off["message"]["finish_reason"], causes(cut_off)) == ("length", {"model"})
    assert run(f"{HERMES}<|im_end|>")["summary"] == "Nothing went wrong."


@pytest.mark.parametrize("format", ["hermes", "qwen3_coder"])
def test_tools_that_were_only_inferred_refuse_nothing(format):
    both = [{"name": "tide", "arguments": dict.fromkeys(keys, "Brest")} for keys in ("ab", "bac")]
    text = write(format, tool_calls=both)
    trace = run(text[: text.rindex("est")], format=format, tools=None, finish_reason="length")
    assert "failure" not in trace
    assert "failure" not in trace_source(json.dumps(trace), Settings(engine="llama.cpp"))
    assert trace["message"]["tool_calls"][1]["arguments"].endswith('"Br')


def test_the_servers_error_lands_on_its_step():
    trace = run("<|channel|>analysis<|message|>Hm<|end|>oops", format="harmony")
    assert (trace["failure"]["kind"], trace["failure"]["step"]) == ("exception", 7)
    assert "Failed to parse input" in trace["failure"]["message"]


def test_an_audit_counts_refused_cases_apart_and_under_one_reason():
    outcomes = [outcome_of(run, f"{HERMES}\n{after}") for after in ("Done.", "So.")]
    assert outcomes[0] == outcomes[1]
    assert (outcomes[0].status, "grammar" in outcomes[0].message) == ("unchecked", True)


def test_an_output_may_be_longer_than_a_default_context():
    trace = run("a" * 4200, chunking="chars:1", format="mistral")
    assert (trace["verdict"], trace["result"]["content"]) == ("sound", "a" * 4200)


def test_a_run_that_is_only_slow_is_not_a_fault():
    config.configure(timeout=3)
    trace = run(HERMES.replace("Brest", "ab" * 40_000), chunking="markers:2")
    assert (trace["failure"]["kind"], trace["verdict"]) == ("timeout", "unchecked")
    assert "It had not hung" in trace["summary"]


def test_a_hunt_runs_on_it():
    *_, report = hunt_source("Hi", SETTINGS)
    assert (report.found, report.out_of_time) == (False, False)
    assert sum(report.tried.values()) == 2
