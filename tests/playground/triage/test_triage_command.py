"""`chunkscope triage`, and the reply that it writes."""

import json

import pytest
from markdown_it import MarkdownIt

from playground.cli import main
from playground.exports.markdown_text import prose
from tests.playground.triage.support import CALL, report

KEY = "sk-" + "a1B2" * 10


@pytest.fixture
def command(tmp_path, capsys):
    def run(source, *options, name="triage"):
        (tmp_path / "report.md").write_text(source, "utf-8")
        status = main([name, str(tmp_path / "report.md"), *map(str, options)])
        return status, *capsys.readouterr()

    return run


def test_the_json_has_the_keys_of_its_contract(command):
    found = json.loads(command(report(), "--json")[1])
    assert found["setup"] == {
        "engine": "vllm",
        "version": "0.1.0",
        "model": "Qwen/Qwen3-8B",
        "tool_parser": "hermes",
        "reasoning_parser": None,
    }
    assert [tool["function"]["name"] for tool in found["tools"]] == ["tide"]
    assert [(o["text"], o["format"], o["findings"]) for o in found["outputs"]] == [
        (CALL, "hermes", [])
    ]
    lines = report().split("\n")
    places = {each["what"]: lines[each["line"] - 1] for each in found["found"]}
    assert (places["version"], places["model"][:10]) == ("vLLM Version : 0.1.0", "vllm serve")


def test_the_answer_leads_and_the_test_is_written_once(command, server, tmp_path):
    server("wwr")
    status, out, _ = command(report(), "--test", tmp_path / "test_it.py")
    assert (status, out.split(".")[0]) == (0, "vLLM 0")
    assert "chunkscope trace FILE --engine vllm@0.1.0 --tool-parser hermes" in out
    assert "def test" in (tmp_path / "test_it.py").read_text()
    assert command(report(), "--test", tmp_path / "test_it.py")[0] == 2


def test_a_release_that_is_needed_is_offered(command, server):
    server("wwr", installed=[2])
    assert "add --install, which installs vLLM 0.1.0." in command(report())[2]


def test_plain_output_is_triaged_as_it_is(command):
    found = json.loads(command('[tide(port="Bre', "--json")[1])
    assert (found["is_report"], found["cause"], found["setup"]["engine"]) == (False, "model", None)


@pytest.mark.parametrize("output", [CALL, None])
def test_the_markdown_export_is_the_reply(command, server, output):
    server("wwr")
    source = report(output, flags=f"--api-key {KEY} --tool-call-parser hermes ...")
    reply = command(source, "--markdown")[1]
    assert reply == command(source, "--as", "markdown", name="export")[1]
    assert ("It was fixed in vLLM 0.2.0." if output else "Could you add") in reply
    assert KEY not in reply + "".join(command(source, "--json")[1:])


@pytest.mark.parametrize(
    "text",
    [
        "<img src=x> <tool_call> &amp; @someone #12 GH-3 www.example.com https://example.com",
        "**bold** _it_ __init__ `a` ``b`` [a](b) ![c](d) :smile: ~~x~~ $x$ \\* a|b",
        "# 1. - > ```",
        "1. The 'tide' call (with \"days\") in qwen3_coder ends, doesn't it?",
    ],
)
def test_a_reports_words_stay_text_in_the_reply(text):
    opening, inline, _ = MarkdownIt("commonmark").enable("strikethrough").parse(prose(text))
    assert opening.type == "paragraph_open"
    assert {child.type for child in inline.children} <= {"text", "code_inline"}
    assert "".join(child.content for child in inline.children) == text
    plain = "".join(child.content for child in inline.children if child.type == "text")
    assert not any(sign in plain for sign in ("@", "#", "www.", "://", ":smile:", "GH-", "$"))
