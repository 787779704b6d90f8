import io
import json
import random
import sys

import pytest
from rich.cells import cell_len

from playground.cli.tables import Column, print_table

COLUMNS = [Column("a", width=8, style="bold"), Column("b", share=1), Column("c", width=3)]


def lines_of(capsys, rows, columns=COLUMNS):
    print_table(columns, rows)
    return capsys.readouterr().out.splitlines()[2:]


@pytest.mark.parametrize(
    ("cell", "lines"),
    [
        ("12345678", ["12345678"]),
        ("123456789", ["12345678", "9"]),
        ("one two three", ["one two", "three"]),
        ("a 0123456789 b", ["a", "01234567", "89 b"]),
        ("a日本語のb", ["a日本語", "のb"]),
        (("one", "two"), ["one", "two"]),
        ("%s\n\x1b", ["%s\\n\\x1b"]),
        ("\u202e", ["\\u202e"]),
        ((), [""]),
    ],
)
def test_a_cell_is_escaped_and_wrapped(capsys, cell, lines):
    assert lines_of(capsys, [[cell, "", ""]]) == lines


def test_any_text_keeps_the_last_column_in_its_place(capsys):
    rng, signs = random.Random(0), "ab  日é\u0301😀\t\x1b\ud800"
    cells = ["".join(rng.choices(signs, k=rng.randrange(40))) for _ in range(300)]
    ends = [line for line in lines_of(capsys, [[c, c * 5, "END"] for c in cells]) if "END" in line]
    assert [cell_len(line) for line in ends] == [140] * len(cells)


def test_a_terminal_gets_colours_and_its_own_width(monkeypatch):
    terminal = io.TextIOWrapper(io.BytesIO(), "utf-8")
    monkeypatch.setattr(terminal, "isatty", lambda: True)
    monkeypatch.setattr(sys, "stdout", terminal)
    monkeypatch.setenv("COLUMNS", "20")
    monkeypatch.setenv("TERM", "xterm")
    print_table(COLUMNS, [["\x1b[2J", "one two", "z"]])
    terminal.seek(0)
    rule, *rows = terminal.read().splitlines()[1:]
    assert rule == "─" * 20
    assert rows == ["\x1b[1m\\x1b[2J \x1b[0m  one    z", "\x1b[1m        \x1b[0m  two"]


def test_a_saved_trace_with_null_state_and_a_call_with_no_index_is_printed(chunkscope):
    trace = json.loads(chunkscope("trace", "-", "--json", stdin="[f(x=1)]").stdout)
    for step in trace["steps"]:
        step["state"] = None
    del trace["message"]["tool_calls"][0]["index"]
    done = chunkscope("trace", "-", stdin=json.dumps(trace))
    assert (done.returncode, done.stdout.count('  call 0 f {"x": 1}')) == (0, 1)
