"""OpenAI's Responses API.

response.created
  response.output_item.added, its .delta and .done events, response.output_item.done
response.completed, response.incomplete or response.failed    with every item again
"""

from playground.inputs.forms.deltas import is_count, text_of
from playground.inputs.forms.dialects import items
from playground.inputs.forms.dialects.item_events import ItemEvents
from playground.inputs.forms.dialects.items import Item
from playground.inputs.forms.dialects.stream import Fields, fields_of, objects_of

EVENTS = ("response.",)


class Responses(ItemEvents):
    title = "OpenAI Responses"
    first = "response.created"
    last = ("response.completed", "response.incomplete", "response.failed")

    def __init__(self) -> None:
        super().__init__()
        self._number: int | None = None

    def read_whole(self, data: Fields) -> None:
        for fields in objects_of(data.get("output")):
            self.settle(self.begin(fields), fields, "the response")
        self._finish(text_of(data.get("status")), data)

    def read(self, kind: str, data: Fields) -> None:
        self._count(data.get("sequence_number"))
        response = fields_of(data.get("response"))
        if self.id and (id := text_of(response.get("id"))) and id != self.id:
            message = f"The response's id was {self.id!r:.60}, but is {id!r:.60} in {kind:.60}."
            self.breach("changed_id", message)
        if kind not in self.last:
            self.read_item_event(kind, data)
        elif not self.has_ended:
            if kind == "response.completed":
                self._check_that_all_are_done()
            if isinstance(response.get("output"), list):
                self._settle_all(objects_of(response["output"]), kind)
            is_cut = response.get("status") == "incomplete"
            self._finish("incomplete" if is_cut else kind.removeprefix("response."), response)

    def _count(self, number: object) -> None:
        if not (isinstance(number, int) and is_count(number)):
            self.note("Its events have no sequence_number, which the specification requires.")
            return
        before, self._number = self._number, number
        if before is not None and number <= before:
            message = "An event's sequence_number is no higher than that of the one before."
            self.breach("wrong_sequence", message)
        elif before is not None and number > before + 1:
            message = f"The sequence_number jumps from {before} to {number}, so events are missing."
            self.breach("sequence_gap", message, absence=True)

    def _check_that_all_are_done(self) -> None:
        for item in self.items:
            if item.is_open:
                message = f"No response.output_item.done comes for {item.name}."
                self.breach("unclosed_block", message, absence=True)

    def _settle_all(self, output: list[Fields], event: str) -> None:
        """An item is known by its id, and failing that by its place among those of its type."""
        named = [self.by_id.get(text_of(fields.get("id"))) for fields in output]
        claimed = set(named)
        others: dict[str, list[Item]] = {}
        for each in reversed(self.items):
            if each not in claimed:
                others.setdefault(each.type, []).append(each)
        for fields, known in zip(output, named, strict=True):
            kind, item = text_of(fields.get("type")), known
            if item is None and others.get(kind):
                item = others[kind].pop()
            elif item is None:
                if self.id is not None and any(items.values_in(fields).values()):
                    message = f"{event} has a {kind} item that was never streamed."
                    self.breach("done_differs", message, absence=True)
                item = self.begin(fields, was_added=False)
            self.settle(item, fields, event)
        for left in others.values() if event == "response.completed" else ():
            for each in left:
                if each.call is not None or each.text("output_text", None):
                    message = f"{event} lacks {each.name}, a {each.type} that was streamed."
                    self.breach("done_differs", message)

    def _finish(self, status: str, response: Fields) -> None:
        if status == "incomplete":
            why = fields_of(response.get("incomplete_details")).get("reason")
            self.finish_reason = "content_filter" if why == "content_filter" else "length"
        elif status == "failed" or response.get("error"):
            self.error = response.get("error") or "The response failed."
        elif status in ("completed", ""):
            self.finish_reason = "tool_calls" if self.calls else "stop"
