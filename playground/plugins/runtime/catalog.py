"""The parsers that a plugin registers. Listing them does not import the core."""

from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from parsers.inspection import Format

    from .model import Model

# A server has one tokenizer, or one for each of a few adapters.
MAX_MODELS = 8


class Entry:
    """One format, under the name that its tool parser and its reasoning parser share."""

    def __init__(self, name: str, spec: str | Mapping[str, Any]) -> None:
        self.name = name
        self._spec = spec
        self._models: dict[int, Model] = {}

    @cached_property
    def format(self) -> "Format":
        from parsers.inspection import resolve_format

        return resolve_format(self._spec)

    def model(self, tokenizer: Any) -> "Model":
        """Reading a vocabulary takes too long to do for each request."""
        if (model := self._models.get(id(tokenizer))) is None:
            from .model import Model

            if len(self._models) >= MAX_MODELS:
                self._models.clear()
            model = self._models[id(tokenizer)] = Model(self.format, tokenizer)
        return model


def entries(formats: Mapping[str, str | Mapping[str, Any]]) -> list[Entry]:
    return [Entry(name, spec) for name, spec in formats.items()]
