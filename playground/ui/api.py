"""The HTTP API: `/parse`, `/trace`, `/detect` and `/hunt`."""

import inspect
import json
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar, cast

import gradio as gr
from gradio.events import api

from playground.model.errors import EngineError, InputError
from playground.service.request_workers import RequestWorkers, is_large
from playground.service.requests import Caller
from playground.ui import api_calls
from playground.ui.tickets import Tickets

Result = TypeVar("Result")

_AT_ONCE = 8


def add_api(caller: Caller, workers: RequestWorkers, tickets: Tickets) -> None:
    """Call inside the page's `Blocks`. Gradio publishes these signatures and docstrings."""

    def parse(
        text: str, format: str = "auto", tools: Any = None, options: Any = None
    ) -> dict[str, Any]:
        """Parse a model's output in one piece, and give the message."""
        return answer(parse, text, format=format, tools=tools, options=options)

    def trace(
        text: str, format: str = "auto", tools: Any = None, options: Any = None
    ) -> dict[str, Any]:
        """Feed a model's output to a parser chunk by chunk, and give every step."""
        return answer(trace, text, format=format, tools=tools, options=options)

    def detect(text: str, tools: Any = None, options: Any = None) -> list[dict[str, Any]]:
        """Rank the formats that fit a model's output, best first."""
        return answer(detect, text, tools=tools, options=options)

    def hunt(
        text: str, format: str = "auto", tools: Any = None, options: Any = None
    ) -> dict[str, Any]:
        """Search for a chunking whose streamed result differs from the non-streaming one."""
        return answer(hunt, text, format=format, tools=tools, options=options)

    def answer(endpoint: Callable[..., Result], text: object, **others: object) -> Result:
        """A large call comes as a ticket in place of its text, and a large result leaves as one."""
        name = endpoint.__name__
        try:
            if body := tickets.maybe_redeem(text):
                task = partial(api_calls.call_task, name, caller, _defaults(endpoint))
                result = list(filter(None, workers.pieces(task, body)))
                result[-1] = result[-1].removesuffix(b"\n")
            else:
                result = [api_calls.call(name, caller, {"text": text, **others})]
            value = tickets.issue(result) if is_large(result) else json.loads(b"".join(result))
        except (InputError, EngineError) as error:
            # Not printed, since the sentence may quote what the user sent.
            sentence = str(error).encode(errors="replace").decode()
            raise gr.Error(sentence, print_exception=False) from None
        return cast(Result, value)

    for endpoint in (parse, trace, detect, hunt):
        api(endpoint, api_name=endpoint.__name__, concurrency_limit=_AT_ONCE)


def _defaults(endpoint: Callable[..., object]) -> dict[str, object]:
    return {name: each.default for name, each in inspect.signature(endpoint).parameters.items()}
