"""The registry of formats. Each module here is data only, and is imported when it is needed."""

from functools import cache
from importlib import import_module

from ..format import Format

# The more common a format, the earlier it stands: detection breaks ties in this order.
_PLACES = {
    "hermes": "hermes.HERMES",
    "qwen3_coder": "qwen.QWEN3_CODER",
    "llama3_json": "llama.LLAMA3_JSON",
    "pythonic": "llama.PYTHONIC",
    "mistral": "mistral.MISTRAL",
    "harmony": "harmony.HARMONY",
    "glm47": "glm.GLM47",
    "glm45": "glm.GLM45",
    "deepseek_v3": "deepseek.V3",
    "deepseek_v31": "deepseek.V31",
    "deepseek_v32": "deepseek.V32",
    "deepseek_v4": "deepseek.V4",
    "deepseek_v41": "deepseek.V41",
    "kimi_k2": "kimi.K2",
    "kimi_k3": "kimi.K3",
    "gemma4": "gemma.GEMMA4",
    "minimax_m2": "minimax.M2",
    "cohere_command3": "cohere.COMMAND3",
    "cohere_command4": "cohere.COMMAND4",
    "ernie45": "hermes.ERNIE45",
    "olmo3": "python.OLMO3",
    "lfm2": "python.LFM2",
    "mimo": "qwen.MIMO",
    "seed_oss": "qwen.SEED_OSS",
    "functiongemma": "gemma.FUNCTIONGEMMA",
    "granite": "arrays.GRANITE",
    "granite_20b_fc": "arrays.GRANITE_20B_FC",
    "phi4_mini_json": "arrays.PHI4_MINI_JSON",
    "xlam": "arrays.XLAM",
    "apertus": "arrays.APERTUS",
    "internlm": "hermes.INTERNLM",
    "longcat": "hermes.LONGCAT",
}


def all_formats() -> tuple[Format, ...]:
    return tuple(map(_load, _PLACES))


def format_names() -> list[str]:
    """The formats' own names. The engines' names for them are accepted too."""
    return list(_PLACES)


def is_format_name(name: object) -> bool:
    return isinstance(name, str) and (name in _PLACES or name in _by_alias())


def get_format(name: str) -> Format:
    if not is_format_name(name):
        choices = ", ".join(sorted(_PLACES))
        raise ValueError(f"Unknown format {name!r}. Choose from: {choices}.")
    return _load(name) if name in _PLACES else _by_alias()[name]


@cache
def _load(name: str) -> Format:
    module, attribute = _PLACES[name].split(".")
    format: Format = getattr(import_module(f"{__name__}.{module}"), attribute)
    return format


@cache
def _by_alias() -> dict[str, Format]:
    return {alias: format for format in all_formats() for alias in format.aliases}
