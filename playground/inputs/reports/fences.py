"""A report's blocks of code, as their writer meant them."""

import html
import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from markdown_it import MarkdownIt

from playground.inputs.reports import markers
from playground.inputs.reports.headings import COMMENT, is_known_heading
from playground.inputs.reports.report import Place

# The rest of the text is parsed again after each fence that ends elsewhere than it seems to.
_MOST_REPAIRS = 8
_LANGUAGE = re.compile(r"[\w+#. -]{0,24}")
_OPENS_LATE = re.compile(r": ?```\w*$")
_HTML_BLOCK = re.compile(
    r"(?s)(?:<pre\b[^<>]*+>(?:\s*+<code\b[^<>]*+>)?|<code>(?=[^<\n]*+\n))\n?"
    r"(.*?)(?:</code>\s*+</pre>|</pre>|</code>|\Z)"
)


class Code(NamedTuple):
    text: str
    language: str
    # Of its text, and of the whole block with its fences.
    place: Place
    outer: Place


def code_blocks(text: str, start: int = 0) -> list[Code]:
    """In order. Indented code is left among the prose, where a copied page has all of its code."""
    has_fences = "```" in text or "~~~" in text
    first_line = text.count("\n", 0, start) + (text[start - 1 : start] not in ("", "\n"))
    fenced = list(_Fences(text).blocks(first_line)) if has_fences else []
    edges = [start, *(edge for code in fenced for edge in code.outer), len(text)]
    tagged = [
        Code(html.unescape(found[1]).rstrip("\n"), "", Place(*found.span(1)), Place(*found.span()))
        for gap in zip(edges[::2], edges[1::2], strict=True)
        for found in _HTML_BLOCK.finditer(text, *gap)
        if found.end(1) < found.end()
    ]
    return sorted([*fenced, *tagged], key=lambda code: code.outer)


class _Fences:
    def __init__(self, text: str) -> None:
        self.text = text
        self.lines = text.split("\n")
        self.starts = [0, *accumulate(len(line) + 1 for line in self.lines)]
        self.repairs = 0

    def blocks(self, first_line: int) -> Iterator[Code]:
        # Without HTML, a fence right under <details> or a model's tag is still a fence.
        parser = MarkdownIt("commonmark", {"html": False})
        parser.disable(["inline", "code", "reference", "lheading"])
        lines = ["```" if _OPENS_LATE.search(line[-24:]) else line for line in self.lines]
        resume: int | None = first_line
        while resume is not None:
            base, resume = resume, None
            for token in parser.parse("\n".join(lines[base:]) + "\n"):
                if token.type != "fence" or not token.map:
                    continue
                first = base + token.map[0]
                last = first + 1 + token.content.count("\n")
                meant = self._end(first, last) if self.repairs < _MOST_REPAIRS else None
                after = meant[1] if meant else base + token.map[1]
                indent = lines[first].find(token.markup)
                yield self._code(first, meant[0] if meant else last, after, indent, token.info)
                if meant:
                    self.repairs, resume = self.repairs + 1, after
                    break

    def _end(self, first: int, last: int) -> tuple[int, int] | None:
        """The lines at which its text and the block end, if Markdown's rules give others."""
        is_open, inner = False, 0
        for number in range(first + 1, last):
            line = self.lines[number]
            is_heading = line.startswith("##") and is_known_heading(line)
            if (is_heading and not is_open) or re.match(COMMENT, line):
                return number, number
            if line.endswith((">```", "}```", "]```")) and not inner:
                return number + 1, number + 1
            inner += line.lstrip().startswith("```")
            if found := markers.maybe_last_marker(line):
                is_open = not markers.is_closer(found[0])
        return self._end_past_inner_fences(last, inner) if is_open or inner % 2 else None

    def _end_past_inner_fences(self, last: int, inner: int) -> tuple[int, int] | None:
        """A fence in the model's output closed the block early, if that output then goes on."""
        following = markers.marker().search(self.text, self.starts[min(last, len(self.lines))])
        if not following or not (inner % 2 or markers.is_closer(following[0])):
            return None
        goes_on = bisect_left(self.starts, following.start() + 1) - 1
        between = self.lines[last:goes_on]
        fences = inner + sum(line.lstrip().startswith("```") for line in between)
        if any(is_known_heading(line) for line in between) or fences % 2:
            return None
        if not inner and not re.match(r"</|\[/", following[0]):
            return None
        ends = (n for n in range(goes_on, len(self.lines)) if self.lines[n].strip() == "```")
        end = next(ends, None)
        return None if end is None else (end, end + 1)

    def _code(self, first: int, last: int, after: int, indent: int, info: str) -> Code:
        margin = re.compile(
            f"[ >]{{0,{indent}}}" if ">" in self.lines[first][:indent] else f" {{0,{indent}}}"
        )
        lines = [margin.sub("", line, count=1) for line in self.lines[first + 1 : last]]
        start, end = (min(self.starts[n], len(self.text)) for n in (first + 1, last))
        if not _LANGUAGE.fullmatch(info):
            lines, start, info = [info, *lines], start - len(info) - 1, ""
        body = "\n".join(lines)
        if last == after:
            body = body.rstrip().removesuffix("```")
        opener = self.starts[first] + max(self.lines[first].find("```"), 0)
        outer = Place(opener, min(self.starts[min(after, len(self.lines))], len(self.text)))
        return Code(body, info.strip().lower(), Place(start, max(start, end - 1)), outer)
