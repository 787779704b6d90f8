"""An issue as JSON, from `gh issue view --json` or from GitHub's REST API."""

import json
from typing import Any

from playground.inputs.reports.markers import looks_like_output
from playground.inputs.reports.servers import either, find, servers
from playground.inputs.reports.signs import is_a_report

# A model may also be asked for an object with a title and a body, but not for these.
_GITHUBS_KEYS = {"html_url", "createdAt", "authorAssociation", "reactionGroups", "projectItems"}
_NOT_AN_ISSUE = {"name", "arguments", "parameters", "choices", "messages", "status", "headers"}


def maybe_thread(source: str) -> str | None:
    """The title, the body and the comments, as one Markdown text."""
    try:
        value = json.loads(source)
    except (ValueError, RecursionError):
        return None
    issue, *others = value if isinstance(value, list) and value else [value]
    if not isinstance(issue, dict) or issue.keys() & _NOT_AN_ISSUE:
        return None
    listed = issue["comments"] if isinstance(issue.get("comments"), list) else others
    comments = [each for each in listed if isinstance(each, dict) and _text(each, "body")]
    title = " ".join(_text(issue, "title").split())
    parts = [title and f"# {title}", _text(issue, "body")]
    for comment in comments:
        parts += [f"{_author(comment)} commented:", comment["body"]]
    text = "\n\n".join(filter(None, parts))
    url = _text(issue, "html_url") or _text(issue, "url")
    is_githubs = "/issues/" in url or any(
        each.keys() & _GITHUBS_KEYS for each in [issue, *comments]
    )
    names = either(server.name for server in servers())
    if text and (is_githubs or find(names, text) or looks_like_output(text) or is_a_report(text)):
        return f"{text}\n\n{url}" if url else text
    return None


def _text(post: dict[str, Any], key: str) -> str:
    return value if isinstance(value := post.get(key), str) else ""


def _author(post: dict[str, Any]) -> str:
    author = post.get("author") or post.get("user")
    return (_text(author, "login") if isinstance(author, dict) else "") or "Someone"
