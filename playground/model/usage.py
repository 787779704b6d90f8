"""How people run an engine's real server, as far as a bug report shows it."""

from typing import NamedTuple

from playground.model.trace import Cause


class Sign(NamedTuple):
    """Words that the server prints, or a flag, which show a fault with no run."""

    pattern: str
    message: str
    remedy: str
    cause: Cause = "setup"


class Usage(NamedTuple):
    # The command that prints its version, and how to capture the raw output. Both are Markdown.
    version_command: str
    capture: str
    # The flags that name its parsers. Without them, the model decides.
    tool_flag: str | None = None
    reasoning_flag: str | None = None
    # What must be given beside `tool_flag`.
    companion_flag: str | None = None
    # Where the chat template is, in Markdown, if the parser is made from it.
    template_place: str | None = None
    # Its parser refuses a call that breaks the schema of its tool.
    checks_schemas: bool = False
    signs: tuple[Sign, ...] = ()
    # The start of a call in a format that the server itself asks for, whatever the model's is.
    generic_call: Sign | None = None
