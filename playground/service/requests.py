"""The operations' requests, and the one check that every transport's requests go through."""

import inspect
import json
from collections.abc import Callable, Sequence
from enum import Enum, auto
from functools import cache
from typing import Annotated, Any, NamedTuple, TypeVar, get_origin, get_type_hints

from playground.live.request import LiveRequest
from playground.model.errors import InputError
from playground.model.settings import Settings

Request = TypeVar("Request")

# In JSON, these settings stand beside the request's own fields, and not in an object of their own.
FlatSettings = Annotated[Settings, "flat"]


class Caller(Enum):
    """Who is asking, which decides what they may ask for."""

    # Whoever runs Chunkscope, on the command line.
    OPERATOR = auto()
    # A page or an API client, of a server on loopback or of one that strangers can reach.
    LOCAL = auto()
    PUBLIC = auto()


class EmptyRequest(NamedTuple):
    pass


class RunRequest(NamedTuple):
    source: str
    settings: FlatSettings


class CompareRequest(NamedTuple):
    source: str
    left: Settings
    right: Settings


class HuntRequest(NamedTuple):
    source: str
    settings: FlatSettings
    # In seconds. Only the operator may exceed the time limit, which is also the default.
    budget: int | float | None = None
    inside_markers: bool = False


class BisectRequest(NamedTuple):
    source: str
    settings: FlatSettings
    # The oldest and the newest release to look at.
    first: str | None = None
    last: str | None = None
    # Run every release, and assume nothing.
    all: bool = False
    # Install even the large releases.
    install: bool = False


class TriageRequest(NamedTuple):
    source: str
    # A setting that is given corrects the report. So does an engine other than the built-in one.
    settings: FlatSettings
    model: str | None = None
    # Install the releases that are needed.
    install: bool = False


class CheckRequest(NamedTuple):
    source: str
    settings: FlatSettings
    inside_markers: bool = False


class AuditRequest(NamedTuple):
    settings: Settings
    # Names, or definitions as JSON text. With none, all that the engine reads.
    formats: Sequence[str] = ()
    against: Settings | None = None
    # For each format.
    cases: int = 150
    shrink_seconds: int | float = 30
    seed: int = 0
    # The names of the cases that are known to fail.
    known: Sequence[str] = ()


class ExportRequest(NamedTuple):
    source: str
    settings: FlatSettings
    # `None` is every kind in turn, since no trace is kept and the run may be slow to repeat.
    kind: str | None = None


class StreamRequest(NamedTuple):
    live: LiveRequest
    settings: Settings


class InferRequest(NamedTuple):
    # As in `Settings`, or else a model's Hub name or folder, under the rules for a tokenizer.
    chat_template: str = ""
    tokenizer: str | None = None
    tools: str | None = None


class GrammarRequest(NamedTuple):
    format: str
    tools: str | None
    response_format: str | None = None
    structured_outputs: str | None = None
    architecture: str | None = None
    ebnf: bool = False


class LearnRequest(NamedTuple):
    # `index`, `definition_lesson` or `scoreboard`; `format`, `definition`, `exhibit` or
    # `scoreboard_cell` with a name; `preview` with a definition; or `translate` with the rest.
    view: str
    name: str = ""
    formats: Sequence[str] = ()
    reasoning: str = ""
    content: str = ""
    calls: str = ""
    tokenizer: str | None = None
    definition: str = ""


class DecodeRequest(NamedTuple):
    data: bytes
    # The file's name, for messages.
    name: str = ""


class RedactRequest(NamedTuple):
    source: str
    # The texts that go with it, such as its tools.
    others: Sequence[str] = ()


class InstallRequest(NamedTuple):
    engine: str
    force: bool = False


class RemoveRequest(NamedTuple):
    engine: str
    every_release: bool = False


class ReleasesRequest(NamedTuple):
    engine: str


class FieldError(InputError):
    def __init__(self, name: str, value: object) -> None:
        super().__init__(f"The request has an unknown or mistyped field {name!r}.")
        self.name = name
        self.value = value


def read_json(kind: Callable[..., Request], text: str) -> Request:
    if kind is EmptyRequest:
        return kind()
    try:
        fields = json.loads(text)
    except (TypeError, ValueError, RecursionError) as error:
        raise InputError("The request is not JSON text.") from error
    return read(kind, fields)


def read(kind: Callable[..., Request], fields: object) -> Request:
    """A request, or a part of one, from a JSON object whose keys and types must fit `kind`."""
    types, required, flat = _layout(kind)
    if not isinstance(fields, dict) or any(name not in fields for name in required):
        raise InputError(f"The request must be an object with {' and '.join(required)}.")
    values = {name: _value(name, types[name], fields[name]) for name in fields if name in types}
    others = {name: value for name, value in fields.items() if name not in types}
    if flat:
        values[flat] = read(Settings, others)
    elif others:
        raise FieldError(*next(iter(others.items())))
    return kind(**values)


def check(request: tuple[object, ...], caller: Caller) -> None:
    """Refuse what this caller may not ask for."""
    if caller is Caller.PUBLIC:
        from playground.service.hosting import check_tokenizer

        for part in (request, *settings_in(request)):
            check_tokenizer(getattr(part, "tokenizer", None), public=True)


def settings_in(request: tuple[object, ...]) -> list[Settings]:
    return [part for part in request if isinstance(part, Settings)]


@cache
def _layout(kind: Callable[..., object]) -> tuple[dict[str, object], list[str], str | None]:
    """The fields' types, the fields that must be given, and the field that is flat, if one is."""
    types = get_type_hints(kind, include_extras=True)
    flat = next((name for name in types if types[name] == FlatSettings), None)
    types.pop(flat or "", None)
    parameters = inspect.signature(kind).parameters
    return (
        types,
        [name for name in types if parameters[name].default is inspect.Parameter.empty],
        flat,
    )


def _value(name: str, kind: Any, value: object) -> object:
    if kind in (Settings, LiveRequest) and isinstance(value, dict):
        return read(kind, value)
    if get_origin(kind) is Sequence:
        fits = isinstance(value, list) and all(isinstance(item, kind.__args__) for item in value)
    else:
        fits = isinstance(value, kind)
    if not fits:
        raise FieldError(name, value)
    return value
