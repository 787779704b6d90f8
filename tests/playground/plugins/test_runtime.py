"""What the adapters share, in every format, with a token for each marker and for each byte."""

import pytest

from parsers import parse, write
from parsers.inspection import all_formats, get_format, text_of
from playground.engines.vllm.vocabulary import Tokenizer
from playground.plugins.runtime.model import Model
from playground.plugins.runtime.turn import Turn

CALLS = [{"name": "tide", "arguments": {"port": "Brest"}}]
THINKING = [format for format in all_formats() if format.thinking]


def model_of(format, tokens=None):
    tokenizer = Tokenizer(tokens or format.tokens, next(iter(format.stops), None))
    tokenizer.declare("", ())
    return Model(format, tokenizer), tokenizer.encode


def read(turn, text, ids):
    turn.feed(text, ids)
    turn.finish(stopped=True)
    return turn.message


@pytest.mark.parametrize("format", THINKING, ids=lambda format: format.name)
def test_the_prompt_and_the_ids_say_where_reasoning_is(format):
    model, encode = model_of(format)
    opener = text_of(format.layout.reasoning[0])
    assert model.thinking_after(encode(f"Say {opener} twice.")) == "model"
    assert model.thinking_after(encode(f"Hello{opener}")) == "open"
    assert model.thinking_after(encode(f"{opener}Hm"), continues=True) == "open"
    turn = write(format, reasoning="Hm", content="Yes", starts_in_reasoning=False)
    before, answer = turn[: turn.index("Yes")], turn[turn.index("Yes") :]
    assert model.thinking_after(encode(before)) == "closed"
    assert not model.queries.has_ended(encode(f"{opener}Hm"))
    assert model.queries.has_ended(encode(before + "Yes"))
    assert model.decode(model.queries.content_ids(encode(before + "Yes"))).endswith("Yes")
    assert "Hm" not in model.decode(model.queries.content_ids(encode(before + answer)))


@pytest.mark.parametrize("format", all_formats(), ids=lambda format: format.name)
def test_markers_that_were_skipped_are_put_back_from_their_ids(format):
    model, encode = model_of(format)
    text = write(format, content="Look.", tool_calls=CALLS, starts_in_reasoning=False)
    ids = encode(text)
    skipped = model.tokenizer.decode([number for number in ids if number not in model.markers])
    message = read(Turn(model, thinking="model"), skipped, ids)
    assert [(call.name, call.arguments) for call in message.tool_calls] == [
        ("tide", '{"port": "Brest"}')
    ]
    assert message.content == parse(text, format, starts_in_reasoning=False).content


@pytest.mark.parametrize(
    ("name", "id"), [("kimi_k2", "functions.tide:0"), ("cohere_command3", "0")]
)
def test_a_call_has_its_models_id(name, id):
    model, encode = model_of(get_format(name))
    text = write(name, tool_calls=CALLS)
    assert read(Turn(model), text, encode(text)).tool_calls[0].id == id


def test_a_checkpoints_suffix_is_read_from_its_vocabulary():
    format = get_format("hy_v3")
    spellings = format.suffix._replace(written="abc").spellings
    model, encode = model_of(format, [*spellings.values()])
    text = write(model.format, tool_calls=CALLS, starts_in_reasoning=False)
    assert "abc>" in text
    assert read(Turn(model, thinking="model"), text, encode(text)).tool_calls[0].name == "tide"
