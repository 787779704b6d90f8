"""What the server knows about one choice of a reply, and does not tell its detectors."""

from collections.abc import Mapping, Sequence
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from parsers import Event
    from playground.plugins.runtime.model import Thinking
    from playground.plugins.runtime.turn import Turn


@dataclass
class Facts:
    """About a request. The defaults are for a detector that is used without the chat server."""

    tokenizer: Any = None
    # What the prompt did with the thinking block, if that is known.
    thinking: "Thinking | None" = None
    # Those that were offered, if a tool parser will run.
    tools: Sequence[Any] = ()
    one_call: bool = False
    # Both parsers are ours and of one format, so the output is read once, for both.
    is_paired: bool = False
    # The client's own, which may end the output anywhere.
    stop_token_ids: Sequence[int] = ()
    # The ids of the calls earlier in the conversation.
    call_ids: Sequence[str] = ()
    # Whether the scheduler holds a grammar back until reasoning ends, if that has been decided.
    require_reasoning: bool | None = None


@dataclass
class Choice:
    facts: Facts = field(default_factory=Facts)
    # The ids of the chunk in hand, and SGLang's finish reason if it is the last.
    ids: Sequence[int] = ()
    ending: Mapping[str, Any] | None = None
    # For a pair: the one reading, and the events that wait for the tool detector.
    turn: "Turn | None" = None
    waiting: "list[Event]" = field(default_factory=list)
    _seen: int = 0
    _output: object = None

    def see(self, output: Mapping[str, Any]) -> "Choice":
        """Take the scheduler's next output, whose ids are all so far or only the new ones."""
        if output is not self._output:
            meta, ids = output["meta_info"], output.get("output_ids") or ()
            count = meta.get("completion_tokens", 0)
            self.ids = ids[self._seen : count] if len(ids) >= count else ids
            self._output, self._seen, self.ending = output, count, meta.get("finish_reason")
        return self

    def has_stopped(self, turn: "Turn") -> bool:
        """Whether the model ended the turn itself, and no limit, abort or stop of the client's."""
        if not self.ending or self.ending.get("type") != "stop":
            return False
        matched = self.ending.get("matched")
        if isinstance(matched, str):
            return matched in turn.model.format.stops
        return matched not in self.facts.stop_token_ids or matched in turn.model.stop_ids


# The choice whose output is being parsed. It is only set while nothing is awaited.
CURRENT: ContextVar[Choice | None] = ContextVar("chunkscope_choice", default=None)
