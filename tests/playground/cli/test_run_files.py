"""A run that was downloaded from the page's history, as FILE."""

import json

import pytest

from playground.model.errors import InputError
from playground.model.settings import Settings
from playground.service.requests import RunRequest
from playground.service.run_files import with_run_opened


def opened(rest, **asked):
    return with_run_opened(RunRequest('{"chunkscope_run": ' + rest, Settings(**asked)))


def test_a_run_is_traced_with_its_settings_unless_an_option_says_otherwise(chunkscope):
    run = json.dumps({"chunkscope_run": 1, "source": "[f()]", "chunking": "chars:1", "step": 2})
    for options, steps in (((), 6), (("--chunking", "whole"), 2)):
        trace = json.loads(chunkscope("trace", "-", "--json", *options, stdin=run).stdout)
        assert (trace["text"], len(trace["steps"])) == ("[f()]", steps)


def test_another_engine_does_not_get_the_runs_parsers():
    rest = '1, "engine": "vllm", "tool_parser": "hermes", "skip_special_tokens": "no"}'
    kept = Settings(engine="vllm", tool_parser="hermes", skip_special_tokens=False)
    assert opened(rest).settings == kept
    assert opened(rest, engine="sglang").settings.tool_parser is None


def test_the_raw_option_takes_the_file_as_it_is():
    assert opened("1}", raw=True).source == '{"chunkscope_run": 1}'


@pytest.mark.parametrize(
    ("rest", "fault"),
    [
        ('1, "source": "cut', "damaged"),
        ('1, "raw": "yes"}', "damaged"),
        ('1, "skip_special_tokens": []}', "damaged"),
        ("2}", "version 1"),
    ],
)
def test_a_bad_run_names_its_fault(rest, fault):
    with pytest.raises(InputError, match=fault):
        opened(rest)
