"""Engines with known faults. Each changes the text, and hands that to the built-in parser."""

import re

from playground.engines.builtin.engine import Builtin
from playground.model.builder import TraceBuilder
from playground.model.engine import Engine
from playground.model.errors import MissingParserError, UndrivableError


class Toy(Engine):
    name = title = "toy"

    def __init__(self, *faults):
        super().__init__()
        self.faults = faults
        self.recordings = []

    def inventory(self):
        return {"version": "1", "tool_parsers": [], "reasoning_parsers": []}

    def reads(self, format):
        return format.name in ("hermes", "pythonic")

    def record(self, recording, *, inspect=True, timeout=None):
        self.recordings.append(recording)
        builder = TraceBuilder({"name": self.name, "version": "1"}, recording)
        text = recording.text
        for fault in self.faults:
            text = fault(text, builder)
        read = recording._replace(text=text, cuts=(len(text),))
        ours = Builtin().record(read, inspect=False)
        for end in recording.cuts:
            builder.add_step(end)
        for step in ours["steps"]:
            builder.add_step(len(recording.text))["delta"] = step.get("delta", {})
        builder.finish_reason, builder.result = ours["message"]["finish_reason"], ours["result"]
        return builder.build()


def drops_signs(text, _):
    return re.sub(r"(?<!\w)-(?=\d)", "", text)


def drops_accents(text, _):
    return text.encode("ascii", "replace").decode()


def hangs_on(pattern):
    def fault(text, builder):
        if re.search(pattern, text):
            builder.fail("timeout", "toy was stopped at the time limit.", None)
        return text

    return fault


def stands_in(text, builder):
    builder.stand_in = "Another library ran in its place."
    return text


def cannot_be_driven(*_):
    raise UndrivableError("A plain call does not pass.")


def lacks_the_parser(*_):
    raise MissingParserError("It has no such parser yet.")
