"""Parsing with token ids."""

from itertools import product

import pytest

from parsers import Content, StreamParser, parse
from tests.parsers.support import MOON, calls, kinds

NAMES = "<think> </think> <tool_call> </tool_call> <|im_start|> <|im_end|> <|pad|>"
SPECIAL = dict(enumerate(NAMES.split()))
THINK, END_THINK, CALL, END_CALL, START, STOP, PAD = SPECIAL
WORD = 99


def tokens(*pieces):
    """An id is a special token, and a string is typed one character a token."""
    for piece in pieces:
        yield from [(SPECIAL[piece], piece)] if piece in SPECIAL else [(c, WORD) for c in piece]


def run(*pieces):
    """The message, which must be the same however many tokens a chunk holds."""
    pairs, messages = list(tokens(*pieces)), []
    for size in range(1, len(pairs) + 1):
        parser = StreamParser("hermes", special_tokens=SPECIAL, id_seed=0)
        for start in range(0, len(pairs), size):
            texts, ids = zip(*pairs[start : start + size], strict=True)
            parser.feed("".join(texts), token_ids=ids)
        parser.finish()
        messages.append(parser.message)
    assert all(message == messages[0] for message in messages)
    return messages[0]


def test_typed_markers_are_text():
    message = run(THINK, "a</think>b", END_THINK, "<tool_call>\ufdd0tool_call><|im_end|>", STOP)
    assert message.reasoning == "a</think>b"
    assert message.content == "<tool_call>\ufdd0tool_call><|im_end|>"


def test_a_typed_start_of_a_marker_is_not_held():
    parser = StreamParser("hermes", special_tokens=SPECIAL)
    assert parser.feed("<tool_", token_ids=[WORD]) == (Content("<tool_", 0, 6),)


def test_a_real_marker_inside_a_string_is_text():
    message = run(CALL, '{"name": "f", "arguments": {"s": "', END_CALL, '"}}', END_CALL)
    assert calls(message) == [("f", {"s": "</tool_call>"})]


def test_other_special_tokens_are_dropped_and_offsets_still_count_them():
    message = run("a", PAD, CALL, '{"na', PAD, 'me": "moon"}', END_CALL, "<|pad|>", END_THINK)
    assert (message.content, calls(message)) == ("a<|pad|>", [MOON])
    text = 'a<|pad|><tool_call>{"na<|pad|>me": "moon"}</tool_call><|pad|></think>'
    assert sorted((d.kind, text[d.start : d.end]) for d in message.diagnostics) == [
        ("special_token", "<|pad|>"),
        ("special_token", "<|pad|>"),
        ("stray_closer", "</think>"),
    ]


def test_a_marker_whose_text_was_skipped_still_counts():
    parser = StreamParser("hermes", special_tokens=SPECIAL)
    for text, ids in [("", [THINK]), ("a", [WORD, END_THINK]), ("b", [PAD, WORD])]:
        parser.feed(text, token_ids=ids)
    assert (parser.message.reasoning, parser.message.content, kinds(parser.message)) == (
        "a",
        "b",
        [],
    )
    with pytest.raises(ValueError, match="skip_special_tokens=False"):
        parser.feed("ab", token_ids=[WORD, CALL, WORD])


def test_a_marker_that_is_no_special_token_matches_by_text():
    message = parse("<think>a</think>", "hermes", special_tokens={PAD: "<|pad|>"}, token_ids=[WORD])
    assert message.reasoning == "a"


def test_a_character_split_across_tokens_waits():
    parser = StreamParser("hermes", special_tokens=SPECIAL)
    assert parser.feed(b"\xf0\x9f", token_ids=[WORD]) == ()
    assert parser.feed("", token_ids=[WORD]) == ()
    assert parser.feed(b"\x91\x8b\xc3", token_ids=[WORD]) == (Content("👋", 0, 1),)
    assert parser.finish() == (Content("\ufffd", 1, 2),)


@pytest.mark.parametrize(
    ("format", "ids", "ended", "content"),
    [
        ("hermes", [THINK, WORD], False, []),
        ("hermes", [THINK, WORD, END_THINK, WORD], True, [WORD]),
        ("hermes", [THINK, END_THINK, STOP, START, WORD], False, [WORD]),
        ("hermes", [THINK, CALL], False, []),
        ("ernie45", [WORD], False, []),
        ("qwen3_coder", [THINK, WORD, CALL, WORD], True, [CALL, WORD]),
        ("qwen3_coder", [CALL, START, THINK], False, []),
        ("pythonic", [WORD], True, [WORD]),
    ],
)
def test_the_queries_that_servers_make(format, ids, ended, content):
    parser = StreamParser(format, special_tokens=SPECIAL)
    assert (parser.is_reasoning_end(ids), parser.content_ids(ids)) == (ended, content)


def test_cohere_does_not_count_earlier_turns():
    special = dict(enumerate(["<|START_THINKING|>", "<|END_THINKING|>", "<|CHATBOT_TOKEN|>"]))
    parser = StreamParser("cohere_command4", special_tokens=special)
    assert parser.is_reasoning_end([2, 0, WORD, 1])
    assert not parser.is_reasoning_end([2, 0, 1, WORD, 2, WORD])


@pytest.mark.parametrize("opened", [False, True])
def test_mistrals_queries_agree_with_its_parser_about_both_thinking_blocks(opened):
    special = dict(enumerate(["[THINK]", "[/THINK]", "<think>", "</think>"]))
    for markers in (each for n in (1, 2, 3) for each in product(special, repeat=n)):
        ids = [number for marker in markers for number in (marker, WORD)]
        parser = StreamParser("mistral", special_tokens=special, starts_in_reasoning=opened)
        for number in ids:
            last = parser.feed(special.get(number, "a"), token_ids=[number])
        in_content = isinstance(last[-1], Content)
        assert parser.is_reasoning_end(ids) == in_content, markers
        assert bool(parser.content_ids(ids)) == in_content, markers


def test_mistrals_queries_need_the_tokens_of_only_one_block():
    parser = StreamParser("mistral", special_tokens={THINK: "<think>", END_THINK: "</think>"})
    assert not parser.is_reasoning_end([THINK, WORD])
    assert parser.content_ids([THINK, WORD, END_THINK, WORD]) == [WORD]
