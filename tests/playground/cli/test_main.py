import os

import pytest

from parsers import __version__


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["prase", "-"], "prase"),
        (["parse"], "FILE"),
        (["parse", "missing.txt"], "'missing.txt' cannot be read"),
        (["parse", "docs"], "'docs' cannot be read"),
        (["parse", "-", "--format", "hermez"], "hermez"),
        (["parse", "-", "--tools", "Makefile"], "JSON"),
        (["parse", "-", "--tools", os.devnull], "is empty"),
        (["parse", "-", "--tools", "-"], "both be standard input"),
        (["parse", "-", "--engine", "other"], "builtin"),
        (["parse", "-", "two\nlines"], "two\\nlines"),
        (["trace", "-", "--chunking", "chars:0"], "a whole number, 1 or more"),
        (["trace", "-", "--chunking", "tokens:1", "--tokenizer", "no such"], "tokenizer 'no such'"),
        (["--port", "70000"], "not a port"),
    ],
)
def test_a_mistake_is_one_line_and_status_2(chunkscope, args, cause):
    done = chunkscope(*args, stdin="text")
    assert (done.returncode, done.stdout) == (2, "")
    [line] = done.stderr.splitlines()
    assert cause in line


def test_help_and_version_do_not_start_the_page(chunkscope):
    assert chunkscope("--version").stdout == f"chunkscope {__version__}\n"
    assert {"serve", "parse", "trace", "formats"} <= set(chunkscope("--help").stdout.split())
    assert "--no-starts-in-reasoning" in chunkscope("trace", "--help").stdout


@pytest.mark.parametrize(
    ("args", "unwanted"),
    [
        (["parse", "-"], {"rich", "gradio", "transformers", "plotly"}),
        (["trace", "-"], {"gradio", "transformers", "plotly"}),
        (["formats"], {"gradio", "transformers", "plotly"}),
    ],
)
def test_a_command_imports_only_what_it_needs(chunkscope, args, unwanted):
    log = chunkscope(*args, PYTHONPROFILEIMPORTTIME="1").stderr
    imported = {line.split("|")[-1].strip() for line in log.splitlines()}
    assert "parsers" in imported
    assert not imported & unwanted


@pytest.mark.parametrize("args", [["parse", "-"], ["trace", "-"], ["trace", "-", "--json"]])
@pytest.mark.parametrize("words", [1, 5000])
def test_a_closed_pipe_ends_the_command_quietly(chunkscope, args, words):
    read_end, write_end = os.pipe()
    os.close(read_end)
    with os.fdopen(write_end) as pipe:
        done = chunkscope(*args, "--format", "hermes", stdin="word " * words, stdout=pipe)
    assert (done.returncode, done.stderr) == (0, "")
