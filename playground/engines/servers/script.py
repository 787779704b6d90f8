"""The tokens that a reciting model must write, for a job's chunks."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from parsers.inspection import Format
from playground.engines.host.worker.protocol import Job
from playground.model.markup import any_of

# Ends the turn of a format that has no token for that.
OWN_STOP = "<|recited|>"


class Script(NamedTuple):
    """A chunk is one token. An empty one is none, since a server sends nothing for the first bytes
    of a character either: the whole character comes with its last token."""

    tokens: tuple[str, ...]
    # For each token, the index of the chunk that it came from.
    chunks: tuple[int, ...]
    # What a prompt or a grammar reads as one token, and those of them that are special.
    markers: tuple[str, ...]
    special: tuple[str, ...]
    stop: str
    # The model ends its turn after the tokens. Otherwise the request's limit cuts it off there.
    ends: bool

    @property
    def max_tokens(self) -> int:
        """The request's limit, which also stops a model that a grammar has led astray."""
        return len(self.tokens) + self.ends

    def silent(self) -> "Script":
        """A model of this reads any prompt as the same number of tokens, and holds no output."""
        return self._replace(tokens=(), chunks=(), ends=True)

    def tokens_kept_to(self, said: Iterable[str]) -> int:
        """How many tokens a server generated before the first that is not the script's."""
        kept = 0
        for ours, theirs in zip(self.tokens, said, strict=False):
            if ours != theirs:
                break
            kept += 1
        return kept


def script_for(job: Job, format: Format, *, split_at_markers: bool = False) -> Script:
    """`split_at_markers` makes each marker a token of its own, as a real model's are."""
    stop = job["stop"] or OWN_STOP
    markers = tuple(dict.fromkeys([*format.tokens, *format.stops, stop]))
    between = re.compile(f"({any_of(markers).pattern})")
    pieces = [
        (token, index)
        for index, chunk in enumerate(job["chunks"])
        for token in (between.split(chunk) if split_at_markers else [chunk])
        if token
    ]
    return Script(
        tuple(token for token, _ in pieces),
        tuple(index for _, index in pieces),
        markers,
        tuple(dict.fromkeys([*format.special_tokens, *format.stops, stop])),
        stop,
        # No request can ask for no tokens at all.
        ends=job["finish_reason"] != "length" or not pieces,
    )
