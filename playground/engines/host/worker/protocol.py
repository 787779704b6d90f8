"""What an engine provides to the worker's main loop.

An exported test embeds the engine's `driver.py` and every module that it imports relatively, in one
namespace. So these import only the standard library and each other's names (`from .x import y`) at
the top, import their engine inside functions, and define no name twice. `driver.py` has:

    load(plugin: str | None = None) -> Inventory   imports the engine; called once, before any job
    class Driver                                   one request, as below

Its `state.py` reads the parser's private state, and defines:

    WATCHED: Collection[str]                       functions whose locals the reader needs
    class StateReader                              as below
"""

from collections.abc import Mapping, Sequence
from typing import Any, Protocol, TypedDict

# A Chat Completions delta: `reasoning`, `content` and `tool_calls`, each only if it is there.
Delta = Mapping[str, object]
# For each watched function that returned during a step, its locals at its last return.
Locals = Mapping[str, Mapping[str, Any]]


class Job(TypedDict):
    """One request and its output, as plain JSON."""

    format: str
    tool_parser: str | None
    reasoning_parser: str | None
    # Chat Completions entries.
    tools: Sequence[Mapping[str, object]] | None
    # As in the request, or `None` for the default.
    tool_choice: str | Mapping[str, object] | None
    parallel_tool_calls: bool | None
    # The output, without its end-of-turn token. A chunk may be empty.
    chunks: list[str]
    # `stop` or `length`.
    finish_reason: str
    # The markers that are single tokens.
    tokens: list[str]
    # The special tokens that are still in the chunks, for a driver that asks its parsers whether to
    # skip them, and whether the user wants them skipped in any case.
    special_tokens: list[str]
    force_skipping: bool
    # The token that ended the turn: the one taken off the output, else the format's usual one.
    stop: str | None
    # What the prompt did with the thinking block: `open`, `closed`, or `model` if it left that to
    # the model. `None` if there is no such block.
    thinking: str | None
    # The end of the prompt, which does what `thinking` says: "<think>\n", for one.
    prompt: str
    # The response template, for transformers and for a parser that is built from one.
    template: Mapping[str, object] | None


class ParserState(TypedDict, total=False):
    """The parser's state after a step. Leave out, at every step, a key that it cannot show."""

    state: str
    stack: list[str]
    withheld_suffix: str
    # Input that was read and not yet released; empty if there is none.
    held: str


class Driver(Protocol):
    """Drives an engine's parsers as its server does. What they raise is left to propagate."""

    # What the client is told, once `finish` has returned.
    finish_reason: str | None
    # It may also have these, once it is built:
    #   notes       sentences on what it had to decide for itself
    #   call_rules  what its server does about the request, by the names in model/tool_choice.py
    #   stripped    the job's special tokens, if it skips them
    #   stand_in    a sentence, if what it runs is not what its server runs

    def __init__(self, job: Job) -> None:
        """Build the parsers. An exception here means that they cannot run this job.

        To say why in plain words, raise `ValueError`.
        """

    def feed(self, text: str) -> Delta | None:
        """Stream the next of the job's chunks. Several deltas are merged into one."""

    def finish(self) -> Delta | None:
        """End the stream."""

    def parse(self) -> Mapping[str, object]:
        """Parse the whole output with fresh parsers, as for a request that does not stream.

        Returns `reasoning`, `content`, `finish_reason`, and `tool_calls` as `{id, name, arguments}`
        with `arguments` as text.
        """

    def roots(self) -> dict[str, object]:
        """The streaming parsers, by the names that start the paths of their attributes."""


class StateReader(Protocol):
    def __init__(self, driver: Any) -> None: ...

    def read(self, seen: Locals) -> ParserState:
        """Called after every step. It must not change the parser."""


class Log(TypedDict):
    """A line that an engine logged, or an exception that it raised and swallowed."""

    level: str
    message: str
    file: str
    line: int


class Window(TypedDict):
    """The steps from `start` up to `stop`, for which the lines that ran are recorded."""

    start: int
    stop: int
    # The steps that are shown in most detail.
    focus: list[int]
    # Whether the non-streaming parse is recorded too.
    whole: bool
    # The part of the message that is wrong: `content`, `reasoning` or a call's index.
    part: str | int | None
