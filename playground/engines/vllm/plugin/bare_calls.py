"""A forced call in a release with no `Parser`, whose own grammar has the model write bare JSON."""

import json

from parsers import Content, Event, StreamParser

# This format reads a bare JSON array of calls.
_ARRAY_FORMAT = "xlam"


class BareCalls:
    """The content is such an array or, if a tool is named, only the arguments of one call."""

    def __init__(self, name: str | None) -> None:
        self.parser = StreamParser(_ARRAY_FORMAT)
        self._name = name
        self._texts: list[str] = []

    def read(self, events: tuple[Event, ...]) -> tuple[Event, ...]:
        read: list[Event] = []
        for event in events:
            if not isinstance(event, Content):
                read.append(event)
                continue
            if self._name and not self._texts:
                read += self.parser.feed(f'[{{"name": {json.dumps(self._name)}, "parameters": ')
            self._texts.append(event.text)
            read += self.parser.feed(event.text)
        return tuple(read)

    def finish(self, *, stopped: bool) -> tuple[Event, ...]:
        """Our closers follow only arguments that the model closed itself."""
        closers = self.parser.feed("}]") if self._name and _is_json("".join(self._texts)) else ()
        return closers + self.parser.finish("stop" if stopped else "length")


def _is_json(text: str) -> bool:
    try:
        json.loads(text)
    except (ValueError, RecursionError):
        return False
    return True
