"""The page's search is tested on the same table, in tests/js/format-search.test.js."""

import json
from pathlib import Path

import pytest

from playground.model.model_names import formats_written_by

TABLE = json.loads((Path(__file__).parents[1] / "cases" / "checkpoints.json").read_bytes())


def names(model):
    return [format.name for format in formats_written_by(model)]


def test_a_checkpoints_format_comes_first():
    wanted = {model: format for format, models in TABLE["written"].items() for model in models}
    assert {model: names(model)[0] for model in wanted} == wanted


def test_a_model_that_no_format_lists_has_none():
    assert [model for model in TABLE["unknown"] if names(model)] == []


@pytest.mark.parametrize(
    ("model", "formats"),
    [
        ("Qwen3-Coder-30B", ["qwen3_coder"]),
        ("NousResearch/Hermes-3-Llama-3.1-8B", ["hermes"]),
        ("Llama-3.2-3B", ["pythonic"]),
        ("/models/qwen3/Qwen3-Coder-30B-Q4_K_M.gguf", ["qwen3_coder"]),
        ("/cache/models--zai-org--GLM-4.7/snapshots/0a1b", ["glm47"]),
        ("9" * 100_000, []),
    ],
    ids=range(6),
)
def test_a_base_model_or_a_folder_does_not_count(model, formats):
    assert names(model)[-1:] == formats
