"""The HTTP API: `/parse`, `/trace`, `/detect` and `/hunt`."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, fields
from typing import Any

import gradio as gr
from gradio.events import api

from playground.model.errors import EngineError, InputError
from playground.model.settings import Settings
from playground.service import operations
from playground.service.requests import Caller, FieldError, HuntRequest, RunRequest, read

_AT_ONCE = 8
_OPTIONS = [field.name for field in fields(Settings) if field.name not in ("format", "tools")]


def add_api(caller: Caller) -> None:
    """Call inside the page's `Blocks`. Gradio publishes these signatures and docstrings."""

    def parse(
        text: str, format: str = "auto", tools: Any = None, options: Any = None
    ) -> dict[str, Any]:
        """Parse a model's output in one piece, and give the message."""
        with _errors_for_gradio():
            reply = operations.PARSE(_request(text, options, format=format, tools=tools), caller)
        return dict(_encodable(reply["message"]))

    def trace(
        text: str, format: str = "auto", tools: Any = None, options: Any = None
    ) -> dict[str, Any]:
        """Feed a model's output to a parser chunk by chunk, and give every step."""
        with _errors_for_gradio():
            reply = operations.TRACE(_request(text, options, format=format, tools=tools), caller)
        return dict(_encodable(reply["trace"]))

    def detect(text: str, tools: Any = None, options: Any = None) -> list[dict[str, Any]]:
        """Rank the formats that fit a model's output, best first."""
        with _errors_for_gradio():
            reply = operations.DETECT(_request(text, options, tools=tools), caller)
        return list(_encodable(reply["detections"]))

    def hunt(
        text: str, format: str = "auto", tools: Any = None, options: Any = None
    ) -> dict[str, Any]:
        """Search for a chunking whose streamed result differs from the non-streaming one."""
        with _errors_for_gradio():
            request = HuntRequest(*_request(text, options, format=format, tools=tools))
            *_, reply = operations.HUNT(request, caller)
        return dict(_encodable(asdict(reply["report"])))

    for endpoint in (parse, trace, detect, hunt):
        api(endpoint, api_name=endpoint.__name__, concurrency_limit=_AT_ONCE)


def _request(text: object, options: object, **named: object) -> RunRequest:
    """Gradio does not enforce type hints. Refusals use the API's own names for its arguments."""
    if not isinstance(options, dict | None):
        raise InputError("options must be an object.")
    if unknown := [name for name in options or () if name not in _OPTIONS]:
        raise InputError(f"Unknown option {unknown[0]!r}. Choose from: {', '.join(_OPTIONS)}.")
    # Tools and a format's definition may come as JSON values or as JSON text.
    texts = {k: json.dumps(v) if isinstance(v, dict | list) else v for k, v in named.items()}
    try:
        return read(RunRequest, {"source": text, **(options or {}), **texts})
    except FieldError as error:
        if error.name == "source":
            raise InputError("text must be a string.") from None
        raise InputError(f"{error.name} cannot be {error.value!r:.40}.") from None


@contextmanager
def _errors_for_gradio() -> Iterator[None]:
    try:
        yield
    except (InputError, EngineError) as error:
        # Not printed, since the sentence may quote what the user sent.
        raise gr.Error(_encodable(str(error)), print_exception=False) from None


def _encodable(value: object) -> Any:
    """Gradio's encoder refuses lone surrogates. A `?` for each keeps the offsets true."""
    return json.loads(json.dumps(value, ensure_ascii=False).encode(errors="replace"))
