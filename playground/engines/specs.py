"""The real engines: their names, the versions that work, and which parsers read which format."""

import re

from parsers import format_names
from parsers.inspection import Format, resolve_format

TITLES = {"vllm": "vLLM", "sglang": "SGLang", "transformers": "transformers"}
ENGINE_NAMES = ("builtin", *TITLES)

# The drivers follow each server's own code, which changes between minor releases.
SUPPORTED = {"vllm": "0.35.x", "sglang": "1.0.x", "transformers": "5.27 and later 5.x"}
_RELEASES = {"vllm": r"0\.35\.", "sglang": r"1\.0\.", "transformers": r"5\.(2[7-9]|[3-9]\d)\."}


def is_supported(engine: str, version: str) -> bool:
    return bool(re.match(_RELEASES[engine], version))


def parsers_for(engine: str, format: Format) -> tuple[str | None, str | None]:
    """The engine's usual tool parser and reasoning parser for a format."""
    tool_parsers, reasoning_parser = format.parsers_in(engine)
    return next(iter(tool_parsers), None), reasoning_parser


def formats_of(engine: str) -> tuple[str, ...]:
    """Those of our formats that the engine can read."""
    formats = map(resolve_format, format_names())
    if engine == "transformers":
        from playground.engines.templates import obstacle

        return tuple(format.name for format in formats if not obstacle(format))
    return tuple(format.name for format in formats if parsers_for(engine, format)[0])
