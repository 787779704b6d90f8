"""The built-in formats. Each is a JSON file in this folder, which is read when it is needed."""

import json
import zlib
from functools import cache
from pathlib import Path
from typing import Any

from ..definition.compiling import compile_format
from ..definition.extending import in_order, inherited, merged
from ..definition.kinds import Document
from ..format import Format


def _folder() -> Any:
    if (folder := Path(__file__).parent).is_dir():
        return folder
    from importlib.resources import files  # It is slow to import, and only an archive needs it.

    return files(__package__)


_FOLDER = _folder()

# Detection breaks ties in this order. A format that is not listed comes after these, by name.
_COMMON = (
    "hermes",
    "qwen3_coder",
    "llama3_json",
    "pythonic",
    "mistral",
    "harmony",
    "glm47",
    "glm45",
    "deepseek_v3",
    "deepseek_v31",
    "deepseek_v32",
    "deepseek_v4",
    "deepseek_v41",
    "kimi_k2",
    "kimi_k3",
    "gemma4",
    "minimax_m2",
    "cohere_command3",
    "cohere_command4",
)
_LESS_COMMON = (
    "ernie45",
    "olmo3",
    "lfm2",
    "mimo",
    "seed_oss",
    "functiongemma",
    "granite",
    "granite_20b_fc",
    "phi4_mini_json",
    "xlam",
    "apertus",
    "internlm",
    "longcat",
    "minimax_m3",
    "hy_v4",
    "hy_v3",
)


def format_names() -> list[str]:
    """The formats' own names. The engines' names for them are accepted too."""
    return list(_names())


def all_formats() -> tuple[Format, ...]:
    return tuple(map(_compiled, _names()))


def is_format_name(name: object) -> bool:
    return isinstance(name, str) and (name in _names() or name in _by_alias())


def get_format(name: str) -> Format:
    if not is_format_name(name):
        choices = ", ".join(sorted(_names()))
        raise ValueError(f"Unknown format {name!r}. Choose from: {choices}.")
    return _compiled(name) if name in _names() else _by_alias()[name]


def formats_named(name: str) -> tuple[Format, ...]:
    """Several, if an engine reads them with one parser of this name. Otherwise at most one."""
    if name in _names():
        return (_compiled(name),)
    return tuple(format for format in all_formats() if name in format.aliases)


def checksum() -> int:
    """Changes when any definition does, or their order. Line endings do not count."""
    texts = (name.encode() + (_FOLDER / f"{name}.json").read_bytes() for name in _names())
    return zlib.crc32(b"".join(texts).replace(b"\r", b""))


def is_common(format: Format) -> bool:
    return format.name in _COMMON


def definition_of(name: str) -> Document:
    """A format's definition, with all that it inherits filled in."""
    return in_order(_whole(get_format(name).name))


def with_base(definition: Document) -> Document:
    """Any definition, with all that it inherits filled in."""
    base: Document = {}
    if definition.get("extends"):
        format = get_format(definition["extends"])
        base = inherited(_whole(format.name), definition.get("rename") or {}, format.tokens)
    return merged(base, definition)


@cache
def _names() -> tuple[str, ...]:
    files = (path.name for path in _FOLDER.iterdir())
    found = sorted(name.removesuffix(".json") for name in files if name.endswith(".json"))
    return tuple(dict.fromkeys([*_COMMON, *_LESS_COMMON, *found]))


@cache
def _whole(name: str) -> Document:
    return with_base(json.loads((_FOLDER / f"{name}.json").read_bytes()))


@cache
def _compiled(name: str) -> Format:
    """The tests check these definitions, so that start-up does not have to."""
    return compile_format(_whole(name))


@cache
def _by_alias() -> dict[str, Format]:
    """Of the formats that share a name, the last has it."""
    return {alias: format for format in all_formats() for alias in format.aliases}
