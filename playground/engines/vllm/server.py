"""One request to a release's own chat server, which is run a chunk at a time with no event loop."""

import inspect
import json
import sys
from collections.abc import Coroutine
from functools import cache
from typing import Any

from .backend import MODEL, Backend, Output, Pause
from .release import parser_class, part

# Stands for the conversation, which no parser reads: only the end of the prompt matters.
PROMPT_START = "Hello\n"
# The server's parameters that take the part of it which renders and adjusts a request.
RENDERING = {"online_renderer": "OnlineRenderer", "openai_serving_render": "OpenAIServingRender"}
TEMPLATE_FUNCTIONS = {
    "resolve_chat_template_content_format": "string",
    "apply_hf_chat_template": PROMPT_START,
    "apply_mistral_chat_template": PROMPT_START,
}
Names = tuple[str | None, str | None]


class Server:
    def __init__(self, backend: Backend, names: Names) -> None:
        self.backend = backend
        self.serving = new_serving(backend, names)
        # The server turns an exception into an error for the client, in this method.
        self.errors: list[BaseException] = []
        self.error_response = self.serving.create_error_response
        self.serving.create_error_response = self.note_error

    def note_error(self, *args: Any, **kwargs: Any) -> Any:
        message = args[0] if args else kwargs.get("message")
        self.errors.append(sys.exc_info()[1] or ValueError(f"its server answers: {message}"))
        return self.error_response(*args, **kwargs)


class Exchange:
    """A request that the server has begun. It waits for the model's outputs, from `write`."""

    def __init__(self, server: Server, body: dict[str, Any]) -> None:
        self.backend, self.serving, self.errors = server.backend, server.serving, server.errors
        self.errors.clear()
        self.backend.outputs.clear()
        messages = [{"role": "user", "content": PROMPT_START}]
        self.request = part("ChatCompletionRequest")(model=MODEL, messages=messages, **body)
        self.choices: list[dict[str, Any]] = []
        self.task: Coroutine[Any, Any, None] | None = self.serve()
        self.resume()
        if not self.task:
            raise ValueError("its server answers without reading the model's output.")

    def write(self, output: Output) -> list[dict[str, Any]]:
        """The choices that the client gets. An error that it gets is raised instead."""
        self.backend.outputs.append(output)
        self.choices = []
        self.resume()
        return self.choices

    def close(self) -> None:
        if self.task:
            self.task.close()

    def resume(self) -> None:
        try:
            if self.task and not isinstance(self.task.send(None), Pause):
                raise NotImplementedError("The server waits for something other than the model.")
        except StopIteration:
            self.task = None
        if self.errors:
            raise self.errors[0]

    async def serve(self) -> None:
        response = await self.serving.create_chat_completion(self.request, None)
        if not hasattr(response, "__aiter__"):
            self.choices += response.model_dump().get("choices", ())
            return
        async for event in response:
            if (data := event.removeprefix("data:").strip()) != "[DONE]":
                self.choices += json.loads(data).get("choices", ())


def new_serving(backend: Backend, names: Names, route: Any = None) -> Any:
    """`route` is the class of Chat Completions, unless a subclass is given."""
    route = route or part("OpenAIServingChat")
    tool, reasoning = names
    offered = {
        "engine_client": backend,
        "models": backend,
        "model_registry": backend,
        "model_config": backend.model_config,
        "renderer": backend.renderer,
        "io_processor": None,
        "response_role": "assistant",
        "request_logger": None,
        "chat_template": None,
        "chat_template_content_format": "auto",
        "enable_auto_tools": bool(tool),
        "tool_parser": tool,
        "enable_reasoning": bool(reasoning),
        "reasoning_parser": reasoning or "",
    }
    if reasoning:
        parser_class("reasoning", reasoning)
    # A server sets this on the class, which here outlives it.
    if tool and getattr(kind := parser_class("tool", tool), "model_can_reason", False):
        kind.model_can_reason = False
    wanted = parameters(route)
    for name, home in RENDERING.items():
        if name in wanted:
            offered[name] = construct(part(home), offered)
    serving = construct(route, offered)
    skip_chat_template(serving, backend)
    return serving


@cache
def parameters(kind: Any) -> frozenset[str]:
    return frozenset(inspect.signature(kind).parameters)


def construct(kind: Any, offered: dict[str, Any]) -> Any:
    return kind(**{name: value for name, value in offered.items() if name in parameters(kind)})


def skip_chat_template(serving: Any, backend: Backend) -> None:
    """Releases with no renderer apply the template in the method that also adjusts the request."""

    async def apply_template(*_: object, **__: object) -> str:
        return PROMPT_START

    serving._tokenize_prompt_input_async = backend.renderer.tokenize
    serving._apply_mistral_chat_template_async = apply_template
    used = getattr(getattr(serving, "_preprocess_chat", None), "__globals__", {})
    for name, result in TEMPLATE_FUNCTIONS.items():
        if name in used:
            used[name] = lambda *_, result=result, **__: result
