"""Output written as a string literal, or as a list of chunks or token ids."""

import ast
import json
import re
from contextlib import suppress

from parsers.inspection import maybe_python_literal
from playground.inputs.forms.python_source import maybe_syntax_tree, plain
from playground.inputs.paste import Paste, from_chunks
from playground.inputs.tokenizers import decode_tokens
from playground.model.errors import InputError
from playground.model.markup import has_markup, marker_pattern

# `text = `, `chunks: list[str] = `, `content: ` or `"content": `.
_LABEL = re.compile(r"""\s*+["']?([A-Za-z_][\w.]{0,63})["']?(?: *: *[\w\[\]]{1,32} *=| *[=:])""")
_OUTSIDE_STRINGS = re.compile(r"(?m)^[ \t]*(?:#.*|\.\.\.,?|…,?)[ \t\r]*$")
# A bullet, a number, a label or an arrow, and then a quoted chunk.
_LISTED = re.compile(
    r"""\s*+(?:[-*•] *+)?(?:[\w #\[\]()]{0,24}?(?:[:.)=\]]|->|=>|→) *+)?(["'`].*)"""
)
_ASSIGNMENT = re.compile(r"""(?m)^[ \t]{0,16}\w{1,64}(?:: [\w\[\]]{1,32})? = [\[(r"']""")
QUOTED = r""""(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'"""
_ESCAPE = re.compile(r"""\\(?:u[0-9a-fA-F]{4}|[nrt\\"'])""")
_LETTERS = {"n": "\n", "r": "\r", "t": "\t"}


def maybe_literal(source: str, tokenizer: str | None) -> Paste | None:
    text = re.sub(r"\A(?:\s*+(?:#|//).*\n)++", "", source)
    label = _LABEL.match(text)
    body = text[label.end() if label else 0 :].strip().removesuffix(";")
    value = load_literal(body.removesuffix(",") if label else body)
    if isinstance(value, str):
        return Paste(value, notes=("Read a string literal, and undid its escapes.",))
    if not (isinstance(value, list) and value):
        return None
    if all(isinstance(item, str) for item in value):
        return from_chunks(value, "a list of strings")
    if not all(type(item) is int for item in value):
        return None
    if tokenizer:
        return from_chunks(
            decode_tokens(value, tokenizer),
            "a list of token ids",
            token_ids=tuple((n,) for n in value),
        )
    if label and label[1].endswith("ids"):
        raise InputError("These are token ids. Name the tokenizer that they come from.")
    return None


def load_literal(text: str) -> object:
    """The value of a JSON or Python string or list, with or without its brackets; else `None`."""
    if not re.match(r"""[\[(\s]{0,200}(?:[rRuU]?["'#]|\d)""", text):
        return None
    with suppress(ValueError, RecursionError):
        return json.loads(text)
    cleaned = _OUTSIDE_STRINGS.sub("", text)
    for spelling in (text, f"[{text}]", *([cleaned] if cleaned != text else [])):
        if literal := maybe_python_literal(spelling.replace("\r\n", "\n")):
            with suppress(ValueError):
                return json.loads(literal)
    return None


def maybe_listed(source: str) -> Paste | None:
    """A quoted chunk on each line, after a number or a bullet, perhaps under a heading."""
    lines = [line.rstrip() for line in _OUTSIDE_STRINGS.sub("", source).split("\n") if line.strip()]
    headed = bool(lines) and lines[0].endswith(":")
    chunks = []
    for line in lines[headed:]:
        if (chunk := maybe_listed_chunk(line)) is None:
            return None
        chunks.append(chunk)
    # A model's own answer may be such a list too, so the less usual layouts must hold markup.
    doubtful = (headed or "`" in source) and not has_markup("".join(chunks))
    return (
        from_chunks(chunks, "a list of quoted lines") if len(chunks) > 1 and not doubtful else None
    )


def maybe_listed_chunk(line: str) -> str | None:
    quoted = match[1].removesuffix(",") if (match := _LISTED.match(line)) else ""
    ticked = re.fullmatch("`([^`]*)`", quoted)
    chunk = _ESCAPE.sub(_unescape, ticked[1]) if ticked else load_literal(quoted)
    return chunk if isinstance(chunk, str) else None


def unquoted(string: str) -> str:
    """The value of a quoted string, or of as much as there is of one that was cut off."""
    if isinstance(value := load_literal(string), str):
        return value
    return _ESCAPE.sub(_unescape, string[1:-1] if re.fullmatch(QUOTED, string) else string[1:])


def maybe_script(source: str) -> Paste | None:
    """The first string or list of strings with markup that a Python script assigns."""
    if not _ASSIGNMENT.search(source) or (tree := maybe_syntax_tree(source, "exec")) is None:
        return None
    for node in ast.walk(tree):
        value = plain(node.value) if isinstance(node, ast.Assign | ast.AnnAssign) else None
        if isinstance(value, str) and has_markup(value):
            return Paste(value, notes=("Read a string from a Python script, without running it.",))
        if (
            isinstance(value, list)
            and all(isinstance(item, str) for item in value)
            and has_markup("".join(value))
        ):
            return from_chunks(value, "a list in a Python script")
    return None


def maybe_bare_escapes(source: str) -> Paste | None:
    r"""One line with `\n` beside a marker and outside any string: a repr without its quotes."""
    line = source.rstrip("\r\n")
    if "\n" in line or "\\n" not in line:
        return None
    markers = marker_pattern()
    signs = re.finditer(
        rf"""(?P<sign>(?:{markers})\\n|\\n(?:{markers}))|\\.|(?<![\w\\])(?:{QUOTED})|["'][^"']*+""",
        line,
    )
    if not any(sign["sign"] for sign in signs):
        return None
    label = re.match(r"(?:content|text|output) ?[:=] ?", line)
    text = _ESCAPE.sub(_unescape, line[label.end() if label else 0 :])
    return Paste(text, notes=("Read each \\n as a line break, and undid the other escapes.",))


def _unescape(match: re.Match[str]) -> str:
    body = match[0][1:]
    return chr(int(body[1:], 16)) if len(body) > 1 else _LETTERS.get(body, body)


def doubts(source: str) -> tuple[str, ...]:
    """Notes on a text that was nearly recognised, and would otherwise become prose unremarked."""
    if re.fullmatch(r"\[\s*+\d++(?:\s*+,\s*+\d++){2,}+\s*+\]\s*", source):
        return ("If these are token ids, name the tokenizer that they come from.",)
    return ()
