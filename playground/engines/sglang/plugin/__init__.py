"""The built-in parser inside SGLang. This folder travels in the plugin, and runs only there."""

from collections.abc import Sequence
from importlib import import_module

from playground.plugins.runtime.catalog import Entry


def register(entries: Sequence[Entry]) -> None:
    """SGLang calls this in each of its processes, and in the first before it reads its flags."""
    from .reasoning import ReasoningDetector
    from .serving import extend_servers
    from .tools import ToolDetector

    tools = import_module("sglang.srt.function_call.function_call_parser").FunctionCallParser
    reasoning = import_module("sglang.srt.parser.reasoning_parser").ReasoningParser
    for entry in entries:
        tools.ToolCallParserEnum[entry.name] = type(entry.name, (ToolDetector,), {"entry": entry})
        detector = type(entry.name, (ReasoningDetector,), {"entry": entry})
        # SGLang checks the flag as it is written, and then looks it up in lower case.
        reasoning.DetectorMap.update(dict.fromkeys((entry.name, entry.name.lower()), detector))
    extend_servers({entry.name: entry for entry in entries})
