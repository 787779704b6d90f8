import pytest

from playground.inputs.paste import Paste
from playground.inputs.reader import read_paste


def test_an_array_of_strings_is_recorded_chunks():
    paste = read_paste(' ["[ti", "", "de(\\n", "👋"]\r\n')
    assert (paste.text, paste.cuts) == ("[tide(\n👋", (3, 3, 7, 8))
    assert "4 recorded chunks" in paste.notes[0]


def test_raw_takes_an_array_as_it_stands():
    assert read_paste('["a", "b"]', raw=True) == Paste('["a", "b"]')


@pytest.mark.parametrize(
    "source",
    ["", "[]", '["a", 1]', '[{"name": "f"}]', '["a"] and more', '["a", ', "[f(n=1)]"],
)
def test_anything_else_is_the_output_itself(source):
    assert read_paste(source) == Paste(source)


def test_a_damaged_array_is_the_output_itself_with_a_note():
    source = '["a",\n "b" c]\n'
    paste = read_paste(source)
    assert (paste.text, paste.cuts) == (source, None)
    assert "not valid JSON at line 2, column 6" in paste.notes[0]


def test_json_too_deep_or_long_for_python_is_the_output_itself():
    for source in ("[" * 100_000, f"[{'9' * 10_000}]"):
        assert read_paste(source) == Paste(source)


@pytest.mark.parametrize(
    ("source", "text", "cuts"),
    [
        (r'["a\ud83d", "\udc4bb"]', "a👋b", (1, 3)),
        (r'["\ud83d", "", "\udc4b\ud83d", "\udc4b"]', "👋👋", (0, 0, 1, 2)),
        (r'["a\ud83d", "b"]', "a\ud83db", (2, 3)),
        (r'["\udc4ba\ud83d"]', "\udc4ba\ud83d", (3,)),
    ],
    ids=["pair", "pairs-across-an-empty-chunk", "lone-half", "halves-in-the-wrong-order"],
)
def test_only_matching_surrogate_halves_are_joined(source, text, cuts):
    paste = read_paste(source)
    assert (paste.text, paste.cuts) == (text, cuts)


def test_empty_chunks_alone_have_no_cuts():
    assert read_paste('["", ""]').cuts == ()
