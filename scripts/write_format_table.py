"""Rewrite the table of formats in docs/formats.md from the registry."""

import re
from pathlib import Path

from parsers.inspection import all_formats

PAGE = Path(__file__).parents[1] / "docs" / "formats.md"
_HEADING = (
    "| Format | Calls | Models | vLLM | SGLang | Starts in reasoning |\n|---|---|---|---|---|---|\n"
)


def with_current_table(page: str) -> str:
    rows = [
        (
            f"`{format.name}`",
            re.sub(r"([<|\[])", r"\\\1", format.summary),
            format.models,
            ", ".join(format.vllm),
            ", ".join(format.sglang),
            "yes" if format.starts_in_reasoning else "",
        )
        for format in all_formats()
    ]
    table = _HEADING + "".join(f"| {' | '.join(row)} |\n" for row in rows)
    return re.sub(r"(?m)^\| Format \|.*\n(?:\|.*\n)*", lambda _: table, page)


if __name__ == "__main__":
    PAGE.write_text(with_current_table(PAGE.read_text("utf-8")), "utf-8")
