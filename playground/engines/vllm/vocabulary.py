"""Tokenizers that stand in for a model's own, with as much as vLLM's parsers ask of one."""

import re
from collections.abc import Iterable
from types import SimpleNamespace
from typing import Any

from ..host.worker.no_torch import CALLED_STAND_INS
from .release import from_transformers, part

SUFFIXED_CALLS = re.compile("<tool_calls(:[^>]+)>")
# Hunyuan A13B's reasoning parser has these ids built in. Its tags are made of them.
HUNYUAN_IDS = {
    "<th": 14023,
    "ink": 771,
    "think": 27963,
    "answer": 9399,
    "<": 27,
    "</": 524,
    ">": 29,
    ">\n": 397,
    ">\n\n": 1363,
    "\n": 198,
}


class Vocabulary(dict[str, int]):
    """Remembers the tokens that were asked for in vain."""

    def __init__(self, ids: dict[str, int]) -> None:
        super().__init__(ids)
        self.missed: list[str] = []

    def __contains__(self, token: object) -> bool:
        found = super().__contains__(token)
        if not found and isinstance(token, str) and token and token not in self.missed:
            self.missed.append(token)
        return found

    def __getitem__(self, token: str) -> int:
        if token in self:
            return super().__getitem__(token)
        raise KeyError(token)

    def get(self, token: str, default: Any = None) -> Any:
        return self[token] if token in self else default  # noqa: SIM401


class StandInTokenizer:
    """A parser may swallow the error for what only a real tokenizer has, so that is noted here."""

    chat_template = None

    def __getattr__(self, name: str) -> Any:
        real = from_transformers("PreTrainedTokenizerBase")
        if not name.startswith("_") and hasattr(real, name):
            CALLED_STAND_INS.add(f"the tokenizer's {name}")
        raise AttributeError(f"Chunkscope's tokenizer has no {name}", name=name, obj=self)


class Tokenizer(StandInTokenizer):
    """One token for each marker, and one for each byte of any other text."""

    def __init__(self, markers: Iterable[str], stop: str | None, template: object = None) -> None:
        self.ids = {marker: 256 + n for n, marker in enumerate(dict.fromkeys(markers))}
        self.pieces = [bytes([byte]) for byte in range(256)] + [m.encode() for m in self.ids]
        self.vocab = Vocabulary({f"<0x{byte:02X}>": byte for byte in range(256)} | self.ids)
        # Parsers drop these. Models list their end-of-turn token here, but not their markers.
        self.all_special_tokens = [marker for marker in self.ids if marker == stop]
        self.all_special_ids = [self.ids[marker] for marker in self.all_special_tokens]
        self.splitter = any_of(self.ids)
        suffixes = (match[1] for match in map(SUFFIXED_CALLS.fullmatch, self.ids) if match)
        self.init_kwargs = {"token_suffix": next(suffixes, "")}
        self.response_template = template

    def declare(self, stop: str, special: Iterable[str]) -> None:
        """Say which tokens are special, and which ends a turn, as a model's own tokenizer does."""
        self.eos_token_id = self.ids.get(stop)
        self.added_tokens_decoder = {
            number: SimpleNamespace(content=text, special=text == stop or text in special)
            for text, number in self.ids.items()
        }

    def get_vocab(self) -> dict[str, int]:
        return self.vocab

    def convert_tokens_to_ids(self, tokens: str | list[str]) -> Any:
        if isinstance(tokens, str):
            return self.vocab.get(tokens)
        return [self.vocab.get(token) for token in tokens]

    def encode(self, text: str, *_: object, **__: object) -> list[int]:
        ids: list[int] = []
        for piece in self.splitter.split(text):
            ids += [self.ids[piece]] if piece in self.ids else piece.encode(errors="surrogatepass")
        return ids

    def decode(self, ids: int | Iterable[int], *_: object, **__: object) -> str:
        pieces = [self.pieces[token] for token in ([ids] if isinstance(ids, int) else ids)]
        return b"".join(pieces).decode(errors="replace")


class MistralTokenizer(Tokenizer):
    """Passes for vLLM's class of that name, without which older parsers read only older models."""

    IS_MISTRAL_TOKENIZER = True
    # It leaves these out of the text, whatever the request says.
    UNWRITTEN = ("[ARGS]", "[CALL_ID]")
    # The server builds a grammar for the model, which here has already written its output.
    grammar_factory = SimpleNamespace(
        select_jinja_template=lambda **_: "",
        get_lark_from_jinja=lambda **_: "start: /.*/",
    )

    def __init__(self, markers: Iterable[str], stop: str | None, version: int) -> None:
        super().__init__(markers, stop)
        self.version = version
        self.supports_grammar = version >= 11
        self.tokenizer = self
        self.get_control_token = self.get_special_token = self.vocab.__getitem__

    @property  # type: ignore[misc]
    def __class__(self) -> Any:
        return part("MistralTokenizer")


class HunyuanTokenizer(StandInTokenizer):
    """The real ids for the pieces of its tags, and one token for any run of other text."""

    def __init__(self, stop: str) -> None:
        self.splitter = any_of([*HUNYUAN_IDS, stop])
        self.vocab = dict(HUNYUAN_IDS)
        self.pieces = {number: piece for piece, number in self.vocab.items()}

    def get_vocab(self) -> dict[str, int]:
        return self.vocab

    def encode(self, text: str, *_: object, **__: object) -> list[int]:
        pieces = list(filter(None, self.splitter.split(text)))
        for piece in pieces:
            self.pieces[self.vocab.setdefault(piece, 100_000 + len(self.vocab))] = piece
        return [self.vocab[piece] for piece in pieces]

    def decode(self, ids: Iterable[int], *_: object, **__: object) -> str:
        return "".join(self.pieces[token] for token in ids)


class HarmonyTokenizer(StandInTokenizer):
    """gpt-oss is parsed from token ids, in the vocabulary that the harmony library carries."""

    def __init__(self) -> None:
        self.encoding = part("get_encoding")()

    def get_vocab(self) -> dict[str, int]:
        return {token: self.encode(token)[0] for token in ("<|end|>", "<|start|>", "<|message|>")}

    vocab = property(get_vocab)

    def encode(self, text: str, *_: object, **__: object) -> list[int]:
        return list(self.encoding.encode(text, allowed_special="all"))

    def decode(self, ids: Iterable[int], *_: object, **__: object) -> str:
        return str(self.encoding.decode(ids))


def any_of(tokens: Iterable[str]) -> re.Pattern[str]:
    longest_first = sorted(tokens, key=len, reverse=True)
    return re.compile(f"({'|'.join(map(re.escape, longest_first)) or '(?!)'})")
