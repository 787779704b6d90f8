"""The tokens that a server lists beside its reply, as `logprobs` or as ids, and what they spell."""

import codecs
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import Any, NamedTuple

from playground.inputs.forms.deltas import is_count
from playground.inputs.forms.dialects.stream import fields_of, objects_of
from playground.inputs.tokenizers import decode_tokens

_COUNTS = (
    ("usage", "completion_tokens"),
    ("usage", "output_tokens"),
    ("timings", "predicted_n"),
)
_BY_ID = re.compile(r"token_id:(\d{1,9})")
_AS_BYTES = re.compile(r"bytes:((?:\\x[0-9a-fA-F]{2}|[ -~])*)")


class Token(NamedTuple):
    # `None` if only its id is known. It may begin or end inside a character.
    spelling: bytes | None
    id: int | None = None

    def as_logprob(self) -> dict[str, object]:
        """The shortest entry of `logprobs` that is read as this token."""
        if self.spelling is None:
            return {"token": f"token_id:{self.id}"}
        named: dict[str, object] = {} if self.id is None else {"id": self.id}
        try:
            return named | {"token": self.spelling.decode()}
        except UnicodeDecodeError:
            return named | {"bytes": list(self.spelling)}


class Listed(NamedTuple):
    """The tokens in one event."""

    tokens: tuple[Token, ...] = ()
    # They are vLLM's `token_ids`, so they are one chunk, and no chunk's ids are left out.
    are_ids: bool = False
    # How many tokens the server says that it has generated in all.
    total: int | None = None


def listed_in(data: Mapping[str, Any]) -> Listed:
    choice = next(iter(objects_of(data.get("choices"))), data)
    tokens, total = tuple(_tokens(choice)), _total(fields_of(data.get("response")) or data)
    ids = choice.get("token_ids")
    if not (isinstance(ids, list) and ids and all(map(is_count, ids))):
        return Listed(tokens, total=total)
    spellings = [each.spelling for each in tokens] if len(tokens) == len(ids) else [None] * len(ids)
    return Listed(tuple(map(Token, spellings, ids)), True, total)


def _total(data: Mapping[str, Any]) -> int | None:
    counts = [fields_of(data.get(holder)).get(key) for holder, key in _COUNTS]
    return next((count for count in (*counts, data.get("eval_count")) if is_count(count)), None)


def _tokens(holder: Mapping[str, Any]) -> Iterator[Token]:
    if holder.get("type") == "response.output_text.done":
        return  # It repeats those of the deltas.
    listed = holder.get("logprobs") or holder.get("completion_probabilities")
    if isinstance(listed, dict):
        listed = listed.get("content") or listed.get("tokens") or listed.get("refusal")
    if not listed:
        parts = (
            p for item in objects_of(holder.get("output")) for p in objects_of(item.get("content"))
        )
        listed = [entry for part in parts for entry in objects_of(part.get("logprobs"))]
    for entry in listed if isinstance(listed, list) else ():
        if token := _maybe_token({"token": entry} if isinstance(entry, str) else fields_of(entry)):
            yield token


def _maybe_token(entry: Mapping[str, Any]) -> Token | None:
    text, numbers = entry.get("token", entry.get("content")), entry.get("bytes")
    id = entry["id"] if is_count(entry.get("id")) else None
    spelling = None
    if isinstance(numbers, list) and numbers and all(is_count(n) and n < 256 for n in numbers):
        spelling = bytes(numbers)
    if not isinstance(text, str):
        return Token(spelling, id) if spelling else None
    if named := _BY_ID.fullmatch(text):
        return Token(None if spelling == text.encode() else spelling, int(named[1]))
    if spelling is None and (escaped := _AS_BYTES.fullmatch(text)) and "\\x" in text:
        letters = re.sub(r"\\x([0-9a-fA-F]{2})", lambda byte: chr(int(byte[1], 16)), escaped[1])
        spelling = letters.encode("latin-1")
    return Token(text.encode(errors="replace") if spelling is None else spelling, id)


class Speller:
    """Gives a character that is split over tokens to the one that completes it."""

    def __init__(self) -> None:
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")

    def spell(self, listed: Listed) -> list[str]:
        return [self._decoder.decode(token.spelling or b"") for token in listed.tokens]


def maybe_spelled(lists: Sequence[Listed], tokenizer: str | None) -> list[list[str]] | None:
    """Each token's text, for each event. `None` if that takes a tokenizer, and there is none."""
    tokens = [token for listed in lists for token in listed.tokens]
    ids = [token.id for token in tokens if token.id is not None]
    # A server leaves a stripped token blank, and may have lost the bytes of a split character.
    are_spelled = all(each.spelling and "\ufffd".encode() not in each.spelling for each in tokens)
    if tokenizer and len(ids) == len(tokens) and not are_spelled:
        texts = iter(decode_tokens(ids, tokenizer))
        return [list(islice(texts, len(listed.tokens))) for listed in lists]
    if any(token.spelling is None for token in tokens):
        return None
    return list(map(Speller().spell, lists))
