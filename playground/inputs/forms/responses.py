"""What a server sent: SSE, NDJSON, a final response, or an SDK's reprs of them."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress

from playground.inputs.forms import captures, replies
from playground.inputs.forms.captures import Found
from playground.inputs.forms.events import EventReader, ServerEvent
from playground.inputs.forms.sse import with_a_line_for_each_event
from playground.inputs.paste import (
    Paste,
    choose,
    counted,
    damaged_capture,
    nothing_to_replay,
    server_error,
    unknown_dialect,
)
from playground.model.markup import has_markup

_SDK_REPR = r"(?:Completion|Response|Choice|Delta)\w{0,64}+\("
_TYPED = (
    r"""type["']?\s*[:=]\s*["'](?:message_|content_block_|response\.)|stop_reason["']?\s*[:=]"""
    r"""|object["']?\s*[:=]\s*["']response["']"""
)
_SIGN = re.compile(
    rf"""["'](?:choices|done|stop|role|delta|error|function|custom)["']\s*:|{_SDK_REPR}"""
    rf"""|ToolCall\(|{_TYPED}|["'](?:tool_use|call_id|output_text)["']"""
)
_LOOKS_LIKE_AN_EVENT = (
    r"""data: ?(?!\[DONE\]|\.\.\.|…)\S|\{["'](?:id|choices|model|message)["']"""
    r"""|\{["']type["']: ?["'](?:message_|content_block_|response\.)|Event\(\w+="""
    r"|(?:ChatCompletion|ModelResponse|ChoiceDelta)\w{0,64}+\(\w+="
)
_SURE_SIGN = re.compile(rf"""["'](?:choices|done)["']\s*:|data:|{_SDK_REPR}|{_TYPED}""")
_REQUEST = re.compile(
    r"""["'](?:messages["']\s*:|model["']\s*:(?s:.{0,400}?)["'](?:input|tools)["']\s*:)"""
)
_ELISION = r"(?m)^[ \t]*+(?:data: ?)?[\[(]?(?:\.\.\.|…)"
_KEYS_WITHOUT_OUTPUT = {"type", "id", "object", "created", "model", "usage", "timings"}
_LONGEST_PREFIX = 300


def maybe_responses(
    source: str, capture: int | None = None, tokenizer: str | None = None
) -> Paste | None:
    if not _SIGN.search(source):
        return None
    scan = _Scan(source)
    if not scan.found or _is_inside_output("\n".join(scan.before), source):
        return None
    kept_apart = captures.split(scan.found)
    if not kept_apart:
        return _maybe_without_output(scan, source)
    listed: list[captures.Capture | Paste] = [*kept_apart, *captures.quotes_in(kept_apart)]
    if isinstance(chosen := choose(listed, capture), Paste):
        return chosen._replace(captures=len(listed))
    reader = scan.reader if len(kept_apart) == 1 else None
    found, is_elided = chosen.found, bool(re.search(_ELISION, source))
    if any(each.choice for each in scan.found):
        found = list(map(captures.without_its_count, found))
    paste = replies.read(found, reader, tokenizer, is_sse=scan.is_sse, is_elided=is_elided)
    kept = {each.event.error for one in kept_apart for each in one.found}
    findings = [server_error(error) for error in scan.errors if error not in kept][:1]
    if scan.foreign:
        findings.append(
            unknown_dialect(f"Skipped {counted(scan.foreign, 'event')} of an unknown kind.")
        )
    notes = [
        f"The output that its error quotes is capture {listed.index(quote) + 1}."
        for quote in captures.quotes_in([chosen])
    ]
    if scan.unread > scan.ends_unread:
        findings.append(
            damaged_capture(f"Skipped {counted(scan.unread, 'line')}, cut off or damaged.")
        )
    elif scan.unread:
        notes.append("Skipped 1 line, cut off or damaged.")
    return paste._replace(
        notes=(*notes, *paste.notes),
        findings=(*findings, *paste.findings),
        captures=len(listed),
    )


class _Scan:
    """The events in a paste, and what is known of the lines that hold none."""

    def __init__(self, source: str) -> None:
        self.found: list[Found] = []
        # The text before the first event.
        self.before: list[str] = []
        # How many lines look like events but are none, and whether the last line is one of them.
        self.unread = 0
        self.ends_unread = False
        # How many events are whole, but of no kind that is known.
        self.foreign = 0
        self.is_sse = False
        self.reader = EventReader()
        for text, data in _objects(source):
            found = list(captures.events_in(data, self.reader)) if data else []
            if not self.found:
                self.before.append(text if found or data is None else text + json.dumps(data))
            if found or data is None:
                self._add(text, found)
            elif text.rstrip().endswith("data:") and not data.keys() <= _KEYS_WITHOUT_OUTPUT:
                self.foreign += 1
        self.errors = [each.event.error for each in self.found if each.event.error]

    def _add(self, text: str, found: list[Found]) -> None:
        head = text[:_LONGEST_PREFIX].strip()
        if found:
            self.found += found
            self.is_sse |= head.endswith("data:")
        elif head.endswith("[DONE]") and self.found:
            self.found.append(Found({}, ServerEvent(done=True)))
        is_unread = not found and bool(
            (self.found or head.startswith("data:")) and re.search(_LOOKS_LIKE_AN_EVENT, head)
        )
        self.unread += is_unread
        if found or head:
            self.ends_unread = is_unread


def _maybe_without_output(scan: _Scan, source: str) -> Paste | None:
    if scan.unread or scan.foreign:
        return None  # It is too damaged, or in another dialect.
    if scan.errors:
        raise nothing_to_replay(f"a server's error ({scan.errors[0]!r:.200})")
    if scan.reader.deltas.unread_parts:
        finding = unknown_dialect("This is a server's reply in an unknown dialect.")
        return Paste(source, findings=(finding,))
    reasons = (each.event.finish_reason for each in scan.found if each.event.finish_reason)
    why = next((f" (finish reason {reason:.40})" for reason in reasons), "")
    if not why and any(each.event.typed for each in scan.found):
        message = "These events are part of a stream, and hold none of its output."
        return Paste(source, findings=(damaged_capture(message, "Paste the whole stream."),))
    raise nothing_to_replay(f"an empty response{why}")


def _objects(source: str) -> Iterator[tuple[str, dict[str, object] | None]]:
    whole = None
    with suppress(ValueError, RecursionError):
        text = source.strip().removesuffix(",")
        whole = json.loads(f"{{{text}}}" if text.startswith('"') else text)
    items = whole if isinstance(whole, list) else [whole]
    if all(isinstance(item, dict) for item in items):
        return (("", item) for item in items)
    from playground.inputs.forms.objects import objects_in  # Other input does not wait for it.

    return objects_in(with_a_line_for_each_event(source))


def _is_inside_output(before: str, source: str) -> bool:
    """A model may write a response, in a file for instance. A pasted request may come first too."""
    if _REQUEST.search(before):
        return False
    # A lone message or error is too common a shape to count in the middle of prose.
    return has_markup(before) or (bool(before.strip()) and not _SURE_SIGN.search(source))
