"""Server-sent events in a paste, read by the library that reads live streams.

A paste is looser than the standard: blank lines go missing, and log lines come between events. So
it is read by lines, once each event that takes several has been put on one.
"""

import json
import re
from collections.abc import Iterator
from contextlib import suppress

_FIELD = r"(?:data|event|id|retry|):[^\r\n]*+"
_BLOCK = rf"(?m)^{_FIELD}(?:\r?\n{_FIELD})++"
_ERROR_EVENT = r"(?m)^event: ?error\r?$"
_UNFINISHED_DATA = r"(?m)^data:(?! ?\{.*\}\s*$| ?\[DONE\])"
_PING = r"(?m)^event: ?ping\r?\ndata:.*"
# llama.cpp once sent its errors in a field of their own.
_ERROR_FIELD = r"(?m)^error: (\{.*\})(?=\r?$)"


def with_a_line_for_each_event(source: str) -> str:
    if "data:" not in source:
        return source
    source = re.sub(_ERROR_FIELD, r'data: {"error": \1}', source)
    source = re.sub(_PING, "", source)
    blocks = list(dict.fromkeys(filter(_takes_several_lines, re.findall(_BLOCK, source))))
    if not blocks:
        return source
    lines = dict(zip(blocks, _as_lines(blocks), strict=True))
    return re.sub(_BLOCK, lambda block: lines.get(block[0]) or block[0], source)


def _takes_several_lines(block: str) -> bool:
    data_lines = len(re.findall("(?m)^data:", block))
    if data_lines > 1:
        # A line may end in `}` and still not be whole, but then another does not begin with `{`.
        return re.search(_UNFINISHED_DATA, block) is not None
    return data_lines == 1 and re.search(_ERROR_EVENT, block) is not None


def _as_lines(blocks: list[str]) -> Iterator[str | None]:
    import httpx2  # It is slow to import, and few pastes need it.

    response = httpx2.Response(
        200,
        headers={"Content-Type": "text/event-stream"},
        content="".join(f"{block}\n\n" for block in blocks).encode(errors="backslashreplace"),
        request=httpx2.Request("GET", "paste:"),
    )
    for event in httpx2.EventSource(response, max_event_size=None):
        yield _maybe_line(event.event, event.data)


def _maybe_line(kind: str, data: str) -> str | None:
    """`None` if the data is not one value, as when the blank lines between events are gone."""
    with suppress(ValueError, RecursionError):
        value = json.loads(data)
        if kind == "error" and not (isinstance(value, dict) and "error" in value):
            value = {"error": value}
        return f"data: {json.dumps(value)}"
    return f"data: {json.dumps({'error': data})}" if kind == "error" else None
