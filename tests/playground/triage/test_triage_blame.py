"""A report is held against nobody further than it goes."""

import json

import pytest

from playground.inputs.reports.reader import maybe_report
from playground.model.errors import InputError
from playground.model.settings import Settings
from playground.service import operations
from playground.service.requests import TriageRequest
from playground.service.run_files import with_report_opened
from playground.service.runs import trace_source
from playground.service.triage.errors import gist
from tests.playground.triage.issue_forms import (
    call,
    fence,
    llama_form,
    response,
)
from tests.playground.triage.support import CALL, answers, report, runs, triage
from tests.playground.triage.whole_issues import CODER, ISSUES, xml

TRACEBACK = """(APIServer pid=7) Traceback (most recent call last):
(APIServer pid=7)   File "/opt/vllm/tool_parsers/hermes_tool_parser.py", line 88, in extract
(APIServer pid=7)   File "/usr/lib/python3.12/json/decoder.py", line 3, in decode
(APIServer pid=7) KeyError: 'name'
(APIServer pid=7) ERROR: the request was dropped"""


def replied(came, expected=None, **fields):
    wanted = f"\nExpected:\n\n{fence(expected)}\n" if expected else ""
    return f"{report(output=None, **fields)}\nActual response:\n\n{came}\n{wanted}"


@pytest.mark.parametrize("name", ISSUES)
def test_each_form_of_an_issue_is_read_alike(name):
    issue, stated = ISSUES[name]
    seen = []
    for form in ("markdown", "copied, CRLF", "gh"):
        read = maybe_report(issue.forms()[form])
        setup = {key: fact.value for key, fact in read.setup.items()}
        blocks = [[each.text for each in blocks] for blocks in (read.outputs, read.expected)]
        seen.append((setup, read.request.value, blocks))
    assert seen[0] == seen[1] == seen[2]
    assert tuple(map(setup.get, ("engine", "version", "model", "tool_parser"))) == stated
    assert len(read.outputs) == 1


def test_a_wrong_reply_is_reconstructed_if_that_gives_the_same_reply(server):
    server("rwr")
    found = triage(replied(response(None, call("tide", '{"days": 2}')), '{"days": 1}'))
    assert (found["cause"], found["fixed_in"]) == ("parser", "0.2.0")
    assert "reconstructed" in found["summary"]
    assert found["runs"][0]["source"] == CALL
    assert found["test"]
    assert """`'{"days": 2}'`""" in found["reply"]


@pytest.mark.parametrize("history", ["rwr", "rrr"])
def test_a_reconstruction_that_gives_another_reply_claims_nothing(server, history):
    server(history)
    found = triage(replied(response(None, call("tide", '{"days": "x"}')), '{"days": 1}'))
    assert (found["cause"], runs(found), found["test"]) == (None, [], None)
    assert 'got a call to tide with {"days": "x"}. The report expects' in found["summary"]
    assert "raw output" in found["ask"]


def test_no_tool_parser_is_due_in_a_report_about_reasoning():
    text = report(output=None, request=None, flags="--port 9 --reasoning-parser qwen3")
    assert triage(f"# [Bug]: No reasoning\n\n{text}Tool calls are fine.")["findings"] == []
    assert triage(f"{text}No tool call arrives.")["cause"] == "setup"


def test_a_command_that_is_cut_off_lacks_no_flag():
    text = report(output=None, request=None, flags="--port 9").replace("gets", "tool gets")
    assert triage(text.removesuffix("\n```\n"))["findings"] == []


def test_a_shortened_output_blames_only_for_what_it_shows():
    found = triage(report(output='<tool_call>\n{"name": "tide", "arguments": {\n(...)\n'))
    assert found["cause"] is None
    assert "only part of this output" in found["summary"]
    found = triage(report(output=CALL.replace("tide", "moon") + "\nAnd then\n(...)"))
    assert found["cause"] == "model"
    assert "'moon'" in found["summary"]


def test_printed_fields_are_a_reply(server):
    server("www")
    found = triage(report(output='reasoning_content: {"days": 1}\ncontent: None'))
    assert (found["cause"], runs(found)) == (None, [])
    assert "only reasoning" in found["summary"]


def test_the_inside_of_a_call_in_a_log_lacks_no_opener():
    issue = ISSUES["ampersand, logged"][0].markdown()
    trace = trace_source(issue, Settings())
    assert trace["text"] == f"<tool_call>\n{xml('edit', 'line', 'if a < b && c:')}\n</tool_call>"
    assert trace["findings"] == []


def test_a_servers_generic_format_is_not_the_models_slip():
    generic = json.dumps({"tool_calls": [{"name": "tide", "arguments": {}}]})
    text = llama_form(9222, CODER, "I get:", response(generic)).replace("9222", "latest")

    found = next(operations.TRIAGE(TriageRequest(text, Settings())))["triage"]
    assert found["cause"] is None
    assert "generic format" in found["summary"]


def test_a_traceback_names_its_parser():
    assert gist(TRACEBACK) == "hermes_tool_parser.py, line 88, in extract, raised KeyError: 'name'"


def test_an_expression_is_no_model():
    text = report(model="", output=None, request=None) + fence("model = models.data[0].id")
    assert answers(text)[0]["setup"]["model"] is None


def test_a_run_of_a_report_is_never_an_all_clear():
    assert "does not clear the report" in trace_source(report(), Settings())["summary"]
    bare = trace_source(report(output='{"name": "tide", "arguments": {"days": 1}}'), Settings())
    assert "No call was found in this part" not in bare["summary"]


def test_a_downloaded_run_has_its_corrections_and_not_its_view():
    saved = json.dumps({"engine": "vllm@0.2.0", "model": CODER, "lent": ["engine"]})
    run = {"chunkscope_run": 1, "source": report(), "engine": "sglang", "report": saved}
    opened = with_report_opened(TriageRequest(json.dumps(run), Settings()))
    assert opened == TriageRequest(report(), Settings(engine="vllm@0.2.0"), CODER)


def test_a_flood_of_tags_is_refused():
    with pytest.raises(InputError, match="30,000 tags"):
        triage(report(output="<think></think>" * 20_000))


def test_a_parsed_reply_is_not_held_against_the_model():
    trace = trace_source(replied(response(None, call("tide", '{"days": "x"}'))), Settings())
    assert trace["summary"].startswith("This reply alone does not show whose fault")
