"""Tries each family of call syntaxes on a template's calls."""

from collections.abc import Iterator

from playground.templates.adapting import Json

from .call_text import CallText
from .header_calls import header_calls
from .json_calls import json_calls
from .python_calls import python_calls
from .tag_calls import tag_calls


def call_syntaxes(text: CallText) -> Iterator[Json]:
    """Drafts of a definition's `calls`, the likeliest first."""
    for derive in (json_calls, header_calls, python_calls, tag_calls):
        yield from derive(text)
