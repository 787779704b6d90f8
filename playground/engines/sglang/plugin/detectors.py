"""SGLang's two kinds of detector, each of which reads with the built-in parser."""

import re
from collections.abc import Iterable, Sequence
from importlib import import_module
from typing import Any

from parsers import Arguments, CallEnd, CallStart, Content, Event, Reasoning
from playground.plugins.runtime.catalog import Entry
from playground.plugins.runtime.turn import Turn

from .choice import CURRENT, Choice

_calls: Any = import_module("sglang.srt.function_call.core_types")
_tools: Any = import_module("sglang.srt.function_call.base_format_detector")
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


class Call(_calls.ToolCallItem):  # type: ignore[misc]
    id: str | None = None


class _Reader:
    entry: Entry
    tokenizer: Any = None
    turn: Turn | None = None
    _has_ended = False

    def _new_turn(self, choice: Choice, **options: Any) -> Turn:
        """The detokenizer may hold text back, so a marker is known by its text and not its id."""
        facts = choice.facts
        model = self.entry.model(self.tokenizer if facts.tokenizer is None else facts.tokenizer)
        return Turn(model, one_call=facts.one_call, by_id=False, **options)

    def _read(self, turn: Turn, choice: Choice, text: str, *, is_last: bool) -> Sequence[Event]:
        """Early releases have no flush hook, so a chunk that is known to be the last flushes."""
        if self._has_ended:
            return ()
        events = turn.feed(text, choice.ids or None) if text or choice.ids else ()
        if is_last or choice.ending:
            self._has_ended = True
            events += turn.finish(stopped=choice.has_stopped(turn))
        return events


class ReasoningDetector(_Reader, _reasoning.BaseReasoningFormatDetector):  # type: ignore[misc]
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
        content = _content_of(rest) if is_whole or not choice.facts.is_paired else ""
        return _reasoning.StreamingParseResult(normal_text=content, reasoning_text=reasoning)

    def _start(self, choice: Choice) -> Turn:
        facts = choice.facts
        return self._new_turn(
            choice,
            thinking=facts.thinking or ("open" if self._in_reasoning else "model"),
            tools=facts.tools,
            reads_calls=facts.is_paired,
            keeps_markers=self._feeds_tool_parser or bool(facts.tools),
        )


class ToolDetector(_Reader, _tools.BaseFormatDetector):  # type: ignore[misc]
    """It leaves `prev_tool_call_arr` empty, from which the server would complete a cut-off call."""

    def __init__(self, tokenizer: Any = None) -> None:
        super().__init__()
        self.tokenizer = tokenizer
        # For Kimi K3, the server would stop the model at this.
        self.eot_token = None
        self._ids: list[str] = []

    def parse_streaming_segments(self, new_text: str, tools: Sequence[Any]) -> list[Any]:
        return self._segments(self._events(new_text, tools, is_last=False))

    def finish_streaming_segments(self, tools: Sequence[Any]) -> list[Any]:
        return self._segments(self._events("", tools, is_last=True))

    def parse_streaming_increment(self, new_text: str, tools: Sequence[Any]) -> Any:
        return _merged(self.parse_streaming_segments(new_text, tools))

    def finish(self, tools: Sequence[Any]) -> Any:
        return _merged(self.finish_streaming_segments(tools))

    def has_tool_call(self, text: str) -> bool:
        """Whether parsing would give anything but the text as it is."""
        result = self.detect_and_parse(text, ())
        return bool(result.calls) or result.normal_text != text

    def detect_and_parse(self, text: str, tools: Sequence[Any]) -> Any:
        choice = CURRENT.get() or Choice()
        reader = type(self)(self.tokenizer)
        events = choice.waiting if choice.facts.is_paired else reader._events(text, tools, True)
        arguments: dict[int, list[str]] = {}
        for event in events:
            if type(event) is Arguments:
                arguments.setdefault(event.index, []).append(event.text)
        ended = {event.index for event in events if type(event) is CallEnd}
        calls = [
            reader._opening(event, "".join(arguments.get(event.index, ())))
            for event in events
            if type(event) is CallStart and event.index in ended
        ]
        return _calls.StreamingParseResult(normal_text=_content_of(events), calls=calls)

    def structure_info(self) -> Any:
        """SGLang asks this for its own kind of tag, which `serving.py` then replaces with ours."""
        return lambda name: _calls.StructureInfo(begin=name, end="", trigger=name)

    def _events(self, text: str, tools: Sequence[Any], is_last: bool) -> Sequence[Event]:
        choice = CURRENT.get() or Choice()
        if choice.facts.is_paired:
            self.turn, events, choice.waiting = choice.turn, choice.waiting, []
            return events
        if self.turn is None:
            offered = choice.facts.tools or tools or None
            self.turn = self._new_turn(choice, tools=offered, reads_reasoning=False)
        return self._read(self.turn, choice, text, is_last=is_last)

    def _segments(self, events: Iterable[Event]) -> list[Any]:
        """The server sends a segment's text and then its calls, each call as a chunk."""
        segments = [_calls.StreamingParseResult(calls=[])]
        for event in events:
            calls = segments[-1].calls
            if type(event) is CallStart:
                calls.append(self._opening(event, ""))
            elif type(event) is Arguments and calls and calls[-1].tool_index == event.index:
                calls[-1].parameters += event.text
            elif type(event) is Arguments:
                calls.append(Call(tool_index=event.index, parameters=event.text))
            elif calls and (text := _content_of([event])):
                segments.append(_calls.StreamingParseResult(normal_text=text, calls=[]))
            elif not calls:
                segments[-1].normal_text += _content_of([event])
        return segments

    def _opening(self, start: CallStart, arguments: str) -> Call:
        """A model that numbers its calls may start again in each turn, so a repeat counts on."""
        taken = [*(CURRENT.get() or Choice()).facts.call_ids, *self._ids]
        call_id, number = start.id, len(taken)
        while call_id in taken and re.search(r"\d$", call_id):
            call_id, number = call_id.rstrip("0123456789") + str(number), number + 1
        self._ids.append(call_id)
        return Call(tool_index=start.index, name=start.name, parameters=arguments, id=call_id)


def _content_of(events: Iterable[Event]) -> str:
    """Reasoning that reaches the tool detector has no reasoning parser, so it stays content."""
    return "".join(event.text for event in events if isinstance(event, Content | Reasoning))


def _merged(segments: Sequence[Any]) -> Any:
    text = "".join(segment.normal_text for segment in segments)
    calls = [call for segment in segments for call in segment.calls]
    return _calls.StreamingParseResult(normal_text=text, calls=calls)


def _traits_of(stock_parser: str | None) -> dict[str, Any]:
    try:
        stock = _reasoning.ReasoningParser(stock_parser).detector
    except (ValueError, TypeError):  # The release lacks it, or it needs its model's tokenizer.
        return {}
    return {name: getattr(stock, name) for name in _TRAITS if hasattr(stock, name)}
