"""One turn in each format: reasoning, content, and calls to `tide` and `moon`.

`samples.json` does not come from the writer, so it checks the definitions from outside. A
format that is not there gets what its writer gives, which lets a new dialect be a single file.
"""

import json
from pathlib import Path

from parsers import format_names, write
from parsers.inspection import get_format
from tests.parsers.support import MOON, TIDE

_TYPED = json.loads(Path(__file__).with_name("samples.json").read_text("utf-8"))


def _written(name):
    calls = [{"name": tool, "arguments": arguments} for tool, arguments in (TIDE, MOON)]
    reasoning = "Need both." if get_format(name).thinking else None
    return write(name, reasoning=reasoning, content="Checking.", tool_calls=calls)


SAMPLES = _TYPED | {name: _written(name) for name in format_names() if name not in _TYPED}
