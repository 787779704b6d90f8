import json

import pytest

from playground.ui.handlers import (
    answer_compare_request,
    answer_detect_request,
    answer_grammar_request,
    answer_trace_request,
)


def ask(*, public=False, **fields):
    return json.loads(answer_trace_request(json.dumps(fields), public=public))


def test_a_request_is_traced_with_its_settings():
    trace = ask(source="abc", format="hermes", chunking="cuts:1")["trace"]
    assert trace["format"] == "hermes"
    assert [step["end"] for step in trace["steps"]] == [1, 3, 3]


def test_a_mistake_is_answered_with_a_sentence():
    assert "'nope'" in ask(source="abc", format="nope")["error"]


@pytest.mark.parametrize(
    "request_text",
    [None, "", "[]", "{}", '{"source": 1}', '{"source": "", "raw": 1}', '{"source": "", "x": 1}'],
)
def test_a_malformed_request_is_refused(request_text):
    answer = json.loads(answer_trace_request(request_text, public=False))
    assert answer["error"].startswith("The request")


def test_formats_are_ranked_best_first():
    request = json.dumps({"source": "[TOOL_CALLS]moon[ARGS]{}"})
    answer = json.loads(answer_detect_request(request, public=False))
    assert answer["detections"][0]["format"] == "mistral"


@pytest.mark.parametrize(
    "request_text",
    ['{"format": "hermes"}', '{"format": "hermes", "tools": "", "ebnf": "yes"}'],
)
def test_a_malformed_request_for_a_grammar_is_refused(request_text):
    assert json.loads(answer_grammar_request(request_text))["error"].startswith("The request")


def test_a_public_server_refuses_an_unlisted_tokenizer(tmp_path):
    answer = ask(public=True, source="abc", chunking=" tokens : 1", tokenizer=str(tmp_path))
    assert "public server" in answer["error"]


@pytest.mark.parametrize("handler", [answer_trace_request, answer_detect_request])
def test_a_public_server_decodes_ids_with_no_unlisted_tokenizer(handler, tmp_path):
    request = json.dumps({"source": "[1, 2, 3]", "tokenizer": str(tmp_path)})
    assert "public server" in json.loads(handler(request, public=True))["error"]


@pytest.mark.parametrize("field", ["python", "plugin", "timeout"])
def test_a_request_cannot_choose_how_an_engine_is_run(field):
    assert "unknown" in ask(source="a", **{field: "x"})["error"]
    request = json.dumps({"source": "a", "left": {}, "right": {field: "x"}})
    assert "unknown" in json.loads(answer_compare_request(request, public=False))["error"]


def test_a_public_comparison_refuses_an_unlisted_tokenizer(tmp_path):
    right = {"chunking": "tokens:1", "tokenizer": str(tmp_path)}
    request = json.dumps({"source": "a", "left": {}, "right": right})
    assert "public server" in json.loads(answer_compare_request(request, public=True))["error"]


@pytest.mark.parametrize("field", ["format", "tools", "response_format", "structured_outputs"])
def test_a_grammars_inputs_are_held_to_the_limit(field):
    request = {"format": "hermes", "tools": None, field: " " * 2_000_001}
    answer = json.loads(answer_grammar_request(json.dumps(request)))
    assert answer["error"].endswith("is over the limit of 2 MB.")
