"""Read the page's requests and write the answers."""

import json
from collections.abc import Callable
from typing import Any, get_type_hints

import meteorjson

from playground.model.errors import EngineError, InputError
from playground.model.settings import Settings
from playground.service.hosting import check_tokenizer

Answer = dict[str, Any]

SETTINGS_FIELDS = get_type_hints(Settings)
WORK_FIELDS = {"source": str, **SETTINGS_FIELDS}


def answer(work: Callable[[], Answer]) -> str:
    """What `work` gives, or `{"error": ...}` with a sentence for the user."""
    try:
        return encode(work())
    except (InputError, EngineError) as error:
        return encode({"error": str(error)})


def encode(value: Answer) -> str:
    try:
        return meteorjson.dumps(value).decode()
    except TypeError:  # It is far quicker, but refuses lone surrogates and huge numbers.
        return json.dumps(value, separators=(",", ":"))


def read(request: str, kinds: dict[str, Any], *required: str) -> dict[str, Any]:
    try:
        fields = json.loads(request)
    except (TypeError, ValueError, RecursionError) as error:
        raise InputError("The request is not JSON text.") from error
    return checked(fields, kinds, *required)


def checked(fields: object, kinds: dict[str, Any], *required: str) -> dict[str, Any]:
    if not isinstance(fields, dict) or any(name not in fields for name in required):
        raise InputError(f"The request must be an object with {' and '.join(required)}.")
    for name, value in fields.items():
        if name not in kinds or not isinstance(value, kinds[name]):
            raise InputError(f"The request has an unknown or mistyped field {name!r}.")
    return fields


def read_work(request: str, *, public: bool) -> tuple[str, Settings]:
    fields = read(request, WORK_FIELDS, "source")
    return fields.pop("source"), settings_from(fields, public=public)


def settings_from(fields: dict[str, Any], *, public: bool) -> Settings:
    settings = Settings(**checked(fields, SETTINGS_FIELDS))
    check_tokenizer(settings.tokenizer, public=public)
    return settings
