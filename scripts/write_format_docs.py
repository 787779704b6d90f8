"""Rewrite all that follows from the formats' definitions and from the language they are in.

That is the JSON Schema, the signs that detection keeps, and whatever stands between `<!-- NAME -->`
and `<!-- end -->` in the docs.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from parsers.definition.call_language import CALLS
from parsers.definition.kinds import Kind, ListOf, MapOf, Option, Section, Variants
from parsers.definition.language import FORMAT
from parsers.definition.placeholders import CLASSES, FILLERS
from parsers.detection import signs
from parsers.inspection import all_formats, definition_of, definition_schema, definition_text

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "docs" / "formats.md", ROOT / "docs" / "definition-keys.md"]

Row = tuple[str, ...]


def current_files() -> dict[Path, str]:
    files = {page: _with_current_tables(page.read_text("utf-8")) for page in PAGES}
    files[signs.KEPT_IN] = signs.text_to_keep()
    return files | {ROOT / "assets/definition.schema.json": definition_text(definition_schema())}


def _with_current_tables(page: str) -> str:
    def filled(match: re.Match[str]) -> str:
        return f"<!-- {match[1]} -->\n{_TABLES[match[1]]()}<!-- end -->"

    return re.sub(r"(?s)<!-- (\w+) -->\n.*?<!-- end -->", filled, page)


def _table(heading: Row, rows: Iterable[Row]) -> str:
    lines = [heading, ("---",) * len(heading), *rows]
    return "".join(
        "| " + " | ".join(cell.replace("|", r"\|") for cell in line) + " |\n" for line in lines
    )


def _formats() -> str:
    rows = (
        (
            f"`{format.name}`",
            re.sub(r"([<\[])", r"\\\1", format.summary),
            format.models,
            ", ".join(format.parsers_in("vllm").tool_parsers),
            ", ".join(format.parsers_in("sglang").tool_parsers),
            "yes" if format.starts_in_reasoning else "",
        )
        for format in all_formats()
    )
    return _table(("Format", "Calls", "Models", "vLLM", "SGLang", "Starts in reasoning"), rows)


def _key_rows(kind: Kind, path: str) -> Iterator[Row]:
    match kind:
        case ListOf():
            yield from _key_rows(kind.item, path.removesuffix(".") + "[].")
        case MapOf():
            yield from _key_rows(kind.value, f"{path}NAME.")
        case Variants() if kind is not CALLS:
            choices = " or ".join(f"`{n}`, as in `{s.example}`" for n, s in kind.sections.items())
            yield f"`{path}{kind.selector}`", f"Either {choices}."
            for section in kind.sections.values():
                yield from _key_rows(section, path)
        case Section():
            for name, key in kind.keys.items():
                sentences = [key.description]
                if isinstance(key.kind, Option):
                    sentences.append(f"One of {', '.join(f'`{n}`' for n in key.kind.meanings)}.")
                yield f"`{path}{name}`{' (required)' * key.required}", " ".join(sentences)
                if not _is_told_elsewhere(name, key.kind):
                    yield from _key_rows(key.kind, f"{path}{name}.")


def _is_told_elsewhere(name: str, kind: Kind) -> bool:
    section = kind.item if isinstance(kind, ListOf) else kind
    is_pair = isinstance(section, Section) and list(section.keys) == ["open", "close"]
    return is_pair or name in ("other_thinking", "keys")


def _syntaxes() -> str:
    users: dict[str, list[str]] = {}
    for format in all_formats():
        users.setdefault(definition_of(format.name)["calls"]["syntax"], []).append(format.name)
    return "\n".join(
        f"### {name}\n\n```text\n{section.example}\n```\n\n"
        f"Used by {', '.join(f'`{user}`' for user in users[name])}.\n\n"
        + _table(("Key", "Meaning"), _key_rows(section, ""))
        for name, section in CALLS.sections.items()
    )


_TABLES: dict[str, Callable[[], str]] = {
    "formats": _formats,
    "keys": lambda: _table(("Key", "Meaning"), _key_rows(FORMAT, "")),
    "syntaxes": _syntaxes,
    "object_keys": lambda: _table(
        ("Key", "Meaning"), _key_rows(CALLS.sections["json_in_tags"].keys["keys"].kind, "keys.")
    ),
    "fillers": lambda: _table(
        ("Placeholder", "Matches"), ((f"`{{{n}}}`", c.description) for n, c in FILLERS.items())
    ),
    "classes": lambda: _table(
        ("Class", "Matches", "Longest"),
        ((f"`{n}`", c.description, str(c.longest)) for n, c in CLASSES.items()),
    ),
}

if __name__ == "__main__":
    for path, text in current_files().items():
        path.write_text(text, "utf-8")
