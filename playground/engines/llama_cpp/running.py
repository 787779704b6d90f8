"""One run. A server reads its model and its template as it starts, so each run has its own."""

import time
from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import partial

from playground.engines.llama_cpp import launch
from playground.engines.llama_cpp.listening import Listener
from playground.engines.llama_cpp.replies import maybe_error
from playground.engines.llama_cpp.request import MESSAGES, Body, fit_thinking, request_for
from playground.engines.llama_cpp.template import (
    format_as_written,
    written_prompt,
    written_template,
)
from playground.engines.servers.engine import CutShortError
from playground.engines.servers.recital import Recital
from playground.engines.servers.server import Prepare, Server
from playground.model.errors import InputError, UndrivableError

Serving = Callable[[Prepare, float], AbstractContextManager[Server]]

# The model must know its prompt. One server may be needed to learn it, and one more if the
# template writes the time.
_MOST_STARTS = 3
_STILL_WORKING = (
    "It had not hung: llama-server parses all of the text again after each token, so a long output "
    "is slow. Raise the time limit, or use larger chunks."
)


def run(serving: Serving, recital: Recital, seconds: float) -> None:
    format, given = format_as_written(recital.recording), recital.recording.chat_template
    is_open = recital.job["thinking"] == "open"
    template = given["source"] if given else written_template(format, is_open)
    script = recital.script
    recital.used_template = given is not None
    body = request_for(recital)
    names = [tool["function"]["name"] for tool in body["tools"]]
    prompt = "" if given else written_prompt(format, is_open, names, MESSAGES[0]["content"])
    listener = None
    try:
        for _ in range(_MOST_STARTS):
            recital.script = launch.with_prompt(script, prompt)
            with serving(partial(launch.prepare, recital, template), seconds) as server:
                # It closes a connection after a stream, without saying that it will.
                server.client.headers["Connection"] = "close"
                if not prompt:
                    body = fit_thinking(recital, body, partial(_prompt_for, server))
                expected, prompt = prompt, _prompt_for(server, body)
                if prompt == expected:
                    listener = Listener(server, recital, body)
                    return listener.listen()
    except CutShortError as error:
        is_working = listener and time.monotonic() - listener.heard_at < seconds / 2
        if error.args[0] == "timeout" and is_working:
            recital.stand_in = _STILL_WORKING
        raise
    except UndrivableError as error:
        if given and "template" in (said := str(error).partition("It said: ")[2]):
            cause = said.partition("error: ")[2]
            raise InputError(f"llama-server cannot read this chat template: {cause}") from None
        raise
    raise UndrivableError("The chat template writes another prompt each time, so it cannot be run.")


def _prompt_for(server: Server, body: Body) -> str:
    (reply,) = server.events("/apply-template", body)
    if error := maybe_error(reply):
        raise InputError(f"llama-server cannot use this chat template and these tools: {error}")
    if not reply["prompt"]:
        raise InputError("The chat template makes an empty prompt in llama-server.")
    return str(reply["prompt"])
