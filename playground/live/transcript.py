"""A stream's events written down as SSE, which is read as the same stream would be if pasted."""

import json

from playground.inputs.forms.events import ServerEvent
from playground.live.request import StreamError
from playground.model import limits


class Transcript:
    def __init__(self) -> None:
        self._lines: list[str] = []
        self._size = 0
        # The line that says how the stream finished. It stays last, whatever follows it.
        self._ending = ""
        self._has_tokens = False

    def add(self, event: ServerEvent) -> str:
        """Returns what it adds."""
        if event.typed:
            return self._record(f"data: {json.dumps({'type': None, **event.typed.data})}\n")
        added = self._record(_line(choice)) if (choice := _choice(event)) else ""
        self._has_tokens |= bool(event.listed.tokens)
        if self._has_tokens and (total := event.listed.total):
            usage = {"choices": [], "usage": {"completion_tokens": total}}
            added += self._record(f"data: {json.dumps(usage)}\n")
        if event.error:
            added += self._record(f"data: {json.dumps({'error': event.error_as_sent})}\n")
        if event.finish_reason or (event.done and not self._ending):
            reason = event.finish_reason
            self._ending = _line({"finish_reason": reason}) if reason else "data: [DONE]\n"
            added += self._ending
        return added

    def text(self) -> str:
        return "".join(self._lines) + self._ending

    def _record(self, line: str) -> str:
        self._size += len(line)
        if self._size > limits.MAX_TEXT_BYTES - 100:  # Leaves room for the finish reason.
            self._ending = _line({"finish_reason": "length"})
            raise StreamError(f"{limits.too_large('The recording')} It was stopped there.")
        self._lines.append(line)
        return line


def _choice(event: ServerEvent) -> dict[str, object]:
    # As it was sent, so that the recording has the same faults and gives the same notes.
    delta = event.sent if event.sent and any(event.sent.values()) else event.delta
    tokens = event.listed.tokens
    choice: dict[str, object] = {"delta": delta or {}} if delta or tokens else {}
    if event.text or event.token_ids or (tokens and event.text is not None):
        choice = {"text": event.text}
    if ids := event.token_ids or (event.listed.are_ids and [token.id for token in tokens]):
        choice["token_ids"] = ids
    if tokens and not (event.listed.are_ids and tokens[0].spelling is None):
        choice["logprobs"] = {"content": [token.as_logprob() for token in tokens]}
    return choice


def _line(choice: dict[str, object]) -> str:
    return f"data: {json.dumps({'choices': [choice]})}\n"
