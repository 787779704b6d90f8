"""Finds the parsers that a server has made for a stream."""

from typing import Any

from .release import maybe_part


class Parts:
    """Newer releases put both parsers in a third. Older ones call each from the generator."""

    def __init__(self, variables: dict[str, Any]) -> None:
        # Most are in a list, with one for each choice, and some in an object that steps them.
        values = [v[0] if isinstance(v, list) and v else v for v in variables.values()]
        values += [getattr(value, "parser", None) for value in values]
        self.parser = first_instance(values, "Parser")
        self.tool = getattr(self.parser, "tool_parser", first_instance(values, "ToolParser"))
        reasoner = first_instance(values, "ReasoningParser")
        self.reasoning = getattr(self.parser, "reasoning_parser", reasoner)
        if self.parser and not (self.tool or self.reasoning):
            self.tool = self.reasoning = self.parser  # One state machine does the work of both.
        # What reads the stream in our own plugin, if that is serving an older release.
        self.relay = next((v for v in values if type(v).__name__ == "Relay"), None)
        # Where no parser keeps these, the generator does.
        self.harmony = next(iter(variables.get("harmony_parsers", ())), None)
        self.reasoning_ended = variables.get("reasoning_end_arr")


def first_instance(values: list[Any], kind: str) -> Any:
    return next((value for value in values if isinstance(value, maybe_part(kind) or ())), None)
