"""An Ollama server of our own, and the reciting models in its store."""

import hashlib
import time
import uuid
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from playground.engines.servers.model import context_for, write_model
from playground.engines.servers.script import OWN_STOP, Script
from playground.engines.servers.server import Command, Server
from playground.model.errors import InputError

# It gives the request's one message as the prompt, and does not say that it takes tools.
BARE_TEMPLATE = "{{ .Prompt }}"
# How many requests a loaded model takes at once.
SLOTS = 2
_DELETING_SECONDS = 10
# A Go template can write without end.
_MEMORY_BYTES = 2_000_000_000
# Some releases wait for ever for a model whose process has died with one of these.
_GO_CRASHES = ("panic: ", "fatal error: ", "SIGABRT: ", "SIGSEGV: ", "SIGILL: ")
_NOTHING = Script((), (), (OWN_STOP,), (OWN_STOP,), OWN_STOP, ends=True)


def prepare(home: Path, port: int) -> Command:
    environment = {
        "OLLAMA_HOST": f"127.0.0.1:{port}",
        "OLLAMA_MODELS": str(home / "models"),
        "OLLAMA_NO_CLOUD": "1",
        "OLLAMA_NUM_PARALLEL": str(SLOTS),
        "OLLAMA_LLM_LIBRARY": "cpu",
        # At this level it logs each chunk that a built-in parser is given.
        "OLLAMA_DEBUG": "2",
        "GOMAXPROCS": "2",
    }
    return Command(["serve"], environment, "/api/version", _GO_CRASHES, _MEMORY_BYTES)


@contextmanager
def stored(
    server: Server, script: Script, prompt_tokens: int, modelfile: Mapping[str, str]
) -> Iterator[str]:
    """It holds the user's text, so it is deleted. After an error, the whole server goes."""
    name = store(server, script, prompt_tokens, modelfile)
    yield name
    delete(server, name)


def store(server: Server, script: Script, prompt_tokens: int, modelfile: Mapping[str, str]) -> str:
    """The name of a new model that recites."""
    name = f"recital-{uuid.uuid4().hex[:8]}"
    path = server.home / f"{name}.gguf"
    write_model(path, script, prompt_tokens)
    weights = path.read_bytes()
    path.unlink()
    digest = f"sha256:{hashlib.sha256(weights).hexdigest()}"
    server.client.post(f"/api/blobs/{digest}", content=weights)
    options = {
        "num_ctx": context_for(script, prompt_tokens),
        "num_gpu": 0,
        "num_thread": 1,
        "temperature": 0,
        "repeat_penalty": 1,
        "top_k": 1,
    }
    request = {"model": name, "files": {"model.gguf": digest}, "parameters": options, **modelfile}
    for event in list(server.events("/api/create", request)):
        if "error" in event:
            raise InputError(f"Ollama refused the model: {' '.join(event['error'].split())}")
    return name


def delete(server: Server, model: str) -> None:
    expiry = {"model": model, "keep_alive": 0}
    server.client.post("/api/generate", json=expiry, timeout=_DELETING_SECONDS)
    server.client.request("DELETE", "/api/delete", json={"model": model}, timeout=_DELETING_SECONDS)


def unload(server: Server, model: str) -> None:
    server.client.post("/api/generate", json={"model": model, "keep_alive": 0})
    while model in server.client.get("/api/ps").text:
        time.sleep(0.01)


def abilities_of(server: Server, model: str) -> frozenset[str]:
    shown = server.client.post("/api/show", json={"model": model}).json()
    return frozenset(shown.get("capabilities", ())) & {"tools", "thinking"}


def abilities_of_parser(server: Server, parser: str) -> frozenset[str]:
    """Ollama takes any name without a word, but only a parser that it has gives a model these."""
    with stored(server, _NOTHING, 1, {"parser": parser, "template": BARE_TEMPLATE}) as model:
        return abilities_of(server, model)
