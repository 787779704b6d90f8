"""What a chat template shows of its model's format."""

from typing import Any, Literal, TypedDict


class Inferred(TypedDict):
    # `built_in` and `defined` are proven: fresh conversations were rendered and parsed back.
    outcome: Literal["built_in", "defined", "unproven", "no_calls", "go"]
    # A few plain sentences that say the outcome, and for the last three the reason.
    summary: str
    # Reads the model's output with no other setting. `unproven` may have a draft to edit.
    definition: dict[str, Any] | None
    # The built-in format that it is, or else the one that is nearest to it.
    format: str | None
    # How it differs from that format, a sentence each.
    differences: list[str]
    # Whether the prompt opens the thinking block, when the request says nothing about thinking.
    starts_in_reasoning: bool
    # For a built-in format, each engine's flags, by the engine's name.
    flags: dict[str, str]
    # How many fresh conversations were parsed back, and what did not survive, a sentence each.
    conversations: int
    losses: list[str]
    # A turn as the model would write it, rendered by the template, and the tools that it calls.
    sample: str
    tools: list[dict[str, Any]]
