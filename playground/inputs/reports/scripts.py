"""What a Python script sends to a server or feeds to a parser. It is never run."""

import ast
import json
import re
import textwrap
from collections.abc import Iterator
from typing import Any

from playground.inputs.forms.python_source import maybe_syntax_tree
from playground.inputs.reports import markers
from playground.inputs.reports.script_values import Values

_REQUEST_KEYS = ("model", "messages", "input", "system", "tools", "functions", "tool_choice")
_OPTIONS = ("parallel_tool_calls", "stream", "skip_special_tokens", "chat_template_kwargs")
_NOT_OUTPUT = re.compile(
    r"(?i)prompt|template|system|regex|pattern|stop|_token$|tag|marker|messages"
)


def _maybe_tree(source: str) -> ast.AST | None:
    return maybe_syntax_tree(textwrap.dedent(source), "exec")


def requests_in_script(source: str) -> list[object]:
    """The bodies that it sends, and then any value that may be a list of tools."""
    if (tree := _maybe_tree(source)) is None:
        return []
    values = Values(tree)
    found: list[object] = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Call):
            fields = values.keywords(node) if _may_send(node) else {}
        else:
            fields = values.of(node) if isinstance(node, ast.Dict) and _may_be_a_body(node) else {}
        if fields and (body := _body(fields)).keys() & {"messages", "input", "tools"}:
            found.append(body)
    return [
        *found,
        *(values.named(name) for name in values.assigned if re.search("(?i)tool|func", name)),
    ]


def _may_send(call: ast.Call) -> bool:
    return any(keyword.arg in ("messages", "tools", "input", None) for keyword in call.keywords)


def _may_be_a_body(node: ast.Dict) -> bool:
    return any(
        isinstance(key, ast.Constant) and key.value in ("messages", "tools") for key in node.keys
    )


def _body(fields: dict[str, Any]) -> dict[str, Any]:
    """A client merges `extra_body` into the body. What could not be worked out is left out."""
    extra = fields.get("extra_body")
    merged = fields | (extra if isinstance(extra, dict) else {})
    body = {key: merged[key] for key in (*_REQUEST_KEYS, *_OPTIONS) if merged.get(key) is not None}
    for key in ("messages", "tools"):
        if key in body:
            listed = body.pop(key)
            if isinstance(listed, list) and (kept := [e for e in listed if isinstance(e, dict)]):
                body[key] = kept
    return body


def outputs_in_script(source: str) -> Iterator[tuple[str, str]]:
    """Each output that it gives a name or hands to a parser, as a paste, with that name."""
    if (tree := _maybe_tree(source)) is None:
        return
    values = Values(tree)
    sent = json.dumps(requests_in_script(source))
    named = [(name, values.named(name)) for name in values.assigned]
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and re.search(
            "parse|extract", getattr(node.func, "attr", "")
        ):
            given = [*node.args[:1], *(keyword.value for keyword in node.keywords)]
            named += [("", values.of(each)) for each in given if not isinstance(each, ast.Name)]
        elif isinstance(node, ast.For) and isinstance(node.iter, ast.List):
            named.append(("", values.of(node.iter)))
    for name, value in named:
        chunks = value if isinstance(value, list) else [value]
        if _NOT_OUTPUT.search(name) or not all(isinstance(each, str) for each in chunks):
            continue
        text = "".join(chunks)
        is_sent = markers.is_a_prompt(text) or json.dumps(text)[1:-1] in sent
        if markers.has_a_call(text) and not is_sent:
            yield text if isinstance(value, str) else json.dumps(value, ensure_ascii=False), name
