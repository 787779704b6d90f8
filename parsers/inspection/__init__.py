"""The one door through which the playground reaches the core. It is not part of the public API."""

from typing import TYPE_CHECKING

from ..definition.compiling import as_spelled_in
from ..diagram import Diagram, diagram
from ..format import EngineParsers, Format
from ..formats import (
    all_formats,
    definition_of,
    get_format,
    is_format_name,
    resolve_format,
)
from ..formats.built_in import formats_named
from ..inspector import Inspector, StepState
from ..loading import load, load_loosely
from ..prompt import maybe_prompt_sign
from ..readers.literal import maybe_python_literal
from ..readings import UNSHARED, Reading, Readings
from ..schema import TYPE_OF_VALUE, types_named
from ..shapes import schema_for
from ..spelling import ARGUMENTS, ENVELOPE, VALUE, Slot, Spelling, Template, spell, text_of
from ..tools import read_offer, read_tools
from .on_demand import (
    constrains_answer,
    definition_schema,
    definition_text,
    diagnose,
    forced_tag,
    format_for_architecture,
    is_the_models_fence,
    maybe_best_detection,
    spell_turn,
    tools_for,
)

if TYPE_CHECKING:
    from ..diagnosis import Review as Review

__all__ = [
    "ARGUMENTS",
    "ENVELOPE",
    "TYPE_OF_VALUE",
    "UNSHARED",
    "VALUE",
    "Diagram",
    "EngineParsers",
    "Format",
    "Inspector",
    "Reading",
    "Readings",
    "Slot",
    "Spelling",
    "StepState",
    "Template",
    "all_formats",
    "as_spelled_in",
    "constrains_answer",
    "definition_of",
    "definition_schema",
    "definition_text",
    "diagnose",
    "diagram",
    "forced_tag",
    "format_for_architecture",
    "formats_named",
    "get_format",
    "is_format_name",
    "is_the_models_fence",
    "load",
    "load_loosely",
    "maybe_best_detection",
    "maybe_prompt_sign",
    "maybe_python_literal",
    "read_offer",
    "read_tools",
    "resolve_format",
    "schema_for",
    "spell",
    "spell_turn",
    "text_of",
    "tools_for",
    "types_named",
]
