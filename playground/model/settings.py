"""The user's choices for a run."""

from dataclasses import dataclass

AUTO = "auto"
DEFAULT_ENGINE = "builtin"
FINISH_REASONS = ("stop", "length")


@dataclass(frozen=True)
class Settings:
    """As typed, and not yet checked. `None` leaves a choice to the paste or to the format."""

    format: str = AUTO  # or a name, or a definition as JSON text
    tools: str | None = None  # JSON text
    starts_in_reasoning: bool | None = None
    finish_reason: str | None = None
    chunking: str | None = None
    tokenizer: str | None = None
    raw: bool = False
    engine: str = DEFAULT_ENGINE  # NAME or NAME@VERSION
    tool_parser: str | None = None
    reasoning_parser: str | None = None  # or "none"
    # Parse the content of deltas that a server has already parsed, or run a saved trace again.
    reparse: bool = False
    # End the stream after this many chunks, with finish reason `length`.
    cut_after: int | None = None
    # Which of several replies in the input is read, counted from 1.
    capture: int | None = None
    # `None` is as the engine's server would have it.
    skip_special_tokens: bool | None = None
    # Jinja, or the JSON of a tokenizer's settings. It can decide the format and the start.
    chat_template: str | None = None
    # The step, counted from 1, around which a long run records the lines of the engine's source.
    lines_at: int | None = None
