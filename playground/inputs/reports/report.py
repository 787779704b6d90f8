"""What was found in a bug report, and where."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

SetupKey = Literal["engine", "version", "model", "tool_parser", "reasoning_parser"]
# The model's own text; a server's stream or whole response; or an error or a log.
BlockKind = Literal["output", "stream", "response", "error"]


class Place(NamedTuple):
    """Offsets in the report's `text`."""

    start: int
    end: int


class Fact(NamedTuple):
    value: str
    place: Place


class Block(NamedTuple):
    kind: BlockKind
    # As it would be pasted alone.
    text: str
    place: Place
    # The heading or the words that introduce it, if there are any.
    label: str = ""
    # Which reply in `text` it is. A block that holds several is listed once for each.
    capture: int = 1
    # A log quotes it, and so may have only the inside of a call.
    is_logged: bool = False


class Report(NamedTuple):
    # What was pasted, or the title, body and comments that its JSON held.
    text: str
    # Only what is stated. The engine is named as in the registry, and the version as its index
    # spells it, as far as that can be told.
    setup: Mapping[SetupKey, Fact]
    # The command that started the server, as the report has it.
    command: Fact | None = None
    # That command's flags, as in `tool-call-parser`, each with its value or an empty text.
    flags: Mapping[str, str] = {}
    # A chat template's text, and the name of a file that holds one.
    template: Fact | None = None
    template_file: Fact | None = None
    # A request body or a list of tools, as the JSON text that `Settings.tools` takes.
    request: Fact | None = None
    # What really came out, and can be run. `Settings.capture` counts these from 1.
    outputs: tuple[Block, ...] = ()
    # What the reporter wanted instead.
    expected: tuple[Block, ...] = ()
    # Errors and logs that quote no output.
    errors: tuple[Block, ...] = ()
    # Sentences on what could not be read, such as a screenshot.
    notes: tuple[str, ...] = ()
