import json

import pytest

from parsers.inspection import read_tools
from playground.inputs.reader import read_paste
from playground.inputs.reports.reader import maybe_report
from tests.playground.inputs.reports import samples
from tests.playground.inputs.reports.samples import (
    GOT,
    TOOLS,
    WANTED,
    XML_CALL,
    fence,
    stated,
    texts,
)

FORMS = {
    "markdown": str,
    "crlf": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "copied": samples.as_copied,
    "json": samples.as_json,
    "gh": lambda text: "title:\t{}\nstate:\tOPEN\nlabels:\tbug\n--\n{}".format(
        *text[2:].split("\n", 1)
    ),
}
HELD = {
    "vllm": (["0.13.0", "Qwen/Qwen3-8B", "hermes", "qwen3"], "output", GOT),
    "sglang": (
        ["0.5.6.post2", "Qwen/Qwen3-Coder-30B-A3B-Instruct", "qwen3_coder"],
        "output",
        XML_CALL,
    ),
    "llama.cpp": (["9222", "unsloth/Qwen3.5-9B-GGUF"], "error", XML_CALL),
    "ollama": (["0.12.10", "qwen3:8b"], "response", GOT),
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("engine", HELD)
def test_every_form_of_a_report_holds_the_same(engine, form):
    source = FORMS[form](samples.WHOLE[engine])
    report = maybe_report(source)
    facts, kind, output = HELD[engine]
    assert list(stated(report).values()) == [engine, *facts]
    assert [block.kind for block in report.outputs] == [kind]
    assert read_paste(source).text == output
    assert texts(report.expected) == [WANTED] * (engine == "vllm")
    assert read_tools(report.request.value) == TOOLS
    for key in report.setup.keys() - {"engine"}:
        assert report.text[slice(*report.setup[key].place)] == report.setup[key].value
    assert report.outputs[0].text in report.text[slice(*report.outputs[0].place)]


FIRST = "Calls get lost on vLLM 0.13.0."
COMMENT = f"The same on SGLang 0.5.6. The raw output:\n{fence(GOT)}"


@pytest.mark.parametrize(
    "issue",
    [
        {"body": FIRST, "comments": [{"author": {"login": "b"}, "body": COMMENT}]},
        {"title": FIRST, "comments": [{"body": COMMENT}, {"body": None}, 3]},
        {"title": FIRST, "body": None, "number": 3, "comments": [{"body": COMMENT}]},
        {"comments": [{"body": FIRST}, {"body": COMMENT}]},
        [
            {"title": "Lost", "body": FIRST, "comments": 1},
            {"user": {"login": "b"}, "body": COMMENT},
        ],
    ],
)
def test_comments_add_outputs_but_the_first_post_names_the_engine(issue):
    report = maybe_report(json.dumps(issue, indent=2))
    assert stated(report) == {"engine": "vllm", "version": "0.13.0"}
    assert texts(report.outputs) == [GOT]


def test_the_address_of_an_issue_names_its_engine():
    issue = {
        "html_url": "https://github.com/ollama/ollama/issues/1",
        "body": "No calls.",
        "comments": 0,
    }
    assert stated(maybe_report(json.dumps(issue))) == {"engine": "ollama"}


def test_what_cannot_be_read_is_noted():
    report = samples.read(
        "![log](a.png) [log](https://example.org/user-attachments/files/1/log.txt)"
    )
    assert report.notes == (
        "The report has an image, which is not read.",
        "The report's attachments are not fetched: log.txt.",
    )
