"""The user's Go template, bare or in a Modelfile, as `ollama show` prints them."""

import re
from typing import NamedTuple

from playground.model.recording import Recording

_IS_MODELFILE = re.compile(r"(?i)(?:[ \t]*(?:#.*)?\n)*+[ \t]*(?:FROM|TEMPLATE)[ \t]").match
_TEMPLATE = re.compile(r'(?ims)^TEMPLATE[ \t]+(?:"""(.*?)"""|"(.*?)"[ \t]*$|([^\n]*))').search
_PARSER = re.compile(r'(?im)^PARSER[ \t]+"?([\w.-]+)').search


class GoTemplate(NamedTuple):
    source: str
    # The built-in parser that its Modelfile names.
    parser: str | None = None


def maybe_go_template(recording: Recording) -> GoTemplate | None:
    given = recording.chat_template
    return read_go_template(given["source"]) if given and given["language"] == "go" else None


def read_go_template(text: str) -> GoTemplate:
    text = text.replace("\r\n", "\n")
    if not (_IS_MODELFILE(text) and (template := _TEMPLATE(text))):
        return GoTemplate(text)
    parser = _PARSER(text)
    return GoTemplate("".join(template.groups("")), parser[1] if parser else None)
