"""The public parser."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, NoReturn

from .buffer import Buffer
from .definition.compiling import as_spelled_in
from .events import Arguments, Event, new_event
from .formats import FormatSpec, resolve_format
from .ids import IdMaker
from .machine import snapshot
from .machine.calls import Calls
from .machine.context import Context
from .machine.driver import Machine
from .machine.ending import end_stream
from .machine.feeder import Feeder
from .machine.output import Output
from .machine.patterns import Vocabulary
from .machine.tentative import Tentative
from .message import Message
from .schema import Parameters
from .tokens.queries import Split, split_at_reasoning
from .tokens.stream import TokenStream
from .tools import read_tools

_FINISHED = "The stream has finished. Use a new parser for each turn."


class Snapshot(NamedTuple):
    """A parser's state between two chunks."""

    state: str
    stack: tuple[str, ...]
    held: str
    withheld_suffix: str
    held_reason: str | None


class StreamParser:
    """Parses one turn of a model's output, a chunk at a time.

    Bad output never raises: it yields a `Diagnostic`. A caller's mistake raises `ValueError`.
    """

    def __init__(
        self,
        format: FormatSpec,
        *,
        tools: object = None,
        starts_in_reasoning: bool | None = None,
        stream_arguments: bool = True,
        unknown_tools: str = "keep",
        parse_calls: bool = True,
        special_tokens: Mapping[int, str] | None = None,
        id_seed: int | str | None = None,
    ) -> None:
        _check_choice("unknown_tools", unknown_tools, "keep", "drop")
        spec = resolve_format(format)
        if special_tokens and spec.suffix:
            spec = as_spelled_in(" ".join(special_tokens.values()), spec)
        self._format = spec
        if starts_in_reasoning is None:
            starts_in_reasoning = spec.starts_in_reasoning
        self._starts_in_reasoning = starts_in_reasoning and spec.thinking is not None
        functions = [tool["function"] for tool in read_tools(tools) or ()]
        schemas = {function["name"]: Parameters(function["parameters"]) for function in functions}
        self._buffer, self._out = Buffer(), Output()
        tentative = Tentative(self._out)
        calls = Calls(
            self._out,
            tentative,
            IdMaker(spec.ids, id_seed),
            schemas=schemas or None,
            stream=stream_arguments,
            drop_unknown=unknown_tools == "drop",
        )
        self._machine = Machine(
            spec if parse_calls else spec.without_calls,
            spec.start_in_reasoning if self._starts_in_reasoning else spec.start,
            Context(self._buffer, self._out, tentative, calls),
            Vocabulary(spec.stops, spec.headers, tuple(schemas), suffix=spec.suffix),
        )
        self._feeder = Feeder(self._machine)
        self._special_tokens = special_tokens
        self._tokens: TokenStream | None = None
        self._finish_reason: str | None = None

    def feed(self, text: str | bytes, token_ids: Sequence[int] | None = None) -> tuple[Event, ...]:
        """Read a chunk. With `token_ids`, it may be bytes that stop inside a character."""
        tokens = self._tokens
        if not isinstance(text, str) or not (
            tokens.passes_through(text, token_ids) if tokens is not None else token_ids is None
        ):
            return self._feed_tokens(text, token_ids)
        feeder = self._feeder
        fast = feeder.fast_path
        if fast is None or not text:
            return feeder.next(feeder, text)
        size = len(text)
        if not fast.suspects.isdisjoint(text):
            if not fast.accepts(text):
                return feeder.next(feeder, text)
            if fast.escape is not None:
                text = fast.escape(text)
        buffer = self._buffer
        start = buffer.base
        buffer.base = end = start + size
        fast.parts.append(text)
        if fast.index is not None:
            return (new_event(Arguments, (fast.index, text, start, end)),)
        return () if fast.event is None else (new_event(fast.event, (text, start, end)),)

    def finish(self, finish_reason: str = "stop") -> tuple[Event, ...]:
        """End the stream, and release what is still held."""
        _check_choice("finish_reason", finish_reason, "stop", "length")
        if self._finish_reason:
            raise ValueError(_FINISHED)
        tokens = self._tokens
        events = self._feed_tokens(tokens.decode(b"", final=True), ()) if tokens else ()
        self._finish_reason = finish_reason
        self._feeder.close()
        self._feeder.next = _refuse
        end_stream(self._machine, stopped=finish_reason == "stop")
        last = self._out.drain()
        return (*events, *map(tokens.locate, last)) if tokens else last

    def snapshot(self) -> Snapshot:
        machine, buffer = self._machine, self._buffer
        self._feeder.catch_up()
        start, reason = snapshot.maybe_hold(machine) or (buffer.end, None)
        suffix = snapshot.withheld_suffix(machine.context)
        held = buffer.between(start, buffer.end)
        return Snapshot(machine.state.name, tuple(snapshot.stack(machine)), held, suffix, reason)

    @property
    def message(self) -> Message:
        context = self._machine.context
        citations, diagnostics = list(context.citations), list(self._out.diagnostics)
        if tokens := self._tokens:
            citations = [tokens.locate(citation) for citation in citations]
            diagnostics = [*map(tokens.locate, diagnostics), *tokens.diagnostics]
        ended = "tool_calls" if context.calls.finished else "stop"
        return Message(
            reasoning=context.reasoning.text,
            content=context.content.text,
            tool_calls=list(context.calls.finished),
            unfinished=list(context.calls.unfinished),
            citations=citations,
            diagnostics=diagnostics,
            finish_reason="length" if self._finish_reason == "length" else ended,
        )

    def is_reasoning_end(self, token_ids: Sequence[int]) -> bool:
        """Whether the last turn in `token_ids` is past its reasoning."""
        return self._format.thinking is None or bool(self._split(token_ids).reasoning_ended)

    def content_ids(self, token_ids: Sequence[int]) -> list[int]:
        """The ids of the last turn that come after its reasoning."""
        ended, start = self._split(token_ids)
        reasoning = self._starts_in_reasoning if ended is None else not ended
        return [] if reasoning else list(token_ids[start:])

    def _split(self, token_ids: Sequence[int]) -> Split:
        special = self._need_special_tokens()
        return split_at_reasoning(token_ids, special, self._format, self._starts_in_reasoning)

    def _feed_tokens(self, chunk: str | bytes, ids: Sequence[int] | None) -> tuple[Event, ...]:
        if not isinstance(chunk, str | bytes):
            raise TypeError(f"A chunk must be text, not {type(chunk).__name__}.")
        if self._finish_reason:
            raise ValueError(_FINISHED)
        if self._tokens is None:
            self._feeder.catch_up()
            self._tokens = TokenStream(self._special_tokens or {}, self._format, self._buffer.end)
            self._machine.match_by_id(self._tokens.preserved)
        tokens = self._tokens
        reported = len(tokens.diagnostics)
        events = self._feeder.read(*tokens.read(tokens.decode(chunk), ids))
        return (*map(tokens.locate, events), *tokens.diagnostics[reported:])

    def _need_special_tokens(self) -> Mapping[int, str]:
        if self._special_tokens is None:
            raise ValueError("Token ids mean nothing without special_tokens={id: text}.")
        return self._special_tokens


def _refuse(*_: object) -> NoReturn:
    raise ValueError(_FINISHED)


def feeder_of(parser: StreamParser) -> Feeder:
    """For `inspection`, which watches it."""
    return parser._feeder


def parse(
    text: str,
    format: FormatSpec,
    *,
    finish_reason: str = "stop",
    token_ids: Sequence[int] | None = None,
    **options: Any,
) -> Message:
    """Parse a whole output. The options are those of `StreamParser`."""
    parser = StreamParser(format, **options)
    parser._buffer.is_lazy = False  # No more text will come, so waiting for it would gain nothing.
    parser.feed(text, token_ids)
    parser.finish(finish_reason)
    return parser.message


def _check_choice(option: str, value: object, *choices: str) -> None:
    if value not in choices:
        raise ValueError(f"{option} must be {' or '.join(map(repr, choices))}, not {value!r}.")
