"""Questions for detection, the writer and the grammars, which load only when they are asked.

Parsing needs none of them, so a short-lived process does not wait for their imports.
"""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from ..format import Format
from ..readings import UNSHARED, Readings

if TYPE_CHECKING:
    from ..detection import Detection
    from ..diagnosis import Review


def maybe_best_detection(
    text: str, *, tools: object = None, readings: Readings = UNSHARED
) -> "Detection | None":
    """The first of `detect`, found without ranking the rest."""
    from ..detection import maybe_best

    return maybe_best(text, tools=tools, readings=readings)


def diagnose(text: str, format: Format, **options: Any) -> "Review":
    """What is wrong with an output, whose fault it is and what to do. See `parsers.diagnosis`."""
    from .. import diagnosis

    return diagnosis.diagnose(text, format, **options)


def is_the_models_fence(inside: str, format: Format | None, tools: Any) -> bool:
    """Whether a fence around `inside` was written by the model, and not added to paste it."""
    from ..diagnosis import fences

    return fences.is_the_models_fence(inside, format, tools)


def tools_for(
    tool_calls: Iterable[Mapping[str, Any]], format: Format | None = None
) -> list[dict[str, Any]]:
    """Tools with which these calls parse back once they are written."""
    from .. import writing

    return writing.tools_for(tool_calls, format)


def spell_turn(format: Format, content: str, tool_calls: Iterable[Mapping[str, Any]]) -> str:
    """What the format writes for a turn with no reasoning. Nothing checks that it parses back."""
    from .. import writing

    return writing.spell_turn(format, content, tool_calls)


def format_for_architecture(architecture: str) -> Format:
    """The format whose grammar fits a model class, as `config.json` names it."""
    from ..grammar.tags import format_for

    return format_for(architecture)


def forced_tag(format: Format, tools: object, **options: Any) -> dict[str, Any]:
    """A structural tag for a turn that must be calls. See `parsers.grammar.forced`."""
    from ..grammar import forced

    return forced.forced_tag(format, tools, **options)


def constrains_answer(response_format: object, structured_outputs: object) -> bool:
    """Whether a request's fields ask for a schema or a structural tag."""
    from ..grammar.request import Demand, read_demand

    return read_demand(response_format, structured_outputs) != Demand()


def definition_schema() -> dict[str, Any]:
    """The JSON Schema of format definitions."""
    from ..definition.json_schema import json_schema

    return json_schema()


def definition_text(value: object, width: int = 100) -> str:
    """A definition, or its schema, as JSON that is laid out for people."""
    from ..definition.printing import as_text

    return as_text(value, width)
