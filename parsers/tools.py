"""The tools that a caller offers, in any of the shapes that servers pass around."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from .loading import check_depth, load, load_loosely
from .readers.scalars import excerpt
from .schema import Schema, types_named

_SHAPE = (
    'Each needs a string "name", as in {"name": "tide", "parameters": {...}}, '
    'which may be wrapped in {"type": "function", "function": ...}.'
)
# Any of these marks a request body rather than a lone tool.
_REQUEST_KEYS = {"tools", "functions", "messages", "model", "contents"}
_REQUEST_KEYS |= {"response_format", "structured_outputs"}
# What a list of tools may lie under: in Bedrock's request, Gemini's SDK call and MCP's reply.
_HOLDERS = ("toolConfig", "config", "result")
# Gemini's entries each hold several functions.
_GROUPS = ("functionDeclarations", "function_declarations")
# Chat Completions' two kinds of tool, and Bedrock's.
_WRAPPERS = ("function", "custom", "toolSpec")
# OpenAI's, Anthropic's, MCP's and Bedrock's, Gemini's two, and Cohere's.
_SCHEMA_KEYS = (
    "parameters",
    "input_schema",
    "inputSchema",
    "parametersJsonSchema",
    "parameters_json_schema",
    "parameter_definitions",
)
# Objects beside a tool's name that say nothing of its arguments.
_OTHER_OBJECTS = {"annotations", "_meta", "execution", "cache_control", "format", "response"}
_OTHER_OBJECTS |= {"outputSchema", "output_schema", "responseJsonSchema", "response_json_schema"}
# Keywords whose value could pass for one parameter in a flat table of them.
_SUBSCHEMAS = {"additionalProperties", "unevaluatedProperties", "propertyNames", "not", "if"}
_MOST_NOTES = 10


class Offer(NamedTuple):
    # Chat Completions entries, or `None` if no tools are offered.
    tools: list[dict[str, Any]] | None
    # A sentence for each part of what was given that is not used.
    notes: tuple[str, ...] = ()


def read_tools(tools: object) -> list[dict[str, Any]] | None:
    return read_offer(tools).tools


def read_offer(tools: object) -> Offer:
    entries = list(_ungrouped(_entries(tools)))
    if not entries:
        return Offer(None)
    functions: list[dict[str, Any]] = []
    schemas: dict[str, Schema] = {}
    notes: list[str] = []
    for number, entry in enumerate(map(_unwrapped, entries), start=1):
        name = entry.get("name") if isinstance(entry, Mapping) else None
        if not (isinstance(entry, Mapping) and isinstance(name, str) and name):
            notes.append(f"Skipped entry {number} of the tools{_label(entry)}: it has no name.")
            continue
        functions.append(function := _function(name, entry))
        if not function["parameters"] and (key := _maybe_unread_key(entry)):
            notes.append(f'The tool {excerpt(name)} has no "parameters", and {key} is not read.')
        if schemas.setdefault(name, function["parameters"]) != function["parameters"]:
            notes.append(f"The tool {excerpt(name)} is given twice. Its last schema is used.")
    if not functions:
        raise ValueError(f"None of the tools is usable. {_SHAPE}")
    if len(notes) > _MOST_NOTES:
        notes[_MOST_NOTES:] = [f"{len(notes) - _MOST_NOTES:,} more notes on tools are left out."]
    return Offer([{"type": "function", "function": each} for each in functions], tuple(notes))


def _entries(tools: object) -> list[object]:
    tools = load_loosely(tools, "the tools")
    if isinstance(tools, Mapping):
        holders = (tools.get(key) for key in _HOLDERS)
        body = next((h for h in holders if isinstance(h, Mapping) and "tools" in h), tools)
        if not body.keys() & _REQUEST_KEYS:
            return [body]
        tools = load_loosely(body.get("tools") or body.get("functions"), "the tools")
    if tools is None:
        return []
    if not isinstance(tools, list | tuple):
        raise ValueError(f"The tools must be a list or a request body. {_SHAPE}")
    return list(tools)


def _ungrouped(entries: list[object]) -> Iterator[object]:
    for entry in map(_plain, entries):
        group = _first_of(entry, _GROUPS)
        yield from map(_plain, group) if isinstance(group, list) else [entry]


def _plain(entry: object) -> object:
    return entry if isinstance(entry, str) else load(entry, "a tool")


def _unwrapped(entry: object) -> object:
    return load(_first_of(entry, _WRAPPERS), "a tool") or entry


def _first_of(entry: object, keys: tuple[str, ...]) -> object:
    return next(filter(None, map(entry.get, keys)), None) if isinstance(entry, Mapping) else None


def _label(entry: object) -> str:
    """Its type, or else its first key, which is how Gemini and Bedrock name a built-in tool."""
    label = entry.get("type") or next(iter(entry), None) if isinstance(entry, Mapping) else entry
    return f" ({excerpt(label)})" if isinstance(label, str) else ""


def _maybe_unread_key(entry: Mapping[str, object]) -> str | None:
    keys = (key for key, value in entry.items() if value and isinstance(value, dict))
    return next((excerpt(str(key)) for key in keys if key not in _OTHER_OBJECTS), None)


def _function(name: str, entry: Mapping[str, object]) -> dict[str, Any]:
    what = f"the tool {name!r}"
    parameters = load(_first_of(entry, _SCHEMA_KEYS), what) or {}
    if "inputSchema" in entry and isinstance(parameters, dict) and parameters.keys() == {"json"}:
        parameters = load(parameters["json"], what) or {}
    if not isinstance(parameters, dict):
        raise ValueError(f"The parameters of {what} must be a JSON Schema object.")
    if _is_flat(parameters):
        parameters = _from_flat(parameters)
    check_depth(parameters, what)
    extras = {key: entry[key] for key in ("description", "strict") if entry.get(key) is not None}
    check_depth(extras, what)
    return {"name": name, **extras, "parameters": parameters}


def _is_flat(parameters: Schema) -> bool:
    """Whether its keys are the parameters' own names, as xLAM and Cohere have them."""
    if parameters.keys() <= _SUBSCHEMAS:
        return False
    return all(
        any(isinstance(value.get(word), str) for word in ("type", "description"))
        if isinstance(value, dict)
        else key not in ("type", "title", "description")
        and isinstance(value, str)
        and types_named(value)
        for key, value in parameters.items()
    )


def _from_flat(parameters: Schema) -> Schema:
    properties: dict[str, Schema] = {}
    required = []
    for key, value in parameters.items():
        schema = properties[key] = dict(value) if isinstance(value, dict) else {"type": value}
        if isinstance(schema.get("required"), bool) and schema.pop("required"):
            required.append(key)
        # These are Python's annotations, of which some name no JSON type.
        if types := sorted(types_named(schema.pop("type", None))):
            schema["type"] = types if len(types) > 1 else types[0]
    return {"type": "object", "properties": properties} | (
        {"required": required} if required else {}
    )
