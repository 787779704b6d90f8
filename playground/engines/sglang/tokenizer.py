"""A made-up tokenizer, for the few parsers that ask one about tokens or read their ids."""

import re
import sys
from collections.abc import Iterable, Iterator
from functools import cache
from importlib import import_module
from types import SimpleNamespace
from typing import Any

from .doubts import Substitute

# Ergo's control tokens, by the server's names for their ids.
ERGO_TOKENS = {
    "open_id": "<ctrl0>",
    "reasoning_open_id": "<ctrl1>",
    "reasoning_close_id": "<ctrl2>",
    "function_open_id": "<ctrl3>",
    "function_close_id": "<ctrl4>",
    "close_id": "<ctrl100>",
    "eos_id": "</s>",
}
# Those of DeepSeek's output, and those of the prompt that its server encodes as it starts.
RECIPE_TOKENS = (
    *("<think>", "</think>", "｜DSML｜", "<｜end▁of▁sentence｜>"),
    *("<｜begin▁of▁sentence｜>", "<｜System｜>", "<｜User｜>", "<｜Assistant｜>"),
)


class MarkerTokenizer(Substitute):
    """Each marker is a token, and each other character is a token with its own code."""

    def __init__(self, markers: Iterable[str]) -> None:
        super().__init__("the model's tokenizer", chat_template=None, bos_token_id=None)
        self._ids = {marker: sys.maxunicode + n for n, marker in enumerate(markers, 1)}
        self._markers = {number: marker for marker, number in self._ids.items()}
        longest_first = sorted(self._ids, key=len, reverse=True)
        self._pieces = re.compile("|".join([*map(re.escape, longest_first), "."]), re.DOTALL)
        self.all_special_ids = list(self._markers)

    def tokens_in(self, text: str) -> Iterator[tuple[int, int]]:
        """Where each token ends, and its id."""
        for piece in self._pieces.finditer(text):
            yield piece.end(), self._ids.get(piece[0]) or ord(piece[0])

    def encode(self, text: str, **_: object) -> list[int]:
        return [token for _, token in self.tokens_in(text)]

    def decode(self, ids: Iterable[int], **_: object) -> str:
        return "".join(self._markers.get(token) or chr(token) for token in ids)

    def get_vocab(self) -> dict[str, int]:
        return dict(self._ids)

    get_added_vocab = get_vocab

    def apply_chat_template(self, *_: object, tokenize: bool = True, **__: object) -> object:
        return [] if tokenize else ""

    @property
    def backend_tokenizer(self) -> Any:
        return recipe_tokenizer()


class ErgoTokenizer(MarkerTokenizer):
    """Its control tokens have no text."""

    def __init__(self) -> None:
        super().__init__(ERGO_TOKENS.values())
        ids = {name: self._ids[token] for name, token in ERGO_TOKENS.items()}
        self.control_protocol, self.eos_token_id = SimpleNamespace(**ids), ids["eos_id"]

    def decode(self, ids: Iterable[int], **_: object) -> str:
        return "".join(chr(token) for token in ids if token <= sys.maxunicode)


@cache
def recipe_tokenizer() -> Any:
    """One token for each of DeepSeek's markers, and one for each byte of any other text."""
    tokenizers = import_module("tokenizers")
    byte_level = tokenizers.pre_tokenizers.ByteLevel
    vocabulary = {piece: number for number, piece in enumerate(sorted(byte_level.alphabet()))}
    tokenizer = tokenizers.Tokenizer(tokenizers.models.BPE(vocabulary, []))
    tokenizer.pre_tokenizer = byte_level(add_prefix_space=False)
    tokenizer.decoder = tokenizers.decoders.ByteLevel()
    tokenizer.add_tokens(list(RECIPE_TOKENS))
    return tokenizer
