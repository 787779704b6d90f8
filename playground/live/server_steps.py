"""The steps of a stream that a server has parsed, with the model's tokens if it lists them."""

from playground.engines import client
from playground.inputs.forms.dialects.replies import shown
from playground.inputs.forms.events import ServerEvent
from playground.inputs.forms.token_replies import is_a_stop, steps_of
from playground.inputs.forms.tokens import Speller
from playground.model.recording import Recording
from playground.model.served import ServedStep
from playground.model.trace import Trace


class ServerSteps:
    def __init__(self) -> None:
        self._steps: list[ServedStep] = []
        # The first step decides whether the tokens are shown. Ids alone wait for the stream's end.
        self._speller: Speller | None = None

    def __len__(self) -> int:
        return len(self._steps)

    def add(self, event: ServerEvent) -> bool:
        """Returns whether the event is one of these steps, and not raw text."""
        tokens = event.listed.tokens if event.delta is not None else ()
        if not self._steps and tokens and tokens[0].spelling is not None:
            self._speller = Speller()
        if self._speller and (event.has_output or event.typed):
            content = (event.delta or {}).get("content", "")
            texts = self._speller.spell(event.listed)
            self._steps += steps_of(event, ["" if is_a_stop(t, content) else t for t in texts])
        elif event.delta or event.typed:
            self._steps.append(
                ServedStep("", (), event.delta, shown(event.typed) if event.typed else "")
            )
        return bool(event.delta or event.typed or tokens or self._speller)

    def trace_from(self, step: int, offset: int, recording: Recording) -> Trace:
        """Without the final flush."""
        steps = self._steps[step:]
        if self._speller:
            trace = client.record_served(steps, None, recording, start=offset)
        else:
            deltas, events = [each.delta or {} for each in steps], [each.event for each in steps]
            trace = client.record_deltas(deltas, None, recording, start=offset, events=events)
        return {**trace, "steps": trace["steps"][:-1], "notes": []}
