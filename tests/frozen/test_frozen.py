"""Traces as earlier releases stored them. Never regenerate these files: add new ones."""

import json
from pathlib import Path

import pytest

from playground.model.settings import Settings
from playground.model.trace import VERSION
from playground.service.runs import trace_source

FROZEN = sorted(Path(__file__).parent.glob("trace-v*.json"))


@pytest.mark.parametrize("path", FROZEN, ids=lambda path: path.stem)
def test_a_stored_trace_opens_whole(path):
    text = path.read_text("utf-8")
    stored, opened = json.loads(text), trace_source(text, Settings())
    assert set(stored["notes"]) <= set(opened["notes"])
    assert opened | {"notes": []} == stored | {"notes": []}


def test_every_version_has_a_sample():
    assert {path.stem.split("-")[1] for path in FROZEN} == {f"v{n + 1}" for n in range(VERSION)}
