"""What is worth trying on a template, going by the names and strings in its source."""

import re
from functools import lru_cache
from typing import NamedTuple

from jinja2 import meta, nodes

from playground.templates.rendering import compile_template

from .lexemes import pieces

# Each one costs a few renderings. Public templates have fewer than half as many.
_MOST = 48
_LONGEST_MARKER = 80
_ABOUT_THINKING = re.compile("think|reason|thought|plan|analy|scratch|delib|reflect|cot", re.I)
_NOT_SWITCHES = {"messages", "tools", "add_generation_prompt", "template"}
_WORDS = ("high", "thinking", "enabled", "on", "none", "no_think", "disabled", "off")


class Clues(NamedTuple):
    # Each sets one of the template's variables. For each, what might switch thinking on is first.
    settings: list[dict[str, object]]
    # Keys under which a message might hold its reasoning.
    reasoning_keys: list[str]
    # Strings that it looks for in other text, and every piece of text that it holds.
    searched: list[str]
    pieces: list[str]


@lru_cache(maxsize=1)
def clues_in(source: str) -> Clues:
    tree = compile_template(source).environment.parse(source)
    strings = _strings(tree)
    attributes = [node.attr for node in tree.find_all(nodes.Getattr)]
    keys = [w for w in (*attributes, *strings) if w.isidentifier() and _ABOUT_THINKING.search(w)]
    texts = [*strings, *(node.data for node in tree.find_all(nodes.TemplateData))]
    users = (nodes.Call, nodes.Compare, nodes.Assign)
    searched = [text for node in tree.find_all(users) for text in _strings(node)]
    names = meta.find_undeclared_variables(tree) - _NOT_SWITCHES
    names = {name for name in names if not name.endswith("_token")}
    ranked = sorted(names, key=lambda name: (not _ABOUT_THINKING.search(name), name))
    return Clues(
        settings=[{name: value} for name in ranked for value in _values(name, strings)][:_MOST],
        reasoning_keys=[*dict.fromkeys(keys)][:_MOST],
        searched=[text for text in dict.fromkeys(searched) if _may_be_marker(text)][:_MOST],
        pieces=[*dict.fromkeys(piece for text in texts for piece in pieces(text))],
    )


def _strings(node: nodes.Node) -> list[str]:
    return [each.value for each in node.find_all(nodes.Const) if isinstance(each.value, str)]


def _values(name: str, strings: list[str]) -> list[object]:
    negative = re.match("no|disable|skip|drop|clear", name)
    words = [word for word in _WORDS if word in strings and _ABOUT_THINKING.search(name)]
    return [not negative, *words, bool(negative)]


def _may_be_marker(text: str) -> bool:
    return 2 < len(text.strip()) <= _LONGEST_MARKER and not text.isidentifier()
