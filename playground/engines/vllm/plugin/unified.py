"""Our parsers as one `Parser`, which newer releases use for every route.

vLLM's own would hand the text from a reasoning parser to a tool parser, and give neither the ids of
a whole output. It picks a `Parser` by the parsers' names, with no way to register one, so `install`
wraps that choice.
"""

import inspect
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from .classes import is_ours
from .release import HAS_STREAM_PROCESSOR, NO_HARMONY, part, wrap

if TYPE_CHECKING:
    from playground.plugins.runtime.model import Thinking

    from .choice import Choice

Parsed = tuple[str | None, str | None, list[Any] | None]


class Parser(part("DelegatingParser")):  # type: ignore[misc]
    # Which of the two jobs are ours, and vLLM's `Parser` for the other, if it has one.
    reads_reasoning = reads_calls = False
    stock_cls: Any = None

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.model = (self.tool_parser if self.reads_calls else self.reasoning_parser).model
        self.stock = self.stock_cls and self.stock_cls(*args, **kwargs)
        if self.stock and self.reads_calls:
            self._reasoning_parser = self.stock.reasoning_parser
        elif self.stock:
            self._tool_parser = self.stock.tool_parser
        self.choice: Choice | None = None
        self._prompt_ids: Sequence[int] | None = None
        self._thinking: Thinking | None = None

    def set_prompt_token_ids(self, prompt_token_ids: Sequence[int]) -> None:
        self._prompt_ids = prompt_token_ids
        if self.stock:
            self.stock.set_prompt_token_ids(prompt_token_ids)

    def is_reasoning_end(self, input_ids: Sequence[int]) -> bool:
        """The server asks this of the prompt, which older releases show in no other way."""
        self._prompt_ids = self._prompt_ids or input_ids
        if self.stock and self.reads_calls:
            return bool(self.stock.is_reasoning_end(input_ids))
        return bool(super().is_reasoning_end(input_ids))

    def adjust_request(self, request: Any) -> Any:
        from . import requests
        from .choice import thinking_after

        request = self.stock.adjust_request(request) if self.stock else request
        requests.keep_special_tokens(request, self.model_tokenizer)
        is_ours_to_say = HAS_STREAM_PROCESSOR and (self.reads_reasoning or not self.stock)
        thinking = thinking_after(self.model, request, self._prompt_ids) if is_ours_to_say else None
        if self.reads_calls and requests.wants_calls(request):
            requests.constrain_calls(request, self.model.format, thinking)
        if self.reads_reasoning and thinking:
            requests.constrain_answer(request, self.model.format, thinking)
        return request

    def count_reasoning_tokens(self, token_ids: Sequence[int]) -> int:
        if not self.reads_reasoning:
            return self.stock.count_reasoning_tokens(token_ids) if self.stock else 0
        return int(self.model.queries.count_reasoning(token_ids, self._thinking == "open"))

    def parse(
        self,
        model_output: str,
        request: Any,
        enable_auto_tools: bool = False,
        model_output_token_ids: Sequence[int] = (),
    ) -> Parsed:
        choice, ids = self._new_choice(request), model_output_token_ids
        if self.stock and self.reads_calls:
            reasoning, rest, _ = self.stock.parse(model_output, request, enable_auto_tools, ids)
            _, content = choice.whole(rest or "", ids or None)
        else:
            reasoning, content = choice.whole(model_output, ids or None)
        if self.stock and self.reads_reasoning:
            rest = content or ""
            ids = self._ids_of(rest, model_output, ids)
            _, content, calls = self.stock.parse(rest, request, enable_auto_tools, ids)
            return reasoning, content, calls
        return reasoning, content, [function for _, function in choice.calls()]

    def parse_delta(
        self,
        delta_text: str,
        delta_token_ids: list[int],
        request: Any,
        prompt_token_ids: list[int] | None = None,
        *,
        finished: bool,
    ) -> Any:
        if (choice := self.choice) is None or choice.is_over:
            self._prompt_ids = prompt_token_ids or self._prompt_ids
            choice = self.choice = self._new_choice(request)
        if not self.stock:
            return self._message(choice.step(delta_text, delta_token_ids, finished=finished))

        def stock(text: str, ids: Sequence[int]) -> Any:
            return self.stock.parse_delta(text, ids, request, prompt_token_ids, finished=finished)

        def ours(text: str) -> Any:
            return self._message(choice.step(text, delta_token_ids, finished=finished))

        first = stock(delta_text, delta_token_ids) if self.reads_calls else ours(delta_text)
        rest = (first and first.content) or ""
        if self.reads_calls:
            second = ours(rest)
        elif rest or finished:
            second = stock(rest, self._ids_of(rest, delta_text, delta_token_ids))
        else:
            second = None
        if first and first.reasoning:
            second = second or part("DeltaMessage")()
            second.reasoning = first.reasoning
        return second

    def _new_choice(self, request: Any) -> "Choice":
        from .choice import Choice, maybe_message, thinking_after

        self._message = maybe_message
        self._thinking = thinking_after(self.model, request, self._prompt_ids)
        return Choice(
            self.model,
            request,
            self._thinking,
            reasoning=self.reads_reasoning,
            calls=self.reads_calls,
            after_stock=bool(self.stock) and self.reads_calls,
            before_stock=bool(self.stock) and self.reads_reasoning,
        )

    def _ids_of(self, content: str, text: str, ids: Sequence[int]) -> Sequence[int]:
        """vLLM's tool parsers look for their markers among the ids too."""
        if content == text:
            return ids
        return list(self.model_tokenizer.encode(content, add_special_tokens=False))


def _get_parser(original: Callable[..., Any], manager: Any, *args: Any, **kwargs: Any) -> Any:
    given = inspect.signature(original).bind(manager, *args, **kwargs)
    options = dict(list(given.arguments.items())[1:])
    tool = manager.get_tool_parser(
        options.get("tool_parser_name"), options.get("enable_auto_tools")
    )
    reasoner = manager.get_reasoning_parser(options.get("reasoning_parser_name"))
    if not (is_ours(tool) or is_ours(reasoner)):
        return original(manager, *args, **kwargs)
    if options.get("is_harmony"):
        raise ValueError(NO_HARMONY)
    calls = is_ours(tool)
    reasoning = is_ours(reasoner) and (not calls or tool.entry is reasoner.entry)
    ours = {"tool_parser_name": calls, "reasoning_parser_name": reasoning}
    rest = options | {name: None for name, is_taken in ours.items() if is_taken}
    fields = {
        "tool_parser_cls": tool,
        "reasoning_parser_cls": reasoner,
        "reads_calls": calls,
        "reads_reasoning": reasoning,
        "stock_cls": manager.get_parser(**rest),
    }
    kind = type("Parser", (Parser,), fields)
    if (tokenizer := options.get("tokenizer")) is not None:
        kind(tokenizer)  # The first request should not wait for the core to load.
    return kind


def _step(original: Callable[..., Any], processor: Any, *args: Any, **kwargs: Any) -> Any:
    """vLLM reports `tool_calls` once any part of a call was sent, even if none was finished."""
    step, parser = original(processor, *args, **kwargs), processor.parser
    is_our_call = step.finish_reason == "tool_calls" and isinstance(parser, Parser)
    if is_our_call and parser.reads_calls and not parser.choice.calls():
        return step._replace(finish_reason="stop")
    return step


def install() -> None:
    wrap(part("ParserManager"), "get_parser", _get_parser)
    if HAS_STREAM_PROCESSOR:
        wrap(part("ChatStreamProcessor"), "step", _step)
