"""One HTML file that steps through a trace with no server and no network."""

import json

from playground.model import limits
from playground.model.assets import ASSETS, styles
from playground.model.trace import Trace

# The stepper's modules as one script, which `make bundle` writes.
BUNDLE = ASSETS / "stepper.min.js"

_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'">
<title>Chunkscope trace</title>
<style>{styles}</style>
<body style="margin: 0">
<main class="chunkscope standalone"></main>
<script type="application/json" id="trace">{trace}</script>
<script type="module">{script}</script>
</html>
"""


def html(trace: Trace) -> str:
    data = json.dumps(trace, separators=(",", ":"))
    limits.check_can_reopen(data)
    # Escaping `<` keeps any text from ending its script element.
    data = data.replace("<", "\\u003c")
    return _PAGE.format(styles=styles(), trace=data, script=BUNDLE.read_text("utf-8"))
