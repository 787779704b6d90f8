from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from playground.inputs.chunking import MAX_RANDOM_CHUNK, cut, read_chunking
from playground.inputs.paste import Paste
from playground.model.errors import InputError

MARKERS = ("<a>", "<a>>", "</a>")


def chunks(text, spelling, markers=MARKERS):
    cuts = cut(Paste(text), read_chunking(spelling), markers=markers)
    return [text[start:end] for start, end in pairwise((0, *cuts))]


@pytest.mark.parametrize(
    ("text", "spelling", "expected"),
    [
        ("one two", "whole", ["one two"]),
        ("👋<a>xyz", "chars:3", ["👋<a", ">xy", "z"]),
        (
            "abcde<a>fghij</a></a>k",
            "markers:4",
            ["abcd", "e", "<a>", "fghi", "j", *["</a>"] * 2, "k"],
        ),
        ("<a>>b<a", "markers:1", ["<a>>", "b", "<", "a"]),
        ("👋bcdef", "cuts:4, 1,4,0,6,99", ["👋", "bcd", "ef"]),
        ("abc", "cuts:", ["abc"]),
    ],
)
def test_each_kind_cuts_where_it_says(text, spelling, expected):
    assert chunks(text, spelling) == expected


def test_a_format_without_markers_is_cut_by_size():
    assert chunks("<a>bc", "markers:2", markers=()) == ["<a", ">b", "c"]


def test_a_seed_fixes_the_random_cuts():
    text = "x" * 2000
    assert chunks(text, "random:0") == chunks(text, "random:0") != chunks(text, "random:1")
    assert set(map(len, chunks(text, "random:0"))) == set(range(1, MAX_RANDOM_CHUNK + 1))


def test_recorded_cuts_are_kept_with_their_empty_chunks():
    assert cut(Paste("abc", (1, 1, 3)), read_chunking("recorded")) == (1, 1, 3)


@settings(derandomize=True, deadline=None)
@given(
    text=st.lists(st.sampled_from([*MARKERS, "<", "b", "\n", "👋"])).map("".join),
    kind=st.sampled_from(["chars", "markers", "random", "cuts"]),
    number=st.integers(1, 20),
)
def test_chunks_are_never_empty_and_rejoin_to_the_text(text, kind, number):
    pieces = chunks(text, f"{kind}:{number}")
    assert all(pieces)
    assert "".join(pieces) == text


@pytest.mark.parametrize("spelling", ["whole", "chars:10", "random:0", "cuts:3,9,14", "recorded"])
def test_a_chunking_is_written_as_it_is_read(spelling):
    assert str(read_chunking(spelling)) == spelling


@pytest.mark.parametrize(
    ("spelling", "cause"),
    [
        ("words:3", "Unknown chunking 'words'. Choose from whole, chars:N"),
        ("chars", "needs a size"),
        ("chars:0", "needs a size"),
        ("markers:-1", "needs a size"),
        pytest.param("chars:" + "9" * 5000, "needs a size", id="endless-size"),
        ("random:x", "needs a seed"),
        ("whole:2", "takes no number"),
        ("cuts:1;2", "needs offsets"),
        ("recorded", "no recorded chunks"),
        ("tokens:1", "needs a tokenizer"),
    ],
)
def test_a_chunking_that_cannot_be_used_says_why(spelling, cause):
    with pytest.raises(InputError, match=cause):
        chunks("some text", spelling)
