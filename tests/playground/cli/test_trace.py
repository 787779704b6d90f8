import json
import re

import pytest

from playground.model.settings import Settings
from playground.service.runs import trace_source

OUTPUT = 'Checking.[tide(port="Brest", days=2)]'


def rows(table):
    """The first line of each row, by step number."""
    return {int(row[1]): row[2] for row in re.finditer(r"(?m)^(\d+) +(.*)$", table)}


def test_json_is_the_trace_that_the_page_gets(chunkscope):
    done = chunkscope("trace", "-", "--json", "--chunking", "random:3", stdin=OUTPUT)
    assert json.loads(done.stdout) == trace_source(OUTPUT, Settings(chunking="random:3"))


def test_the_table_carries_the_state_from_step_to_step(chunkscope):
    done = chunkscope("trace", "-", "--chunking", "cuts:13,22,24", stdin=OUTPUT)
    steps = rows(done.stdout)
    assert re.match(r"'Checking\.\[tid' .* '\[tid' +content 'Checking\.'", steps[1])
    assert re.match(r"""'re' +\w+ +\[ \( " +"} +call 0 arguments 're'""", steps[3])
    assert steps[5].startswith("(finish)")
    assert "call 0 tide {" in done.stdout
    assert done.stdout.endswith("No findings.\n")


def test_a_finding_names_a_row_and_the_status_stays_0(chunkscope):
    done = chunkscope("trace", "-", "--chunking", "whole", stdin='[tide(port="Bre')
    assert done.returncode == 0
    assert rows(done.stdout)[2].startswith("(finish)")
    assert "Findings:\n  step 2, " in done.stdout


def test_a_long_table_has_every_step_and_one_header(chunkscope):
    table = chunkscope("trace", "-", "--chunking", "chars:1", stdin="1" * 250).stdout
    assert list(rows(table)) == list(range(1, 252))
    assert table.count("chunk") == 1


@pytest.mark.slow
def test_a_tokenizer_cuts_the_steps_without_noise(chunkscope):
    options = ["--chunking", "tokens:1", "--tokenizer", "HuggingFaceTB/SmolLM2-135M-Instruct"]
    done = chunkscope("trace", "-", "--json", "--format=hermes", *options, stdin="Hello world")
    assert [step["end"] for step in json.loads(done.stdout)["steps"]] == [5, 11, 11]
    assert done.stderr == ""
