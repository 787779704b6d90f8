"""A chat template as people have it: Jinja, a tokenizer's settings, a folder or a Hub name.

In a run's settings it is always text. A folder becomes the text of one `tokenizer_config.json`.
"""

import json
import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from parsers.inspection import load
from playground.inputs.files import read_file
from playground.inputs.forms.markdown import maybe_unwrap
from playground.model import limits
from playground.model.browser import IN_BROWSER, needs_a_server
from playground.model.errors import InputError
from playground.model.trace import GivenTemplate
from playground.templates.template import ChatTemplate

# In each list, a later file overrides an earlier one.
_SETTINGS_FILES = ("special_tokens_map.json", "chat_template.json", "tokenizer_config.json")
_TEMPLATE_FILES = ("chat_template.jinja", "additional_chat_templates/tool_use.jinja")
_KEPT_KEYS = ("chat_template", "response_template", "added_tokens_decoder")
_TOKEN_LISTS = ("additional_special_tokens", "extra_special_tokens")

_STARTS_AS_JSON = re.compile(r'\s*(?:\{\s*["}]|"chat_template"\s*:|".*"\s*,?\s*\Z)').match
_HAS_JINJA = re.compile(r"\{[%{]").search
_HAS_GO_ACTION = re.compile(r"\{\{-?\s*(?:end\s*-?\}\}|\$?\.[A-Z])").search
_HUB_NAME = re.compile(r"[\w.-]+/[\w.-]+").fullmatch
_FILE_SUFFIXES = (".jinja", ".jinja2", ".j2", ".json", ".txt")


def read_template(text: str) -> ChatTemplate:
    limits.check_size(text, "The chat template's file")
    text = text.removeprefix("\ufeff")
    text = (maybe_unwrap(text) or (text,))[0]
    template = _from_settings(_load_settings(text)) if _STARTS_AS_JSON(text) else ChatTemplate(text)
    limits.check_size(template.source, "The chat template", limits.MAX_TEMPLATE_BYTES)
    if not _HAS_JINJA(template.source):
        raise InputError("This is not a chat template: it has none of Jinja's {% %} or {{ }} tags.")
    return template


def given_template(text: str) -> GivenTemplate:
    template = read_template(text)
    is_go = _HAS_GO_ACTION(template.source) and "{%" not in template.source
    return {
        "language": "go" if is_go else "jinja",
        "source": template.source,
        "named_tokens": dict(template.named_tokens),
        "added_tokens": list(template.added_tokens),
        "special_tokens": list(template.special_tokens),
    }


def template_text_at(place: str) -> str:
    """The text for a file, for standard input, or for a model's folder or Hub name."""
    is_a_name = _HUB_NAME(place) and not place.endswith(_FILE_SUFFIXES) and place[0] != "."
    if Path(place).is_dir() or (is_a_name and not os.path.lexists(place)):
        return template_text_of_model(place)
    return read_file(place)


def template_text_of_model(name: str) -> str:
    """`name` is a folder or a Hub name, as for a tokenizer."""
    if IN_BROWSER:
        refusal = needs_a_server("Loading a model's template by name")
        raise InputError(f"Paste the template, or open its file. {refusal}")
    folder = os.path.expanduser(name)  # noqa: PTH111 - pathlib's can raise
    files = Path(folder) if os.path.isdir(folder) else _download(name)  # noqa: PTH112
    settings: dict[str, Any] = {}
    for path in filter(Path.is_file, map(files.joinpath, _SETTINGS_FILES)):
        settings |= _load_settings(read_file(str(path)), path.name)
    for path in filter(Path.is_file, map(files.joinpath, _TEMPLATE_FILES)):
        settings["chat_template"] = read_file(str(path))
    if not settings.get("chat_template"):
        raise InputError(
            f"{name!r} has no chat template, in chat_template.jinja or tokenizer_config.json."
        )
    return json.dumps(_what_matters(settings), ensure_ascii=False)


def _download(name: str) -> Path:
    from huggingface_hub import snapshot_download
    from huggingface_hub.errors import GatedRepoError
    from huggingface_hub.utils import disable_progress_bars  # type: ignore[attr-defined]

    disable_progress_bars()
    try:
        return Path(snapshot_download(name, allow_patterns=[*_SETTINGS_FILES, *_TEMPLATE_FILES]))
    except GatedRepoError as error:
        raise InputError(
            f"{name!r} is gated, so accept its terms on the Hub and set HF_TOKEN."
        ) from error
    except Exception as error:  # Its errors and those of its HTTP client share no base.
        raise InputError(
            f"{name!r} is not a folder, and the Hub refused the name or could not be reached."
        ) from error


def _load_settings(text: str, what: str = "the chat template's file") -> Mapping[str, Any]:
    """People also copy only the template's line, or its quoted value, out of the file."""
    text = text.strip().removesuffix(",")
    try:
        value = load(f"{{{text}}}" if text.startswith('"chat_template"') else text, what)
    except ValueError as error:
        raise InputError(str(error)) from error
    return value if isinstance(value, Mapping) else {"chat_template": value}


def _what_matters(settings: Mapping[str, Any]) -> dict[str, Any]:
    """Without the hundreds of tokens that a vocabulary reserves and no template writes."""
    kept = {
        key: value
        for key, value in settings.items()
        if value and (key in (*_KEPT_KEYS, *_TOKEN_LISTS) or key.endswith("_token"))
    }
    if isinstance(added := kept.get("added_tokens_decoder"), Mapping):
        kept["added_tokens_decoder"] = {
            number: {"content": text, "special": bool(token.get("special"))}
            for number, token in added.items()
            if isinstance(token, Mapping)
            and (text := _token_text(token))
            and not re.search("reserved|unused|place.?holder|SPECIAL_", text)
        }
    return kept


def _from_settings(settings: Mapping[str, Any]) -> ChatTemplate:
    named = {key: _token_text(value) for key, value in settings.items() if key.endswith("_token")}
    added = _items(settings.get("added_tokens_decoder"))
    listed = [token for key in _TOKEN_LISTS for token in _items(settings.get(key))]
    marked = [token for token in added if isinstance(token, Mapping) and token.get("special")]
    described = settings.get("response_template")
    return ChatTemplate(
        _source_in(settings.get("chat_template")),
        {key: text for key, text in named.items() if text},
        _token_texts([*added, *listed]),
        _token_texts([*marked, *listed]),
        described if isinstance(described, Mapping) else None,
    )


def _source_in(stored: object) -> str:
    if isinstance(stored, list):
        entries = (each for each in stored if isinstance(each, Mapping))
        stored = {str(each.get("name")): each.get("template") for each in entries}
    if isinstance(stored, Mapping):
        stored = stored.get("tool_use") or stored.get("default") or next(iter(stored.values()), "")
    if not (stored and isinstance(stored, str)):
        raise InputError(
            "This JSON has no chat_template. Newer checkpoints keep it in chat_template.jinja, so "
            "give that file or the model's folder."
        )
    return stored


def _items(value: object) -> list[object]:
    if isinstance(value, Mapping):
        return list(value.values())
    return value if isinstance(value, list) else []


def _token_texts(tokens: list[object]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(_token_text, tokens))))


def _token_text(token: object) -> str:
    text = token.get("content") if isinstance(token, Mapping) else token
    return text if isinstance(text, str) else ""
