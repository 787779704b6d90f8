"""For the page's editor: definitions to start from, and what follows from an edited one."""

from typing import TypedDict

from parsers.inspection import Diagram, definition_of, definition_text, diagram, load
from playground.inputs.format_selection import named_format
from playground.learn.samples import Sample, sample_of
from playground.model import limits
from playground.model.errors import InputError

# These are about a built-in format's models and engines, and would be untrue of an edited copy.
_NOT_COPIED = ("summary", "models", "engines", "architectures")
# The characters that fit on a line of the editor, in a window of 1280 pixels.
_WIDTH = 50


class Preview(TypedDict):
    name: str
    diagram: Diagram
    sample: Sample


def preview(definition: str) -> Preview:
    if not _is_an_object(definition):
        raise InputError('A definition is a JSON object, such as {"version": 2}.')
    format = named_format(definition)
    return {"name": format.name, "diagram": diagram(format), "sample": sample_of(format)}


def whole_definition(format: str) -> str:
    """Laid out for editing. `format` is a built-in one's name, or a draft that may be wrong."""
    if _is_an_object(format):
        limits.check_size(format, "The format's definition")
        try:
            return laid_out(load(format, "the format's definition"))
        except (ValueError, RecursionError) as error:
            raise InputError(str(error)) from error
    name = named_format(format).name
    copied = {key: value for key, value in definition_of(name).items() if key not in _NOT_COPIED}
    return laid_out(copied | {"name": f"my_{name}"})


def laid_out(definition: object) -> str:
    return definition_text(definition, _WIDTH)


def _is_an_object(text: str) -> bool:
    """Any other text would be looked up as a format's name."""
    return text.lstrip("\ufeff \t\r\n").startswith("{")
