"""SGLang's reasoning detector, which also reads the calls if the tool detector is ours."""

from functools import cache
from importlib import import_module
from typing import Any

from parsers import Arguments, CallEnd, CallStart, Content, Reasoning
from playground.plugins.runtime.turn import Turn

from .choice import CURRENT, Choice
from .reader import Reader, content_of
from .relay import Relay

_reasoning: Any = import_module("sglang.srt.parser.reasoning_parser")

# The scheduler must be given some closer. For a format with none, it is never told to wait for it.
_NO_THINKING = ("<think>", "</think>")
# How a model's template turns thinking on and writes it back, which the stock detector knows.
_TRAITS = (
    "reasoning_default",
    "thinks_internally",
    "think_excluded_tokens",
    "think_start_self_label",
)


class ReasoningDetector(Reader, _reasoning.BaseReasoningFormatDetector):  # type: ignore[misc]
    def __init__(
        self,
        stream_reasoning: bool = True,
        force_reasoning: bool | None = None,
        continue_final_message: bool = False,
        previous_content: str = "",
        force_nonempty_content: bool = False,
        tokenizer: Any = None,
        tool_call_parser_active: bool = False,
    ) -> None:
        model = self.entry.model(tokenizer)
        opener, closer = model.spellings[0] if model.spellings else _NO_THINKING
        # SGLang forces reasoning whenever it is on, even for a model that opens the block itself.
        is_open = force_reasoning is not False and model.format.starts_in_reasoning
        if continue_final_message:
            start = opener if is_open and opener not in previous_content else ""
            is_open = model.thinking_after_text(start + previous_content, continues=True) == "open"
        super().__init__(opener, closer, force_reasoning=is_open, stream_reasoning=stream_reasoning)
        self.__dict__.update(_traits_of(model.format.parsers_in("sglang").reasoning_parser))
        self.tokenizer = tokenizer
        self._feeds_tool_parser = tool_call_parser_active
        self._needs_content = force_nonempty_content
        self._unsent: list[str] = []
        self._relay: Relay | None = None

    def parse_streaming_increment(self, new_text: str) -> Any:
        return self._parse(new_text, is_last=False)

    def finish(self) -> Any:
        return self._parse("", is_last=True)

    def detect_and_parse(self, text: str) -> Any:
        return self._parse(text, is_last=True, is_whole=True)

    def _parse(self, text: str, *, is_last: bool, is_whole: bool = False) -> Any:
        choice = CURRENT.get() or Choice()
        if self.turn is None:
            self.turn = choice.turn = self._start(choice)
        had_ended = self._has_ended
        events = self._read(self.turn, choice, text, is_last=is_last)
        rest = [
            event for event in events if type(event) in (Content, CallStart, Arguments, CallEnd)
        ]
        thought = [event.text for event in events if type(event) is Reasoning]
        if self._needs_content and self._has_ended and not had_ended:
            message = self.turn.message
            if message.reasoning and not (message.content or message.tool_calls):
                rest.append(Content(message.reasoning, 0, 0))
                thought = [] if is_whole else thought
        if rest or thought:
            self._in_reasoning = not rest
        self._unsent += thought
        reasoning = ""
        if self.stream_reasoning or rest or self._has_ended:
            reasoning, self._unsent = "".join(self._unsent), []
        if choice.facts.is_paired:
            choice.waiting += rest
        content = content_of(rest) if is_whole or not choice.facts.is_paired else ""
        if self._relay:
            content = self._relay.passed(text, events, is_last=self._has_ended)
        return _reasoning.StreamingParseResult(normal_text=content, reasoning_text=reasoning)

    def _start(self, choice: Choice) -> Turn:
        facts = choice.facts
        if self._feeds_tool_parser and not facts.tools and self.entry.format.layout.between:
            self._relay = Relay()
        return self._new_turn(
            choice,
            thinking=facts.thinking or ("open" if self._in_reasoning else "model"),
            tools=facts.tools,
            reads_calls=facts.is_paired or bool(self._relay),
            keeps_markers=self._feeds_tool_parser or bool(facts.tools),
        )


@cache
def _traits_of(stock_parser: str | None) -> dict[str, Any]:
    try:
        stock = _reasoning.ReasoningParser(stock_parser).detector
    except (ValueError, TypeError):  # The release lacks it, or it needs its model's tokenizer.
        return {}
    return {name: getattr(stock, name) for name in _TRAITS if hasattr(stock, name)}
