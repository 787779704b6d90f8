"""What the page needs to know before its first request."""

from dataclasses import asdict

from parsers.inspection import Format, all_formats
from playground.engines import registry
from playground.engines.host.config import time_limit
from playground.inputs.examples import Example, load_examples
from playground.live.session import offered
from playground.model import limits
from playground.model.engine import Engine
from playground.model.settings import DEFAULT_ENGINE
from playground.model.stripping import skippable_markers
from playground.service.grammar import architectures
from playground.service.hosting import listed_tokenizers


def catalog(*, public: bool) -> dict[str, object]:
    return {
        "public": public,
        "formats": [_describe_format(each) for each in all_formats()],
        "examples": [_describe_example(example) for example in load_examples()],
        "engines": {engine.key: _describe_engine(engine) for engine in registry.all_engines()},
        "default_engine": DEFAULT_ENGINE,
        "tokenizers": listed_tokenizers(),
        "live": offered(public=public),
        "limits": {
            "max_text_bytes": limits.MAX_TEXT_BYTES,
            "max_file_bytes": limits.MAX_FILE_BYTES,
            "max_trace_bytes": limits.max_trace_bytes(public=public),
            "seconds": time_limit(),
        },
    }


def _describe_format(format: Format) -> dict[str, object]:
    return {
        "name": format.name,
        "aliases": format.aliases,
        "summary": format.summary,
        "models": format.models,
        "starts_in_reasoning": format.starts_in_reasoning,
        "markers": format.markers,
        "skippable": skippable_markers(format),
        "ebnf": format.spelling.dialect.python,
        "architectures": architectures(format.name),
    }


def _describe_engine(engine: Engine) -> dict[str, object]:
    return {
        "name": engine.name,
        "usual_version": engine.usual_version(),
        "title": engine.title,
        "capabilities": engine.capabilities._asdict(),
    }


def _describe_example(example: Example) -> dict[str, object]:
    return {
        "id": example.id,
        "format": example.format,
        "title": example.title,
        "kind": example.kind,
        "note": example.note,
        "work": {"source": example.source, **asdict(example.settings)},
    }
