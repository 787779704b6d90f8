"""The servers that may be streamed from: those that the operator lists, and locally, any."""

import os
import re
from dataclasses import dataclass, field, replace
from urllib.parse import urlsplit, urlunsplit

from parsers.inspection import load
from playground.live.request import LiveRequest
from playground.model.errors import InputError

VARIABLE = "CHUNKSCOPE_ENDPOINTS"
_OLLAMA_ROUTE = r"/api/(?:generate|chat)$"
_REQUIRED = {"name", "url", "model"}
_OPTIONAL = {"key_variable", "tokenizer"}


@dataclass(frozen=True)
class Endpoint:
    # What messages call it, since a URL may hold a secret.
    name: str
    url: str = field(repr=False)
    model: str
    tokenizer: str | None = None
    key: str | None = field(default=None, repr=False)

    def route(self, path: str) -> str:
        """People give the server's root, its `/v1`, or a whole route."""
        parts = urlsplit(self.url)
        given = re.sub(_OLLAMA_ROUTE, "/v1", parts.path.rstrip("/"))
        base = re.sub(r"((/chat)?/completions|/messages|/responses)$", "", given) or "/v1"
        return urlunsplit(parts._replace(path=f"{base}/{path}", fragment=""))

    @property
    def is_ollama(self) -> bool:
        """As far as the URL tells."""
        return re.search(_OLLAMA_ROUTE, urlsplit(self.url).path.rstrip("/")) is not None

    @property
    def dialect(self) -> str | None:
        """`messages` or `responses`, if the URL is that API's route."""
        last = urlsplit(self.url).path.rstrip("/").rpartition("/")[2]
        return last if last in ("messages", "responses") else None

    def ollama_route(self, name: str) -> str:
        parts = urlsplit(self.route(""))
        root = parts.path.removesuffix("/").removesuffix("/v1")
        return urlunsplit(parts._replace(path=f"{root}/api/{name}"))


def listed_endpoints() -> list[Endpoint]:
    try:
        entries = load(os.environ.get(VARIABLE, ""), VARIABLE) or []
    except ValueError as error:
        raise InputError(str(error)) from None
    if not (isinstance(entries, list) and all(map(_is_entry, entries))):
        raise InputError(
            f"{VARIABLE} must be a JSON list of objects with the strings name, url and model, "
            "and perhaps key_variable and tokenizer."
        )
    return [
        Endpoint(
            e["name"],
            e["url"],
            e["model"],
            e.get("tokenizer"),
            os.environ.get(e.get("key_variable", "")),
        )
        for e in entries
    ]


def _is_entry(entry: object) -> bool:
    return (
        isinstance(entry, dict)
        and _REQUIRED <= entry.keys() <= _REQUIRED | _OPTIONAL
        and all(isinstance(value, str) for value in entry.values())
    )


def endpoint_for(request: LiveRequest, *, public: bool) -> Endpoint:
    """A listed endpoint takes nothing from the request, so its key goes nowhere else."""
    listed = {endpoint.name: endpoint for endpoint in listed_endpoints()}
    if request.name in listed:
        return _checked(listed[request.name])
    if public or request.name:
        choices = f"only: {', '.join(listed)}" if listed else "none"
        raise InputError(
            f"Of endpoints, this server offers {choices}. Run Chunkscope locally for others."
        )
    url, model = (request.url or "").strip(), (request.model or "").strip()
    if not model:
        raise InputError("Name the model, as the server knows it.")
    endpoint = _checked(Endpoint("", url, model, request.tokenizer or None, request.key))
    return replace(endpoint, name=urlsplit(url).netloc.rpartition("@")[2])


def _checked(endpoint: Endpoint) -> Endpoint:
    try:
        parts = urlsplit(endpoint.url)
        is_url = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_url = False
    if not is_url:
        raise InputError("The server's URL must look like http://localhost:8000/v1.")
    key = (endpoint.key or "").strip()
    if not re.fullmatch("[!-~]*", key):
        raise InputError("The key holds a blank, or a character that no key has.")
    return replace(endpoint, key=key or None)
