"""The HTTP API: `/parse`, `/trace`, `/detect` and `/hunt`."""

import json
from collections.abc import Callable
from typing import Any

import gradio as gr
from gradio.events import api

from playground.engines.host.config import time_limit
from playground.model.errors import EngineError, InputError
from playground.model.settings import Settings
from playground.service.hosting import check_tokenizer
from playground.service.investigations import hunt_source
from playground.service.runs import detect_source, parse_source, trace_source
from playground.ui.requests import SETTINGS_FIELDS

_AT_ONCE = 8


def add_api(*, public: bool) -> None:
    """Call inside the page's `Blocks`."""

    def answer(
        work: Callable[[str, Settings], Any], text: object, options: object, **named: object
    ) -> Any:
        try:
            settings = _settings(options, named)
            check_tokenizer(settings.tokenizer, public=public)
            if not isinstance(text, str):
                raise InputError("text must be a string.")
            return _encodable(work(text, settings))
        except (InputError, EngineError) as error:
            # Not printed, since the sentence may quote what the user sent.
            raise gr.Error(_encodable(str(error)), print_exception=False) from None

    def parse(
        text: str, format: str = "auto", tools: Any = None, options: Any = None
    ) -> dict[str, Any]:
        """Parse a model's output in one piece, and give the message."""
        return dict(
            answer(lambda *run: parse_source(*run)[0], text, options, format=format, tools=tools)
        )

    def trace(
        text: str, format: str = "auto", tools: Any = None, options: Any = None
    ) -> dict[str, Any]:
        """Feed a model's output to a parser chunk by chunk, and give every step."""
        return dict(answer(trace_source, text, options, format=format, tools=tools))

    def detect(text: str, tools: Any = None, options: Any = None) -> list[dict[str, Any]]:
        """Rank the formats that fit a model's output, best first."""
        return list(answer(_detect, text, options, tools=tools))

    def hunt(
        text: str, format: str = "auto", tools: Any = None, options: Any = None
    ) -> dict[str, Any]:
        """Search for a chunking whose streamed result differs from the non-streaming one."""
        return dict(answer(_hunt, text, options, format=format, tools=tools))

    for endpoint in (parse, trace, detect, hunt):
        api(endpoint, api_name=endpoint.__name__, concurrency_limit=_AT_ONCE)


def _detect(text: str, settings: Settings) -> list[dict[str, Any]]:
    return [detection.to_dict() for detection in detect_source(text, settings)[0]]


def _hunt(text: str, settings: Settings) -> dict[str, Any]:
    *_, report = hunt_source(text, settings, budget=time_limit())
    return report.to_dict()


def _settings(options: object, named: dict[str, object]) -> Settings:
    """Gradio does not enforce type hints."""
    if not isinstance(options, dict | None):
        raise InputError("options must be an object.")
    choices = [name for name in SETTINGS_FIELDS if name not in ("format", "tools")]
    if unknown := [name for name in options or () if name not in choices]:
        raise InputError(f"Unknown option {unknown[0]!r}. Choose from: {', '.join(choices)}.")
    # Tools and a format's definition may come as JSON values or as JSON text.
    texts = {k: json.dumps(v) if isinstance(v, dict | list) else v for k, v in named.items()}
    fields: dict[str, Any] = {**(options or {}), **texts}
    for name, value in fields.items():
        if not isinstance(value, SETTINGS_FIELDS[name]):
            raise InputError(f"{name} cannot be {value!r:.40}.")
    return Settings(**fields)


def _encodable(value: Any) -> Any:
    """Gradio's encoder refuses lone surrogates. A `?` for each keeps the offsets true."""
    return json.loads(json.dumps(value, ensure_ascii=False).encode(errors="replace"))
