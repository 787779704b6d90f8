"""What a server sent: SSE, NDJSON, a final response, or an SDK's reprs of them."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress

from playground.inputs.forms.events import EventReader, ServerEvent
from playground.inputs.paste import Paste, counted, from_chunks, nothing_to_replay
from playground.model.markup import has_markup

_SDK_REPR = r"(?:Completion|Response|Choice|Delta)\w{0,64}+\("
_SIGN = re.compile(rf"""["'](?:choices|done|stop|role|delta|error)["']\s*:|{_SDK_REPR}""")
_LOOKS_LIKE_AN_EVENT = re.compile(
    r"""data: ?(?!\[DONE\])\S|\{["'](?:id|choices|model|message)["']"""
)
_SURE_SIGN = re.compile(rf"""["'](?:choices|done)["']\s*:|data:|{_SDK_REPR}""")
_REQUEST = re.compile(r"""["']messages["']\s*:""")


def maybe_responses(source: str) -> Paste | None:
    if not _SIGN.search(source):
        return None
    reader = EventReader()
    events: list[ServerEvent] = []
    before: list[str] = []
    unread = 0
    for text, data in _objects(source):
        event = reader.maybe_event(data) if data else None
        if not events:
            before.append(text if event or data is None else text + json.dumps(data))
        if event:
            events.append(event)
        elif events and _LOOKS_LIKE_AN_EVENT.search(text[:300]):
            unread += 1
    if not events or _is_inside_output("\n".join(before), source):
        return None
    paste = _assemble(events)
    skipped = [f"Skipped {counted(unread, 'line')}, cut off or damaged."] * bool(unread)
    errors = [f"The server sent an error: {event.error}" for event in events if event.error]
    return paste._replace(notes=(*skipped, *errors[:1], *paste.notes))


def _objects(source: str) -> Iterator[tuple[str, dict[str, object] | None]]:
    whole = None
    with suppress(ValueError, RecursionError):
        text = source.strip().removesuffix(",")
        whole = json.loads(f"{{{text}}}" if text.startswith('"') else text)
    items = whole if isinstance(whole, list) else [whole]
    if all(isinstance(item, dict) for item in items):
        return (("", item) for item in items)
    from playground.inputs.forms.objects import objects_in  # Other input does not wait for it.

    return objects_in(source)


def _is_inside_output(before: str, source: str) -> bool:
    """A model may write a response, in a file for instance. A pasted request may come first too."""
    if _REQUEST.search(before):
        return False
    # A lone message or error is too common a shape to count in the middle of prose.
    return has_markup(before) or (bool(before.strip()) and not _SURE_SIGN.search(source))


def _assemble(events: list[ServerEvent]) -> Paste:
    reason = next((event.finish_reason for event in reversed(events) if event.finish_reason), None)
    if any(event.text is not None for event in events):
        raw = [event for event in events if event.text or event.token_ids]
        ids = tuple(event.token_ids for event in raw) if any(e.token_ids for e in raw) else None
        chunks = [event.text or "" for event in raw]
        paste = from_chunks(
            chunks, "a server's raw completion", finish_reason=reason, token_ids=ids
        )
        whole = paste._replace(
            cuts=None, token_ids=None, notes=("Read a server's raw completion.",)
        )
        return paste if len(events) > 1 else whole
    streamed = [event for event in events if event.delta and not event.whole]
    deltas = tuple(event.delta for event in streamed or events if event.delta)
    if not deltas:
        error = next((event.error for event in events if event.error), None)
        raise nothing_to_replay(
            f"a server's error ({error!r:.200})" if error else "an empty response"
        )
    paste = from_chunks([d["content"] for d in deltas if "content" in d], "", finish_reason=reason)
    what = counted(len(deltas), "delta") if streamed else "a response"
    note = f"Read {what} that a server had already parsed."
    return paste._replace(cuts=paste.cuts if streamed else None, deltas=deltas, notes=(note,))
