"""One choice of a reply, from vLLM's chunks to the fields that its client gets."""

from collections.abc import Sequence
from typing import Any

from parsers import Snapshot, openai_delta
from playground.plugins.runtime.model import Model, Thinking
from playground.plugins.runtime.turn import Turn

from . import requests
from .bare_calls import BareCalls
from .release import HAS_ONE_PARSER, part

Delta = dict[str, Any]

_DeltaMessage = part("DeltaMessage")
# It has had each of these names, and for a time both.
REASONING_FIELDS = [
    f for f in ("reasoning", "reasoning_content") if f in _DeltaMessage.model_fields
]


class Choice:
    def __init__(
        self,
        model: Model,
        request: Any,
        thinking: Thinking | None,
        *,
        reasoning: bool,
        calls: bool,
        after_stock: bool = False,
        before_stock: bool = False,
    ) -> None:
        """The last two say that one of vLLM's parsers reads the text first, or the content next."""
        self.model = model
        self.is_over = False
        self._shows_reasoning = getattr(request, "include_reasoning", True)
        self._may_stop = not getattr(request, "ignore_eos", False)
        calls = calls and requests.wants_calls(request)
        # The text runs behind the ids while it may hold a stop string. A grammar matches text, so
        # under one the model may spell a marker in ordinary tokens.
        is_forced = calls and requests.forces_call(request)
        by_text = is_forced or getattr(request, "stop", None)
        self._one_call = calls and requests.wants_one_call(request)
        self._bare = None
        if is_forced and not HAS_ONE_PARSER:
            self._bare, calls = BareCalls(requests.maybe_named_tool(request)), False
        self._turn = Turn(
            model,
            thinking=thinking,
            tools=requests.functions_of(request) if calls else None,
            reads_reasoning=reasoning,
            reads_calls=calls,
            keeps_markers=before_stock,
            one_call=self._one_call,
            by_id=not (by_text or after_stock),
        )

    def step(self, text: str, ids: Sequence[int] | None, *, finished: bool) -> Delta | None:
        """vLLM does not say why a stream ended, but keeps the id of the token that stopped it."""
        events = self._turn.feed(text, ids)
        stopped = finished and self._may_stop and self.model.has_stopped(ids or ())
        if finished:
            self.is_over = True
            events += self._turn.finish(stopped=stopped)
        if bare := self._bare:
            events = bare.read(events) + (bare.finish(stopped=stopped) if finished else ())
            events = self._turn.wanted(events)
        delta = openai_delta(events)
        if delta and not self._shows_reasoning:
            delta.pop("reasoning", None)
        return delta or None

    def whole(self, text: str, ids: Sequence[int] | None) -> tuple[str | None, str | None]:
        """The reasoning and the content."""
        delta = self.step(text, ids, finished=True) or {}
        return delta.get("reasoning") or None, delta.get("content") or None

    def snapshot(self) -> Snapshot:
        return self._turn.parser.snapshot()

    def calls(self) -> list[tuple[str, Any]]:
        """The id and the function of each that is finished."""
        calls = (self._bare or self._turn).parser.message.tool_calls[
            : 1 if self._one_call else None
        ]
        function = part("FunctionCall")
        ids = "id" in function.model_fields
        return [
            (c.id, function(name=c.name, arguments=c.arguments, **({"id": c.id} if ids else {})))
            for c in calls
        ]

    def tool_calls(self) -> list[Any]:
        return [part("ToolCall")(id=id, function=function) for id, function in self.calls()]


def in_vllms_words(delta: Delta) -> Delta:
    if REASONING_FIELDS != ["reasoning"] and "reasoning" in delta:
        delta |= dict.fromkeys(REASONING_FIELDS, delta.pop("reasoning"))
    return delta


def maybe_message(delta: Delta | None) -> Any:
    return _DeltaMessage(**in_vllms_words(delta)) if delta else None


def thinking_after(model: Model, request: Any, prompt_ids: Sequence[int] | None) -> Thinking | None:
    if not prompt_ids:
        return None
    continues = getattr(request, "continue_final_message", False)
    return model.thinking_after(prompt_ids, continues=bool(continues))
