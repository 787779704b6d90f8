"""What would fix a server's faulty run: a newer release, or Chunkscope's plugin.

Each is offered only if the same recording has been run on it, and was sound.
"""

import os
from collections.abc import Callable
from contextlib import suppress

from playground.analysis.findings import add_findings
from playground.engines import registry
from playground.model.engine import Engine
from playground.model.errors import EngineError, InputError
from playground.model.recording import Recording
from playground.model.trace import Finding, Trace

# For the newer release, if the run itself hung. It would probably hang there too.
_SECONDS_AFTER_A_HANG = 3.0


def add_fixes(trace: Trace, recording: Recording, engine: Engine) -> None:
    """Add them to the remedy of each of the parser's faults, and so to the summary."""
    is_wanted = trace["verdict"] == "faulty" and os.environ.get("CHUNKSCOPE_FIXES") != "0"
    if not (is_wanted and engine.capabilities.plugins) or engine.has_plugin():
        return
    if engine.is_users_own():
        return
    version = trace["engine"]["version"]
    has_hung = trace.get("failure", {}).get("kind") == "timeout"
    newer = _maybe_newest(engine, version)
    timeout = _SECONDS_AFTER_A_HANG if has_hung else None
    upgrade = command = None
    if _is_sound(engine, recording, lambda: engine.maybe_record_on_our_plugin(recording)):
        format = "DEFINITION.json" if recording.format.definition else recording.format.name
        command = "chunkscope plugin {} --format {} --out chunkscope-plugin"
        command = command.format(engine.name, format)
    if newer and _is_sound(
        newer, recording, lambda: newer.record(recording, inspect=False, timeout=timeout)
    ):
        upgrade = f"Upgrade: {engine.title} {newer.inventory()['version']} gets this run right."
    for number, finding in enumerate(trace["findings"]):
        # An error that a paste quotes is of the server that made the paste.
        if finding["cause"] != "parser" or finding["kind"] == "server_error":
            continue
        if command:
            finding["plugin_command"] = command
        usual, offer = finding["remedy"] or "", plugin_offer(finding, f"{engine.title} {version}")
        finding["remedy"] = " ".join(filter(None, [upgrade or usual, offer]))
        if number == trace["leading_finding"]:
            trace["summary"] = trace["summary"].removesuffix(usual) + str(finding["remedy"])


def plugin_offer(finding: Finding, release: str) -> str | None:
    if not (command := finding.get("plugin_command")):
        return None
    return (
        f"Chunkscope's plugin gets this run right in {release}: run `{command}`, and start the "
        "server as that says."
    )


def _maybe_newest(engine: Engine, version: str) -> Engine | None:
    """The newest release on this machine, if that is later."""
    installed = engine.installed_versions()
    if version not in installed[:-1]:
        return None
    usual = registry.get(engine.name)
    is_stock = not (usual.is_users_own() or usual.has_plugin())
    if is_stock and installed[-1] == engine.usual_version():
        return usual  # Its worker is the likeliest to be warm.
    newest = registry.get(f"{engine.name}@{installed[-1]}")
    return None if newest.is_users_own() or newest.has_plugin() else newest


def _is_sound(engine: Engine, recording: Recording, run: Callable[[], Trace | None]) -> bool:
    with suppress(EngineError, InputError, OSError):
        if trace := run():
            add_findings(trace, recording, engine)
            return trace["verdict"] == "sound"
    return False
