"""Which format reads an output, where its name or its markers leave a choice."""

import pytest

from playground.engines.builtin.engine import Builtin
from playground.inputs.format_selection import select_format
from playground.inputs.recordings import make_recording
from playground.model.settings import Settings
from playground.model.trace import format_of
from tests.parsers.samples import SAMPLES


@pytest.mark.parametrize("name", ["hy_v3", "hy_v4"])
def test_detection_decides_between_the_formats_of_one_parser(name):
    format, opened, notes = select_format(SAMPLES[name], "hunyuan", None, None)
    assert (format.name, opened) == (name, name == "hy_v4")
    assert notes == (f"hunyuan stands for hy_v3 and hy_v4. This output is read as {name}.",)


def test_plain_text_is_content_under_a_shared_name():
    format, opened, _ = select_format("Hello.", "hunyuan", None, None)
    assert (format.name, opened) == ("hy_v3", False)


@pytest.mark.parametrize("asked", ["auto", "hunyuan", "hy_v3"])
def test_the_tokens_have_the_outputs_own_suffix(asked):
    text = SAMPLES["hy_v3"].replace(">", ":9f3a>")
    format = select_format(text, asked, None, None).format
    assert format.name == "hy_v3"
    assert {"<tool_sep:9f3a>", "</think:9f3a>", "<｜hy_eos:9f3a｜>"} <= set(format.tokens)


def test_a_saved_trace_keeps_the_suffix():
    recording = make_recording(SAMPLES["hy_v3"].replace(">", ":9f3a>"), Settings())
    assert format_of(Builtin().record(recording)).tokens == recording.format.tokens


def test_the_name_of_a_plugins_parser_gives_the_format():
    recording = make_recording("Hello.", Settings(tool_parser="chunkscope_glm47"))
    assert (recording.format.name, recording.detected) == ("glm47", False)
