"""What the HTTP API's endpoints do, from their arguments to their result as JSON text."""

import json
from collections.abc import Mapping
from dataclasses import asdict, fields
from typing import Any

from playground.model import limits
from playground.model.errors import InputError
from playground.model.settings import Settings
from playground.service import operations
from playground.service.answers import json_text
from playground.service.request_worker import Work
from playground.service.requests import Caller, FieldError, HuntRequest, RunRequest, read
from playground.ui.page_tasks import one_line
from playground.ui.queues import waits

_OPTIONS = [field.name for field in fields(Settings) if field.name not in ("format", "tools")]
_RESULTS = {"parse": "message", "trace": "trace", "detect": "detections"}


def call(endpoint: str, caller: Caller, arguments: Mapping[str, object]) -> bytes:
    return _result(endpoint, caller, _request(**arguments))


def call_task(endpoint: str, caller: Caller, defaults: Mapping[str, object], body: bytes) -> Work:
    """For a worker: the call in a body that Gradio was not shown. `defaults` is in its order."""
    sent = _load(body)
    given = dict(zip(defaults, sent["data"], strict=False)) if _is_positional(sent) else sent
    request = _request(**{name: given.get(name, value) for name, value in defaults.items()})
    return Work(one_line(lambda: _result(endpoint, caller, request)), waits(endpoint, request))


def envelope_task(ticket: str, body: bytes) -> Work:
    """For a worker: the body for Gradio, with `ticket` as the text and no other argument."""
    sent = _load(body)
    if _is_positional(sent):
        sent["data"] = [ticket, *[None] * (len(sent["data"]) - 1)]
    elif "text" in sent:
        sent = dict.fromkeys(sent) | {"text": ticket}
    envelope = json.dumps(sent).encode()
    if len(envelope) > limits.MAX_SMALL_BODY_BYTES:
        raise _not_a_call()
    return Work(one_line(lambda: envelope))


def _load(body: bytes) -> dict[str, Any]:
    text = json_text(body)
    try:
        sent = json.loads(text)
    except (ValueError, RecursionError):
        raise _not_a_call() from None
    if not isinstance(sent, dict):
        raise _not_a_call()
    return sent


def _is_positional(sent: Mapping[str, object]) -> bool:
    return isinstance(sent.get("data"), list)


def _not_a_call() -> InputError:
    size = f"{limits.MAX_SMALL_BODY_BYTES // 1000} KB"
    return InputError(f"Only the arguments of a call to the API, as JSON, may be over {size}.")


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


def _result(endpoint: str, caller: Caller, request: RunRequest) -> bytes:
    if endpoint == operations.HUNT.name:
        *_, reply = operations.HUNT(HuntRequest(*request), caller)
        result = asdict(reply["report"])
    else:
        result = operations.OPERATIONS[endpoint](request, caller)[_RESULTS[endpoint]]
    text = json.dumps(result, ensure_ascii=False, separators=(",", ":"))
    for line_end in "\x85\u2028\u2029":  # Some readers of server-sent events split lines at these.
        text = text.replace(line_end, f"\\u{ord(line_end):04x}")
    # Gradio's encoder refuses lone surrogates. A `?` for each keeps the offsets true.
    return text.encode(errors="replace")
