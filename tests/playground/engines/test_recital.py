"""What a recital is made of, with no server. tests/engines has the real ones."""

import random

import gguf
import numpy as np
import pytest

from playground.analysis.findings import add_findings
from playground.engines import registry
from playground.engines.host.jobs import make_plan
from playground.engines.ollama.logs import warnings_in
from playground.engines.ollama.modelfile import maybe_go_template
from playground.engines.ollama.placing import by_cutting
from playground.engines.ollama.templates import tag_in, template_for
from playground.engines.servers.model import vocabulary_of, write_model
from playground.engines.servers.recital import Recital
from playground.engines.servers.script import script_for
from playground.model.settings import Settings
from playground.service.sources import make_recording

INFO = {"name": "ollama", "version": "0", "tool_parser": "qwen3", "reasoning_parser": None}


def recital_of(source, **settings):
    recording = make_recording(source, Settings("hermes", **settings))
    plan = make_plan(recording)
    return Recital(recording, plan, script_for(plan.job, recording.format, split_at_markers=True))


def test_empty_chunks_and_the_stop_have_no_token_and_a_marker_has_its_own():
    script = recital_of('["a", "", "b<think>c", "a", "<|im_end|>"]').script
    assert (script.tokens, script.chunks) == (("a", "b", "<think>", "c", "a"), (0, 2, 2, 2, 3))
    assert (script.stop, script.max_tokens) == ("<|im_end|>", 6)
    assert recital_of('["a", "b"]', finish_reason="length").script.max_tokens == 2


def test_each_position_leads_to_its_own_token_in_a_large_vocabulary(tmp_path):
    tokens = (*map(str, range(5000)), "\0", "Ġ", " ", "🌊", "7")
    script = recital_of("a").script._replace(tokens=tokens)
    write_model(tmp_path / "model.gguf", script, prompt_tokens=5)
    vocabulary, ids = vocabulary_of(script)
    assert len(set(ids)) == len(set(tokens))
    reader = gguf.GGUFReader(tmp_path / "model.gguf")
    tensors = {each.name: np.array(each.data) for each in reader.tensors}
    assert len(np.unique(tensors["output.weight"], axis=0)) == len(vocabulary)
    ending = tensors["position_embd.weight"][4 + len(ids) - 6 : 4 + len(ids) + 1]
    due = [*ids[-6:], vocabulary.index(script.stop)]
    assert (ending @ tensors["output.weight"].T).argmax(axis=1).tolist() == due


def test_tokens_that_were_not_accounted_for_are_neither_shown_nor_judged():
    recital = recital_of('["a", "b", "c"]')
    for at, text in enumerate(["a", "invented", "invented"]):
        recital.deltas[at].append({"content": text})
    recital.recited, recital.finish_reason = 1, "stop"
    trace = recital.trace(INFO, "Ollama")
    add_findings(trace, recital.recording, registry.get("ollama"))
    assert (trace["message"]["content"], trace["failure"]["step"]) == ("a", 1)
    assert (trace["verdict"], trace["findings"]) == ("unchecked", [])


def test_events_are_placed_by_cutting_the_reply_short():
    dice = random.Random(0)
    for _ in range(200):
        tokens = dice.randint(1, 40)
        places = sorted(dice.sample(range(tokens), dice.randint(0, tokens)))

        def sent_within(count, places=places):
            return sum(place < count for place in places)

        assert by_cutting(len(places), tokens, sent_within) == places
    assert by_cutting(2, 9, lambda _: None) == [8, 8]


def test_a_warning_goes_to_the_chunk_that_was_being_parsed():
    def line(level, rest):
        return f"time=now level={level} source=a.go:7 msg={rest}"

    lines = [
        line("WARN", '"no GPU"'),
        line("DEBUG", '"completion request"'),
        line("TRACE", '"builtin parser input" content=a'),
        line("TRACE", '"builtin parser input" content=b'),
        line("WARN", r'"it failed" error="bad \"b\""'),
    ]
    log = {"level": "WARNING", "message": 'it failed error=bad "b"', "file": "a.go", "line": 7}
    assert list(warnings_in(lines)) == [(1, log)]


@pytest.mark.parametrize(
    ("text", "template"),
    [
        ("{{ .Prompt }}\nPARSER x", ("{{ .Prompt }}\nPARSER x", None)),
        (
            "# Saved\n\nFROM m\nTEMPLATE {{ .Prompt }}\nPARSER qwen3.5\n",
            ("{{ .Prompt }}", "qwen3.5"),
        ),
        (
            '\ufeffFROM m\r\nTEMPLATE """a\r\n"{{ .Prompt }}"\r\n"""\r\n',
            ('a\n"{{ .Prompt }}"\n', None),
        ),
        ('FROM m\nTEMPLATE "a\n{{ .Prompt }}"\nPARAMETER stop "x"', ("a\n{{ .Prompt }}", None)),
    ],
)
def test_a_modelfile_gives_its_template_and_parser(text, template):
    assert maybe_go_template(make_recording("a", Settings(chat_template=text))) == template


@pytest.mark.parametrize(
    ("text", "tag"),
    [
        ('<tool_call>\n{"name": "f", "arguments": {}}\n</tool_call>', "<tool_call>"),
        ('{"name": "f", "parameters": {}}', "{"),
        ('[{"name": "f", "arguments": {}}]', "["),
        ('<|python_tag|>{"name": "f", "parameters": {}}', "<|python_tag|>"),
        ('[TOOL_CALLS] [{"name": "f", "arguments": {}}]', "[TOOL_CALLS]"),
    ],
)
def test_the_minimal_template_opens_calls_as_the_output_does(text, tag):
    format = make_recording(text, Settings()).format
    assert tag_in(template_for(text, format, opens_thinking=False)) == tag
