"""The site's Python gives what a real server gives, to the last field."""

import json
from dataclasses import asdict
from pathlib import Path

import pytest

from playground.inputs.examples import load_examples
from playground.learn import gallery
from tests.browser.long_outputs import code
from tests.browser.server import post, running_app
from tests.playground.inputs import test_forms, token_lists, typed_replies
from tests.playground.templates import own_templates
from tests.playground.triage.whole_issues import ISSUES
from tests.site.asking import answer_text

TESTS = Path(__file__).parents[1]
CALL = own_templates.CALL
FORMS = {
    **test_forms.WHOLE,
    **test_forms.CHUNKED,
    "tokens": token_lists.stream(),
    "messages": typed_replies.sse(typed_replies.MESSAGES),
    "responses": typed_replies.sse(typed_replies.RESPONSES),
    "an event on two lines": 'data: {"choices":\ndata: [{"text": "Hi"}]}\n\n',
    "a trailing comma": '<tool_call>{"name": "f", "arguments": {"a": 1,}}</tool_call>',
    **{f"a model stuck on {each}": CALL[:-25] + each * 5000 for each in ("[", '{"a":')},
    "a list that never ends": "[f(a=" + "[" * 5000,
    **{path.name: path.read_text("utf-8") for path in (TESTS / "frozen").glob("trace-*.json")},
}
DIAGNOSED = list(
    map(json.loads, (TESTS / "cases/pastes/diagnosis.jsonl").read_bytes().splitlines())
)


@pytest.fixture(scope="module")
def both(app, tmp_path_factory):
    """Asks both, and gives the lines of the answer once they are found to be the same."""
    folder = tmp_path_factory.mktemp("server")
    with running_app(folder, CHUNKSCOPE_CACHE=str(folder / "cache")) as url:

        def ask(name, /, *, part=lambda lines: lines, **fields):
            texts = answer_text(app.page, name, fields), post(url, name, fields).read().decode()
            here, served = (part([*map(json.loads, text.split("\n")[:-1])]) for text in texts)
            assert here == served
            return here

        yield ask


@pytest.mark.parametrize("example", load_examples(), ids=lambda example: example.id)
def test_every_example_has_the_same_trace(both, example):
    (answer,) = both("trace", source=example.source, **asdict(example.settings))
    assert answer["trace"]["format"] == example.format


@pytest.mark.parametrize("source", FORMS.values(), ids=FORMS)
def test_every_form_of_paste_has_the_same_trace(both, source):
    assert both("trace", source=source)[0]["trace"]["steps"]


@pytest.mark.parametrize("case", DIAGNOSED, ids=lambda case: case["id"])
def test_every_diagnosed_paste_has_the_same_answer(both, case):
    tools = json.dumps(case["tools"]) if case.get("tools") else None
    assert both("trace", source=case["paste"], format=case["format"], tools=tools)


def test_a_long_trace_has_the_same_parts(both):
    assert len(both("trace_in_parts", source=code(40_000))) > 2


@pytest.mark.parametrize("issue", [issue for issue, _ in ISSUES.values()], ids=ISSUES)
def test_a_report_is_read_and_judged_alike(both, issue):
    def without_the_advice(lines):
        return {key: lines[-1]["triage"][key] for key in ("setup", "cause", "findings", "missing")}

    assert both("triage", source=issue.markdown(), part=without_the_advice)["setup"]["engine"]


@pytest.mark.parametrize("name", ["HERMES", "THINKS", "TERN", "NO_CALLS"])
def test_a_template_gives_the_same_format(both, name):
    assert both("infer", chat_template=getattr(own_templates, name))[0]["inferred"]["outcome"]


@pytest.mark.parametrize(
    ("schema", "is_broken"),
    [
        ({"pattern": "^B"}, False),
        ({"pattern": "^b"}, True),
        ({"pattern": r"^\p{Lu}(?<rest>\p{Ll}+)$"}, False),
        ({"pattern": r"^\p{Ll}+$"}, True),
    ],
)
def test_a_pattern_is_checked_alike(both, schema, is_broken):
    tools = json.dumps([{"name": "tide", "parameters": {"properties": {"port": schema}}}])
    assert bool(both("trace", source=CALL, tools=tools)[0]["trace"]["findings"]) == is_broken


def test_a_number_that_json_cannot_spell_is_sent_alike(both):
    tools = '[{"name": "tide", "parameters": {"properties": {"port": {"maximum": 1e999}}}}]'
    assert both("trace", source=CALL, tools=tools)


def test_the_exports_are_the_same_files(both):
    assert all("text" in each["file"] for each in both("export", source=CALL))
    assert both("export", source=FORMS["trace-v1-vllm.json"])[0]["file"]["text"]


def test_comparing_detecting_and_grammars_agree(both):
    assert both("compare", source=CALL, left={}, right={"format": "pythonic"})[0]["conflict"]
    assert both("detect", source=CALL)[0]["detections"]
    assert both("grammar", format="hermes", tools=json.dumps(own_templates.TOOLS))[0]["grammar"]


def test_learn_shows_the_same(both):
    views = [("index", ""), ("scoreboard", ""), ("format", "harmony"), ("definition_lesson", "")]
    for view, name in [*views, *(("exhibit", each["id"]) for each in gallery.listing())]:
        assert "error" not in both("learn", view=view, name=name)[0]
