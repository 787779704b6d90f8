"""Chat Completions in older releases, whose generators cannot be trusted with a parser.

In one release or another they share a parser between choices, never flush it, hide the prompt,
complete arguments, or report a cut as `tool_calls`. So the generator runs without our parsers. We
read the model's outputs on their way in, and put the result into its events on their way out.
"""

import copy
import inspect
import json
from collections.abc import AsyncIterator, Callable
from typing import Any

from .classes import is_ours
from .release import GENERATORS, NO_HARMONY, part, wrap

# What a server, or the `Parser` that it holds, has called its parsers' classes.
_TOOL_FIELDS = ("tool_parser", "tool_parser_cls")
_REASONING_FIELDS = ("reasoning_parser", "reasoning_parser_cls")


class Relay:
    """One request. `arguments` are those of the generator, changed to leave our parsers out."""

    def __init__(self, arguments: dict[str, Any], tool: Any, reasoner: Any) -> None:
        from . import requests

        server, self.request = arguments["self"], arguments["request"]
        if getattr(server, "use_harmony", False):
            raise ValueError(NO_HARMONY)
        self.calls = is_ours(tool)
        self.reasoning = is_ours(reasoner) and not (self.calls and tool.entry is not reasoner.entry)
        self.after_stock = bool(reasoner) and not self.reasoning
        self.before_stock = not self.calls and requests.wants_calls(self.request)
        self.stops_after_call = bool(requests.maybe_named_tool(self.request))
        parsers = [kind(arguments["tokenizer"]) for kind in (tool, reasoner) if is_ours(kind)]
        self.model = parsers[0 if self.calls else -1].model
        self.choices: dict[int, Any] = {}
        # For each choice, the output that the generator is on, and what we have for its next event.
        self.outputs: dict[int, Any] = {}
        self.unsent: dict[int, dict[str, Any]] = {}
        self.results = arguments["result_generator"]
        self.arguments = arguments | self._without_ours(arguments)
        self.arguments["result_generator"] = self._read(parsers[0], parsers[-1])

    def _without_ours(self, arguments: dict[str, Any]) -> dict[str, Any]:
        server, request = copy.copy(arguments["self"]), self.request
        taken = (*_TOOL_FIELDS * self.calls, *_REASONING_FIELDS * self.reasoning)
        vars(server).update(dict.fromkeys(taken))
        if self.reasoning:
            server.enable_reasoning = False
        if self.calls:
            request = request.model_copy(update={"tools": None, "tool_choice": "none"})
        if unified := getattr(server, "parser_cls", None):
            left = type(
                unified.__name__, (unified,), dict.fromkeys(set(taken) & set(vars(unified)))
            )
            is_needed = self.after_stock or self.before_stock
            server.parser_cls = getattr(unified, "stock_cls", left) if is_needed else None
        changed = {"self": server, "request": request}
        if self.reasoning and "reasoning_parser" in arguments:
            changed["reasoning_parser"] = None
        if parser := arguments.get("parser"):
            tools = request.tools
            stock = server.parser_cls and server.parser_cls(arguments["tokenizer"], tools)
            changed["parser"] = getattr(parser, "stock", stock) or None
        return changed

    async def _read(self, tool_parser: Any, reasoning_parser: Any) -> AsyncIterator[Any]:
        """It holds the parsers only so that a debugger finds them, as it would in the generator."""
        is_first = self.request.stream
        async for result in self.results:
            if is_first:  # The events that open a stream then belong to no output.
                yield _with(result, outputs=[])
                is_first = False
            outputs = [self._take(result, output) for output in result.outputs]
            yield _with(result, outputs=outputs)

    def _take(self, result: Any, output: Any) -> Any:
        """The output as the generator is to see it."""
        from .choice import Choice, thinking_after

        index = output.index
        if index not in self.choices or not self.request.stream:
            self.choices[index] = Choice(
                self.model,
                self.request,
                thinking_after(self.model, self.request, result.prompt_token_ids),
                reasoning=self.reasoning,
                calls=self.calls,
                after_stock=self.after_stock or hasattr(output, "has_lost_reasoning"),
                before_stock=self.before_stock,
            )
        self.outputs[index] = output
        if self.after_stock or (self.calls and not self.request.stream):
            return output
        finished = output.finish_reason is not None
        delta = self.choices[index].step(output.text, output.token_ids, finished=finished) or {}
        content = delta.pop("content", "")
        unsent = self.unsent.setdefault(index, {})
        unsent |= {key: unsent[key] + new if key in unsent else new for key, new in delta.items()}
        # The mark is for another plugin, which must not put markers back from these ids.
        return _with(output, text=content, has_lost_reasoning=True)

    async def stream(self, events: AsyncIterator[str]) -> AsyncIterator[str]:
        async for event in events:
            if not (self.outputs and event.startswith("data: {")):
                yield event
                continue
            chunk = json.loads(event.removeprefix("data: "))
            choices = chunk.get("choices")
            if not choices or any([self._fill(choice) for choice in choices]):  # noqa: C419
                yield f"data: {json.dumps(chunk, ensure_ascii=False, separators=(',', ':'))}\n\n"

    def _fill(self, event: dict[str, Any]) -> bool:
        """Whether the event then has anything to say."""
        from .choice import in_vllms_words

        index, delta = event["index"], event["delta"]
        output = self.outputs[index]
        ours = self.unsent.pop(index, {})
        if self.after_stock and self.calls:
            text, finished = delta.pop("content", None) or "", bool(event.get("finish_reason"))
            ours = self.choices[index].step(text, output.token_ids, finished=finished) or {}
        if not delta.get("content"):
            delta.pop("content", None)
        delta |= in_vllms_words(ours)
        if event.get("finish_reason") and self.calls:
            event["finish_reason"] = self._finish_reason(index)
        return any(map(event.get, ("delta", "finish_reason", "logprobs", "token_ids")))

    async def whole(self, pending: Any) -> Any:
        from .choice import REASONING_FIELDS

        response = await pending
        for each in getattr(response, "choices", ()):
            message, choice = each.message, self.choices[each.index]
            reasoning = self.unsent.get(each.index, {}).get("reasoning")
            if self.calls:
                ids = self.outputs[each.index].token_ids
                reasoning, message.content = choice.whole(message.content or "", ids)
                message.tool_calls = choice.tool_calls()
                each.finish_reason = self._finish_reason(each.index)
            for field in REASONING_FIELDS if reasoning else ():
                setattr(message, field, reasoning)
        return response

    def _finish_reason(self, index: int) -> str:
        reason: str = self.outputs[index].finish_reason or "stop"
        has_calls = reason == "stop" and not self.stops_after_call and self.choices[index].calls()
        return "tool_calls" if has_calls else reason


def _with(value: Any, **fields: object) -> Any:
    changed = copy.copy(value)
    vars(changed).update(fields)
    return changed


def _parser_class(server: Any, fields: tuple[str, ...]) -> Any:
    holders = (server, getattr(server, "parser_cls", None))
    found = (getattr(holder, field, None) for holder in holders for field in fields)
    return next((kind for kind in found if isinstance(kind, type)), None)


def _generate(original: Callable[..., Any], server: Any, *args: Any, **kwargs: Any) -> Any:
    tool, reasoner = _parser_class(server, _TOOL_FIELDS), _parser_class(server, _REASONING_FIELDS)
    if not (is_ours(tool) or is_ours(reasoner)):
        return original(server, *args, **kwargs)
    arguments = inspect.signature(original).bind(server, *args, **kwargs).arguments
    relay = Relay(dict(arguments), tool, reasoner)
    made = original(relay.arguments.pop("self"), **relay.arguments)
    return relay.stream(made) if hasattr(made, "__aiter__") else relay.whole(made)


def install() -> None:
    for name in GENERATORS:
        wrap(part("OpenAIServingChat"), name, _generate)
