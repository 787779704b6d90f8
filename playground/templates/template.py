"""A chat template, with what its checkpoint says about it."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from playground.model.errors import InputError


class TemplateError(InputError):
    """The template is no Jinja, or it refuses a conversation."""


class RunawayError(InputError):
    """The template is past a limit, so no other conversation is worth trying."""


class ChatTemplate(NamedTuple):
    """A bare `.jinja` file gives only `source`."""

    # Of several named templates, the one for tools.
    source: str
    # What the template knows as `bos_token`, `eos_token` and so on.
    named_tokens: Mapping[str, str] = {}
    # The tokens that were added to the vocabulary, and those of them that are special.
    added_tokens: tuple[str, ...] = ()
    special_tokens: tuple[str, ...] = ()
    # The checkpoint's own description of its output, as transformers reads it.
    response_template: Mapping[str, Any] | None = None
