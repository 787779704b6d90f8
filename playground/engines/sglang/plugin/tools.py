"""SGLang's tool detector."""

import re
from collections.abc import Iterable, Sequence
from importlib import import_module
from typing import Any

from parsers import Arguments, CallEnd, CallStart, Event

from .choice import CURRENT, Choice
from .reader import Reader, content_of

_calls: Any = import_module("sglang.srt.function_call.core_types")
_tools: Any = import_module("sglang.srt.function_call.base_format_detector")


class Call(_calls.ToolCallItem):  # type: ignore[misc]
    id: str | None = None


class ToolDetector(Reader, _tools.BaseFormatDetector):  # type: ignore[misc]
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
        return _calls.StreamingParseResult(normal_text=content_of(events), calls=calls)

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
            elif calls and (text := content_of([event])):
                segments.append(_calls.StreamingParseResult(normal_text=text, calls=[]))
            elif not calls:
                segments[-1].normal_text += content_of([event])
        return segments

    def _opening(self, start: CallStart, arguments: str) -> Call:
        """A model that numbers its calls may start again in each turn, so a repeat counts on."""
        taken = [*(CURRENT.get() or Choice()).facts.call_ids, *self._ids]
        call_id, number = start.id, len(taken)
        while call_id in taken and re.search(r"\d$", call_id):
            call_id, number = call_id.rstrip("0123456789") + str(number), number + 1
        self._ids.append(call_id)
        return Call(tool_index=start.index, name=start.name, parameters=arguments, id=call_id)


def _merged(segments: Sequence[Any]) -> Any:
    text = "".join(segment.normal_text for segment in segments)
    calls = [call for segment in segments for call in segment.calls]
    return _calls.StreamingParseResult(normal_text=text, calls=calls)
