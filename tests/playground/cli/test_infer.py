"""`chunkscope infer`, and `--chat-template` on the other commands."""

import json

import pytest

from parsers import parse
from tests.playground.templates.own_templates import HERMES, NO_CALLS, TERN, request

OUTPUT = '<|peck|>\n{"name": "moon", "arguments": {}}\n<|/peck|>'


@pytest.fixture
def saved(tmp_path):
    def save(text, name="chat_template.jinja"):
        (tmp_path / name).write_text(text)
        return tmp_path / name

    return save


def test_the_json_is_a_definition_that_reads_the_models_output(chunkscope, saved):
    definition = chunkscope("infer", saved(TERN), "--json").stdout
    assert parse(OUTPUT, definition).tool_calls[0].name == "moon"


def test_a_known_format_is_named_with_its_flags_and_the_prompt(chunkscope, saved):
    printed = chunkscope("infer", "-", "--tools", saved(request(), "a.json"), stdin=HERMES).stdout
    assert "vLLM: --enable-auto-tool-choice --tool-call-parser hermes" in printed
    assert "  When is high water?<|im_end|>\n" in printed


def test_a_template_with_no_calls_gives_no_definition(chunkscope, saved):
    done = chunkscope("infer", saved(NO_CALLS), "--json")
    assert (done.returncode, json.loads(done.stdout)) == (0, None)
    assert "call" in done.stderr


def test_other_commands_take_their_format_from_a_folder(chunkscope, saved):
    option = "--chat-template", saved(TERN).parent
    printed = chunkscope("trace", "-", *option, stdin=OUTPUT).stdout
    assert "call 0 moon {}" in printed
    assert "The prompt:\n  <|im_start|>user\n" in printed
    assert (
        "<|peck|>" in chunkscope("grammar", *option, "--tools", saved(request(), "a.json")).stdout
    )
