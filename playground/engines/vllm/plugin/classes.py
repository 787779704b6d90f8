"""The classes that are registered. vLLM's engine asks the reasoning parser about token ids.

The chat route does not read a reply through the `extract_` methods, which see neither the prompt
nor the end of the stream. They serve the other routes of releases that have no `Parser`.
"""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from playground.plugins.runtime.catalog import Entry

from .release import HAS_ONE_PARSER, part

if TYPE_CHECKING:
    from playground.plugins.runtime.model import Model

    from .choice import Choice


class _Ours:
    entry: Entry
    model_tokenizer: Any
    _stream: "Choice | None" = None

    @cached_property
    def model(self) -> "Model":
        return self.entry.model(self.model_tokenizer)

    def _choice(self, request: Any, text: str = "") -> "Choice":
        from parsers.inspection import maybe_prompt_sign

        from .choice import Choice

        is_opened = maybe_prompt_sign(text, self.model.format)
        calls = isinstance(self, ToolParser)
        return Choice(
            self.model,
            request,
            "open" if is_opened else None,
            reasoning=not calls,
            calls=calls,
            after_stock=calls or bool(text),
            before_stock=not calls,
        )

    def _step(self, text: str, ids: Sequence[int], request: Any = None) -> Any:
        from .choice import maybe_message

        stream = self._stream = self._stream or self._choice(request)
        finished = self.model.has_stopped(ids) and not getattr(request, "ignore_eos", False)
        if finished:
            self._stream = None
        return maybe_message(stream.step(text, ids, finished=finished))


class ToolParser(_Ours, part("ToolParser")):  # type: ignore[misc]
    # A release with no `Parser` forces a call with a grammar of its own.
    supports_required_and_named = not HAS_ONE_PARSER

    def adjust_request(self, request: Any) -> Any:
        from .requests import keep_special_tokens

        keep_special_tokens(request, self.model_tokenizer)
        return request if HAS_ONE_PARSER else super().adjust_request(request)

    def extract_tool_calls(self, model_output: str, request: Any, **_: object) -> Any:
        choice = self._choice(request, model_output)
        _reasoning, content = choice.whole(model_output, None)
        calls = choice.tool_calls()
        found = part("ExtractedToolCallInformation")
        return found(tools_called=bool(calls), tool_calls=calls, content=content)

    def extract_tool_calls_streaming(
        self,
        previous_text: str,
        current_text: str,
        delta_text: str,
        previous_token_ids: Sequence[int],
        current_token_ids: Sequence[int],
        delta_token_ids: Sequence[int],
        request: Any,
    ) -> Any:
        return self._step(delta_text, delta_token_ids, request)


class ReasoningParser(_Ours, part("ReasoningParser")):  # type: ignore[misc]
    # The markers, for a request's thinking budget.
    reasoning_start_str = property(lambda self: next((a for a, _ in self.model.spellings), None))
    reasoning_end_str = property(lambda self: next((b for _, b in self.model.spellings), None))

    @property
    def implicit_reasoning_end_token_ids(self) -> frozenset[int]:
        return self.model.queries.call_opener_ids

    def is_reasoning_end(self, input_ids: Sequence[int]) -> bool:
        return self.model.queries.has_ended(input_ids)

    def is_reasoning_end_streaming(
        self, input_ids: Sequence[int], delta_ids: Iterable[int]
    ) -> bool:
        return self.model.queries.ends_in(input_ids, list(delta_ids))

    def find_reasoning_end(self, token_ids: Sequence[int]) -> Any:
        queries = self.model.queries
        if not queries.end_ids:
            return None
        for offset, number in enumerate(token_ids):
            if number in queries.end_ids:
                return part("ReasoningEnd")(offset, number in queries.call_opener_ids)
        return part("ReasoningEnd")(len(token_ids), False)

    def extract_content_ids(self, input_ids: Sequence[int]) -> list[int]:
        return self.model.queries.content_ids(input_ids)

    def adjust_request(self, request: Any) -> Any:
        from .requests import keep_special_tokens

        keep_special_tokens(request, self.model_tokenizer)
        return request

    def extract_reasoning(self, model_output: str, request: Any) -> tuple[str | None, str | None]:
        return self._choice(request, model_output).whole(model_output, None)

    def extract_reasoning_streaming(
        self,
        previous_text: str,
        current_text: str,
        delta_text: str,
        previous_token_ids: Sequence[int],
        current_token_ids: Sequence[int],
        delta_token_ids: Sequence[int],
    ) -> Any:
        return self._step(delta_text, delta_token_ids)

    extract_reasoning_content = extract_reasoning
    extract_reasoning_content_streaming = extract_reasoning_streaming


def is_ours(kind: object) -> bool:
    return isinstance(kind, type) and issubclass(kind, _Ours)


def register(entry: Entry) -> None:
    for base in (ToolParser, ReasoningParser):
        kind = type(base.__name__, (base,), {"entry": entry, "__module__": __name__})
        part(f"{base.__name__}Manager").register_module(name=entry.name, module=kind)
