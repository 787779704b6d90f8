"""What an engine is given to run."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Recording:
    """A model's output, where it was cut into chunks, and the request that it answered."""

    text: str
    # The end offset of every chunk, the last being len(text). Empty for an empty text.
    # An offset repeats where a recorded chunk was empty.
    cuts: tuple[int, ...]
    format: str
    tools: list[dict[str, Any]] | None
    starts_in_reasoning: bool | None
    finish_reason: str
    chunking: str
    tokenizer: str | None
    notes: tuple[str, ...]
    # The user's own definition, of which `format` is the base.
    custom_format: dict[str, Any] | None = None
    # A real engine's own names for its parsers, in place of those that go with the format.
    tool_parser: str | None = None
    reasoning_parser: str | None = None
