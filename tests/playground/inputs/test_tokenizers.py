import json
from itertools import pairwise

import pytest
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors
from tokenizers.decoders import DecodeStream
from transformers import AutoTokenizer

from playground.inputs.chunking import cut, read_chunking
from playground.inputs.paste import Paste
from playground.model.errors import InputError

pytestmark = pytest.mark.slow

SMOLLM2 = "HuggingFaceTB/SmolLM2-135M-Instruct"
SMOLLM3 = "HuggingFaceTB/SmolLM3-3B"
OUTPUT = '<tool_call>\n{"s": "héllo 👋  東京\r\n    x"}\n</tool_call><|im_end|>'


def chunks(text, tokenizer, size=1):
    cuts = cut(Paste(text), read_chunking(f"tokens:{size}"), tokenizer=str(tokenizer))
    return [text[start:end] for start, end in pairwise((0, *cuts))]


def streamed(text, name):
    """What a server's incremental decoder gives for each token."""
    backend = AutoTokenizer.from_pretrained(name).backend_tokenizer
    stream = DecodeStream(skip_special_tokens=False)
    ids = backend.encode(text, add_special_tokens=False).ids
    return [stream.step(backend, token) or "" for token in ids]


def save(tokenizer, folder):
    tokenizer.save(str(folder / "tokenizer.json"))
    return folder


@pytest.mark.parametrize("name", [SMOLLM2, SMOLLM3])
def test_chunks_are_what_a_streaming_decoder_gives(name):
    pieces = streamed(OUTPUT, name)
    assert "" in pieces, "the sample must split a character over tokens"
    for size in (1, 3):
        groups = ("".join(pieces[i : i + size]) for i in range(0, len(pieces), size))
        assert chunks(OUTPUT, name, size) == [group for group in groups if group]


def test_a_marker_is_whole_only_where_it_is_one_token():
    assert chunks("<tool_call>", SMOLLM3) == ["<tool_call>"]
    assert chunks("<tool_call>", SMOLLM2) == ["<", "tool", "_", "call", ">"]


def test_a_lone_surrogate_and_an_empty_text_survive():
    assert "".join(chunks("one \ud83d two", SMOLLM2)) == "one \ud83d two"
    assert chunks("", SMOLLM2) == []


def test_a_normalising_truncating_tokenizer_loses_nothing(tmp_path):
    tokenizer = Tokenizer(models.WordLevel({"?": 0, "fine": 1, "day": 2}, unk_token="?"))
    tokenizer.normalizer = normalizers.Sequence([normalizers.NFKC(), normalizers.Lowercase()])
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.enable_truncation(2)
    expected = ["  ﬁne", "\tDAY", " ㍿", " day", "\n"]
    assert chunks("".join(expected), save(tokenizer, tmp_path)) == expected


def test_blanks_stay_with_the_token_that_holds_them(tmp_path):
    tokenizer = Tokenizer(models.BPE({"a": 0, "Ġ": 1, "aĠ": 2}, [("a", "Ġ")]))
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=False)
    tokenizer.post_processor = processors.ByteLevel(trim_offsets=True)
    assert chunks("a a a", save(tokenizer, tmp_path)) == ["a ", "a ", "a"]


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({}, "no readable tokenizer.json"),
        ({"tokenizer.json": "{broken"}, "no readable tokenizer.json"),
        ({"config.json": '{"model_type": "gpt2"}'}, "no vocabulary"),
    ],
)
def test_a_folder_without_a_tokenizer_is_refused(files, cause, tmp_path):
    for name, content in files.items():
        (tmp_path / name).write_text(content)
    with pytest.raises(InputError, match=cause):
        chunks("text", tmp_path)


@pytest.mark.parametrize("name", ["not a name", "./no/such/folder", "x" * 300])
def test_an_unknown_name_is_refused_in_one_line(name):
    with pytest.raises(InputError, match=r"\A.*neither a folder nor a model on the Hub\.\Z"):
        chunks("text", name)


def test_a_tokenizers_own_code_is_not_run(tmp_path):
    config = {"tokenizer_class": "Own", "auto_map": {"AutoTokenizer": ["own.Own", None]}}
    (tmp_path / "tokenizer_config.json").write_text(json.dumps(config))
    (tmp_path / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w').close()")
    with pytest.raises(InputError, match="never runs"):
        chunks("text", tmp_path)
    assert not (tmp_path / "ran").exists()
