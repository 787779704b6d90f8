"""One HTML file that steps through a trace with no server and no network."""

import base64
import json
import posixpath
import re

from playground.model import limits
from playground.model.assets import ASSETS, styles
from playground.model.trace import Trace

_ENTRY = "share/standalone.js"
_IMPORT = re.compile(r'(from ")(\.\.?/[\w./-]+)(";)')
_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; script-src 'unsafe-inline' data:; style-src 'unsafe-inline'">
<title>Chunkscope trace</title>
<style>{styles}</style>
<body style="margin: 0">
<main class="chunkscope standalone"></main>
<script type="application/json" id="trace">{trace}</script>
<script type="importmap">{modules}</script>
<script type="module">import "{entry}";</script>
</html>
"""


def html(trace: Trace) -> str:
    data = json.dumps(trace, separators=(",", ":"))
    limits.check_can_reopen(data)
    # Escaping `<` keeps any text from ending its script element.
    data = data.replace("<", "\\u003c")
    return _PAGE.format(
        styles=styles(), trace=data, modules=json.dumps({"imports": _modules()}), entry=_ENTRY
    )


def _modules() -> dict[str, str]:
    """The entry and its imports, as data URLs. Those have no folder, so paths become names."""
    modules: dict[str, str] = {}
    pending = [_ENTRY]
    while pending:
        name = pending.pop()
        if name not in modules:
            source, imported = _with_named_imports(name)
            modules[name] = (
                f"data:text/javascript;base64,{base64.b64encode(source.encode()).decode()}"
            )
            pending += imported
    return modules


def _with_named_imports(name: str) -> tuple[str, list[str]]:
    imported = []

    def named(match: re.Match[str]) -> str:
        imported.append(posixpath.normpath(posixpath.join(posixpath.dirname(name), match[2])))
        return match[1] + imported[-1] + match[3]

    return _IMPORT.sub(named, (ASSETS / "js" / name).read_text("utf-8")), imported
