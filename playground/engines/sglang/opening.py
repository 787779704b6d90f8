"""Gets hold of a stream's parsers before its first chunk, which is when the server builds them."""

import traceback
from collections.abc import Callable
from contextlib import ExitStack
from functools import wraps
from typing import Any

from .loading import serving_module
from .responses import StreamedResponse
from .server import ChatServer, temporarily

# The generator's variables that hold a parser for each choice.
PARSER_TABLES = {"reasoning": "reasoning_parser_dict", "tool": "parser_dict"}
PARSER_CLASSES = ("ReasoningParser", "FunctionCallParser", "JsonArrayParser")


def open_stream(
    server: ChatServer, scheduled: Any, request: Any
) -> tuple[StreamedResponse, dict[str, Any]]:
    """A stream that has read nothing, and its parsers by kind."""
    parsers = _parsers_of_a_trial(server, scheduled, request)
    response = StreamedResponse(server, scheduled, request)
    for kind, parser in parsers.items():
        response.variables()[PARSER_TABLES[kind]][0] = parser
    return response, parsers


def _parsers_of_a_trial(server: ChatServer, scheduled: Any, request: Any) -> dict[str, Any]:
    """An empty chunk makes another stream build its parsers. These are built in the same way."""
    trial = StreamedResponse(server, scheduled, request)
    variables = trial.variables()
    builders: dict[int, Callable[[], Any]] = {}
    with ExitStack() as patches:
        for name in PARSER_CLASSES:
            if parser_class := getattr(serving_module(), name, None):
                noting = _noting_arguments(parser_class.__init__, builders)
                patches.enter_context(temporarily(parser_class, "__init__", noting))
        try:
            trial.send(("", [], None))
        except Exception as error:
            # Any other exception belongs to a step of the real stream.
            if any(call.name == "__init__" for call in traceback.extract_tb(error.__traceback__)):
                raise
    built = {kind: variables.get(name, {}).get(0) for kind, name in PARSER_TABLES.items()}
    # A parser of ids was given none, so it is as good as new.
    return {
        kind: builders[id(parser)]() if id(parser) in builders else parser
        for kind, parser in built.items()
        if parser is not None
    }


def _noting_arguments(init: Any, builders: dict[int, Callable[[], Any]]) -> Any:
    @wraps(init)
    def noting(parser: Any, *args: object, **kwargs: object) -> None:
        init(parser, *args, **kwargs)
        builders[id(parser)] = lambda: type(parser)(*args, **kwargs)

    return noting
