"""How much input is accepted, on the page and the command line alike.

Nesting is bounded by `parsers`, which meets it first.
"""

import re

from playground.model.errors import InputError

# About half a million tokens, which is more than any model writes in one turn.
MAX_TEXT_BYTES = 2_000_000

# UTF-32 spends four bytes on a character that UTF-8 stores in one, and four on its byte order
# mark. A larger file cannot hold an acceptable text, so there is no need to read further.
MAX_FILE_BYTES = 4 * MAX_TEXT_BYTES + 4

# A streamed token takes up to 600 bytes with its logprobs, so this is over 60,000 of them.
MAX_REPLY_BYTES = 40_000_000

# At the usual 150 bytes a step or less, a trace stays under 40 MB, which a browser tab can hold.
MAX_STEPS = 250_000

# A step that starts a call or changes a deep stack is several times the usual size, so this allows
# 1,000 bytes for each. Twice as much, a trace quoted as JSON, still fits Chromium's longest string.
MAX_TRACE_BYTES = 1000 * MAX_STEPS

# Reading JSON can take 35 times its size in memory, and a Space has 16 GB for all its visitors.
MAX_PUBLIC_TRACE_BYTES = 20_000_000

# A request up to this size is read in a millisecond, and is usually answered in a few dozen.
MAX_SMALL_BODY_BYTES = 32_000


class RecordedReply(str):
    """An input that the proxy recorded, and whose limit is therefore `MAX_REPLY_BYTES`."""

    __slots__ = ()


def max_trace_bytes(*, public: bool) -> int:
    return MAX_PUBLIC_TRACE_BYTES if public else MAX_TRACE_BYTES


# The longest public chat templates are under 30 KB. A tokenizer_config.json, which also lists the
# added tokens, has the limit of any other text.
MAX_TEMPLATE_BYTES = 200_000
# A template's text for a request, which is itself at most 2 MB.
MAX_PROMPT_CHARACTERS = 2 * MAX_TEXT_BYTES
# Of processor time, to render a request and to infer a format, and of address space for both.
MAX_RENDERING_SECONDS = 3
MAX_INFERENCE_SECONDS = 12
MAX_TEMPLATE_MEMORY_BYTES = 1_000_000_000


def begins_as_trace(text: str) -> bool:
    """Whether `text` starts as every saved trace does, and so may be larger than other input."""
    return bool(re.match(r'\ufeff?\s*\{\s*"version": ?\d+,\s*"engine"', text))


def too_large(what: str, limit: int = MAX_TEXT_BYTES) -> InputError:
    return InputError(f"{what} is over the limit of {limit / 1_000_000:g} MB.")


def check_size(text: str, what: str, limit: int = MAX_TEXT_BYTES) -> None:
    """Refuse a text that is over the limit as UTF-8."""
    if len(text) > limit or (
        not text.isascii() and len(text.encode(errors="surrogatepass")) > limit
    ):
        raise too_large(what, limit)


def check_can_reopen(*pieces: str) -> None:
    """Refuse to save a trace, given as its JSON, that would be refused when it is opened."""
    if sum(len(piece.encode(errors="surrogatepass")) for piece in pieces) > MAX_TRACE_BYTES:
        error = too_large("This trace", MAX_TRACE_BYTES)
        raise InputError(f"{error} Choose larger chunks or a shorter input.")


def check_steps(chunks: int) -> None:
    """Refuse more chunks than a trace has room for beside its final flush."""
    if chunks + 1 > MAX_STEPS:
        raise InputError(
            f"This chunking gives {chunks + 1:,} steps, over the limit of {MAX_STEPS:,}. "
            "Choose larger chunks, such as 64 characters each."
        )
