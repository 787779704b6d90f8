"""A chat template that was given in place of the model's output."""

import re

from playground.inputs.paste import Paste, PasteFinding

_STARTS_AS_JINJA = re.compile(r"\s*\{[%{#]").match
_READS_MESSAGES = re.compile(r"\{%[^%]{0,200}\bmessages\b").search
_STARTS_AS_JSON = re.compile(r'\s*\{\s*"').match
_HAS_ITS_KEY = re.compile(r'(?m)^(?: {0,4}|\t|\{)"chat_template": ?["\[]').search


def looks_like_a_template(text: str) -> bool:
    """A model that writes one puts it in a fence or a call, or says something first."""
    if _STARTS_AS_JINJA(text):
        return bool(_READS_MESSAGES(text))
    return bool(_STARTS_AS_JSON(text) and _HAS_ITS_KEY(text))


def maybe_template(text: str) -> Paste | None:
    if not looks_like_a_template(text):
        return None
    message = "This is a chat template, and not a model's output."
    remedy = "Give it as the chat template, beside an output of its model."
    return Paste(text, findings=(PasteFinding("unknown_dialect", "setup", message, remedy),))
