"""The events of the Responses API that add, fill and finish an output item."""

from playground.inputs.forms.deltas import is_count, text_of
from playground.inputs.forms.dialects import items
from playground.inputs.forms.dialects.items import CALLS, CHANNELS, Item
from playground.inputs.forms.dialects.stream import Fields, Stream, fields_of

_NO_INDEX = (
    "Its events have no output_index, which the specification requires. The openai package's "
    "stream helper fails on that, although clients that go by item_id do not."
)


class ItemEvents(Stream):
    def __init__(self) -> None:
        super().__init__()
        self.items: list[Item] = []
        self.by_id: dict[str, Item] = {}
        self._by_index: dict[int, Item] = {}
        self._due = 0

    def read_item_event(self, kind: str, data: Fields) -> None:
        stem, _, action = kind.removeprefix("response.").rpartition(".")
        if stem == "output_item":
            fields = fields_of(data.get("item"))
            if action == "added":
                self._added(data, fields)
            else:
                item = self._open_item(kind, data, fields)
                self.settle(item, fields, kind)
                item.is_open = False
        elif stem in ("content_part", "reasoning_summary_part"):
            self._part(kind, data)
        elif stem in CHANNELS:
            self._piece(kind, data, stem)

    def begin(self, fields: Fields, index: int | None = None, *, was_added: bool = True) -> Item:
        item = Item(fields, len(self.items) if index is None else index, was_added=was_added)
        self.items.append(item)
        if index is not None:
            self._by_index[index], self._due = item, max(self._due, index + 1)
        if id := item.identity["id"]:
            if id in self.by_id:
                self.breach("repeated_id", f"Two items have the id {id!r:.60}.")
            self.by_id[id] = item
        if item.type in CALLS:
            names = item.identity["call_id"], item.identity["name"]
            item.call = self.open_call(*names, custom=item.type == "custom_tool_call")
        elif item.type not in items.TYPES:
            self.note(f"An item of type {item.type!r:.60} is no text or function call.")
        return item

    def settle(self, item: Item, fields: Fields, event: str) -> None:
        """Hold what `event` says of the whole item against what was streamed."""
        for key, was in {"type": item.type, **item.identity}.items():
            if was and (now := text_of(fields.get(key))) and now != was:
                message = f"The {key} of {item.name} was {was!r:.60}, but is {now!r:.60}"
                kind = "changed_id" if key.endswith("id") else "done_differs"
                self.breach(kind, f"{message} in {event}.")
                item.identity[key] = now
        if isinstance(fields.get("arguments"), dict) and item.type == "function_call":
            message = f"The arguments of {item.name} are an object, and not a string of JSON."
            self.breach("wrong_delta_type", message)
        for channel, value in items.values_in(fields).items():
            self._compare(item, channel, None, value, event)

    def _added(self, data: Fields, fields: Fields) -> None:
        index = self._index(data)
        if index in self._by_index:
            self.breach("repeated_index", f"A second item is added at output_index {index}.")
        elif index not in (None, self._due) and (self.items or self.id is not None):
            message = f"A new item has output_index {index}, where {self._due} was due."
            self.breach("skipped_index", message, absence=(index or 0) > self._due)
        item = self.begin(fields, index)
        for channel, value in items.values_in(fields).items():
            self._send(item, channel, "0", value)

    def _index(self, data: Fields) -> int | None:
        if is_count(index := data.get("output_index")):
            return index
        self.note(_NO_INDEX)
        return None

    def _open_item(self, event: str, data: Fields, fields: Fields) -> Item:
        """One that was never added is taken to have `fields`."""
        index, id = self._index(data), text_of(data.get("item_id") or fields.get("id"))
        at_index = None if index is None else self._by_index.get(index)
        item = self.by_id.get(id) or at_index
        if item is None and index is None and self.items and self.items[-1].is_open:
            latest = self.items[-1]
            item = latest if latest.type == fields.get("type") else None
        if item is None:
            if self.items or self.id is not None:  # An excerpt may begin inside an item.
                message = f"{event} is for an item that was never added."
                self.breach("unopened_block", message, absence=True)
            return self.begin({"id": id, **fields}, index, was_added=False)
        if index is not None and at_index is not item and item.name != f"item {index}":
            self.breach("changed_index", f"{event} for {item.name} has output_index {index}.")
        if "item_id" in data and id not in self.by_id and (was := item.identity["id"]):
            self.breach(
                "changed_id", f"{event} for {item.name} has another item_id than {was:.60}."
            )
        if not item.is_open:
            self.breach("closed_block", f"{event} is for {item.name}, which is done.")
        return item

    def _part(self, event: str, data: Fields) -> None:
        part = fields_of(data.get("part"))
        kind = text_of(part.get("type"))
        channel = "reasoning_summary_text" if "summary" in event else kind
        type, key = CHANNELS.get(channel, ("message", ""))
        item = self._open_item(event, data, {"type": type})
        if event.endswith(".added"):
            item.added_parts.add(_part_of(data))
        if key and item.type == type and (text := text_of(part.get(key))):
            self._compare(item, channel, _part_of(data), text, event)

    def _piece(self, event: str, data: Fields, channel: str) -> None:
        (type, key), part = CHANNELS[channel], _part_of(data)
        item = self._open_item(event, data, {"type": type})
        if item.type != type:
            self.breach("wrong_delta_type", f"{event} is for {item.name}, a {item.type:.40}.")
        elif channel == "output_text" and item.was_added and part not in item.added_parts:
            message = f"The text of {item.name} comes with no response.content_part.added."
            self.breach("unopened_block", message, absence=True)
        if event.endswith(".delta"):
            self._send(item, channel, part, text_of(data.get("delta")))
        elif isinstance(value := data.get(key), str):
            self._compare(item, channel, part, value, event)

    def _compare(self, item: Item, channel: str, part: str | None, value: str, event: str) -> None:
        """A value of which no delta was sent is sent here."""
        if channel in item.differing:
            return
        if not (sent := item.text(channel, part)):
            self._send(item, channel, part or "0", value)
        elif sent != value and (item.was_added or not value.endswith(sent)):
            item.differing.add(channel)
            joined, said = items.where_they_part(sent, value)
            message = f"The deltas of {item.name} join to {joined}, but {event} has {said}."
            self.breach("done_differs", message, absence=len(sent) < len(value))

    def _send(self, item: Item, channel: str, part: str, text: str) -> None:
        if not text:
            return
        item.sent[channel].setdefault(part, []).append(text)
        type = CHANNELS[channel][0]
        if type not in CALLS:
            self.send_text("content" if type == "message" else "reasoning", text)
        elif item.call is not None:
            self.send_arguments(item.call, text)
        if channel == "refusal":
            self.note("The server sent a refusal, which is shown as content.")


def _part_of(data: Fields) -> str:
    return str(data.get("content_index") or data.get("summary_index") or 0)
