"""What a server sent for each of the model's chunks, known from the tokens that it listed."""

from typing import NamedTuple

from playground.model.messages import Delta


class ServedStep(NamedTuple):
    chunk: str
    token_ids: tuple[int, ...] = ()
    delta: Delta | None = None
    # As in a trace's step.
    event: str = ""


class Served(NamedTuple):
    steps: tuple[ServedStep, ...]
    # Why a run with no finding cannot be called sound, if it cannot.
    doubt: str | None = None
