"""Lays a definition out for people: what fits on a line stays on one."""

import json


def as_text(value: object, width: int) -> str:
    return _laid_out(value, "", 0, width, expand=True) + "\n"


def _laid_out(value: object, indent: str, column: int, width: int, expand: bool = False) -> str:
    line = json.dumps(value, ensure_ascii=False)
    if not isinstance(value, dict | list) or (column + len(line) < width and not expand):
        return line
    inner = indent + "  "
    if isinstance(value, dict):
        items = [(f"{inner}{json.dumps(k, ensure_ascii=False)}: ", v) for k, v in value.items()]
    else:
        items = [(inner, item) for item in value]
    body = ",\n".join(lead + _laid_out(item, inner, len(lead), width) for lead, item in items)
    return f"{line[0]}\n{body}\n{indent}{line[-1]}"
