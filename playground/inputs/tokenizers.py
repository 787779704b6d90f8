"""Real tokenizers: where their tokens end in a text, and what their ids spell."""

import functools
import os
import re
from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

from playground.model.browser import IN_BROWSER, needs_a_server
from playground.model.errors import InputError

# A large vocabulary takes about 200 MB once loaded.
_CACHED_TOKENIZERS = 4


def token_ends(text: str, name: str) -> list[int]:
    """For each token, how much of `text` a stream has delivered once that token is out.

    A token that ends inside a character delivers nothing, so its offset repeats the one before.
    Offsets refer to `text` itself, whatever the tokenizer normalises or skips.
    """
    spans = _encode(text, name).offsets
    ends = []
    delivered = 0
    for (_, end), (next_start, _) in pairwise([*spans, (len(text), len(text))]):
        if next_start >= end:
            delivered = max(delivered, end)
        ends.append(delivered)
    return ends


def ids_by_chunk(text: str, name: str, cuts: Sequence[int]) -> list[list[int]]:
    """The tokens that each chunk completes. The cuts may stop short of the text's end."""
    encoded = _encode(text, name)
    chunks: list[list[int]] = [[] for _ in range(len(cuts) + 1)]
    for number, (_, end) in zip(encoded.ids, encoded.offsets, strict=True):
        chunks[bisect_left(cuts, end)].append(number)
    return chunks[:-1]


def _encode(text: str, name: str) -> Any:
    # Tokenizers refuse lone surrogates. One stand-in for each keeps the offsets true.
    encodable = re.sub("[\ud800-\udfff]", "\ufffd", text)
    return _load(name).encode(encodable, add_special_tokens=False)


def decode_tokens(ids: list[int], name: str) -> list[str]:
    """What each token adds to the text. One that ends inside a character adds nothing yet."""
    tokenizer = _load(name)
    size = tokenizer.get_vocab_size()
    if (unknown := next((number for number in ids if not 0 <= number < size), None)) is not None:
        raise InputError(
            f"The tokenizer {name!r} has no token {unknown}: its ids end at {size - 1}."
        )
    from tokenizers.decoders import DecodeStream

    stream = DecodeStream(skip_special_tokens=False)
    chunks = [stream.step(tokenizer, number) or "" for number in ids]
    # The stream has no flush, and the ids may end inside a character.
    chunks[-1] += tokenizer.decode(ids, skip_special_tokens=False)[sum(map(len, chunks)) :]
    return chunks


def _load(name: str) -> Any:
    """The `tokenizers.Tokenizer` behind `load_tokenizer`."""
    return load_tokenizer(name).backend_tokenizer


@functools.lru_cache(maxsize=_CACHED_TOKENIZERS)
def load_tokenizer(name: str) -> Any:
    """transformers' tokenizer for a Hub name or a folder, set up to report exact offsets."""
    tokenizer = _from_pretrained(name)
    backend = getattr(tokenizer, "backend_tokenizer", None)
    if backend is None:
        raise InputError(f"The tokenizer {name!r} reports no offsets: it needs a tokenizer.json.")
    # Given only a model's config, transformers makes a tokenizer that knows no ordinary token.
    if backend.get_vocab().keys() <= tokenizer.get_added_vocab().keys():
        raise InputError(f"The tokenizer {name!r} has no vocabulary: it needs a tokenizer.json.")
    backend.no_truncation()
    backend.no_padding()
    backend.post_processor = None  # It may trim blanks from the offsets.
    return tokenizer


def _from_pretrained(name: str) -> Any:
    if IN_BROWSER:
        raise InputError(needs_a_server("A tokenizer"))
    # Quietens advice, such as to install PyTorch, that does not apply to tokenizers.
    os.environ.setdefault("TRANSFORMERS_VERBOSITY", "error")
    os.environ.setdefault("HF_HUB_VERBOSITY", "error")
    from transformers import AutoTokenizer  # This takes seconds, so it waits for first use.

    try:
        source = str(Path(name).expanduser()) if name.startswith("~") else name
        return AutoTokenizer.from_pretrained(source, trust_remote_code=False)
    except Exception as error:  # A damaged tokenizer.json raises a bare Exception.
        raise InputError(f"Cannot load the tokenizer {name!r}: {_cause(name, error)}.") from error


def _cause(name: str, error: Exception) -> str:
    """Put one of transformers' many-line errors in a clause."""
    said = str(error)
    if "trust_remote_code" in said:
        return "it needs its own Python code, which Chunkscope never runs"
    if "gated repo" in said:
        return "it is gated, so accept its terms on the Hub and set HF_TOKEN"
    if os.path.isdir(os.path.expanduser(name)):  # noqa: PTH111, PTH112 - pathlib's can raise
        return "the folder has no readable tokenizer.json"
    if "couldn't connect" in said:
        return "it is not a folder, and the Hub refused the name or could not be reached"
    if isinstance(error, OSError):
        return "it is neither a folder nor a model on the Hub"
    return "its repository has no readable tokenizer.json"
