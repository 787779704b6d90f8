"""The server's command-line settings, as the release's own defaults."""

import ast
import re
from functools import cache
from typing import Any

from .doubts import Substitute
from .loading import sglang_folder

# Those that are read for every request, which saves looking them up, and those that we choose.
SERVER_SETTINGS = {
    "allow_auto_truncate": False,
    "context_length": None,
    "default_chat_template_kwargs": None,
    "enable_cache_report": False,
    "grammar_backend": "none",
    "incremental_streaming_output": False,
    "inkling2_tool_call_author_name_mode": None,
    "return_input_ids": False,
    "return_output_ids": False,
    "revision": None,
    "served_model_name": "model",
    "stream_response_default_include_usage": False,
    "tokenizer_metrics_allowed_custom_labels": None,
    "tokenizer_metrics_custom_labels_header": None,
}


class ServerSettings(Substitute):
    """In place of `ServerArgs`, whose module imports most of the server."""

    def __init__(self, **chosen: object) -> None:
        super().__init__("the server's settings", **SERVER_SETTINGS, **chosen)

    def __getattr__(self, name: str) -> Any:
        found = () if name.startswith("_") else _declared_default(name)
        return found[0] if found else super().__getattr__(name)


@cache
def _declared_default(name: str) -> tuple[object, ...]:
    """The setting's default, if the source gives it as a literal, and otherwise nothing."""
    folder = sglang_folder() / "srt"
    for path in [*folder.glob("server_args.py"), *sorted(folder.glob("arg_groups/**/*.py"))]:
        source = path.read_text(encoding="utf-8")
        if not re.search(rf"(?m)^    {re.escape(name)}:", source):
            continue
        for node in ast.walk(ast.parse(source)):
            if (
                isinstance(node, ast.AnnAssign)
                and getattr(node.target, "id", None) == name
                and isinstance(node.value, ast.Constant)
            ):
                return (node.value.value,)
    return ()
