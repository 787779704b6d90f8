"""A fence around sound output is the paste's. One around a call with no markers is the model's."""

import pytest

from playground.inputs.recordings import make_recording
from playground.model.settings import Settings

CALL = '{"name": "tide", "arguments": {"port": "Brest"}}'


@pytest.mark.parametrize(
    ("inside", "asked", "format", "kept"),
    [
        (f"<tool_call>{CALL}</tool_call>", "auto", "hermes", False),
        (CALL, "llama3_json", "llama3_json", False),
        ('[tide(port="Brest")]', "auto", "pythonic", False),
        (CALL, "hermes", "hermes", True),
        (CALL, "auto", "hermes", True),
        (f"[{CALL}]", "auto", "hermes", True),
    ],
)
def test_whose_fence_it_is(inside, asked, format, kept):
    fenced = f"```json\n{inside}\n```"
    recording = make_recording(fenced + "\n", Settings(format=asked))
    assert (recording.format.name, recording.text) == (format, fenced if kept else inside)


def test_auto_says_when_it_recognises_nothing():
    recording = make_recording("High tide is at noon.", Settings())
    assert recording.format.name == "hermes"
    assert recording.notes[0].startswith("No format was recognised")
