"""What an engine is given to run."""

from functools import partial
from itertools import accumulate, pairwise
from typing import TYPE_CHECKING, Any, NamedTuple, cast

from parsers import Message, parse
from parsers.inspection import UNSHARED, Format, Reading, Readings, diagnose
from playground.model.messages import Tool
from playground.model.source import Window
from playground.model.tool_choice import ToolChoice, obeying
from playground.model.trace import GivenTemplate, Trace, chunks_of

if TYPE_CHECKING:
    from parsers.inspection import Review


class Recording(NamedTuple):
    """A model's output, where it was cut into chunks, and the request that it answered."""

    text: str
    # The end offset of every chunk, the last being len(text). Empty for an empty text.
    # An offset repeats where a recorded chunk was empty.
    cuts: tuple[int, ...]
    format: Format
    tools: list[Tool] | None
    starts_in_reasoning: bool | None
    finish_reason: str
    chunking: str
    tokenizer: str | None
    notes: tuple[str, ...]
    # A real engine's own names for its parsers, in place of those that go with the format.
    tool_parser: str | None = None
    reasoning_parser: str | None = None
    # The user named no format, so `format` is a guess.
    detected: bool = False
    # From the request. `None` is a server's default.
    tool_choice: ToolChoice | None = None
    parallel_tool_calls: bool | None = None
    skip_special_tokens: bool | None = None
    # What the server did about the first two, which is known only once an engine has run.
    call_rules: tuple[str, ...] = ()
    # Where the parses of the whole text are kept, so that a run makes each only once.
    readings: Readings = UNSHARED
    # The run is only for the lines of the engine's source in these steps, and may end with them.
    window: Window | None = None
    chat_template: GivenTemplate | None = None

    @classmethod
    def behind(cls, trace: Trace, format: Format) -> "Recording":
        """The recording that gives `trace` when it is run."""
        return cls(
            text=trace["text"],
            cuts=tuple(accumulate(map(len, chunks_of(trace)))),
            format=format,
            tools=trace["tools"],
            starts_in_reasoning=trace["starts_in_reasoning"],
            finish_reason=trace["finish_reason"],
            chunking=trace["chunking"],
            tokenizer=trace.get("tokenizer"),
            notes=(),
            tool_parser=trace["engine"].get("tool_parser"),
            reasoning_parser=trace["engine"].get("reasoning_parser"),
            tool_choice=trace.get("tool_choice"),
            parallel_tool_calls=trace.get("parallel_tool_calls"),
            skip_special_tokens=trace.get("skip_special_tokens", False),
            call_rules=tuple(trace.get("call_rules", ())),
            chat_template=trace.get("chat_template"),
        )

    @property
    def prompt_opens_reasoning(self) -> bool:
        """As it was stated, or else as is usual for the format."""
        stated = self.starts_in_reasoning
        return self.format.starts_in_reasoning if stated is None else stated

    @property
    def tool_fields(self) -> list[str]:
        """The names of the request's fields that ask for something other than the default."""
        fields = {"tool_choice": self.tool_choice, "parallel_tool_calls": self.parallel_tool_calls}
        return [name for name, value in fields.items() if value is not None]

    def chunks(self) -> list[str]:
        text = self.text
        return [text[start:end] for start, end in pairwise((0, *self.cuts))]

    def diagnosis(self) -> "Review":
        """What is wrong with the text itself, whichever engine reads it."""
        return diagnose(
            self.text,
            self.format,
            tools=self.tools,
            starts_in_reasoning=self.prompt_opens_reasoning and bool(self.format.thinking),
            finish_reason=self.finish_reason,
            detected=self.detected,
            readings=self.readings,
        )

    def reading(self) -> Reading:
        """Our own parse of the whole text, with no regard to the request's rules."""
        tools = cast(list[dict[str, Any]] | None, self.tools)
        return self.readings.read(
            self.text, self.format, tools, self.starts_in_reasoning, self.finish_reason
        )

    def reference_parse(self) -> Message:
        """What our own parser reads in the text, which other engines are held against."""
        if not self.call_rules:
            return self.reading().message
        read = partial(
            parse,
            self.text,
            self.format,
            tools=self.tools,
            starts_in_reasoning=self.starts_in_reasoning,
            finish_reason=self.finish_reason,
            id_seed=0,
        )
        return obeying(self.call_rules, self.tool_choice, self.text, read)
