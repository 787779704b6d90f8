"""Extends a chat server that was started with one of our parsers, and leaves any other alone.

A detector is given only text. The server also has the prompt, the request and the finish reason,
and it makes the ids and the grammar.
"""

import weakref
from collections.abc import AsyncIterator, Iterator, Mapping
from functools import cache, wraps
from importlib import import_module
from typing import Any

from playground.plugins.runtime.catalog import Entry

from .choice import CURRENT, Choice, Facts
from .grammar import constrain

# By the `id` of each request that is being served: its facts, and its choices by index.
_replies: dict[int, tuple[Facts, dict[int, Choice]]] = {}


def extend_servers(entries: Mapping[str, Entry]) -> None:
    server = import_module("sglang.srt.entrypoints.openai.serving_chat").OpenAIServingChat
    init = server.__init__

    @wraps(init)
    def extending(self: Any, *args: Any, **kwargs: Any) -> None:
        init(self, *args, **kwargs)
        tool, reasoning = entries.get(self.tool_call_parser), entries.get(self.reasoning_parser)
        if (tool or reasoning) and not hasattr(self, "_tool_entry"):
            kind: type = type(self)
            self.__class__ = _extended(kind)
            self._tool_entry, self._reasoning_entry = tool, reasoning

    server.__init__ = extending


@cache
def _extended(server: type) -> type:
    methods = {name: each for name, each in vars(_Extension).items() if callable(each)}
    return type(server.__name__, (server,), {**methods, "_stock": server})


class _Extension:
    """Methods that stand before the server's own, which are those of `_stock`."""

    _stock: Any
    _tool_entry: Entry | None
    _reasoning_entry: Entry | None
    reasoning_parser: str | None
    tool_call_parser: str | None
    tokenizer_manager: Any

    def _process_messages(self, request: Any, *args: Any, **kwargs: Any) -> Any:
        reasoner = self._reasoning_entry if request.separate_reasoning else None
        if reasoner:
            request.skip_special_tokens = False
        result = self._stock._process_messages(self, request, *args, **kwargs)
        entry, tokenizer = (
            self._tool_entry or self._reasoning_entry,
            self.tokenizer_manager.tokenizer,
        )
        assert entry
        model, continues = entry.model(tokenizer), request.continue_final_message
        if result.prompt_ids and not isinstance(result.prompt_ids, str):
            thinking = model.thinking_after(result.prompt_ids, continues=continues)
        else:
            prompt = result.prompt_ids or result.prompt
            thinking = model.thinking_after_text(prompt, continues=continues)
        tools = getattr(self, "_effective_tools", lambda request: request.tools)(request) or ()
        tools = tools if self.tool_call_parser and request.tool_choice != "none" else ()
        calls = (getattr(message, "tool_calls", None) or () for message in request.messages)
        facts = Facts(
            tokenizer,
            thinking,
            tools,
            one_call=request.parallel_tool_calls is False,
            is_paired=bool(tools and reasoner and reasoner is self._tool_entry),
            stop_token_ids=request.stop_token_ids or (),
            call_ids=[call.id for each in calls for call in each],
        )
        _replies[id(request)] = facts, {}
        weakref.finalize(request, _replies.pop, id(request), None)
        if self._reasoning_entry and thinking != "model":
            result.require_reasoning = thinking == "open"
        if self._tool_entry and tools:
            constrain(result, model, facts, request.tool_choice, bool(self.reasoning_parser))
        facts.require_reasoning = getattr(result, "require_reasoning", None)
        return result

    def _convert_to_internal_request(self, *args: Any, **kwargs: Any) -> Any:
        """Early releases decide only here whether a grammar waits for the end of reasoning."""
        scheduled, request = self._stock._convert_to_internal_request(self, *args, **kwargs)
        if (required := _reply_to(request)[0].require_reasoning) is not None:
            scheduled.require_reasoning = required
        return scheduled, request

    def _process_reasoning_stream(
        self, index: int, delta: str, parsers: Any, output: Any, request: Any, *rest: Any, **kw: Any
    ) -> Any:
        stock = self._stock._process_reasoning_stream
        token = CURRENT.set(_choice(request, index).see(output))
        try:
            return stock(self, index, delta, parsers, output, request, *rest, **kw)
        finally:
            CURRENT.reset(token)

    async def _process_tool_call_stream(
        self, index: int, delta: str, parsers: Any, output: Any, request: Any, *rest: Any, **kw: Any
    ) -> AsyncIterator[str]:
        stock = self._stock._process_tool_call_stream
        chunks = stock(self, index, delta, parsers, output, request, *rest, **kw)
        # The server parses before its first chunk, and awaits nothing until then.
        token = CURRENT.set(_choice(request, index).see(output))
        try:
            first = await anext(chunks, None)
        finally:
            CURRENT.reset(token)
        if first is not None:
            yield first
        async for chunk in chunks:
            yield chunk

    def _build_chat_response(self, request: Any, outputs: Any, *args: Any, **kwargs: Any) -> Any:
        outputs = _Outputs(outputs)
        outputs.facts = _reply_to(request)[0]
        token = CURRENT.set(None)
        try:
            return self._stock._build_chat_response(self, request, outputs, *args, **kwargs)
        finally:
            CURRENT.reset(token)

    def _process_tool_call_id(self, call: Any, *args: Any, **kwargs: Any) -> Any:
        own = getattr(call, "id", None)
        return own or self._stock._process_tool_call_id(self, call, *args, **kwargs)


class _Outputs(list[Any]):
    """The server parses every choice in one loop, so each becomes current as it is reached."""

    facts: Facts

    def __iter__(self) -> Iterator[Any]:
        for output in super().__iter__():
            CURRENT.set(Choice(self.facts).see(output))
            yield output


def _reply_to(request: Any) -> tuple[Facts, dict[int, Choice]]:
    return _replies.get(id(request)) or (Facts(), {})


def _choice(request: Any, index: int) -> Choice:
    facts, choices = _reply_to(request)
    return choices.get(index) or choices.setdefault(index, Choice(facts))
